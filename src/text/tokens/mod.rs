//! A token count without a vocabulary.
//!
//! Each byte adds two costs, in 32nds of a token:
//!
//! - one for its class and that of the byte before. Of the 64 classes, each letter has its own, so `th` is nearly free
//!   and `qx` is not, which tells words from hashes; so do most marks, and the UTF-8 lead bytes of each script;
//! - one for its kind (lower case, upper case, digit, blank, line end, mark, UTF-8 lead or continuation) and the kind
//!   and length of the run before it. This follows how a tokenizer splits text: at words and humps, digits in threes.
//!
//! The costs are a least-squares fit to o200k_base, by bench/tools/fit-tokens.mjs, on source code, documentation in many
//! scripts, JSON and command output. None is negative, and little depends on earlier lines, so estimates add up.

mod tables;

const UNIT: u64 = 32;
const CLASS_COUNT: usize = 64;
const KIND_COUNT: usize = 8;
const STATE_COUNT: usize = 64;
/// Long runs of one character cost nothing above, but no token is longer than this.
const MAX_TOKEN_BYTES: usize = 128;
/// Each step waits for the one before, so this many parts of a text walked side by side take little longer than one.
const LANES: usize = 2;
/// A walk over this many bytes reaches the state that a walk from the start would, except in a longer run of digits.
const MEMORY_BYTES: usize = 18;

/// By a state in the high byte and the next byte of text in the low one: the next state, and a cost in the low byte.
type Steps = [u16; STATE_COUNT << 8];
const STATE_BITS: u32 = (STATE_COUNT as u32 - 1) << 8;

/// Both tables, spelled out for every byte at compile time. The state of the second is the last byte's class.
static STEPS: [Steps; 2] = {
    let (mut steps, mut index) = ([[0; _]; 2], 0);
    while index < STATE_COUNT << 8 {
        let (state, byte) = (index >> 8, index & 0xff);
        let step = state * KIND_COUNT + number(&tables::KINDS, byte);
        let class = number(&tables::CLASSES, byte);
        steps[0][index] = (number(&tables::NEXT, step) << 8 | number(&tables::STEPS, step)) as u16;
        steps[1][index] = (class << 8 | number(&tables::PAIRS, state * CLASS_COUNT + class)) as u16;
        index += 1;
    }
    steps
};

const fn number(rows: &[&str], index: usize) -> usize {
    (rows[index / 64].as_bytes()[index % 64] - b'#') as usize
}

/// Estimates how many tokens a model's tokenizer makes of `text`.
///
/// ```
/// assert!((9..=11).contains(&toolweir::text::estimate_tokens("The build failed because one test did not pass.")));
/// ```
pub fn estimate_tokens(text: &str) -> usize {
    let bytes = text.as_bytes();
    let part = if bytes.len() < 16 * MEMORY_BYTES { 0 } else { bytes.len() / LANES };
    let parts: [&[u8]; LANES] = std::array::from_fn(|lane| &bytes[lane * part..][..part]);
    let mut walks = [Walk::START; LANES];
    for (walk, before) in walks[1..].iter_mut().zip(parts) {
        walk.over(&before[part.saturating_sub(MEMORY_BYTES)..]);
    }

    let mut cost = 0;
    for at in 0..part {
        cost += u64::from(walks.iter_mut().zip(parts).map(|(walk, part)| walk.step(part[at])).sum::<u32>());
    }
    cost += walks[LANES - 1].over(&bytes[LANES * part..]);
    (((cost + UNIT / 2) / UNIT) as usize).max(bytes.len().div_ceil(MAX_TOKEN_BYTES))
}

/// The last entry that was read from each table.
#[derive(Clone, Copy)]
struct Walk {
    run: u32,
    pair: u32,
}

impl Walk {
    /// As after a line feed.
    const START: Self = Self { run: 0, pair: (number(&tables::CLASSES, b'\n' as usize) as u32) << 8 };

    #[inline(always)]
    fn step(&mut self, byte: u8) -> u32 {
        let follow = |steps: &Steps, last: u32| u32::from(steps[(last & STATE_BITS | u32::from(byte)) as usize]);
        *self = Self { run: follow(&STEPS[0], self.run), pair: follow(&STEPS[1], self.pair) };
        // Costs are under 128, so their sum stays in the low byte.
        (self.run + self.pair) & 0xff
    }

    fn over(&mut self, bytes: &[u8]) -> u64 {
        bytes.iter().map(|&byte| u64::from(self.step(byte))).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines, and what o200k_base counts for ten of each.
    const SAMPLES: [(&str, usize); 6] = [
        ("The deploy stopped because the database refused two of the new migrations.\n", 130),
        ("for (const item of items) { total += item.price * item.quantity; }\n", 170),
        ("2026-03-14T09:26:53.589Z INFO GET /orders/48213 200 12.7ms\n", 300),
        ("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08  a.tar\n", 470),
        ("无法打开配置文件，请检查路径是否正确以及是否具有读取权限。\n", 150),
        ("Не удалось открыть файл настроек: проверьте путь и права доступа.\n", 150),
    ];

    #[test]
    fn even_one_line_of_any_kind_is_near_its_count() {
        for (line, count) in SAMPLES {
            let estimate = estimate_tokens(&line.repeat(10));
            // Outside ASCII only the script is known, so one sentence of common words is overrated.
            let percent = if line.is_ascii() { 20 } else { 50 };
            assert!(estimate.abs_diff(count) * 100 <= count * percent, "{estimate} for {count}: {line}");
        }
    }

    #[test]
    fn estimates_add_up_over_lines() {
        let parts = SAMPLES.map(|(line, _)| line.repeat(7));
        let sum: usize = parts.iter().map(|part| estimate_tokens(part)).sum();
        assert!(estimate_tokens(&parts.concat()).abs_diff(sum) <= parts.len());
    }

    #[test]
    fn only_nothing_is_free() {
        assert_eq!(estimate_tokens(""), 0);
        assert_eq!(estimate_tokens("a"), 1);
        assert!(estimate_tokens(&" ".repeat(12_800)) >= 100);
    }
}

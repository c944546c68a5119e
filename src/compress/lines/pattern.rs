//! Whole-line patterns: `*` is any text, `~` a number, and a space any run of blanks.

use std::sync::OnceLock;

/// Patterns with a meaning each, of which the first that matches counts.
pub(crate) struct Table<T: 'static> {
    entries: &'static [(&'static str, T)],
    /// One for every [`Sieve::ENTRIES`] entries, built on first use.
    sieves: OnceLock<Vec<Sieve>>,
}

/// A line's match in a [`Table`].
pub(crate) struct Found<'a, T> {
    pub meaning: T,
    pub entry: u16,
    /// The line from where the pattern's last `*` began.
    pub rest: &'a str,
}

impl<T: Copy> Table<T> {
    pub const fn new(entries: &'static [(&'static str, T)]) -> Self {
        Self { entries, sieves: OnceLock::new() }
    }

    /// The first entry that a trimmed line matches.
    pub fn find<'a>(&self, line: &'a str) -> Option<Found<'a, T>> {
        let bytes = line.as_bytes();
        let (first, last) = (usize::from(*bytes.first()?), usize::from(*bytes.last()?));
        let non_digit = bytes.iter().find(|byte| !byte.is_ascii_digit()).map(|&byte| usize::from(byte));
        let sieves = self.sieves.get_or_init(|| self.entries.chunks(Sieve::ENTRIES).map(Sieve::new).collect());
        for (index, sieve) in sieves.iter().enumerate() {
            let mut candidates = sieve.by_first[first] & sieve.by_last[last];
            candidates &= non_digit.map_or(u64::MAX, |byte| sieve.by_first_non_digit[byte]);
            while candidates != 0 {
                let place = candidates.trailing_zeros() as usize % Sieve::ENTRIES;
                let entry = index * Sieve::ENTRIES + place;
                let (pattern, meaning) = self.entries[entry];
                if sieve.telltales[place].is_none_or(|byte| memchr::memchr(byte, bytes).is_some())
                    && let Some(star) = last_star(pattern.as_bytes(), bytes)
                {
                    return Some(Found { meaning, entry: entry as u16, rest: line.get(star..).unwrap_or_default() });
                }
                candidates &= candidates - 1;
            }
        }
        None
    }
}

/// Rules out most entries of a table by three bytes of a line.
struct Sieve {
    /// For each byte, the entries (as bits) that a line starting with it, or ending with it, can match.
    by_first: [u64; 256],
    by_last: [u64; 256],
    /// The same for the first byte that is no digit, which tells a timestamp from `12 passed`.
    by_first_non_digit: [u64; 256],
    /// For each entry that would be tried all along a line, its rarest byte: most lines lack that.
    telltales: [Option<u8>; Self::ENTRIES],
}

impl Sieve {
    const ENTRIES: usize = u64::BITS as usize;

    fn new<T>(entries: &[(&str, T)]) -> Self {
        let (blank, telltales) = ([0; 256], [None; Self::ENTRIES]);
        let mut sieve = Self { by_first: blank, by_last: blank, by_first_non_digit: blank, telltales };
        for (entry, (pattern, _)) in entries.iter().enumerate() {
            let pattern = pattern.as_bytes();
            admit(&mut sieve.by_first, pattern[0], entry);
            admit(&mut sieve.by_last, pattern[pattern.len() - 1], entry);
            let after_number = if pattern[0] == b'~' && pattern.len() > 1 { pattern[1] } else { b'*' };
            admit(&mut sieve.by_first_non_digit, after_number, entry);
            sieve.telltales[entry] = rarest(pattern).filter(|_| pattern[0] == b'*');
        }
        sieve
    }
}

fn rarest(pattern: &[u8]) -> Option<u8> {
    const COMMON_TO_RARE: &[u8] = b"etaoinsr.lcd:up/-mh0_fgb1,wvyk";
    let rarity = |byte: &u8| COMMON_TO_RARE.iter().position(|common| common == byte).unwrap_or(usize::MAX);
    pattern.iter().copied().filter(|symbol| !matches!(symbol, b'*' | b'~' | b' ')).max_by_key(rarity)
}

fn admit(sets: &mut [u64; 256], symbol: u8, entry: usize) {
    let bytes = match symbol {
        b'*' => 0..=u8::MAX,
        b'~' => b'0'..=b'9',
        _ => symbol..=symbol,
    };
    bytes.for_each(|byte| sets[usize::from(byte)] |= 1 << entry);
}

/// Whether the whole of `line` matches any of `patterns`.
pub(crate) fn matches_any(patterns: &[&str], line: &str) -> bool {
    patterns.iter().any(|pattern| last_star(pattern.as_bytes(), line.as_bytes()).is_some())
}

/// If `line` matches, where the last `*` began. Only that `*` is ever retried, so the time is linear in the line.
#[inline]
fn last_star(pattern: &[u8], line: &[u8]) -> Option<usize> {
    // Most lines are ruled out by their first or last few bytes.
    let is_literal = |(symbol, _): &(&u8, &u8)| !matches!(symbol, b'*' | b'~' | b' ');
    let starts_alike = pattern.iter().zip(line).take_while(is_literal).all(|(symbol, byte)| symbol == byte);
    let ends_alike =
        || pattern.iter().rev().zip(line.iter().rev()).take_while(is_literal).all(|(symbol, byte)| symbol == byte);
    if starts_alike && ends_alike() { search(pattern, line) } else { None }
}

fn search(pattern: &[u8], line: &[u8]) -> Option<usize> {
    let (mut symbol, mut at, mut star) = (0, 0, 0);
    let mut retry = None;
    loop {
        match pattern.get(symbol) {
            None if at == line.len() => return Some(star),
            Some(b'*') if symbol + 1 == pattern.len() => return Some(at),
            Some(b'*') => {
                (symbol, star) = (symbol + 1, at);
                retry = Some((symbol, at));
                continue;
            }
            Some(&wanted) => {
                let taken = take(wanted, &line[at..]);
                if taken > 0 {
                    (symbol, at) = (symbol + 1, at + taken);
                    continue;
                }
            }
            None => {}
        }
        let (after_star, tried) = retry?;
        let wanted = pattern[after_star];
        let from = tried + take(wanted, &line[tried..]).max(1);
        let rest = line.get(from..)?;
        at = from
            + match wanted {
                b'~' => rest.iter().position(u8::is_ascii_digit),
                b' ' => memchr::memchr2(b' ', b'\t', rest),
                _ => memchr::memchr(wanted, rest),
            }?;
        (symbol, retry) = (after_star, Some((after_star, at)));
    }
}

fn accepts(symbol: u8, byte: u8) -> bool {
    match symbol {
        b'~' => byte.is_ascii_digit(),
        b' ' => byte == b' ' || byte == b'\t',
        _ => byte == symbol,
    }
}

/// How many bytes one symbol takes from the start of `rest`.
fn take(symbol: u8, rest: &[u8]) -> usize {
    match symbol {
        b'~' | b' ' => rest.iter().take_while(|&&byte| accepts(symbol, byte)).count(),
        _ => usize::from(rest.first() == Some(&symbol)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_may_have_hundreds_of_rows() {
        let rows = (0..400).map(|row| (&*format!("row {row} *").leak(), row)).chain([("*", 400)]);
        let table = Table::new(rows.collect::<Vec<_>>().leak());
        for (line, row) in [("row 0 a", 0), ("row 64 a", 64), ("row 399 a", 399), ("other", 400)] {
            assert_eq!(table.find(line).map(|found| (found.meaning, found.entry)), Some((row, row)));
        }
    }

    #[test]
    fn matches_whole_lines() {
        for (pattern, line, expected) in [
            ("test * ... ok", "test a ... b ... ok", true),
            ("test * ... ok", "test a ... ok, but no", false),
            ("ok ~ *", "ok  12\tname", true),
            ("ok ~ *", "ok then", false),
            ("* (~ms)", "é (1) (22ms)", true),
            ("*~%]", "", false),
        ] {
            assert_eq!(matches_any(&[pattern], line), expected, "{pattern} on {line}");
        }
    }
}

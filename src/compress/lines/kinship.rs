//! Which rows are of one kind, in any format: those that have the same common words, in the same order.

use super::hash::{self, Index};
use super::plan::Plan;
use super::rows::TextRows;
use super::sign::Sign;

/// A word that a text has this many times is part of a template. A rarer one may be a name.
const COMMON: u8 = 8;

/// Words are counted by this many bits of their hash. A clash only makes a rare word common.
const WORD_BITS: u32 = 17;

/// A row's kind shows in this many words.
const MAX_WORDS: usize = 16;

/// A row's place among those of its kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Kin {
    pub before: u32,
    pub after: u32,
}

/// The place of each row that stays.
pub(super) fn of(rows: &TextRows, plan: &Plan, signs: &[Sign]) -> Vec<Kin> {
    let staying = || (0..rows.len()).filter(|&row| plan.fates[row].stays() && !rows.is_blank(row));
    let mut uses = vec![0u8; 1 << WORD_BITS];
    let slot = |word: u64| (word >> (u64::BITS - WORD_BITS)) as usize;
    for word in staying().flat_map(|row| words(rows.get(row))) {
        uses[slot(word)] = uses[slot(word)].saturating_add(1);
    }
    let mut kin = vec![Kin::default(); rows.len()];
    let (mut kinds, mut sizes) = (Index::default(), Vec::<u32>::new());
    let mut members = Vec::new();
    for row in staying() {
        let kind = hash::mix(kind(rows.get(row), &|word| uses[slot(word)] >= COMMON), signs[row] as u64);
        let index = kinds.earlier(kind, sizes.len()).unwrap_or_else(|| {
            sizes.push(0);
            sizes.len() - 1
        });
        kin[row].before = sizes[index];
        sizes[index] += 1;
        members.push(index as u32);
    }
    for (row, index) in staying().zip(members) {
        kin[row].after = sizes[index as usize] - 1 - kin[row].before;
    }
    kin
}

/// A line that is mostly rare words is a kind of its own.
fn kind(line: &str, is_common: &dyn Fn(u64) -> bool) -> u64 {
    let (mut template, mut whole, mut lead) = (0, 1, 0);
    for word in words(line) {
        whole = hash::mix(whole, word);
        if is_common(word) {
            template = hash::mix(template, word);
        }
        lead += if is_common(word) { 1 } else { -1 };
    }
    if lead >= 0 { template } else { whole }
}

/// The hashes of a line's words. Those with a digit or a slash are values, which differ only by the mark that ends them.
fn words(line: &str) -> impl Iterator<Item = u64> {
    line.split_ascii_whitespace().take(MAX_WORDS).map(|word| {
        let is_value = word.bytes().any(|byte| byte.is_ascii_digit() || byte == b'/' || byte == b'\\');
        let mark = word.bytes().last().filter(u8::is_ascii_punctuation).map_or(0, u64::from);
        let fold = |hash: u64, byte| hash.rotate_left(7) ^ u64::from(byte);
        hash::mix(u64::from(is_value), if is_value { mark } else { word.bytes().fold(0, fold) })
    })
}

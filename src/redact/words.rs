//! Sets of words that cost nothing at start-up, and the splitting of names into words.

use super::bytes::{Bytes, is_alnum, is_digit};

/// A set of lower-case words, hashed at compile time.
pub(super) struct Words(pub &'static [u32]);

/// A [`Words`] of the words in a string.
macro_rules! words {
    ($list:expr) => {{
        const SLOTS: usize = $crate::redact::words::slots_for($list);
        $crate::redact::words::Words(&const { $crate::redact::words::table::<SLOTS>($list) })
    }};
}
pub(super) use words;

impl Words {
    /// Whether `word`, in any case, is one of them.
    pub fn has(&self, word: &[u8]) -> bool {
        let (wanted, mask) = (hash(word), self.0.len() - 1);
        let probes = (0..self.0.len()).map(|step| self.0[((wanted >> 8) as usize + step) & mask]);
        probes.take_while(|&found| found != 0).any(|found| found == wanted)
    }

    /// Whether any word of the name or phrase is one of them.
    pub fn any_in(&self, name: &[u8]) -> bool {
        split(name).any(|word| self.has(word))
    }
}

/// FNV-1a, blind to case and never 0, which marks an empty slot.
const fn hash(word: &[u8]) -> u32 {
    let (mut hash, mut at) = (0x811c_9dc5_u32, 0);
    while at < word.len() {
        hash = (hash ^ (word[at] | 0x20) as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash | 1
}

/// Enough for the table to be at most half full.
pub(super) const fn slots_for(list: &str) -> usize {
    let (bytes, mut words, mut at) = (list.as_bytes(), 1_usize, 1);
    while at < bytes.len() {
        words += (bytes[at - 1] <= b' ' && bytes[at] > b' ') as usize;
        at += 1;
    }
    (2 * words).next_power_of_two()
}

pub(super) const fn table<const SLOTS: usize>(list: &str) -> [u32; SLOTS] {
    let (mut slots, mut rest) = ([0; SLOTS], list.as_bytes());
    while !rest.is_empty() {
        let mut length = 0;
        while length < rest.len() && rest[length] > b' ' {
            length += 1;
        }
        if length > 0 {
            let hash = hash(rest.split_at(length).0);
            let mut slot = (hash >> 8) as usize;
            while slots[slot % SLOTS] != 0 {
                slot += 1;
            }
            slots[slot % SLOTS] = hash;
        }
        rest = rest.split_at(if length == 0 { 1 } else { length }).1;
    }
    slots
}

/// The words and numbers of a name in any casing style: `APIKey2_old` is `API`, `Key`, `2` and `old`.
pub(super) fn split(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = name.skip(at, usize::MAX, |byte| !is_alnum(byte));
        let capitals = name.skip(start, usize::MAX, |byte| byte.is_ascii_uppercase());
        at = match capitals - start {
            0 if is_digit(name.at(start)) => name.skip(start, usize::MAX, is_digit),
            0 | 1 => name.skip(capitals, usize::MAX, |byte| byte.is_ascii_lowercase()),
            _ => capitals - usize::from(name.at(capitals).is_ascii_lowercase()),
        };
        name.get(start..at).filter(|word| !word.is_empty())
    })
}

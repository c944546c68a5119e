//! Fingerprints of lines and templates, which need no randomness and are the same on every target, and a map keyed by them.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher, Hasher};

/// Odd, with well-spread bits: the fractional part of the golden ratio.
pub(super) const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// No [`Index`] grows past this, whatever the input. What it cannot remember is treated as new, and so is kept.
const MAX_ENTRIES: usize = 1 << 16;

/// Folds `value` into `hash`.
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    let product = (hash ^ value).wrapping_add(1).wrapping_mul(MULTIPLIER);
    product ^ (product >> 32)
}

pub(super) fn of(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish()
}

/// The hash of a text without its numbers, save those after a colon, which tell one location from another.
pub(super) fn without_numbers(text: &str) -> u64 {
    let mut in_location = false;
    let kept = text.bytes().filter(|&byte| {
        in_location = byte == b':' || (in_location && byte.is_ascii_digit());
        in_location || !byte.is_ascii_digit()
    });
    mix(0, kept.fold(0, |hash: u64, byte| (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(MULTIPLIER)))
}

/// The hash of the letters in a text.
pub(super) fn letters(text: &str) -> u64 {
    text.bytes()
        .filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        .fold(0, |hash, byte| mix(hash, u64::from(byte)))
}

/// Remembers a row or a position for each hash. It cannot be iterated, so its order decides nothing.
#[derive(Default)]
pub(crate) struct Index(HashMap<u64, u32, BuildHasherDefault<DefaultHasher>>);

impl Index {
    pub fn get(&self, hash: u64) -> Option<usize> {
        self.0.get(&hash).map(|&value| value as usize)
    }

    /// Sets the value of `hash`, unless the index is full.
    pub fn set(&mut self, hash: u64, value: usize) -> bool {
        let has_room = self.0.len() < MAX_ENTRIES;
        if has_room {
            self.0.insert(hash, value as u32);
        }
        has_room
    }

    /// The value that `hash` already has. If it has none, it gets `value`.
    pub fn earlier(&mut self, hash: u64, value: usize) -> Option<usize> {
        let earlier = self.get(hash);
        if earlier.is_none() {
            self.set(hash, value);
        }
        earlier
    }
}

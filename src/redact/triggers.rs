//! Finds every word that sets off a rule, in one pass, with tables that the compiler builds.
//!
//! Each trigger is filed under its rarest three bytes. The pass hashes the three bytes at each position, blind to case,
//! and looks closer only where the table has a mark.

use std::ops::Range;

use super::bytes::Bytes;
use super::context::{CONTEXT_TRIGGERS, Context};
use super::formats::{PROVIDERS, Shape};

const GRAM_BYTES: usize = 3;
/// With some 550 triggers, about 1 position in 100 has a mark by chance.
const MARK_BITS: u32 = 15;
const CHAIN_BITS: u32 = 11;
/// Positions are tested a block at a time, with no branch inside.
const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Provider(&'static str),
    Context(Context),
}

#[derive(Clone, Copy)]
pub(super) struct Trigger {
    /// Its anchor is the trigger's word. A context rule's shape is that word alone.
    pub shape: Shape,
    pub rule: Rule,
    /// Where in the word its rarest bytes are.
    offset: u8,
    /// The next trigger of the same chain, from 1.
    next: u16,
}

const COUNT: usize = {
    let (mut count, mut index) = (CONTEXT_TRIGGERS.len(), 0);
    while index < PROVIDERS.len() {
        count += PROVIDERS[index].1.len();
        index += 1;
    }
    count
};

struct Tables {
    /// Any 16 bits can index it, which saves a bounds check. Only half is used, which suits the cache.
    marks: [u8; 1 << 16],
    chains: [u16; 1 << CHAIN_BITS],
    triggers: [Trigger; COUNT],
    filled: usize,
}

static TABLES: Tables = {
    let blank = Trigger { shape: Shape::new(""), rule: Rule::Context(Context::Key), offset: 0, next: 0 };
    let mut tables = Tables { marks: [0; _], chains: [0; _], triggers: [blank; _], filled: 0 };
    let mut index = 0;
    while index < CONTEXT_TRIGGERS.len() {
        tables.add(Shape::new(CONTEXT_TRIGGERS[index].0), Rule::Context(CONTEXT_TRIGGERS[index].1));
        index += 1;
    }
    index = 0;
    while index < PROVIDERS.len() {
        let ((rule, shapes), mut each) = (PROVIDERS[index], 0);
        while each < shapes.len() {
            tables.add(Shape::new(shapes[each]), Rule::Provider(rule));
            each += 1;
        }
        index += 1;
    }
    tables
};

impl Tables {
    const fn add(&mut self, shape: Shape, rule: Rule) {
        let bytes = shape.anchor().as_bytes();
        assert!(bytes.len() >= GRAM_BYTES, "a trigger needs three fixed bytes");
        let (mut offset, mut at) = (0, 1);
        while at + GRAM_BYTES <= bytes.len() {
            if commonness(bytes, at) < commonness(bytes, offset) {
                offset = at;
            }
            at += 1;
        }
        let gram = gram(bytes[offset], bytes[offset + 1], bytes[offset + 2]);
        let chain = slot(gram, CHAIN_BITS) as usize;
        self.marks[slot(gram, MARK_BITS) as usize] = 1;
        self.triggers[self.filled] = Trigger { shape, rule, offset: offset as u8, next: self.chains[chain] };
        self.filled += 1;
        self.chains[chain] = self.filled as u16;
    }
}

/// A guess at how often three bytes turn up in tool output.
const fn commonness(word: &[u8], at: usize) -> usize {
    const RANKS: [usize; 256] = {
        const RARE_TO_COMMON: &[u8] = b"zqjxkvwy_-bgf:/0.mhpudclrsnioate ";
        let (mut ranks, mut rank) = ([0; _], 0);
        while rank < RARE_TO_COMMON.len() {
            ranks[RARE_TO_COMMON[rank] as usize] = rank;
            ranks[RARE_TO_COMMON[rank].to_ascii_uppercase() as usize] = rank;
            rank += 1;
        }
        ranks
    };
    RANKS[word[at] as usize] + RANKS[word[at + 1] as usize] + RANKS[word[at + 2] as usize]
}

/// Three bytes in lower case.
const fn gram(a: u8, b: u8, c: u8) -> [u8; GRAM_BYTES] {
    [a | 0x20, b | 0x20, c | 0x20]
}

/// In 16 bits, so that the compiler can hash eight positions with each instruction.
const fn slot([a, b, c]: [u8; GRAM_BYTES], bits: u32) -> u16 {
    let sum = (a as u16).wrapping_mul(0x9e37).wrapping_add((b as u16).wrapping_mul(0x2c6b));
    sum.wrapping_add((c as u16).wrapping_mul(0x63d9)) >> (16 - bits)
}

/// One bit for each position of the block that has a mark.
#[inline(never)]
fn marked(block: &[u8; BLOCK + GRAM_BYTES], slots: &mut [u16; BLOCK]) -> u64 {
    for (at, each) in slots.iter_mut().enumerate() {
        *each = slot(gram(block[at], block[at + 1], block[at + 2]), MARK_BITS);
    }
    gather(slots)
}

/// Kept apart from the hashing, which would not be vectorised if the two were fused.
#[inline(never)]
fn gather(slots: &[u16; BLOCK]) -> u64 {
    let mark = |at: usize| u64::from(TABLES.marks[usize::from(slots[at])]);
    let group = |first: usize| (first..first + 8).rev().fold(0, |bits, at| bits * 2 + mark(at));
    (0..BLOCK / 8).fold(0, |bits, index| bits | group(index * 8) << (index * 8))
}

/// Calls `found` with each trigger whose rarest bytes are in `range`, and where its word is.
pub(super) fn each(text: &[u8], range: Range<usize>, found: &mut dyn FnMut(&'static Trigger, Range<usize>)) {
    let (mut padded, mut slots) = ([0; BLOCK + GRAM_BYTES], [0; BLOCK]);
    for base in range.clone().step_by(BLOCK) {
        let rest = &text[base..range.end];
        let block = rest.first_chunk().unwrap_or_else(|| {
            padded.fill(0);
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let mut bits = marked(block, &mut slots);
        while bits != 0 {
            let index = bits.trailing_zeros() as usize % BLOCK;
            bits &= bits - 1;
            let gram = gram(block[index], block[index + 1], block[index + 2]);
            let mut link = TABLES.chains[usize::from(slot(gram, CHAIN_BITS))];
            while let Some(trigger) = TABLES.triggers.get(usize::from(link).wrapping_sub(1)) {
                link = trigger.next;
                let at = (base + index).wrapping_sub(trigger.offset.into());
                let ends = |first: u8, last: u8| [first | 0x20, last | 0x20];
                let word = trigger.shape.anchor();
                if ends(text.at(at), text.at(at.wrapping_add(word.len() - 1)))
                    == ends(word.as_bytes()[0], word.as_bytes()[word.len() - 1])
                    && text.has(at, word)
                {
                    found(trigger, at..at + word.len());
                }
            }
        }
    }
}

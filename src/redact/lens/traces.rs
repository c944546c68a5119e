//! Finds values in a text without having them.
//!
//! A trace is a value's length, its fingerprint, and a sketch: three bits of each of its last bytes. The text is sampled
//! at every fourth byte for a piece of a sketch, and only where all of one fits is a fingerprint worked out.

use std::ops::Range;

use super::key::Key;

/// A shorter value would turn up by chance.
pub(super) const MIN_BYTES: usize = 8;
/// A longer one is sought in pieces.
pub(super) const MAX_BYTES: usize = 1024;
pub(super) const SKETCHED_BYTES: usize = 11;
const STRIDE: usize = 4;
const SKETCHED_BITS: u64 = 0x0707_0707_0707_0707;
/// What a sample keeps of eight bytes: all of them, and five for a value that is shorter than a sketch.
const SAMPLES: [u64; 2] = [SKETCHED_BITS, SKETCHED_BITS << 24];
const MIN_BUCKETS: usize = 1024;

/// What is kept of one spelling of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Trace {
    /// Little-endian, with the value's last byte highest.
    pub sketch: u128,
    pub length: u16,
    pub print: u32,
    /// The place of the rule that masked it, among the session's.
    pub rule: u8,
    /// Whether it is among the first to be forgotten: its shape gives it away too, or it is one row of a data set.
    pub is_expendable: bool,
}

impl Trace {
    pub fn new(key: &Key, value: &[u8], rule: u8, is_expendable: bool) -> Self {
        Self { sketch: sketch(value), length: value.len() as u16, print: key.print(value).short(), rule, is_expendable }
    }
}

fn sketch(value: &[u8]) -> u128 {
    let (mut bytes, tail) = ([0; 16], &value[value.len().saturating_sub(SKETCHED_BYTES)..]);
    bytes[16 - tail.len()..].copy_from_slice(tail);
    u128::from_le_bytes(bytes) & (u128::from(SKETCHED_BITS) << 64 | u128::from(SKETCHED_BITS))
}

#[derive(Default)]
pub(super) struct Traces {
    all: Vec<Trace>,
    /// One for each of `SAMPLES`.
    tables: [Table; 2],
}

/// A hash table of the samples that a value gives, at each of the four places where it can end.
#[derive(Default)]
struct Table {
    /// For each bucket, a bit for each sample in it. Nearly every sample of a text ends here.
    filter: Vec<u64>,
    /// For each bucket, its last link, from 1.
    heads: Vec<u32>,
    /// A trace's place, and the link before this one in its bucket. Link `n` is for a value that ends `n % 4` bytes
    /// after the sample.
    links: Vec<(u32, u32)>,
}

impl Traces {
    pub fn new(all: Vec<Trace>) -> Self {
        let mut traces = Self { all, tables: Default::default() };
        (0..SAMPLES.len()).for_each(|kind| traces.rebuild(kind));
        traces
    }

    pub fn all(&self) -> &[Trace] {
        &self.all
    }

    pub fn add(&mut self, trace: Trace) {
        self.all.push(trace);
        let kind = kind_of(&trace);
        match &mut self.tables[kind] {
            table if table.links.len() < table.heads.len() => table.link(&trace, self.all.len() - 1, SAMPLES[kind]),
            _ => self.rebuild(kind),
        }
    }

    fn rebuild(&mut self, kind: usize) {
        let own = || self.all.iter().enumerate().filter(|(_, trace)| kind_of(trace) == kind);
        let links = own().count() * STRIDE;
        let buckets = if links == 0 { 0 } else { links.next_power_of_two().max(MIN_BUCKETS) };
        let mut table = Table { filter: vec![0; buckets], heads: vec![0; buckets], links: Vec::with_capacity(links) };
        own().for_each(|(at, trace)| table.link(trace, at, SAMPLES[kind]));
        self.tables[kind] = table;
    }

    /// Whether `value` is one of them.
    pub fn has(&self, key: &Key, value: &[u8]) -> bool {
        let mut has = false;
        self.each(key, value, &mut |range, _| has |= range.len() == value.len());
        has
    }

    /// Calls `found` with each place of a value.
    pub fn each(&self, key: &Key, text: &[u8], found: &mut dyn FnMut(Range<usize>, &Trace)) {
        for (table, kept) in self.tables.iter().zip(SAMPLES).filter(|(table, _)| !table.links.is_empty()) {
            let mut from = 0;
            while let Some((sampled_to, bucket)) = table.next_candidate(text, from, kept) {
                from = sampled_to - STRIDE;
                // Values that end alike, as generated ones may, cost one fingerprint for each length.
                let mut printed = (0..0, 0);
                for (at, after) in table.bucket(bucket) {
                    let (trace, end) = (&self.all[at], sampled_to + after);
                    let range = end.wrapping_sub(trace.length.into())..end;
                    let Some(value) = text.get(range.clone()).filter(|value| sketch(value) == trace.sketch) else {
                        continue;
                    };
                    if printed.0 != range {
                        printed = (range.clone(), key.print(value).short());
                    }
                    if printed.1 == trace.print {
                        found(range, trace);
                    }
                }
            }
        }
    }
}

fn kind_of(trace: &Trace) -> usize {
    usize::from(usize::from(trace.length) < SKETCHED_BYTES)
}

impl Table {
    /// A sample's bucket, and its bit there.
    fn place(&self, sample: u64) -> (usize, u64) {
        let hash = sample.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((hash >> 42) as usize & (self.filter.len() - 1), 1 << (hash >> 58))
    }

    fn link(&mut self, trace: &Trace, at: usize, kept: u64) {
        for after in 0..STRIDE {
            let (bucket, bit) = self.place((trace.sketch >> (64 - 8 * after)) as u64 & kept);
            self.filter[bucket] |= bit;
            self.links.push((at as u32, self.heads[bucket]));
            self.heads[bucket] = self.links.len() as u32;
        }
    }

    /// The end and the bucket of the first sample from `from` on that passes the filter.
    #[inline(never)]
    fn next_candidate(&self, text: &[u8], from: usize, kept: u64) -> Option<(usize, usize)> {
        let mut rest = text.get(from..)?;
        loop {
            let (bucket, bit) = self.place(u64::from_le_bytes(*rest.first_chunk()?) & kept);
            if self.filter[bucket] & bit != 0 {
                return Some((text.len() - rest.len() + 2 * STRIDE, bucket));
            }
            rest = &rest[STRIDE..];
        }
    }

    /// The places of a bucket's traces, each with how far its value ends after the sample.
    fn bucket(&self, bucket: usize) -> impl Iterator<Item = (usize, usize)> {
        let before = |link: u32| (link as usize).checked_sub(1);
        std::iter::successors(before(self.heads[bucket]), move |link| before(self.links[*link].1))
            .map(|link| (self.links[link].0 as usize, link % STRIDE))
    }
}

#[test]
fn a_value_of_any_length_is_found_at_any_offset_and_its_twin_is_not() {
    let (key, mut traces) = (Key::new("key"), Traces::default());
    let values: Vec<String> =
        (0..600).map(|n| blake3::hash(&[n as u8, (n >> 8) as u8]).to_hex()[..8 + n % 9].into()).collect();
    values.iter().for_each(|value| traces.add(Trace::new(&key, value.as_bytes(), 0, false)));
    for traces in [&Traces::new(traces.all().to_vec()), &traces] {
        for (value, offset) in values.iter().flat_map(|value| (0..5).map(move |offset| (value, offset))) {
            let mut found = Vec::new();
            traces.each(&key, (" ".repeat(offset) + value).as_bytes(), &mut |range, _| found.push(range));
            assert_eq!(found, vec![offset..offset + value.len(); 1]);
            let twin: Vec<u8> = value.bytes().map(|byte| byte ^ 8).collect();
            assert!(!traces.has(&key, &twin));
        }
    }
}

//! What a session remembers of values. As bytes under a seal, this is a stored format.

use std::collections::BTreeSet;

use super::key::{Key, Print};
use super::traces::{MAX_BYTES, MIN_BYTES, SKETCHED_BYTES, Trace};
use crate::limits::{MAX_LEARNED_VALUES, MAX_OWN_VALUES, MAX_RESTORABLE_VALUES};

/// A value is sought as it is, and in base64 at three alignments.
pub(super) const MAX_TRACES: usize = 4 * MAX_LEARNED_VALUES;
/// Past this many rules, a learned value's mask has the name of the first.
pub(super) const MAX_RULES: usize = 64;
const VERSION: u8 = 1;
const SKETCH_BITS: usize = 3 * SKETCHED_BYTES;

#[derive(Default, Clone)]
pub(super) struct Lore {
    pub rules: Vec<String>,
    /// The values that are masked wherever they appear, oldest first.
    pub traces: Vec<Trace>,
    /// The values whose masks the model has been shown.
    pub shown: Vec<u32>,
    /// The values that the model wrote itself.
    pub own: Vec<Print>,
}

/// The place of `rule` in `rules`, which gain it if they have room.
pub(super) fn place_of(rules: &mut Vec<String>, rule: &str) -> u8 {
    if rules.len() < MAX_RULES && !rules.iter().any(|known| known == rule) {
        rules.push(rule.into());
    }
    rules.iter().position(|known| known == rule).unwrap_or(0) as u8
}

impl Lore {
    /// Empty if `sealed` is damaged, or another key's.
    pub fn unseal(key: &Key, sealed: &str) -> Self {
        key.unseal(sealed).and_then(|bytes| Self::read(&bytes)).unwrap_or_default()
    }

    /// Adds `news`, and forgets the oldest past the limits.
    pub fn add(&mut self, news: Self) {
        let name = |trace: &Trace| u64::from(trace.print) << 32 | (trace.sketch >> 96) as u64;
        let mut known = BTreeSet::new();
        known.extend(self.traces.iter().map(name));
        for trace in news.traces.into_iter().filter(|trace| !known.contains(&name(trace))) {
            self.traces.push(Trace { rule: place_of(&mut self.rules, &news.rules[usize::from(trace.rule)]), ..trace });
        }
        let mut excess = self.traces.len().saturating_sub(MAX_TRACES);
        self.traces.retain(|trace| {
            let goes = trace.is_expendable && excess > 0;
            excess -= usize::from(goes);
            !goes
        });
        self.traces.drain(..excess);
        add_recent(&mut self.shown, news.shown, MAX_RESTORABLE_VALUES);
        add_recent(&mut self.own, news.own, MAX_OWN_VALUES);
    }

    pub fn seal(&self, key: &Key) -> String {
        let (mut bytes, rules) = (vec![VERSION], self.rules.join(" "));
        for count in [rules.len(), self.traces.len(), self.shown.len()] {
            bytes.extend((count as u32).to_le_bytes());
        }
        bytes.extend(rules.bytes());
        for trace in &self.traces {
            let sketched = trace.sketch.to_le_bytes().into_iter().rev().take(SKETCHED_BYTES);
            let rest = u64::from(trace.is_expendable) << 24 | u64::from(trace.rule) << 16 | u64::from(trace.length);
            bytes.extend(sketched.fold(rest, |all, bits| all << 3 | u64::from(bits)).to_le_bytes());
            bytes.extend(trace.print.to_le_bytes());
        }
        self.shown.iter().for_each(|print| bytes.extend(print.to_le_bytes()));
        self.own.iter().for_each(|print| bytes.extend(print.0.to_le_bytes()));
        key.seal(bytes)
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (counts, rest) = bytes.strip_prefix(&[VERSION])?.split_first_chunk::<12>()?;
        let count =
            |at: usize, bytes: usize| (u32::from_le_bytes(counts.as_chunks().0[at]) as usize).saturating_mul(bytes);
        let (rules, rest) = rest.split_at_checked(count(0, 1))?;
        let (traces, rest) = rest.split_at_checked(count(1, 12))?;
        let (shown, own) = rest.split_at_checked(count(2, 4))?;
        let rules: Vec<String> =
            str::from_utf8(rules).ok()?.split_terminator(' ').take(MAX_RULES).map(Into::into).collect();
        let trace = |bytes: &[u8; 12]| {
            let (packed, print) = (u64::from_le_bytes(*bytes.first_chunk()?), u32::from_le_bytes(*bytes.last_chunk()?));
            let (mut sketch, rest) = ([0; 16], packed >> SKETCH_BITS);
            for (at, bits) in sketch[16 - SKETCHED_BYTES..].iter_mut().enumerate() {
                *bits = (packed >> (3 * at)) as u8 & 7;
            }
            let (length, rule, is_expendable) = (rest as u16, (rest >> 16) as u8, rest >> 24 == 1);
            let fits = (MIN_BYTES..=MAX_BYTES).contains(&length.into()) && usize::from(rule) < rules.len();
            fits.then_some(Trace { sketch: u128::from_le_bytes(sketch), length, print, rule, is_expendable })
        };
        Some(Self {
            traces: traces.as_chunks().0.iter().filter_map(trace).collect(),
            shown: shown.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect(),
            own: own.as_chunks().0.iter().map(|bytes| Print(u64::from_le_bytes(*bytes))).collect(),
            rules,
        })
    }
}

fn add_recent<T: PartialEq>(items: &mut Vec<T>, mut news: Vec<T>, limit: usize) {
    news.retain(|item| !items.contains(item));
    items.append(&mut news);
    items.drain(..items.len().saturating_sub(limit));
}

#[test]
fn lore_comes_back_from_its_seal_and_values_with_a_format_are_forgotten_first() {
    let key = Key::new("key");
    let trace = |n: usize, rule| Trace::new(&key, format!("value {n:02}").as_bytes(), rule, rule == 1);
    let traces = (0..MAX_TRACES + 9).map(|n| trace(n, u8::from(n > 20))).collect();
    let mut lore = Lore::default();
    lore.add(Lore { rules: vec!["password".into(), "jwt".into()], traces, shown: vec![7], own: vec![Print(u64::MAX)] });
    assert_eq!((lore.traces.len(), lore.traces[0], lore.traces[21]), (MAX_TRACES, trace(0, 0), trace(30, 1)));
    let back = Lore::unseal(&key, &lore.seal(&key));
    assert_eq!((back.rules, back.traces, back.shown, back.own), (lore.rules, lore.traces, lore.shown, lore.own));
}

//! A value that its context gave away in one place is masked wherever else the same text has it.

use super::bytes::{Bytes, is_alnum, is_digit};
use super::hit::{Form, Hit, Source};
use super::known::Needles;
use super::look::{Look, has_symbol, is_mixed_case, is_noisy, look, names_credential};
use super::reason::Ground;

/// A shorter value would turn up by chance.
const MIN_BYTES: usize = 8;
/// Of letters alone, a shorter one may be a user's or a product's name as well.
const MIN_WORDY_BYTES: usize = 16;
const MAX_BYTES: usize = 512;
/// The first so many values of a text are sought, which bounds the time for each byte.
const MAX_VALUES: usize = 256;

#[derive(Default)]
pub(super) struct Repeats {
    /// Each with the rule that masked it; sorted.
    values: Vec<(String, &'static str)>,
    needles: Needles,
}

impl Repeats {
    /// Learns from the `hits` in `text`, and adds the other places of all that it has learned.
    pub fn find(&mut self, text: &str, hits: &mut Vec<Hit>) {
        let count = self.values.len();
        for hit in hits.iter().filter(|hit| hit.form == Form::Text) {
            let (Source::Context(Some(noun)), Some(value)) = (hit.source, text.get(hit.range.clone())) else {
                continue;
            };
            if self.values.len() < MAX_VALUES
                && let Err(place) = self.values.binary_search_by(|(known, _)| known.as_str().cmp(value))
                && is_distinctive(value.as_bytes(), hit.ground)
            {
                self.values.insert(place, (value.to_owned(), noun.rule()));
            }
        }
        if self.values.len() > count {
            self.needles = Needles::new(self.values.iter().map(|(value, _)| value.clone()).collect());
        }
        let bytes = text.as_bytes();
        self.needles.each(bytes, &mut |range, index| {
            // An escape such as `\n` or `%20` may end in a letter or a digit.
            let is_escaped =
                bytes.before(range.start.wrapping_sub(1)) == b'\\' || bytes.before(range.start.wrapping_sub(2)) == b'%';
            let is_apart = (!is_alnum(bytes.before(range.start)) || is_escaped) && !is_alnum(bytes.at(range.end));
            if is_apart || range.len() >= MIN_WORDY_BYTES {
                hits.push(Hit::new(range, self.values[index].1, Source::Repeat));
            }
        });
    }
}

/// Whether the same characters elsewhere must be the same secret. `postgres` and `password1` have other uses.
pub(super) fn is_distinctive(value: &[u8], ground: Option<Ground>) -> bool {
    let has_number = || value.iter().filter(|byte| is_digit(**byte)).count() > 1;
    (MIN_BYTES..=MAX_BYTES).contains(&value.len())
        && match look(value) {
            Ok(Look::Random) => true,
            // A guess in a sentence may be wrong, and must not spread.
            Ok(_) if ground == Some(Ground::Prose) && !is_mixed_case(value) => false,
            Ok(_) if names_credential(value) => false,
            Ok(Look::Mixed) if has_number() || has_symbol(value) || is_noisy(value) => true,
            Ok(_) => value.len() >= MIN_WORDY_BYTES,
            Err(_) => false,
        }
}

//! One pass of the built-in rules over text as it stands.

use std::ops::Range;

use super::bytes::{Bytes, is_alnum};
use super::context::{self, Context};
use super::formats::{self, unlisted};
use super::hit::{Form, Hit, Source};
use super::keys::Noun;
use super::reason::{Doubt, Ground, Verdict};
use super::triggers::{self, Rule};

/// A run of letters and digits that is as long as these two together covers one of the samples.
const SAMPLE_BYTES: usize = 16;
const SAMPLE_STEP: usize = 9;
/// Near the ends of a token, another may start that the first has run into.
const TOKEN_MARGIN_BYTES: usize = 300;

#[derive(Default)]
pub(super) struct Scan<'t> {
    pub text: &'t [u8],
    pub hits: Vec<Hit<'static>>,
    /// What a context rule has dealt with. Triggers in there are passed over, which keeps the time linear.
    pub settled: Range<usize>,
    /// How far the rules that read many lines have read.
    pub key_blocks_read: usize,
    pub manifests_read: usize,
    pub announcers_read: usize,
    pub web_keys_read: usize,
    pub statements_read: usize,
    pub table: Range<usize>,
    /// Whether to record the candidates that are left, too.
    explains: bool,
    unmarked_read: usize,
    last_token: Range<usize>,
}

impl<'t> Scan<'t> {
    pub fn new(text: &'t [u8], explains: bool) -> Self {
        Self { text, explains, ..Self::default() }
    }

    /// Applies the rules whose triggers are in `range`. They read outside it as they need.
    ///
    /// Context is misread through escapes, so `escaped` text, which is scanned again once decoded, gets only the rules
    /// that decoding could defeat.
    pub fn range(&mut self, range: Range<usize>, escaped: bool) {
        let text = self.text;
        triggers::each(text, range.clone(), &mut |trigger, word| match (trigger.rule, word.start) {
            (Rule::Provider(rule), at)
                if (!escaped || trigger.shape.starts_with_anchor()) && !self.is_deep_in_token(at) =>
            {
                let found = trigger.shape.find(text, at).and_then(|found| formats::confirm(rule, text, found));
                self.token(found, rule, Source::Provider(word.len() as u8));
            }
            (Rule::Context(Context::TellingWord), at) if !escaped && !self.is_deep_in_token(at) => {
                self.token(unlisted::after_word(text, word.end), "token", Source::Unlisted);
            }
            (Rule::Context(Context::KeyBlock), _) => context::apply(self, Context::KeyBlock, word),
            (Rule::Context(context), at) if !escaped && (context.is_aside() || !self.settled.contains(&at)) => {
                context::apply(self, context, word);
            }
            _ => {}
        });
        if !escaped {
            self.long_runs(range);
        }
    }

    /// Some tokens have no word to trigger on, only their length.
    fn long_runs(&mut self, range: Range<usize>) {
        let (text, mut at) = (&self.text[..range.end], range.start);
        while let Some(sample) = next_sample(text, at) {
            at = text.skip(sample + SAMPLE_BYTES, usize::MAX, is_alnum);
            if let Some((found, rule)) = unlisted::around_run(self.text, text.back(sample, SAMPLE_STEP, is_alnum)..at) {
                self.token(Some(found), rule, Source::Unlisted);
            }
            if sample >= self.unmarked_read.max(self.key_blocks_read) {
                self.unmarked_read = context::at_base64(self, sample);
            }
        }
    }

    fn is_deep_in_token(&self, at: usize) -> bool {
        at > self.last_token.start + TOKEN_MARGIN_BYTES && at + TOKEN_MARGIN_BYTES < self.last_token.end
    }

    fn token(&mut self, found: Option<Range<usize>>, rule: &'static str, source: Source) {
        if let Some(range) = found {
            if range.end > self.last_token.end {
                self.last_token = range.clone();
            }
            self.hits.push(Hit::new(range, rule, source));
        }
    }

    /// Records a secret that only its place gave away.
    pub fn found(&mut self, range: Range<usize>, noun: Noun) {
        self.record(Hit::new(range, noun.rule(), Source::Context(Some(noun))));
    }

    /// Records one piece of a block, or a value that no name describes.
    pub fn found_as(&mut self, range: Range<usize>, rule: &'static str, form: Form) {
        self.record(Hit { form, ..Hit::new(range, rule, Source::Context(None)) });
    }

    /// Records what was decided of a value, and says whether it is a secret.
    pub fn judged(&mut self, range: Range<usize>, noun: Noun, verdict: Verdict, ground: Ground) -> bool {
        let hit = Hit { verdict, ground: Some(ground), ..Hit::new(range, noun.rule(), Source::Context(Some(noun))) };
        if verdict.masks() {
            self.record(hit);
        } else if self.explains && !hit.range.is_empty() {
            self.hits.push(Hit { form: Form::Left, ..hit });
        }
        verdict.masks()
    }

    /// Notes that a name is no credential's, though a part of it is.
    pub fn other_name(&mut self, range: Range<usize>) {
        if self.explains {
            let hit = Hit::new(range, "", Source::Context(None));
            self.hits.push(Hit { form: Form::Left, verdict: Verdict::Leave(Doubt::OtherName), ..hit });
        }
    }

    fn record(&mut self, hit: Hit<'static>) {
        self.settled = hit.range.clone();
        self.hits.push(hit);
    }

    /// Runs a rule that reads away from its trigger. The triggers on its way still have to be tried.
    pub fn aside<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let settled = self.settled.clone();
        let result = rule(self);
        self.settled = settled;
        result
    }

    /// Notes that the block that starts at `at` may go on past the end of the text.
    pub fn still_open(&mut self, at: usize) {
        self.hits.push(Hit { form: Form::OpenBlock, ..Hit::new(at..at + 1, "", Source::Context(None)) });
    }
}

/// Without branches, so that it is vectorised.
#[inline(never)]
fn next_sample(text: &[u8], from: usize) -> Option<usize> {
    let is_alnum = |byte: u8| ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10);
    let mut at = from;
    while !text.from(at).first_chunk::<SAMPLE_BYTES>()?.iter().fold(true, |all, byte| all & is_alnum(*byte)) {
        at += SAMPLE_STEP;
    }
    Some(at)
}

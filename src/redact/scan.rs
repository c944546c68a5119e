//! One pass of the built-in rules over text as it stands.

use std::ops::Range;

use super::bytes::{Bytes, is_alnum};
use super::context::{self, Context};
use super::formats::{self, unlisted};
use super::hit::{Form, Hit, Source};
use super::triggers::{self, Action};

/// A run of letters and digits that is as long as these two together covers one of the samples.
const SAMPLE_BYTES: usize = 16;
const SAMPLE_STEP: usize = 9;
/// Near the ends of a token, another may start that the first has run into.
const TOKEN_MARGIN_BYTES: usize = 300;

pub(super) struct Scan<'t> {
    pub text: &'t [u8],
    pub hits: Vec<Hit<'static>>,
    /// What a context rule has dealt with. Triggers in there are passed over, which keeps the time linear.
    pub settled: Range<usize>,
    /// How far the rules that read many lines have read.
    pub key_blocks_read: usize,
    pub manifests_read: usize,
    pub table: Range<usize>,
    last_token: Range<usize>,
}

impl<'t> Scan<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        let (hits, settled, last_token) = (Vec::new(), 0..0, 0..0);
        Self { text, hits, settled, key_blocks_read: 0, manifests_read: 0, table: 0..0, last_token }
    }

    /// Applies the rules whose triggers are in `range`. They read outside it as they need.
    ///
    /// Context is misread through escapes, so `escaped` text, which is scanned again once decoded, gets only the rules
    /// that decoding could defeat.
    pub fn range(&mut self, range: Range<usize>, escaped: bool) {
        let text = self.text;
        triggers::each(text, range.clone(), &mut |trigger, word| match (trigger.action, word.start) {
            (Action::Provider(rule), at)
                if (!escaped || trigger.shape.starts_with_anchor()) && !self.is_deep_in_token(at) =>
            {
                let found = trigger.shape.find(text, at).and_then(|found| formats::confirm(rule, text, found));
                self.token(found, rule, Source::Provider(word.len() as u8));
            }
            (Action::Context(Context::TellingWord), at) if !escaped && !self.is_deep_in_token(at) => {
                self.token(unlisted::after_word(text, word.end), "token", Source::Unlisted);
            }
            (Action::Context(Context::KeyBlock), _) => context::apply(self, Context::KeyBlock, word),
            (Action::Context(context), at)
                if !escaped
                    && (matches!(context, Context::Program | Context::AwsKeyId) || !self.settled.contains(&at)) =>
            {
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

    /// Records a secret that its context gave away.
    pub fn found(&mut self, range: Range<usize>, rule: &'static str) {
        self.found_as(range, rule, Form::Text);
    }

    pub fn found_as(&mut self, range: Range<usize>, rule: &'static str, form: Form) {
        self.settled = range.clone();
        self.hits.push(Hit { range, rule, source: Source::Context, form });
    }

    /// Notes that the block that starts at `at` may go on past the end of the text.
    pub fn still_open(&mut self, at: usize) {
        self.hits.push(Hit { range: at..at + 1, rule: "", source: Source::Context, form: Form::OpenBlock });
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

//! One text's way from the tool to the model: redact, shrink, store, check.

use std::borrow::Cow;
use std::sync::Arc;

use super::footer::footer;
use super::route::{Class, Routing, Signal};
use super::{Action, CompressOptions, CompressResult, Draft, Kind, Shrunk, SkipReason, shrink};
use crate::alias::{Alias, MAX_ALIAS};
use crate::host::{Answer, Link, Need};
use crate::redact::{Redacted, Redaction};
use crate::text::{estimate_tokens, exceeds_chars};
use crate::{Weir, limits};

/// The share of prose to keep when the caller does not say.
const DEFAULT_RATE: f64 = 0.6;
const MIN_RATE: f64 = 0.1;

/// A result, with what an observer needs beside it.
pub(crate) struct Processed<'a> {
    pub result: CompressResult,
    /// The redacted original, when `result.compressed` is something else.
    pub original: Option<Arc<Redacted<'a>>>,
    /// How many of its tokens were fetched back, if a command did that among other things.
    pub fetched_tokens: Option<usize>,
}

/// A text that passed the guardrail, with its footer if it needs one.
struct Accepted {
    shrunk: Shrunk,
    tokens: usize,
    alias: Option<Alias>,
}

struct Pipeline<'p, 'a> {
    weir: &'p Weir,
    link: &'p Link<'a>,
    options: &'p CompressOptions,
    text: &'p Arc<Redacted<'a>>,
    masked: bool,
    tokens: usize,
    /// A footer as long as the real one can be, for sizing before the text is hashed.
    longest_footer: String,
}

pub(crate) async fn process<'a>(
    weir: &Weir,
    link: &Link<'a>,
    input: Cow<'a, str>,
    options: &CompressOptions,
) -> Processed<'a> {
    let original_tokens = estimate_tokens(&input);
    let command = options.command.as_deref().unwrap_or_default();
    let Redaction { text, findings } = weir.redactor().output(command, input);
    let masked = !findings.is_empty();
    let tokens = if masked { estimate_tokens(&text) } else { original_tokens };
    let text = Arc::new(text);
    let longest_footer = footer(weir.fetch_hint(), MAX_ALIAS);
    let (mut fitted, mut fetched_tokens) = (in_place_of_preview(options), None);
    if let Some((lines, tokens)) = super::fetch::among(weir, link, command, &text).await {
        (fitted.to_mut().fetched_lines, fetched_tokens) = (Some(lines), Some(tokens));
    }
    let (detected, routing, outcome) =
        Pipeline { weir, link, options: &fitted, text: &text, masked, tokens, longest_footer }.run().await;

    let skip_reason = outcome.as_ref().err().copied();
    let (Accepted { mut shrunk, tokens, alias }, original) = match outcome {
        Ok(accepted) => (accepted, Some(text)),
        Err(_) => {
            let text = Arc::unwrap_or_clone(text).into_inner().into_owned();
            (Accepted { shrunk: Shrunk { text, steps: Vec::new(), lossless: true }, tokens, alias: None }, None)
        }
    };
    if masked {
        shrunk.steps.insert(0, "redact");
    }
    let mut result = CompressResult {
        compressed: shrunk.text,
        action: if masked || skip_reason.is_none() { Action::Compressed } else { Action::Skipped },
        skip_reason,
        detected,
        strategy: shrunk.steps.join("+"),
        gate: routing.into(),
        lossless: shrunk.lossless,
        alias,
        original_tokens,
        compressed_tokens: tokens,
        reduction: reduction(original_tokens, tokens),
        redactions: findings,
    };
    if routing.signal == Signal::Fetch {
        super::fetch::page_fetch(&mut result, options);
    }
    Processed { result, original, fetched_tokens }
}

/// The options with the most that may stand in for a preview as their budget. A fetch is paged by the client's own.
fn in_place_of_preview(options: &CompressOptions) -> Cow<'_, CompressOptions> {
    let Some(max_chars) = options.preview_chars.and(options.max_chars) else { return Cow::Borrowed(options) };
    Cow::Owned(CompressOptions { max_chars: Some(max_chars.min(limits::RICH_PREVIEW_CHARS)), ..options.clone() })
}

/// `text` as it may be kept: without the values that only the model may see. Each line keeps its number.
pub(crate) fn concealed<'a>(weir: &Weir, text: &Arc<Redacted<'a>>) -> Arc<Redacted<'a>> {
    match weir.redactor().has_left_any() {
        true => Arc::new(weir.redactor().for_keeping().text(text.to_string()).text),
        false => Arc::clone(text),
    }
}

/// The share saved, to four places.
pub(crate) fn reduction(before: usize, after: usize) -> f64 {
    (before.saturating_sub(after) as u64 * 10_000 / before.max(1) as u64) as f64 / 10_000.0
}

impl Pipeline<'_, '_> {
    async fn run(&self) -> (Kind, Routing, Result<Accepted, SkipReason>) {
        if let Some((signal, reason)) = self.reason_not_to_look() {
            return (Kind::Unknown, Routing { class: Class::Structured, signal }, Err(reason));
        }
        let Draft { detected, routing, mut outcome } = self.draft(self.options);
        if routing.class == Class::Prose && self.weir.config().prose && !self.options.lossless {
            outcome = match self.ask_prose_service().await {
                Ok(shorter) => Ok(shorter),
                Err(reason) => outcome.or(Err(reason)),
            };
        }
        let outcome = match outcome {
            Ok(shrunk) => self.settle(shrunk).await,
            Err(reason) => Err(reason),
        };
        (detected, routing, outcome)
    }

    fn draft(&self, options: &CompressOptions) -> Draft {
        shrink(self.text, options, &self.longest_footer, self.weir)
    }

    fn reason_not_to_look(&self) -> Option<(Signal, SkipReason)> {
        let config = self.weir.config();
        if !config.compression || config.exempt.covers(self.options) || super::exempt::asks_for_all(self.options) {
            Some((Signal::Settings, SkipReason::NoCompressor))
        } else if config.limits.max_chars.is_some_and(|limit| exceeds_chars(self.text, limit)) {
            Some((Signal::Length, SkipReason::TooLarge))
        } else if self.tokens < self.options.min_tokens.unwrap_or(limits::MIN_TOKENS)
            && self.fits_budget(self.text, self.tokens)
        {
            Some((Signal::Length, SkipReason::TooShort))
        } else {
            None
        }
    }

    fn fits_budget(&self, text: &str, tokens: usize) -> bool {
        self.options.max_tokens.is_none_or(|limit| tokens <= limit)
            && self.options.max_chars.is_none_or(|limit| !exceeds_chars(text, limit))
    }

    async fn ask_prose_service(&self) -> Result<Shrunk, SkipReason> {
        if exceeds_chars(self.text, self.weir.config().limits.prose_max_chars) {
            return Err(SkipReason::TooLargeProse);
        }
        let rate = self.options.rate.filter(|rate| !rate.is_nan()).unwrap_or(DEFAULT_RATE).clamp(MIN_RATE, 1.0);
        let reply = match self.link.ask(Need::Prose { text: concealed(self.weir, self.text), rate }).await {
            Answer::Text(reply) => reply,
            Answer::TimedOut => return Err(SkipReason::ProseBudget),
            Answer::Nothing => return Err(SkipReason::NoCompressor),
            _ => return Err(SkipReason::Error),
        };
        if reply.trim().is_empty() {
            return Err(SkipReason::EmptyOutput);
        }
        // The service's words are as little to be trusted as the tool's.
        let reply = self.weir.redactor().text(reply).text;
        let text = format!("[… lines 1-{}: shortened to]\n{}", self.text.lines().count(), reply.trim_end());
        let whole = format!("{text}\n{}", self.longest_footer);
        if whole.len() >= self.text.len() || !self.fits_budget(&whole, estimate_tokens(&whole)) {
            return Err(SkipReason::GuardrailExpansion);
        }
        Ok(Shrunk { text, steps: vec!["prose"], lossless: false })
    }

    /// Takes a draft through the guardrail, or the next best if it is refused.
    async fn settle(&self, shrunk: Shrunk) -> Result<Accepted, SkipReason> {
        let is_lossless = shrunk.lossless;
        match self.accept(shrunk).or_else(|refusal| self.cut_deeper().ok_or(refusal)) {
            Ok(lossy) if !lossy.shrunk.lossless => self.store_original(lossy).await,
            Err(refusal) if !is_lossless => self.accept_lossless().or(Err(refusal)),
            other => other,
        }
    }

    /// Nothing may be left out unless the original can be fetched.
    async fn store_original(&self, mut lossy: Accepted) -> Result<Accepted, SkipReason> {
        let kept = concealed(self.weir, self.text);
        let as_given = !self.masked && Arc::ptr_eq(&kept, self.text);
        let Ok(alias) = self.weir.namespace().store(self.link, &kept, as_given).await else {
            return self.accept_lossless();
        };
        let (text, footer) = (&mut lossy.shrunk.text, footer(self.weir.fetch_hint(), alias));
        text.replace_range(text.len() - self.longest_footer.len().., &footer);
        // One digit counts as much as another.
        let tokens = if footer.len() == self.longest_footer.len() { lossy.tokens } else { estimate_tokens(text) };
        Ok(Accepted { tokens, alias: Some(alias), ..lossy })
    }

    /// Padding is long and cheap, so a text can be brought down to `max_chars` without saving a token. This cut has to
    /// save tokens too.
    fn cut_deeper(&self) -> Option<Accepted> {
        let max_tokens = self.tokens.saturating_sub(1);
        let is_tighter = !self.options.lossless && self.options.max_tokens.is_none_or(|limit| max_tokens < limit);
        if !is_tighter || self.fits_budget(self.text, self.tokens) {
            return None;
        }
        self.redraft(&CompressOptions { max_tokens: Some(max_tokens), ..self.options.clone() }).ok()
    }

    /// The best that can be done without leaving anything out.
    fn accept_lossless(&self) -> Result<Accepted, SkipReason> {
        self.redraft(&CompressOptions { lossless: true, ..self.options.clone() })
    }

    fn redraft(&self, options: &CompressOptions) -> Result<Accepted, SkipReason> {
        self.accept(self.draft(options).outcome?)
    }

    /// The guardrail: a result has to save both bytes and tokens, with its footer if it needs one.
    fn accept(&self, mut shrunk: Shrunk) -> Result<Accepted, SkipReason> {
        if !shrunk.lossless {
            if !shrunk.text.is_empty() && !shrunk.text.ends_with('\n') {
                shrunk.text.push('\n');
            }
            shrunk.text.push_str(&self.longest_footer);
        }
        if shrunk.text.trim().is_empty() {
            return Err(SkipReason::EmptyOutput);
        }
        let tokens = estimate_tokens(&shrunk.text);
        if shrunk.text.len() >= self.text.len() || tokens >= self.tokens {
            return Err(SkipReason::GuardrailExpansion);
        }
        Ok(Accepted { shrunk, tokens, alias: None })
    }
}

//! What the model gets in place of a tool's result.

use crate::Weir;
use crate::activity::Outcome;
use crate::agent::library::Own;
use crate::agent::response::{self, CallReport, Checked};
use crate::agent::{Allowance, Call, CallResult, Decision, Dialect, Extraction, Form, Output, Reply, Tool};
use crate::compress::excerpt::excerpt;
use crate::compress::{Action, CompressOptions, Shown, SkipReason};
use crate::host::{Answer, Link, Need};
use crate::limits::PAGE_BYTES;
use crate::session::Note;
use crate::text::{estimate_tokens, exceeds_chars, first_chars};

const CLIPPED_NOTE: &str = "This result was too large for toolweir, so parts of it are left out.";

/// A name that compression takes for a tool which returns a file.
const FILE_READER: &str = "read";

/// A call that has ended.
pub(super) struct EndedCall<'a> {
    pub weir: &'a Weir,
    pub link: &'a Link<'static>,
    pub dialect: &'a dyn Dialect,
    pub call: &'a Call,
    pub clipped: bool,
    pub note: Option<&'a Note>,
    pub shown: &'a Shown,
    pub own: Option<&'a Own>,
}

impl EndedCall<'_> {
    /// The reply, and the report if `result` has an output that can be replaced. That output is taken out of it.
    pub async fn answer(&self, result: &mut CallResult) -> (Reply, Option<CallReport>) {
        let checked = match self.own {
            Some(own) => own.filter(self.weir, self.link, self.options(result), result.outputs.pop()).await,
            None if result.is_replaceable => {
                self.check(result).await.map(|checked| checked.with_aside(&self.call.tool))
            }
            None => None,
        };
        let mut reply = Reply::default();
        let Some(Checked { json, report }) = checked else { return (reply, None) };
        reply.for_model.extend(self.clipped.then(|| CLIPPED_NOTE.into()));
        if self.clipped || report.result.action == Action::Compressed {
            reply.decision = Decision::Replace(json);
        }
        (reply, Some(report))
    }

    /// The first of the result's forms that has to change, or else its first. Only one is made smaller.
    async fn check(&self, result: &mut CallResult) -> Option<Checked> {
        // What a shell prefix has compressed is only checked for credentials once more.
        let masking = self.note.filter(|note| note.is_what_came).map(|_| self.weir.only_masking());
        let weir = masking.as_ref().unwrap_or(self.weir);
        let is_free_form = matches!(self.call.tool, Tool::Mcp { .. });
        let (mut first, mut may_shrink) = (None, !self.clipped);
        for output in std::mem::take(&mut result.outputs) {
            let is_known = !output.content.texts.is_empty();
            let mut checked = match is_known && std::mem::take(&mut may_shrink) {
                true => self.shrink(weir, output, self.options(result), self.allowance(result)).await,
                false => response::mask(weir, output.content.into_response()),
            };
            // A known shape's keys are the client's own.
            if is_free_form || !is_known {
                checked = response::mask_by_keys(weir, checked, is_free_form);
            }
            if checked.report.result.action == Action::Compressed {
                return Some(checked);
            }
            first.get_or_insert(checked);
        }
        first
    }

    fn options(&self, result: &CallResult) -> CompressOptions {
        CompressOptions {
            tool_name: self.call.name.clone(),
            command: self.call.command.clone(),
            path: self.call.path.clone(),
            exit_code: result.exit_code,
            shown: self.shown.clone(),
            ..CompressOptions::default()
        }
    }

    fn allowance(&self, result: &CallResult) -> Allowance {
        self.dialect.limits(&self.weir.config().limits).allowance(result.outcome == Outcome::Succeeded)
    }

    async fn shrink(
        &self,
        weir: &Weir,
        Output { content, form }: Output,
        options: CompressOptions,
        allowance: Allowance,
    ) -> Checked {
        match form {
            Form::Plain if self.call.tool == Tool::Command => self.fit(weir, content, options, allowance).await,
            Form::Plain => {
                let most = self.dialect.limits(&weir.config().limits).mcp_chars;
                let max_chars = most.filter(|_| matches!(self.call.tool, Tool::Mcp { .. }) && !self.call.is_fetch());
                response::shrink(weir, self.link, content, &CompressOptions { max_chars, ..options }).await
            }
            Form::Structured => response::shrink_structured(weir, self.link, content, &options).await,
            Form::File => {
                let options = CompressOptions { tool_name: Some(FILE_READER.into()), ..options };
                response::shrink(weir, self.link, content, &options).await
            }
            Form::Start { whole, inline } => match self.shrink_whole(weir, whole, inline, options, allowance).await {
                Some(checked) => checked,
                None => response::mask(weir, content.into_response()),
            },
            Form::Cut { whole, holds, inline } => {
                match self.shrink_uncut(weir, whole, &holds, inline, &options).await {
                    Some(checked) => checked,
                    None => {
                        let options = CompressOptions { tool_name: Some(FILE_READER.into()), ..options };
                        response::shrink(weir, self.link, content, &options).await
                    }
                }
            }
        }
    }

    /// Shrinks a command's output to what the client would have sent of it, and counts the saving against that.
    async fn fit(
        &self,
        weir: &Weir,
        content: Extraction,
        mut options: CompressOptions,
        allowance: Allowance,
    ) -> Checked {
        let output = content.texts.iter().max_by_key(|text| text.len()).map_or("", String::as_str);
        allowance.fit(&mut options, output);
        let sent_tokens = options.preview_chars.map(|_| allowance.sent_tokens(output));
        let mut checked = response::shrink(weir, self.link, content, &options).await;
        sent_tokens.inspect(|&tokens| allowance.recount(&mut checked.report.result, tokens));
        checked
    }

    /// Puts the whole of a long output, fitted to the budget, in place of its start. `None` leaves the client's own
    /// preview and pointer: the file is out of reach, or cannot be made to fit.
    async fn shrink_whole(
        &self,
        weir: &Weir,
        path: Option<String>,
        mut inline: Extraction,
        options: CompressOptions,
        allowance: Allowance,
    ) -> Option<Checked> {
        let limits = self.dialect.limits(&weir.config().limits);
        let sent = first_chars(inline.texts.first()?, limits.preview_chars.unwrap_or(limits.command_chars));
        let (sent_tokens, is_excerpt) = (estimate_tokens(sent), self.put_whole(weir, path?, &mut inline).await?);
        let options =
            CompressOptions { max_chars: Some(limits.command_chars), preview_chars: limits.preview_chars, ..options };
        self.fit_whole(weir, inline, options, is_excerpt, allowance, sent_tokens).await
    }

    /// The same where the client would send all of `inline`, whose size is then the budget. A page of an original is
    /// already as small as the model wants it.
    async fn shrink_uncut(
        &self,
        weir: &Weir,
        path: String,
        holds: &str,
        mut inline: Extraction,
        options: &CompressOptions,
    ) -> Option<Checked> {
        let sent = inline.texts.first()?;
        let (sent_tokens, sent_chars) = (estimate_tokens(sent), sent.encode_utf16().count());
        let is_excerpt = self.put_whole(weir, path, &mut inline).await?;
        inline.texts.first().filter(|whole| is_excerpt || whole.contains(holds))?;
        let max_chars = if self.call.is_fetch() { 2 * PAGE_BYTES } else { sent_chars };
        let options = CompressOptions { max_chars: Some(max_chars), ..options.clone() };
        self.fit_whole(weir, inline, options, is_excerpt, Allowance::of(max_chars), sent_tokens).await
    }

    /// Makes the file at `path` the text of `inline`, and says whether that is only its two ends.
    async fn put_whole(&self, weir: &Weir, path: String, inline: &mut Extraction) -> Option<bool> {
        let (whole, is_excerpt) = match self.link.ask(Need::ReadFile(path)).await {
            Answer::Text(text) if !text.is_empty() && weir.check_size(&text).is_ok() => (text, false),
            Answer::Ends(ends) => (excerpt(weir.redactor(), &ends), true),
            _ => return None,
        };
        *inline.texts.first_mut()? = whole;
        Some(is_excerpt)
    }

    async fn fit_whole(
        &self,
        weir: &Weir,
        whole: Extraction,
        options: CompressOptions,
        is_excerpt: bool,
        allowance: Allowance,
        sent_tokens: usize,
    ) -> Option<Checked> {
        // An alias would promise the whole output, which an excerpt is not.
        let options = CompressOptions { lossless: is_excerpt, ..options };
        let mut checked = response::shrink(weir, self.link, whole, &options).await;
        let result = &mut checked.report.result;
        result.action = Action::Compressed;
        if is_excerpt {
            (result.lossless, result.skip_reason) = (false, Some(SkipReason::TooLarge));
        }
        allowance.recount(result, sent_tokens);
        (!exceeds_chars(&result.compressed, options.max_chars?)).then_some(checked)
    }
}

//! What the model gets in place of a tool's result.

use crate::Weir;
use crate::activity::Outcome;
use crate::agent::response::{self, CallReport, Checked};
use crate::agent::{Allowance, Call, CallResult, Decision, Dialect, Extraction, Form, Output, Reply, Tool};
use crate::compress::excerpt::excerpt;
use crate::compress::{Action, CompressOptions, Shown, SkipReason};
use crate::host::{Answer, Link, Need};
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
}

impl EndedCall<'_> {
    /// The reply, and the report if `result` has an output that can be replaced. That output is taken out of it.
    pub async fn answer(&self, result: &mut CallResult) -> (Reply, Option<CallReport>) {
        let checked = if result.is_replaceable { self.check(result).await } else { None };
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
            Form::Plain => response::shrink(weir, self.link, content, &options).await,
            Form::Structured => response::shrink_structured(weir, self.link, content, &options).await,
            Form::File => {
                let options = CompressOptions { tool_name: Some(FILE_READER.into()), ..options };
                response::shrink(weir, self.link, content, &options).await
            }
            Form::Start { whole, inline } => match self.shrink_whole(weir, whole, inline, options, allowance).await {
                Some(checked) => checked,
                None => response::mask(weir, content.into_response()),
            },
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
        let (whole, is_excerpt) = match self.link.ask(Need::ReadFile(path?)).await {
            Answer::Text(text) if !text.is_empty() && weir.check_size(&text).is_ok() => (text, false),
            Answer::Ends(ends) => (excerpt(weir.redactor(), &ends), true),
            _ => return None,
        };
        let start = std::mem::replace(inline.texts.first_mut()?, whole);
        let limits = self.dialect.limits(&weir.config().limits);
        let sent_tokens = estimate_tokens(first_chars(&start, limits.preview_chars.unwrap_or(limits.command_chars)));

        // An alias would promise the whole output, which an excerpt is not.
        let (max_chars, preview_chars) = (Some(limits.command_chars), limits.preview_chars);
        let options = CompressOptions { max_chars, preview_chars, lossless: is_excerpt, ..options };
        let mut checked = response::shrink(weir, self.link, inline, &options).await;
        let result = &mut checked.report.result;
        result.action = Action::Compressed;
        if is_excerpt {
            (result.lossless, result.skip_reason) = (false, Some(SkipReason::TooLarge));
        }
        allowance.recount(result, sent_tokens);
        (!exceeds_chars(&result.compressed, limits.command_chars)).then_some(checked)
    }
}

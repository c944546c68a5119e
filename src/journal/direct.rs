//! Calls that toolweir serves itself, and no hook sees: `compress`, `run` and `get`.

use super::given::Given;
use super::prints;
use super::record::{Record, kept_text};
use crate::activity::{Activity, Ending, EventError, Fetched, Opening, Operation, Outcome, Presenter, Report};
use crate::agent::response::CallReport;
use crate::alias::Alias;
use crate::compress::CompressResult;
use crate::limits::{MAX_RECORD_TEXT_BYTES, MAX_SUMMARY_BYTES};
use crate::redact::{Exposure, Redactor, Sighting};
use crate::text::estimate_tokens;

/// A finished call that no hook saw.
pub struct DirectCall<'a> {
    /// The tool's name.
    pub operation: &'a str,
    /// The model's own id for the call.
    pub call_id: Option<&'a str>,
    /// The command, if a command printed the text.
    pub command: Option<&'a str>,
    /// Any exit code but 0 makes the call `failed`.
    pub exit_code: Option<i32>,
    /// When it began, in epoch milliseconds.
    pub started_at: u64,
    /// The text as it came, or its beginning. It is masked here.
    pub input: &'a str,
    /// What compression made of it.
    pub result: &'a CompressResult,
}

impl DirectCall<'_> {
    /// The call's start and terminal.
    pub fn records(
        &self,
        redactor: &Redactor,
        activity: &mut Activity,
        random: [u8; 16],
        now: u64,
    ) -> Result<[Record; 2], EventError> {
        let presenter = if self.command.is_some() { Presenter::Shell } else { Presenter::Generic };
        let opening = Opening { label: self.command.map(Into::into), ..Opening::default() };
        let mut ending = Ending::new(Outcome::Succeeded, self.started_at);
        ending.report = Some(self.result.into());
        ending.result = Some(super::calls::beginning(&self.result.compressed));
        if let Some(code) = self.exit_code.filter(|code| *code != 0) {
            (ending.outcome, ending.error) = (Outcome::Failed, Some(format!("Exit code {code}").into()));
        }
        let operation = Operation::new(self.operation, presenter);
        let [mut start, mut end] = pair(redactor, activity, random, (&operation, &opening, &ending), now)?;
        end.received = kept_text(&self.result.compressed);
        end.original = unstored_original(redactor, self.result, self.input);
        end.secrets = Sighting::all(&self.result.redactions, Exposure::Masked);
        end.prints.extend(match self.operation {
            "run" => Some(prints::of_run(redactor, self.command.unwrap_or_default())),
            "compress" => Some(prints::COMPRESS.into()),
            _ => None,
        });
        start.call_id = self.call_id.map(|id| redactor.bounded(id, MAX_SUMMARY_BYTES));
        end.call_id.clone_from(&start.call_id);
        Ok([start, end])
    }

    /// The same for a call that an MCP proxy has filtered, with these `arguments`.
    pub(crate) fn proxied(
        &self,
        redactor: &Redactor,
        arguments: Option<&str>,
        report: &CallReport,
        seed: &str,
        now: u64,
    ) -> Option<[Record; 2]> {
        let [start, mut end] = self.records(redactor, &mut Activity::default(), seeded(seed), now).ok()?;
        let Record { original, parts, .. } = Given::changed(report).record;
        (end.original, end.parts) = (original, parts);
        end.prints = vec![prints::of_tool(redactor, self.operation, arguments)];
        Some([start, end])
    }
}

impl Record {
    /// The records of a fetch that gave `text` back, whose tokens count against what `alias` saved.
    pub fn fetch(
        redactor: &Redactor,
        activity: &mut Activity,
        (alias, text): (Alias, &str),
        random: [u8; 16],
        now: u64,
    ) -> Result<[Self; 2], EventError> {
        let mut report = Report::untouched(estimate_tokens(text), "fetch");
        report.fetched = Some(Fetched { alias, tokens: report.tokens_after });
        let opening = Opening { label: Some(alias.to_string()), ..Opening::default() };
        let ending = Ending { report: Some(report), ..Ending::new(Outcome::Succeeded, now) };
        let operation = Operation::new("get", Presenter::Observation);
        let [start, end] = pair(redactor, activity, random, (&operation, &opening, &ending), now)?;
        Ok([start, Self { prints: vec![prints::of_fetch(Some(alias))], ..end }])
    }
}

/// Bytes for an id. The core has no randomness, so `seed` has to be a text that no other call has.
pub(crate) fn seeded(seed: &str) -> [u8; 16] {
    blake3::hash(seed.as_bytes()).as_bytes().first_chunk().copied().unwrap_or_default()
}

/// The masked input, if it was rewritten and no alias holds it.
fn unstored_original(redactor: &Redactor, result: &CompressResult, input: &str) -> Option<String> {
    let is_lost = result.alias.is_none() && result.skip_reason.is_none() && !input.is_empty();
    match is_lost {
        false => None,
        // All of it has just been scanned.
        true if result.redactions.is_empty() => kept_text(input),
        true => Some(redactor.bounded(input, MAX_RECORD_TEXT_BYTES)),
    }
}

fn pair(
    redactor: &Redactor,
    activity: &mut Activity,
    random: [u8; 16],
    (operation, opening, ending): (&Operation, &Opening, &Ending),
    now: u64,
) -> Result<[Record; 2], EventError> {
    let call = activity.invocation(random, None);
    let start = activity.start_event(redactor, &call, operation, opening, ending.started_at_ms)?;
    let terminal = activity.terminal_event(redactor, &call, operation, ending, now)?;
    Ok([Record::of(start), Record::of(terminal)])
}

//! What toolweir would have made of a run that an agent has recorded. It keeps nothing, and reads no file.

use serde::Serialize;

use crate::Weir;
use crate::agent::transcript::Transcript;
use crate::agent::{Call, CallResult, Event, EventKind, Tool};
use crate::compress::footer::has_footer;
use crate::compress::{CompressOptions, CompressResult, SkipReason};
use crate::hook::{self, Arrival, HookOptions, HookOutcome};
use crate::host::{Alias, Job, Put, RecentStates, Store, StoreError};
use crate::json::{Members, Node};
use crate::redact::Redacted;
use crate::shell::Script;
use crate::text::estimate_tokens;

/// Enough of a command or a path for a row of a table.
const LABEL_BYTES: usize = 160;

/// One call's result, as it was and as it would have been. Its texts are masked.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ReplayedCall {
    /// The client's id. A resumed conversation repeats the calls before it.
    id: Option<String>,
    tool: String,
    /// For a command, its main program, such as `git diff`.
    command: Option<String>,
    /// The command line, path or pattern.
    label: String,
    tokens_before: usize,
    /// With whatever the hook would have added.
    tokens_after: usize,
    /// The rule of each mask.
    masks: Vec<String>,
    /// Why it would not have been made smaller, if that is known.
    skip_reason: Option<SkipReason>,
    /// Whether toolweir had already shortened it.
    was_filtered: bool,
}

/// One transcript on its way through the hook and the shell prefix.
pub(crate) struct Replay {
    weir: Weir,
    transcript: Transcript,
    host: Forgetful,
}

/// Keeps sessions, and accepts originals without keeping them: nobody will fetch one.
#[derive(Default)]
struct Forgetful(RecentStates);

impl Replay {
    pub fn new(weir: &Weir) -> Self {
        Self { weir: weir.clone(), transcript: Transcript::default(), host: Forgetful::default() }
    }

    /// The calls that end in the transcript's next line. `None` means that it is no transcript's.
    pub fn line(&mut self, line: &str) -> Option<Vec<ReplayedCall>> {
        let row = Node::parse(line.trim_start_matches('\u{feff}').trim()).ok()?.members()?;
        let events = self.transcript.events(&row)?;
        Some(events.into_iter().filter_map(|event| self.play(event, &row)).collect())
    }

    fn hook(&mut self, event: Event) -> HookOutcome {
        let (weir, arrival) = (self.weir.clone(), Arrival::new(self.transcript.dialect(), event));
        Job::new(|link| async move { hook::answer(&weir, &link, arrival, &HookOptions::default()).await })
            .run(&mut self.host)
    }

    fn play(&mut self, event: Event, row: &Members) -> Option<ReplayedCall> {
        let EventKind::CallEnd(call, result) = &event.kind else {
            self.hook(event);
            return None;
        };
        let prefixed = self.through_prefix(&event, call, result);
        let outcome = self.hook(event.clone());
        // An edit's response holds the whole file, of which the model is sent a few lines at most.
        let made = prefixed.or(outcome.report.map(|report| report.result)).filter(|_| call.tool != Tool::Edit);

        let shown = self.transcript.shown_text(row, &event);
        let tokens_before = estimate_tokens(&shown);
        let (from, to) = made.as_ref().map_or((0, 0), |made| (made.original_tokens, made.compressed_tokens));
        let masked = |text: &str| self.weir.redactor().bounded(text, LABEL_BYTES);
        let command = call.command.as_deref().filter(|_| call.tool == Tool::Command);
        Some(ReplayedCall {
            id: call.id.clone(),
            tool: masked(call.name.as_deref().unwrap_or("unknown")),
            command: command.map(|line| masked(&Script::parse(&self.weir.redactor().text(line).text).program())),
            label: masked(call.label.as_deref().unwrap_or_default()),
            tokens_before,
            // The client may have shown less than the response holds.
            tokens_after: (tokens_before.saturating_sub(from) + to).min(tokens_before + to.saturating_sub(from))
                + estimate_tokens(&outcome.notes.join("\n")),
            masks: made.iter().flat_map(|made| &made.redactions).map(|finding| finding.rule.to_string()).collect(),
            skip_reason: made.and_then(|made| made.skip_reason),
            was_filtered: has_footer(&shown),
        })
    }

    /// An output that no hook can replace is filtered as the shell prefix would. The transcript has only what
    /// the client left of a long one, and so that much may stay.
    fn through_prefix(&mut self, event: &Event, call: &Call, result: &CallResult) -> Option<CompressResult> {
        let output = result.outputs.first().filter(|_| call.tool == Tool::Command && !result.is_replaceable)?;
        let options = CompressOptions {
            tool_name: call.name.clone(),
            command: call.command.clone(),
            exit_code: result.exit_code.or(Some(1)),
            session: event.session.clone(),
            ..CompressOptions::default()
        };
        self.weir.compress(output.content.texts.first()?.as_str(), &options).run(&mut self.host).ok()
    }
}

impl Store for Forgetful {
    fn get(&mut self, _: Alias) -> Result<Option<String>, StoreError> {
        Ok(None)
    }

    fn put(&mut self, _: Alias, _: &Redacted) -> Result<Put, StoreError> {
        Ok(Put::Stored)
    }

    /// Sessions then learn values as they do in use. No tag that this key makes is shown or kept.
    fn mask_key(&mut self) -> Option<String> {
        Some("replay".into())
    }

    fn take_state(&mut self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(Some(self.0.get(key).unwrap_or_default().into()))
    }

    fn return_state(&mut self, key: &str, state: Option<String>) -> Result<(), StoreError> {
        state.into_iter().for_each(|state| self.0.set(key, state));
        Ok(())
    }
}

#[test]
fn replay_records() {
    crate::records::check_records!("replay", "import type { SkipReason } from \"./compress.js\";\n", ReplayedCall);
}

#[test]
fn a_failure_counts_as_the_prefix_would_have_shown_it() {
    use serde_json::json;

    let run = format!("Exit code 1\n{}", include_str!("../tests/corpus/test/pytest-verbose-fail.txt"));
    let mut replay = Replay::new(&Weir::default());
    let mut row = |kind: &str, block| {
        replay.line(&json!({ "type": kind, "sessionId": "s", "message": { "content": [block] } }).to_string()).unwrap()
    };
    row("assistant", json!({ "type": "tool_use", "id": "a", "name": "Bash", "input": { "command": "pytest -v" } }));
    let ended = row("user", json!({ "type": "tool_result", "tool_use_id": "a", "content": run, "is_error": true }));
    assert_eq!((ended[0].command.as_deref(), ended[0].tokens_before), (Some("pytest"), estimate_tokens(&run)));
    assert!(ended[0].tokens_after < ended[0].tokens_before / 2);
    assert!(replay.line("{}").is_none());
}

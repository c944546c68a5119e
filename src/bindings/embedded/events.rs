//! The records of calls outside any session. Python numbers their events for its sink.

use super::host::{Python, random_id};
use super::{Reply, Request, parsed, value};
use crate::activity::{Activity, InvocationId, Phase};
use crate::journal::{CallOptions, DirectCall, Record, lines_of};
use crate::{Alias, CompressOptions, CompressResult, Error, Weir};

pub(super) fn compressed(
    weir: &Weir,
    python: &mut Python,
    (input, options, CallOptions { observation, started_at, .. }): (&str, &CompressOptions, CallOptions),
    result: &CompressResult,
) {
    let operation = options.tool_name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("compress");
    let (call_id, command, exit_code) = (options.call_id.as_deref(), options.command.as_deref(), options.exit_code);
    let started_at = started_at.unwrap_or(observation.now);
    let call = DirectCall { operation, call_id, command, exit_code, started_at, input, result };
    let records = || call.records(weir.redactor(), &mut Activity::default(), random_id(), observation.now).ok();
    if let Some(records) = observation.records.then(records).flatten() {
        python.record(lines_of(&records));
    }
}

/// Only a journal counts a fetch.
pub(super) fn fetched(weir: &Weir, python: &Python, alias: Alias, text: &str) {
    if let Some(home) = &python.home {
        let records = Record::fetch(weir.redactor(), &mut Activity::default(), (alias, text), random_id(), python.now);
        home.record(records.into_iter().flatten());
    }
}

/// The start or the end of a wrapped function's call. An end takes the report among the `inner` records for its own.
pub(super) fn edge(weir: &Weir, python: &mut Python, request: &Request, inner: &str) -> Reply {
    let (mut activity, operation) = (Activity::default(), request.get("operation")?);
    let call = activity.invocation_with_id(request.get("id")?, request.get::<Option<InvocationId>>("parent")?);
    let event = match request.0.get("ending") {
        None => activity.start_event(weir.redactor(), &call, &operation, &request.get("opening")?, python.now),
        Some(ending) => {
            activity.terminal_event(weir.redactor(), &call, &operation, &parsed("ending", ending.0)?, python.now)
        }
    };
    let mut event = event.map_err(|error| Error::option("event", error.to_string()))?;
    let mut record = inner.lines().next_back().and_then(Record::parse).unwrap_or_else(|| Record::of(event.clone()));
    if let (Phase::Terminal(own), Some(Phase::Terminal(inner))) = (&mut event.phase, record.event.map(|it| it.phase)) {
        own.report = inner.report;
    }
    (record.at, record.event) = (python.now, Some(event));
    python.record(record.to_line());
    value(true.into())
}

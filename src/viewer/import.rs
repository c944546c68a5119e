//! Reads a journal, a file of hook events, an agent's transcript or an export, and gives masked journal records.

use std::collections::BTreeMap;
use std::mem::take;

use serde::Serialize;

use crate::agent::claude::transcript::is_hook_event;
use crate::agent::transcript::Transcript;
use crate::agent::{Claude, Event, EventKind};
use crate::alias::{Alias, Put, parse_alias};
use crate::hook::{self, Arrival};
use crate::host::{Answer, Host, Job, Need};
use crate::journal::{self, Observation, Record, kept_text};
use crate::json::{Members, Node};
use crate::limits::{MAX_IMPORT_BYTES, MAX_RECORD_TEXT_BYTES, RECORD_VERSIONS};
use crate::session::{Address, Held, Note};
use crate::{CompressOptions, Weir};

/// The key of an export's first line. Its value is the format's version.
const EXPORT_KEY: &str = "toolweir_export";

/// A file with this many lines and none that is known is refused without reading on.
const PATIENCE_LINES: usize = 200;

const FORMATS: &str = "a journal, a file of hook events, an agent's transcript or an export";

/// Why a file cannot be read, as a clause that follows its name. It quotes nothing of the file.
pub(crate) type Refusal = String;

/// What came of a piece of a file. Every text in it is masked.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ImportBatch"))]
pub(crate) struct Batch {
    /// Journal records, one a line.
    pub records: String,
    /// The originals that they name, by alias.
    pub originals: Vec<(Alias, String)>,
    /// What the file is, as far as it has been read.
    pub format: &'static str,
    /// How many lines of the piece could not be read.
    pub skipped: usize,
}

impl Host for Batch {
    fn answer(&mut self, need: Need) -> Answer {
        let Need::Put { alias, text, .. } = need else { return Answer::Nothing };
        self.originals.push((alias, text.to_string()));
        Answer::Put(Put::Stored)
    }
}

/// Reads files that belong together, each in pieces that may end anywhere.
pub(crate) struct Importer {
    weir: Weir,
    transcript: Transcript,
    /// By key. They stay as they are between events, which spares saving and loading each a million times.
    sessions: BTreeMap<String, Held>,
    /// The time of the latest event. Hook events carry none, so theirs is made up from their durations.
    clock: u64,
    file: Progress,
    batch: Batch,
}

#[derive(Default)]
struct Progress {
    line: Vec<u8>,
    /// An indented value whose closing bracket has not come yet.
    indented: String,
    format: &'static str,
    unknown: usize,
    has_json: bool,
}

impl Importer {
    /// `clock` is the time to give the first event that has none.
    pub fn new(weir: &Weir, clock: u64) -> Self {
        let (transcript, sessions, file, batch) = Default::default();
        Self { weir: weir.clone(), transcript, sessions, clock, file, batch }
    }

    /// Starts the next file, and refuses one that is too large.
    pub fn open(&mut self, size: u64) -> Result<(), Refusal> {
        self.file = Progress::default();
        if size > MAX_IMPORT_BYTES as u64 {
            return Err(format!("it is larger than the limit of {} MiB", MAX_IMPORT_BYTES >> 20));
        }
        Ok(())
    }

    /// Reads the next bytes of the file. No bytes mean its end.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Batch, Refusal> {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            self.file.line.extend(&bytes[start..end]);
            self.end_line()?;
            start = end + 1;
        }
        self.file.line.extend(&bytes[start..]);
        if bytes.is_empty() {
            self.end_line()?;
            self.end_value()?;
            if self.file.format.is_empty() {
                return Err(self.refusal());
            }
        }
        Ok(Batch { format: self.file.format, ..take(&mut self.batch) })
    }

    fn end_line(&mut self) -> Result<(), Refusal> {
        let bytes = take(&mut self.file.line);
        if self.file.format.is_empty() && bytes.contains(&0) {
            return Err("it is not UTF-8 text (it is binary, compressed or UTF-16)".into());
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let closes = matches!(line, "}" | "]");
        if !self.file.indented.is_empty() && (closes || line.is_empty() || line.starts_with([' ', '\t'])) {
            self.file.indented.push_str(line);
            return if closes { self.end_value() } else { Ok(()) };
        }
        self.end_value()?;
        self.file.indented.push_str(line);
        if matches!(line, "{" | "[") { Ok(()) } else { self.end_value() }
    }

    fn end_value(&mut self) -> Result<(), Refusal> {
        let json = take(&mut self.file.indented);
        if json.is_empty() {
            return Ok(());
        }
        for value in Node(&json).items().filter(|items| !items.is_empty()).unwrap_or_else(|| vec![Node(&json)]) {
            let members = value.members();
            self.file.has_json |= members.is_some();
            if self.file.format.is_empty() && members.as_ref().is_some_and(is_newer) {
                return Err("it was written by a newer toolweir".into());
            }
            match members.and_then(|members| self.read(value, &members)) {
                Some(format) if self.file.format.is_empty() => self.file.format = format,
                Some(_) => {}
                None => (self.file.unknown, self.batch.skipped) = (self.file.unknown + 1, self.batch.skipped + 1),
            }
        }
        if self.file.format.is_empty() && self.file.unknown >= PATIENCE_LINES { Err(self.refusal()) } else { Ok(()) }
    }

    fn refusal(&self) -> Refusal {
        match self.file {
            Progress { unknown: 0, .. } => "it is empty".into(),
            Progress { has_json: true, .. } => format!("it is JSON, but not that of {FORMATS}"),
            _ => format!("it has no JSON objects, so it is not {FORMATS}"),
        }
    }

    /// Reads one object, and names the format that it belongs to.
    fn read(&mut self, value: Node, members: &Members) -> Option<&'static str> {
        let has = |key| members.get(key).is_some();
        if has(EXPORT_KEY) {
            Some("export")
        } else if has("alias") && has("text") {
            let text = self.weir.redactor().text(members.get("text")?.text()?).text.to_string();
            self.batch.originals.push((parse_alias(members.get("alias")?.0).ok()?, text));
            Some("export")
        } else if has("v") {
            self.record(Record::parse(value.0)?);
            Some("journal")
        } else if is_hook_event(members) {
            self.replay(hook::decode(&self.weir, value.0.into(), &Claude)?);
            Some("hook events")
        } else {
            for event in self.transcript.events(members)? {
                self.replay(Arrival::new(self.transcript.dialect(), event));
            }
            Some("transcript")
        }
    }

    /// A journal may have been written with redaction off, or by a release that knew fewer formats.
    fn record(&mut self, mut record: Record) {
        let redactor = self.weir.redactor();
        record.event.iter_mut().for_each(|event| event.redact(redactor));
        let Record { session, agent, scope, received, original, message, context, .. } = &mut record;
        for text in [session, agent, scope, received, original, message].into_iter().flatten() {
            *text = redactor.bounded(text, MAX_RECORD_TEXT_BYTES);
        }
        context.iter_mut().for_each(|context| *context = redactor.value(context));
        self.batch.records += &record.to_line();
    }

    /// Does with an event what the hook would have done.
    fn replay(&mut self, mut arrival: Arrival<'static>) {
        let (agent, event) = (arrival.dialect, &mut arrival.event);
        let duration = if let EventKind::CallEnd(_, result) = &event.kind { result.duration_ms } else { None };
        let duration = duration.and_then(|ms| u32::try_from(ms).ok()).unwrap_or(0);
        let stated = event.time.as_deref().and_then(epoch_ms);
        self.clock = stated.unwrap_or(self.clock.saturating_add(u64::from(duration) + 1));
        let note = self.filter_failure(event);

        let weir = self.weir.clone();
        let job = Job::new(|link| async move {
            (hook::decide(&crate::masks::Masking::plain(&weir), &link, &mut arrival).await.1, arrival.event)
        });
        let (report, event) = job.run(&mut self.batch);
        let key = Held::key_of(self.weir.redactor(), event.session.as_deref().unwrap_or_default());
        let held = self.sessions.entry(key.clone()).or_insert_with(|| Held::unkept(key));
        let observation = Observation { now: self.clock, ..Observation::default() };
        for mut record in journal::observe(&self.weir, held, &event, report.as_ref(), note, observation) {
            record.set_agent(agent);
            self.batch.records += &record.to_line();
        }
    }

    /// Where no hook can replace a failing command's output, this does to it what the shell prefix would have.
    fn filter_failure(&mut self, event: &mut Event) -> Option<Note> {
        let EventKind::CallEnd(call, result) = &mut event.kind else { return None };
        let (command, exit_code) = (call.command.as_ref()?, result.exit_code.filter(|_| !result.is_replaceable)?);
        let text = result.outputs.first_mut()?.content.texts.first_mut()?;
        let options =
            CompressOptions { command: Some(command.clone()), exit_code: Some(exit_code), ..Default::default() };
        let done = self.weir.compress(&**text, &options).run(&mut self.batch).ok()?;
        let (redactor, input) = (self.weir.redactor(), std::mem::replace(text, done.compressed.clone()));
        let is_unstored = done.alias.is_none() && done.skip_reason.is_none();
        let original = is_unstored.then(|| kept_text(&redactor.bounded(&input, MAX_RECORD_TEXT_BYTES))).flatten();
        Some(Note::new(Address::new(redactor, None, command), &done, done.original_tokens, original, self.clock))
    }
}

fn is_newer(members: &Members) -> bool {
    let of_record = members.get("at").and(members.get("type")).and(members.get("v"));
    members.get(EXPORT_KEY).is_some_and(|version| version.0 != "1")
        || of_record.is_some_and(|version| !version.0.parse().is_ok_and(|version| RECORD_VERSIONS.contains(&version)))
}

/// Reads a time such as `2026-01-05T10:09:40.250Z` as epoch milliseconds.
pub(super) fn epoch_ms(time: &str) -> Option<u64> {
    chrono::DateTime::parse_from_rfc3339(time).ok()?.timestamp_millis().try_into().ok()
}

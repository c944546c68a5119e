//! Reads a journal, a file of hook events, an agent's transcript or an export, and gives masked journal records.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use serde::Serialize;

use crate::Weir;
use crate::agent::claude::transcript::is_hook_event;
use crate::agent::transcript::Transcript;
use crate::agent::{Claude, EventKind};
use crate::alias::{Alias, Put, parse_alias};
use crate::compress::footer::has_footer;
use crate::hook::{self, Arrival, HookOptions};
use crate::host::{Answer, Host, Job, Need};
use crate::journal::{Observation, Record, lines_of};
use crate::json::{Members, Node};
use crate::limits::{MAX_IMPORT_BYTES, MAX_RECORD_TEXT_BYTES, RECORD_VERSIONS};
use crate::redact::tags_in;
use crate::session::Held;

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
pub struct Batch {
    /// Journal records, one a line.
    pub records: String,
    /// The originals that they name, by alias.
    pub originals: Vec<(Alias, String)>,
    /// What the file is, as far as it has been read.
    pub format: &'static str,
    /// How many lines of the piece could not be read.
    pub skipped: usize,
}

/// What a reader should know of all the files together.
#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ImportRemarks"))]
pub struct Remarks {
    /// How many subagents were started whose own transcripts are not among them.
    pub absent_subagents: usize,
    /// How many results toolweir had already shortened or masked when they were recorded.
    pub filtered: usize,
}

/// Stores into a batch.
struct Keeper<'a> {
    batch: &'a mut Batch,
    key: &'a str,
}

impl Host for Keeper<'_> {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::Put { alias, text, .. } => {
                self.batch.originals.push((alias, text.to_string()));
                Answer::Put(Put::Stored)
            }
            Need::Get(alias) => {
                let found = self.batch.originals.iter().rfind(|(stored, _)| *stored == alias);
                found.map_or(Answer::Nothing, |(_, text)| Answer::Text(text.clone()))
            }
            Need::MaskKey => Answer::Text(self.key.into()),
            _ => Answer::Nothing,
        }
    }
}

/// Reads files that belong together, each in pieces that may end anywhere.
pub struct Importer {
    weir: Weir,
    /// The key behind masks' tags, which nobody keeps.
    key: String,
    /// Whether a session is given its `<context>` block.
    pub context: bool,
    transcript: Transcript,
    /// By key. They stay as they are between events, which spares saving and loading each a million times.
    sessions: BTreeMap<String, Held>,
    /// The time of the latest event. Hook events carry none, so theirs is made up from their durations.
    clock: u64,
    file: Progress,
    batch: Batch,
    /// The ids of the subagents that a transcript has started, and of those whose events were read.
    subagents: [BTreeSet<String>; 2],
    filtered: usize,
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
    /// `clock` is the time to give the first event that has none, and `key` is random.
    pub fn new(weir: &Weir, clock: u64, key: &str) -> Self {
        let (transcript, sessions, file, batch, subagents, filtered) = Default::default();
        let (weir, key) = (weir.clone(), key.into());
        Self { weir, key, context: false, transcript, sessions, clock, file, batch, subagents, filtered }
    }

    /// What is to be said of the files so far.
    pub fn remarks(&self) -> Remarks {
        let [started, read] = &self.subagents;
        Remarks { absent_subagents: started.difference(read).count(), filtered: self.filtered }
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
                if let EventKind::CallEnd(_, result) = &event.kind {
                    self.subagents[0].extend(result.subagent.clone());
                    let shown = self.transcript.shown_text(members, &event);
                    self.filtered += usize::from(has_footer(&shown) || !tags_in(&shown).is_empty());
                }
                self.subagents[1].extend(event.subagent_id().map(Into::into));
                self.replay(Arrival::new(self.transcript.dialect(), event));
            }
            Some("transcript")
        }
    }

    /// A journal may have been written with redaction off, or by a release that knew fewer formats.
    fn record(&mut self, mut record: Record) {
        let redactor = self.weir.redactor();
        record.event.iter_mut().for_each(|event| event.redact(redactor));
        #[rustfmt::skip]
        let Record {
            session, agent, scope, received, original, message, context, call_id, arguments, source, parts, repeats,
            secrets, prints, ..
        } = &mut record;
        let texts = [session, agent, scope, received, original, message, call_id, arguments, source].into_iter();
        let texts = texts.chain(parts.iter_mut().flat_map(|part| [&mut part.title, &mut part.original])).flatten();
        let names = repeats.iter_mut().map(|it| &mut it.name).chain(secrets.iter_mut().map(|it| &mut it.rule));
        for text in texts.chain(names).chain(prints) {
            *text = redactor.bounded(text, MAX_RECORD_TEXT_BYTES);
        }
        context.iter_mut().for_each(|context| *context = redactor.value(context));
        self.batch.records += &record.to_line();
    }

    /// Does with an event what the hook would have done.
    fn replay(&mut self, mut arrival: Arrival<'static>) {
        let (event, mut duration) = (&mut arrival.event, 0);
        if let EventKind::CallEnd(call, result) = &mut event.kind {
            duration = result.duration_ms.and_then(|ms| u32::try_from(ms).ok()).unwrap_or(0);
            // The shell prefix would have filtered a failing command.
            result.is_replaceable |= call.command.is_some() && result.exit_code.is_some();
        }
        let stated = event.time.as_deref().and_then(epoch_ms);
        self.clock = stated.unwrap_or(self.clock.saturating_add(u64::from(duration) + 1));

        let key = Held::key_of(self.weir.redactor(), event.session.as_deref().unwrap_or_default());
        let (weir, mut held) = (self.weir.clone(), self.sessions.remove(&key).unwrap_or_else(|| Held::in_memory(key)));
        let observation = Observation { now: self.clock, records: true, metadata_only: false };
        let options = HookOptions { observation, context: self.context, ..HookOptions::default() };
        let job =
            Job::new(|link| async move { (hook::answer_in(&weir, &link, &mut held, arrival, &options).await, held) });
        let (answered, held) = job.run(&mut Keeper { batch: &mut self.batch, key: &self.key });
        self.batch.records += &lines_of(&answered.records);
        self.sessions.insert(held.key.clone(), held);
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

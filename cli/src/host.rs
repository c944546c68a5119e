//! Answers the core's needs from toolweir's home.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::rc::Rc;

use toolweir::home::{FileJournal, FileSessions, FileStore, Files, JournalLimits, Layout, Turn, mask_key};
use toolweir::host::{Answer, Ends, Host, Job, Need};
use toolweir::journal::{Keep, Observation, Record};
use toolweir::limits::{END_BYTES, MAX_LISTED_NAMES};
use toolweir::settings::{JournalMode, Settings};
use toolweir::text::decode;

use crate::files::now;
use crate::{guarded, prose};

pub struct Home {
    files: Rc<dyn Files>,
    store: FileStore,
    journal: FileJournal,
    mode: JournalMode,
    /// Missing once a session's state is suspected of causing a panic.
    sessions: Option<FileSessions>,
    turn: Option<Turn>,
    prose_url: Option<String>,
    key_file: String,
    pub max_input_bytes: usize,
}

impl Home {
    pub fn new(files: Rc<dyn Files>, layout: &Layout, settings: &Settings, max_input_bytes: usize) -> Self {
        let limits = JournalLimits::default();
        let journal = FileJournal::new(files.clone(), &layout.journal, limits);
        let sessions = match settings.journal {
            JournalMode::Off => FileSessions::new(files.clone(), &layout.sessions, limits.max_age_ms),
            _ => journal.sessions().clone(),
        };
        Self {
            store: FileStore::new(files.clone(), &layout.store, settings.store),
            files,
            journal,
            mode: settings.journal,
            sessions: Some(sessions),
            turn: None,
            key_file: layout.key.clone(),
            prose_url: settings.model_url.clone(),
            max_input_bytes,
        }
    }

    pub fn observation(&self) -> Observation {
        let records = self.mode != JournalMode::Off && self.sessions.is_some();
        Observation { now: now(), records, metadata_only: self.mode != JournalMode::Full }
    }

    /// Runs the job that `start` makes. `None` means that it panicked, also when it was tried again without sessions
    /// and records, which must not cost the model its result.
    pub fn run<'a, T>(&mut self, start: impl Fn(Observation) -> Job<'a, T>) -> Option<T> {
        let attempt = |home: &mut Self| {
            let value = guarded(|| start(home.observation()).run(home));
            let _ = home.end_turn(None);
            value
        };
        attempt(self).or_else(|| self.sessions.take().and_then(|_| attempt(self)))
    }

    /// Adds records to the journal. Observation never controls, so a failure is dropped.
    pub fn record(&self, records: impl IntoIterator<Item = Record>) {
        let keep = if self.mode == JournalMode::Full { Keep::Full } else { Keep::Metadata };
        let lines: String = records.into_iter().map(|record| record.kept(keep).to_line()).collect();
        if self.mode != JournalMode::Off && !lines.is_empty() {
            let _ = self.journal.append(&lines);
        }
    }

    fn take_state(&mut self, key: &str) -> io::Result<Answer> {
        self.turn = self.sessions.as_ref().map(|sessions| sessions.take(key)).transpose()?.flatten();
        Ok(self.turn.as_mut().map_or(Answer::Nothing, |turn| Answer::Text(std::mem::take(&mut turn.saved))))
    }

    fn end_turn(&mut self, state: Option<&str>) -> io::Result<()> {
        self.turn.take().zip(self.sessions.as_ref()).map_or(Ok(()), |(turn, sessions)| sessions.give_back(turn, state))
    }

    /// A regular file, or its ends if it is past the limit. Reading a named pipe or a device might never end.
    fn read_file(&self, path: &str) -> io::Result<Answer> {
        let Some(info) = self.files.info(path)?.filter(|info| info.is_file) else { return Ok(Answer::Nothing) };
        if info.size <= self.max_input_bytes as u64 {
            let mut bytes = Vec::with_capacity(info.size as usize);
            File::open(path)?.take(self.max_input_bytes as u64).read_to_end(&mut bytes)?;
            return Ok(Answer::file(bytes));
        }
        let part = |offset: u64| {
            let mut bytes = vec![0; END_BYTES];
            self.files.read(path, offset, &mut bytes).map(|length| bytes[..length].to_vec())
        };
        let (head, tail) = (part(0)?, part(info.size.saturating_sub(END_BYTES as u64))?);
        Ok(Answer::Ends(Ends { head: decode(&head, &head).into(), tail: decode(&tail, &head).into(), size: info.size }))
    }
}

fn list_folder(path: &str) -> io::Result<String> {
    let line = |entry: fs::DirEntry| {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        format!("{}{}\n", entry.file_name().display(), if is_folder { "/" } else { "" })
    };
    Ok(fs::read_dir(path)?.take(MAX_LISTED_NAMES).flatten().map(line).collect())
}

fn leave_file(path: &str, text: &str) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)?.write_all(text.as_bytes())
}

impl Host for Home {
    fn answer(&mut self, need: Need) -> Answer {
        let answer = match need {
            Need::TakeState(key) => self.take_state(&key),
            Need::ReturnState { state, .. } => self.end_turn(state.as_deref()).map(|()| Answer::Nothing),
            Need::ReadFile(path) => self.read_file(&path),
            Need::ListFolder(path) => list_folder(&path).map(Answer::Text),
            Need::LeaveFile { path, text: Some(text) } => leave_file(&path, &text).map(|()| Answer::Text(path)),
            Need::LeaveFile { path, text: None } => fs::remove_file(path).map(|()| Answer::Nothing),
            Need::MaskKey => {
                mask_key(&*self.files, &self.key_file, &|key| getrandom::fill(key).is_ok()).map(Answer::Text)
            }
            Need::Record(lines) if self.mode == JournalMode::Full => {
                self.journal.append(&lines).map(|()| Answer::Nothing)
            }
            Need::Record(lines) => {
                self.record(lines.lines().filter_map(Record::parse));
                Ok(Answer::Nothing)
            }
            Need::Prose { text, rate } => match &self.prose_url {
                Some(url) => prose::shorten(url, &text, rate),
                None => Ok(Answer::Nothing),
            },
            of_the_store => Ok(self.store.answer(of_the_store)),
        };
        answer.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }
}

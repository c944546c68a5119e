//! Answers the core's needs from toolweir's home, for a host that has [`Files`] and waits for them.

use std::io;
use std::rc::Rc;

use crate::home::{FileJournal, FileSessions, FileStore, Files, JournalLimits, Layout, Turn, Writing, mask_key};
use crate::host::{Answer, Ends, Host, Need};
use crate::journal::{Keep, Observation, Record};
use crate::limits::END_BYTES;
use crate::settings::{JournalMode, Settings};
use crate::text::decode;

/// The store, the journal, the sessions and the mask key of one home, and the files that a call shows.
pub struct Home {
    files: Rc<dyn Files>,
    store: FileStore,
    journal: FileJournal,
    mode: JournalMode,
    sessions: Option<FileSessions>,
    turn: Option<Turn>,
    key_file: String,
    /// Fills a buffer with bytes that are fit for a key, if it can.
    random: fn(&mut [u8]) -> bool,
    /// Of a larger file, only the ends are read.
    pub max_input_bytes: usize,
}

impl Home {
    /// Touches no file yet.
    pub fn new(files: Rc<dyn Files>, layout: &Layout, settings: &Settings, random: fn(&mut [u8]) -> bool) -> Self {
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
            random,
            max_input_bytes: settings.config.limits.max_input_bytes,
        }
    }

    /// The time, and what the settings have recorded.
    pub fn observation(&self) -> Observation {
        let records = self.mode != JournalMode::Off && self.sessions.is_some();
        Observation { now: self.files.now() as u64, records, metadata_only: self.mode != JournalMode::Full }
    }

    /// Keeps no session from now on, and says whether it did: a state may be what has made a job fail.
    pub fn give_up_sessions(&mut self) -> bool {
        self.sessions.take().is_some()
    }

    /// Adds records to the journal. Observation never controls, so a failure is dropped.
    pub fn record(&self, records: impl IntoIterator<Item = Record>) {
        let keep = if self.mode == JournalMode::Full { Keep::Full } else { Keep::Metadata };
        let lines: String = records.into_iter().map(|record| record.kept(keep).to_line()).collect();
        if self.mode != JournalMode::Off && !lines.is_empty() {
            let _ = self.journal.append(&lines);
        }
    }

    /// Saves `state`, if there is one, and lets the next process have the session that this one holds.
    pub fn end_turn(&mut self, state: Option<&str>) -> io::Result<()> {
        self.turn.take().zip(self.sessions.as_ref()).map_or(Ok(()), |(turn, sessions)| sessions.give_back(turn, state))
    }

    fn take_state(&mut self, key: &str) -> io::Result<Answer> {
        self.turn = self.sessions.as_ref().map(|sessions| sessions.take(key)).transpose()?.flatten();
        Ok(self.turn.as_mut().map_or(Answer::Nothing, |turn| Answer::Text(std::mem::take(&mut turn.saved))))
    }

    /// A regular file, or its ends if it is past `limit`. Reading a named pipe or a device might never end.
    pub fn read_file(files: &dyn Files, path: &str, limit: usize) -> io::Result<Answer> {
        let Some(info) = files.info(path)?.filter(|info| info.is_file) else { return Ok(Answer::Nothing) };
        let part = |offset: u64, room: usize| {
            let mut bytes = vec![0; room];
            let length = files.read(path, offset, &mut bytes)?;
            bytes.truncate(length);
            io::Result::Ok(bytes)
        };
        if info.size <= limit as u64 {
            // It may be growing, and the system's own files say that they are empty.
            return part(0, limit.min(info.size as usize + END_BYTES)).map(Answer::file);
        }
        let (head, tail) = (part(0, END_BYTES)?, part(info.size.saturating_sub(END_BYTES as u64), END_BYTES)?);
        Ok(Answer::Ends(Ends { head: decode(&head, &head).into(), tail: decode(&tail, &head).into(), size: info.size }))
    }
}

/// It lists no folder, and has no prose service.
impl Host for Home {
    fn answer(&mut self, need: Need) -> Answer {
        let answer = match need {
            Need::TakeState(key) => self.take_state(&key),
            Need::ReturnState { state, .. } => self.end_turn(state.as_deref()).map(|()| Answer::Nothing),
            Need::ReadFile(path) => Self::read_file(&*self.files, &path, self.max_input_bytes),
            Need::LeaveFile { path, text: Some(text) } => {
                self.files.write(&path, text.as_bytes(), Writing::New).map(|()| Answer::Text(path))
            }
            Need::LeaveFile { path, text: None } => self.files.remove(&path).map(|()| Answer::Nothing),
            Need::MaskKey => mask_key(&*self.files, &self.key_file, &self.random).map(Answer::Text),
            Need::Record(lines) if self.mode == JournalMode::Full => {
                self.journal.append(&lines).map(|()| Answer::Nothing)
            }
            Need::Record(lines) => {
                self.record(lines.lines().filter_map(Record::parse));
                Ok(Answer::Nothing)
            }
            of_the_store => Ok(self.store.answer(of_the_store)),
        };
        answer.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }
}

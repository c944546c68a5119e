//! Answers the core's needs: from toolweir's home, and with what only a native program has.

use std::fs;
use std::io;
use std::rc::Rc;

use toolweir::home::Layout;
use toolweir::host::{Answer, Host, Job, Need};
use toolweir::journal::{Observation, Record};
use toolweir::limits::MAX_LISTED_NAMES;
use toolweir::settings::Settings;

use crate::files::System;
use crate::{guarded, prose};

pub struct Home {
    files: toolweir::Home,
    prose_url: Option<String>,
    pub max_input_bytes: usize,
}

impl Home {
    pub fn new(layout: &Layout, settings: &Settings, max_input_bytes: usize) -> Self {
        let mut files = toolweir::Home::new(Rc::new(System), layout, settings, |key| getrandom::fill(key).is_ok());
        files.max_input_bytes = max_input_bytes;
        Self { files, prose_url: settings.model_url.clone(), max_input_bytes }
    }

    /// Runs the job that `start` makes. `None` means that it panicked, also when it was tried again without sessions
    /// and records, which must not cost the model its result.
    pub fn run<'a, T>(&mut self, start: impl Fn(Observation) -> Job<'a, T>) -> Option<T> {
        let attempt = |home: &mut Self| {
            let value = guarded(|| start(home.files.observation()).run(home));
            let _ = home.files.end_turn(None);
            value
        };
        attempt(self).or_else(|| self.files.give_up_sessions().then(|| attempt(self)).flatten())
    }

    pub fn record(&self, records: impl IntoIterator<Item = Record>) {
        self.files.record(records);
    }
}

fn list_folder(path: &str) -> io::Result<String> {
    let line = |entry: fs::DirEntry| {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        format!("{}{}\n", entry.file_name().display(), if is_folder { "/" } else { "" })
    };
    Ok(fs::read_dir(path)?.take(MAX_LISTED_NAMES).flatten().map(line).collect())
}

impl Host for Home {
    fn answer(&mut self, need: Need) -> Answer {
        let answer = match (need, &self.prose_url) {
            (Need::ListFolder(path), _) => list_folder(&path).map(Answer::Text),
            (Need::Prose { text, rate }, Some(url)) => prose::shorten(url, &text, rate),
            (other, _) => Ok(self.files.answer(other)),
        };
        answer.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }
}

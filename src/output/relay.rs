//! When a client is shown which part of a running command's output.

use super::Capture;
use super::live::Live;
use crate::Weir;

/// Most commands end sooner, and are spared the cost of a stream.
const HOLD_FOR_FILE_MS: u64 = 150;

/// What goes into a pipe cannot be taken back, so it is held longer; but a watcher has to be heard in the end.
const HOLD_FOR_PIPE_MS: u64 = 10_000;

/// A client that polls does so every ten seconds or sooner, so it is shown the output in batches of this age at most. The
/// last of them, where a run reports its failures, is compressed.
const BATCH_MS: u64 = 8000;

/// A batch that is too small to gain from that is shown after a silence: it may be a server's address.
const SMALL_BATCH_BYTES: usize = 1000;

/// An unfinished line is shown once the command has been silent for this long: it may be a prompt.
const SILENCE_MS: u64 = 300;

/// What the client reads the output from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlet {
    /// A file, whose content can be replaced.
    File,
    /// A pipe or a terminal.
    Pipe,
    /// A pipe, whose news go to the model now and then while the command runs.
    Polled,
}

/// Holds an output for a moment, then shows it masked as it comes, and keeps it for the compressed form that may
/// replace that at the end. On a timeout a client reads what is there without warning, so nothing can wait for the end.
///
/// Each method gives the bytes to write. Times are milliseconds since the command's start.
pub struct Relay {
    weir: Weir,
    outlet: Outlet,
    /// Missing once the output is to stay as it was shown.
    capture: Option<Capture>,
    /// Missing while the output is held.
    live: Option<Live>,
    /// What has been masked and not yet shown, where that is done in batches.
    batch: Option<Capture>,
    /// When that is due at the latest.
    batch_ends_at: u64,
    wakes_at: Option<u64>,
}

impl Relay {
    /// For a command that has just started.
    pub fn new(weir: &Weir, outlet: Outlet) -> Self {
        let hold = match outlet {
            Outlet::File => HOLD_FOR_FILE_MS,
            Outlet::Pipe => HOLD_FOR_PIPE_MS,
            Outlet::Polled => BATCH_MS,
        };
        let (capture, batch) = (Some(Capture::new(weir)), (outlet == Outlet::Polled).then(|| Capture::new(weir)));
        Self { weir: weir.clone(), outlet, capture, live: None, batch, batch_ends_at: BATCH_MS, wakes_at: Some(hold) }
    }

    /// Masks what is shown with `weir`, unless some has been shown already.
    pub fn mask_with(&mut self, weir: &Weir) {
        self.weir = weir.clone();
    }

    /// Whether all is still held, also once `chunk` has been pushed.
    pub fn holds(&self, chunk: &[u8]) -> bool {
        self.live.is_none() && self.capture.as_ref().is_some_and(|capture| capture.has_room_for(chunk))
    }

    /// Takes the command's next bytes.
    pub fn push(&mut self, chunk: &[u8], now: u64) -> Vec<u8> {
        // A pipe is never sent more than the limit at once: an excerpt will stand for it.
        let is_full = self.capture.as_ref().is_some_and(|capture| !capture.has_room_for(chunk));
        let mut shown = if is_full && self.outlet == Outlet::File { self.show() } else { Vec::new() };
        if let Some(capture) = &mut self.capture {
            capture.push(chunk);
        }
        if let Some(mut masked) = self.live.as_mut().map(|live| live.push(chunk)) {
            match &mut self.batch {
                Some(batch) if batch.has_room_for(&masked) => batch.push(&std::mem::take(&mut masked)),
                _ => shown.append(&mut self.take_batch()),
            }
            shown.append(&mut masked);
            self.wakes_at = Some(now + SILENCE_MS);
        }
        if let Some(batch) = &self.batch {
            let waiting =
                if self.live.is_some() { batch.whole() } else { self.capture.as_ref().and_then(Capture::whole) };
            let is_small = waiting.is_some_and(|waiting| waiting.len() <= SMALL_BATCH_BYTES);
            self.batch_ends_at = self.batch_ends_at.min(now + BATCH_MS);
            self.wakes_at = Some(self.batch_ends_at.min(if is_small { now + SILENCE_MS } else { u64::MAX }));
        }
        shown
    }

    /// When [`Self::wake`] is due.
    pub fn wakes_at(&self) -> Option<u64> {
        self.wakes_at
    }

    /// Ends the hold, or shows a prompt.
    pub fn wake(&mut self, now: u64) -> Vec<u8> {
        self.batch_ends_at = u64::MAX;
        self.wakes_at = self.live.is_none().then_some(now + SILENCE_MS).filter(|_| self.can_show());
        match self.live.as_mut().map(Live::show_open_line) {
            Some(open_line) => [self.take_batch(), open_line].concat(),
            None => self.show(),
        }
    }

    /// Shows the output from now on, and never replaces it: someone is reading along.
    pub fn leave_as_shown(&mut self) -> Vec<u8> {
        let shown = [self.show(), self.take_batch()].concat();
        self.batch = None;
        self.capture.take_if(|_| self.live.is_some());
        shown
    }

    /// The output, unless it is to stay as it was shown.
    pub fn capture(&self) -> Option<&Capture> {
        self.capture.as_ref()
    }

    /// At the command's end, makes the last batch the [`Self::capture`], and says whether there is one. What was shown
    /// before it stays.
    pub fn keep_last_batch(&mut self) -> bool {
        let Some(mut batch) = self.batch.take_if(|_| self.live.is_some()) else { return false };
        batch.push(&self.live.take().map(Live::finish).unwrap_or_default());
        self.capture = Some(batch);
        true
    }

    /// All that has not been shown yet, for an output that is not replaced.
    pub fn finish(&mut self) -> Vec<u8> {
        let mut shown = self.leave_as_shown();
        shown.extend(self.live.take().map(Live::finish).unwrap_or_default());
        shown.extend(self.capture.take().iter().flat_map(|ends| ends.text().0.into_owned().into_bytes()));
        shown
    }

    fn take_batch(&mut self) -> Vec<u8> {
        let batch = self.batch.as_mut().map(|batch| std::mem::replace(batch, Capture::new(&self.weir)));
        batch.and_then(|batch| batch.whole().map(Vec::from)).unwrap_or_default()
    }

    fn can_show(&self) -> bool {
        self.capture.as_ref().is_some_and(|capture| capture.whole().is_some())
    }

    fn show(&mut self) -> Vec<u8> {
        let held = self.capture.as_ref().and_then(Capture::whole).filter(|_| self.live.is_none());
        held.map(|held| self.live.insert(Live::new(&self.weir)).push(held)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Config, Limits};

    #[test]
    fn output_is_held_then_shown_masked_and_a_prompt_after_a_silence() {
        let mut relay = Relay::new(&Weir::default(), Outlet::File);
        assert_eq!(relay.push(&[b"DB_PASS", &b"WORD=hunter2\nGo on? "[..]].concat(), 1), b"");
        assert_eq!(relay.wake(relay.wakes_at().unwrap()), b"DB_PASSWORD=[REDACTED:password]\n");
        assert_eq!(relay.wake(relay.wakes_at().unwrap()), b"Go on? ");
        assert_eq!(relay.wakes_at(), None);
        assert_eq!(relay.push(b"yes\ncaf\xe9", 900), b"yes\n");
        assert!(relay.capture().unwrap().text().0.ends_with("Go on? yes\ncaf\u{fffd}"));
        assert_eq!(relay.finish(), b"caf\xe9");
    }

    #[test]
    fn a_client_that_polls_gets_batches_and_the_last_is_kept_back() {
        let mut relay = Relay::new(&Weir::default(), Outlet::Polled);
        assert_eq!((relay.push(b"one\n", 1), relay.wakes_at()), (vec![], Some(1 + SILENCE_MS)));
        assert_eq!(relay.wake(1 + SILENCE_MS), b"one\n");
        let much = "two\n".repeat(SMALL_BATCH_BYTES);
        assert_eq!([relay.push(much.as_bytes(), 400), relay.push(b"three\n", 900)].concat(), b"");
        assert_eq!((relay.wakes_at(), relay.wake(9000)), (Some(400 + BATCH_MS), (much + "three\n").into()));
        assert_eq!(relay.push(&[b"DB_PASS", &b"WORD=hunter2\nend"[..]].concat(), 12_000), b"");
        assert!(relay.keep_last_batch());
        assert_eq!(relay.capture().unwrap().text().0, "DB_PASSWORD=[REDACTED:password]\nend");
    }

    #[test]
    fn past_the_limit_a_file_gets_everything_and_a_pipe_the_ends() {
        let limits = Limits { max_input_bytes: 200_000, ..Limits::default() };
        let weir = Weir::new(Config { limits, ..Config::default() }).unwrap();
        let chunk = "a line\n".repeat(10_000);
        for (outlet, is_whole) in [(Outlet::File, true), (Outlet::Pipe, false)] {
            let mut relay = Relay::new(&weir, outlet);
            let mut shown: Vec<u8> = (0..9).flat_map(|_| relay.push(chunk.as_bytes(), 1)).collect();
            assert!(relay.capture().unwrap().text().1);
            shown.extend([relay.leave_as_shown(), relay.finish()].concat());
            let shown = String::from_utf8(shown).unwrap();
            assert_eq!((shown == chunk.repeat(9), shown.contains("630000 bytes is too large")), (is_whole, !is_whole));
        }
    }
}

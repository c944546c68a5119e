//! When a client is shown which part of a running command's output.

use super::Capture;
use super::live::Live;
use crate::Weir;

/// Most commands end sooner, and are spared the cost of a stream.
const HOLD_FOR_FILE_MS: u64 = 150;

/// What goes into a pipe cannot be taken back, so it is held longer; but a watcher has to be heard in the end.
const HOLD_FOR_PIPE_MS: u64 = 10_000;

/// An unfinished line is shown once the command has been silent for this long: it may be a prompt.
const SILENCE_MS: u64 = 300;

/// What the client reads the output from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlet {
    /// A file, whose content can be replaced.
    File,
    /// A pipe or a terminal.
    Pipe,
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
    wakes_at: Option<u64>,
}

impl Relay {
    /// For a command that has just started.
    pub fn new(weir: &Weir, outlet: Outlet) -> Self {
        let hold = if outlet == Outlet::File { HOLD_FOR_FILE_MS } else { HOLD_FOR_PIPE_MS };
        Self { weir: weir.clone(), outlet, capture: Some(Capture::new(weir)), live: None, wakes_at: Some(hold) }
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
        if let Some(live) = &mut self.live {
            shown.append(&mut live.push(chunk));
            self.wakes_at = Some(now + SILENCE_MS);
        }
        shown
    }

    /// When [`Self::wake`] is due.
    pub fn wakes_at(&self) -> Option<u64> {
        self.wakes_at
    }

    /// Ends the hold, or shows a prompt.
    pub fn wake(&mut self, now: u64) -> Vec<u8> {
        self.wakes_at = self.live.is_none().then_some(now + SILENCE_MS).filter(|_| self.can_show());
        match &mut self.live {
            Some(live) => live.show_open_line(),
            None => self.show(),
        }
    }

    /// Shows the output from now on, and never replaces it: someone is reading along.
    pub fn leave_as_shown(&mut self) -> Vec<u8> {
        let shown = self.show();
        self.capture.take_if(|_| self.live.is_some());
        shown
    }

    /// The output, unless it is to stay as it was shown.
    pub fn capture(&self) -> Option<&Capture> {
        self.capture.as_ref()
    }

    /// All that has not been shown yet, for an output that is not replaced.
    pub fn finish(&mut self) -> Vec<u8> {
        let mut shown = self.leave_as_shown();
        shown.extend(self.live.take().map(Live::finish).unwrap_or_default());
        shown.extend(self.capture.take().iter().flat_map(|ends| ends.text().0.into_owned().into_bytes()));
        shown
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

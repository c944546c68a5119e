//! The shell prefix's filter, between a command and the file or pipe that the client reads.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use toolweir::Weir;
use toolweir::agent::{self, Claude, ShellPrefix};
use toolweir::compress::WITHHELD;
use toolweir::hook::{Prefixed, Streaming};
use toolweir::output::{Outlet, Relay};

use crate::child::{Heard, Running};
use crate::host::Home;
use crate::open::{Opened, open_quietly, variables};
use crate::stdio::{self, Patient};
use crate::{Outcome, guarded};

/// Runs `words`, which are a shell and its arguments, the client's script last. `--for AGENT` may come first.
pub fn shell(words: &[OsString]) -> Outcome {
    let (client, words) = match words {
        [flag, name, words @ ..] if flag == "--for" => {
            (agent::named(&name.to_string_lossy())?.shell_prefix().ok_or("that agent has no shell prefix")?, words)
        }
        _ => (&Claude as _, words),
    };
    let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let (mut running, began) = match Running::start(words) {
        Ok(running) => (running, Instant::now()),
        Err(failure) => return Ok(failure.report()),
    };
    // The shell starts up meanwhile.
    let script = words.last().map(|script| script.to_string_lossy()).unwrap_or_default();
    let mut filter = Filter::new(client, stdout, &script);
    let began_in_background = filter.is_in_background() || io::stdout().is_terminal();
    if began_in_background {
        filter.show(Relay::leave_as_shown);
    }

    let now = || began.elapsed().as_millis() as u64;
    let exit_code = loop {
        let wakes_at = filter.screen.relay.as_ref().and_then(Relay::wakes_at);
        if wakes_at.is_some_and(|at| at <= now()) {
            filter.show(|relay| relay.wake(now()));
            continue;
        }
        match running.next(wakes_at.map(|at| Duration::from_millis(at.saturating_sub(now())))) {
            Heard::Output(chunk) => filter.push(chunk, now()),
            // The client reads the output as it sends the signal.
            Heard::Signal => filter.show(Relay::leave_as_shown),
            Heard::Silence => {}
            Heard::Exit(code) => break code,
        }
    };

    // By now the client may have moved it to the background.
    let is_read_along = began_in_background || filter.is_in_background();
    if is_read_along || filter.call.was_stopped(exit_code) {
        filter.show(Relay::leave_as_shown);
    }
    let Filter { weir, home, call, screen, .. } = &mut filter;
    let is_batch = guarded(|| screen.relay.as_mut().is_some_and(Relay::keep_last_batch)) == Some(true);
    let output = screen.relay.as_ref().and_then(Relay::capture).filter(|_| is_batch || screen.is_replaceable());
    match output.and_then(|output| home.run(|seen| call.filter(weir, output, exit_code, seen))?.ok()) {
        Some(result) => screen.replace(&result.compressed),
        None => filter.show(Relay::finish),
    }
    running.leave(is_read_along && filter.screen.start.is_some());
    Ok(exit_code)
}

/// Shows what a command has left running, masked, for as long as that lives.
pub fn heir() -> Outcome {
    let mut filter = Filter::new(&Claude, io::stdout().as_fd().try_clone_to_owned()?.into(), "");
    filter.show(Relay::leave_as_shown);
    stdio::each_chunk(io::stdin(), |chunk| {
        filter.push(chunk, 0);
        Ok(())
    })?;
    filter.show(Relay::finish);
    Ok(0)
}

/// One command's output on its way to the screen, in its session.
struct Filter {
    weir: Weir,
    home: Home,
    call: Prefixed,
    screen: Screen,
    /// Asked for when the output is first shown as it comes, which most commands end too soon for.
    streaming: Option<Option<Streaming>>,
}

impl Filter {
    fn new(client: &'static dyn ShellPrefix, stdout: File, script: &str) -> Self {
        let Opened { weir, home, .. } = open_quietly();
        let cwd = std::env::current_dir().ok().and_then(|path| path.into_os_string().into_string().ok());
        let call = guarded(|| Prefixed::new(client, script, &variables(), cwd)).unwrap_or(Prefixed::unknown(client));
        let screen =
            Screen::new(stdout, |outlet| Relay::new(&weir, if client.is_polled() { Outlet::Polled } else { outlet }));
        Self { screen, weir, home, call, streaming: None }
    }

    fn is_in_background(&mut self) -> bool {
        self.home.run(|seen| self.call.is_in_background(&self.weir, seen.now)) == Some(true)
    }

    fn push(&mut self, chunk: &[u8], now: u64) {
        match self.screen.relay.as_ref().is_some_and(|relay| relay.holds(chunk)) {
            true => self.screen.show(|relay| relay.push(chunk, now)),
            false => self.show(|relay| relay.push(chunk, now)),
        }
    }

    /// Takes a step that may show something, masked as the session would, which then remembers those masks.
    fn show(&mut self, step: impl FnOnce(&mut Relay) -> Vec<u8>) {
        let Self { weir, home, call, screen, streaming } = self;
        let streaming = streaming.get_or_insert_with(|| home.run(|_| call.streaming(weir))).as_ref();
        screen.show(|relay| {
            streaming.inspect(|streaming| relay.mask_with(streaming.weir()));
            step(relay)
        });
        streaming.and_then(|streaming| home.run(|_| call.remember(weir, streaming)));
    }
}

/// What the client reads. A reader that has gone, or a full disk, must not cost a command its exit code, so nothing fails.
struct Screen {
    file: File,
    /// Its size at the start, if it is a regular file.
    start: Option<u64>,
    written: u64,
    /// Missing after a panic: nobody knows whether the next line is the middle of a key, so the rest is withheld too.
    relay: Option<Relay>,
}

impl Screen {
    fn new(file: File, relay: impl FnOnce(Outlet) -> Relay) -> Self {
        let start = size_of(&file);
        Self { file, start, written: 0, relay: Some(relay(if start.is_some() { Outlet::File } else { Outlet::Pipe })) }
    }

    fn show(&mut self, step: impl FnOnce(&mut Relay) -> Vec<u8>) {
        let Some(relay) = &mut self.relay else { return };
        let bytes = guarded(|| step(relay)).unwrap_or_else(|| {
            self.relay = None;
            format!("{WITHHELD}\n").into()
        });
        self.written += bytes.len() as u64;
        let _ = Patient(&self.file).write_all(&bytes);
    }

    /// Whether all that was shown can be taken back: not from a pipe, nor from a file that another has written to.
    fn is_replaceable(&self) -> bool {
        self.written == 0 || self.start.is_some_and(|start| size_of(&self.file) == Some(start + self.written))
    }

    fn replace(&mut self, text: &str) {
        if let Some(start) = self.start.filter(|_| self.written > 0) {
            let _ = self.file.set_len(start).and_then(|()| self.file.seek(SeekFrom::Start(start)));
        }
        let _ = Patient(&self.file).write_all(text.as_bytes());
    }
}

fn size_of(file: &File) -> Option<u64> {
    file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
}

#[test]
fn after_a_panic_the_rest_is_withheld() {
    let (mut reader, writer) = io::pipe().unwrap();
    let file = std::os::fd::OwnedFd::from(writer).into();
    let mut screen = Screen::new(file, |outlet| Relay::new(&toolweir::Weir::default(), outlet));
    screen.show(Relay::leave_as_shown);
    screen.show(|relay| relay.push(b"before\nheld", 0));
    screen.show(|_| panic!("in the redactor"));
    screen.show(|relay| relay.push(b"after\n", 0));
    screen.show(Relay::finish);
    drop(screen);
    assert_eq!(io::read_to_string(&mut reader).unwrap(), format!("before\n{WITHHELD}\n"));
}

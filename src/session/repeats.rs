//! Which outputs each agent's model has been shown, and whose model a command's output is for.

use serde::{Deserialize, Serialize};

use super::memory::{push_recent, short_digest};
use super::windows::Windows;
use crate::agent::Call;
use crate::compress::shown::{DIGITS_PER_LINE, Earlier, Shown};
use crate::compress::{CompressOptions, is_command};
use crate::limits::{MAX_DETAIL_BYTES, REMEMBERED_LINES, REMEMBERED_OUTPUTS};
use crate::redact::Redactor;
use crate::shell::{Script, file_name};
use crate::text::bounded_text;

/// Far more commands than run at once. Those that were denied stay until they are the oldest.
const STARTED: usize = 64;

/// Enough of a command to know it again.
const LABEL_BYTES: usize = 48;

/// The latest outputs in one window, the oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Outputs {
    /// How many commands have ended in it.
    commands: u32,
    kept: Vec<Output>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Output {
    /// Which of the window's commands it was.
    number: u32,
    /// A digest of that command.
    command: String,
    /// A digest of its call's id.
    #[serde(default)]
    call: String,
    label: String,
    lines: String,
}

/// A command that an agent has begun. A shell prefix is not told which agent runs it, and finds that here. Its texts are
/// digests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Started {
    call: String,
    command: String,
    agent: Option<String>,
    /// Whether its output has been compressed on its way to the hook, which must not compare that with itself.
    is_filtered: bool,
}

/// A command's output on its way into one window.
pub(crate) struct Showing {
    agent: Option<String>,
    call: String,
    command: String,
    label: String,
}

impl Windows {
    /// Notes that the call with this id is about to run `command`.
    pub fn start_command(&mut self, redactor: &Redactor, id: &str, subagent: Option<&str>, command: &str) {
        let (call, command) = (short_digest(id), digest(redactor, command));
        if self.are_followed && self.started.iter().all(|started| started.call != call) {
            let started = Started { call, command, agent: subagent.map(short_digest), is_filtered: false };
            push_recent(&mut self.started, started, STARTED);
        }
    }

    /// Notes that it has ended, and says whether its output has already been counted, unless its start is not known.
    pub fn end_command(&mut self, id: &str) -> Option<bool> {
        let call = short_digest(id);
        let at = self.started.iter().position(|started| started.call == call);
        at.map(|at| self.started.remove(at).is_filtered)
    }

    /// Whether each output that the main agent's markers may refer to is of a call with one of these ids.
    pub fn refer_only_to(&mut self, ids: &[&str]) -> bool {
        let calls: Vec<_> = ids.iter().map(|id| short_digest(id)).collect();
        self.of(None).outputs.kept.iter().all(|output| calls.contains(&output.call))
    }

    /// Forgets the oldest outputs of the windows that have been quiet longest, until all fit twice one window's share.
    fn trim(&mut self) {
        let mut room = 2 * REMEMBERED_LINES * DIGITS_PER_LINE;
        for window in self.open.iter_mut().rev() {
            room -= window.outputs.trim(room.min(REMEMBERED_LINES * DIGITS_PER_LINE));
        }
    }
}

impl Outputs {
    /// Keeps the latest that fit `room`, and gives what they take of it.
    fn trim(&mut self, room: usize) -> usize {
        let mut taken = 0;
        let fitting = self.kept.iter().rev().map(|output| output.lines.len()).take_while(|size| {
            let fits = taken + size <= room;
            taken += if fits { *size } else { 0 };
            fits
        });
        let forgotten = self.kept.len() - fitting.count();
        self.kept.drain(..forgotten);
        taken
    }
}

impl Showing {
    /// For a hook's event, which names its agent.
    pub fn in_hook(windows: &Windows, redactor: &Redactor, subagent: Option<&str>, call: &Call) -> Option<Self> {
        let (id, command) = (call.id.as_deref().unwrap_or_default(), call.command.as_ref()?);
        windows.are_followed.then(|| Self::new(redactor, subagent.map(short_digest), id, command))
    }

    /// For a call of `compress`. In an agent's session it is for the agent that has begun the command, and for nobody if
    /// two have. A session that no hook reports is one window, which its host ends by taking a new id. `id` names the
    /// call, unless an agent has.
    pub fn in_call(
        windows: &mut Windows,
        redactor: &Redactor,
        (id, options): (&str, &CompressOptions),
        is_prefix: bool,
    ) -> Option<Self> {
        if !is_command(options) {
            return None;
        }
        let showing = Self::new(redactor, None, id, options.command.as_deref().unwrap_or_default());
        let mut begun: Vec<_> =
            windows.started.iter_mut().filter(|started| started.command == showing.command).collect();
        let Some((agent, call)) = begun.last().map(|started| (started.agent.clone(), started.call.clone())) else {
            return (!is_prefix && (windows.are_followed || !windows.has_hook)).then_some(showing);
        };
        if begun.iter().any(|started| started.agent != agent) {
            return None;
        }
        begun.iter_mut().for_each(|started| started.is_filtered = true);
        Some(Self { agent, call, ..showing })
    }

    fn new(redactor: &Redactor, agent: Option<String>, id: &str, command: &str) -> Self {
        let label = label(&redactor.bounded(command, MAX_DETAIL_BYTES));
        Self {
            agent,
            call: if id.is_empty() { String::new() } else { short_digest(id) },
            command: digest(redactor, command),
            label,
        }
    }

    /// What its window has been shown so far.
    pub fn shown(&self, windows: &mut Windows) -> Shown {
        let Outputs { commands, kept } = &windows.of_digest(self.agent.clone()).outputs;
        let is_rerun = |output: &&Output| output.command == self.command && !self.label.is_empty();
        let last_run = kept.iter().rfind(is_rerun).map(|output| output.number);
        let name = |output: &Output| {
            let ago = match commands.saturating_sub(output.number) {
                0 => "1 command ago".into(),
                between => format!("{} commands ago", u64::from(between) + 1),
            };
            match output.label.as_str() {
                _ if last_run == Some(output.number) => "this command's last run".into(),
                "" => format!("the output of {ago}"),
                label => format!("`{label}`, {ago}"),
            }
        };
        let earlier =
            |output: &Output| Earlier { name: name(output), call: output.call.clone(), lines: output.lines.clone() };
        // Some models repeat their ids. Whoever looks a result up by its id must not find one that refers to itself.
        let others = kept.iter().filter(|output| output.call.is_empty() || output.call != self.call);
        Shown::new(others.map(earlier).collect())
    }

    /// Counts the command, and remembers the `lines` that [`Shown::given`] has made of its output. With
    /// `metadata_only`, nothing of the command can be read from what is kept.
    pub fn remember(self, windows: &mut Windows, lines: String, metadata_only: bool) {
        let outputs = &mut windows.of_digest(self.agent).outputs;
        outputs.commands = outputs.commands.saturating_add(1);
        // A run that left nothing to remember is still this command's last.
        if !lines.is_empty() || outputs.kept.iter().any(|output| output.command == self.command) {
            let label = if metadata_only { String::new() } else { self.label };
            let output = Output { number: outputs.commands, command: self.command, call: self.call, label, lines };
            push_recent(&mut outputs.kept, output, REMEMBERED_OUTPUTS);
            windows.trim();
        }
    }
}

/// Masked first, since a weak password could be guessed from its digest.
fn digest(redactor: &Redactor, command: &str) -> String {
    let command = command.trim();
    short_digest(&format!("{} {}", command.len(), redactor.bounded(command, MAX_DETAIL_BYTES)))
}

/// The start of a masked command's main program and its arguments, without their folders.
fn label(command: &str) -> String {
    let script = Script::parse(command);
    let Some((name, arguments)) = script.main_invocation() else { return String::new() };
    let short = |word| {
        if str::contains(word, char::is_whitespace) { word } else { file_name(str::trim_end_matches(word, '/')) }
    };
    let words = [name].into_iter().chain(arguments.into_iter().map(short)).flat_map(str::split_whitespace);
    // A bracket could pass for the end of the marker, or for the start of a mask.
    let words: Vec<&str> = words.take_while(|word| !word.contains(['[', ']', '`'])).take(LABEL_BYTES).collect();
    bounded_text(&words.join(" ").replace(char::is_control, ""), LABEL_BYTES).into_owned()
}

#[test]
fn a_command_is_known_by_its_main_program() {
    assert_eq!(
        label("cd /srv/shop && CI=1 .venv/bin/pytest tests/test_cart.py -x 2>&1 | tail"),
        "pytest test_cart.py -x"
    );
    assert_eq!(label("cat > a.py <<E\nprint(1)\nE\npython a.py"), "python a.py");
    assert_eq!(label("mysql -p[REDACTED:password] shop"), "mysql");
    assert_eq!(label("echo hi"), "echo hi");
}

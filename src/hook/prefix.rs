//! The decisions around a shell prefix, which filters a command's output before any hook sees it.

use crate::activity::Outcome;
use crate::agent::{AGENTS, Allowance, Call, Event, EventKind, ShellPrefix, Tool};
use crate::home::variable;
use crate::host::{Job, Link};
use crate::journal::Observation;
use crate::masks::{Masking, Sight};
use crate::output::Capture;
use crate::session::{Address, Held, Mailbox, Note};
use crate::{CallOptions, CompressOptions, CompressResult, Error, Weir};

/// The exit code of a shell that SIGTERM has ended, which is how the client stops a command.
const TERMINATED: i32 = 143;

/// A command that the client has handed to the shell prefix.
pub struct Prefixed {
    client: &'static dyn ShellPrefix,
    session: Option<String>,
    /// What the model asked for, unless the script has an unknown form.
    command: Option<String>,
    cwd: Option<String>,
}

/// How an output is masked as it comes.
pub struct Streaming(Masking);

impl Streaming {
    /// The weir to mask with.
    pub fn weir(&self) -> &Weir {
        &self.0.shown
    }
}

impl Prefixed {
    /// The command in the client's `script`, which runs in `cwd` with these environment variables.
    pub fn new(
        client: &'static dyn ShellPrefix,
        script: &str,
        variables: &[(String, String)],
        cwd: Option<String>,
    ) -> Self {
        let session = variable(variables, client.session_variable()).map(Into::into);
        Self { client, session, command: client.command_in_script(script), cwd }
    }

    /// A command of which nothing is known.
    pub fn unknown(client: &'static dyn ShellPrefix) -> Self {
        Self { client, session: None, command: None, cwd: None }
    }

    /// Takes what the session knows by now, for an output that is about to be shown as it comes.
    pub fn streaming(&self, weir: &Weir) -> Job<'_, Streaming> {
        let weir = weir.clone();
        Job::new(|link| async move {
            let Some(id) = &self.session else { return Streaming(Masking::plain(&weir)) };
            let (mut held, cwd) = (Held::take(&weir, &link, id).await, self.cwd.as_deref());
            let masking = Masking::open(&weir, &link, &held).await;
            masking.learn_project(&link, &mut held, cwd).await;
            held.into_copy(&link).await;
            masking.look_at(&link, &Sight { cwd, command: self.command.as_deref(), ..Sight::default() }).await;
            Streaming(masking)
        })
    }

    /// Has the session remember what has been masked in an output as it came.
    pub fn remember<'a>(&'a self, weir: &'a Weir, Streaming(masking): &'a Streaming) -> Job<'a, ()> {
        Job::new(|link| async move {
            let Some(id) = self.session.as_ref().filter(|_| masking.shown.redactor().has_news()) else { return };
            let mut held = Held::take(weir, &link, id).await;
            masking.close(&mut held);
            held.give_back(weir, &link).await;
        })
    }

    /// Whether someone reads its output as it comes, so that the prefix must not replace it. It says so once.
    pub fn is_in_background(&self, weir: &Weir, now: u64) -> Job<'static, bool> {
        let address = self.command.as_ref().map(|line| Address::new(weir.redactor(), self.session.as_deref(), line));
        Job::new(|link| async move {
            let Some(address) = address else { return false };
            Mailbox::open(&link, now, |mailbox| mailbox.take_background(&address)).await
        })
    }

    /// Whether the client has stopped it. The client then reads the output at once, and must not find it half replaced.
    pub fn was_stopped(&self, exit_code: i32) -> bool {
        exit_code == TERMINATED
    }

    /// What the model gets of its output, fitted to what the client keeps.
    pub fn filter<'a>(
        &self,
        weir: &Weir,
        output: &'a Capture,
        exit_code: i32,
        observation: Observation,
    ) -> Job<'a, Result<CompressResult, Error>> {
        let (text, is_excerpt) = output.text();
        let allowance = self.client.allowance(weir, self.command.as_deref().unwrap_or_default(), exit_code, &text);
        let mut options = CompressOptions {
            tool_name: Some(self.client.tool().into()),
            command: self.command.clone(),
            session: self.session.clone(),
            cwd: self.cwd.clone(),
            exit_code: Some(exit_code),
            lossless: is_excerpt,
            ..CompressOptions::default()
        };
        allowance.inspect(|allowance| allowance.fit(&mut options, &text));
        let before_hook = Some(allowance.map_or(text.len(), |allowance| allowance.sent_chars(&text)));
        weir.compress_call(text, &options, CallOptions { observation, before_hook, ..CallOptions::default() })
    }
}

/// What the client sends of the output of `toolweir run`, if the environment `variables` say that a client started it.
pub fn allowance_of_run(weir: &Weir, variables: &[(String, String)], exit_code: i32) -> Option<Allowance> {
    client_in(variables)?.0.allowance(weir, "", exit_code, "")
}

/// The session of the client that has started a process with these environment `variables`.
pub fn session_in(variables: &[(String, String)]) -> Option<String> {
    client_in(variables).map(|(_, session)| session.into())
}

fn client_in(variables: &[(String, String)]) -> Option<(&'static dyn ShellPrefix, &str)> {
    let mut clients = AGENTS.into_iter().filter_map(|agent| agent.shell_prefix());
    clients.find_map(|client| Some((client, variable(variables, client.session_variable())?)))
}

/// The hook's side: tells the prefix what only a hook can see, and takes its note about a command that has ended.
pub(super) async fn exchange(weir: &Weir, link: &Link<'static>, event: &mut Event, now: u64) -> Option<Note> {
    let address = |call: &Call| {
        let command = call.command.as_ref().filter(|_| call.tool == Tool::Command || call.in_background)?;
        Some(Address::new(weir.redactor(), event.session.as_deref(), command))
    };
    match &mut event.kind {
        EventKind::CallStart(call) => {
            // One that is not in the background must not inherit the mark of a call that was denied.
            let address = address(call)?;
            Mailbox::open(link, now, |mailbox| mailbox.set_background(address, call.in_background, now)).await;
            None
        }
        EventKind::CallEnd(call, result) if !call.in_background => {
            let address = address(call)?;
            // A command that outlasts its timeout is moved to the background, and the prefix gets no sign of that.
            if result.is_still_running {
                Mailbox::open(link, now, |mailbox| mailbox.set_background(address, true, now)).await;
                return None;
            }
            let output = result.outputs.iter().find_map(|output| output.content.texts.first());
            let (output, began) =
                (output.map_or("", String::as_str), now.saturating_sub(result.duration_ms.unwrap_or(0)));
            let note = Mailbox::open(link, now, |mailbox| mailbox.take_note(&address, output, began)).await?;
            // Not every client says how a command has ended.
            if result.exit_code.is_none() && !result.has_known_outcome {
                result.exit_code = note.exit_code;
                result.outcome = if note.exit_code.unwrap_or(0) == 0 { Outcome::Succeeded } else { Outcome::Failed };
            }
            Some(note)
        }
        _ => None,
    }
}

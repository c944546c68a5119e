//! Tool calls that pass through no hook: those of an MCP proxy, and of a program's own agent.

use serde::Deserialize;

use super::sessions::take_named;
use crate::agent::mcp::{McpCall, McpResponse, filtered_message};
use crate::agent::{Decision, common};
use crate::hook::Guard;
use crate::host::{Job, Need};
use crate::journal::{DirectCall, Observation, lines_of};
use crate::json::Node;
use crate::masks::{Masking, Sight};
use crate::{Error, Weir};

/// Where a tool is called.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ToolOptions {
    /// The conversation.
    pub session: Option<String>,
    /// The working directory.
    pub cwd: Option<String>,
    /// Whether the tool writes the very files that the host reads, so that a write's masks can be turned back.
    pub restores: bool,
    /// The time, and whether a result is recorded.
    #[doc(hidden)]
    pub observation: Observation,
    /// When the tool began, in epoch milliseconds.
    #[doc(hidden)]
    pub started_at: Option<u64>,
    /// Whether it has failed.
    #[doc(hidden)]
    pub is_error: bool,
}

impl Weir {
    /// Judges the JSON text `arguments` that a model has made for the tool `name`, before that runs.
    pub fn guard(&self, name: &str, arguments: String, options: ToolOptions) -> Job<'static, Result<Decision, Error>> {
        let (weir, name) = (self.clone(), name.to_owned());
        Job::new(|link| async move {
            weir.check_size(&arguments)?;
            let call = common::call(Some(&name), Node::parse(&arguments)?);
            let (mut held, cwd) = (take_named(&weir, &link, options.session.as_deref()).await, options.cwd.as_deref());
            let masking = Masking::open(&weir, &link, &held).await;
            masking.learn_project(&link, &mut held, cwd).await;
            let (words, restores) = (&common::VOCABULARY, options.restores);
            let reply = Guard { masking: &masking, link: &link, words, cwd, restores, can_warn: false }
                .before_call(&call)
                .await;
            masking.close(&mut held);
            held.give_back(&weir, &link).await;
            Ok(reply.decision)
        })
    }

    /// [`mcp_response`](crate::hook::mcp_response) in a session. `arguments` is the JSON text of the call that it answers.
    pub fn mcp_response_in(
        &self,
        message: String,
        (call, arguments): (McpCall, Option<String>),
        options: ToolOptions,
    ) -> Job<'static, Result<McpResponse, Error>> {
        let weir = self.clone();
        Job::new(|link| async move {
            let (mut held, cwd) = (take_named(&weir, &link, options.session.as_deref()).await, options.cwd.as_deref());
            let masking = Masking::open(&weir, &link, &held).await;
            masking.learn_project(&link, &mut held, cwd).await;
            if let Some(asked) = arguments.as_deref().and_then(|json| Some(common::call(None, Node::parse(json).ok()?)))
            {
                let (command, path, tool) =
                    (asked.command.as_deref(), asked.path.as_deref(), common::kind(call.tool_name.as_deref()));
                masking.look_at(&link, &Sight { cwd, command, path, tool, output: "" }).await;
            }
            let operation = call.tool_name.clone().filter(|name| !name.trim().is_empty()).unwrap_or("tool".into());
            let response = held.during(&weir, &link, filtered_message(&masking.shown, &link, message, call)).await;
            masking.close(&mut held);
            let (now, place) = (options.observation.now, held.session.next_call());
            let seed = format!("{} {place} {now} {}", held.key, options.started_at.unwrap_or(0));
            held.give_back(&weir, &link).await;
            let mut response = response?;
            response.report = response.report.map(|report| masking.for_journal(&report).map_or(report, |it| it.0));
            if let Some(report) = response.report.as_ref().filter(|_| options.observation.records) {
                let (exit_code, started_at) = (options.is_error.then_some(1), options.started_at.unwrap_or(now));
                let (operation, result) = (operation.as_str(), &report.result);
                let call =
                    DirectCall { operation, call_id: None, command: None, exit_code, started_at, input: "", result };
                if let Some(records) = call.proxied(masking.kept.redactor(), arguments.as_deref(), report, &seed, now) {
                    link.ask(Need::Record(lines_of(&records))).await;
                }
            }
            Ok(response)
        })
    }
}

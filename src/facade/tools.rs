//! Tool calls that pass through no hook: those of an MCP proxy, and of a program's own agent.

use serde::Deserialize;

use super::sessions::take_named;
use crate::agent::mcp::{McpCall, McpResponse, filtered_message};
use crate::agent::{Decision, common};
use crate::hook::Guard;
use crate::host::Job;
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
            let response = held.during(&weir, &link, filtered_message(&masking.shown, &link, message, call)).await;
            masking.close(&mut held);
            held.give_back(&weir, &link).await;
            response.map(|mut response| {
                response.report = response.report.map(|report| masking.for_journal(&report).unwrap_or(report));
                response
            })
        })
    }
}

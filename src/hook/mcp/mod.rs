//! An MCP server's answer to a tool call, on its way to any client.

mod structured;

use std::ops::Range;

use serde::Deserialize;

use super::CallReport;
use super::extract::extract;
use super::response;
use crate::host::Job;
use crate::json::Node;
use crate::{CompressOptions, Error, Weir};

/// What is known of the call that a response answers.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct McpCall {
    /// The tool's name.
    pub tool_name: Option<String>,
    /// The tool's `outputSchema`, as JSON text.
    pub output_schema: Option<String>,
    /// Cuts each text block to this many tokens.
    pub max_tokens: Option<usize>,
}

/// A JSON-RPC response after its way through the weir.
#[derive(Debug)]
#[non_exhaustive]
pub struct McpResponse {
    /// Its JSON text. Whatever was not masked or shrunk is as it came, byte for byte.
    pub json: String,
    /// What the model gets of the content blocks, if there are any.
    pub report: Option<CallReport>,
}

/// Shrinks the text blocks of a response to `tools/call`, and masks every other string of its result or error.
/// `structuredContent` is only masked, in a way that its schema allows.
pub fn mcp_response(weir: &Weir, message: String, call: McpCall) -> Job<'static, Result<McpResponse, Error>> {
    let weir = weir.clone();
    Job::new(|link| async move {
        weir.check_size(&message)?;
        let McpCall { tool_name, output_schema, max_tokens } = call;
        let options = CompressOptions { tool_name, max_tokens, ..CompressOptions::default() };
        let root = Node::parse(&message)?;
        let parts = root.members().into_iter().flat_map(|members| members.0).flat_map(|(key, node)| match &*key {
            "result" => node.members().map(|members| members.0).unwrap_or_default(),
            "error" => vec![(key, node)],
            _ => Vec::new(),
        });
        let parts: Vec<_> = parts.collect();

        let is_structured = parts.iter().any(|(key, _)| key == "structuredContent");
        let (mut edits, mut report) = (Vec::new(), None);
        for (key, node) in parts {
            let json = match key.as_str() {
                "structuredContent" => structured::mask(weir.redactor(), node, output_schema.as_deref()),
                "error" => weir.redactor().json(node.0).text.into_inner().into_owned(),
                // The server's own handles, which a client sends back unread and a mask would break.
                "requestState" | "taskId" => continue,
                "content" => {
                    let shrunk = match extract(node) {
                        // Servers repeat their structured content as text, which must not show what is masked there.
                        Some(blocks) if is_structured => {
                            response::shrink_structured(&weir, &link, blocks, &options).await
                        }
                        Some(blocks) => response::shrink(&weir, &link, blocks, &options).await,
                        None => None,
                    };
                    let filtered = shrunk.unwrap_or_else(|| response::mask(&weir, node));
                    report = Some(filtered.report);
                    filtered.json
                }
                _ => weir.redactor().json_strings(node.0).text.into_inner().into_owned(),
            };
            edits.push((node.range_in(&message), json));
        }
        Ok(McpResponse { json: spliced(&message, edits), report })
    })
}

/// `json` with each range, in order, replaced.
fn spliced(json: &str, edits: Vec<(Range<usize>, String)>) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for (range, text) in edits {
        out.extend([&json[copied..range.start], &text]);
        copied = range.end;
    }
    out + &json[copied..]
}

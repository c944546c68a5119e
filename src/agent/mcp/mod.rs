//! An MCP server's messages, on their way to any client.

pub mod get_tool;
mod places;
mod structured;
mod walk;

use std::ops::Range;

use serde::Deserialize;

use super::Extraction;
use super::response::{self, CallReport};
use crate::host::{Job, Link};
use crate::json::Node;
use crate::{CompressOptions, Error, Weir};
use walk::Walk;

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

/// A server's message after its way through the weir.
#[derive(Debug)]
#[non_exhaustive]
pub struct McpResponse {
    /// Its JSON text. Whatever was not masked or shrunk is as it came, byte for byte.
    pub json: String,
    /// What the model gets of a tool's content blocks, or of its error's message.
    pub report: Option<CallReport>,
    /// Each resource's URI, or template, that held a credential: masked, and as the server knows it.
    #[doc(hidden)]
    pub masked_uris: Vec<(String, String)>,
}

/// Masks all that a model could get to read in one JSON-RPC message from a server: a response, a request or a
/// notification. The text blocks of a tool's result are also shrunk, and its `structuredContent` stays valid for its
/// schema. What is for the user, such as an elicitation, and the server's own handles stay as they are.
pub fn mcp_response(weir: &Weir, message: String, call: McpCall) -> Job<'static, Result<McpResponse, Error>> {
    let weir = weir.clone();
    Job::new(|link| async move { filtered_message(&weir, &link, message, call).await })
}

pub(crate) async fn filtered_message(
    weir: &Weir,
    link: &Link<'static>,
    message: String,
    call: McpCall,
) -> Result<McpResponse, Error> {
    weir.check_size(&message)?;
    let McpCall { tool_name, output_schema, max_tokens } = call;
    let options = CompressOptions { tool_name, max_tokens, ..CompressOptions::default() };
    let root = Node::parse(&message)?;

    let result = root.get("result").and_then(Node::members);
    let blocks = result.as_ref().and_then(|result| result.get("content"));
    let is_structured = result.is_some_and(|result| result.get("structuredContent").is_some());
    let shrunk = match blocks.map(Extraction::of_content) {
        // Servers repeat their structured content as text, which must not show what is masked there.
        Some(texts) if is_structured => Some(response::shrink_structured(weir, link, texts, &options).await),
        Some(texts) => Some(response::shrink(weir, link, texts, &options).await),
        None => None,
    };

    let mut walk = Walk::new(weir.redactor(), &message, output_schema.as_deref());
    if let Some((blocks, shrunk)) = blocks.zip(shrunk.as_ref()) {
        walk.take_texts(blocks, Node(&shrunk.json));
    }
    let (json, masked_uris) = walk.finish(root);
    // A call's error is only masked, and is reported as its text.
    let error = root.get("error").and_then(|error| error.get("message")).filter(|_| options.tool_name.is_some());
    let shrunk = match error.map(Extraction::of_content).filter(|_| shrunk.is_none()) {
        Some(text) => {
            let options = CompressOptions { min_tokens: Some(usize::MAX), max_tokens: None, ..options };
            Some(response::shrink(weir, link, text, &options).await)
        }
        None => shrunk,
    };
    Ok(McpResponse { json, report: shrunk.map(|shrunk| shrunk.report), masked_uris })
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

//! What each part of a server's message is, in every revision of the protocol up to 2026-07-28.
//!
//! A part is known by where it stands and not by the request that it answers, so a mistaken id hides nothing. A part
//! that is not listed here is masked.

use crate::json::{Members, Node};

/// The error that asks the user to open a URL, in revision 2025-11-25.
const URL_ELICITATION_REQUIRED: &str = "-32042";

/// Values that a client sends back unread, or matches with its own. A mask would break them.
const HANDLES: &[&str] = &[
    "nextCursor",
    "requestState",
    "taskId",
    "progressToken",
    "requestId",
    "elicitationId",
    "toolUseId",
    "io.modelcontextprotocol/related-task",
    "io.modelcontextprotocol/subscriptionId",
];

/// The keywords of a JSON Schema that say which values it takes.
const CONSTRAINTS: &[&str] = &["$id", "$ref", "$schema", "const", "enum", "format", "pattern", "required", "type"];

/// Where a value stands. The items of an array stand where the array does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A JSON-RPC message, or a request inside a result.
    Message,
    /// Requests by the server's own names for them.
    Requests,
    /// A result, a message's parameters, or another of the protocol's objects inside one.
    Body,
    /// A tool, a prompt or a prompt's argument, which a client asks for by its name.
    Named,
    /// A `_meta`, whose keys are anyone's.
    Meta,
    /// The parameters of a log message.
    Log,
    Error,
    /// The data of an error that holds elicitations.
    Elicitations,
    /// A content block, or a resource's contents. In a result with structured content, its text may repeat that.
    Block {
        is_structured: bool,
    },
    Schema,
    /// Schemas by the names of their properties.
    Properties,
}

/// What becomes of a value.
#[derive(Clone, Copy)]
pub(super) enum Treatment {
    /// It is for the user or for the client, and no model reads it.
    Keep,
    /// Each of its parts has a treatment of its own.
    Enter(Place),
    /// Credentials in its strings are masked.
    Strings,
    /// The same for a schema's `default` or `examples`, which are values of the property that it describes.
    Sample,
    /// So is all that stands under a credential's key.
    Data,
    /// It is a tool's `structuredContent`.
    Structured,
    /// It is a text, masked as a file would be.
    Text,
    /// It is a text that may be JSON, masked as data if so.
    TextOrData,
    /// It is a file in base64.
    Blob,
    /// It is a resource's address, which the client may ask for.
    Uri,
}

impl Place {
    /// The treatment of each member of `object`, by its key.
    pub fn treatments(self, object: &Members) -> impl Fn(&str) -> Treatment + use<> {
        let text = |key| object.get(key).and_then(Node::text).unwrap_or_default();
        let kind = match self {
            Self::Message => text("method"),
            Self::Block { .. } => text("type"),
            Self::Error => object.get("code").map(|code| code.0.to_owned()).unwrap_or_default(),
            _ => String::new(),
        };
        let is_structured = object.get("structuredContent").is_some();
        move |key| self.treatment(key, &kind, is_structured)
    }

    fn treatment(self, key: &str, kind: &str, has_structured: bool) -> Treatment {
        use Treatment::*;
        match (self, key, kind) {
            (Self::Message, "jsonrpc" | "id" | "method", _) => Keep,
            (Self::Message, "params", "elicitation/create") => Keep,
            (Self::Message, "params", "notifications/message") => Enter(Self::Log),
            (Self::Message, "params", _) => Enter(Self::Body),
            (Self::Requests, ..) => Enter(Self::Message),

            (Self::Error, "data", URL_ELICITATION_REQUIRED) => Enter(Self::Elicitations),
            (Self::Elicitations, "elicitations", _) => Keep,
            (Self::Error | Self::Elicitations, ..) | (Self::Log, "data", _) => Data,

            (Self::Properties, ..) => Enter(Self::Schema),
            (Self::Schema, "properties" | "patternProperties" | "$defs" | "definitions", _) => Enter(Self::Properties),
            (Self::Schema, "default" | "examples", _) => Sample,
            (Self::Schema, ..) if CONSTRAINTS.contains(&key) => Keep,
            (Self::Schema, ..) => Enter(Self::Schema),

            (Self::Block { is_structured: true }, "text", _) => TextOrData,
            (Self::Block { .. }, "text", _) => Text,
            (Self::Block { .. }, "blob", _) | (Self::Block { .. }, "data", "image" | "audio") => Blob,
            (Self::Block { .. }, "id" | "name", "tool_use") | (Self::Named, "name", _) => Keep,

            _ if HANDLES.contains(&key) => Keep,
            (Self::Meta, ..) => Strings,
            // Completions are offered to the user, as they type.
            (_, "icons" | "completion", _) => Keep,
            (_, "content", _) => Enter(Self::Block { is_structured: has_structured }),
            (_, "contents" | "resource", _) => Enter(Self::Block { is_structured: false }),
            (_, "structuredContent", _) => Structured,
            (_, "uri" | "uriTemplate", _) => Uri,
            (_, "systemPrompt" | "instructions", _) => Text,
            (_, "inputSchema" | "outputSchema", _) => Enter(Self::Schema),
            (_, "inputRequests", _) => Enter(Self::Requests),
            (_, "error", _) => Enter(Self::Error),
            (_, "tools" | "prompts", _) | (Self::Named, "arguments", _) => Enter(Self::Named),
            (_, "result" | "task" | "tasks" | "messages" | "resources" | "resourceTemplates", _) => Enter(Self::Body),
            (_, "_meta", _) => Enter(Self::Meta),
            _ => Strings,
        }
    }
}

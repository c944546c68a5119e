//! The reply for an event whose text could not be redacted. It runs none of the code that may have failed.

use super::extract::extract;
use super::{HookEvent, reply};
use crate::compress::WITHHELD;
use crate::json::{Node, quote};

/// Strings under these keys choose a response's shape, which has to stay valid or the original is sent.
const SHAPE_KEYS: [&str; 5] = ["type", "mode", "status", "media_type", "mimeType"];

/// Deeper values are withheld whole, which bounds the recursion and the number of passes.
const MAX_DEPTH: usize = 8;

/// The reply that puts a notice in place of every text of an event's result.
pub fn withhold(event: String) -> Option<String> {
    let event = HookEvent::parse(event).filter(|event| event.name() == "PostToolUse")?;
    let response = event.responses().find(|response| extract(*response).is_some()).or(event.response())?;
    let without_texts = extract(response).and_then(|found| found.rebuild(&vec![WITHHELD; found.texts.len()]).ok());
    Some(reply::replacement(&blank(Node(without_texts.as_deref().unwrap_or(response.0)), 0), &[]))
}

fn blank(node: Node, depth: usize) -> String {
    let member = |(key, value): &(String, Node)| {
        let is_shape = SHAPE_KEYS.contains(&key.as_str()) && value.0.starts_with('"');
        format!("{}:{}", quote(key), if is_shape { value.0.into() } else { blank(*value, depth + 1) })
    };
    if node.0 == "\"\"" || !node.0.starts_with(['"', '[', '{']) {
        node.0.into()
    } else if let Some(members) = node.members().filter(|_| depth < MAX_DEPTH) {
        format!("{{{}}}", members.0.iter().map(member).collect::<Vec<_>>().join(","))
    } else if let Some(items) = node.items().filter(|_| depth < MAX_DEPTH) {
        format!("[{}]", items.into_iter().map(|item| blank(item, depth + 1)).collect::<Vec<_>>().join(","))
    } else {
        quote(WITHHELD)
    }
}

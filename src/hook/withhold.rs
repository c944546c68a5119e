//! The reply for an event whose text could not be redacted. It runs none of the code that may have failed.

use crate::agent::{Claude, Decision, Dialect, EventKind};
use crate::compress::WITHHELD;
use crate::json::{Node, quote};

/// Deeper values are withheld whole, which bounds the recursion and the number of passes.
const MAX_DEPTH: usize = 8;

/// The reply that puts a notice in place of every text of the result in one of Claude Code's events.
pub fn withhold(event: String) -> Option<String> {
    withhold_for(&Claude, &event)
}

/// The same for any agent.
pub fn withhold_for(dialect: &dyn Dialect, event: &str) -> Option<String> {
    let event = dialect.decode(event)?;
    let (EventKind::CallEnd(_, result) | EventKind::Passage(_, result)) = &event.kind else { return None };
    let outputs = Some(&result.outputs).filter(|_| result.is_replaceable)?;
    let output = outputs.iter().find(|output| !output.content.texts.is_empty()).or(outputs.first())?;
    let without_texts = output.content.filled(std::iter::repeat(WITHHELD));
    let blanked = blank(Node(&without_texts), dialect.vocabulary().shape_keys, 0);
    Some(dialect.encode(&event, &Decision::Replace(blanked).into()))
}

/// The shape has to stay valid, or the client sends the original.
fn blank(node: Node, shape_keys: &[&str], depth: usize) -> String {
    let inner = |node: Node| blank(node, shape_keys, depth + 1);
    let member = |(key, value): &(String, Node)| {
        let is_shape = shape_keys.contains(&key.as_str()) && value.0.starts_with('"');
        format!("{}:{}", quote(key), if is_shape { value.0.into() } else { inner(*value) })
    };
    if node.0 == "\"\"" || !node.0.starts_with(['"', '[', '{']) {
        node.0.into()
    } else if let Some(members) = node.members().filter(|_| depth < MAX_DEPTH) {
        format!("{{{}}}", members.0.iter().map(member).collect::<Vec<_>>().join(","))
    } else if let Some(items) = node.items().filter(|_| depth < MAX_DEPTH) {
        format!("[{}]", items.into_iter().map(inner).collect::<Vec<_>>().join(","))
    } else {
        quote(WITHHELD)
    }
}

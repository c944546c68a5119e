//! Finds the text in a tool's response, and puts other text in its place.

use std::ops::Range;

use crate::Error;
use crate::json::{Members, Node, quote};

/// Keys whose string is the output, in the order in which they are tried.
const OUTPUT_KEYS: [&str; 3] = ["stdout", "output", "result"];

/// The texts of a response of a known shape.
#[derive(Debug, Clone)]
pub struct Extraction {
    /// What the model would be shown: one text, or one for each text block.
    pub texts: Vec<String>,
    pub(super) is_file: bool,
    response: String,
    slots: Vec<Slot>,
}

#[derive(Debug, Clone)]
struct Slot {
    range: Range<usize>,
    /// The text stands as an array of its lines.
    as_lines: bool,
}

impl Extraction {
    /// The response as JSON text, with `texts` in place of the extracted ones and all else as it was.
    pub fn rebuild(&self, texts: &[impl AsRef<str>]) -> Result<String, Error> {
        if texts.len() != self.slots.len() {
            return Err(Error::option("texts", format!("expected {}, as many as were extracted", self.slots.len())));
        }
        let (mut json, mut copied) = (String::new(), 0);
        for (slot, text) in self.slots.iter().zip(texts) {
            json.push_str(&self.response[copied..slot.range.start]);
            if slot.as_lines {
                json.push_str(&format!("[{}]", text.as_ref().lines().map(quote).collect::<Vec<_>>().join(",")));
            } else {
                json.push_str(&quote(text.as_ref()));
            }
            copied = slot.range.end;
        }
        Ok(json + &self.response[copied..])
    }
}

/// Finds the text in a tool's response, given as JSON text. A shape that is not known gives `None`, never a guess.
///
/// ```
/// let found = toolweir::hook::extract_tool_text(r#"{"stdout":"long","id":12345678901234567890}"#).unwrap();
/// assert_eq!(found.texts, ["long"]);
/// assert_eq!(found.rebuild(&["short"]).unwrap(), r#"{"stdout":"short","id":12345678901234567890}"#);
/// ```
pub fn extract_tool_text(response: &str) -> Option<Extraction> {
    extract(Node::parse(response).ok()?)
}

/// Tries an event's `tool_response` first, then the plain `tool_output` that older producers send.
pub fn extract_hook_text(response: Option<&str>, tool_output: Option<&str>) -> Option<Extraction> {
    response.and_then(extract_tool_text).or_else(|| extract(Node(&quote(tool_output?))))
}

pub(super) fn extract(response: Node) -> Option<Extraction> {
    let members = response.members();
    let file = || members.as_ref()?.get("file")?.get("content").filter(|node| is_text(*node));
    let (nodes, is_file) = match &members {
        Some(members) => match output_of(members) {
            Some(nodes) => (nodes, false),
            None => (vec![file()?], true),
        },
        None if is_text(response) => (vec![response], false),
        None => (text_blocks(response)?, false),
    };
    let texts = nodes.iter().map(|node| node.text().or_else(|| joined_lines(*node))).collect::<Option<_>>()?;
    let slot = |node: &Node| Slot { range: node.range_in(response.0), as_lines: !is_text(*node) };
    Some(Extraction { texts, is_file, response: response.0.to_owned(), slots: nodes.iter().map(slot).collect() })
}

fn output_of<'a>(response: &Members<'a>) -> Option<Vec<Node<'a>>> {
    // A command that printed a picture has it in `stdout`, as base64.
    if response.get("isImage").is_some_and(|flag| flag.0 == "true") {
        return None;
    }
    let text = |key: &str| response.get(key).filter(|node| is_text(*node));
    // Only a search has a `mode`; a Write's `content` is the file that it wrote.
    let matches = || response.get("mode").and(text("content"));
    let names = || response.get("filenames").filter(|names| joined_lines(*names).is_some());
    let single = OUTPUT_KEYS.into_iter().find_map(text).or_else(matches).or_else(names);
    single.map(|node| vec![node]).or_else(|| text_blocks(response.get("content")?))
}

/// The `text` of each text block in an MCP content array.
fn text_blocks(blocks: Node) -> Option<Vec<Node>> {
    let blocks = blocks.items()?.into_iter().filter_map(Node::members);
    let texts = blocks.filter(|block| block.get("type").and_then(Node::text).as_deref() == Some("text"));
    let texts: Vec<_> = texts.filter_map(|block| block.get("text")).filter(|node| is_text(*node)).collect();
    (!texts.is_empty()).then_some(texts)
}

/// An array of names as the host shows it, unless a name would not survive the way back.
fn joined_lines(names: Node) -> Option<String> {
    let name = |node: Node| node.text().filter(|name| !name.is_empty() && !name.contains(['\n', '\r']));
    let names: Vec<_> = names.items()?.into_iter().map(name).collect::<Option<_>>()?;
    (!names.is_empty()).then(|| names.join("\n"))
}

fn is_text(node: Node) -> bool {
    node.0.starts_with('"') && node.0.len() > 2
}

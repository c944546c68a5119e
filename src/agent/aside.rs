//! What a model gets of a response beside the texts that can be made smaller. It counts, and it can be looked at.

use super::Tool;
use super::response::{CallReport, Checked};
use crate::json::Node;
use crate::redact::masks_in;

/// Deeper values are written as JSON, which bounds the recursion and the number of passes.
const MAX_DEPTH: usize = 8;

/// The keys of a picture's or a document's bytes, which a model does not read as text.
const MEDIA_KEYS: [&str; 3] = ["base64", "blob", "data"];
const MEDIA_BYTES: usize = 512;

/// A text that is only masked.
#[derive(Debug, Clone)]
pub(crate) struct Aside {
    pub title: &'static str,
    pub text: String,
}

impl Checked {
    /// Finds the aside in the response of a `tool`: a command's errors, or all fields of a shape that has no texts.
    pub fn with_aside(mut self, tool: &Tool) -> Self {
        let (response, report) = (Node(&self.json), &mut self.report);
        let aside = match tool {
            // The model is sent a line or two, of a response that holds the whole file.
            Tool::Edit => None,
            Tool::Command => response.get("stderr").and_then(Node::text).map(|text| Aside { title: "stderr", text }),
            _ if report.pieces.is_empty() => {
                let mut text = String::new();
                write_fields("", response, 0, &mut text);
                Some(Aside { title: "fields", text })
            }
            _ => None,
        };
        report.aside = aside.filter(|aside| !aside.text.is_empty());
        number_findings(report);
        self
    }
}

/// The last findings were made in JSON, which has no lines. They get those of the aside's masks.
fn number_findings(CallReport { aside, result, .. }: &mut CallReport) {
    let Some(Aside { text, .. }) = aside else { return };
    let mut findings = result.redactions.iter_mut().rev().peekable();
    let mut number = text.lines().count();
    for line in text.lines().rev() {
        for mask in masks_in(line).into_iter().rev() {
            if let Some(finding) = findings.next_if(|finding| line[mask.clone()].contains(&finding.rule)) {
                finding.line = number;
            }
        }
        number -= 1;
    }
}

/// A line `key: value` for each leaf that says anything.
fn write_fields(key: &str, value: Node, depth: usize, out: &mut String) {
    let container = Some(value).filter(|_| depth < MAX_DEPTH);
    if let Some(members) = container.and_then(Node::members) {
        members.0.iter().for_each(|(key, member)| write_fields(key, *member, depth + 1, out));
    } else if let Some(items) = container.and_then(Node::items) {
        items.into_iter().for_each(|item| write_fields(key, item, depth + 1, out));
    } else {
        let is_media = MEDIA_KEYS.contains(&key) && value.0.len() > MEDIA_BYTES && !value.0.contains(' ');
        if !is_media && !matches!(value.0, "null" | "false" | "\"\"") {
            let text = value.text();
            out.extend([key, if key.is_empty() { "" } else { ": " }, text.as_deref().unwrap_or(value.0), "\n"]);
        }
    }
}

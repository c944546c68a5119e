//! Goes through a server's message and masks each part as its place demands. All else keeps its bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::places::{Place, Treatment};
use super::{spliced, structured};
use crate::json::{Members, Node, quote};
use crate::redact::{Redaction, Redactor, tags_in};

/// Deeper values have their strings masked, wherever they stand. That bounds the recursion and the number of passes.
const MAX_DEPTH: usize = 24;

pub(super) struct Walk<'a> {
    redactor: &'a Redactor,
    message: &'a str,
    output_schema: Option<&'a str>,
    /// Text blocks that are masked and shrunk already, by where they start in `message`.
    finished: BTreeMap<usize, &'a str>,
    edits: Vec<(Range<usize>, String)>,
    masked_uris: Vec<(String, String)>,
}

impl<'a> Walk<'a> {
    pub fn new(redactor: &'a Redactor, message: &'a str, output_schema: Option<&'a str>) -> Self {
        let (finished, edits, masked_uris) = Default::default();
        Self { redactor, message, output_schema, finished, edits, masked_uris }
    }

    /// Takes each text block of `blocks` from `shrunk`, which is the same array after compression.
    pub fn take_texts(&mut self, blocks: Node, shrunk: Node<'a>) {
        let pairs = blocks.items().into_iter().flatten().zip(shrunk.items().into_iter().flatten());
        let texts = pairs.filter(|(block, _)| block.get("type").and_then(Node::text).as_deref() == Some("text"));
        self.finished.extend(texts.map(|(block, shrunk)| (block.range_in(self.message).start, shrunk.0)));
    }

    /// The masked message, and the URIs that were masked in it.
    pub fn finish(mut self, root: Node) -> (String, Vec<(String, String)>) {
        self.enter(root, Place::Message, "", 0);
        (spliced(self.message, self.edits), self.masked_uris)
    }

    /// `name` is the key that `node` stands under; in a schema, that of the property which it describes.
    fn enter(&mut self, node: Node, place: Place, name: &str, depth: usize) {
        if let Some(finished) = self.finished.remove(&node.range_in(self.message).start) {
            return self.replace(node, Some(finished.to_owned()));
        }
        let container = Some(node).filter(|_| depth < MAX_DEPTH);
        if let Some(items) = container.and_then(Node::items) {
            items.into_iter().for_each(|item| self.enter(item, place, name, depth + 1));
        } else if let Some(members) = container.and_then(Node::members) {
            self.object(&members, place, name, depth + 1);
        } else {
            // A schema's description of a password is no password.
            let key = if place == Place::Schema { "" } else { name };
            self.replace(node, under_key(key, node, |json| self.redactor.json_strings(json)));
        }
    }

    fn object(&mut self, members: &Members, place: Place, name: &str, depth: usize) {
        let (redactor, treatment_of) = (self.redactor, place.treatments(members));
        let media_type = members.get("mimeType").and_then(Node::text).unwrap_or_default();
        for (key, node) in &members.0 {
            let treatment = treatment_of(key);
            let masked = match treatment {
                Treatment::Keep => None,
                Treatment::Enter(inner) => {
                    self.enter(*node, inner, if place == Place::Schema { name } else { key }, depth);
                    None
                }
                Treatment::Sample => under_key(name, *node, |json| redactor.json_strings(json)),
                Treatment::Data => under_key(key, *node, |json| redactor.json(json)),
                Treatment::Structured => Some(structured::mask(redactor, *node, self.output_schema)),
                _ => match node.text().filter(|_| !matches!(treatment, Treatment::Strings)) {
                    Some(text) => self.text(text, treatment, &media_type).map(|masked| quote(&masked)),
                    None => under_key(key, *node, |json| redactor.json_strings(json)),
                },
            };
            self.replace(*node, masked);
        }
    }

    /// What stands for a string's content, if that changes.
    fn text(&mut self, text: String, treatment: Treatment, media_type: &str) -> Option<String> {
        let masked = match treatment {
            Treatment::Blob => return self.redactor.base64_file(&text, media_type),
            Treatment::TextOrData if Node::parse(&text).is_ok() => changed(self.redactor.json(&text)),
            _ => changed(self.redactor.text(&text)),
        }?;
        if !matches!(treatment, Treatment::Uri) {
            return Some(masked);
        }
        // In a URI, the `#` of a tag would begin the fragment.
        let tags = tags_in(&masked).into_iter().filter_map(|(mask, _)| {
            Some(masked[..mask.end].rfind('#')?..mask.end).filter(|tag| tag.start > mask.start)
        });
        let masked = spliced(&masked, tags.map(|tag| (tag, String::new())).collect());
        self.masked_uris.push((masked.clone(), text));
        Some(masked)
    }

    fn replace(&mut self, node: Node, json: Option<String>) {
        self.edits.extend(json.map(|json| (node.range_in(self.message), json)));
    }
}

fn changed(masked: Redaction) -> Option<String> {
    (!masked.findings.is_empty()).then(|| masked.text.into_inner().into_owned())
}

/// Masks `value` as a member of an object, since its key may be what shows it to be a credential.
fn under_key(key: &str, value: Node, mask: impl Fn(&str) -> Redaction) -> Option<String> {
    let object = changed(mask(&format!("{{{}:{}}}", quote(key), value.0)))?;
    let masked = Node(&object).members().and_then(|members| Some(members.0.first()?.1.0.to_owned()));
    Some(masked.unwrap_or_else(|| "null".into()))
}

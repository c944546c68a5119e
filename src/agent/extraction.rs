//! The texts in a tool's response, and the way to put others in their place.

use std::ops::Range;

use crate::Error;
use crate::json::{Node, quote};

/// A response, and the texts in it.
#[derive(Debug, Clone)]
pub struct Extraction {
    /// What the model would be shown: one text, or one for each text block.
    pub texts: Vec<String>,
    /// The number that the reader sees before the first line, if that is not 1: a file may be read from an offset.
    pub(crate) first_line: Option<usize>,
    response: String,
    slots: Vec<Slot>,
}

#[derive(Debug, Clone)]
struct Slot {
    range: Range<usize>,
    /// The text stands as an array of its lines.
    as_lines: bool,
    /// What the client has put before and after the tool's own text, such as a line with the exit code.
    frame: [String; 2],
    /// The number of the first line, if the client has put `N: ` before each.
    numbered_from: Option<usize>,
}

impl Extraction {
    /// `response`, whose texts are at `places`, in order: each a string, or an array of lines.
    pub(crate) fn new(response: Node, places: &[Node]) -> Self {
        let found = places.iter().filter_map(|node| {
            let (text, as_lines) = (node.text().or_else(|| joined_lines(*node))?, !node.0.starts_with('"'));
            Some((
                text,
                Slot { range: node.range_in(response.0), as_lines, frame: Default::default(), numbered_from: None },
            ))
        });
        let (texts, slots) = found.unzip();
        Self { texts, first_line: None, response: response.0.to_owned(), slots }
    }

    /// MCP's `content`: its text blocks, or a bare string.
    pub(crate) fn of_content(content: Node) -> Self {
        Self::new(content, &if is_text(content) { vec![content] } else { text_blocks(content) })
    }

    /// Narrows each text to the part that `own` gives as the tool's. The rest is put back around its replacement.
    pub(crate) fn unframed(mut self, own: impl Fn(&str) -> Range<usize>) -> Self {
        for (text, slot) in self.texts.iter_mut().zip(&mut self.slots) {
            let own = own(text);
            let after = text.split_off(own.end);
            slot.frame = [text.drain(..own.start).collect(), after];
        }
        self
    }

    /// Takes `N: ` off the lines of each text that has it on all. A replacement must keep its number of lines.
    pub(crate) fn unnumbered(mut self) -> Self {
        for (text, slot) in self.texts.iter_mut().zip(&mut self.slots) {
            let Some(first) = text.split_once(": ").and_then(|(number, _)| number.parse::<u32>().ok()) else {
                continue;
            };
            let lines = text.split('\n').zip(first as usize..);
            let bare: Option<Vec<_>> = lines.map(|(line, number)| line.strip_prefix(&format!("{number}: "))).collect();
            if let Some(bare) = bare {
                (*text, slot.numbered_from) = (bare.join("\n"), Some(first as usize));
                self.first_line = slot.numbered_from.filter(|first| *first > 1);
            }
        }
        self
    }

    /// Says that the text is a file from the line `number` on.
    pub(crate) fn starting_at(self, number: Option<Node>) -> Self {
        let first = number.and_then(|number| number.0.parse::<u32>().ok()).filter(|first| *first > 1);
        Self { first_line: first.map(|first| first as usize), ..self }
    }

    /// The response as JSON text, as it came.
    pub(crate) fn into_response(self) -> String {
        self.response
    }

    /// The texts as one, each in its frame.
    pub(crate) fn framed_text(&self) -> String {
        self.slots.iter().zip(&self.texts).map(|(slot, text)| slot.framed(text)).collect::<Vec<_>>().join("\n")
    }

    /// The response as JSON text, with `texts` in place of the extracted ones and all else as it was.
    pub fn rebuild(&self, texts: &[impl AsRef<str>]) -> Result<String, Error> {
        if texts.len() != self.slots.len() {
            return Err(Error::option("texts", format!("expected {}, as many as were extracted", self.slots.len())));
        }
        Ok(self.filled(texts.iter().map(AsRef::as_ref)))
    }

    /// The same for a caller that has a text for each place.
    pub(crate) fn filled<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> String {
        let (mut json, mut copied) = (String::new(), 0);
        for (slot, text) in self.slots.iter().zip(texts) {
            json.push_str(&self.response[copied..slot.range.start]);
            json.push_str(&match slot.as_lines {
                true => format!("[{}]", text.lines().map(quote).collect::<Vec<_>>().join(",")),
                false if slot.frame.iter().all(String::is_empty) && slot.numbered_from.is_none() => quote(text),
                false => quote(&slot.framed(text)),
            });
            copied = slot.range.end;
        }
        json + &self.response[copied..]
    }
}

impl Slot {
    fn framed(&self, text: &str) -> String {
        let numbered = self.numbered_from.map(|first| {
            text.split('\n')
                .zip(first..)
                .map(|(line, number)| format!("{number}: {line}"))
                .collect::<Vec<_>>()
                .join("\n")
        });
        [&self.frame[0], numbered.as_deref().unwrap_or(text), &self.frame[1]].concat()
    }
}

/// The `text` of each text block in an MCP content array.
pub(super) fn text_blocks(blocks: Node) -> Vec<Node> {
    let blocks = blocks.items().into_iter().flatten().filter_map(Node::members);
    let texts = blocks.filter(|block| block.text("type").as_deref() == Some("text"));
    texts.filter_map(|block| block.get("text")).filter(|node| is_text(*node)).collect()
}

/// An array of names as the host shows it, unless a name would not survive the way back.
pub(super) fn joined_lines(names: Node) -> Option<String> {
    let name = |node: Node| node.text().filter(|name| !name.is_empty() && !name.contains(['\n', '\r']));
    let names: Vec<_> = names.items()?.into_iter().map(name).collect::<Option<_>>()?;
    (!names.is_empty()).then(|| names.join("\n"))
}

/// Whether `node` is a string that is not empty.
pub(super) fn is_text(node: Node) -> bool {
    node.0.starts_with('"') && node.0.len() > 2
}

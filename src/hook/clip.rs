//! Reads an event of any size in bounded memory, and keeps its shape: an oversized result must still be replaced,
//! or the agent sends it as it is.

use super::{HookInput, withhold_for};
use crate::Weir;
use crate::agent::{Claude, Dialect};
use crate::compress::excerpt::excerpt;
use crate::host::Ends;
use crate::json::{Node, quote};
use crate::limits::{END_BYTES, MAX_INPUT_BYTES};

/// An array keeps its items up to this size.
const ARRAY_BYTES: usize = 4 * END_BYTES;
/// An object keeps more, since a missing member may make its shape invalid.
const OBJECT_BYTES: usize = 16 * END_BYTES;
/// A `\u0000` escape, the longest.
const ESCAPE_BYTES: usize = 6;
/// Stands for a long string until it is redacted.
const PLACEHOLDER: &[u8] = b"\"-\"";

/// Takes an event that is past the input limit, piece by piece. Each long string becomes its redacted head and tail
/// with a notice, and each long array or object loses its later items.
pub struct Clipper {
    weir: Weir,
    json: Vec<u8>,
    /// Each long string, by the position of its placeholder in `json`.
    long_strings: Vec<(usize, Ends)>,
    /// For each open array or object, the size at which it is full.
    full_at: Vec<usize>,
    /// While items are left out: how many arrays and objects have to close before that ends.
    skipping: usize,
    string: Option<OpenString>,
}

#[derive(Default)]
struct OpenString {
    /// Both ends are still escaped.
    head: Vec<u8>,
    tail: Vec<u8>,
    size: u64,
    after_backslash: bool,
}

impl Clipper {
    /// A clipper that redacts as `weir` does.
    pub fn new(weir: &Weir) -> Self {
        let (json, long_strings, full_at) = Default::default();
        Self { weir: weir.clone(), json, long_strings, full_at, skipping: 0, string: None }
    }

    /// Takes the event's next bytes.
    pub fn push(&mut self, mut bytes: &[u8]) {
        // Only something that is no event takes this much: it is left unfinished, and so ignored.
        while !bytes.is_empty() && self.size() + self.full_at.len() * size_of::<u64>() < MAX_INPUT_BYTES {
            let Some(string) = &mut self.string else {
                self.structure(bytes[0]);
                bytes = &bytes[1..];
                continue;
            };
            let Some(length) = string.read(bytes) else { return };
            bytes = &bytes[length + 1..];
            if let Some(string) = self.string.take().filter(|_| self.skipping == 0) {
                self.write(string);
            }
        }
    }

    /// The clipped event, for [`Weir::hook`].
    pub fn finish(self) -> HookInput {
        let (mut json, mut copied) = (String::new(), 0);
        for (at, ends) in &self.long_strings {
            json.extend([
                &*String::from_utf8_lossy(&self.json[copied..*at]),
                &quote(&excerpt(self.weir.redactor(), ends)),
            ]);
            copied = at + PLACEHOLDER.len();
        }
        HookInput { json: json + &String::from_utf8_lossy(&self.json[copied..]), clipped: true }
    }

    /// The reply of [`withhold`](super::withhold) for the event so far, in little memory and without running the redactor.
    pub fn withhold(&self) -> Option<String> {
        self.withhold_for(&Claude)
    }

    /// The same for any agent.
    pub fn withhold_for(&self, dialect: &dyn Dialect) -> Option<String> {
        withhold_for(dialect, &String::from_utf8_lossy(&self.json))
    }

    fn size(&self) -> usize {
        self.json.len() + self.long_strings.len() * 2 * END_BYTES
    }

    fn write(&mut self, string: OpenString) {
        if string.size <= 2 * END_BYTES as u64 {
            self.json.extend([b"\"", &string.head[..], &string.tail[..], b"\""].concat());
        } else {
            self.long_strings.push((self.json.len(), string.ends()));
            self.json.extend(PLACEHOLDER);
        }
    }

    fn structure(&mut self, byte: u8) {
        match byte {
            b'"' => return self.string = Some(OpenString::default()),
            b' ' | b'\t' | b'\r' | b'\n' => return,
            b'[' | b'{' if self.skipping > 0 => self.skipping = self.skipping.saturating_add(1),
            b']' | b'}' if self.skipping > 1 => self.skipping -= 1,
            b'[' => self.full_at.push(self.size() + ARRAY_BYTES),
            b'{' => self.full_at.push(self.size() + OBJECT_BYTES),
            b']' | b'}' => {
                self.skipping = 0;
                self.full_at.pop();
            }
            // The event's own members all stay.
            b',' if self.skipping == 0 && self.full_at.len() > 1 => {
                self.skipping = usize::from(self.full_at.last().is_some_and(|full| self.size() > *full));
            }
            _ => {}
        }
        if self.skipping == 0 {
            self.json.push(byte);
        }
    }
}

impl OpenString {
    /// Reads up to the closing quote and gives its position, or reads everything.
    fn read(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = usize::from(self.after_backslash);
        let end = loop {
            match bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)).map(|found| at + found) {
                Some(found) if bytes[found] == b'\\' => at = found + 2,
                end => break end,
            }
        };
        self.after_backslash = at > bytes.len();

        let content = &bytes[..end.unwrap_or(bytes.len())];
        let (head, rest) = content.split_at(content.len().min(END_BYTES - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(END_BYTES)..]);
        if self.tail.len() > 2 * END_BYTES {
            self.tail.drain(..self.tail.len() - END_BYTES);
        }
        self.size += content.len() as u64;
        end
    }

    fn ends(&self) -> Ends {
        // Either cut may fall inside an escape, so move it until the part decodes.
        let decode = |part: &[u8]| Node(&format!("\"{}\"", String::from_utf8_lossy(part))).text();
        let last = &self.tail[self.tail.len() - END_BYTES..];
        let head = (0..ESCAPE_BYTES).find_map(|less| decode(&self.head[..END_BYTES - less]));
        let tail = (0..ESCAPE_BYTES).find_map(|less| decode(&last[less..]));
        Ends { head: head.unwrap_or_default(), tail: tail.unwrap_or_default(), size: self.size }
    }
}

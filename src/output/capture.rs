//! Collects a command's output in bounded memory.

use std::borrow::Cow;

use crate::Weir;
use crate::host::Ends;
use crate::limits::END_BYTES;
use crate::text::decode;

/// All of an output up to the input limit, and past that only its two ends.
pub struct Capture {
    weir: Weir,
    /// The whole, or the tail once there is a head.
    bytes: Vec<u8>,
    head: Option<Vec<u8>>,
    size: u64,
}

impl Capture {
    /// An empty one, with `weir`'s limit.
    pub fn new(weir: &Weir) -> Self {
        Self { weir: weir.clone(), bytes: Vec::new(), head: None, size: 0 }
    }

    /// Takes the next bytes.
    pub fn push(&mut self, chunk: &[u8]) {
        let is_past_limit = !self.has_room_for(chunk);
        self.bytes.extend_from_slice(chunk);
        self.size += chunk.len() as u64;
        if is_past_limit && self.bytes.len() > 2 * END_BYTES {
            self.head.get_or_insert_with(|| self.bytes[..END_BYTES].to_vec());
            // An even number goes, so that UTF-16 stays in step.
            self.bytes = self.bytes.split_off((self.bytes.len() - END_BYTES) & !1);
        }
    }

    /// The text to compress, and whether that is only the output's masked ends. Those must be compressed with
    /// `lossless`: an alias would pass them off as the original.
    pub fn text(&self) -> (Cow<'_, str>, bool) {
        let start = if self.ends_in_utf8() { &[][..] } else { self.head.as_deref().unwrap_or(&self.bytes) };
        let text = decode(&self.bytes, start);
        let (head, tail) = match &self.head {
            Some(head) => (decode(head, start).into_owned(), text.into_owned()),
            None if self.weir.check_size(&text).is_ok() => return (text, false),
            // Bytes that are not UTF-8 grow when they are decoded.
            None => {
                let tail = text.ceil_char_boundary(text.len().saturating_sub(END_BYTES));
                (text[..text.floor_char_boundary(END_BYTES)].into(), text[tail..].into())
            }
        };
        (crate::compress::excerpt::excerpt(self.weir.redactor(), &Ends { head, tail, size: self.size }).into(), true)
    }

    pub(super) fn has_room_for(&self, chunk: &[u8]) -> bool {
        self.size + chunk.len() as u64 <= self.weir.config().limits.max_input_bytes as u64
    }

    /// Every byte so far, unless some have been dropped.
    pub(super) fn whole(&self) -> Option<&[u8]> {
        self.head.is_none().then_some(&self.bytes)
    }

    /// After `cat utf16.log; make`, the byte order mark at the start does not speak for the rest.
    fn ends_in_utf8(&self) -> bool {
        matches!(self.bytes[..], [.., before, b'\n'] if before != 0)
    }
}

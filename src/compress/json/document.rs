//! Parsed JSON as spans of its minified text, so that every key, string and number keeps its spelling.

use std::borrow::Cow;

use super::parse::{MAX_INDEXED_DEPTH, scalar_end};
use crate::text::push_span;

/// One JSON value, or a stream of them.
pub(super) struct Document<'a> {
    /// Without white space, but for one line feed between the values of a stream.
    pub text: Cow<'a, str>,
    /// In document order: the end offset of each key, each member's scalar and each container, and after that of a
    /// container, the slot that follows its contents. Scalars in arrays take no slot, as they can be so dense.
    pub tape: Vec<u32>,
    pub is_stream: bool,
    /// Whether it is a stream in rows and columns, as `[1] [2]` over `[3] [4]` is, which one value a line would not show.
    pub is_grid: bool,
}

/// A value's place in its document.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub start: u32,
    pub end: u32,
    /// A container's first tape slot.
    slot: u32,
}

impl Value {
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

/// A member of an object, with its key in quotes, or an item of an array or stream, with an empty key.
#[derive(Clone, Copy)]
pub(super) struct Child<'a> {
    pub key: &'a str,
    pub value: Value,
}

impl Document<'_> {
    pub fn slice(&self, value: Value) -> &str {
        self.between(value.start, value.end)
    }

    pub fn between(&self, start: u32, end: u32) -> &str {
        &self.text[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn copy(&self, value: Value, out: &mut String) {
        push_span(out, &self.text, value.start as usize..value.end as usize);
    }

    pub fn first_byte(&self, value: Value) -> u8 {
        self.text.as_bytes()[value.start as usize]
    }

    pub fn is_object(&self, value: Value) -> bool {
        self.first_byte(value) == b'{'
    }

    pub fn is_array(&self, value: Value) -> bool {
        self.first_byte(value) == b'['
    }

    /// Whether `value`, which lies inside `depth` containers, has children to visit.
    pub fn is_open(&self, value: Value, depth: usize) -> bool {
        depth < MAX_INDEXED_DEPTH && (self.is_object(value) || self.is_array(value))
    }

    /// Whether `value` is an array with nothing but scalars in it.
    pub fn is_flat_array(&self, value: Value) -> bool {
        self.is_array(value) && self.tape[value.slot as usize + 1] == value.slot + 2
    }

    /// The values at the top level.
    pub fn roots(&self) -> Children<'_> {
        Children { document: self, at: 0, end: self.text.len() as u32, slot: 0, has_keys: false }
    }

    /// The children of a container that [`Self::is_open`].
    pub fn children(&self, of: Value) -> Children<'_> {
        Children { document: self, at: of.start + 1, end: of.end - 1, slot: of.slot + 2, has_keys: self.is_object(of) }
    }
}

/// The members or items of a container.
#[derive(Clone)]
pub(super) struct Children<'a> {
    document: &'a Document<'a>,
    at: u32,
    end: u32,
    slot: u32,
    pub has_keys: bool,
}

impl Children<'_> {
    #[inline]
    fn take_slot(&mut self) -> u32 {
        self.slot += 1;
        self.document.tape[self.slot as usize - 1]
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Child<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Child<'a>> {
        if self.at >= self.end {
            return None;
        }
        let (mut key, mut start) = ("", self.at);
        if self.has_keys {
            let colon = self.take_slot();
            (key, start) = (self.document.between(start, colon), colon + 1);
        }
        let (bytes, slot) = (self.document.text.as_bytes(), self.slot);
        let end = match bytes[start as usize] {
            b'{' | b'[' => {
                let end = self.take_slot();
                self.slot = self.take_slot();
                end
            }
            _ if self.has_keys => self.take_slot(),
            _ => scalar_end(bytes, start as usize).ok()? as u32,
        };
        self.at = end + 1;
        Some(Child { key, value: Value { start, end, slot } })
    }
}

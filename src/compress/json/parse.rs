//! One pass that checks JSON, drops its white space and notes where each value ends.

use std::borrow::Cow;

use super::document::Document;
use crate::text::push_span;

/// Containers nested deeper than this are checked and kept, but not indexed, which bounds every recursion over them.
pub(super) const MAX_INDEXED_DEPTH: usize = 128;

/// A tape may grow to this many slots before the rest of the text is measured.
const SMALL_TAPE: usize = 1 << 16;

/// The offset of the first byte that is not JSON.
pub(super) struct Invalid(pub usize);

/// Parses one JSON value or a stream of them.
pub(super) fn parse(source: &str) -> Result<Document<'_>, Invalid> {
    let start = source.len() - source.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).len();
    let source = source.trim_end_matches([' ', '\t', '\r', '\n']);
    if start >= source.len() {
        return Err(Invalid(start));
    }
    let mut parser = Parser {
        source,
        at: start,
        minified: String::new(),
        copied: start,
        tape: Vec::with_capacity(SMALL_TAPE.min(source.len() / 4)),
        is_tape_sized: false,
        closers: Vec::new(),
        open_slots: Vec::new(),
    };
    parser.value()?;
    let (mut has_rows, mut has_columns, mut is_stream) = (false, false, false);
    while parser.at < source.len() {
        let end = parser.at;
        parser.separate_values()?;
        let gap = &source[end..parser.at];
        has_rows |= gap.contains(['\n', '\r']);
        has_columns |= !gap.is_empty() && !gap.contains(['\n', '\r']);
        is_stream = true;
        parser.value()?;
    }
    let text = if parser.minified.is_empty() {
        Cow::Borrowed(&source[start..])
    } else {
        Cow::Owned(parser.minified + &source[parser.copied..])
    };
    Ok(Document { text, tape: parser.tape, is_stream, is_grid: has_rows && has_columns })
}

struct Parser<'a> {
    source: &'a str,
    at: usize,
    /// The source up to `copied` without white space. It stays empty for a source that has none.
    minified: String,
    copied: usize,
    tape: Vec<u32>,
    is_tape_sized: bool,
    /// The closing bracket of each open container, and the tape slots of those that are indexed.
    closers: Vec<u8>,
    open_slots: Vec<usize>,
}

impl Parser<'_> {
    /// Reads one top-level value, in a loop rather than by recursion.
    fn value(&mut self) -> Result<(), Invalid> {
        loop {
            match self.next_byte() {
                opener @ (b'{' | b'[') => {
                    let closer = if opener == b'{' { b'}' } else { b']' };
                    self.open(closer);
                    if self.next_byte() != closer {
                        if closer == b'}' {
                            self.key()?;
                        }
                        continue;
                    }
                }
                _ => {
                    self.at = scalar_end(self.source.as_bytes(), self.at)?;
                    if self.closers.last() == Some(&b'}') {
                        self.note_end();
                    }
                }
            }
            loop {
                let Some(&closer) = self.closers.last() else { return Ok(()) };
                match self.next_byte() {
                    b',' => {
                        self.at += 1;
                        if closer == b'}' {
                            self.key()?;
                        }
                        break;
                    }
                    byte if byte == closer => self.close(),
                    _ => return Err(Invalid(self.at)),
                }
            }
        }
    }

    #[inline]
    fn key(&mut self) -> Result<(), Invalid> {
        self.expect(b'"')?;
        self.at = string_end(self.source.as_bytes(), self.at)?;
        self.note_end();
        self.expect(b':')
    }

    fn open(&mut self, closer: u8) {
        self.at += 1;
        self.closers.push(closer);
        if !self.is_tape_sized && self.tape.len() >= SMALL_TAPE {
            self.size_tape();
        }
        if self.closers.len() <= MAX_INDEXED_DEPTH + 1 {
            self.open_slots.push(self.tape.len());
            self.tape.extend([0, 0]);
        }
    }

    /// Makes room for the rest at once. Growing by doubling would leave as much again behind, which wasm never returns.
    fn size_tape(&mut self) {
        let rest = &self.source.as_bytes()[self.at..];
        let marks =
            |chunk: &[u8]| chunk.iter().map(|&byte| u8::from((byte | 0x20 == b'{') | (byte == b':'))).sum::<u8>();
        // Marks in strings are counted too, hence the ceiling, which only the densest data reaches.
        let slots = 2 * rest.chunks(u8::MAX.into()).map(|chunk| usize::from(marks(chunk))).sum::<usize>();
        self.tape.reserve_exact(slots.min(rest.len()) + 2);
        self.is_tape_sized = true;
    }

    fn close(&mut self) {
        self.at += 1;
        if let Some(slot) = self.open_slots.pop_if(|_| self.closers.len() <= MAX_INDEXED_DEPTH + 1) {
            self.tape[slot] = self.position();
            self.tape[slot + 1] = self.tape.len() as u32;
        }
        self.closers.pop();
    }

    #[inline]
    fn note_end(&mut self) {
        if self.closers.len() <= MAX_INDEXED_DEPTH {
            self.tape.push(self.position());
        }
    }

    /// Where `at` is in the minified text.
    fn position(&self) -> u32 {
        (self.minified.len() + self.at - self.copied) as u32
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Result<(), Invalid> {
        if self.next_byte() != byte {
            return Err(Invalid(self.at));
        }
        self.at += 1;
        Ok(())
    }

    /// Drops white space and looks at the byte after it, which is 0 at the end.
    #[inline(always)]
    fn next_byte(&mut self) -> u8 {
        match self.source.as_bytes().get(self.at) {
            Some(&byte) if byte > b' ' => byte,
            _ => self.drop_white_space(),
        }
    }

    fn drop_white_space(&mut self) -> u8 {
        let bytes = self.source.as_bytes();
        if self.minified.is_empty() {
            self.minified.reserve(bytes.len());
        }
        push_span(&mut self.minified, self.source, self.copied..self.at);
        while matches!(bytes.get(self.at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
            self.at += 1;
        }
        self.copied = self.at;
        bytes.get(self.at).copied().unwrap_or(0)
    }

    /// Leaves exactly one line feed between two values of a stream.
    fn separate_values(&mut self) -> Result<(), Invalid> {
        match self.source.as_bytes()[self.at - 1..] {
            [_, b'\n', b'!'..=0xff, ..] => self.at += 1,
            [b'}' | b']', ..] | [_, ..=b' ', ..] => {
                self.drop_white_space();
                self.minified.push('\n');
            }
            _ => return Err(Invalid(self.at)),
        }
        Ok(())
    }
}

/// The end of the string, number or literal that starts at `at`.
#[inline]
pub(super) fn scalar_end(bytes: &[u8], at: usize) -> Result<usize, Invalid> {
    match bytes.get(at..).unwrap_or_default() {
        [b'"', ..] => string_end(bytes, at + 1),
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Ok(at + 4),
        [b'f', b'a', b'l', b's', b'e', ..] => Ok(at + 5),
        [b'-', ..] => number_end(bytes, at + 1),
        _ => number_end(bytes, at),
    }
}

fn number_end(bytes: &[u8], start: usize) -> Result<usize, Invalid> {
    let digits = |from: usize| match bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count() {
        0 => Err(Invalid(from)),
        count => Ok(from + count),
    };
    let mut at = if bytes.get(start) == Some(&b'0') { start + 1 } else { digits(start)? };
    if bytes.get(at) == Some(&b'.') {
        at = digits(at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        at = digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

/// The offset after the closing quote of the string whose text starts at `at`.
#[inline(always)]
fn string_end(bytes: &[u8], mut at: usize) -> Result<usize, Invalid> {
    loop {
        while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let stops = string_stops(u64::from_le_bytes(*word));
            if stops != 0 {
                at += stops.trailing_zeros() as usize / 8;
                break;
            }
            at += 8;
        }
        at += match bytes.get(at..).unwrap_or_default() {
            [b'"', ..] => return Ok(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => 6,
            [] | [b'\\' | ..b' ', ..] => return Err(Invalid(at)),
            _ => 1,
        };
    }
}

/// Tests eight bytes at once: the lowest bit set is in the first quote, backslash or control character.
fn string_stops(word: u64) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let below = |word: u64, bound: u8| word.wrapping_sub(EACH * u64::from(bound)) & !word;
    let equal = |byte: u8| below(word ^ (EACH * u64::from(byte)), 1);
    (equal(b'"') | equal(b'\\') | below(word, b' ')) & (EACH * 0x80)
}

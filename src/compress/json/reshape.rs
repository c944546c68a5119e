//! Writes a document with its arrays and maps of like objects as tables.

use memchr::memmem;

use super::document::{Children, Document, Value};
use super::form::{self, COLS, EACH, MAX_DASHES, Note, ROWS};
use super::plan::{Cell, Header, plan};
use crate::text::{estimate_tokens, push_span};

/// Tables start no deeper than this. They add levels, and must stay within those that `expand` visits.
const MAX_DEPTH: usize = 32;
/// Smaller values cannot hold a table that pays.
const MIN_BYTES: usize = 40;
/// Constants are explained in the note once the saving, in half tokens, dwarfs the explanation.
const GAIN_TO_EXPLAIN: isize = 400;

/// The table form of `document`, if it saves more than its note costs.
pub(super) fn reshape(document: &Document) -> Option<String> {
    let mut writer = Writer { document, out: String::new(), note: Note::default(), absent: None, gain: 0 };
    writer.out.reserve(document.text.len() + 256);
    let root = document.roots().next()?.value;
    if document.is_stream {
        writer.note.is_stream = true;
        writer.stream();
    } else {
        writer.value(root, 0);
    }

    let Writer { mut out, mut note, gain, .. } = writer;
    note.explains_constants &= gain >= GAIN_TO_EXPLAIN;
    let opening = ["{", &note.spell(), ":"].concat();
    let pays = gain > 2 * (estimate_tokens(&opening) as isize - 2) && out.len() + opening.len() < document.text.len();
    // The form has no escapes, so data that could be read as its marks is not reshaped.
    let is_ambiguous = || note.dashes > MAX_DASHES || resembles_table(document);
    (pays && !is_ambiguous()).then(|| {
        out.insert_str(0, &opening);
        out + "}"
    })
}

fn contains(document: &Document, parts: &[&str]) -> bool {
    memmem::find(document.text.as_bytes(), parts.concat().as_bytes()).is_some()
}

fn resembles_table(document: &Document) -> bool {
    contains(document, &["{", COLS, ":["]) && contains(document, &["],", ROWS, ":"])
}

struct Writer<'a> {
    document: &'a Document<'a>,
    out: String,
    note: Note,
    absent: Option<String>,
    gain: isize,
}

impl<'a> Writer<'a> {
    fn stream(&mut self) {
        let roots = self.document.roots();
        match plan(self.document, roots.clone(), self.document.text.len()) {
            Some(header) => self.table(&header, roots, 0),
            None => self.list(roots, None, 0),
        }
    }

    #[inline(always)]
    fn value(&mut self, value: Value, depth: usize) {
        let document = self.document;
        if value.len() < MIN_BYTES
            || depth > MAX_DEPTH
            || !document.is_open(value, depth)
            || document.is_flat_array(value)
        {
            document.copy(value, &mut self.out);
        } else {
            self.container(value, depth);
        }
    }

    fn container(&mut self, value: Value, depth: usize) {
        let children = self.document.children(value);
        match plan(self.document, children.clone(), value.len()) {
            Some(header) => self.table(&header, children, depth),
            None => self.list(children, None, depth),
        }
    }

    fn table(&mut self, header: &Header, children: Children<'a>, depth: usize) {
        self.gain += header.gain;
        self.note.has_maps |= children.has_keys;
        self.out.extend(["{", COLS, ":"]);
        self.header(header, depth + 2);
        self.out.extend([",", ROWS, ":"]);
        self.list(children, Some(header), depth);
        self.out.push('}');
    }

    /// Writes an array or object; under a header, its children become rows.
    fn list(&mut self, children: Children<'a>, header: Option<&Header>, depth: usize) {
        let has_keys = children.has_keys;
        self.out.push(if has_keys { '{' } else { '[' });
        for child in children {
            if has_keys {
                let end = child.value.start as usize;
                push_span(&mut self.out, &self.document.text, end - child.key.len() - 1..end);
            }
            match header {
                Some(header) => self.row(header, child.value, depth + 1),
                None => self.value(child.value, depth + 1),
            }
            self.out.push(',');
        }
        close(&mut self.out, if has_keys { '}' } else { ']' });
    }

    fn header(&mut self, header: &Header, depth: usize) {
        self.out.push('[');
        let mut follows_constant = false;
        for column in &header.columns {
            match &column.cell {
                Cell::Plain => self.out.push_str(column.key),
                Cell::Constant(value) => {
                    // Neighbours share one pair of braces.
                    if follows_constant {
                        self.out.truncate(self.out.len() - "},".len());
                    }
                    self.out.extend([if follows_constant { "," } else { "{" }, column.key, ":"]);
                    self.value(*value, depth);
                    self.out.push('}');
                    self.note.explains_constants = true;
                }
                Cell::Row(inner) | Cell::Rows(inner) => {
                    let ending = if matches!(column.cell, Cell::Rows(_)) { EACH } else { "\"" };
                    self.out.extend(["[", &column.key[..column.key.len() - 1], ending, ","]);
                    self.header(inner, depth + 2);
                    self.out.push(']');
                }
            }
            follows_constant = matches!(column.cell, Cell::Constant(_));
            self.out.push(',');
        }
        close(&mut self.out, ']');
    }

    fn row(&mut self, header: &Header, object: Value, depth: usize) {
        let document = self.document;
        if !document.is_object(object) || object.len() == 2 || !(header.is_exact || header.fits(document, object)) {
            return self.value(object, depth);
        }
        self.out.push('[');
        let mut columns = header.columns.iter();
        for member in document.children(object) {
            // An object that fits has every constant, so only cells are passed over.
            let column = loop {
                match columns.next() {
                    Some(column) if header.is_exact || column.key == member.key => break column,
                    Some(_) => self.mark_absent(),
                    None => return,
                }
            };
            match &column.cell {
                Cell::Constant(_) => continue,
                Cell::Row(inner) => self.row(inner, member.value, depth + 1),
                Cell::Rows(inner) if document.is_array(member.value) => {
                    self.list(document.children(member.value), Some(inner), depth + 1);
                }
                _ => self.value(member.value, depth + 1),
            }
            self.out.push(',');
        }
        close(&mut self.out, ']');
    }

    /// Writes a cell for an absent key: the shortest run of dashes that is not a string in the data.
    fn mark_absent(&mut self) {
        let mark = self.absent.get_or_insert_with(|| {
            let is_free = |&dashes: &usize| !contains(self.document, &[&form::absent_mark(dashes)]);
            self.note.dashes = (1..=MAX_DASHES).find(is_free).unwrap_or(MAX_DASHES + 1);
            form::absent_mark(self.note.dashes)
        });
        self.out.push_str(mark);
        self.out.push(',');
    }
}

/// Ends a list whose items each had a comma after them.
pub(super) fn close(out: &mut String, bracket: char) {
    if out.ends_with(',') {
        out.pop();
    }
    out.push(bracket);
}

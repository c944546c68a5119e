//! Turns the table form back into the JSON that it stands for.

use super::document::{Child, Children, Document, Value};
use super::form::{self, COLS, EACH, MAX_COLUMNS, Note, ROWS};
use super::reshape::close;
use crate::limits::MAX_EXPANDED_BYTES;

/// Why a document was not restored.
pub(super) enum Refusal {
    /// It is plain JSON, though it may look a little like the form.
    NotTheForm,
    TooLarge,
}

use Refusal::{NotTheForm, TooLarge};

/// The note of a document in the table form, and the data under it.
pub(super) fn open(document: &Document) -> Option<(Note, Value)> {
    let root = document.roots().next()?.value;
    let mut members = (!document.is_stream && document.is_object(root)).then(|| document.children(root))?;
    let Child { key, value } = members.next()?;
    Note::read(key).filter(|_| members.next().is_none()).map(|note| (note, value))
}

pub(super) fn restore(document: &Document) -> Result<String, Refusal> {
    let (note, data) = open(document).ok_or(NotTheForm)?;
    let absent = if note.dashes > 0 { form::absent_mark(note.dashes) } else { String::new() };
    let mut restorer = Restorer { document, out: String::new(), absent, tables: 0, work: 0 };
    match restorer.as_table(data, 1) {
        _ if !note.is_stream => restorer.value(data, 1)?,
        Some((cols, rows)) if document.is_array(rows) => {
            let header = restorer.header(cols, 2)?;
            restorer.lines(document.children(rows), Some(&header), 3)?;
        }
        None if document.is_array(data) => restorer.lines(document.children(data), None, 2)?,
        _ => return Err(NotTheForm),
    }
    if restorer.tables > 0 { Ok(restorer.out) } else { Err(NotTheForm) }
}

/// One entry of a header. Keys are kept with their quotes and colon.
enum Entry {
    Plain(String),
    /// Whole members, restored, each with a comma after it.
    Constants(String),
    Row(String, Vec<Entry>),
    Rows(String, Vec<Entry>),
}

/// Each method's `depth` is the number of containers around the value that it is given.
struct Restorer<'a> {
    document: &'a Document<'a>,
    out: String,
    absent: String,
    tables: usize,
    /// The bytes written so far, those for headers included.
    work: usize,
}

impl<'a> Restorer<'a> {
    fn write(&mut self, text: &str) -> Result<(), Refusal> {
        self.work += text.len();
        if self.work > MAX_EXPANDED_BYTES {
            return Err(TooLarge);
        }
        self.out.push_str(text);
        Ok(())
    }

    fn as_table(&self, value: Value, depth: usize) -> Option<(Value, Value)> {
        let document = self.document;
        let mut members =
            (document.is_object(value) && document.is_open(value, depth)).then(|| document.children(value))?;
        let cols = members.next().filter(|cols| cols.key == COLS && document.is_array(cols.value))?;
        let rows = members.next().filter(|rows| rows.key == ROWS && members.next().is_none())?;
        Some((cols.value, rows.value))
    }

    fn children(&self, value: Value, depth: usize) -> Result<Children<'a>, Refusal> {
        self.document.is_open(value, depth).then(|| self.document.children(value)).ok_or(NotTheForm)
    }

    fn value(&mut self, value: Value, depth: usize) -> Result<(), Refusal> {
        let document = self.document;
        if !document.is_open(value, depth) || document.is_flat_array(value) {
            self.write(document.slice(value))
        } else if let Some((cols, rows)) = self.as_table(value, depth) {
            let header = self.header(cols, depth + 1)?;
            self.list(rows, Some(&header), depth + 1)
        } else {
            self.list(value, None, depth)
        }
    }

    fn lines(&mut self, values: Children<'a>, header: Option<&[Entry]>, depth: usize) -> Result<(), Refusal> {
        for child in values {
            self.row(child.value, header, depth)?;
            self.out.push('\n');
        }
        self.out.pop();
        Ok(())
    }

    fn list(&mut self, value: Value, header: Option<&[Entry]>, depth: usize) -> Result<(), Refusal> {
        let children = self.children(value, depth)?;
        let has_keys = children.has_keys;
        self.out.push(if has_keys { '{' } else { '[' });
        self.members(children, header, depth + 1)?;
        close(&mut self.out, if has_keys { '}' } else { ']' });
        Ok(())
    }

    fn members(&mut self, children: Children<'a>, header: Option<&[Entry]>, depth: usize) -> Result<(), Refusal> {
        for Child { key, value } in children {
            if !key.is_empty() {
                self.write(key)?;
                self.out.push(':');
            }
            self.row(value, header, depth)?;
            self.out.push(',');
        }
        Ok(())
    }

    fn header(&mut self, cols: Value, depth: usize) -> Result<Vec<Entry>, Refusal> {
        self.tables += 1;
        let entries = self.children(cols, depth)?;
        if entries.has_keys || entries.clone().nth(MAX_COLUMNS).is_some() {
            return Err(NotTheForm);
        }
        entries.map(|entry| self.entry(entry.value, depth + 1)).collect()
    }

    fn entry(&mut self, entry: Value, depth: usize) -> Result<Entry, Refusal> {
        let document = self.document;
        if document.first_byte(entry) == b'"' {
            return Ok(Entry::Plain([document.slice(entry), ":"].concat()));
        }
        let mut parts = self.children(entry, depth)?;
        if parts.has_keys {
            let start = self.out.len();
            self.members(parts, None, depth + 1)?;
            return Ok(Entry::Constants(self.out.split_off(start)));
        }
        let (Some(key), Some(cols), None) = (parts.next(), parts.next(), parts.next()) else { return Err(NotTheForm) };
        let (key, inner) = (document.slice(key.value), self.header(cols.value, depth + 1)?);
        match key.strip_suffix(EACH) {
            _ if !key.starts_with('"') => Err(NotTheForm),
            Some(stem) => Ok(Entry::Rows([stem, "\":"].concat(), inner)),
            None => Ok(Entry::Row([key, ":"].concat(), inner)),
        }
    }

    /// Under a header, an array is a row and stands for an object. Anything else stands for itself.
    fn row(&mut self, row: Value, header: Option<&[Entry]>, depth: usize) -> Result<(), Refusal> {
        let document = self.document;
        let Some(header) = header.filter(|_| document.is_array(row)) else { return self.value(row, depth) };
        let mut cells = self.children(row, depth)?;
        self.out.push('{');
        for entry in header {
            let key = match entry {
                Entry::Constants(members) => {
                    self.write(members)?;
                    continue;
                }
                Entry::Plain(key) | Entry::Row(key, _) | Entry::Rows(key, _) => key,
            };
            let Some(cell) = cells.next().map(|cell| cell.value).filter(|&cell| document.slice(cell) != self.absent)
            else {
                continue;
            };
            self.write(key)?;
            match entry {
                Entry::Row(_, inner) => self.row(cell, Some(inner), depth + 1)?,
                Entry::Rows(_, inner) if document.is_array(cell) => self.list(cell, Some(inner), depth + 1)?,
                _ => self.value(cell, depth + 1)?,
            }
            self.out.push(',');
        }
        close(&mut self.out, '}');
        cells.next().map_or(Ok(()), |_| Err(NotTheForm))
    }
}

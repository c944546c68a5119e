//! Aligned tables without their padding and rules. Cells stay apart, and an empty one stays visible.

mod aligned;
mod listing;
mod proof;
mod ruled;
mod sheet;
#[cfg(test)]
mod tests;

use crate::text::split_line;

/// Lines of other text, such as titles and row counts, that may come before the first table.
const MAX_PREAMBLE_LINES: usize = 8;

/// The smaller form of a text that is mostly tables, or `None` if it is not or would gain too little.
pub(crate) fn pack(text: &str) -> Option<String> {
    let mut form = listing::pack(text).filter(|form| listing::proves(text, form)).or_else(|| pack_tables(text))?;
    if !text.ends_with('\n') && form.ends_with('\n') {
        form.pop();
    }
    // Alignment is given up only for a twentieth of the size.
    (form.len() + text.len() / 20 < text.len()).then_some(form)
}

fn pack_tables(mut text: &str) -> Option<String> {
    let mut out = String::new();
    let (mut table_lines, mut other_lines) = (0, 0);
    // A table that fails late has been read in vain, which may happen only a few times over.
    let mut look_ahead = 4 * text.len();
    while let Some((line, rest)) = split_line(text) {
        if let Some(table) = ruled::read(text, &mut look_ahead).or_else(|| aligned::read(text, &mut look_ahead)) {
            table_lines += table.rows + 1;
            out.push_str(&table.form);
            text = table.rest;
        } else {
            other_lines += usize::from(!line.is_empty());
            if other_lines > MAX_PREAMBLE_LINES + table_lines || line.starts_with("```") {
                return None;
            }
            out.extend([line, "\n"]);
            text = rest;
        }
    }
    (table_lines > other_lines).then_some(out)
}

/// A table in its lossless form, and the text after it.
struct Table<'a> {
    form: String,
    rows: usize,
    rest: &'a str,
}

impl<'a> Table<'a> {
    /// Writes the cells that were found in `text` before `rest`, if they can be read back.
    fn proven(sheet: sheet::Sheet, shape: proof::Shape, text: &str, rest: &'a str) -> Option<Self> {
        let (rows, mut form) = (sheet.rows(), String::new());
        sheet.write(&mut form);
        proof::proves(&text[..text.len() - rest.len()], &form, shape).then_some(Self { form, rows, rest })
    }
}

/// An omission's marker can stand among rows, and is not one.
fn is_marker(line: &str) -> bool {
    line.starts_with("[… ")
}

/// A cell without its padding. Blanks before text are kept, as they may show a tree; those before a number align it.
fn unpad(cell: &str) -> &str {
    let text = cell.trim_ascii();
    if is_value(text) { text } else { cell.trim_ascii_end() }
}

/// Whether a cell is a number or stands in for one, so that blanks before it only align it.
fn is_value(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '.', '$', '<', '(']).starts_with(|first: char| first.is_ascii_digit())
        || ["", "-", "NULL", "NaN", "true", "false"].contains(&text)
}

/// The first word of `text`, and the text after it.
fn split_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_ascii_start();
    (!text.is_empty()).then(|| text.split_at(text.bytes().position(|byte| byte == b' ').unwrap_or(text.len())))
}

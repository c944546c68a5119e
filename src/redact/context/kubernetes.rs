//! The values of a Kubernetes Secret, whatever their names, in YAML and in JSON.

use std::ops::Range;

use super::layout::{Line, ends_line};
use super::value::Value;
use crate::redact::bytes::{Bytes, is_name, is_quote};
use crate::redact::hit::Form;
use crate::redact::look::look;
use crate::redact::scan::Scan;

const RULE: &str = "kubernetes-secret";

/// `at` is the word `Secret`, which may be the value of a `kind`.
pub(super) fn at_kind(scan: &mut Scan, at: usize) -> Option<()> {
    let text = scan.text;
    let label_end = text.back(at, 8, |byte| is_quote(byte) || b": ".contains(&byte));
    (text.word_before(label_end) == b"kind" && at >= scan.manifests_read).then_some(())?;
    if text.at(label_end) == b'"' {
        json(scan, label_end - "\"kind".len());
    } else {
        yaml(scan, label_end - "kind".len());
    }
    Some(())
}

fn mask(scan: &mut Scan, range: Range<usize>) {
    let value = &scan.text[range.clone()];
    // A URL or a path is a value like any other here; a template's slot is not.
    let is_location = value.holds("://") && !value.holds("{{") && !value.holds("${");
    if look(value).is_ok() || is_location {
        scan.found_as(range, RULE, Form::Text);
    }
}

fn yaml(scan: &mut Scan, kind: usize) -> Option<()> {
    let text = scan.text;
    let own = Line::around(text, kind).filter(|line| line.content == kind)?;
    let is_outside = |line: &Line| !line.is_empty(text) && (line.indent < own.indent || text.has(line.content, "--"));
    let is_next_item = |line: &Line| line.is_item && line.indent == own.indent && own.indent > 1;
    // `kubectl get` sorts the fields, which puts `data` above `kind`.
    let mut first = own;
    while !is_next_item(&first)
        && let Some(above) = first.previous(text).filter(|line| line.start >= scan.manifests_read && !is_outside(line))
    {
        first = above;
    }
    let (mut line, mut data, mut entry_indent) = (first, None, None);
    loop {
        let name_end = text.skip(line.content, 256, |byte| is_name(byte) || is_quote(byte));
        let name = &text[line.content..name_end];
        if line.is_empty(text) || text.at(line.content) == b'#' {
        } else if line.indent == own.indent {
            (data, entry_indent) = ((name == b"data" || name == b"stringData").then_some(line.start), None);
        } else if data.is_some() && line.indent > *entry_indent.get_or_insert(line.indent) {
            if !text.has(line.content, "----") {
                mask(scan, line.content..text.line_end(line.content));
            }
        } else if data.is_some() && text.at(name_end) == b':' {
            let at = text.skip_blanks(name_end + 1);
            let value = Value::read(text, at);
            let is_whole = value.quoted || ends_line(text, value.after());
            mask(scan, if is_whole { value.range } else { at..text.line_end(at) });
        }
        scan.manifests_read = text.line_end(line.content);
        let Some(next) = line.next(text) else {
            scan.still_open(own.start);
            return None;
        };
        let is_next_kind = next.start > own.start && next.indent == own.indent && text.has(next.content, "kind:");
        line = Some(next).filter(|next| !is_outside(next) && !is_next_item(next) && !is_next_kind)?;
    }
}

fn json(scan: &mut Scan, kind: usize) {
    let (text, floor) = (scan.text, scan.manifests_read.min(kind));
    if let Some(data) = memchr::memmem::rfind(&text[floor..kind], b"\"data\"") {
        let earlier = scan.hits.len();
        // The field counts only if the same object goes on to the `kind`.
        if !members(scan, floor + data..kind) {
            scan.hits.truncate(earlier);
        }
    }
    if members(scan, kind..text.len()) {
        scan.still_open(kind);
    }
}

/// Masks the data among an object's members, and says whether the object lasts to the end of `range`.
fn members(scan: &mut Scan, range: Range<usize>) -> bool {
    let text = &scan.text[..range.end];
    let (mut at, mut depth, mut in_data) = (range.start, 0, false);
    while at < text.len() {
        scan.manifests_read = at;
        match text[at] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 0 => return false,
            b'}' | b']' => depth -= 1,
            b'"' => {
                let string = Value::read(text, at);
                let is_name = text.at(text.skip_blanks(string.after())) == b':';
                if depth == 0 && is_name {
                    in_data = matches!(&text[string.range.clone()], b"data" | b"stringData");
                } else if depth == 1 && in_data && !is_name && string.quoted {
                    mask(scan, string.range.clone());
                }
                at = string.range.end.max(at);
            }
            _ => {}
        }
        at += 1;
    }
    true
}

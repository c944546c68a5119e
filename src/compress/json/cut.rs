//! Fits JSON into a budget by leaving out items and the middle of long strings. The result is still JSON.

use super::alarms::Alarms;
use super::document::{Child, Children, Document, Value};
use super::parse::parse;
use super::reshape::close;

/// About the size of an omission's marker. Nothing this small is cut.
const MARKER_BYTES: usize = 48;
/// The least room in which a part of a large item still says something.
const MIN_ITEM_BYTES: usize = 400;
/// A list of large items shows parts of this many, rather than all of one.
const MIN_ITEMS: usize = 6;
/// An object of more members is a map, and loses members as an array loses items.
const MAX_RECORD_MEMBERS: usize = 100;
/// A record may take this many times its allowance to keep all its keys: fewer whole items say more than many halves.
const RECORD_OVERDRAFT: usize = 3;
/// Where the search for the largest allowance starts: near the budgets of agents' hosts.
const FIRST_ALLOWANCE: usize = 16 << 10;

/// The most of `text` that `fits`, in the lossless form but for its marked omissions. Leading items and those that
/// report a failure stay first. `line_of` gives the number by which a line of `text`, counted from 0, is fetched.
///
/// `None` means that `text` is not JSON, or that not even its outline fits.
pub(crate) fn cut(text: &str, fits: &dyn Fn(&str) -> bool, line_of: &dyn Fn(usize) -> usize) -> Option<String> {
    let document = parse(text).ok()?;
    if let Ok(restored) = super::restore::restore(&document) {
        // A table cut as plain JSON could lose part of its header. What it stands for has no lines to fetch.
        return search(&parse(&restored).ok()?, "", fits, line_of);
    }
    search(&document, if text.trim().contains('\n') { text } else { "" }, fits, line_of)
}

fn search(
    document: &Document,
    source: &str,
    fits: &dyn Fn(&str) -> bool,
    line_of: &dyn Fn(usize) -> usize,
) -> Option<String> {
    let (alarms, lines) = (Alarms::find(document), line_starts(source, &document.text));
    let attempt = |allowance| {
        let mut cutter = Cutter { document, alarms: &alarms, lines: &lines, line_of, out: String::new() };
        match document.roots().next() {
            Some(root) if !document.is_stream => cutter.value(root.value, allowance, 0),
            _ => cutter.children(document.roots(), allowance, 0),
        }
        let document = parse(&cutter.out).ok()?;
        Some(super::smallest(document)).filter(|form| fits(form))
    };
    // Doubles until an allowance is too large, then halves the gap down to a few percent.
    let (mut best, mut low, mut high) = (None, 0, None);
    let mut allowance = FIRST_ALLOWANCE.min(document.text.len());
    loop {
        match attempt(allowance) {
            Some(form) => (best, low) = (Some(form), allowance),
            None => high = Some(allowance),
        }
        allowance = match high {
            None if low < document.text.len() => 2 * low,
            Some(high) if high - low > (low / 16).max(MARKER_BYTES / 2) => low.midpoint(high),
            _ => return best,
        };
    }
}

/// Where each line of `source` but the first begins in `minified`, which differs from it only in white space.
fn line_starts(source: &str, minified: &str) -> Vec<u32> {
    let (minified, mut at) = (minified.as_bytes(), 0);
    let mut starts = Vec::with_capacity(memchr::memchr_iter(b'\n', source.as_bytes()).count() + 1);
    for line in source.trim_start_matches('\u{feff}').split_inclusive('\n') {
        for byte in line.bytes() {
            at += usize::from(minified.get(at) == Some(&b'\n'));
            at += usize::from(minified.get(at) == Some(&byte));
        }
        starts.push(at as u32);
    }
    starts.pop();
    starts
}

struct Cutter<'a> {
    document: &'a Document<'a>,
    alarms: &'a Alarms,
    lines: &'a [u32],
    line_of: &'a dyn Fn(usize) -> usize,
    out: String,
}

/// A child that stays.
struct Kept {
    index: usize,
    bytes: usize,
}

impl Cutter<'_> {
    fn value(&mut self, value: Value, allowance: usize, depth: usize) {
        let (document, text) = (self.document, self.document.slice(value));
        if text.len() <= allowance.max(2 * MARKER_BYTES) {
            self.out.push_str(text);
        } else if document.is_open(value, depth) {
            self.out.push_str(&text[..1]);
            self.children(document.children(value), allowance, depth + 1);
            close(&mut self.out, if document.is_object(value) { '}' } else { ']' });
        } else {
            // Of a string, the start says what it is and the end how it turned out. Other values cannot be split.
            let room = if text.starts_with('"') { allowance.saturating_sub(MARKER_BYTES).max(MARKER_BYTES) } else { 0 };
            let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
            let head = escape_boundary(inner, room - room / 4);
            let tail = escape_boundary(inner, inner.len() - room / 4);
            self.out.extend(["\"", &inner[..head]]);
            self.marker(value.start, value.end, tail - head, "byte");
            self.out.extend([&inner[tail..], "\""]);
        }
    }

    /// Writes the children that stay, which lie inside `depth` containers, and a marker for each run of the others.
    fn children(&mut self, children: Children, allowance: usize, depth: usize) {
        let (has_keys, separator) = (children.has_keys, if depth == 0 { '\n' } else { ',' });
        let kept = self.choose(children.clone(), allowance);
        let share = fair_share(&kept, allowance);
        let mut kept = kept.iter().map(|kept| kept.index).peekable();
        let mut gap: Option<(Value, usize)> = None;
        for (index, Child { key, value }) in children.enumerate() {
            if kept.next_if_eq(&index).is_none() {
                let (span, count) = gap.get_or_insert((value, 0));
                (span.end, *count) = (value.end, *count + 1);
                continue;
            }
            self.gap(gap.take(), has_keys, separator);
            self.out.extend([key, if has_keys { ":" } else { "" }]);
            self.value(value, share.saturating_sub(key.len()), depth);
            self.out.push(separator);
        }
        self.gap(gap, has_keys, separator);
    }

    /// The children that stay, in order: those with a failure, a stream's last, then the leading ones.
    fn choose(&self, children: Children, allowance: usize) -> Vec<Kept> {
        let is_record = children.has_keys && children.clone().nth(MAX_RECORD_MEMBERS).is_none();
        let least = if is_record { 2 * MARKER_BYTES } else { (allowance / MIN_ITEMS).max(MIN_ITEM_BYTES) };
        let bytes_of = |child: &Child| child.key.len() + child.value.len() + 1;
        let outline = || children.clone().map(|child| bytes_of(&child).min(least)).sum::<usize>();
        if is_record && outline() <= RECORD_OVERDRAFT * allowance {
            return children.enumerate().map(|(index, child)| Kept { index, bytes: bytes_of(&child) }).collect();
        }
        let mut room = allowance.max(least);
        let mut kept = Vec::new();

        // Failures may take three quarters of the room. Each can split a gap, and so needs a marker too.
        let reserve = room / 4;
        for (index, child) in children.clone().enumerate() {
            let is_last_line = self.document.is_stream && child.value.end as usize == self.document.text.len();
            if is_last_line || room > reserve && self.alarms.any_between(child.value.start, child.value.end) {
                room = room.saturating_sub(bytes_of(&child).min(least) + MARKER_BYTES);
                kept.push(Kept { index, bytes: bytes_of(&child) });
            }
        }
        let mut failures = kept.into_iter().peekable();
        let mut kept = Vec::new();
        for (index, child) in children.enumerate() {
            if let Some(failure) = failures.next_if(|failure| failure.index == index) {
                kept.push(failure);
            } else if let Some(left) = room.checked_sub(bytes_of(&child).min(least)) {
                room = left;
                kept.push(Kept { index, bytes: bytes_of(&child) });
            } else {
                break;
            }
        }
        kept.extend(failures);
        kept
    }

    fn gap(&mut self, gap: Option<(Value, usize)>, has_keys: bool, separator: char) {
        let Some((span, count)) = gap else { return };
        self.out.push('"');
        self.marker(span.start, span.end, count, if has_keys { "key" } else { "item" });
        self.out.push_str(if has_keys { "\":null" } else { "\"" });
        self.out.push(separator);
    }

    fn marker(&mut self, start: u32, end: u32, count: usize, unit: &str) {
        let line = |at| (self.line_of)(self.lines.partition_point(|&line| line <= at));
        let place = match (line(start), line(end - 1)) {
            _ if self.lines.is_empty() => String::new(),
            (first, last) if first == last => format!("line {first}: "),
            (first, last) => format!("lines {first}-{last}: "),
        };
        self.out += &format!("[… {place}{count} {unit}{}]", if count == 1 { "" } else { "s" });
    }
}

/// The most bytes that each child may take so that all stay within `allowance`. Small ones leave their rest to others.
fn fair_share(kept: &[Kept], allowance: usize) -> usize {
    let (mut low, mut high) = (0, allowance);
    while low < high {
        let share = low.midpoint(high + 1);
        if kept.iter().map(|kept| kept.bytes.min(share)).sum::<usize>() <= allowance {
            low = share;
        } else {
            high = share - 1;
        }
    }
    low
}

/// The last offset up to `at` that splits neither a character nor an escape of the JSON string `text`.
fn escape_boundary(text: &str, at: usize) -> usize {
    // Two `\uXXXX` may make one character.
    const LONGEST_ESCAPE: usize = 12;
    let (bytes, at) = (text.as_bytes(), text.floor_char_boundary(at));
    if at == text.len() || !bytes[at.saturating_sub(LONGEST_ESCAPE)..at].contains(&b'\\') {
        return at;
    }
    let is_escaped = |at: usize| bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let backslash = bytes[..at].iter().rposition(|&byte| byte == b'\\').unwrap_or(0);
    let start = backslash - usize::from(is_escaped(backslash));
    let is_second_half = matches!(bytes[start..], [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', ..]);
    let first_half = start.checked_sub(6).filter(|&half| bytes[half..].starts_with(b"\\u") && !is_escaped(half));
    first_half.filter(|_| is_second_half).unwrap_or(start)
}

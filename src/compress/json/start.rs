//! The start of a document that `head` or a broken connection has cut short, made smaller without loss.

use super::parse::parse;

/// Stands between the whole items, in their lossless form, and the rest.
const NOTE: [&str; 2] = ["\n[cut short: the last ", " above is added, and the text goes on] "];

/// Items are made a table only if at most one part in this many is left over after the last whole one.
const MAX_REST_SHARE: usize = 3;

/// A comma between two items or members.
#[derive(Clone, Copy)]
struct Comma {
    at: usize,
    depth: usize,
}

/// The lossless form of `text`, if it is JSON that ends too early.
pub(crate) fn pack_start(text: &str) -> Option<String> {
    let (commas, open) = outline(text)?;
    let closed = |comma: &Comma| {
        let (_, open) = outline(&text[..comma.at])?;
        let closers: String = open.chars().rev().collect();
        Some((parse(&[&text[..comma.at], &closers].concat()).ok()?.text.into_owned(), closers))
    };
    let last = commas.iter().max_by_key(|comma| comma.at).filter(|_| !open.is_empty())?;
    let (whole, closers) = closed(last)?;
    // After the last comma nothing has been checked, so only the line break and the indentation go.
    let minified = [whole.strip_suffix(&closers)?, ",", text[last.at + 1..].trim_ascii_start()].concat();

    let as_table = || {
        let is_late = |comma: &&Comma| (text.len() - comma.at) * MAX_REST_SHARE < text.len();
        let (whole, closers) = closed(commas.iter().filter(is_late).min_by_key(|comma| comma.depth)?)?;
        let rest = minified.strip_prefix(whole.strip_suffix(&closers)?)?;
        let form = [&super::pack(&whole)?, NOTE[0], &closers, NOTE[1], rest].concat();
        (form.len() < minified.len() && proves(&minified, &form)).then_some(form)
    };
    Some(as_table().unwrap_or(minified))
}

/// Whether `form`, read as its note says, gives `minified`.
fn proves(minified: &str, form: &str) -> bool {
    let read = || {
        let (table, noted) = form.split_once(NOTE[0])?;
        let (added, rest) = noted.split_once(NOTE[1])?;
        Some([super::expand(table).ok()?.strip_suffix(added)?, rest].concat())
    };
    read().is_some_and(|read| read == minified)
}

/// The last comma at each depth, and what would close the brackets that are open at the end, the outermost first.
/// `None` means that the first bracket is closed, or that there are too many.
fn outline(text: &str) -> Option<(Vec<Comma>, String)> {
    let (mut commas, mut open) = (Vec::<Comma>::new(), String::new());
    let (mut in_string, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if in_string => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' if open.len() == super::parse::MAX_INDEXED_DEPTH => return None,
            b'{' => open.push('}'),
            b'[' => open.push(']'),
            b'}' | b']' => open.pop().filter(|_| !open.is_empty()).map(drop)?,
            b',' => {
                commas.retain(|comma| comma.depth < open.len());
                commas.push(Comma { at, depth: open.len() });
            }
            _ => {}
        }
    }
    Some((commas, open))
}

//! JSON and NDJSON, made smaller without loss and still JSON.

mod alarms;
mod cut;
mod document;
mod form;
mod parse;
mod plan;
mod reshape;
mod restore;
mod start;
#[cfg(test)]
mod tests;

pub(crate) use cut::cut;
use document::Document;
use parse::{Invalid, parse};
use restore::Refusal;
pub(crate) use start::pack_start;

use crate::Error;
use crate::limits::{MAX_EXPANDED_BYTES, MAX_INPUT_BYTES};

/// The lossless form of one JSON object or array, or a stream of them. `None` means that `text` is neither.
pub(crate) fn pack(text: &str) -> Option<String> {
    if !text.trim_start_matches('\u{feff}').trim_ascii_start().starts_with(['{', '[']) {
        return None;
    }
    let document = parse(text).ok()?;
    if restore::open(&document).is_some() {
        return Some(text.to_owned());
    }
    // `[1] 4242` is a stream of values too, but only by chance.
    let is_data = document.roots().all(|root| document.is_open(root.value, 0));
    (is_data && !document.is_grid).then(|| smallest(document))
}

/// Whether any value in `text` tells of a failure.
pub(crate) fn reports_failure(text: &str) -> bool {
    parse(text).is_ok_and(|document| alarms::Alarms::find(&document).any_between(0, u32::MAX))
}

fn smallest(document: Document) -> String {
    reshape::reshape(&document).filter(|form| proves(&document, form)).unwrap_or_else(|| document.text.into_owned())
}

/// Whether `form` expands to the very bytes of the minified original.
fn proves(original: &Document, form: &str) -> bool {
    parse(form).is_ok_and(|form| restore::restore(&form).is_ok_and(|restored| restored == original.text))
}

/// The original JSON, minified, from its lossless form; of NDJSON or another stream, one value a line.
///
/// JSON that is not in the form comes back minified.
///
/// ```
/// let form = r#"{"tables are arrays of objects":{"cols":["id",{"ok":true}],"rows":[[1],[2.50]]}}"#;
/// assert_eq!(toolweir::compress::expand(form)?, r#"[{"id":1,"ok":true},{"id":2.50,"ok":true}]"#);
/// # Ok::<(), toolweir::Error>(())
/// ```
pub fn expand(text: &str) -> Result<String, Error> {
    if text.len() > MAX_INPUT_BYTES {
        return Err(Error::TooLarge { limit: MAX_INPUT_BYTES });
    }
    let document = parse(text).map_err(|Invalid(at)| Error::InvalidJson(describe(text, at)))?;
    match restore::restore(&document) {
        Ok(original) => Ok(original),
        Err(Refusal::NotTheForm) => Ok(document.text.into_owned()),
        Err(Refusal::TooLarge) => Err(Error::ExpansionTooLarge { limit: MAX_EXPANDED_BYTES }),
    }
}

fn describe(text: &str, at: usize) -> String {
    if at >= text.trim_end().len() {
        return "it ends too early".into();
    }
    let before = &text[..text.floor_char_boundary(at)];
    let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
    format!("unexpected character at line {}, column {column}", before.matches('\n').count() + 1)
}

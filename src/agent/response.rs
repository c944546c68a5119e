//! Masks and shrinks a tool's response, whichever agent it is for, and keeps its shape.

use std::sync::Arc;

use super::Extraction;
use super::aside::Aside;
use crate::Weir;
use crate::alias::Alias;
use crate::compress::pipeline::{Processed, process, reduction};
use crate::compress::{Action, CompressOptions, CompressResult, Kind, SkipReason};
use crate::host::Link;
use crate::json::Node;
use crate::redact::{Finding, Redacted, Redaction, masks_in};

/// What the model gets for one call.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CallReport {
    /// The results for all texts of the response, as one. `original_tokens` counts only what the host would have
    /// sent. A response of unknown shape has no text here, and no tokens.
    pub result: CompressResult,
    /// The redacted original of each text that was made smaller.
    pub originals: Vec<Arc<Redacted<'static>>>,
    /// The texts that `result.compressed` joins, in order.
    pub(crate) pieces: Vec<Piece>,
    /// What the model gets beside those, which is only masked.
    pub(crate) aside: Option<Aside>,
    /// How many tokens a command has fetched back among its other output.
    pub(crate) fetched_tokens: Option<usize>,
}

/// One text of a response.
#[derive(Debug, Clone)]
pub(crate) struct Piece {
    /// How many lines the model gets of it.
    pub lines: usize,
    pub first_line: Option<usize>,
    pub alias: Option<Alias>,
    /// Its place among the report's originals, if it was made smaller.
    pub original: Option<usize>,
}

impl CallReport {
    fn of(result: CompressResult) -> Self {
        Self { result, originals: Vec::new(), pieces: Vec::new(), aside: None, fetched_tokens: None }
    }
}

/// A response after its way through the weir.
pub(crate) struct Checked {
    /// The response as JSON text. `report.result.action` says whether it changed.
    pub json: String,
    pub report: CallReport,
}

/// Masks the strings of a response in place.
pub(crate) fn mask(weir: &Weir, response: String) -> Checked {
    let result = CompressResult::unexamined(String::new(), "shape", SkipReason::NoCompressor);
    mask_rest(weir, response, CallReport::of(result))
}

/// Shrinks the extracted texts, if there are any, and masks the strings around them.
pub(crate) async fn shrink(
    weir: &Weir,
    link: &Link<'static>,
    extraction: Extraction,
    options: &CompressOptions,
) -> Checked {
    shrink_each(weir, link, extraction, std::slice::from_ref(options)).await
}

/// The same with options for each text. The last serve for any further ones.
pub(crate) async fn shrink_each(
    weir: &Weir,
    link: &Link<'static>,
    mut extraction: Extraction,
    options: &[CompressOptions],
) -> Checked {
    let (mut texts, mut originals, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
    let (first_line, mut merged, mut fetched) = (extraction.first_line, None, None);
    for (at, text) in std::mem::take(&mut extraction.texts).into_iter().enumerate() {
        let options = &options[at.min(options.len() - 1)];
        let Processed { mut result, original, fetched_tokens } = process(weir, link, text.into(), options).await;
        result.redactions.iter_mut().for_each(|finding| finding.line += first_line.map_or(0, |first| first - 1));
        let lines = memchr::memchr_iter(b'\n', result.compressed.as_bytes()).count() + 1;
        let place = original.as_ref().map(|_| originals.len());
        pieces.push(Piece { lines, first_line, alias: result.alias, original: place });
        texts.push(std::mem::take(&mut result.compressed));
        originals.extend(original);
        fetched = fetched.or(fetched_tokens);
        merged = Some(match merged {
            Some(merged) => merge(merged, result),
            None => result,
        });
    }
    let Some(merged) = merged else { return mask(weir, extraction.into_response()) };
    let json = extraction.filled(texts.iter().map(String::as_str));
    let result = CompressResult { compressed: texts.join("\n"), ..merged };
    mask_rest(weir, json, CallReport { result, originals, pieces, aside: None, fetched_tokens: fetched })
}

/// The same for texts that stand for structured values: in JSON, all that is under a credential's key goes first.
pub(crate) async fn shrink_structured(
    weir: &Weir,
    link: &Link<'static>,
    mut extraction: Extraction,
    options: &CompressOptions,
) -> Checked {
    let mut findings = Vec::new();
    for text in extraction.texts.iter_mut().filter(|text| Node::parse(text).is_ok()) {
        let masked = weir.redactor().json(text);
        findings.extend(masked.findings);
        *text = masked.text.into_inner().into_owned();
    }
    shrink(weir, link, extraction, options).await.after(findings)
}

impl Checked {
    /// Also counts what was masked before the texts were taken out.
    pub fn after(mut self, findings: Vec<Finding>) -> Self {
        if !findings.is_empty() {
            self.report.result.action = Action::Compressed;
            self.report.result.redactions.extend(findings);
        }
        self
    }
}

/// Also masks what only a key further out gives away, as in `{"secrets": {"db": …}}`. A client ignores a replacement
/// whose types differ from the tool's schema, so unless `is_free_form`, a number or a flag does not become a mask.
pub(crate) fn mask_by_keys(weir: &Weir, mut checked: Checked, is_free_form: bool) -> Checked {
    if checked.json.starts_with('"') {
        return checked;
    }
    let Redaction { text: masked, findings } = weir.redactor().json(&checked.json);
    if findings.is_empty() {
        return checked;
    }
    let mut leaves = Leaves { is_free_form, taken: 0 };
    checked.json = leaves.merge(Node(&masked), Node(&checked.json), 0);
    if leaves.taken > 0 {
        checked.report.result.redactions.extend(findings.into_iter().take(leaves.taken));
        checked.report.result.action = Action::Compressed;
    }
    checked
}

/// Takes masked leaves over into the value that they were made from, and counts them.
struct Leaves {
    is_free_form: bool,
    taken: usize,
}

impl Leaves {
    /// Deeper values are taken whole, which bounds the recursion and the number of passes.
    const MAX_DEPTH: usize = 24;

    fn merge(&mut self, masked: Node, original: Node, depth: usize) -> String {
        // A mask that names its rule says more than a bare one.
        let is_mask = masks_in(original.0).first() == Some(&(1..original.0.len() - 1));
        let is_leaf = !original.0.starts_with(['{', '[']);
        if masked.0 == original.0 || is_mask || (is_leaf && !self.is_free_form && !original.0.starts_with('"')) {
            return original.0.into();
        }
        if is_leaf || depth == Self::MAX_DEPTH {
            self.taken += 1;
            return masked.0.into();
        }
        let (mut json, mut copied) = (String::new(), 0);
        for (new, old) in masked.children().into_iter().zip(original.children()) {
            let range = old.range_in(original.0);
            json.extend([&original.0[copied..range.start], &self.merge(new, old, depth + 1)]);
            copied = range.end;
        }
        json + &original.0[copied..]
    }
}

fn mask_rest(weir: &Weir, json: String, mut report: CallReport) -> Checked {
    let masked = weir.redactor().json_strings(&json);
    if *masked.text == *json {
        return Checked { json, report };
    }
    report.result.redactions.extend(masked.findings);
    report.result.action = Action::Compressed;
    Checked { json: masked.text.into_inner().into_owned(), report }
}

/// Sums two results. The larger text's gives the description.
fn merge(mut first: CompressResult, mut second: CompressResult) -> CompressResult {
    let mut redactions = std::mem::take(&mut first.redactions);
    redactions.append(&mut second.redactions);
    let (main, other) = if first.original_tokens >= second.original_tokens { (first, second) } else { (second, first) };
    let original_tokens = main.original_tokens + other.original_tokens;
    let compressed_tokens = main.compressed_tokens + other.compressed_tokens;
    CompressResult {
        action: if other.action == Action::Compressed { other.action } else { main.action },
        skip_reason: other.skip_reason.and(main.skip_reason),
        detected: if [main.detected, Kind::Unknown].contains(&other.detected) { main.detected } else { Kind::Mixed },
        lossless: main.lossless && other.lossless,
        alias: main.alias.or(other.alias),
        original_tokens,
        compressed_tokens,
        reduction: reduction(original_tokens, compressed_tokens),
        redactions,
        ..main
    }
}

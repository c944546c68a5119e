//! Masks and shrinks a tool's response, whichever agent it is for, and keeps its shape.

use std::sync::Arc;

use super::Extraction;
use crate::Weir;
use crate::compress::pipeline::{Processed, process, reduction};
use crate::compress::{Action, CompressOptions, CompressResult, Kind, SkipReason};
use crate::host::Link;
use crate::json::Node;
use crate::redact::{Redacted, Redaction, masks_in};

/// What the model gets for one call.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CallReport {
    /// The results for all texts of the response, as one. `original_tokens` counts only what the host would have
    /// sent. A response of unknown shape has no text here, and no tokens.
    pub result: CompressResult,
    /// The redacted original of each text that was made smaller.
    pub originals: Vec<Arc<Redacted<'static>>>,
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
    mask_rest(weir, response, CallReport { result, originals: Vec::new() })
}

/// Shrinks the extracted texts, if there are any, and masks the strings around them.
pub(crate) async fn shrink(
    weir: &Weir,
    link: &Link<'static>,
    mut extraction: Extraction,
    options: &CompressOptions,
) -> Checked {
    let (mut texts, mut originals, mut merged) = (Vec::new(), Vec::new(), None);
    for text in std::mem::take(&mut extraction.texts) {
        let Processed { mut result, original } = process(weir, link, text.into(), options).await;
        texts.push(std::mem::take(&mut result.compressed));
        originals.extend(original);
        merged = Some(match merged {
            Some(merged) => merge(merged, result),
            None => result,
        });
    }
    let Some(merged) = merged else { return mask(weir, extraction.into_response()) };
    let json = extraction.filled(texts.iter().map(String::as_str));
    let result = CompressResult { compressed: texts.join("\n"), ..merged };
    mask_rest(weir, json, CallReport { result, originals })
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
    let mut checked = shrink(weir, link, extraction, options).await;
    if !findings.is_empty() {
        checked.report.result.action = Action::Compressed;
        checked.report.result.redactions.extend(findings);
    }
    checked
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

//! Masks in a session: with tags, with the values that it has learned, and with an eye on the files that a call shows.
//!
//! The redactor does the masking. This gets it the key, the session's memory and the files, and hands back what it
//! has learned.

mod paths;
mod project;
mod sight;

pub(crate) use paths::absolute;
pub(crate) use sight::Sight;

use crate::Weir;
use crate::agent::response::CallReport;
use crate::compress::pipeline::concealed;
use crate::host::{Answer, Link, Need};
use crate::redact::Finding;
use crate::session::Held;

/// What a model without hooks is told of masks, in the get tool's description: that is in its context once.
#[cfg(any(feature = "js", feature = "embedded"))]
pub(crate) const TOOL_NOTICE: &str = "In any result, [REDACTED:kind#tag] masks a credential, which cannot be fetched; \
    equal tags mean equal values. Keep masks out of your calls: edit around them, and move a value with cp, sed or `source`.";

/// One call's masking. Without a session that is kept, or without a key, both of its weirs are the plain one.
#[derive(Clone)]
pub(crate) struct Masking {
    /// For what the model is shown.
    pub shown: Weir,
    /// For what is recorded.
    pub kept: Weir,
    /// A key that the host will not have again, which the session has to keep.
    passing_key: Option<String>,
    /// The folder that the session began in.
    root: Option<String>,
}

impl Masking {
    pub fn plain(weir: &Weir) -> Self {
        Self { shown: weir.clone(), kept: weir.clone(), passing_key: None, root: None }
    }

    pub async fn open(weir: &Weir, link: &Link<'_>, held: &Held) -> Self {
        if !weir.config().redaction || !held.is_kept() || held.key.is_empty() {
            return Self::plain(weir);
        }
        let values = &held.session.memory.values;
        let (key, lasts) = match &values.key {
            Some(key) => (key.clone(), false),
            None => match link.ask(Need::MaskKey).await {
                Answer::Text(key) if !key.is_empty() => (key, true),
                Answer::PassingKey(key) if !key.is_empty() => (key, false),
                _ => return Self::plain(weir),
            },
        };
        let redactor = weir.redactor().in_session(&key, &values.sealed);
        let kept = weir.with_redactor(redactor.for_keeping());
        Self {
            shown: weir.with_redactor(redactor),
            kept,
            passing_key: Some(key).filter(|_| !lasts),
            root: held.session.memory.recap.root.clone(),
        }
    }

    /// Has the session remember what was learned.
    pub fn close(&self, held: &mut Held) {
        let values = &mut held.session.memory.values;
        // Another process may have given the session a key of its own meanwhile.
        if values.key.is_some() && values.key != self.passing_key {
            return;
        }
        if let Some(sealed) = self.shown.redactor().remembered(&values.sealed) {
            (values.sealed, values.key) = (sealed, self.passing_key.clone());
        }
    }

    /// Masks in a copy of `report` the values that only the model may see, if there are any, and gives those too.
    pub fn for_journal(&self, report: &CallReport) -> Option<(CallReport, Vec<Finding>)> {
        let (mut report, mut left) = (self.shown.redactor().has_left_any().then(|| report.clone())?, Vec::new());
        for text in report.aside.iter_mut().map(|aside| &mut aside.text).chain([&mut report.result.compressed]) {
            let masked = self.kept.redactor().text(std::mem::take(text));
            *text = masked.text.into_inner().into_owned();
            left.extend(masked.findings);
        }
        report.originals.iter_mut().for_each(|original| *original = concealed(&self.shown, original));
        Some((report, left))
    }

    /// What the model is told of masks, once in a context. `old_text` is its editing tool's name for what to replace.
    pub fn notice(turns_back: bool, old_text: &str) -> String {
        if !turns_back {
            return format!(
                "[REDACTED:…] masks a credential; the real value is still in its source. Never write a mask to a file \
                 or use one in a command: edit around it, with an {old_text} that leaves it out."
            );
        }
        format!(
            "[REDACTED:kind#tag] masks a credential; the real value is still in its source, and equal tags mean equal \
             values. A mask never matches in an {old_text}: edit around it, or write the whole file with its masks as \
             they are, and they turn back into the values. In another file or a command a mask is refused: use cp, sed \
             or `source` there."
        )
    }
}

//! Masks the text in an event that was made elsewhere.

use super::{Block, Diff, Event, LineKind, Phase, Report, Start};
use crate::limits::{MAX_BLOCK_BYTES, MAX_DETAIL_BYTES, MAX_SUMMARY_BYTES};
use crate::redact::{Redactor, is_credential_key};
use crate::text::bounded_text;

const MASK: &str = "[REDACTED]";

impl Event {
    /// Masks every text in the event again, and keeps each within its limit.
    pub fn redact(&mut self, redactor: &Redactor) {
        let mut short = vec![&mut self.operation];
        short.extend(&mut self.group_token);
        let detail = match &mut self.phase {
            Phase::Start(start) => {
                let Start { extension, symbol, label, phrase, argument_summary, group_head, agent_id, .. } = start;
                let texts = [extension, symbol, label, phrase, argument_summary, group_head, agent_id];
                short.extend(texts.into_iter().flatten().chain(&mut start.resources));
                start.detail.as_mut()
            }
            Phase::Content(blocks) => {
                blocks.iter_mut().for_each(|block| block.redact(redactor));
                None
            }
            Phase::Terminal(terminal) => {
                short.extend(terminal.summary.iter_mut().chain(&mut terminal.subagent_id));
                terminal.diffs.iter_mut().for_each(|diff| diff.redact(redactor));
                terminal.report.iter_mut().for_each(|report| report.redact(redactor));
                terminal.detail.as_mut()
            }
        };
        detail.into_iter().for_each(|text| mask(redactor, text, MAX_DETAIL_BYTES));
        short.into_iter().for_each(|text| mask(redactor, text, MAX_SUMMARY_BYTES));
        self.fit();
    }
}

impl Block {
    pub(super) fn redact(&mut self, redactor: &Redactor) {
        let mask_text = |text: &mut String| mask(redactor, text, MAX_BLOCK_BYTES);
        match self {
            Self::Heading { text } | Self::Text { text } | Self::Markdown { text } | Self::Diff { text } => {
                mask_text(text)
            }
            Self::Code { text, language } => {
                mask_text(text);
                language.iter_mut().for_each(|language| mask(redactor, language, MAX_SUMMARY_BYTES));
            }
            Self::Table { columns, rows } => {
                let secret: Vec<bool> = columns.iter().map(|title| is_credential_key(title)).collect();
                for row in rows {
                    // In a table of names and values, the name is the key.
                    let named = matches!(&row[..], [name, _] if is_credential_key(name));
                    for (index, cell) in row.iter_mut().enumerate() {
                        let is_secret = secret.get(index) == Some(&true) || (named && index == 1);
                        if is_secret && !cell.is_empty() { *cell = MASK.into() } else { mask_text(cell) }
                    }
                }
                columns.iter_mut().for_each(mask_text);
            }
        }
    }
}

impl Diff {
    /// Masks the old and the new text each as a whole, so that a secret of several lines is seen as one.
    fn redact(&mut self, redactor: &Redactor) {
        mask(redactor, &mut self.path, MAX_SUMMARY_BYTES);
        for other_side in [LineKind::Addition, LineKind::Deletion] {
            let mut side: Vec<_> = self.lines.iter_mut().filter(|line| line.kind != other_side).collect();
            let text: String = side.iter().map(|line| line.text.replace('\n', " ") + "\n").collect();
            let masked = redactor.text(&*text);
            if masked.findings.is_empty() {
                continue;
            }
            self.is_redacted = true;
            let mut masked = masked.text.split('\n');
            for line in &mut side {
                line.text = bounded_text(masked.next().unwrap_or_default(), MAX_SUMMARY_BYTES).into_owned();
            }
        }
    }
}

impl Report {
    fn redact(&mut self, redactor: &Redactor) {
        let names = [&mut self.strategy, &mut self.gate.klass, &mut self.gate.signal];
        let rules = self.findings.iter_mut().map(|finding| &mut finding.rule);
        names.into_iter().chain(rules).for_each(|name| mask(redactor, name, MAX_SUMMARY_BYTES));
    }
}

fn mask(redactor: &Redactor, text: &mut String, limit: usize) {
    *text = redactor.bounded(text, limit);
}

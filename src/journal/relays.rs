//! Makes one call of two records: toolweir's own, of `get`, `run`, `compress` or the proxy, and that of the hook which saw
//! the agent's call around it. The hook knows best what the model got, and the other what there was before.

use std::mem::take;

use super::{Timeline, prints};
use crate::activity::{Fetched, Report};

/// Clocks agree, but a hook may not know when its call began, and a client takes a while to start it.
const SLACK_MS: u64 = 60_000;

/// Far more calls than end while one runs.
const OPEN_PRINTS: usize = 256;

impl Timeline {
    /// Matches the print of the call at `index`, which has just ended, or keeps it for the record that is still to come.
    pub(super) fn add_print(&mut self, print: String, index: usize) {
        let is_of_hook = |at: usize| self.row(at).scope.is_some();
        // A call's duration leaves out the wait for the user's approval.
        let end = |at: usize| self.extras[at].facts.at;
        let pair = |other: usize| if is_of_hook(index) { (index, other) } else { (other, index) };
        let is_near = |other: usize| {
            let (outer, inner) = pair(other);
            is_of_hook(other) != is_of_hook(index)
                && self.row(inner).started_at <= end(outer)
                && self.row(outer).started_at <= end(inner).saturating_add(SLACK_MS)
        };
        let find =
            |fits: &dyn Fn(&str) -> bool| self.prints.iter().rposition(|(other, at)| fits(other) && is_near(*at));
        let found = find(&|other| other == print)
            .or_else(|| find(&|other| is_of_hook(index) && prints::are_akin(&print, other)));
        match found.map(|at| (at, pair(self.prints[at].1))) {
            Some((at, (outer, inner))) => {
                self.prints.remove(at);
                self.absorb(outer, inner);
            }
            None => self.prints.push_back((print, index)),
        }
        if self.prints.len() > OPEN_PRINTS {
            self.prints.pop_front();
        }
    }

    fn absorb(&mut self, outer: usize, inner: usize) {
        self.extras[inner].is_hidden = true;
        self.sessions[self.extras[inner].session].calls -= 1;
        self.charge(inner, -1);
        let (own, secrets) = (self.row(inner).report.clone(), take(&mut self.rows.row_mut(inner).secrets));
        let (row, is_piped) = (self.rows.row_mut(outer), self.extras[outer].facts.is_piped.is_some());
        secrets.into_iter().for_each(|secret| secret.add_to(&mut row.secrets));
        let (Some(own), Some(report)) = (own, &mut row.report) else { return };
        report.masks = report.masks.saturating_add(own.masks);
        if let Some(fetched) = own.fetched.filter(|_| report.fetched.is_none()) {
            report.fetched = Some(Fetched { tokens: fetched.tokens.min(report.tokens_after), ..fetched });
            return self.charge(outer, 1);
        }
        // A client may send a result's structured content, and not the text that the proxy has made smaller.
        let is_other_text =
            row.extension.is_some() && report.tokens_before.abs_diff(own.tokens_after) > own.tokens_after / 8 + 8;
        if own.skip_reason.is_some() || is_piped || is_other_text {
            return;
        }
        let tokens_before = report.tokens_before.saturating_sub(own.tokens_after).saturating_add(own.tokens_before);
        let (is_first, lossless) = (report.skip_reason.is_some(), report.lossless && own.lossless);
        let Report { tokens_after, masks, fetched, .. } = *report;
        *report = Report {
            tokens_before,
            tokens_after,
            masks,
            fetched,
            lossless,
            ..if is_first { own } else { report.clone() }
        };
        if is_first {
            let (alias, inner) = (report.alias, take(&mut self.extras[inner].facts));
            let facts = &mut self.extras[outer].facts;
            match facts.parts.first_mut().filter(|_| inner.parts.is_empty()) {
                Some(part) => (part.alias, part.original) = (alias, inner.original),
                None => (facts.original, facts.parts) = (inner.original, inner.parts),
            }
            self.note_aliases(outer);
        }
    }
}

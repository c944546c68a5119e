//! What the savings come to on a provider's bill. A result is paid for once as it enters the prompt cache, and again at
//! each later step of the model, until its history is compacted. docs/journal.md gives these assumptions.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Timeline, Totals};
use crate::activity::Row;
use crate::text::estimate_tokens;

/// Prices, in hundredths of an input token's: writing to the cache, and reading from it.
const WRITE: i64 = 125;
const READ: i64 = 10;

/// What a request holds beside results: the system prompt, the tools, and the talk so far.
const OTHER_TOKENS: i64 = 20_000;

/// The call that a model writes to fetch, at five times the price of input.
const FETCH_CALL: i64 = 80 * 500;

/// The get tool's definition, which stands in every request.
const TOOL_TOKENS: i64 = 250;

/// Costs and savings, in input tokens at their list price.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bill {
    /// What the results would have cost without toolweir.
    pub without: i64,
    /// What was saved of that, before any fetch.
    pub saved: i64,
    /// What fetches have cost: their text, and a step of the model for each.
    pub fetches: i64,
    /// What toolweir adds: its get tool's definition, and `<context>` blocks.
    pub added: i64,
    /// Saved, less fetches, less added. It may be negative.
    pub net: i64,
}

/// One model's history between two compactions.
#[derive(Default)]
struct Window<'a> {
    /// The turn and the step of its latest call.
    at: (&'a str, &'a str),
    /// The tokens in it, each under the part of the bill that they count for.
    held: Bill,
}

impl Bill {
    fn add(&mut self, tokens: Self, price: i64) {
        let sum = |own: &mut i64, tokens: i64| *own = own.saturating_add(tokens.saturating_mul(price));
        sum(&mut self.without, tokens.without);
        sum(&mut self.saved, tokens.saved);
        sum(&mut self.fetches, tokens.fetches);
        sum(&mut self.added, tokens.added);
    }
}

impl Timeline {
    /// The bill of the calls at these indices, which are in order.
    pub(super) fn bill(&self, calls: &[usize]) -> Bill {
        let (mut bill, mut places, mut windows) = (Bill::default(), BTreeMap::new(), Vec::<Window>::new());
        for &index in calls {
            let (row, session) = (self.row(index), self.extras[index].session);
            let mut tokens = tokens_of(row);
            // Of a call outside any session, nothing is known but that its result was read.
            let Some((turn, rest)) = row.scope.as_ref().and_then(|scope| scope.split_once('/')) else {
                bill.add(tokens, 100);
                continue;
            };
            let contexts = &self.sessions[session].contexts;
            let begun =
                contexts.iter().rposition(|context| context.at <= row.started_at).filter(|_| row.agent_id.is_none());
            let at = *places.entry(format!("{session} {begun:?} {:?}", row.agent_id)).or_insert(windows.len());
            if at == windows.len() {
                let block = begun.and_then(|at| contexts[at].block.as_deref()).unwrap_or_default();
                tokens.added = TOOL_TOKENS + estimate_tokens(block) as i64;
                windows.push(Window::default());
            }
            // A subagent's calls share one scope, so each counts as a step. A turn's answer is one too.
            let (window, step) = (&mut windows[at], (turn, rest.split('/').next().unwrap_or_default()));
            let steps = i64::from(window.at != step || row.agent_id.is_some()) + i64::from(window.at.0 != turn);
            bill.add(window.held, READ * steps);
            if tokens.fetches > 0 {
                let Bill { without, saved, fetches, .. } = window.held;
                bill.fetches =
                    bill.fetches.saturating_add((OTHER_TOKENS + without - saved + fetches) * READ + FETCH_CALL);
            }
            bill.add(tokens, WRITE);
            window.held.add(tokens, 1);
            window.at = step;
        }
        let [without, saved, fetches, added] =
            [bill.without, bill.saved, bill.fetches, bill.added].map(|sum| sum / 100);
        Bill { without, saved, fetches, added, net: saved - fetches - added }
    }
}

fn tokens_of(row: &Row) -> Bill {
    let mut totals = Totals::default();
    totals.add_call(row);
    let fetches = super::timeline::fetched(row).map_or(0, |fetched| fetched.tokens.into());
    Bill { without: totals.tokens_before as i64, saved: totals.tokens_saved, fetches, ..Bill::default() }
}

//! What the user's own filters say of each row.

use super::formats::Role;
use super::plan::{Fate, Plan};
use super::rows::TextRows;
use super::sign::{self, Sign};
use super::{render, runs, stretches};
use crate::settings::ReadyFilter;

/// A pattern reads only this much of a line, which bounds its time.
const MAX_BYTES: usize = 2000;

/// What a filter wants for a row. Keeping wins over folding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wish {
    None,
    Fold,
    Keep,
}

/// The wish for each row, or nothing if no pattern fits any.
pub(crate) fn wishes(rows: &TextRows, filters: &[&ReadyFilter]) -> Vec<Wish> {
    // A project's file must not hide the lines of a diff, or of any other file that the output quotes.
    let mut quoted = Plan::new(rows);
    stretches::pin_quoted(rows, &mut quoted);
    let wish = |row: usize| {
        let line = rows.get(row);
        let start = &line[..line.floor_char_boundary(MAX_BYTES)];
        let is_news = || sign::of(line) >= Sign::Error || runs::role(line) == Some(Role::Summary);
        let folds = |filter: &&ReadyFilter| {
            filter.fold.iter().any(|pattern| pattern.is_match(start)) && (filter.folds_errors || !is_news())
        };
        if filters.iter().flat_map(|filter| &filter.keep).any(|pattern| pattern.is_match(start)) {
            Wish::Keep
        } else if quoted.fates[row] == Fate::Open && filters.iter().any(folds) {
            Wish::Fold
        } else {
            Wish::None
        }
    };
    let wishes: Vec<Wish> = (0..rows.len()).filter(|_| rows.are_lines()).map(wish).collect();
    if wishes.iter().all(|&wish| wish == Wish::None) { Vec::new() } else { wishes }
}

/// Has the last word on what the compressors have planned. The last line stays, as it does for them.
pub(super) fn mark(rows: &TextRows, plan: &mut Plan, wishes: &[Wish]) {
    let last = (0..rows.len()).rfind(|&row| !rows.is_blank(row));
    for (row, wish) in wishes.iter().enumerate() {
        match wish {
            Wish::Fold if Some(row) != last && plan.fates[row] != Fate::Passed => plan.fates[row] = Fate::Filtered,
            Wish::Keep => plan.restore(row),
            _ => {}
        }
    }
    plan.packed.retain(|stretch| wishes[stretch.rows.clone()].iter().all(|&wish| wish == Wish::None));
    render::settle(rows, plan);
    let fates = &plan.fates;
    plan.packed.retain(|stretch| fates[stretch.rows.clone()].iter().all(|fate| fate.stays()));
}

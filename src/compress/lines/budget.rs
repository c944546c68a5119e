//! Cuts any text to a budget. Rows are ranked, and taken in the order of their rank until the room is used.

use std::ops::Range;

use super::plan::{Fate, Plan};
use super::rank::Ranking;
use super::sign::Sign;
use super::{Reading, clip, render, repeats, stretches};
use crate::compress::{CompressOptions, Kind, regroup};
use crate::text::estimate_tokens;

/// The whole of a budget, in the unit that costs are counted in.
const FULL: u64 = 1 << 30;

/// A cut aims at the middle of one of these. Characters are exact, and tokens leave room for the error in an estimate.
const GOOD_USE_OF_CHARS: Range<u64> = FULL / 100 * 97..FULL;
const GOOD_USE_OF_TOKENS: Range<u64> = FULL / 100 * 90..FULL / 100 * 97;
const MAX_ATTEMPTS: usize = 10;

/// No line takes more than this share of the room, unless there are fewer lines than that. One may take more, if it is
/// among the few that are worth most.
const LINE_SHARES: usize = 8;
const SHARES_OF_BEST: usize = 3;
const BEST_ROWS: usize = 12;
const MIN_WIDTH: usize = 40;

/// Stands in for a marker while rows are chosen.
const TYPICAL_MARKER: &str = "[… lines 1000-2000: cut to fit]\n";

/// What is left when not even one marker fits.
const BARE_MARKER: &str = "[…]";

/// The limits that a caller set.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    max_tokens: Option<usize>,
    max_chars: Option<usize>,
    preview_chars: Option<usize>,
    footer: &'a str,
}

impl<'a> Budget<'a> {
    pub fn new(options: &CompressOptions, footer: &'a str) -> Self {
        Self {
            max_tokens: options.max_tokens,
            max_chars: options.max_chars,
            preview_chars: options.preview_chars,
            footer,
        }
    }

    /// The budget for a text that has to be cut. Only errors are worth more than the preview that it replaces.
    pub fn for_cut(self, holds_errors: impl FnOnce() -> bool) -> Self {
        Self { max_chars: self.preview_chars.filter(|_| !holds_errors()).or(self.max_chars), ..self }
    }

    /// Whether a text fits as it is.
    pub fn holds(&self, text: &str) -> bool {
        // No unit of either kind is less than a byte, and no UTF-16 unit more than three.
        self.max_chars.is_none_or(|max| text.len() <= max || (text.len() / 3 <= max && utf16_len(text) <= max))
            && self.max_tokens.is_none_or(|max| text.len() <= max || estimate_tokens(text) <= max)
    }

    /// Whether a text fits with the footer under it.
    pub fn holds_with_footer(&self, text: &str) -> bool {
        (self.max_chars.is_none() && self.max_tokens.is_none())
            || (self.holds(text) && self.holds(&self.with_footer(text)))
    }

    fn with_footer(&self, text: &str) -> String {
        [text, if text.ends_with('\n') { "" } else { "\n" }, self.footer].concat()
    }

    /// The share of the tighter limit that a text takes, out of [`FULL`].
    fn cost(&self, text: &str) -> u64 {
        let share = |used: usize, max: usize| (used as u64 * FULL).div_ceil(max.max(1) as u64);
        let chars = self.max_chars.map_or(0, |max| share(utf16_len(text), max));
        chars.max(self.max_tokens.map_or(0, |max| share(estimate_tokens(text), max)))
    }

    /// About how many bytes `room` stands for.
    fn bytes(&self, room: u64) -> usize {
        const BYTES_PER_TOKEN: u64 = 3;
        let by_tokens = self.max_tokens.map_or(u64::MAX, |max| (max as u64).saturating_mul(BYTES_PER_TOKEN));
        let bytes = by_tokens.min(self.max_chars.map_or(u64::MAX, |max| max as u64));
        (bytes.saturating_mul(room) / FULL).min(u64::from(u32::MAX)) as usize
    }
}

fn utf16_len(text: &str) -> usize {
    text.bytes().map(|byte| usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xF0)).sum()
}

/// The most of a reading that fits `budget` together with the footer.
pub(crate) fn cut(mut reading: Reading, budget: &Budget) -> String {
    // A location in a marker cannot be ranked, so its line comes back to compete with the others.
    for echo in std::mem::take(&mut reading.plan.echoes) {
        reading.plan.restore(echo.row as usize);
    }
    // So does a block that stands above, where it may be cut.
    let blocks = std::mem::take(&mut reading.plan.repeats);
    let has_repeats = !blocks.is_empty();
    blocks.into_iter().for_each(|(block, _)| reading.plan.fates[block].fill(Fate::Open));
    let ranking = Ranking::new(&reading);
    let budget = &budget.for_cut(|| ranking.holds_errors(&reading));
    let cutter = Cutter { reading: &reading, budget, ranking, has_repeats };
    let good_use = if budget.max_tokens.is_some() { GOOD_USE_OF_TOKENS } else { GOOD_USE_OF_CHARS };
    let target = good_use.start.midpoint(good_use.end);
    let (mut fitting, mut too_much) = (0, u64::MAX);
    let mut room = target.saturating_sub(budget.cost(budget.footer));
    let mut best = None;
    for _ in 0..MAX_ATTEMPTS {
        let text = cutter.attempt(room);
        let used = budget.cost(&budget.with_footer(&text)).max(1);
        if used < good_use.end {
            (fitting, best) = (room, Some(text));
        } else {
            too_much = room;
        }
        if good_use.contains(&used) {
            break;
        }
        let guess = (room.saturating_mul(target >> 20) / (used >> 20).max(1)).min(FULL << 10);
        room = if too_much == u64::MAX || (best.is_none() && used > FULL * 2) {
            guess
        } else {
            fitting.midpoint(too_much).max(guess.min(too_much / 10 * 9))
        };
    }
    best.or_else(|| Some(cutter.attempt(0)).filter(|text| budget.holds_with_footer(text))).unwrap_or(BARE_MARKER.into())
}

struct Cutter<'a> {
    reading: &'a Reading<'a>,
    budget: &'a Budget<'a>,
    ranking: Ranking,
    /// Whether a block may be kept twice.
    has_repeats: bool,
}

/// How many bytes of a line are shown.
#[derive(Clone, Copy)]
struct Widths {
    usual: usize,
    /// The row that gets more, and how many.
    best: Option<(usize, usize)>,
}

impl Widths {
    fn of(self, row: usize) -> usize {
        self.best.filter(|&(best, _)| best == row).map_or(self.usual, |(_, width)| width)
    }
}

impl Cutter<'_> {
    fn widths(&self, room: u64) -> Widths {
        let (rows, bytes) = (self.reading.rows, self.budget.bytes(room));
        let within = |share: usize| share.saturating_sub(clip::OVERHEAD).max(share / 2).max(MIN_WIDTH);
        let usual = within(bytes / rows.len().max(1)).max(bytes / LINE_SHARES);
        let best =
            self.ranking.order.iter().take(BEST_ROWS).map(|&row| row as usize).find(|&row| rows.get(row).len() > usual);
        // It may also have all that the other rows leave.
        let left_by_others = |row: usize| bytes.saturating_sub(rows.span(0..rows.len()).len() - rows.get(row).len());
        Widths {
            usual,
            best: best.map(|row| (row, within(left_by_others(row).max(bytes / SHARES_OF_BEST)).max(usual))),
        }
    }

    /// The text of the rows that fit in `room`.
    fn attempt(&self, room: u64) -> String {
        let Reading { rows, plan: base, kind, .. } = self.reading;
        let width = self.widths(room);
        let notes = base.notes.iter().map(|(row, note)| (*row, clip::note(note, width.usual))).collect();
        let mut plan = Plan { notes, again: base.again.clone(), ..Plan::new(rows) };
        for (row, fate) in plan.fates.iter_mut().enumerate() {
            *fate = match base.fates[row] {
                fate if !fate.stays() => fate,
                _ if self.ranking.signs[row] >= Sign::Mention => Fate::ErrorOverBudget,
                _ => Fate::OverBudget,
            };
        }
        self.choose(&mut plan, room, width);
        if self.has_repeats {
            repeats::mark_blocks(rows, &mut plan);
        }
        self.close_small_gaps(&mut plan);
        if !base.packed.is_empty() {
            stretches::pack(rows, &mut plan, true);
            plan.packed.retain(|stretch| stretch.rows.clone().all(|row| rows.get(row).len() <= width.of(row)));
        }
        let text = render::render(rows, &plan, &|out, kept| {
            kept.for_each(|row| {
                clip::write_line(out, rows.span(row..row + 1), rows.lines(row..row + 1), width.of(row))
            });
        });
        let packed = matches!(kind, Kind::Search | Kind::Table).then(|| regroup(&text)).flatten();
        packed.map_or(text, |(_, packed)| packed)
    }

    /// Brings rows back in the order of their rank, each with its companions, until one does not fit.
    fn choose(&self, plan: &mut Plan, room: u64, width: Widths) {
        let Reading { rows, plan: base, .. } = self.reading;
        let marker = self.budget.cost(TYPICAL_MARKER);
        let is_gap = |plan: &Plan, row: usize| plan.fates.get(row).is_some_and(|fate| !fate.stays());
        let gaps_beside =
            |plan: &Plan, row: usize| u64::from(is_gap(plan, row.wrapping_sub(1))) + u64::from(is_gap(plan, row + 1));
        let mut used = marker;
        for row in self.ranking.order.iter().map(|&row| row as usize) {
            if !is_gap(plan, row) || (rows.is_blank(row) && gaps_beside(plan, row) == 2) {
                continue;
            }
            for row in self.ranking.companions(rows, row).into_iter().flatten().chain([row]) {
                if !is_gap(plan, row) {
                    continue;
                }
                // A row between two gaps splits one marker in two, and a row that closes a gap removes one.
                used = (used + self.cost(plan, row, width.of(row)) + gaps_beside(plan, row) * marker)
                    .saturating_sub(marker);
                if used > room {
                    return;
                }
                plan.fates[row] = base.fates[row];
            }
        }
    }

    /// What a row costs, with the note under it.
    fn cost(&self, plan: &Plan, row: usize, width: usize) -> u64 {
        let mut text = String::new();
        clip::write_line(&mut text, self.reading.rows.span(row..row + 1), (row, row), width);
        if let Ok(note) = plan.notes.binary_search_by_key(&row, |(anchor, _)| *anchor) {
            text.push_str(&plan.notes[note].1);
        }
        self.budget.cost(&text)
    }

    /// Brings back what is shorter than its marker would be.
    fn close_small_gaps(&self, plan: &mut Plan) {
        let mut start = 0;
        while start < plan.fates.len() {
            let run = start..plan.run_end(start);
            start = run.end;
            if self.reading.rows.span(run.clone()).len() < TYPICAL_MARKER.len() {
                run.for_each(|row| plan.restore(row));
            }
        }
    }
}

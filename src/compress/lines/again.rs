//! What an earlier output has shown. A stretch goes only if the same lines stood there in the same order, and a line
//! beside each difference stays, so that whatever is new, has moved or has gone can be seen.

use std::ops::Range;

use super::hash::Index;
use super::plan::{Again, Fate, Plan};
use super::rows::TextRows;
use super::vital;
use crate::compress::shown::Printer;
use crate::compress::{CompressOptions, Kind};
use crate::text::estimate_tokens;

/// Fewer lines are alike by chance, unless they have this many bytes.
const MIN_MATCH: usize = 3;
const MIN_MATCH_BYTES: usize = 120;

/// In a run, a line of this length is a message of its own, and no label for the next.
const MAX_LABEL_BYTES: usize = 100;

/// A line is tried at this many of its latest places, which keeps the work linear.
const MAX_PLACES: usize = 48;

/// About what a marker costs, and what the first one for an earlier output costs beside its name. A stretch has to save
/// more than that: a text full of holes is hard to read.
const MARKER_TOKENS: usize = 22;

/// The lines of all earlier outputs, one output after another.
#[derive(Default)]
struct Past {
    /// A line that is no longer spelt out anywhere has no fingerprint, and matches nothing.
    prints: Vec<Option<u64>>,
    /// Where each output ends.
    ends: Vec<usize>,
    latest: Index,
    /// For each place, the one before it with the same line.
    previous: Vec<Option<u32>>,
}

/// Lines of the new text that stood in an earlier output.
struct Match {
    output: usize,
    length: usize,
    is_its_start: bool,
}

impl Past {
    fn add(&mut self, prints: &mut dyn Iterator<Item = Option<u64>>) {
        for print in prints {
            self.previous.push(print.and_then(|print| self.latest.get(print)).map(|place| place as u32));
            print.map(|print| self.latest.set(print, self.prints.len()));
            self.prints.push(print);
        }
        self.ends.push(self.prints.len());
    }

    /// The longest match for the start of `lines`, and of equal ones the latest.
    fn longest(&self, lines: &[(usize, u64)]) -> Option<Match> {
        let before = |place: &usize| self.previous[*place].map(|place| place as usize);
        let places = std::iter::successors(self.latest.get(lines[0].1), before).take(MAX_PLACES);
        let matches = places.map(|place| {
            let output = self.ends.partition_point(|&end| end <= place);
            let (start, end) = (output.checked_sub(1).map_or(0, |before| self.ends[before]), self.ends[output]);
            let length =
                self.prints[place..end].iter().zip(lines).take_while(|(old, new)| **old == Some(new.1)).count();
            Match { output, length, is_its_start: place == start }
        });
        matches.reduce(|best, other| if other.length > best.length { other } else { best })
    }
}

/// Marks what the reader has been shown, among the rows that would stay. A row that `is_wanted` stays in any case.
/// `written` has the same rows with their margin, as they are remembered.
pub(super) fn mark(
    [rows, written]: [&TextRows; 2],
    plan: &mut Plan,
    kind: Kind,
    options: &CompressOptions,
    is_wanted: &dyn Fn(usize) -> bool,
) {
    let Some(outputs) = options.shown.outputs().filter(|_| rows.are_lines() && rows.len() == written.len()) else {
        return;
    };
    let (mut past, spelt_out) = (Past::default(), options.shown.spelt_out());
    for output in outputs {
        past.add(&mut output.lines().map(|line| spelt_out.get(line.print).map(|_| line.print)));
    }
    // A command may print a text that it holds itself.
    let command = TextRows::new(options.command.as_deref().unwrap_or_default());
    let printer = Printer::new(&command, options);
    past.add(&mut (0..command.len()).filter(|&row| !command.is_blank(row)).map(|row| Some(printer.of(row))));

    let printer = Printer::new(written, options);
    let staying = (0..rows.len()).filter(|&row| plan.fates[row].stays() && !written.is_blank(row));
    let lines: Vec<(usize, u64)> = staying.map(|row| (row, printer.of(row))).collect();
    let mut sources = match_all(&past, rows, &lines, matches!(kind, Kind::Test | Kind::Build));
    if sources.iter().all(Option::is_none) {
        return;
    }
    let is_quoted = |row: usize| sources[row] == Some(outputs.len());
    let mut stays = vital::rows(rows, &|row| sources[row].is_none() && plan.fates[row].stays() && !rows.is_blank(row));
    for &(row, _) in &lines {
        stays[row] = (stays[row] && !is_quoted(row)) || is_wanted(row);
    }
    let last = lines.last().map(|&(row, _)| row);
    plan.notes.iter().map(|(row, _)| *row).chain(last).for_each(|row| stays[row] = true);
    (0..rows.len()).filter(|&row| stays[row]).for_each(|row| sources[row] = None);
    spare_packed(rows, plan, &mut sources);

    for stretch in lines.chunk_by(|one, next| sources[one.0] == sources[next.0]) {
        let (first, last) = (stretch[0].0, stretch[stretch.len() - 1].0);
        let Some(source) = sources[first] else { continue };
        let name = outputs.get(source).map_or("the command", |output| &output.name);
        let is_named = plan.again.last().is_some_and(|before| before.source == source);
        let end = last + 1 + (last + 1..rows.len()).take_while(|&row| rows.is_blank(row)).count();
        if pays(rows, plan, first..end, if is_named { "" } else { name }) {
            plan.fates[first..end].iter_mut().filter(|fate| fate.stays()).for_each(|fate| *fate = Fate::Shown);
            let skips_timings = stretch.iter().any(|&(row, _)| printer.skips_timing(row));
            plan.again.push(Again { rows: first..end, source, name: name.into(), skips_timings });
        }
    }
    let fates = &plan.fates;
    plan.packed.retain(|stretch| fates[stretch.rows.clone()].iter().all(|fate| fate.stays()));
}

/// For each row, the earlier output that it can be left to.
///
/// A run of tests or a build shows its failures and totals in any case, and needs less beside them: the line above what is
/// new, and the line below where something has only gone.
fn match_all(past: &Past, rows: &TextRows, lines: &[(usize, u64)], is_run: bool) -> Vec<Option<usize>> {
    let mut sources = vec![None; rows.len()];
    let length = |&(row, _): &(usize, u64)| rows.get(row).trim_ascii().len();
    let (mut at, mut open_end) = (0, None);
    while at < lines.len() {
        let is_sure = |found: &Match| {
            found.length >= MIN_MATCH
                || lines[at..at + found.length].iter().map(length).sum::<usize>() >= MIN_MATCH_BYTES
        };
        let Some(found) = past.longest(&lines[at..]).filter(is_sure) else {
            at += 1;
            continue;
        };
        let end = at + found.length;
        let shows_first = if is_run { open_end == Some(at) } else { !(at == 0 && found.is_its_start) };
        let shows_last = !(is_run && length(&lines[end - 1]) > MAX_LABEL_BYTES);
        let inner = lines[at + usize::from(shows_first)..end].iter().rev().skip(shows_last.into());
        inner.for_each(|&(row, _)| sources[row] = Some(found.output));
        (at, open_end) = (end, (!shows_last).then_some(end));
    }
    sources
}

/// A stretch with a lossless form of its own loses that if any of it goes, so most of it has to.
fn spare_packed(rows: &TextRows, plan: &Plan, sources: &mut [Option<usize>]) {
    for stretch in &plan.packed {
        let left = stretch.rows.clone().filter(|&row| sources[row].is_none()).map(|row| rows.get(row).len());
        if left.sum::<usize>() * 2 > stretch.text.len() {
            sources[stretch.rows.clone()].fill(None);
        }
    }
}

/// Whether leaving out `stretch` saves more than it adds in markers.
fn pays(rows: &TextRows, plan: &Plan, stretch: Range<usize>, name: &str) -> bool {
    let near = stretch.start.saturating_sub(1)..rows.len().min(stretch.end + 1);
    let has_marker = plan.fates[near].iter().any(|fate| !fate.stays());
    let cost = estimate_tokens(name) + if has_marker { MARKER_TOKENS / 3 } else { MARKER_TOKENS };
    let mut saved = 0;
    stretch.filter(|&row| plan.fates[row].stays()).any(|row| {
        saved += estimate_tokens(rows.span(row..row + 1));
        saved > cost
    })
}

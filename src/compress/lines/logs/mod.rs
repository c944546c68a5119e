//! Logs: records are grouped by template, and each group is reduced to its first, its last and its unusual ones.

mod head;
mod ids;
mod slot;
mod template;
mod token;

use std::ops::Range;

use self::head::Opening;
use self::slot::{MAX_KNOWN_SHAPES, Slot};
use self::template::Message;
use super::alarm::{self, Alarm};
use super::hash::{self, Index};
use super::pattern::matches_any;
use super::plan::{Fate, Plan};
use super::rows::TextRows;

/// A template with no more records than this is shown in full: routine ones, warnings, errors, and lines with no mark
/// of a log but that they repeat.
const SHOWN_ROUTINE: u32 = 3;
const SHOWN_WARNINGS: u32 = 6;
const SHOWN_ERRORS: u32 = 12;
const SHOWN_UNMARKED: u32 = 20;

/// In a long log, a routine template is still rare with one record in this many rows, as a few restarts are.
const ROWS_PER_RARE: u32 = 50;

/// Of more warnings or errors of one template, this many come first.
const FIRST_ALARMS: u32 = 3;

/// A template's count is stated when it has this many records.
const MIN_COUNTED: u32 = 10;

/// Bounds on the tables. The records of a template that finds no room all stay.
const MAX_GROUPS: usize = 1 << 14;
const MAX_SLOTS: usize = 1 << 14;

const NO_GROUP: u16 = u16::MAX;

/// The records of one template.
struct Group {
    count: u32,
    /// With no more records than this, all stay.
    shown: u32,
    alarm: Alarm,
    /// The last row of the first record, and the first row of the last.
    first_end: usize,
    last: usize,
    slots: Range<usize>,
}

/// What is known about a text beside its content.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The command reads a log, so any line can be a record.
    pub known_log: bool,
    /// It is a test run, where a line with an error may name a failing test and lines may be what a test compared.
    pub in_tests: bool,
}

/// Whether a line bears the mark of a log: a time, a level or a request.
pub(crate) fn is_record(line: &str) -> bool {
    level_of_record(line).is_some()
}

/// Whether a word names a level, such as `INFO`.
pub(crate) fn is_level(word: &str) -> bool {
    head::level(word.as_bytes()).is_some()
}

/// The alarm of a line that bears the mark of a log, by its level and its status and not by its words.
pub(super) fn level_of_record(line: &str) -> Option<Alarm> {
    let head = head::parse(line, false).filter(|head| head.opening != Opening::Word)?;
    let mut message = Message::default();
    message.read(&head, false).then_some(message.level)
}

/// Marks the records that say nothing new. Returns how many rows are in records that bear the mark of a log.
pub(super) fn mark(rows: &TextRows, plan: &mut Plan, context: Context) -> usize {
    let mut clusters = Clusters::new(rows.len(), context);
    let (mut current, mut next) = (Message::default(), Message::default());
    let mut open: Option<(usize, Opening)> = None;
    let (mut marked_rows, mut call_end) = (0, 0);
    for row in 0..=rows.len() {
        if row < call_end {
            continue;
        }
        let is_free = |row: usize| matches!(plan.fates.get(row), Some(Fate::Open | Fate::Failure));
        let call = context.in_tests.then(|| console_call(rows, row)).flatten().filter(|&end| (row..end).all(is_free));
        let is_call = call.is_some();
        let (is_free, known_log) = (is_free(row), context.known_log || is_call);
        // Under a real record, an unmarked line is part of it, as the lines of a traceback are.
        let in_record = open.is_some_and(|(_, opening)| opening != Opening::Word);
        let text = if is_call { rows.get(row + 1).trim_ascii() } else { head_text(rows, row) };
        let head = is_free.then(|| head::parse(text, known_log)).flatten();
        let head = head.filter(|head| is_call || !(in_record && head.opening == Opening::Word));
        let head = head.filter(|head| next.read(head, known_log) && !(next.continues && open.is_some()));
        let ends =
            head.is_some() || !is_free || row == call_end || (!in_record && !rows.get(row).starts_with([' ', '\t']));
        if let Some((start, opening)) = open.take_if(|_| ends) {
            clusters.add(rows, start..row, opening, &current);
            marked_rows += if opening == Opening::Word { 0 } else { row - start };
        }
        if let Some(head) = head {
            std::mem::swap(&mut current, &mut next);
            open = Some((row, head.opening));
            call_end = call.unwrap_or(call_end);
        }
    }
    clusters.fold(rows, plan);
    marked_rows
}

/// The line at `row`. .NET's console logger gives the level and the source one line, and the message the next.
fn head_text<'a>(rows: &TextRows<'a>, row: usize) -> &'a str {
    let line = rows.get(row);
    let is_split = line.ends_with(']') && matches_any(&["info: *[~]"], line) && rows.get(row + 1).starts_with("  ");
    if is_split { rows.span(row..row + 2).trim_ascii_end() } else { line }
}

/// Where the record at `row` ends, if it is Jest's: `console.log`, a message, and its place between blank lines.
fn console_call(rows: &TextRows, row: usize) -> Option<usize> {
    let is_call = matches!(rows.get(row).trim_ascii_start(), "console.log" | "console.info" | "console.debug");
    let end = is_call.then(|| (row + 3..rows.len()).find(|&below| !matches_any(&[" at *"], rows.get(below))))??;
    (end > row + 3 && rows.is_blank(row + 2) && rows.is_blank(end)).then_some(end + 1)
}

struct Clusters {
    context: Context,
    by_template: Index,
    groups: Vec<Group>,
    slots: Vec<Slot>,
    known_shapes: Index,
    /// For each known shape: its slot, the first record that had it there, and whether it came back.
    new_shapes: Vec<(usize, usize, bool)>,
    /// The group of each row that is in one.
    group_of: Vec<u16>,
    /// Whether a row is a record's first, and if so whether the record must stay.
    stays: Vec<Option<bool>>,
}

impl Clusters {
    fn new(rows: usize, context: Context) -> Self {
        Self {
            context,
            by_template: Index::default(),
            groups: Vec::new(),
            slots: Vec::new(),
            known_shapes: Index::default(),
            new_shapes: Vec::new(),
            group_of: vec![NO_GROUP; rows],
            stays: vec![None; rows],
        }
    }

    fn add(&mut self, rows: &TextRows, record: Range<usize>, opening: Opening, message: &Message) {
        let (mut template, mut alarm) = (message.template, message.alarm);
        if record.len() > 1 && head_text(rows, record.start).len() < rows.span(record.clone()).trim_ascii_end().len() {
            // Tracebacks are alike whatever ids they name. Any other text under a record is data, and must be equal.
            let is_call = console_call(rows, record.start) == Some(record.end);
            let rest = rows.span(record.start + 1 + usize::from(is_call)..record.end);
            alarm = alarm.max(alarm::of(rest));
            template =
                hash::mix(template, if alarm == Alarm::Calm { hash::of(rest) } else { hash::without_numbers(rest) });
        }
        if alarm != Alarm::Calm {
            template = message.values.iter().fold(template, |template, value| hash::mix(template, value.shape));
        }
        let Some(shown) = self.shown(opening, alarm) else { return };
        let Some(index) = self.by_template.get(template).or_else(|| self.open_group(template, message.values.len()))
        else {
            return;
        };
        let group = &mut self.groups[index];
        if group.count == 0 {
            (group.shown, group.alarm, group.first_end) = (shown, alarm, record.end - 1);
        }
        (group.count, group.last) = (group.count + 1, record.start);
        let mut stays = group.count <= if alarm == Alarm::Calm { 1 } else { FIRST_ALARMS };
        for (position, value) in group.slots.clone().zip(&message.values) {
            let slot = &mut self.slots[position];
            slot.add(value, record.start);
            if slot.last_shape.replace(value.shape) != Some(value.shape) && slot.shapes < MAX_KNOWN_SHAPES {
                let shape = hash::mix(hash::mix(0, position as u64), value.shape);
                if let Some(known) = self.known_shapes.get(shape) {
                    slot.recurring_shapes += usize::from(!std::mem::replace(&mut self.new_shapes[known].2, true));
                } else {
                    slot.shapes += 1;
                    match self.known_shapes.set(shape, self.new_shapes.len()) {
                        true => self.new_shapes.push((position, record.start, false)),
                        false => stays = true,
                    }
                }
            }
        }
        self.stays[record.start] = Some(stays);
        self.group_of[record].fill(index as u16);
    }

    /// How many records of a sort are shown in full. `None` means all.
    fn shown(&self, opening: Opening, alarm: Alarm) -> Option<u32> {
        let in_tests = self.context.in_tests;
        let is_doubtful = in_tests || opening == Opening::Word;
        match alarm {
            // With no time, errors that differ in a number may be a list of distinct failures.
            Alarm::Error if in_tests || opening != Opening::Time => None,
            _ if is_doubtful => Some(SHOWN_UNMARKED),
            Alarm::Error => Some(SHOWN_ERRORS),
            Alarm::Warning => Some(SHOWN_WARNINGS),
            Alarm::Calm => Some((self.stays.len() as u32 / ROWS_PER_RARE).clamp(SHOWN_ROUTINE, SHOWN_WARNINGS)),
        }
    }

    fn open_group(&mut self, template: u64, values: usize) -> Option<usize> {
        let (index, slots) = (self.groups.len(), self.slots.len()..self.slots.len() + values);
        if index == MAX_GROUPS || slots.end > MAX_SLOTS {
            return None;
        }
        self.slots.resize(slots.end, Slot::default());
        self.groups.push(Group { count: 0, shown: 0, alarm: Alarm::Calm, first_end: 0, last: 0, slots });
        self.by_template.set(template, index);
        Some(index)
    }

    fn fold(mut self, rows: &TextRows, plan: &mut Plan) {
        for &(slot, record, recurs) in &self.new_shapes {
            if self.slots[slot].shows_shape(recurs) {
                self.stays[record] = Some(true);
            }
        }
        for group in &self.groups {
            for slot in &self.slots[group.slots.clone()] {
                slot.unusual(group.alarm != Alarm::Calm, &mut |record| self.stays[record as usize] = Some(true));
            }
        }
        let mut goes = false;
        for (row, &index) in self.group_of.iter().enumerate() {
            let Some(group) = self.groups.get(usize::from(index)) else { continue };
            let mut fate = Fate::Filler;
            if let Some(stays) = self.stays[row] {
                goes = !stays && group.count > group.shown && row != group.last;
                fate = [Fate::Routine, Fate::RepeatedWarning, Fate::RepeatedError][group.alarm as usize];
            }
            if goes {
                plan.fates[row] = fate;
            } else if group.count > group.shown {
                plan.fates[row] = Fate::Pinned;
            }
        }
        let errors = self.folded_errors(rows, plan);
        for (group, errors) in self.groups.iter().zip(errors) {
            if group.count > group.shown && group.count >= MIN_COUNTED {
                let ids = ids::list(&errors).map(|list| format!(", also with{list}")).unwrap_or_default();
                plan.notes.push((group.first_end, format!("{} like this in all{ids}", group.count)));
            }
        }
    }

    /// For each group, its records if they are errors and too many to show.
    fn folded_errors<'a>(&self, rows: &TextRows<'a>, plan: &Plan) -> Vec<Vec<ids::Record<'a>>> {
        let mut errors: Vec<_> = self.groups.iter().map(|_| Vec::new()).collect();
        for (row, &index) in self.group_of.iter().enumerate().filter(|&(row, _)| self.stays[row].is_some()) {
            let group = &self.groups[usize::from(index)];
            if group.alarm == Alarm::Error && group.count > group.shown {
                let is_inside = |&below: &usize| self.group_of[below] == index && self.stays[below].is_none();
                let end = row + 1 + (row + 1..rows.len()).take_while(is_inside).count();
                let line = rows.get(row);
                let lead = head::parse(line, false).map_or(0, |head| line.len() - head.message.len());
                let record = ids::Record { text: &rows.span(row..end)[lead..], goes: !plan.fates[row].stays() };
                errors[usize::from(index)].push(record);
            }
        }
        errors
    }
}

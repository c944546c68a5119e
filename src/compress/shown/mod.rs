//! What a model has already been shown, as compression sees it: the earlier outputs of commands, each as a list of its
//! lines' fingerprints. The session keeps those, and `lines::again` folds what a new output shares with them.

mod print;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use print::Printer;

use super::lines::{self, Index};
use super::view::View;
use super::{CompressOptions, CompressResult, Kind, hints};
use crate::sort::sort_by;
use crate::text::{exceeds_chars, terminal};

/// How a marker refers to an earlier output, and to the one that the marker before it has named.
pub(super) const SAME_AS: [&str; 2] = ["same as in ", "same as there"];

/// Only this many lines of one output are remembered: more than a client lets through.
const MAX_LINES: usize = 2048;

/// A line is stored as this many digits of six bits: its fingerprint, and whether it was spelt out.
pub(crate) const DIGITS_PER_LINE: usize = 6;
const FIRST_DIGIT: u8 = b'#';

/// What the reader of a text has before it. Only a session makes one that is not empty.
#[derive(Debug, Clone, Default)]
pub struct Shown(Option<Arc<[Earlier]>>);

/// One earlier output.
#[derive(Debug)]
pub(crate) struct Earlier {
    /// What a marker calls it.
    pub name: String,
    /// A digest of the id of the call that printed it.
    pub call: String,
    /// As [`Shown::given`] wrote them.
    pub lines: String,
}

/// An earlier output that a marker refers to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Repeat {
    /// What the marker calls it.
    pub name: String,
    /// In a record, a digest of the model's id for the call that printed it. From a timeline, that call's invocation id.
    pub call: String,
}

/// A line of an earlier output.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub print: u64,
    /// Whether it stood there itself, and not a marker that refers further back.
    is_spelt_out: bool,
}

impl Shown {
    /// `outputs` start with the oldest.
    pub(crate) fn new(outputs: Vec<Earlier>) -> Self {
        Self(Some(outputs.into()))
    }

    /// The earlier outputs, unless the text is not shown in a session that follows them.
    pub(super) fn outputs(&self) -> Option<&[Earlier]> {
        self.0.as_deref()
    }

    /// The earlier outputs that the markers in `result` name.
    pub(crate) fn named_in(&self, result: &CompressResult) -> Vec<Repeat> {
        let outputs = self.outputs().filter(|_| result.strategy.contains("shown")).unwrap_or_default();
        let named = outputs.iter().filter(|output| result.compressed.contains(&[SAME_AS[0], &output.name].concat()));
        named.map(|output| Repeat { name: output.name.clone(), call: output.call.clone() }).collect()
    }

    /// The lines that some earlier output still spells out. Only those may be folded: a chain of markers ends in them.
    pub(super) fn spelt_out(&self) -> Index {
        let mut index = Index::default();
        let lines = self.outputs().unwrap_or_default().iter().flat_map(Earlier::lines);
        for line in lines.filter(|line| line.is_spelt_out) {
            index.set(line.print, 0);
        }
        index
    }

    /// What a session keeps of the lines of `original` that `result` gives the model. It goes by the markers, which
    /// cover exactly what any step has left out.
    pub(crate) fn given(&self, original: &str, result: &CompressResult, options: &CompressOptions) -> String {
        let is_cut_by_client = options.max_chars.is_some_and(|limit| exceeds_chars(&result.compressed, limit));
        let is_cut_inside_lines = result.detected == Kind::Json && result.strategy.contains("budget");
        if is_cut_by_client || is_cut_inside_lines {
            return String::new();
        }
        self.encode(original, &omissions(if result.alias.is_some() { &result.compressed } else { "" }), options)
    }

    /// The same for a text that reaches the model as it is.
    pub(crate) fn given_whole(&self, text: &str, options: &CompressOptions) -> String {
        self.encode(text, &[], options)
    }

    fn encode(&self, original: &str, mut omissions: &[Omission], options: &CompressOptions) -> String {
        if hints::shows_files(options) {
            return String::new();
        }
        let original = original.strip_prefix('\u{feff}').unwrap_or(original);
        let transcript = terminal::transcribe(original, lines::sounds_bad);
        let rows = View::new(original, transcript.as_ref()).rows();
        let (mut digits, spelt_out, printer) = (String::new(), self.spelt_out(), Printer::new(&rows, options));
        for row in (0..rows.len()).filter(|&row| rows.are_lines() && !rows.is_blank(row)) {
            let (number, _) = rows.lines(row..row + 1);
            omissions = &omissions[omissions.iter().take_while(|omission| omission.last < number).count()..];
            let omission = omissions.first().filter(|omission| omission.first <= number);
            if omission.is_some_and(|omission| !omission.refers_back) {
                continue;
            }
            let line = Line { print: printer.of(row), is_spelt_out: omission.is_none() };
            if line.is_spelt_out || spelt_out.get(line.print).is_some() {
                let bits = line.print << 1 | u64::from(line.is_spelt_out);
                digits.extend((0..DIGITS_PER_LINE).map(|place| digit((bits >> (6 * place)) as u8 & 63)));
            }
            if digits.len() >= MAX_LINES * DIGITS_PER_LINE {
                break;
            }
        }
        digits
    }
}

impl Earlier {
    pub(super) fn lines(&self) -> impl Iterator<Item = Line> {
        self.lines.as_bytes().chunks_exact(DIGITS_PER_LINE).map(|digits| {
            let bits = digits.iter().rev().fold(0, |bits, &digit| bits << 6 | u64::from(value(digit)));
            Line { print: bits >> 1, is_spelt_out: bits & 1 == 1 }
        })
    }
}

/// The digits are the characters from `#` on, without the backslash, so that JSON takes them as they are.
fn digit(value: u8) -> char {
    char::from(FIRST_DIGIT + value + u8::from(FIRST_DIGIT + value >= b'\\'))
}

fn value(digit: u8) -> u8 {
    digit.wrapping_sub(FIRST_DIGIT + u8::from(digit > b'\\')) & 63
}

/// The lines of an original that one marker stands for.
struct Omission {
    first: usize,
    last: usize,
    refers_back: bool,
}

fn omissions(result: &str) -> Vec<Omission> {
    let omission = |rest: &str| {
        let marker = rest.lines().next()?;
        let (range, says) = marker.trim_start_matches('s').split_once(':')?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let refers_back = SAME_AS.iter().any(|words| says.contains(words));
        Some(Omission { first: first.trim().parse().ok()?, last: last.trim().parse().ok()?, refers_back })
    };
    let mut omissions: Vec<_> = result.split("[… line").skip(1).filter_map(omission).collect();
    // The tool itself may have printed something like a marker.
    sort_by(&mut omissions, |omission| (omission.first, 0));
    omissions
}

#[test]
fn every_digit_reads_back_and_needs_no_escape() {
    for number in 0..64 {
        assert_eq!(value(digit(number) as u8), number);
        assert!(digit(number).is_ascii_graphic() && !"\"\\".contains(digit(number)));
    }
}

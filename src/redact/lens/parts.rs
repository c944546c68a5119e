//! The credentials of the files that one call shows parts of. They are kept for that call alone.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::redact::bytes::{Bytes, is_alnum};
use crate::redact::hit::Source;
use crate::redact::known::Needles;

/// A value that could turn up by chance is sought with this much of its line on either side.
const CONTEXT_BYTES: usize = 24;
/// A line of fewer bytes says too little to be told from any other.
const MIN_LINE_BYTES: usize = 4;
/// [`Needles`] takes a pass over the text for each that is shorter.
const MIN_NEEDLE_BYTES: usize = 7;

/// How a value was found in its file: by what, and the place of the rule among the session's.
pub(super) type Origin = (Source, u8);

#[derive(Default)]
pub(super) struct Parts {
    /// Each text to seek, with the value's place in it.
    sought: Vec<(String, Range<usize>, Origin)>,
    /// Made when they are first needed.
    needles: Option<Needles>,
    /// The values that are sought with their context. Alone on a line, as `cut` prints them, they are masked too.
    plain: BTreeMap<String, Origin>,
}

impl Parts {
    /// Adds the value at `range` in `file`.
    pub fn add(&mut self, file: &str, range: Range<usize>, is_distinctive: bool, origin: Origin) {
        let (bytes, reach) = (file.as_bytes(), if is_distinctive { 0 } else { CONTEXT_BYTES });
        let start = file.ceil_char_boundary(bytes.back(range.start, reach, |byte| byte != b'\n'));
        let end = file.floor_char_boundary(bytes.skip(range.end, reach, |byte| byte != b'\n'));
        let (before, after) = (file[start..range.start].trim_start(), file[range.end..end].trim_end());
        let (value, has_context) = (&file[range], !before.is_empty() || !after.is_empty());
        let needle = [before, value, after].concat();
        if needle.len() >= MIN_NEEDLE_BYTES && (is_distinctive || has_context) {
            self.sought.push((needle, before.len()..before.len() + value.len(), origin));
            self.needles = None;
        }
        if !is_distinctive && value.len() >= MIN_LINE_BYTES {
            self.plain.insert(value.into(), origin);
        }
    }

    /// Calls `found` with each place of a value.
    pub fn each(&mut self, text: &str, found: &mut dyn FnMut(Range<usize>, Origin)) {
        let (sought, bytes) = (&self.sought, text.as_bytes());
        let needles = self.needles.get_or_insert_with(|| Needles::new(sought.iter().map(|it| it.0.clone()).collect()));
        needles.each(bytes, &mut |range, at| {
            let (needle, value, origin) = &sought[at];
            // `ada,tiger` is not the row that `ada,tigerlily` is.
            if value.end < needle.len() || value.start == 0 || !is_alnum(bytes.at(range.end)) {
                found(range.start + value.start..range.start + value.end, *origin);
            }
        });
        let mut start = 0;
        for line in text.split_inclusive('\n').take_while(|_| !self.plain.is_empty()) {
            if let Some(origin) = self.plain.get(line.trim()) {
                found(start + line.len() - line.trim_start().len()..start + line.trim_end().len(), *origin);
            }
            start += line.len();
        }
    }
}

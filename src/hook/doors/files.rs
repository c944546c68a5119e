//! The files that the client reads by itself: one that it watches since an edit, and a long one whose tokens it has the
//! provider count.

use std::ops::RangeInclusive;

use super::{ALL, Doorkeeper};
use crate::agent::{Call, Decision, Reach, Reply, Tool};

/// A file with one of these in its name may be given a credential at any time.
const TELLING_NAMES: [&str; 4] = [".env", "secret", "credential", "npmrc"];

impl Doorkeeper<'_> {
    /// Cuts a read short if its raw text would be counted, and holds a credential.
    pub(super) async fn before_read(&mut self, call: &Call) -> Reply {
        let Some(path) = &call.path else { return Reply::default() };
        self.doors.forget_unread(self.event.subagent_id(), Some(&self.name(path)));
        let Some(lines) = self.client.lines_read(call) else { return Reply::default() };
        let file = self.read(path).await.unwrap_or_default();
        let (first, count) = (*lines.start(), self.uncounted_lines(&file, &lines));
        let Some(count) = count.filter(|_| self.exposed_in(path, &file, lines).is_some()) else {
            return Reply::default();
        };
        let why = "a longer read would send this file's credentials to the provider unmasked, to count its tokens";
        match self.client.read_fewer(call, count).filter(|_| count > 0) {
            Some(arguments) => {
                let note = format!("toolweir ended the read of {} before line {}: {why}. Go on from there.", self.name(path), first + count);
                Reply { for_model: vec![note], ..Decision::Rewrite(arguments).into() }
            }
            None => {
                Decision::Deny(format!("toolweir refused this read: line {first} is very long, and {why}. Search the file, or print it with a command.")).into()
            }
        }
    }

    /// If these `lines` of `file` are enough to be counted, how many of the first are not.
    fn uncounted_lines(&self, file: &str, lines: &RangeInclusive<usize>) -> Option<usize> {
        let mut chars = 0;
        file.split_inclusive('\n').take(*lines.end()).skip(lines.start().saturating_sub(1)).position(|line| {
            chars += line.encode_utf16().count();
            chars > self.client.uncounted_chars()
        })
    }

    /// Whether a credential could go out when this file changes: in the snippet, or to be counted.
    pub(super) async fn must_not_watch(&self, path: &str) -> bool {
        let (name, is_masked) =
            (path.rsplit(['/', '\\']).next().unwrap_or_default(), self.doors.reach == Reach::Attachments);
        if !is_masked && TELLING_NAMES.iter().any(|word| name.to_ascii_lowercase().contains(word)) {
            return true;
        }
        let file = self.read(path).await.unwrap_or_default();
        match is_masked {
            true => self.uncounted_lines(&file, &ALL).is_some() && self.exposed_in(path, &file, ALL).is_some(),
            // A place for a credential is enough: a user often fills in what the model has left open.
            false => !self.masking.kept.redactor().explain(&file).is_empty(),
        }
    }

    /// Notes an edit that no part of ours inside the client hears of. A subagent has to end the watch itself.
    pub(super) async fn edited(&mut self, call: &Call) -> Option<String> {
        let (path, has_part_inside) = (call.path.as_ref()?, self.doors.reach > Reach::Nothing);
        let subagent = self.event.subagent_id().filter(|_| has_part_inside);
        if subagent.is_none() && (has_part_inside || self.doors.is_watching) || !self.must_not_watch(path).await {
            return None;
        }
        self.doors.is_watching = true;
        let path = self.name(path);
        self.doors.note_unread(subagent?, &path).then(|| request_to_read(&path))
    }

    /// Refuses, once, a call that may change a file which a subagent has not read since its edit.
    pub(super) fn before_change(&mut self, call: &Call) -> Decision {
        if matches!(call.tool, Tool::Edit | Tool::Search | Tool::List) {
            return Decision::Leave;
        }
        match self.doors.forget_unread(self.event.subagent_id(), None).join(" and ") {
            paths if paths.is_empty() => Decision::Leave,
            paths => Decision::Deny(request_to_read(&paths) + " Then make this call again."),
        }
    }
}

fn request_to_read(paths: &str) -> String {
    format!(
        "toolweir: read the first line of {paths} before you run anything. Until then, a change there would be sent to \
         you with its credentials unmasked."
    )
}

//! A lossless form is used only after it has been read back, as a model would read it, and found to give the original.
//!
//! Each format's `proves` function sees the form alone, and states line by line what the original must have been. It
//! shares no state with the writer, so a form that can be misread is refused whatever the cause.

use crate::text::split_line;

/// The lines of an original that no line of the form has accounted for yet. Blank lines are presentation.
pub(super) struct Original<'a>(&'a str);

impl<'a> Original<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// Takes the next line, if `is_meant` accepts it.
    pub fn take_if(&mut self, is_meant: impl FnOnce(&'a str) -> bool) -> bool {
        while let Some((line, rest)) = split_line(self.0) {
            if is_blank(line) {
                self.0 = rest;
                continue;
            }
            let is_taken = is_meant(line);
            self.0 = if is_taken { rest } else { self.0 };
            return is_taken;
        }
        false
    }

    /// Takes the next line, if it is `parts` joined.
    pub fn take(&mut self, parts: &[&str]) -> bool {
        self.take_if(|line| is_joined(line, parts))
    }

    pub fn is_used_up(&self) -> bool {
        is_blank(self.0)
    }
}

/// The lines of a form that are not blank.
pub(super) fn lines(mut form: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        let line;
        (line, form) = split_line(form)?;
        Some(line)
    });
    all.filter(|line| !is_blank(line))
}

/// Whether `text` is `parts` joined.
pub(super) fn is_joined(text: &str, parts: &[&str]) -> bool {
    parts.iter().try_fold(text, |rest, part| rest.strip_prefix(part)) == Some("")
}

/// Whether two texts differ in nothing but their padding.
pub(super) fn has_same_words(one: &str, other: &str) -> bool {
    one.split_ascii_whitespace().eq(other.split_ascii_whitespace())
}

fn is_blank(text: &str) -> bool {
    text.trim_ascii_start().is_empty()
}

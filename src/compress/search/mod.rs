//! Matches, path lists and git's listings, regrouped without loss so that what repeats is stated once.

mod git_log;
mod git_status;
mod grep;
mod paths;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use tree::pack_branches;

use crate::text::split_line;

/// The smaller form of `text`, or `None` if it is none of these formats or would gain too little.
pub(crate) fn pack(text: &str) -> Option<String> {
    // A form that could be taken for such a format again would change in a second pass.
    regroup(text).filter(|form| regroup(form).is_none())
}

/// One format: how it is written, and how that is read back against the original.
struct Format {
    pack: fn(&str) -> Option<String>,
    proves: fn(&str, &str) -> bool,
}

const FORMATS: [Format; 6] = [
    Format { pack: git_log::pack, proves: git_log::proves },
    Format { pack: git_status::pack, proves: git_status::proves },
    Format { pack: grep::pack_numbered, proves: grep::proves_numbered },
    Format { pack: grep::pack_unnumbered, proves: grep::proves_unnumbered },
    Format { pack: paths::pack, proves: paths::proves },
    Format { pack: tree::pack, proves: tree::proves },
];

fn regroup(text: &str) -> Option<String> {
    let proven = |format: &Format| (format.pack)(text).filter(|form| pays(text, form) && (format.proves)(text, form));
    let mut form = FORMATS.iter().find_map(proven)?;
    if !text.ends_with('\n') {
        form.pop();
    }
    Some(form)
}

/// The familiar layout is given up only for a twentieth of the size.
fn pays(text: &str, form: &str) -> bool {
    form.len() + text.len() / 20 < text.len()
}

/// With more groups than this in `text` little repeats, and they would take more memory than the text.
fn max_groups(text: &str) -> usize {
    1024 + text.len() / 32
}

/// Counts the lines that are not of a format, such as a tool's complaints, to give up early on other text.
#[derive(Default)]
struct Census {
    own: usize,
    foreign: usize,
}

impl Census {
    /// `None` once there are too many.
    fn count_foreign(&mut self) -> Option<()> {
        self.foreign += 1;
        (self.foreign <= 6 + self.own / 4).then_some(())
    }

    fn is_convincing(&self) -> bool {
        self.own >= 3 && self.foreign <= 1 + self.own / 4
    }
}

/// The directory that some paths share, if stating it on a line of its own pays.
#[derive(Default)]
struct SharedDirectory<'a> {
    directory: &'a str,
    paths: usize,
}

impl<'a> SharedDirectory<'a> {
    const OPENING: &'static str = "[paths under ";
    /// Short directories stay in place, where a path can be copied whole.
    const MIN_BYTES: usize = 16;
    const MIN_SAVED_BYTES: usize = 120;

    fn add(&mut self, path: &'a str) {
        if self.paths == 0 {
            self.directory = directory_of(path);
        }
        self.paths += 1;
        if !path.starts_with(self.directory) {
            let same = self.directory.bytes().zip(path.bytes()).take_while(|(left, right)| left == right).count();
            self.directory = directory_of(&path[..path.floor_char_boundary(same)]);
        }
    }

    /// Writes the line, if any, and tells how many bytes it takes off each path.
    fn state(&self, out: &mut String) -> usize {
        let bytes = self.directory.len();
        if bytes < Self::MIN_BYTES || bytes.saturating_mul(self.paths - 1) < Self::MIN_SAVED_BYTES {
            return 0;
        }
        out.extend([Self::OPENING, self.directory, "]\n"]);
        bytes
    }

    /// The directory that a form states, or an empty one, and the rest of the form.
    fn read(form: &str) -> (&str, &str) {
        form.strip_prefix(Self::OPENING).and_then(|rest| rest.split_once("]\n")).unwrap_or(("", form))
    }
}

/// `path` up to and with its last separator.
fn directory_of(path: &str) -> &str {
    &path[..path.bytes().rposition(|byte| matches!(byte, b'/' | b'\\')).map_or(0, |at| at + 1)]
}

fn has_extension(path: &str) -> bool {
    let length = path.bytes().rev().take_while(u8::is_ascii_alphanumeric).count();
    let (stem, extension) = path.split_at(path.len() - length);
    stem.ends_with('.') && length <= 12 && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether a would-be path starts with the sign of a diff, which belongs to its line and cannot be stated once for many.
fn has_margin_sign(path: &str) -> bool {
    path.starts_with(['+', '-'])
}

/// `path` without a leading `C:`.
fn without_drive(path: &str) -> &str {
    match path.as_bytes() {
        [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic() => &path[2..],
        _ => path,
    }
}

/// What a would-be path has in it, as a set of bits.
#[derive(Clone, Copy)]
struct Marks(u8);

impl Marks {
    const BLANK: u8 = 1;
    const COLON: u8 = 2;
    const SEPARATOR: u8 = 4;
    const LETTER: u8 = 8;
    /// Far more common in code, patterns and messages than in names.
    const FOREIGN: u8 = 16;

    const OF_BYTE: [u8; 256] = {
        let (mut marks, mut byte) = ([0; 256], 0);
        while byte < 256 {
            marks[byte] = match byte as u8 {
                b' ' => Self::BLANK,
                b':' => Self::COLON,
                b'/' | b'\\' => Self::SEPARATOR,
                b'a'..=b'z' | b'A'..=b'Z' | 0x80.. => Self::LETTER,
                ..b' ' | b'"' | b'<' | b'>' | b'|' | b'*' | b'?' | b';' | b'`' => Self::FOREIGN,
                _ => 0,
            };
            byte += 1;
        }
        marks
    };

    fn of(path: &str) -> Self {
        Self(without_drive(path).bytes().fold(0, |marks, byte| marks | Self::OF_BYTE[usize::from(byte)]))
    }

    fn has(self, any_of: u8) -> bool {
        self.0 & any_of != 0
    }
}

//! The output of grep, rg and git grep, with each file's path as a heading over its lines.
//!
//! A line is only ever split in two, and its second part is copied, so it cannot get another line's number.

use super::{Census, Marks, SharedDirectory, has_extension, has_margin_sign, max_groups, split_line, without_drive};
use crate::compress::proof::{Original, lines};

/// No path that is worth looking for is longer.
const MAX_PATH_BYTES: usize = 512;

pub(super) fn pack_numbered(text: &str) -> Option<String> {
    pack(text, true)
}

pub(super) fn pack_unnumbered(text: &str) -> Option<String> {
    pack(text, false)
}

pub(super) fn proves_numbered(text: &str, form: &str) -> bool {
    proves(text, form, true)
}

pub(super) fn proves_unnumbered(text: &str, form: &str) -> bool {
    proves(text, form, false)
}

/// Reads the form back: a line with lines of a file under it is that file's path, and any other stands for itself.
fn proves(text: &str, form: &str, is_numbered: bool) -> bool {
    let (shared, form) = SharedDirectory::read(form);
    let (mut original, mut lines, mut path) = (Original::new(text), lines(form).peekable(), None);
    // The `:` or `-` that a line of a file had after its path.
    let sign = |line: &str| {
        let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
        [":", "-"].into_iter().find(|sign| rest.starts_with(sign) && (rest.len() < line.len()) == is_numbered)
    };
    while let Some(line) = lines.next() {
        // Without numbers, `--` parts two hunks or is a line of context that holds a dash.
        if line == "--" && original.take(&[line]) {
            continue;
        }
        let is_proven = if let Some((path, sign)) = path.zip(sign(line)) {
            let mut is_of = |path| original.take(&[shared, path, if is_numbered { sign } else { "" }, line]);
            is_of(path) || path.strip_prefix("./").is_some_and(is_of)
        } else {
            path = lines.peek().filter(|&&next| sign(next).is_some() && next != "--").map(|_| line);
            path.is_some() || original.take(&[line])
        };
        if !is_proven {
            return false;
        }
    }
    original.is_used_up()
}

/// Neighbouring lines of one file, or one line of no file if `path` is empty.
struct Group<'a> {
    path: &'a str,
    lines: &'a str,
}

fn pack(text: &str, is_numbered: bool) -> Option<String> {
    let groups = Reader { is_numbered, look_ahead: 4 * text.len() }.groups(text)?;
    let mut shared = SharedDirectory::default();
    groups.iter().filter(|group| !group.path.is_empty()).for_each(|group| shared.add(group.path));

    let mut out = String::with_capacity(text.len());
    let shared_bytes = shared.state(&mut out);
    let (mut heading, start_of_lines) = ("", out.len());
    for Group { path, mut lines } in groups {
        if path.is_empty() && lines.trim_ascii_end() == "--" {
            out.push_str("--\n");
            continue;
        }
        if path != heading {
            if out.len() > start_of_lines && !out.ends_with("\n--\n") && !out.ends_with("\n\n") && lines != "\n" {
                out.push('\n');
            }
            if !path.is_empty() {
                let name = &path[shared_bytes..];
                out.extend([if reads_as_line(name) { "./" } else { "" }, name, "\n"]);
            }
            heading = path;
        }
        // A number is followed by the same `:` or `-` that stood before it.
        let start = path.len() + usize::from(is_numbered && !path.is_empty());
        while let Some((line, rest)) = split_line(lines) {
            out.push_str(&line[start..]);
            out.push('\n');
            lines = rest;
        }
    }
    Some(out)
}

/// Whether a heading or a stray line could be taken for a line of the file above it.
fn reads_as_line(text: &str) -> bool {
    text.trim_start_matches(|character: char| character.is_ascii_digit()).starts_with([':', '-'])
}

struct Reader {
    is_numbered: bool,
    /// How many more bytes may be read ahead, which keeps the time linear.
    look_ahead: usize,
}

/// What follows a path on a line.
struct Tail<'a> {
    is_match: bool,
    /// 0 when lines have no numbers.
    number: u32,
    text: &'a str,
}

impl Reader {
    fn groups<'a>(&mut self, mut text: &'a str) -> Option<Vec<Group<'a>>> {
        let (mut groups, mut census) = (Vec::new(), Census::default());
        let most = max_groups(text);
        let (mut file_like, mut files, mut diagnostics) = (0, 0, 0);
        while let Some((line, mut rest)) = split_line(text) {
            let path = self.context_path(line, rest).or_else(|| self.match_path(line)).unwrap_or("");
            if path.is_empty() {
                match line {
                    "" | "--" => {}
                    _ if reads_as_line(line) && !line.starts_with("---") => return None,
                    _ => census.count_foreign()?,
                }
            } else {
                let mut tail = self.tail(line, path)?;
                loop {
                    census.own += 1;
                    diagnostics += usize::from(is_diagnostic(tail.text));
                    let Some((next, after)) = split_line(rest) else { break };
                    let Some(next) = self.tail(next, path).filter(|next| self.follows(path, &tail, next)) else {
                        break;
                    };
                    (tail, rest) = (next, after);
                }
                files += 1;
                file_like += usize::from(has_extension(path) || path.contains(['/', '\\']));
            }
            groups.push(Group { path, lines: &text[..text.len() - rest.len()] });
            text = rest;
            if diagnostics > 4 + census.own / 2 || groups.len() > most {
                return None;
            }
        }
        (census.is_convincing() && 2 * file_like >= files && 3 * diagnostics < census.own).then_some(groups)
    }

    /// Whether `next` is of the same file, rather than of one whose name goes on with a dash.
    fn follows(&self, path: &str, last: &Tail, next: &Tail) -> bool {
        next.is_match || if self.is_numbered { next.number == last.number + 1 } else { has_extension(path) }
    }

    fn tail<'a>(&self, line: &'a str, path: &str) -> Option<Tail<'a>> {
        let rest = line.strip_prefix(path)?;
        let separator = rest.bytes().next().filter(|byte| matches!(byte, b':' | b'-'))?;
        let (is_match, rest) = (separator == b':', &rest[1..]);
        if !self.is_numbered {
            return Some(Tail { is_match, number: 0, text: rest });
        }
        let digits = rest.bytes().take(9).take_while(u8::is_ascii_digit).count();
        let number = rest[..digits].parse().ok().filter(|_| !rest.starts_with('0'))?;
        (rest.as_bytes().get(digits) == Some(&separator)).then(|| Tail { is_match, number, text: &rest[digits + 1..] })
    }

    /// The path of a matching line.
    fn match_path<'a>(&self, line: &'a str) -> Option<&'a str> {
        let drive = line.len() - without_drive(line).len();
        let head = &line.as_bytes()[drive..line.len().min(MAX_PATH_BYTES)];
        let mut paths = memchr::memchr_iter(b':', head).map(|at| &line[..drive + at]);
        let (path, tail) = paths.find_map(|path| Some((path, self.tail(line, path)?)))?;
        // `10:15:30` is a time.
        let is_time = path.ends_with(|last: char| last.is_ascii_digit())
            && matches!(tail.text.as_bytes(), [b'0'..=b'5', b'0'..=b'9', ..])
            && (10..60).contains(&tail.number);
        // `a.py::test_b` is a test's name.
        let is_name = !self.is_numbered && tail.text.starts_with(':');
        (!is_time && !is_name && self.is_path(path)).then_some(path)
    }

    /// The path of a context line: what comes before a dash, if the lines after it lead up to a match in that file.
    fn context_path<'a>(&mut self, line: &'a str, after: &str) -> Option<&'a str> {
        let head = &line.as_bytes()[..line.len().min(MAX_PATH_BYTES)];
        let shared = head.iter().zip(after.bytes()).take_while(|&(&byte, below)| byte == below).count();
        let mut paths = memchr::memchr_iter(b'-', &head[..head.len().min(shared + 1)]).map(|at| &line[..at]);
        paths.find(|path| self.leads_to_match(path, line, after).is_some())
    }

    fn leads_to_match(&mut self, path: &str, line: &str, mut after: &str) -> Option<()> {
        let mut last = self.tail(line, path)?;
        self.look_ahead = self.look_ahead.checked_sub(path.len())?;
        self.is_path(path).then_some(())?;
        while !last.is_match {
            let (next, rest) = split_line(after).filter(|_| self.look_ahead > 0)?;
            self.look_ahead = self.look_ahead.saturating_sub(next.len() + 1);
            let tail = self.tail(next, path).filter(|tail| self.follows(path, &last, tail))?;
            (last, after) = (Some(tail).filter(|tail| !self.is_numbered || tail.number == last.number + 1)?, rest);
        }
        Some(())
    }

    fn is_path(&self, path: &str) -> bool {
        let marks = Marks::of(path);
        if marks.has(Marks::FOREIGN)
            || !marks.has(Marks::LETTER)
            || path.starts_with(' ')
            || has_margin_sign(path)
            || path.ends_with(['/', '\\'])
        {
            return false;
        }
        // The odder the name, and the less the rest of the line proves, the more it must look like a file's.
        match (marks.has(Marks::BLANK | Marks::COLON), self.is_numbered) {
            (false, true) => true,
            (false, false) => marks.has(Marks::SEPARATOR) || has_extension(path),
            (true, true) => has_extension(path) && !(marks.has(Marks::BLANK) && marks.has(Marks::COLON)),
            (true, false) => has_extension(path) && marks.has(Marks::SEPARATOR),
        }
    }
}

/// Tools put one blank before a message, as in `a.c:12:3: error`. Few lines of a file begin so.
fn is_diagnostic(text: &str) -> bool {
    let column = text.trim_start_matches(|character: char| character.is_ascii_digit() || character == ':');
    matches!(column.as_bytes(), [b' ', first, ..] if first.is_ascii_alphabetic() || *first == b'[')
        && (column.len() == text.len() || text[..text.len() - column.len()].ends_with(':'))
}

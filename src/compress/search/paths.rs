//! Lists of paths, with neighbours in one directory on one line: `src/routes/: cart.js orders.js`.

use super::{Census, Marks, SharedDirectory, directory_of, has_extension, has_margin_sign, max_groups, split_line};
use crate::compress::base64;
use crate::compress::proof::{Original, is_joined, lines};

/// A list with no file in it, such as `$PATH`, is read for its order, which is plainest with one path a line. It is only
/// regrouped if that saves one part in this many.
const MIN_SAVING_SHARE: usize = 5;

pub(super) fn pack(text: &str) -> Option<String> {
    let list = List::read(text)?;
    // A list of bare words gains only line feeds, and could be anything.
    if !list.census.is_convincing() || list.directories().all(str::is_empty) || base64::has_block(text) {
        return None;
    }
    let mut shared = SharedDirectory::default();
    list.directories().for_each(|directory| shared.add(directory));
    let mut out = String::with_capacity(text.len());
    let shared_bytes = shared.state(&mut out);
    list.write("", shared_bytes, &mut out);
    (text.lines().any(has_extension) || out.len() + text.len() / MIN_SAVING_SHARE <= text.len()).then_some(out)
}

pub(super) fn proves(text: &str, form: &str) -> bool {
    let (shared, form) = SharedDirectory::read(form);
    let mut original = Original::new(text);
    // A tool's remark is under no directory, and is known by its blanks.
    let is_read = |line: &str| {
        read_back(line, &mut |directory, name| original.take_if(|path| is_joined(path, &[shared, directory, name])))
            || (line.contains(' ') && original.take(&[line]))
    };
    lines(form).all(is_read) && original.is_used_up()
}

/// Offers each path on a line of the form to `take`, in order, as its directory and its name.
pub(super) fn read_back(line: &str, take: &mut dyn FnMut(&str, &str) -> bool) -> bool {
    let Some(end) = line.match_indices(": ").map(|(at, _)| at).find(|&at| line[..at].ends_with(['/', '\\'])) else {
        return take("", line);
    };
    let (directory, mut names) = (&line[..end], &line[end + 1..]);
    while let Some(rest) = names.strip_prefix(' ') {
        let name;
        (name, names) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((rest, "")),
            None => rest.split_at(rest.find(' ').unwrap_or(rest.len())),
        };
        if !(take(directory, name) || (directory == "./" && take("", name))) {
            return false;
        }
    }
    names.is_empty()
}

/// Paths in their own order, which may be their meaning. Neighbours in one directory are a group.
#[derive(Default)]
pub(super) struct List<'a> {
    groups: Vec<Group<'a>>,
    census: Census,
}

struct Group<'a> {
    directory: &'a str,
    /// The first line as it came. It is no path if `count` is 0.
    first: &'a str,
    /// The names after the first, each after a blank.
    others: String,
    count: usize,
}

impl<'a> List<'a> {
    fn read(mut text: &'a str) -> Option<Self> {
        let most = max_groups(text);
        let mut list = Self::default();
        while let Some((line, rest)) = split_line(text) {
            if list.add(line, rest) {
                list.census.own += 1;
            } else if line.contains("/: ") || line.contains("\\: ") || line.starts_with("# ") {
                // It would read as a directory's line, or is a comment in a file such as `.gitignore`.
                return None;
            } else if !line.is_empty() {
                list.census.count_foreign()?;
            }
            text = Some(rest).filter(|_| list.len() <= most)?;
        }
        Some(list)
    }

    /// Adds a line, and tells whether it is a path.
    pub fn add(&mut self, line: &'a str, after: &str) -> bool {
        let is_path = is_path(line, after);
        let directory = directory_of(line.strip_suffix(['/', '\\']).unwrap_or(line));
        match self.groups.last_mut() {
            Some(group) if is_path && group.count > 0 && group.directory == directory => {
                push_name(&mut group.others, &line[directory.len()..]);
                group.count += 1;
            }
            _ => self.groups.push(Group { directory, first: line, others: String::new(), count: is_path.into() }),
        }
        is_path
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    fn directories(&self) -> impl Iterator<Item = &'a str> {
        self.groups.iter().filter(|group| group.count > 0).map(|group| group.directory)
    }

    /// Writes each group after `label`, less the first `shared_bytes` of its directory.
    pub fn write(&self, label: &str, shared_bytes: usize, out: &mut String) {
        for Group { directory, first, others, count } in &self.groups {
            out.push_str(label);
            match count {
                0 => out.push_str(first),
                1 => out.push_str(&first[shared_bytes..]),
                _ => {
                    out.extend([if directory.len() == shared_bytes { "./" } else { &directory[shared_bytes..] }, ":"]);
                    push_name(out, &first[directory.len()..]);
                    out.push_str(others);
                }
            }
            out.push('\n');
        }
    }
}

fn push_name(out: &mut String, name: &str) {
    out.push(' ');
    if name.bytes().any(|byte| byte == b' ') {
        out.extend(["\"", name, "\""]);
    } else {
        out.push_str(name);
    }
}

fn is_path(line: &str, after: &str) -> bool {
    // `grep -c` puts a count after each path.
    let path = line.trim_end_matches(|character: char| character.is_ascii_digit()).strip_suffix(':');
    let marks = Marks::of(path.filter(|_| !line.ends_with(':')).unwrap_or(line));
    if line.is_empty() || marks.has(Marks::FOREIGN | Marks::COLON) || line.ends_with([',', '{', '(']) {
        return false;
    }
    if has_margin_sign(line) {
        return false;
    }
    if !marks.has(Marks::BLANK) {
        return marks.has(Marks::LETTER) || line.starts_with('.');
    }
    // A sentence or a command has its first blank before any separator, or next to one.
    let starts_as_path = line.find([' ', '/', '\\']).is_some_and(|at| line.as_bytes()[at] != b' ');
    let is_spaced_as_name = ![" /", "/ ", "  "].iter().any(|spacing| line.contains(spacing));
    starts_as_path && is_spaced_as_name && (has_extension(line) || after.starts_with(line))
}

//! Lists of paths, as one line for each directory: `src/routes/: cart.js orders.js`.

use super::{Census, Marks, SharedDirectory, directory_of, has_extension, max_groups, split_line};

pub(super) fn pack(text: &str) -> Option<String> {
    let list =
        List::read(text, true).and_then(|list| if list.is_walk() { Some(list) } else { List::read(text, false) })?;
    let mut shared = SharedDirectory::default();
    list.directories().for_each(|directory| shared.add(directory));
    // A list of bare words gains only line feeds, and could be anything.
    (list.census.is_convincing() && list.directories().any(|directory| !directory.is_empty())).then(|| {
        let mut out = String::with_capacity(text.len());
        let shared_bytes = shared.state(&mut out);
        list.write("", shared_bytes, &mut out);
        out
    })
}

/// Paths by directory, in the order of each directory's first path.
#[derive(Default)]
pub(super) struct List<'a> {
    groups: Vec<Group<'a>>,
    /// The groups that may still grow: the last path's, and those of the directories above it.
    open: Vec<usize>,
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
    fn read(mut text: &'a str, may_return: bool) -> Option<Self> {
        let most = max_groups(text);
        let mut list = Self::default();
        while let Some((line, rest)) = split_line(text) {
            if list.add(line, rest, may_return) {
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

    /// Adds a line, and tells whether it is a path. With `may_return` it can join a directory that a subtree interrupted.
    pub fn add(&mut self, line: &'a str, after: &str, may_return: bool) -> bool {
        let is_path = is_path(line, after);
        let directory = directory_of(line.strip_suffix(['/', '\\']).unwrap_or(line));
        let stays_open = |group: &Group| {
            is_path && (group.directory == directory || may_return && directory.starts_with(group.directory))
        };
        while self.open.pop_if(|&mut index| !stays_open(&self.groups[index])).is_some() {}

        match self.open.last().map(|&index| &mut self.groups[index]) {
            Some(group) if group.directory.len() == directory.len() => {
                push_name(&mut group.others, &line[directory.len()..]);
                group.count += 1;
            }
            _ => {
                self.open.extend(is_path.then_some(self.groups.len()));
                self.groups.push(Group { directory, first: line, others: String::new(), count: is_path.into() });
            }
        }
        is_path
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    fn directories(&self) -> impl Iterator<Item = &'a str> {
        self.groups.iter().filter(|group| group.count > 0).map(|group| group.directory)
    }

    /// Whether the list walks a tree, never coming back to a subtree. Any other order, such as by age, is kept.
    fn is_walk(&self) -> bool {
        self.groups.split(|group| group.count == 0).all(|groups| {
            let mut directories: Vec<_> = groups.iter().map(|group| group.directory).collect();
            crate::order::sort(&mut directories);
            directories.windows(2).all(|pair| pair[0] != pair[1])
        })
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
    if !marks.has(Marks::BLANK) {
        return marks.has(Marks::LETTER) || line.starts_with('.');
    }
    // A sentence or a command has its first blank before any separator, or next to one.
    let starts_as_path = line.find([' ', '/', '\\']).is_some_and(|at| line.as_bytes()[at] != b' ');
    let is_spaced_as_name = ![" /", "/ ", "  "].iter().any(|spacing| line.contains(spacing));
    starts_as_path && is_spaced_as_name && (has_extension(line) || after.starts_with(line))
}

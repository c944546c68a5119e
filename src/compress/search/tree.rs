//! Drawn trees (`tree`, `cargo tree`, `npm ls`, Gradle's dependencies), with blanks for their branches.

use super::{Census, split_line};
use crate::compress::proof::{Original, lines};

/// How the branch to an entry ends.
const TWIGS: [&str; 5] = ["── ", "─┬ ", "|-- ", "`-- ", "+-- "];

/// Levels are two or four columns apart, so one blank for every two keeps them apart.
const COLUMNS_PER_BLANK: usize = 2;

pub(super) fn pack(mut text: &str) -> Option<String> {
    let mut out = String::new();
    let mut census = Census::default();
    while let Some((line, rest)) = split_line(text) {
        let drawing = &line[..line.len() - line.trim_start_matches(|c| " \u{a0}│├└─┬|`+-".contains(c)).len()];
        // A name may itself begin with a stroke, so the first twig counts.
        match TWIGS.iter().filter_map(|twig| Some(drawing.find(twig)? + twig.len())).min() {
            Some(end) => {
                census.own += 1;
                out.extend(line[..end].chars().step_by(COLUMNS_PER_BLANK).map(|_| ' '));
                out.push_str(&line[end..]);
            }
            // A heading or a fence: the tree is drawn in a document.
            None if line.starts_with("# ") || line.starts_with("## ") || line.starts_with("```") => return None,
            None => {
                census.count_foreign()?;
                out.push_str(line);
            }
        }
        out.push('\n');
        text = rest;
    }
    census.is_convincing().then_some(out)
}

/// Each line has lost nothing but a branch, and its blanks give that branch's length exactly. A diff of two trees fails
/// here, since a sign in the margin is no part of a branch.
pub(super) fn proves(text: &str, form: &str) -> bool {
    let mut original = Original::new(text);
    // Without a corner anywhere, `+-- ` may be a diff that adds comments to SQL.
    let (mut has_plus, mut has_corner) = (false, false);
    let is_read = |line: &str| {
        let name = line.trim_start_matches(' ');
        let columns = (line.len() - name.len()) * COLUMNS_PER_BLANK;
        original.take_if(|drawn| {
            let Some(branch) = drawn.strip_suffix(name) else { return false };
            let twig = branch.trim_start_matches([' ', '\u{a0}', '│', '|']);
            has_plus |= twig == "+-- ";
            has_corner |= twig == "`-- ";
            let is_branch = matches!(twig, "├── " | "└── " | "├─┬ " | "└─┬ " | "`-- " | "+-- ")
                || (twig == "-- " && branch.ends_with("|-- "));
            branch.is_empty() || (is_branch && branch.chars().count() == columns)
        })
    };
    lines(form).all(is_read) && original.is_used_up() && (has_corner || !has_plus)
}

/// Gradle's levels, and its twigs, of which the last is a corner.
const GRADLE_LEVELS: [&str; 2] = ["|    ", "     "];
const GRADLE_TWIGS: [&str; 2] = ["+--- ", "\\--- "];

/// Lines of Gradle's tree, with one blank for each level.
pub(crate) fn pack_branches(text: &str) -> Option<String> {
    let mut out = String::new();
    for line in lines(text) {
        let twig = line.trim_start_matches(['|', ' ']);
        let name = GRADLE_TWIGS.iter().find_map(|start| twig.strip_prefix(start))?;
        out.extend((0..(line.len() - name.len()) / GRADLE_TWIGS[0].len()).map(|_| " ").chain([name, "\n"]));
    }
    (!out.is_empty() && proves_branches(text, &out)).then_some(out)
}

/// Each line has lost a level for each of its blanks, the last of them a twig.
fn proves_branches(text: &str, form: &str) -> bool {
    let mut original = Original::new(text);
    let is_read = |line: &str| {
        let name = line.trim_start_matches(' ');
        let levels = line.len() - name.len();
        original.take_if(|drawn| {
            let parts = |level: usize| if level + 1 == levels { GRADLE_TWIGS } else { GRADLE_LEVELS };
            let after =
                |rest: &str, level: usize| parts(level).iter().find_map(|part| rest.strip_prefix(part)).map(str::len);
            (0..levels).try_fold(drawn, |rest, level| Some(&rest[rest.len() - after(rest, level)?..])) == Some(name)
        })
    };
    lines(form).all(is_read) && original.is_used_up()
}

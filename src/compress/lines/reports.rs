//! Reports that look like source code or configuration, and are not: Terraform's plan, `kubectl describe` and Gradle's
//! tree of dependencies.

use std::ops::Range;

use super::pattern::matches_any;
use super::plan::{Fate, Packed, Plan};
use super::rows::{TextRows, indent};
use crate::compress::proof::{Original, has_same_words, lines};
use crate::compress::search;

const UNKNOWN: &str = " = (known after apply)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::compress) enum Report {
    Terraform,
    Kubernetes,
    Gradle,
}

impl Report {
    pub fn of(text: &str) -> Option<Self> {
        let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
        if text.starts_with("Name:  ") && has("\nLabels:  ") && has("\nAnnotations:  ") {
            Some(Self::Kubernetes)
        } else if has(" will perform the following actions:\n")
            || (has("\nPlan: ") && has(" to destroy.\n"))
            || has(": Refreshing state... [id=")
        {
            Some(Self::Terraform)
        } else {
            (has("\n\\--- ") && has("\n+--- ")).then_some(Self::Gradle)
        }
    }

    /// Marks what every such report has.
    pub(super) fn mark(self, rows: &TextRows, plan: &mut Plan) {
        for row in 0..rows.len() {
            let line = rows.get(row);
            let with_below = || {
                row..row + 1 + (row + 1..rows.len()).take_while(|&below| indent(rows.get(below)) > indent(line)).count()
            };
            match self {
                Self::Kubernetes if matches_any(&[" kube-api-access-*:"], line) => {
                    plan.claim(with_below(), Fate::Stock)
                }
                Self::Kubernetes if matches_any(STOCK_FIELDS, line) => plan.claim(row..row + 1, Fate::Stock),
                Self::Gradle if rows.get(row + 1) == "No dependencies" => {
                    plan.claim(row..row + 1, Fate::Unused);
                    plan.claim(row + 1..row + 2, Fate::Filler);
                }
                _ => {}
            }
        }
    }

    /// Packs the fields and branches among the rows that stay. The content of a file that a report quotes is left.
    pub(super) fn pack(self, rows: &TextRows, plan: &mut Plan) {
        let (mut row, mut in_text) = (0, false);
        while row < rows.len() {
            let line = rows.get(row);
            in_text = match self {
                Self::Terraform => line.contains("<<-EOT") || (in_text && !line.trim_ascii_start().starts_with("EOT")),
                _ => line == "Data" || (in_text && !line.starts_with("Name:  ")),
            };
            let is_open = |row: usize| plan.fates.get(row) == Some(&Fate::Open);
            let is_joined = |&next: &usize| match self {
                _ if !is_open(next) => false,
                Self::Gradle => rows.get(next).contains("--- "),
                _ => unknown(rows.get(next)).is_some() && indent(rows.get(next)) == indent(line),
            };
            let stretch = row..row + (row..rows.len()).take_while(is_joined).count().max(1);
            let text = rows.span(stretch.clone());
            let form = match self {
                _ if !is_open(row) || in_text => None,
                Self::Gradle => search::pack_branches(text),
                _ => self.form(rows, stretch.clone()).filter(|form| proves(text, form)),
            };
            row = stretch.end;
            plan.packed.extend(form.map(|text| Packed { rows: stretch, text }));
        }
    }

    /// One field without its padding, or several unknown ones on one line.
    fn form(self, rows: &TextRows, stretch: Range<usize>) -> Option<String> {
        let line = rows.get(stretch.start);
        let margin = &line[..indent(line)];
        if stretch.len() > 1 {
            let names: Vec<&str> = stretch.filter_map(|row| unknown(rows.get(row))).collect();
            return Some(format!("{margin}+ {}{UNKNOWN}\n", names.join(", ")));
        }
        let (name, value) = line[margin.len()..].split_once("  ")?;
        let value = value.trim_ascii_start();
        let is_field = match self {
            Self::Terraform => value.starts_with("= ") && name.matches(' ').count() <= 1,
            _ => name.ends_with(':'),
        };
        is_field.then(|| format!("{margin}{name} {value}\n"))
    }
}

/// What Kubernetes gives every pod, and the runtime's id of a container, which no command of `kubectl` takes.
const STOCK_FIELDS: &[&str] = &[
    " Container ID: *://*",
    "* node.kubernetes.io/not-ready:NoExecute op=Exists for 300s",
    " node.kubernetes.io/unreachable:NoExecute op=Exists for 300s",
    " /var/run/secrets/kubernetes.io/serviceaccount from kube-api-access-* (ro)",
];

/// The name in `+ name = (known after apply)`.
fn unknown(line: &str) -> Option<&str> {
    let name = line.trim_ascii_start().strip_prefix("+ ")?.strip_suffix(UNKNOWN)?.trim_ascii_end();
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then_some(name)
}

/// Whether each line of `form`, or each name that it lists, is the next line of `text` but for its padding.
fn proves(text: &str, form: &str) -> bool {
    let mut original = Original::new(text);
    let is_read = |line: &str| {
        let mut take = |meant: &str| original.take_if(|was| indent(was) == indent(line) && has_same_words(was, meant));
        match line.trim_ascii_start().strip_prefix("+ ").and_then(|rest| rest.strip_suffix(UNKNOWN)) {
            Some(names) => names.split(", ").all(|name| take(&format!("+ {name}{UNKNOWN}"))),
            None => take(line),
        }
    };
    lines(form).all(is_read) && original.is_used_up()
}

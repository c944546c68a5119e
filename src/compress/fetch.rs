//! What `toolweir get` has printed in an agent's shell. It is never compressed: alone it is paged, since the agent would
//! cut it blindly, and among other output its lines stay.

use std::collections::BTreeMap;

use super::pipeline::reduction;
use super::{Action, CompressOptions, CompressResult, hints};
use crate::Weir;
use crate::alias::{GetOptions, Selection, parse_alias};
use crate::host::Link;
use crate::shell::{Command, Script};
use crate::text::{estimate_tokens, exceeds_chars};

const NARROW_IT: &str = "\n[… the page ends here: fetch less at a time, with --lines or --grep]";

/// Cuts a fetch that is over its budget to one page, with a last line that says how to go on.
pub(super) fn page_fetch(result: &mut CompressResult, options: &CompressOptions) {
    let text = &result.compressed;
    let Some(budget) = options.max_chars.filter(|&budget| exceeds_chars(text, budget)) else { return };
    let selection = options.command.as_deref().and_then(|command| selection_of(command, budget));
    result.compressed = match selection {
        Some(selection) => selection.paged(text),
        None => text[..text.floor_char_boundary(budget.saturating_sub(NARROW_IT.len()))].to_owned() + NARROW_IT,
    };
    result.action = Action::Compressed;
    result.compressed_tokens = estimate_tokens(&result.compressed);
    result.reduction = reduction(result.original_tokens, result.compressed_tokens);
}

/// What the command asked for, if the output is that of one fetch and nothing else.
fn selection_of(command: &str, page_bytes: usize) -> Option<Selection> {
    let script = Script::parse(command);
    let mut fetches = script.commands().filter_map(Command::fetch_arguments);
    let is_piped = script.pipelines.iter().any(|pipeline| pipeline.commands.len() > 1);
    selection(fetches.next().filter(|_| !is_piped && fetches.next().is_none())?, Some(page_bytes))
}

/// If `command` fetches and also prints something else: which lines of its `output` it has fetched, and their tokens.
pub(crate) async fn among(weir: &Weir, link: &Link<'_>, command: &str, output: &str) -> Option<(Vec<usize>, usize)> {
    let script = Some(command).filter(|command| command.contains(" get ")).map(Script::parse)?;
    let fetches: Vec<&[String]> = script.commands().filter_map(Command::fetch_arguments).collect();
    (!fetches.is_empty() && hints::does_more_than_fetch(&script)).then_some(())?;
    let mut asked = String::new();
    for words in fetches {
        let (alias, selection) = (parse_alias(words.first()?).ok()?, selection(words, None)?);
        asked += &selection.apply(weir.namespace().load(link, alias).await.ok()??);
        asked.push('\n');
    }
    let (mut left, mut lines, mut fetched) = (BTreeMap::<&str, usize>::new(), Vec::new(), String::new());
    for line in asked.lines().filter(|line| !line.is_empty()) {
        *left.entry(line).or_default() += 1;
    }
    for (number, line) in (1..).zip(output.lines()) {
        if let Some(count) = left.get_mut(line).filter(|count| **count > 0) {
            *count -= 1;
            lines.push(number);
            fetched.extend([line, "\n"]);
        }
    }
    Some((lines, estimate_tokens(&fetched)))
}

/// What the `words` after `toolweir get` ask for.
fn selection(words: &[String], page_bytes: Option<usize>) -> Option<Selection> {
    let values = |flag: &'static str| {
        let joined = words.iter().filter_map(move |word| word.strip_prefix(flag)?.strip_prefix('='));
        words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| &*pair[1]).chain(joined)
    };
    let value = |flag| Some(values(flag).collect::<Vec<_>>().join(",")).filter(|all| !all.is_empty());
    let offset = value("--offset").and_then(|offset| offset.parse::<u32>().ok()).map(|offset| offset as usize);
    let options = GetOptions { lines: value("--lines"), grep: value("--grep"), page_bytes, offset };
    Selection::new(&options).ok()
}

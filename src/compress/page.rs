//! Pages what `toolweir get` printed in an agent's shell: it is never compressed, and the agent would cut it blindly.

use super::pipeline::reduction;
use super::{Action, CompressOptions, CompressResult};
use crate::alias::{GetOptions, Selection};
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
    let words = fetches.next().filter(|_| !is_piped && fetches.next().is_none())?;
    let values = |flag: &'static str| {
        let joined = words.iter().filter_map(move |word| word.strip_prefix(flag)?.strip_prefix('='));
        words.windows(2).filter(move |pair| pair[0] == flag).map(|pair| &*pair[1]).chain(joined)
    };
    let value = |flag| Some(values(flag).collect::<Vec<_>>().join(",")).filter(|all| !all.is_empty());
    let offset = value("--offset").and_then(|offset| offset.parse::<u32>().ok()).map(|offset| offset as usize);
    let options = GetOptions { lines: value("--lines"), grep: value("--grep"), page_bytes: Some(page_bytes), offset };
    Selection::new(&options).ok()
}

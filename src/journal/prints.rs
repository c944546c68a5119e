//! A command or an MCP server may run toolweir itself, which records that call, and a hook then records the call around
//! it. Both records get a print, `kind:detail`, by which a timeline makes one call of them.

use crate::agent::{Call, Tool};
use crate::alias::{Alias, parse_alias};
use crate::json::Node;
use crate::limits::{MAX_DETAIL_BYTES, MAX_RESOURCES};
use crate::redact::Redactor;
use crate::session::short_digest;
use crate::shell::{Script, command_line};

const FETCH: &str = "get:";
const RUN: &str = "run:";
pub(super) const COMPRESS: &str = "compress:";

/// Clients put their own prefixes before an MCP tool's name, and change its signs.
const NAME_LETTERS: usize = 3;

pub(super) fn of_fetch(alias: Option<Alias>) -> String {
    format!("{FETCH}{}", alias.map(|alias| alias.to_string()).unwrap_or_default())
}

pub(super) fn of_run(redactor: &Redactor, command: &str) -> String {
    [RUN, &short_digest(&redactor.bounded(command, MAX_DETAIL_BYTES))].concat()
}

/// Of an MCP call, however its arguments are ordered and spaced.
pub(super) fn of_tool(redactor: &Redactor, name: &str, arguments: Option<&str>) -> String {
    // Each process has its own idea of what is a secret, and a weak password could be guessed from its digest.
    let plain = arguments.filter(|json| json.len() <= MAX_DETAIL_BYTES && redactor.json(json).findings.is_empty());
    let sum: u32 = plain.unwrap_or_default().bytes().filter(u8::is_ascii_alphanumeric).map(u32::from).sum();
    let ending: String = name.chars().rev().filter(char::is_ascii_alphanumeric).take(NAME_LETTERS).collect();
    format!("mcp:{ending}{sum}")
}

/// Those of the calls of toolweir that `call` makes, and whether any of them prints to something other than the model.
pub(super) fn within(redactor: &Redactor, call: &Call) -> (Vec<String>, bool) {
    if call.is_fetch() {
        let id = call.arguments.as_deref().map(Node).and_then(|input| input.get("id").or_else(|| input.get("alias")));
        let alias = id.and_then(|id| parse_alias(id.0.trim_matches('"')).ok());
        return (alias.map(|alias| of_fetch(Some(alias))).into_iter().collect(), false);
    }
    if let Tool::Mcp { tool, .. } = &call.tool {
        return (vec![of_tool(redactor, tool, call.arguments.as_deref())], false);
    }
    let script = Script::parse(call.command.as_deref().unwrap_or_default());
    let piped = script.pipelines.iter().flat_map(|pipeline| {
        let last = pipeline.commands.len().saturating_sub(1);
        pipeline.commands.iter().enumerate().map(move |(at, command)| (command, at < last || command.writes_to_file()))
    });
    let (mut prints, mut is_any_piped) = (Vec::new(), false);
    for (command, is_piped) in piped.chain(script.unseen.iter().map(|command| (command, true))) {
        let fetch = command.fetch_arguments().filter(|words| words.first().is_some_and(|word| word != "--session"));
        let fetch = fetch.map(|words| of_fetch(words.iter().find_map(|word| parse_alias(word).ok())));
        let run = command.own_arguments("run").map(|words| {
            let start = words.iter().position(|word| word == "--").map_or(0, |at| at + 1);
            of_run(redactor, &command_line(&words[start..]))
        });
        if let Some(print) = fetch.or(run).or_else(|| command.own_arguments("compress").map(|_| COMPRESS.into())) {
            prints.push(print);
            is_any_piped |= is_piped;
        }
    }
    prints.truncate(2 * MAX_RESOURCES);
    (prints, is_any_piped)
}

/// The alias that a fetch with this print has asked for, if that is known.
pub(super) fn fetched_alias(print: &str) -> Option<Alias> {
    parse_alias(print.strip_prefix(FETCH)?).ok()
}

/// Whether two prints that differ may still be of one call, since a shell has filled in a variable.
pub(super) fn are_akin(of_hook: &str, own: &str) -> bool {
    (of_hook == FETCH && own.starts_with(FETCH)) || (of_hook.starts_with(RUN) && own.starts_with(RUN))
}

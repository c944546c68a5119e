//! The last line of a text that lost something: its alias, and the way to fetch it.

use crate::Weir;

const OPENING: &str = "[original: ";
const PLACEHOLDER: &str = "{alias}";
const SHELL_FLAGS: &str = "[--lines A-B] [--grep TEXT]";

/// The footer's wording, unless the host gives its own.
pub const DEFAULT_FETCH_HINT: &str = "toolweir_get id={alias}, with lines or grep for a part";

/// The footer's wording for a reader who has a shell with these variables. Who came through `npx` may have no
/// `toolweir` on the PATH.
pub fn shell_fetch_hint(variables: &[(String, String)]) -> String {
    let is_npx = variables.iter().any(|(name, value)| name.eq_ignore_ascii_case("npm_command") && value == "exec");
    format!("{}toolweir get {PLACEHOLDER} {SHELL_FLAGS}", if is_npx { "npx " } else { "" })
}

/// The footer's wording inside an agent, which has the tool once it is set up, and a shell in any case.
const AGENT_FETCH_HINT: &str = "toolweir_get id={alias} with lines or grep, or run toolweir get";

/// The same for a hook with these variables. A project's setup adds no tool, and names the command to use instead.
pub fn agent_fetch_hint(variables: &[(String, String)]) -> String {
    let command = variables.iter().find(|(name, _)| name == "TOOLWEIR_GET_COMMAND");
    command.map_or(AGENT_FETCH_HINT.into(), |(_, command)| format!("{command} {PLACEHOLDER} {SHELL_FLAGS}"))
}

impl Weir {
    pub(crate) fn fetch_hint(&self) -> &str {
        self.config().fetch_hint.as_deref().unwrap_or(DEFAULT_FETCH_HINT)
    }
}

/// The footer for `alias`. A hint that does not place the alias itself gets it in front.
pub(crate) fn footer(hint: &str, alias: u64) -> String {
    if hint.contains(PLACEHOLDER) {
        format!("{OPENING}{}]", hint.replace(PLACEHOLDER, &alias.to_string()))
    } else {
        format!("{OPENING}alias {alias}, {hint}]")
    }
}

/// Whether `text` ends in a footer, and so is our own output.
pub(crate) fn has_footer(text: &str) -> bool {
    let last = text.trim_end().rsplit('\n').next().unwrap_or_default();
    last.starts_with(OPENING) && last.ends_with(']') && last.contains(|c: char| c.is_ascii_digit())
}

//! Which calls the user has exempted from compression.

use super::CompressOptions;
use crate::config::Exempt;

impl Exempt {
    pub(crate) fn covers(&self, call: &CompressOptions) -> bool {
        let command = call.command.as_deref().unwrap_or_default();
        let commands = command.split(['&', '|', ';', '\n', '(', ')']).map(str::trim);
        let words = command.split(|c: char| c.is_whitespace() || "'\"=<>;|&()".contains(c));
        let paths = words.chain(call.path.as_deref()).filter(|path| !path.is_empty());
        call.tool_name.iter().any(|tool| self.tools.iter().any(|pattern| fits(pattern, tool)))
            || self.commands.iter().any(|pattern| commands.clone().any(|command| starts_as(pattern, command)))
            || self.paths.iter().any(|pattern| paths.clone().any(|path| lies_in(pattern, path)))
    }
}

fn starts_as(pattern: &str, command: &str) -> bool {
    fits(&format!("{pattern} *"), &format!("{command} "))
}

/// A pattern names whole components, anywhere in the path, so that it fits relative and absolute paths alike.
fn lies_in(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").replace("**/", "");
    fits(&format!("*/{}/*", pattern.trim_matches('/')), &format!("/{}/", path.replace('\\', "/")))
}

/// Whether all of `text` fits `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}

//! Which calls the user has exempted from compression.

use super::CompressOptions;
use crate::settings::Exempt;
use crate::shell::{Command, Script};

const QUOTES: [char; 2] = ['\'', '"'];

impl Exempt {
    pub(crate) fn covers(&self, call: &CompressOptions) -> bool {
        let is_needed = !self.commands.is_empty() || !self.paths.is_empty();
        let script = call.command.as_deref().filter(|_| is_needed).map(Script::parse).unwrap_or_default();
        let commands = || script.commands().chain(&script.unseen);
        let spellings: Vec<String> = commands().flat_map(spellings).collect();
        let paths: Vec<&str> = commands().flat_map(possible_paths).chain(call.path.as_deref()).collect();
        call.tool_name.iter().any(|tool| self.tools.iter().any(|pattern| fits(pattern, tool)))
            || self.commands.iter().any(|pattern| spellings.iter().any(|command| starts_as(pattern, command)))
            || self.paths.iter().any(|pattern| paths.iter().any(|path| !path.is_empty() && lies_in(pattern, path)))
    }
}

/// Whether the command line sets the variable that turns compression off. The hook and the shell prefix do not run in
/// the command's environment, so they read it here. No other variable is read this way: a model must not unmask.
pub(super) fn asks_for_all(call: &CompressOptions) -> bool {
    const SETTING: &str = "TOOLWEIR_COMPRESSION=";
    let is_off = |word: &str| {
        let value = word.trim_start_matches("$env:").strip_prefix(SETTING).unwrap_or_default();
        ["off", "false", "no", "0"].iter().any(|off| value.eq_ignore_ascii_case(off))
    };
    let sets_it = |command: &Command| match command.unwrapped() {
        [export, variables @ ..] if export == "export" => variables.iter().any(|word| is_off(word)),
        [name, _, _] if name.starts_with("$env:") => is_off(&command.words.concat()),
        program => command.words[..command.words.len() - program.len()].iter().any(|word| is_off(word)),
    };
    call.command.as_deref().filter(|line| line.contains(SETTING.trim_end_matches('='))).is_some_and(|line| {
        let script = Script::parse(line);
        script.commands().chain(&script.unseen).any(sets_it)
    })
}

/// A command with its variables and wrappers, without them, and without its program's folder too. None has quotes.
fn spellings(command: &Command) -> [String; 3] {
    let bare = command.invocation().map(|(name, arguments)| format!("{name} {}", arguments.join(" ")));
    [command.words.join(" "), command.unwrapped().join(" "), bare.unwrap_or_default()]
        .map(|spelling| spelling.replace(QUOTES, ""))
}

/// Its words and the files that it redirects to, and their parts: a path may stand in `--out=a` or in `open('a')`.
fn possible_paths(command: &Command) -> impl Iterator<Item = &str> {
    let words = command.words.iter().chain(command.redirections.iter().map(|redirection| &redirection.target));
    let is_gap = |mark: char| mark.is_whitespace() || QUOTES.contains(&mark) || "=()".contains(mark);
    words.flat_map(move |word| word.split(is_gap).chain([word.as_str()]))
}

fn starts_as(pattern: &str, command: &str) -> bool {
    fits(&format!("{} *", pattern.replace(QUOTES, "")), &format!("{command} "))
}

/// A pattern names whole components, anywhere in the path, so that it fits relative and absolute paths alike.
pub(crate) fn lies_in(pattern: &str, path: &str) -> bool {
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

#[test]
fn a_command_is_exempt_however_it_is_started() {
    let commands = ["terraform plan", "sudo nft list", "psql -c 'select *"].map(String::from).into();
    let exempt = Exempt { commands, paths: vec!["my data/".into()], ..Exempt::default() };
    let covers =
        |command: &str| exempt.covers(&CompressOptions { command: Some(command.into()), ..Default::default() });
    for command in [
        "TF_LOG=1 terraform plan",
        "cd infra && time ./bin/terraform  plan -out x 2>&1 | tail",
        "bash -lc 'terraform plan'",
        "echo $(terraform plan)",
        "sudo nft list ruleset",
        "psql -c \"select 1\"",
        "sort < 'my data/a.csv'",
    ] {
        assert!(covers(command), "{command}");
    }
    for command in ["terraform planet", "git commit -m 'fix; terraform plan'", "cat <<E\nterraform plan\nE"] {
        assert!(!covers(command), "{command}");
    }
}

//! A command line as a shell reads it: which programs it runs, with which arguments, and where their output goes.
//!
//! Nothing is expanded or run, and no line is an error: an agent's command may be cut, wrong, or PowerShell's. That is
//! why this is not a crate's parser, which gives a whole tree or nothing.

mod parse;
mod wrappers;

pub(crate) use parse::first_word;

/// A command line or a script, with its groups, loops and `sh -c` flattened.
#[derive(Debug, Default)]
pub(crate) struct Script {
    /// What prints the output, in order.
    pub pipelines: Vec<Pipeline>,
    /// Commands that run and print nothing themselves: those inside `$(…)`, and the `sh -c` around a script.
    pub unseen: Vec<Command>,
    /// Whether it was too long to be read to its end.
    pub is_cut: bool,
}

/// Commands of which each reads the output of the one before it. There is at least one.
#[derive(Debug, Default)]
pub(crate) struct Pipeline {
    pub commands: Vec<Command>,
    /// Whether it follows `&&`, and so may not have run.
    pub needs_success: bool,
}

/// One simple command, such as `CI=1 time npm test 2>&1`.
#[derive(Debug, Default)]
pub(crate) struct Command {
    /// Without their quotes, from the first variable or wrapper on. Redirections are not among them.
    pub words: Vec<String>,
    pub redirections: Vec<Redirection>,
    /// Whether it stands in parentheses, or in another shell's script.
    pub is_nested: bool,
}

/// `2>` and `errors.log`, or `<<` and `EOF`.
#[derive(Debug)]
pub(crate) struct Redirection {
    pub operator: String,
    pub target: String,
}

impl Script {
    pub fn parse(line: &str) -> Self {
        parse::script(line)
    }

    /// The program that it is known by, and that one's arguments: the first that prints, and does more than set the scene.
    pub fn main_invocation(&self) -> Option<(&str, Vec<&str>)> {
        const PREPARATIONS: [&str; 7] = ["cd", "export", "source", ".", "set", "echo", "sleep"];
        let printing = self.pipelines.iter().filter_map(|pipeline| pipeline.commands.first());
        let programs = printing.filter(|command| !command.writes_to_file()).filter_map(Command::invocation);
        programs
            .min_by_key(|(name, _)| PREPARATIONS.contains(name))
            .or_else(|| self.commands().find_map(Command::invocation))
    }

    /// What it is counted under: `pytest` for `cd api && python -m pytest -x | tail`.
    pub fn program(&self) -> String {
        /// Programs whose first word after their options says what they do.
        const WITH_VERBS: &str = "git gh npm npx pnpm yarn bun deno cargo go docker kubectl helm terraform uv poetry pip \
            pip3 make dotnet mvn gradle gradlew bundle mix toolweir";
        let Some((name, arguments)) = self.main_invocation() else { return String::new() };
        let is_verb =
            |word: &&&str| word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-') && !word.starts_with('-');
        let options_end = if matches!(arguments[..], ["-C", _, ..]) { 2 } else { 0 };
        match (&arguments[..], arguments[options_end..].iter().find(is_verb)) {
            (["-m", module, ..], _) if name.starts_with("python") => (*module).into(),
            (_, Some(verb)) if WITH_VERBS.split(' ').any(|known| known == name) => format!("{name} {verb}"),
            _ => name.into(),
        }
    }

    /// The commands of all its pipelines.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.pipelines.iter().flat_map(|pipeline| &pipeline.commands)
    }
}

impl Command {
    /// The words from the real program on: of `CI=1 sudo -u app timeout 60 npm test`, the last two.
    pub fn unwrapped(&self) -> &[String] {
        wrappers::unwrapped(&self.words)
    }

    /// The real program's name, without its folder, and its arguments.
    pub fn invocation(&self) -> Option<(&str, Vec<&str>)> {
        let (path, arguments) = self.unwrapped().split_first()?;
        Some((cmdlet(file_name(path)), arguments.iter().map(String::as_str).collect()))
    }

    /// Whether it runs through `wrapper`, such as `xargs`.
    pub fn is_run_by(&self, wrapper: &str) -> bool {
        self.words[..self.words.len() - self.unwrapped().len()].iter().any(|word| file_name(word) == wrapper)
    }

    /// The file that `<` gives it to read.
    pub fn input(&self) -> Option<&str> {
        self.redirections.iter().find(|found| found.operator == "<").map(|found| found.target.as_str())
    }

    /// Whether it reads a here-document or a here-string.
    pub fn has_inline_input(&self) -> bool {
        self.redirections.iter().any(|found| found.operator.starts_with("<<"))
    }

    /// Whether its standard output goes to a file, and so is not seen.
    pub fn writes_to_file(&self) -> bool {
        self.redirections.iter().any(|Redirection { operator, target }| {
            let is_shown = matches!(target.as_str(), "/dev/stdout" | "/dev/stderr");
            matches!(operator.trim_start_matches(['1', '&']), ">" | ">>" | ">|") && !is_shown
        })
    }

    /// What follows `toolweir get`, if this fetches an original, through `npx` or any other launcher.
    pub fn fetch_arguments(&self) -> Option<&[String]> {
        self.own_arguments("get")
    }

    /// The same for any of toolweir's commands.
    pub fn own_arguments(&self, verb: &str) -> Option<&[String]> {
        let is_ours = |word: &str| matches!(file_name(word).split(['@', '.']).next(), Some("toolweir" | "whittle"));
        let at = self.words.windows(2).position(|pair| is_ours(&pair[0]) && pair[1] == verb)?;
        Some(&self.words[at + 2..])
    }
}

/// The full name of a PowerShell command that reads a file, however it is typed. Any other name stays.
fn cmdlet(name: &str) -> &str {
    const ALIASES: [(&str, &str); 2] = [("Get-Content", "gc"), ("Select-Object", "select")];
    let known =
        ALIASES.iter().find(|(full, alias)| name.eq_ignore_ascii_case(full) || name.eq_ignore_ascii_case(alias));
    known.map_or(name, |(full, _)| full)
}

/// A program and its arguments as a person would type them, for hints and records. It is never run.
///
/// ```
/// assert_eq!(toolweir::output::command_line(&["grep", "it's", "a.txt"]), r"grep 'it'\''s' a.txt");
/// assert_eq!(toolweir::output::command_line(&["/bin/sh", "-c", "make | tail"]), "make | tail");
/// ```
pub fn command_line(words: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    if let [program, "-c" | "-lc", script, ..] = words[..]
        && matches!(file_name(program), "sh" | "bash" | "zsh" | "dash")
    {
        return script.into();
    }
    let is_bare = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_@%+=:,./-".contains(&byte));
    let typed = |word: &str| match !word.is_empty() && is_bare(word) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.into_iter().map(typed).collect::<Vec<_>>().join(" ")
}

/// The last component of a Unix or Windows path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

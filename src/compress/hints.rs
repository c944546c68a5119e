//! What the tool's name, the command and the media type say about a text. Any of them may be missing.

use super::range::{self, Choice};
use super::route::Signal;
use super::{CompressOptions, Kind};
use crate::shell::{Command, Pipeline, Script, file_name};

/// Tools that return a file, by their name in lower case without separators or an MCP server's prefix.
const READ_TOOLS: &[&str] = &[
    "read",
    "readfile",
    "readfiles",
    "readtextfile",
    "readmanyfiles",
    "readmultiplefiles",
    "notebookread",
    "view",
    "viewfile",
    "openfile",
    "getfilecontents",
    "fsread",
    "strreplaceeditor",
    "strreplacebasededittool",
];
const SHELL_TOOLS: &[&str] = &["bash", "shell", "powershell", "run_shell_command", "exec_command", "local_shell"];
const FETCH_TOOLS: &[&str] = &["toolweir_get", "whittle_get"];

const READERS: &[&str] =
    &["cat", "head", "tail", "sed", "nl", "bat", "less", "more", "type", "Get-Content", "Select-Object", "Out-String"];
const SEARCHERS: &[&str] = &["grep", "egrep", "rg", "ag", "ack", "find", "fd", "sqlite3", "psql", "mysql"];
const FILE_SEARCHERS: &[&str] = &["grep", "egrep", "rg", "ag", "ack", "awk", "jq", "yq"];
/// Programs that print no more lines than they are given.
const FILTERS: &[&str] = &["grep", "egrep", "rg", "awk", "cut", "tr", "sort", "uniq", "tac", "tee", "column"];
const DOWNLOADERS: &[&str] = &["curl", "curl.exe", "wget", "http", "https", "xh"];
const LOG_READERS: &[&str] = &["journalctl", "dmesg", "logcat", "stern"];

/// Commands that print nothing of their own, or only a heading.
const QUIET: &[&str] =
    &["cd", "pushd", "popd", "export", "set", "echo", "printf", "true", "false", "exit", "sleep", "for", "done", "fi"];

/// Where a text came from. A command of several parts is the last of these that any part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Provenance {
    /// Nothing is known.
    Unknown,
    Search,
    Log,
    Tests,
    /// A file, among the output of other commands.
    PartlyFile,
    /// A file, which the model may edit against.
    File,
    /// An original that the model asked for.
    Fetch,
}

/// What a call says about its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hints {
    pub provenance: Provenance,
    /// How far the command picked its lines, so that folding them would hide what was asked for.
    pub choice: Choice,
}

impl From<Provenance> for Hints {
    fn from(provenance: Provenance) -> Self {
        Self { provenance, choice: Choice::None }
    }
}

/// The hints of a call, and the option that gave them.
pub(super) fn read(options: &CompressOptions) -> (Hints, Signal) {
    match options.tool_name.as_deref().map_or(Provenance::Unknown, of_tool) {
        Provenance::Unknown => {
            let mut script = Script::parse(options.command.as_deref().unwrap_or_default());
            if options.fetched_lines.is_some() {
                script.pipelines.retain(|part| of_pipeline(&part.commands) != Some(Provenance::Fetch));
            }
            (of_script(&script), Signal::Command)
        }
        provenance => (provenance.into(), Signal::ToolName),
    }
}

/// Whether a script prints more than what it fetches back.
pub(super) fn does_more_than_fetch(script: &Script) -> bool {
    script.pipelines.iter().filter_map(|part| of_pipeline(&part.commands)).any(|part| part != Provenance::Fetch)
}

/// Whether a text is known to be what a command printed.
pub(crate) fn is_command(options: &CompressOptions) -> bool {
    let is_shell = |name: &str| SHELL_TOOLS.iter().any(|shell| name.eq_ignore_ascii_case(shell));
    options.command.is_some() || options.exit_code.is_some() || options.tool_name.as_deref().is_some_and(is_shell)
}

/// Whether any part of a text may be lines of a file. A model asks for those again because it needs them again.
pub(super) fn shows_files(options: &CompressOptions) -> bool {
    let reads = |Pipeline { commands: stages, .. }: &Pipeline| {
        let opens_files = stages.iter().find_map(Command::invocation).is_some_and(|(name, arguments)| {
            let has = |word: &str| arguments.contains(&word);
            // `git show REV:PATH` prints a file, and `git show REV` a commit.
            let names_blob = || arguments.iter().any(|word| word.contains(':') && !word.starts_with('-'));
            let is_git =
                name == "git" && (has("blame") || has("cat-file") || has("grep") || (has("show") && names_blob()));
            is_git || READERS.contains(&name) || FILE_SEARCHERS.contains(&name) || has("-exec")
        });
        let provenance = of_pipeline(stages);
        (opens_files && provenance.is_some())
            || provenance == Some(Provenance::Fetch)
            || stages.iter().any(|stage| stage.is_run_by("xargs"))
    };
    let command = options.command.as_deref().unwrap_or_default();
    options.tool_name.as_deref().is_some_and(|name| of_tool(name) != Provenance::Unknown)
        || ["print(open(", "print(f.read(", "getsource(", "log(fs.readFile"].iter().any(|call| command.contains(call))
        || Script::parse(command).pipelines.iter().any(reads)
}

/// Whether a diff in the text could be the content of a file. What `git show` prints of a commit is none.
pub(super) fn may_read_patch(options: &CompressOptions) -> bool {
    let shows_commit = |(name, arguments): (&str, Vec<&str>)| {
        name == "git"
            && arguments.contains(&"show")
            && !arguments.iter().any(|word| !word.starts_with('-') && word.contains(':'))
    };
    let reads_file = |Pipeline { commands, .. }: &Pipeline| {
        of_pipeline(commands) == Some(Provenance::File)
            && !commands.iter().find_map(Command::invocation).is_some_and(shows_commit)
    };
    options.tool_name.as_deref().is_some_and(|name| of_tool(name) == Provenance::File)
        || Script::parse(options.command.as_deref().unwrap_or_default()).pipelines.iter().any(reads_file)
}

/// Whether the command prints what it downloads.
pub(super) fn downloads(options: &CompressOptions) -> bool {
    let script = Script::parse(options.command.as_deref().unwrap_or_default());
    script.commands().filter_map(Command::invocation).any(|(name, _)| DOWNLOADERS.contains(&name))
}

fn of_tool(name: &str) -> Provenance {
    let name = name.to_ascii_lowercase();
    let own = name.rsplit("__").next().unwrap_or_default().replace(['_', '-'], "");
    if FETCH_TOOLS.iter().any(|fetch| name.ends_with(fetch)) {
        Provenance::Fetch
    } else if READ_TOOLS.contains(&own.as_str()) {
        Provenance::File
    } else if matches!(own.as_str(), "grep" | "glob") {
        Provenance::Search
    } else {
        Provenance::Unknown
    }
}

fn of_script(script: &Script) -> Hints {
    let of_part = |Pipeline { commands: stages, .. }: &Pipeline| {
        let (provenance, choice) = (of_pipeline(stages)?, choice_of(stages));
        // The end of a saved log was asked for, whatever wrote it.
        let is_end_of_log = provenance == Provenance::Log && choice == Choice::Screenful;
        // The end of a test run is asked for to learn how it went.
        if provenance == Provenance::Tests
            && matches!(&stages[..], [_, last] if last.words.first().is_some_and(|name| name == "tail"))
        {
            return Some(Hints { provenance, choice: choice.min(Choice::Screenful) });
        }
        Some(Hints { provenance, choice: if is_end_of_log { Choice::Exact } else { choice } })
    };
    let parts: Vec<Hints> = script.pipelines.iter().filter_map(of_part).collect();
    let choice = parts.iter().map(|part| part.choice).min().unwrap_or(Choice::None);
    let is_chosen_log = |part: &Hints| *part == Hints { provenance: Provenance::Log, choice: Choice::Exact };
    let provenance = match parts.iter().map(|part| part.provenance).max().unwrap_or(Provenance::Unknown) {
        Provenance::Fetch => Provenance::Fetch,
        // Among other output, the lines picked from a log are spared as a file's are.
        _ if choice != Choice::Exact && parts.iter().any(is_chosen_log) => Provenance::PartlyFile,
        last if parts.iter().all(|part| part.provenance == last) => last,
        Provenance::File => Provenance::PartlyFile,
        Provenance::Search | Provenance::Log => Provenance::Unknown,
        last => last,
    };
    Hints { provenance, choice }
}

/// The narrowest choice among the stages of a pipeline whose output is only filtered from then on.
fn choice_of(stages: &[Command]) -> Choice {
    let mut choice = Choice::None;
    let stages = stages.iter().rev().take_while(|stage| !stage.is_run_by("xargs"));
    for (name, arguments) in stages.filter_map(Command::invocation) {
        choice = choice.max(range::choice(name, &arguments));
        if !READERS.contains(&name) && !FILTERS.contains(&name) {
            break;
        }
    }
    choice
}

/// `None` stands for a pipeline that prints nothing to speak of.
fn of_pipeline(stages: &[Command]) -> Option<Provenance> {
    if stages.iter().any(|stage| stage.fetch_arguments().is_some()) {
        return Some(Provenance::Fetch);
    }
    let mut stages = stages.iter().filter_map(|stage| Some((stage, stage.invocation()?)));
    let (first, (name, arguments)) = stages.next()?;
    let has = |word: &str| arguments.contains(&word);
    let reads = READERS.contains(&name)
        || (name.ends_with("awk") && range::choice(name, &arguments) == Choice::Exact)
        || (name == "git" && (has("show") || has("blame") || has("cat-file")));
    if reads && (first.has_inline_input() || first.writes_to_file() || has("-i")) {
        return None;
    }
    Some(if reads {
        let mut files = arguments
            .iter()
            .copied()
            .chain(first.input())
            .filter(|word| word.contains(['.', '/']) && !word.starts_with('-'))
            .peekable();
        match files.peek().is_some() && files.all(is_log) {
            true => Provenance::Log,
            false if stages.all(|(_, (name, _))| READERS.contains(&name)) => Provenance::File,
            false => Provenance::Unknown,
        }
    } else if QUIET.contains(&name) && stages.next().is_none() {
        return None;
    } else if SEARCHERS.contains(&name) || (name == "git" && ["grep", "log", "reflog"].into_iter().any(has)) {
        Provenance::Search
    } else if LOG_READERS.contains(&name)
        || (has("logs") && ["docker", "docker-compose", "podman", "kubectl"].contains(&name))
    {
        Provenance::Log
    } else if name.ends_with("test")
        || has("test")
        || ["pytest", "unittest", "vitest", "jest", "mocha", "ava"].iter().any(|runner| name == *runner || has(runner))
    {
        Provenance::Tests
    } else {
        Provenance::Unknown
    })
}

/// Whether a path names a log. `src/log.rs` and `logs/README.md` do not.
fn is_log(path: &str) -> bool {
    let name =
        file_name(path).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-').to_ascii_lowercase();
    let is_plain = !name.contains('.') || name.ends_with(".txt");
    [".log", "_log", ".out", ".err", ".output", ".log.txt", "-log.txt", "_log.txt"]
        .iter()
        .any(|ending| name.ends_with(ending))
        || matches!(name.as_str(), "log.txt" | "logs.txt" | "syslog")
        || (is_plain && path.split('/').rev().skip(1).any(|directory| matches!(directory, "log" | "logs")))
}

/// The kind that a media type names, if it is one that is never rewritten.
pub(super) fn kind_of_type(content_type: &str) -> Option<Kind> {
    const TYPES: &[(&[&str], Kind)] = &[
        (&["diff", "patch"], Kind::Diff),
        (&["markdown"], Kind::Markdown),
        (&["yaml", "toml", "xml", "properties"], Kind::Config),
        (&["base64"], Kind::Base64),
        (&["script", "python", "html", "css", "sql", "x-sh"], Kind::Code),
    ];
    let name = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let known = TYPES.iter().find(|(parts, _)| parts.iter().any(|part| name.contains(part)));
    let is_source = name.starts_with("text/x-") && !name.contains("log") && !name.contains("json");
    known.map(|&(_, kind)| kind).or(is_source.then_some(Kind::Code))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_command(command: &str) -> Hints {
        of_script(&Script::parse(command))
    }

    #[test]
    fn tells_reads_and_fetches_from_other_commands() {
        use Provenance::*;
        for (command, expected) in [
            ("cat package.json", File),
            ("cd api && sed -n '1,40p;80p' src/log.rs | head -n 20", File),
            ("echo == a; /bin/cat a.json; echo == b; tail -5 logs/README.md", File),
            ("git -C api show HEAD~1:data.json", File),
            ("bash -lc 'cat Makefile'", File),
            ("awk 'NR>=3 && NR<=9' package.json", File),
            ("cat app.log config.json 2>&1", File),
            ("cat package.json && npm test", PartlyFile),
            ("sed -n 5,9p app.log; ./report.sh", PartlyFile),
            ("cat > a.py <<EOF", Unknown),
            ("cat data.json | jq .", Unknown),
            ("tail -n 50 /var/log/syslog.1", Log),
            ("cat server.log.2 | grep -v health", Log),
            ("kubectl -n shop logs api-0 | tail", Log),
            ("time pytest", Tests),
            ("timeout 60 sudo -u app cat 'my notes.json'", File),
            ("cat > a.py <<EOF\ncat b.json\nEOF", Unknown),
            ("CI=1 npm test 2>&1 | tail -100", Tests),
            ("grep -rn 'a|b; cat x' src", Search),
            ("npx -y toolweir@1 get 42 --lines 1-9 | grep x", Fetch),
            ("cd x && ./node_modules/.bin/toolweir get 42", Fetch),
            ("toolweir run make", Unknown),
            ("", Unknown),
        ] {
            assert_eq!(of_command(command).provenance, expected, "{command}");
        }
    }

    #[test]
    fn tells_a_chosen_range_from_a_guard_against_floods() {
        for command in [
            "sed -n '300,339p' app.log",
            "sed -n -e 3,+400p -e '900p;950p' app.log 2>/dev/null",
            "sed -n '300,339{p};340q' app.log",
            "sed -n '/10:00:00/,/10:05:00/p' app.log",
            "sed '300,339!d' app.log",
            "awk 'NR >= 300 && NR <= 339' app.log",
            "awk 'NR==300,NR==339' app.log",
            "cd logs && head app.log",
            "head -n40 a.log; echo; tail --lines=40 b.log",
            "tail -c 2000 app.log",
            "tail -n +300 app.log | head -40 | cut -c1-200",
            "./server 2>&1 | tail -n 20",
            "kubectl -n shop logs api-0 --tail=30",
            "docker logs -n 30 api",
            "journalctl -u api -n 30",
            "Get-Content app.log -Tail 30",
        ] {
            assert_eq!(of_command(command).choice, Choice::Exact, "{command}");
        }
        for command in [
            "sed -n '300,$p' app.log",
            "sed 's/a/b/' app.log",
            "awk 'NR>1 {print $2}' app.log",
            "awk 'NR==1 || $3>5' app.log",
            "tail -n 500 app.log",
            "tail -n +2 app.log",
            "head -n -2 app.log",
            "tail -f app.log",
            "ls *.log | head -3 | xargs cat",
            "head -1 jobs.txt | ./run.sh",
            "tail -5 app.log; ./server",
            "kubectl -n shop logs api-0",
        ] {
            assert_eq!(of_command(command).choice, Choice::None, "{command}");
        }
    }
}

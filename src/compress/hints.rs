//! What the tool's name, the command and the media type say about a text. Any of them may be missing.

use super::{CompressOptions, Kind};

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
const FETCH_TOOLS: &[&str] = &["toolweir_get", "whittle_get"];

const READERS: &[&str] = &["cat", "head", "tail", "sed", "nl", "bat", "less", "more", "type", "Get-Content"];
const SEARCHERS: &[&str] = &["grep", "egrep", "rg", "ag", "ack", "find", "fd", "sqlite3", "psql", "mysql"];
const LOG_READERS: &[&str] = &["journalctl", "dmesg", "logcat", "stern"];

/// Commands that print nothing of their own, or only a heading.
const QUIET: &[&str] =
    &["cd", "pushd", "popd", "export", "set", "echo", "printf", "true", "sleep", "for", "done", "fi"];

/// Words that only run the command after them.
const WRAPPERS: &[&str] = &["sudo", "env", "time", "command", "exec", "do", "then", "bash", "sh", "zsh", "xargs"];

/// Where a text came from. A command of several parts is the last of these that any part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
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

/// The source of a text, and the name of the hint that gave it.
pub(super) fn source(options: &CompressOptions) -> (Source, &'static str) {
    match options.tool_name.as_deref().map_or(Source::Unknown, of_tool) {
        Source::Unknown => (options.command.as_deref().map_or(Source::Unknown, of_command), "command"),
        source => (source, "tool_name"),
    }
}

fn of_tool(name: &str) -> Source {
    let name = name.to_ascii_lowercase();
    let own = name.rsplit("__").next().unwrap_or_default().replace(['_', '-'], "");
    if FETCH_TOOLS.iter().any(|fetch| name.ends_with(fetch)) {
        Source::Fetch
    } else if READ_TOOLS.contains(&own.as_str()) {
        Source::File
    } else if matches!(own.as_str(), "grep" | "glob") {
        Source::Search
    } else {
        Source::Unknown
    }
}

fn of_command(command: &str) -> Source {
    let sources: Vec<Source> = split(command).iter().filter_map(|pipeline| of_pipeline(pipeline)).collect();
    match sources.iter().copied().max().unwrap_or(Source::Unknown) {
        source if sources.iter().all(|&other| other == source) => source,
        Source::File => Source::PartlyFile,
        Source::Search | Source::Log => Source::Unknown,
        source => source,
    }
}

/// `None` stands for a pipeline that prints nothing to speak of.
fn of_pipeline(stages: &[Vec<&str>]) -> Option<Source> {
    let is_ours =
        |word: &str| program(word).split(['@', '.']).next().is_some_and(|name| matches!(name, "toolweir" | "whittle"));
    if stages.iter().any(|words| words.windows(2).any(|pair| is_ours(pair[0]) && pair[1] == "get")) {
        return Some(Source::Fetch);
    }
    let mut stages = stages.iter().filter_map(|words| invocation(words));
    let (name, arguments) = stages.next()?;
    let has = |word: &str| arguments.contains(&word);
    let reads = READERS.contains(&name) || (name == "git" && (has("show") || has("blame") || has("cat-file")));
    if reads && arguments.iter().any(|word| word.starts_with("<<") || matches!(*word, ">" | ">>" | "-i")) {
        return None;
    }
    Some(if reads {
        let mut files = arguments
            .iter()
            .filter(|word| word.contains(['.', '/']) && !word.contains('>') && !word.starts_with('-'))
            .peekable();
        match files.peek().is_some() && files.all(|file| is_log(file)) {
            true => Source::Log,
            false if stages.all(|(name, _)| READERS.contains(&name)) => Source::File,
            false => Source::Unknown,
        }
    } else if QUIET.contains(&name) && stages.next().is_none() {
        return None;
    } else if SEARCHERS.contains(&name) || (name == "git" && ["grep", "log", "reflog"].into_iter().any(has)) {
        Source::Search
    } else if LOG_READERS.contains(&name)
        || (has("logs") && ["docker", "docker-compose", "podman", "kubectl"].contains(&name))
    {
        Source::Log
    } else if name.ends_with("test")
        || has("test")
        || ["jest", "mocha", "ava"].iter().any(|runner| name == *runner || has(runner))
    {
        Source::Tests
    } else {
        Source::Unknown
    })
}

/// A stage's program and its arguments, past variables and wrappers.
fn invocation<'a, 'b>(words: &'b [&'a str]) -> Option<(&'a str, &'b [&'a str])> {
    let start = words
        .iter()
        .position(|word| !(word.contains('=') || word.starts_with('-') || WRAPPERS.contains(&program(word))))?;
    Some((program(words[start]), &words[start + 1..]))
}

fn program(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a path names a log. `src/log.rs` and `logs/README.md` do not.
fn is_log(path: &str) -> bool {
    let name =
        program(path).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-').to_ascii_lowercase();
    let is_plain = !name.contains('.') || name.ends_with(".txt");
    [".log", "_log", ".out", ".err", ".output", ".log.txt", "-log.txt", "_log.txt"]
        .iter()
        .any(|ending| name.ends_with(ending))
        || matches!(name.as_str(), "log.txt" | "logs.txt" | "syslog")
        || (is_plain && path.split('/').rev().skip(1).any(|directory| matches!(directory, "log" | "logs")))
}

/// A shell command as pipelines of stages of words. Quotes only hide operators, so `sh -c 'cat x'` reads as `cat x`.
fn split(command: &str) -> Vec<Vec<Vec<&str>>> {
    // A here-document is data, and a hint needs no more than the start of a script.
    const MAX_BYTES: usize = 4096;
    let command = &command[..command.floor_char_boundary(MAX_BYTES)];
    let bytes = command.as_bytes();
    let (mut pipelines, mut stages, mut start, mut quote) = (Vec::new(), Vec::new(), 0, None);
    for at in 0..=bytes.len() {
        let (previous, byte) = (bytes.get(at.wrapping_sub(1)).copied(), bytes.get(at).copied());
        match byte {
            Some(b'\'' | b'"') if quote.is_none() || quote == byte => quote = quote.xor(byte),
            Some(_) if quote.is_some() || previous == Some(b'\\') => {}
            Some(b'&') if previous == Some(b'>') => {}
            Some(b'|' | b'&' | b';' | b'\n') | None => {
                let words =
                    command[start..at].split_ascii_whitespace().map(|word| word.trim_matches(['\'', '"', '(', ')']));
                stages.push(words.filter(|word| !word.is_empty()).collect());
                start = at + 1;
                if byte != Some(b'|') || previous == Some(b'|') {
                    pipelines.push(std::mem::take(&mut stages));
                }
            }
            Some(_) => {}
        }
    }
    pipelines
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

    #[test]
    fn tells_reads_and_fetches_from_other_commands() {
        use Source::*;
        for (command, expected) in [
            ("cat package.json", File),
            ("cd api && sed -n '1,40p;80p' src/log.rs | head -n 20", File),
            ("echo == a; /bin/cat a.json; echo == b; tail -5 logs/README.md", File),
            ("git -C api show HEAD~1:data.json", File),
            ("bash -lc 'cat Makefile'", File),
            ("cat app.log config.json 2>&1", File),
            ("cat package.json && npm test", PartlyFile),
            ("cat > a.py <<EOF", Unknown),
            ("cat data.json | jq .", Unknown),
            ("tail -n 50 /var/log/syslog.1", Log),
            ("cat server.log.2 | grep -v health", Log),
            ("kubectl -n shop logs api-0 | tail", Log),
            ("CI=1 npm test 2>&1 | tail -100", Tests),
            ("grep -rn 'a|b; cat x' src", Search),
            ("npx -y toolweir@1 get 42 --lines 1-9 | grep x", Fetch),
            ("cd x && ./node_modules/.bin/toolweir get 42", Fetch),
            ("toolweir run make", Unknown),
            ("", Unknown),
        ] {
            assert_eq!(of_command(command), expected, "{command}");
        }
    }
}

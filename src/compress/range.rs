//! Whether a command picks the very lines that it prints, as `sed -n '300,339p'` and `tail -n 20` do.

/// A `head` or `tail` of at most this many lines, about a screenful, is meant to be read line by line. A longer one
/// only guards against a flood.
const SHORT_LINES: usize = 60;
/// After a test run or a build, `| tail -50` is such a guard too. Only this few lines are meant to be read.
const FEW_LINES: usize = 20;
/// What `head` and `tail` print without a count.
const DEFAULT_LINES: usize = 10;
/// Turns the count of `head -c` into lines.
const BYTES_PER_LINE: usize = 100;

/// How far a command chose its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Choice {
    None,
    /// A screenful from one end: it is wanted whole, unless it is a test run or a build.
    Screenful,
    /// These very lines.
    Exact,
}

/// What `program` chooses when run with `arguments`, which are without their quotes.
pub(super) fn choice(program: &str, arguments: &[&str]) -> Choice {
    let is_exact = match program {
        "sed" => is_sed_range(arguments),
        "awk" | "gawk" | "mawk" => is_awk_range(&arguments.concat().replace(' ', "")),
        _ => false,
    };
    match lines_from_an_end(program, arguments) {
        _ if is_exact => Choice::Exact,
        Some(..=FEW_LINES) => Choice::Exact,
        Some(..=SHORT_LINES) => Choice::Screenful,
        _ => Choice::None,
    }
}

/// How many lines a program takes from the start or the end of its input, if it sets a bound.
fn lines_from_an_end(program: &str, arguments: &[&str]) -> Option<usize> {
    if arguments.iter().any(|word| matches!(*word, "-f" | "-F" | "-Wait") || word.starts_with("--follow")) {
        return None;
    }
    let value = |flags: &[&str]| value_of(flags, arguments);
    let bare = || arguments.iter().filter_map(|word| word.strip_prefix('-')).find(|count| starts_with_digit(count));
    match program {
        "head" | "tail" => match value(&["-c", "--bytes"]) {
            Some(bytes) => Some(count(bytes)?.div_ceil(BYTES_PER_LINE)),
            None => value(&["-n", "--lines"]).or_else(bare).map_or(Some(DEFAULT_LINES), count),
        },
        "journalctl" => count(value(&["-n", "--lines"])?),
        "docker" | "docker-compose" | "podman" | "kubectl" if arguments.contains(&"logs") => {
            count(value(&["--tail", "-n"])?)
        }
        "Get-Content" | "Select-Object" => count(value(&["-Tail", "-TotalCount", "-Head", "-First", "-Last"])?),
        _ => None,
    }
}

/// The value of the first of `flags` that is given, as in `-n 5`, `-n5` or `--lines=5`.
fn value_of<'a>(flags: &[&str], arguments: &[&'a str]) -> Option<&'a str> {
    flags.iter().find_map(|flag| {
        let at = arguments.iter().position(|word| word.starts_with(flag))?;
        match &arguments[at][flag.len()..] {
            "" => arguments.get(at + 1).copied(),
            joined => Some(joined.trim_start_matches('=')),
        }
    })
}

/// `+5` and `-5` count from the other end, and so set no bound.
fn count(word: &str) -> Option<usize> {
    word.parse().ok().filter(|_| starts_with_digit(word))
}

/// A script that prints from one address to another (`3,9p`, `3,+6p`, `/a/,/b/p`), prints numbered lines (`3p;9p`),
/// deletes all others (`3,9!d`) or quits at a line (`9q`).
fn is_sed_range(arguments: &[&str]) -> bool {
    let is_quiet = arguments.iter().any(|word| matches!(*word, "-n" | "-ne" | "-nE" | "-En" | "--quiet" | "--silent"));
    let has_patterns = || is_quiet && arguments.concat().replace(' ', "").contains("/,/");
    let is_bounded = |command: &str| {
        let action = command.trim_start_matches(|c: char| c.is_ascii_digit() || ",+".contains(c));
        match action.trim_matches(['{', '}']) {
            "p" | "" => is_quiet,
            action => matches!(action, "q" | "!d"),
        }
    };
    let commands = arguments.iter().flat_map(|word| word.split([';', ' ']));
    let mut numbered =
        commands.filter(|command| starts_with_digit(command) && !command.contains(['.', '>'])).peekable();
    (numbered.peek().is_some() && numbered.all(is_bounded)) || has_patterns()
}

/// A program, without its blanks, that sets a last line: `NR<=9`, `NR==3,NR==9` or `NR>9{exit}`.
fn is_awk_range(script: &str) -> bool {
    script.split("NR").skip(1).any(|test| {
        let operand = test.trim_start_matches(['<', '=', '>']);
        let rest = operand.trim_start_matches(|c: char| c.is_ascii_digit());
        // `NR==1 || $3>5` and `NR==1{next}` only treat the titles apart.
        let sets_end = test.starts_with('<') || rest.starts_with("{exit") || rest == ",";
        sets_end && starts_with_digit(operand)
    })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

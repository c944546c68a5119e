//! Words that only run the command after them.

use super::file_name;

/// The shell's own words before a command.
const KEYWORDS: &[&str] = &["!", "{", "if", "then", "elif", "else", "while", "until", "do"];

const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh"];
const SHELL_OPTIONS_WITH_VALUE: &[&str] = &["-o", "-O", "-eo", "-euo", "-uo", "-euxo"];

/// Each program, with those of its options whose value is a word of its own.
const WRAPPERS: &[(&str, &[&str])] = &[
    ("sudo", &["-u", "-g", "-C", "-D", "-p", "-T", "--user", "--group", "--chdir"]),
    ("doas", &["-u"]),
    ("env", &["-u", "-C", "--unset", "--chdir"]),
    ("time", &["-f", "-o", "--format", "--output"]),
    ("timeout", &["-k", "-s", "--kill-after", "--signal"]),
    ("nice", &["-n", "--adjustment"]),
    ("ionice", &["-c", "-n"]),
    ("stdbuf", &["-i", "-o", "-e"]),
    ("nohup", &[]),
    ("command", &[]),
    ("exec", &["-a"]),
    ("xargs", &["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"]),
];

/// `words` from the real program on. A wrapper with nothing to run, such as a bare `env`, is itself the program.
pub(super) fn unwrapped(mut words: &[String]) -> &[String] {
    while let Some((first, rest)) = words.split_first() {
        words = if first.contains('=') || KEYWORDS.contains(&first.as_str()) {
            rest
        } else if let Some(inner) = wrapped_by(file_name(first), rest) {
            inner
        } else {
            break;
        };
    }
    words
}

/// The script of a `sh -c`.
pub(super) fn inline_script(words: &[String]) -> Option<&str> {
    let (shell, arguments) = unwrapped(words).split_first()?;
    let (options, operands) = split_options(arguments, SHELL_OPTIONS_WITH_VALUE);
    operands.first().filter(|_| SHELLS.contains(&file_name(shell)) && has_flag(options, 'c')).map(String::as_str)
}

/// The command that `program` runs, if it is a wrapper.
fn wrapped_by<'a>(program: &str, arguments: &'a [String]) -> Option<&'a [String]> {
    let is_shell = SHELLS.contains(&program);
    let listed = WRAPPERS.iter().find(|(name, _)| *name == program).map(|(_, options)| *options);
    let (options, operands) = split_options(arguments, listed.or(is_shell.then_some(SHELL_OPTIONS_WITH_VALUE))?);
    let inner = match program {
        _ if is_shell && has_flag(options, 'c') => return None,
        // This only says where a program is.
        "command" if has_flag(options, 'v') || has_flag(options, 'V') => return None,
        // The duration comes first.
        "timeout" => operands.get(1..)?,
        _ => operands,
    };
    inner.iter().any(|word| !word.contains('=')).then_some(inner)
}

fn split_options<'a>(arguments: &'a [String], with_value: &[&str]) -> (&'a [String], &'a [String]) {
    let mut at = 0;
    while let Some(option) = arguments.get(at).filter(|word| word.starts_with('-')) {
        at += 1 + usize::from(with_value.contains(&option.as_str()));
    }
    arguments.split_at(at.min(arguments.len()))
}

/// Whether a short option is given, alone or among others as in `-lc`.
fn has_flag(options: &[String], flag: char) -> bool {
    options.iter().any(|option| option.starts_with('-') && !option.starts_with("--") && option.contains(flag))
}

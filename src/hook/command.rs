//! A command as Claude Code's shell prefix meets it: inside the client's script, and with a budget that depends on
//! how it ended.

use crate::{Weir, limits};

/// What follows the command in the client's script.
const EPILOGUE: &str = "&& pwd -P >| ";

/// The script's preamble may hold an `eval` of the user's own, but not many.
const MAX_EVALS: usize = 16;

/// For these, the client takes exit code 1 as an answer and not as a failure.
const ANSWER_WITH_1: [&str; 10] = ["grep", "egrep", "fgrep", "rg", "diff", "find", "test", "[", "git diff", "git grep"];

/// The command that the model asked for, out of the script that a shell prefix receives.
///
/// ```
/// let script = r#"source env.sh && eval 'echo '"'"'hi'"'"'' < /dev/null && pwd -P >| /tmp/cwd"#;
/// assert_eq!(toolweir::hook::command_in_script(script).as_deref(), Some("echo 'hi'"));
/// ```
pub fn command_in_script(script: &str) -> Option<String> {
    script.match_indices("eval ").take(MAX_EVALS).find_map(|(at, eval)| {
        let (command, rest) = first_word(&script[at + eval.len()..])?;
        let rest = rest.trim_start_matches([' ', '\\', '<']).trim_start_matches("/dev/null ");
        rest.starts_with(EPILOGUE).then_some(command)
    })
}

/// The first word of `text` as a POSIX shell reads it, and what follows.
fn first_word(text: &str) -> Option<(String, &str)> {
    let (mut word, mut quote, mut chars) = (String::new(), None, text.char_indices());
    loop {
        match (chars.next()?, quote) {
            ((at, ' '), None) => return Some((word, &text[at..])),
            ((_, mark @ ('\'' | '"')), None) => quote = Some(mark),
            ((_, mark), Some(open)) if mark == open => quote = None,
            ((_, '\\'), None | Some('"')) => {
                let (_, escaped) = chars.next()?;
                if quote.is_some() && !"\\\"$`".contains(escaped) {
                    word.push('\\');
                }
                word.push(escaped);
            }
            ((_, other), _) => word.push(other),
        }
    }
}

/// How many characters the client keeps of a command's output, which starts with `opening`. It shows a picture whole.
pub fn command_budget(weir: &Weir, command: &str, exit_code: i32, opening: &str) -> Option<usize> {
    let budget = weir.config().limits.command_chars;
    if is_failure(command, exit_code) {
        return Some(budget.min(limits::FAILED_COMMAND_CHARS));
    }
    (!opening.starts_with("data:image/")).then_some(budget)
}

fn is_failure(command: &str, exit_code: i32) -> bool {
    let last = last_command(command);
    let is_named = |name: &&str| last.strip_prefix(name).is_some_and(|rest| rest.starts_with(' '));
    exit_code != 0 && !(exit_code == 1 && ANSWER_WITH_1.iter().any(is_named))
}

/// The last command of a list or pipeline. After `&&` there is none, since what came before may be what failed.
fn last_command(command: &str) -> &str {
    let (command, mut start, mut quote) = (command.trim(), 0, None);
    for (at, mark) in command.char_indices() {
        match (mark, quote) {
            ('\'' | '"', None) => quote = Some(mark),
            (_, Some(open)) if mark == open => quote = None,
            ('|' | ';' | '\n', None) => start = at + 1,
            _ => {}
        }
    }
    Some(command[start..].trim_start()).filter(|last| !last.contains("&&")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_the_command_from_the_clients_script() {
        let recorded = include_str!("../../tests/host/events/shell-prefix-argument.txt");
        assert_eq!(command_in_script(recorded).as_deref(), Some("npm test"));
        for (word, command) in [
            ("'cat <<E\nit'\"'\"'s\nE'", "cat <<E\nit's\nE"),
            (r#""echo \"\$a\" \d" \< /dev/null"#, r#"echo "$a" \d"#),
            ("ls < /dev/null", "ls"),
            ("'eval x && pwd -P >| y'", "eval x && pwd -P >| y"),
        ] {
            let script = format!("eval \"$(direnv export bash)\" && eval {word} && pwd -P >| /tmp/cwd");
            assert_eq!(command_in_script(&script).as_deref(), Some(command));
        }
        assert_eq!(command_in_script("eval 'never closed && pwd -P >| x"), None);
    }

    #[test]
    fn a_difference_found_is_no_failure() {
        assert!(!is_failure("cd a; diff x y", 1));
        assert!(!is_failure("make | grep -E 'a|b'", 1));
        assert!(is_failure("diff x y", 2));
        assert!(is_failure("grep -q x y && make", 1));
        assert!(is_failure("testrunner all", 1));
    }
}

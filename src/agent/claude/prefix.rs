//! A command as Claude Code's shell prefix meets it: inside the client's script, and with a budget that depends on
//! how it ended.

use super::Claude;
use crate::Weir;
use crate::agent::{Allowance, Dialect, ShellPrefix};
use crate::shell::{Script, first_word};

/// What follows the command in the client's script.
const EPILOGUE: &str = "&& pwd -P >| ";

/// The script's preamble may hold an `eval` of the user's own, but not many.
const MAX_EVALS: usize = 16;

/// For these, the client takes exit code 1 as an answer and not as a failure.
const ANSWER_WITH_1: [&str; 10] = ["grep", "egrep", "fgrep", "rg", "diff", "find", "test", "[", "git diff", "git grep"];

impl ShellPrefix for Claude {
    fn tool(&self) -> &'static str {
        "Bash"
    }

    fn session_variable(&self) -> &'static str {
        "CLAUDE_CODE_SESSION_ID"
    }

    fn command_in_script(&self, script: &str) -> Option<String> {
        script.match_indices("eval ").take(MAX_EVALS).find_map(|(at, eval)| {
            let (command, rest) = first_word(&script[at + eval.len()..]);
            let rest = rest.trim_start_matches([' ', '\\', '<']).trim_start_matches("/dev/null ");
            rest.starts_with(EPILOGUE).then_some(command)
        })
    }

    /// The client shows a picture whole.
    fn allowance(&self, weir: &Weir, command: &str, exit_code: i32, opening: &str) -> Option<Allowance> {
        let passed = !is_failure(command, exit_code);
        (!passed || !opening.starts_with("data:image/")).then(|| self.limits(&weir.config().limits).allowance(passed))
    }
}

fn is_failure(command: &str, exit_code: i32) -> bool {
    let is_answer = || {
        let last = last_command(command).unwrap_or_default();
        ANSWER_WITH_1.iter().any(|name| last.strip_prefix(name).is_some_and(|rest| rest.starts_with(' ')))
    };
    exit_code != 0 && !(exit_code == 1 && is_answer())
}

/// The last command of a list or pipeline, as the client names it: it sees through no wrapper, group or `sh -c`. After
/// `&&` there is none, since what came before may be what failed.
fn last_command(command: &str) -> Option<String> {
    let script = Script::parse(command);
    let pipeline = script.pipelines.last().filter(|last| !last.needs_success || last.commands.len() > 1)?;
    pipeline.commands.last().filter(|last| !last.is_nested && !script.is_cut).map(|last| last.words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_the_command_from_the_clients_script() {
        let recorded = include_str!("../../../tests/host/events/shell-prefix-argument.txt");
        assert_eq!(Claude.command_in_script(recorded).as_deref(), Some("npm test"));
        for (word, command) in [
            ("'cat <<E\nit'\"'\"'s\nE'", "cat <<E\nit's\nE"),
            (r#""echo \"\$a\" \d" \< /dev/null"#, r#"echo "$a" \d"#),
            ("ls < /dev/null", "ls"),
            ("'eval x && pwd -P >| y'", "eval x && pwd -P >| y"),
        ] {
            let script = format!("eval \"$(direnv export bash)\" && eval {word} && pwd -P >| /tmp/cwd");
            assert_eq!(Claude.command_in_script(&script).as_deref(), Some(command));
        }
        assert_eq!(Claude.command_in_script("eval 'never closed && pwd -P >| x"), None);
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

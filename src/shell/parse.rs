//! Reads a script in one pass.

use std::mem::take;

use super::{Command, Pipeline, Redirection, Script, wrappers};

/// No command that is worth a hint has more words, and each costs memory. A here-document's are not counted.
const MAX_WORDS: usize = 4096;

/// Deeper substitutions and `sh -c` scripts are read as plain words, which bounds the recursion.
const MAX_DEPTH: usize = 8;

/// Longest first.
const REDIRECTIONS: [&str; 12] = ["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">", "<"];

pub(super) fn script(line: &str) -> Script {
    let mut words_left = MAX_WORDS;
    Parser::new(line, 0, &mut words_left).read(false).0
}

/// The word that `text` starts with, without its quotes, and what follows it.
pub(crate) fn first_word(text: &str) -> (String, &str) {
    let mut words_left = MAX_WORDS;
    let mut parser = Parser::new(text, 0, &mut words_left);
    (parser.word(), parser.rest)
}

struct Parser<'a, 'b> {
    rest: &'a str,
    depth: usize,
    /// Shared with the parsers of inner scripts.
    words_left: &'b mut usize,
    script: Script,
    pipeline: Pipeline,
    command: Command,
    /// How many parentheses are open.
    groups: usize,
    /// The lines that end the here-documents which start after this line.
    delimiters: Vec<String>,
}

impl<'a, 'b> Parser<'a, 'b> {
    fn new(rest: &'a str, depth: usize, words_left: &'b mut usize) -> Self {
        let (script, pipeline, command, groups, delimiters) = Default::default();
        Self { rest, depth, words_left, script, pipeline, command, groups, delimiters }
    }

    /// Reads to the end, or to the `)` of a substitution. Gives what follows too.
    fn read(mut self, is_substitution: bool) -> (Script, &'a str) {
        // A group's output may still be piped or redirected, but a word after it starts another command.
        let mut after_group = false;
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            if self.rest.is_empty() || *self.words_left == 0 {
                self.script.is_cut |= !take(&mut self.rest).is_empty();
                break;
            } else if self.eat("\\\n") || self.eat("\\\r\n") || self.redirection() {
                continue;
            } else if self.rest.starts_with('#') {
                self.take_until(|mark| mark == '\n');
            } else if self.eat("\n") {
                self.skip_here_documents();
                // A line that ends in `|` or `&&` goes on.
                if !self.command.is_empty() {
                    self.end_pipeline();
                }
            } else if self.eat("&&") {
                self.end_pipeline();
                self.pipeline.needs_success = true;
            } else if self.eat("||") || self.eat(";") || self.eat("&") {
                self.end_pipeline();
            } else if self.eat("|&") || self.eat("|") {
                self.end_command();
            } else if self.eat("(") {
                if !self.command.is_empty() {
                    self.end_pipeline();
                }
                self.groups += 1;
            } else if self.eat(")") {
                if is_substitution && self.groups == 0 {
                    break;
                }
                (self.groups, after_group) = (self.groups.saturating_sub(1), true);
            } else {
                if take(&mut after_group) && !self.command.is_empty() {
                    self.end_pipeline();
                }
                self.command.is_nested |= self.depth > 0 || self.groups > 0;
                let word = self.word();
                if word != "}" || !self.command.is_empty() {
                    self.command.words.push(word);
                }
            }
        }
        self.end_pipeline();
        (self.script, self.rest)
    }

    fn end_command(&mut self) {
        let command = take(&mut self.command);
        let Some(inline) = wrappers::inline_script(&command.words).filter(|_| self.depth < MAX_DEPTH) else {
            return self.pipeline.commands.extend((!command.is_empty()).then_some(command));
        };
        // The script's first pipeline reads what the shell would have, and its last stays open for what follows.
        let (inner, _) = Parser::new(inline, self.depth + 1, self.words_left).read(false);
        for (index, pipeline) in inner.pipelines.into_iter().enumerate() {
            if index > 0 {
                self.script.pipelines.push(take(&mut self.pipeline));
            }
            self.pipeline.needs_success |= pipeline.needs_success;
            self.pipeline.commands.extend(pipeline.commands);
        }
        self.script.is_cut |= inner.is_cut;
        self.script.unseen.extend(inner.unseen.into_iter().chain([command]));
    }

    fn end_pipeline(&mut self) {
        self.end_command();
        let pipeline = take(&mut self.pipeline);
        self.script.pipelines.extend((!pipeline.commands.is_empty()).then_some(pipeline));
    }

    /// Reads a redirection, if one starts here.
    fn redirection(&mut self) -> bool {
        let after_number = self.rest.trim_start_matches(|mark: char| mark.is_ascii_digit());
        let after = REDIRECTIONS.iter().find_map(|operator| after_number.strip_prefix(operator));
        let Some(after) = after.filter(|_| !starts_process_substitution(after_number)) else { return false };
        let operator = self.rest[..self.rest.len() - after.len()].to_owned();
        self.rest = after.trim_start_matches([' ', '\t']);
        let target = self.word();
        if matches!(operator.as_str(), "<<" | "<<-") {
            self.delimiters.push(target.clone());
        }
        self.command.redirections.push(Redirection { operator, target });
        true
    }

    fn skip_here_documents(&mut self) {
        for delimiter in take(&mut self.delimiters) {
            while !self.rest.is_empty() {
                let line = self.take_until(|mark| mark == '\n');
                self.eat("\n");
                if line.trim_matches(['\t', '\r']) == delimiter {
                    break;
                }
            }
        }
    }

    /// A word without its quotes. A substitution in it stays as it is written.
    fn word(&mut self) -> String {
        *self.words_left = self.words_left.saturating_sub(1);
        let (mut word, mut is_quoted) = (String::new(), false);
        while let Some(mark) = self.rest.chars().next() {
            if let Some(substitution) = self.substitution(is_quoted) {
                word.push_str(substitution);
                continue;
            } else if !is_quoted && " \t\r\n;&|()<>".contains(mark) {
                break;
            }
            self.rest = &self.rest[mark.len_utf8()..];
            match mark {
                '"' => is_quoted = !is_quoted,
                '\'' if !is_quoted => {
                    word.push_str(self.take_until(|mark| mark == '\''));
                    self.eat("'");
                }
                '$' if !is_quoted && self.eat("'") => self.escaped_string(&mut word),
                '\\' => word.extend(self.escaped(is_quoted)),
                _ => word.push(mark),
            }
        }
        word
    }

    /// What a backslash, which has been read, stands for together with what it escapes.
    fn escaped(&mut self, is_quoted: bool) -> Option<char> {
        let next = self.rest.chars().next()?;
        // Nobody escapes a letter, so `C:\logs\.old` is a path.
        let is_escape = if is_quoted { "\\\"$`\n".contains(next) } else { !next.is_alphanumeric() && next != '.' };
        if !is_escape {
            return Some('\\');
        }
        self.rest = &self.rest[next.len_utf8()..];
        (next != '\n').then_some(next)
    }

    /// The rest of a `$'…'`, in which a backslash hides a quote. Other escapes stay as they are written.
    fn escaped_string(&mut self, word: &mut String) {
        loop {
            word.push_str(self.take_until(|mark| matches!(mark, '\'' | '\\')));
            if self.eat("\\'") {
                word.push('\'');
            } else if self.eat("\\\\") || self.eat("\\") {
                word.push('\\');
            } else {
                self.eat("'");
                return;
            }
        }
    }

    /// Reads a `$(…)`, `<(…)` or backquoted command, if one starts here, and gives its text.
    fn substitution(&mut self, is_quoted: bool) -> Option<&'a str> {
        let start = Some(self.rest).filter(|_| self.depth < MAX_DEPTH && *self.words_left > 0)?;
        let inner = if start.starts_with("$(") || (!is_quoted && starts_process_substitution(start)) {
            let (inner, rest) = Parser::new(&start[2..], self.depth + 1, self.words_left).read(true);
            self.rest = rest;
            inner
        } else {
            let (inside, rest) = start.strip_prefix('`')?.split_once('`')?;
            self.rest = rest;
            Parser::new(inside, self.depth + 1, self.words_left).read(false).0
        };
        self.script.is_cut |= inner.is_cut;
        let commands = inner.pipelines.into_iter().flat_map(|pipeline| pipeline.commands);
        self.script.unseen.extend(commands.chain(inner.unseen));
        Some(&start[..start.len() - self.rest.len()])
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, is_end: fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

impl Command {
    fn is_empty(&self) -> bool {
        self.words.is_empty() && self.redirections.is_empty()
    }
}

fn starts_process_substitution(text: &str) -> bool {
    text.starts_with("<(") || text.starts_with(">(")
}

//! Keeps a mask that the model has read from reaching a file or a program in the place of its credential.

use std::collections::{BTreeMap, BTreeSet};

use super::restore::{Obstacle, Restorer};
use crate::agent::{Call, Change, Decision, FileEdit, Reply, Tool, Vocabulary, unix_lines};
use crate::host::{Answer, Link, Need};
use crate::json::Node;
use crate::masks::{Masking, absolute};
use crate::redact::{Redactor, masks_in, tags_in};
use crate::shell::{Script, file_name};

const FILE_WARNING: &str = "toolweir: this puts a mask such as [REDACTED:…] into a file. A mask is not the credential \
    that it stands for, and nothing turns it back. If the real value is needed there, read it from an environment \
    variable, copy it with a command that does not print it, or ask the user.";

const CALL_WARNING: &str = "toolweir: this call holds a mask such as [REDACTED:…], and gets those very characters, not \
    the credential. If the real value is needed, refer to it by its environment variable or its file, or ask the user.";

const WAY_AROUND_IN_NOTEBOOK: &str = "The real value is still in the cell; you were shown a mask in its place. Insert \
    a new cell instead, or change this one with a command that leaves the masked part alone, or ask the user.";

const WAY_WITHOUT_MASK: &str = "Move the real value without reading it: cp its file, change a line with sed by its key, \
    append it with `grep KEY a >> b`, or `source` the file and use $KEY. To change its own file, edit around the mask. \
    If you only mean to mention a mask, write [REDACTED].";

/// Each credential that seems to be gone is searched for once more. Past this many, they are taken to be gone.
const MAX_SEARCHES: usize = 32;

/// A larger file is not scanned for what the model writes into it, and no more of a command's files are looked at.
const MAX_CLAIMED_BYTES: usize = 1 << 20;
const MAX_OVERWRITTEN_FILES: usize = 8;

/// Judges the calls that are about to run. It never grants one.
pub(crate) struct Guard<'a> {
    pub masking: &'a Masking,
    pub link: &'a Link<'static>,
    pub words: &'a Vocabulary,
    pub cwd: Option<&'a str>,
    /// Whether the tool is known to write the very file that the host reads, so that masks can be turned back.
    pub restores: bool,
    /// Whether the model hears of a warning. It does not in a program's own agent, whose tools may also do anything with
    /// any argument: there a call that may well destroy a credential is refused.
    pub can_warn: bool,
}

impl Guard<'_> {
    /// A refusal, the call with its masks turned back, a warning or nothing.
    pub async fn before_call(&self, call: &Call) -> Reply {
        if !self.masking.kept.config().redaction || call.is_fetch() {
            return Reply::default();
        }
        let judged = match &call.edit {
            Some(edit) if call.other_edits.is_empty() => self.edit(call, call.path.as_ref(), edit).await,
            Some(edit) => self.edits(call, edit).await,
            None => self.other_call(call).await,
        };
        let tool = call.name.as_deref().unwrap_or("call");
        judged.unwrap_or_else(|why| Decision::Deny(format!("toolweir refused this {tool}: {why}")).into())
    }

    async fn other_call(&self, call: &Call) -> Result<Reply, String> {
        let address = call.label.as_ref().filter(|label| call.tool == Tool::Search && label.starts_with("http"));
        let arguments = call.arguments.as_ref().filter(|_| !self.can_warn || matches!(call.tool, Tool::Mcp { .. }));
        let Some(sent) = arguments.or(call.command.as_ref()).or(address) else { return Ok(Reply::default()) };
        if !tags_in(sent).is_empty() {
            return Err(gets_no_credential());
        }
        let command = call.command.as_deref().unwrap_or_default();
        if command.contains("trust") && trusts(&Script::parse(command)) {
            return Err("only the user can trust a project's settings. Ask them to run it.".into());
        }
        self.masking.shown.redactor().claim(sent, &[sent]);
        if !has_mask(sent) {
            return Ok(Reply::default());
        }
        for path in overwritten_files(command) {
            if !self.redactor().secrets_in(&self.read(&path).await.0.unwrap_or_default()).is_empty() {
                return Err(format!("it would put a mask over a file that holds a credential. {WAY_WITHOUT_MASK}"));
            }
        }
        self.warning(CALL_WARNING, sent, call.path.is_some() || !command.is_empty() && !self.redactor().has_session())
    }

    /// A mask is turned back only where it can reach no other file.
    async fn edits(&self, call: &Call, first: &FileEdit) -> Result<Reply, String> {
        if call.edit_arguments.as_ref().is_some_and(|all| !tags_in(all).is_empty()) {
            return Err(
                "it holds a mask and names several files. Change the file with the mask in a call of its own.".into()
            );
        }
        let mut reply = self.edit(call, call.path.as_ref(), first).await?;
        for (path, edit) in &call.other_edits {
            let other = self.edit(call, Some(path), edit).await?;
            reply = if reply.is_empty() { other } else { reply };
        }
        Ok(reply)
    }

    async fn edit(&self, call: &Call, path: Option<&String>, edit: &FileEdit) -> Result<Reply, String> {
        let (typed, has_session) = (edit.texts(), self.redactor().has_session());
        let has_tags = typed.iter().any(|text| !tags_in(text).is_empty());
        let has_masks = has_tags || edit.new_texts().into_iter().any(has_mask);
        if call.arguments.as_ref().is_some_and(|others| !tags_in(others).is_empty()) {
            return Err(gets_no_credential());
        }
        let Some(path) = path.filter(|_| has_masks || has_session) else { return Ok(Reply::default()) };
        let needs_file = has_masks || !matches!(edit, FileEdit::Write(_));
        let (file, is_whole) = if needs_file { self.read(path).await } else { (None, false) };
        let file = file.filter(|_| is_whole || matches!(edit, FileEdit::Write(_)));
        let (is_known, file, max_bytes) =
            (file.is_some(), file.unwrap_or_default(), self.masking.kept.config().limits.max_input_bytes);

        let (mut reply, mut restored) = (Reply::default(), None);
        if has_tags {
            let mut restorer = Restorer::new(self.redactor(), &file, edit);
            restored = Some(restorer.change(edit, max_bytes).map_err(|obstacle| self.explain(obstacle))?);
            if restorer.has_restored() {
                let arguments = call.edit_arguments.as_deref().filter(|_| self.restores && is_whole);
                let arguments = restorer.arguments(Node(arguments.ok_or_else(gets_no_credential)?), 0);
                reply.decision = Decision::Rewrite(arguments.map_err(|obstacle| self.explain(obstacle))?);
            }
        }
        let Change { before, after, .. } = restored.unwrap_or_else(|| edit.replay(file, max_bytes));
        let (before, after) = (unix_lines(before), unix_lines(after));
        if has_masks && adds_mask(&before, &after) {
            // A value that the model can read is its to replace.
            let as_read = self.masking.shown.redactor();
            as_read.study(&before, self.masking.standing(path, self.cwd));
            if let Some(line) = line_of_lost_secret(as_read, &before, &after).filter(|_| is_known) {
                let is_cell = matches!(edit, FileEdit::Cell { .. });
                let way_around = if is_cell { WAY_AROUND_IN_NOTEBOOK.into() } else { way_around(self.words) };
                return Err(format!(
                    "it would put a mask over the credential on line {line}, and destroy it. {way_around}"
                ));
            }
            reply.for_model =
                self.warning(FILE_WARNING, &edit.new_texts().concat(), !(has_session && is_known))?.for_model;
        }
        if after.len() <= MAX_CLAIMED_BYTES {
            self.masking.shown.redactor().claim(&after, &edit.new_texts());
        }
        Ok(reply)
    }

    fn redactor(&self) -> &Redactor {
        self.masking.kept.redactor()
    }

    /// A file or its two ends, and whether it is whole.
    async fn read(&self, path: &str) -> (Option<String>, bool) {
        match self.link.ask(Need::ReadFile(absolute(path, self.cwd))).await {
            Answer::Text(file) => (Some(file), true),
            Answer::Ends(ends) => (Some(format!("{}\n{}", ends.head, ends.tail)), false),
            _ => (None, false),
        }
    }

    /// `is_in_doubt` says that the masks in `sent` could stand for credentials in a file, for all that is known.
    fn warning(&self, note: &str, sent: &str, is_in_doubt: bool) -> Result<Reply, String> {
        // Programs that mask their own logs write the bare word.
        let names_rule = || masks_in(sent).into_iter().any(|mask| sent[mask].contains(':'));
        match !self.can_warn && is_in_doubt && names_rule() {
            true => Err(gets_no_credential()),
            false => Ok(Reply { for_model: vec![note.into()], ..Reply::default() }),
        }
    }

    fn explain(&self, obstacle: Obstacle) -> String {
        let why = match obstacle {
            Obstacle::Elsewhere => {
                return format!(
                    "a mask turns back into its credential only in the file that holds that credential now, and this \
                     one does not. {WAY_WITHOUT_MASK}"
                );
            }
            Obstacle::NotShown => {
                return "it holds a mask that this session does not know. Read the file again first.".into();
            }
            Obstacle::Unclear => "it is not certain which value one of its masks stands for.",
            Obstacle::NoMatch => "it holds a mask, and the text to replace is not in the file exactly as given.",
            Obstacle::Exposed => "it would move a credential to where it is no longer recognised and masked.",
        };
        format!("{why} {}", way_around(self.words))
    }
}

fn gets_no_credential() -> String {
    format!("it holds a mask, and would get those very characters, not the credential. {WAY_WITHOUT_MASK}")
}

fn way_around(Vocabulary { edit_tool, old_text, new_text, .. }: &Vocabulary) -> String {
    format!(
        "The real value is still in the file; you were shown a mask in its place. Make the change with {edit_tool} \
         instead, with an {old_text} and a {new_text} that both leave the masked part out: match the text before or \
         after it, in several edits if need be. To replace or remove the credential itself, use a command such as sed \
         that matches its key, or ask the user."
    )
}

/// Whether it runs `toolweir trust`, through `npx` or any other launcher.
fn trusts(script: &Script) -> bool {
    let is_ours = |word: &str| file_name(word).split(['@', '.']).next() == Some("toolweir");
    let mut pairs = script.commands().chain(&script.unseen).flat_map(|command| command.words.windows(2));
    pairs.any(|pair| is_ours(&pair[0]) && pair[1] == "trust")
}

/// The files whose content a command replaces with what it prints.
fn overwritten_files(command: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for command in Script::parse(command).commands() {
        let replacing = command.redirections.iter().filter(|found| matches!(&*found.operator, ">" | ">|" | "1>"));
        paths.extend(replacing.map(|found| found.target.clone()));
        if let Some(("tee", files)) = command.invocation().filter(|(_, words)| !words.contains(&"-a")) {
            paths.extend(files.into_iter().map(Into::into));
        }
    }
    paths.truncate(MAX_OVERWRITTEN_FILES);
    paths
}

/// Whether a line that is new holds a mask. A file may well mention one already.
fn adds_mask(before: &str, after: &str) -> bool {
    let mut known = BTreeSet::new();
    known.extend(before.lines().filter(|line| has_mask(line)));
    after.lines().any(|line| has_mask(line) && !known.contains(line))
}

/// Where the first credential is that would stand in the text less often than now.
fn line_of_lost_secret(redactor: &Redactor, before: &str, after: &str) -> Option<usize> {
    let mut kept = BTreeMap::<&str, usize>::new();
    for range in redactor.secrets_in(after) {
        *kept.entry(&after[range]).or_default() += 1;
    }
    let mut unmatched = redactor.secrets_in(before).into_iter().filter(|range| {
        let left = kept.get_mut(&before[range.clone()]).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none()
    });
    // Under another key, a value that was kept is no longer recognised.
    let is_gone = |secret: &str| after.matches(secret).count() < before.matches(secret).count();
    let lost = unmatched.by_ref().take(MAX_SEARCHES).find(|range| is_gone(&before[range.clone()]));
    Some(before[..lost.or_else(|| unmatched.next())?.start].matches('\n').count() + 1)
}

fn has_mask(text: &str) -> bool {
    !masks_in(text).is_empty()
}

//! Which files a call shows, whole or in part, and what that means for its masks.

use super::Masking;
use super::paths::{absolute, is_code, standing};
use crate::agent::Tool;
use crate::host::{Answer, Link, Need};
use crate::redact::{MadeUp, Standing, tags_in};
use crate::shell::{Command, Script};

/// Programs that print what the files among their arguments hold, or some of it.
const READERS: &str = "cat head tail sed awk gawk cut sort uniq tac nl less more bat column tr paste diff jq yq base64 \
    Get-Content type source .";
const SEARCHERS: [&str; 6] = ["grep", "egrep", "fgrep", "rg", "ag", "Select-String"];
const TEST_WORDS: [&str; 7] = ["test", "spec", "jest", "mocha", "phpunit", "cypress", "tox"];

/// What one call has read and scanned beside its result, which keeps it to milliseconds.
const MAX_FILES: usize = 48;
const MAX_SCANNED_BYTES: usize = 4 << 20;
/// Of a file that is larger than what is left of that, the start is scanned with the lines shown: it has the header.
const START_BYTES: usize = 16 << 10;
const MAX_PATH_BYTES: usize = 512;

/// What is known of where a text comes from.
#[derive(Default)]
pub(crate) struct Sight<'a> {
    /// Without it, no file is read.
    pub cwd: Option<&'a str>,
    pub command: Option<&'a str>,
    pub path: Option<&'a str>,
    /// What kind of tool it is. A command says so itself.
    pub tool: Tool,
    /// Empty while the command still runs.
    pub output: &'a str,
}

/// The files that a call names.
#[derive(Default)]
struct Named {
    paths: Vec<String>,
    /// Whether it prints anything else.
    prints_more: bool,
    /// Whether its output names files, as matches and diffs do.
    lists_files: bool,
    runs_tests: bool,
}

impl Sight<'_> {
    fn named(&self) -> Named {
        let Some(command) = self.command else {
            return Named {
                paths: self.path.map(Into::into).into_iter().collect(),
                lists_files: self.tool == Tool::Search,
                prints_more: !matches!(self.tool, Tool::Read | Tool::Search | Tool::Edit),
                ..Named::default()
            };
        };
        let (script, mut folder) = (Script::parse(command), None);
        let mut named = Named { prints_more: script.is_cut || !script.unseen.is_empty(), ..Named::default() };
        for command in script.commands().chain(&script.unseen) {
            match command.invocation() {
                Some(("cd", arguments)) => folder = arguments.last().map(|to| absolute(to, folder.as_deref())),
                Some((program, arguments)) => named.add(command, program, &arguments, folder.as_deref()),
                None => {}
            }
        }
        named
    }

    /// The files that the lines of matches or of a diff name.
    fn listed(&self) -> Vec<&str> {
        let mut paths: Vec<&str> = Vec::new();
        for line in self.output.lines() {
            let before_colon = || line.get(2..)?.find(':').map(|colon| &line[..colon + 2]);
            let path = line.strip_prefix("+++ b/").or_else(before_colon).unwrap_or_default();
            let is_path =
                path.len() <= MAX_PATH_BYTES && !path.starts_with([' ', '\t', '+', '-']) && !path.contains(['"', '=']);
            if is_path && path.contains(['.', '/']) && paths.last() != Some(&path) {
                paths.push(path);
            }
        }
        paths
    }
}

impl Named {
    fn add(&mut self, command: &Command, program: &str, arguments: &[&str], folder: Option<&str>) {
        let is_git = program == "git" && arguments.iter().any(|word| matches!(*word, "grep" | "diff" | "show" | "log"));
        let is_search = SEARCHERS.contains(&program);
        let reads = is_search || READERS.split(' ').any(|reader| reader == program);
        self.lists_files |= is_git || is_search;
        self.prints_more |= !reads;
        self.runs_tests |=
            !reads && command.unwrapped().iter().any(|word| TEST_WORDS.iter().any(|it| word.contains(it)));
        let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+');
        let operands = arguments.iter().copied().filter(|word| reads && !word.starts_with('-') && !is_count(word));
        // The first is a pattern or a script.
        let has_script = is_search || matches!(program, "sed" | "awk" | "gawk" | "jq" | "yq");
        for path in operands.skip(has_script.into()).chain(command.input()).take(MAX_FILES) {
            self.paths.push(absolute(path, folder));
        }
    }
}

impl Masking {
    pub fn standing(&self, path: &str, cwd: Option<&str>) -> Standing {
        standing(&absolute(path, cwd), cwd.and(self.root.as_deref().or(cwd)), &self.shown.config().allow_paths)
    }

    /// Has the text masked as the files that it comes from would be.
    pub async fn look_at(&self, link: &Link<'_>, sight: &Sight<'_>) {
        let redactor = self.shown.redactor();
        if !redactor.has_session() {
            return;
        }
        let (named, standing_of) = (sight.named(), |path: &str| self.standing(path, sight.cwd));
        let are_fixtures =
            !named.paths.is_empty() && named.paths.iter().all(|path| standing_of(path) != Standing::Ordinary);
        redactor.treat_made_up(match () {
            () if are_fixtures && !named.prints_more => MadeUp::Left,
            () if are_fixtures || named.lists_files || named.runs_tests => MadeUp::Masked,
            () => MadeUp::Learned,
        });
        let Some(cwd) = sight.cwd else { return };

        let mut paths: Vec<&str> = named.paths.iter().map(String::as_str).collect();
        if named.lists_files {
            // A line of code says by itself whether it holds a credential. A fixture matters only if there is a mask.
            let (mut data, mut fixtures) = (sight.listed(), sight.listed());
            data.retain(|path| !is_code(path) && standing_of(path) == Standing::Ordinary);
            fixtures.retain(|path| standing_of(path) != Standing::Ordinary);
            paths.append(&mut data);
            if !fixtures.is_empty() && !redactor.secrets_in(sight.output).is_empty() {
                paths.append(&mut fixtures);
            }
        }
        let mut room = MAX_SCANNED_BYTES;
        for (at, path) in paths.iter().enumerate().take(MAX_FILES) {
            let file = match link.ask(Need::ReadFile(absolute(path, Some(cwd)))).await {
                _ if paths[..at].contains(path) => continue,
                Answer::Text(file) if file.len() <= room / 2 => file,
                Answer::Text(file) => start_with_lines(&file, sight.output, path),
                Answer::Ends(ends) => start_with_lines(&ends.head, sight.output, path),
                _ => continue,
            };
            room = room.saturating_sub(file.len()).max(2 * START_BYTES);
            let standing = standing_of(path);
            if standing != Standing::Ordinary || file.trim_end() != sight.output.trim_end() {
                redactor.study(&file, standing);
            }
        }
    }

    /// The masks with a tag in `sight`'s output that its files really hold, which the model would take for ours.
    pub async fn literal_masks(&self, link: &Link<'_>, sight: &Sight<'_>) -> Vec<String> {
        const MAX_MASKS: usize = 8;
        let (mut masks, named) = (Vec::<String>::new(), sight.named());
        if sight.cwd.is_none() || tags_in(sight.output).is_empty() {
            return masks;
        }
        let listed = if named.lists_files { sight.listed() } else { Vec::new() };
        for path in named.paths.iter().map(String::as_str).chain(listed).take(MAX_FILES) {
            let Answer::Text(file) = link.ask(Need::ReadFile(absolute(path, sight.cwd))).await else { continue };
            for (range, _) in tags_in(&file).into_iter().take(MAX_FILES) {
                let mask = format!("[{}]", &file[range]);
                if masks.len() < MAX_MASKS && !masks.contains(&mask) && sight.output.contains(&mask) {
                    masks.push(mask);
                }
            }
        }
        masks
    }
}

/// The first lines of `file`, and then those of `output` without what a search has put before them.
fn start_with_lines(file: &str, output: &str, path: &str) -> String {
    let start = &file[..file.floor_char_boundary(START_BYTES)];
    let mut text = start[..start.rfind('\n').map_or(0, |end| end + 1)].to_owned();
    for line in output[..output.floor_char_boundary(MAX_SCANNED_BYTES / MAX_FILES)].lines() {
        let line = line.strip_prefix(path).and_then(|rest| rest.strip_prefix([':', '-'])).unwrap_or(line);
        let unnumbered = line.trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix(':');
        text.extend([unnumbered.unwrap_or(line), "\n"]);
    }
    text
}

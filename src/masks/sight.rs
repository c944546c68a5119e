//! Which files a call shows, whole or in part, and what that means for its masks.

use super::Masking;
use super::paths::{absolute, is_code, standing};
use crate::agent::Tool;
use crate::host::{Answer, Ends, Link, Need};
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
    /// Where its last `cd` leads.
    folder: Option<String>,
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
        let script = Script::parse(command);
        let mut named = Named { prints_more: script.is_cut || !script.unseen.is_empty(), ..Named::default() };
        for command in script.commands().chain(&script.unseen) {
            match command.invocation() {
                Some(("cd", arguments)) => {
                    named.folder = arguments.last().map(|to| absolute(to, named.folder.as_deref()))
                }
                Some((program, arguments)) => named.add(command, program, &arguments),
                None => {}
            }
        }
        named
    }

    /// The files that the lines of matches, of a diff or of `head` name.
    fn listed(&self, named: &Named) -> Vec<String> {
        let mut paths: Vec<&str> = Vec::new();
        for line in self.output.lines().take_while(|_| named.lists_files) {
            let heading = || line.strip_prefix("==> ")?.strip_suffix(" <==");
            let before_colon = || line.get(2..)?.find(':').map(|colon| &line[..colon + 2]);
            let path = line
                .strip_prefix("+++ b/")
                .or(line.strip_prefix("File: "))
                .or_else(heading)
                .or_else(before_colon)
                .unwrap_or_default();
            let is_path =
                path.len() <= MAX_PATH_BYTES && !path.starts_with([' ', '\t', '+', '-']) && !path.contains(['"', '=']);
            if is_path && path.contains(['.', '/']) && paths.last() != Some(&path) {
                paths.push(path);
            }
        }
        paths.into_iter().map(|path| absolute(path, named.folder.as_deref())).collect()
    }
}

impl Named {
    /// One of its paths without the folder of its `cd`.
    fn as_typed<'p>(&self, path: &'p str) -> &'p str {
        self.folder.as_ref().and_then(|folder| path.strip_prefix(folder)?.strip_prefix('/')).unwrap_or(path)
    }

    fn add(&mut self, command: &Command, program: &str, arguments: &[&str]) {
        let is_git = program == "git" && arguments.iter().any(|word| matches!(*word, "grep" | "diff" | "show" | "log"));
        let is_search = SEARCHERS.contains(&program);
        let reads = is_search || READERS.split(' ').any(|reader| reader == program);
        self.lists_files |= is_git || is_search || reads && arguments.iter().any(|word| word.contains('*'));
        self.prints_more |= !reads;
        self.runs_tests |=
            !reads && command.unwrapped().iter().any(|word| TEST_WORDS.iter().any(|it| word.contains(it)));
        let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+');
        let operands = arguments.iter().copied().filter(|word| reads && !word.starts_with('-') && !is_count(word));
        // The first is a pattern or a script.
        let has_script = is_search || matches!(program, "sed" | "awk" | "gawk" | "jq" | "yq");
        for path in operands.skip(has_script.into()).chain(command.input()).take(MAX_FILES) {
            self.paths.push(absolute(path, self.folder.as_deref()));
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

        // A line of code says by itself whether it holds a credential. A fixture matters only if there is a mask.
        let (mut paths, mut fixtures) = (named.paths.clone(), Vec::new());
        for path in sight.listed(&named) {
            match standing_of(&path) {
                Standing::Ordinary if is_code(&path) => {}
                Standing::Ordinary => paths.push(path),
                _ => fixtures.push(path),
            }
        }
        if !fixtures.is_empty() && !redactor.secrets_in(sight.output).is_empty() {
            paths.append(&mut fixtures);
        }
        let mut room = MAX_SCANNED_BYTES;
        for (_, path) in paths.iter().enumerate().take(MAX_FILES).filter(|(at, path)| !paths[..*at].contains(path)) {
            let (file, found_at) = match self.read(link, cwd, &named, path).await {
                (Answer::Text(file), at) if file.len() <= room / 2 => (file, at),
                (Answer::Text(start) | Answer::Ends(Ends { head: start, .. }), at) => {
                    (start_with_lines(&start, sight.output, named.as_typed(path)), at)
                }
                _ => continue,
            };
            room = room.saturating_sub(file.len()).max(2 * START_BYTES);
            let standing = standing_of(&found_at);
            if standing != Standing::Ordinary || file.trim_end() != sight.output.trim_end() {
                redactor.study(&file, standing);
            }
        }
    }

    /// A file that a call names, and where it is. A hook hears of the working directory after the command's `cd`, and a
    /// diff names files from the project's root.
    async fn read(&self, link: &Link<'_>, cwd: &str, named: &Named, path: &str) -> (Answer, String) {
        let (typed, root) = (named.as_typed(path), self.root.as_deref().unwrap_or(cwd));
        let mut places = vec![absolute(path, Some(cwd)), absolute(typed, Some(cwd)), absolute(typed, Some(root))];
        places.dedup();
        for place in places {
            if let found @ (Answer::Text(_) | Answer::Ends(_)) = link.ask(Need::ReadFile(place.clone())).await {
                return (found, place);
            }
        }
        (Answer::Nothing, String::new())
    }

    /// The masks with a tag in `sight`'s output that its files really hold, which the model would take for ours.
    pub async fn literal_masks(&self, link: &Link<'_>, sight: &Sight<'_>) -> Vec<String> {
        const MAX_MASKS: usize = 8;
        let (mut masks, named) = (Vec::<String>::new(), sight.named());
        let Some(cwd) = sight.cwd else { return masks };
        for path in named.paths.iter().chain(&sight.listed(&named)).take(MAX_FILES) {
            let (Answer::Text(file), _) = self.read(link, cwd, &named, path).await else { continue };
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

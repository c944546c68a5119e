//! Finds the settings, and merges them.

use std::cell::RefCell;

use serde::Serialize;

use super::Settings;
use super::given::Given;
use super::keys::{KEYS, Key};
use super::syntax::{Value, parse};
use super::trust;
use crate::home::{Files, Layout};
use crate::host::Answer;
use crate::limits::MAX_SETTINGS_BYTES;
use crate::redact::secrets_from_env;

const PROJECT_FILE: &str = ".toolweir.json";

/// A message in the agent should take a few lines.
const MAX_MISTAKES_IN_NOTICE: usize = 3;

/// Where a program finds itself.
pub struct Surroundings<'a> {
    /// toolweir's home; see [`home::folder`](crate::home::folder).
    pub home: &'a str,
    /// The working directory, unless it has been deleted.
    pub directory: Option<&'a str>,
    /// The environment's names and values. On Windows, give the names in upper case.
    pub variables: &'a [(String, String)],
}

/// The settings that could be used, and what is wrong with the rest.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Loaded {
    /// A weir can always be made from these.
    pub settings: Settings,
    /// What is where in the home.
    pub layout: Layout,
    /// Each names a file or variable and the key, and quotes no value.
    pub mistakes: Vec<String>,
    /// If there are mistakes, what to tell the user of an agent, who does not see stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

/// Reads the user's file, then the project's, then the environment.
pub fn load(files: &dyn Files, Surroundings { home, directory, variables }: &Surroundings) -> Loaded {
    let (mut settings, layout) = (Settings::default(), Layout::of(home));
    let mut mistakes = from_file(&mut settings, files, &layout.settings, &|_| Author::User);
    if let Some(path) = project_file(files, *directory) {
        let author = |content: &[u8]| {
            if trust::is_trusted(files, &layout, &path, content) { Author::Trusted } else { Author::Project }
        };
        mistakes.extend(from_file(&mut settings, files, &path, &author));
    }
    mistakes.extend(from_variables(&mut settings, variables));

    // The server's tokens are credentials wherever they were set.
    let tokens = settings.token.iter().chain(settings.tenants.iter().map(|tenant| &tenant.token));
    let tokens = tokens.map(|token| ("TOOLWEIR_TOKEN", token.as_str()));
    let named = variables.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    settings.config.secrets.extend(secrets_from_env(named.chain(tokens)));
    settings.config.prose = settings.model_url.is_some();
    Loaded { settings, layout, notice: notice(&mistakes), mistakes }
}

/// What can be used of a user's file with this text.
#[doc(hidden)]
pub fn of_text(text: &str) -> Settings {
    let mut settings = Settings::default();
    from_text(&mut settings, text, Author::User);
    settings
}

/// What a file that has just been trusted leaves unmasked.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trusted {
    /// The file.
    pub path: String,
    /// How many entries its `allow` has. They are not shown: one may be a real secret.
    pub allow: usize,
    /// Its `allowPaths`.
    pub allow_paths: Vec<String>,
}

/// Lets the project's file, as it is now, allow values and paths. A file with a mistake in it is not trusted.
pub fn trust_project(files: &dyn Files, home: &str, directory: Option<&str>) -> Result<Trusted, String> {
    let path = project_file(files, directory).ok_or(format!("there is no {PROJECT_FILE} here or in a folder above"))?;
    let (mut settings, read) = (Settings::default(), RefCell::new(Vec::new()));
    let author = |content: &[u8]| {
        read.replace(content.into());
        Author::Trusted
    };
    let mistakes = from_file(&mut settings, files, &path, &author);
    if !mistakes.is_empty() {
        return Err(mistakes.join("\n"));
    }
    trust::add(files, home, &path, &read.take()).map_err(|error| format!("{home}: {error}"))?;
    Ok(Trusted { path, allow: settings.config.allow.len(), allow_paths: settings.config.allow_paths })
}

/// Who stands behind a file, which decides what it can set.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    User,
    Project,
    /// A project, and the user has trusted this content.
    Trusted,
}

fn project_file(files: &dyn Files, directory: Option<&str>) -> Option<String> {
    let folders = std::iter::successors(directory, |folder| parent(folder, files.is_windows()));
    let mut paths = folders.map(|folder| format!("{}/{PROJECT_FILE}", folder.trim_end_matches('/')));
    paths.find(|path| matches!(files.info(path), Ok(Some(_))))
}

/// The root is the empty text, or a drive such as `C:`, or a share such as `\\server\share`.
fn parent(folder: &str, is_windows: bool) -> Option<&str> {
    let separators: &[char] = if is_windows { &['/', '\\'] } else { &['/'] };
    let (above, _) = folder.trim_end_matches(separators).rsplit_once(separators)?;
    let is_server = above.strip_prefix(r"\\").is_some_and(|rest| !rest.contains(separators));
    (!is_server).then_some(above)
}

/// Applies a file, and gives its mistakes. It need not be there.
fn from_file(settings: &mut Settings, files: &dyn Files, path: &str, author: &dyn Fn(&[u8]) -> Author) -> Vec<String> {
    let Ok(Some(info)) = files.info(path) else { return Vec::new() };
    let problems = if info.size == 0 && author(&[]) == Author::User {
        // A sandbox guards a file that is not there by putting the null device in its place.
        Vec::new()
    } else if !info.is_file {
        // Reading a named pipe or a device might never end.
        vec!["expected a file".into()]
    } else if info.size > MAX_SETTINGS_BYTES {
        vec![format!("the file is larger than the limit of {MAX_SETTINGS_BYTES} bytes")]
    } else {
        match files.read_all(path, info.size).map(|content| (author(&content), Answer::file(content))) {
            Ok((author, Answer::Text(text))) => from_text(settings, &text, author),
            Ok(_) => Vec::new(),
            Err(error) => vec![error.to_string()],
        }
    };
    problems.iter().map(|problem| format!("{path}: {problem}")).collect()
}

fn from_text(settings: &mut Settings, text: &str, author: Author) -> Vec<String> {
    let (value, problems) = parse(text);
    let problems = RefCell::new(problems);
    let names =
        |fits: &dyn Fn(&Key) -> bool| KEYS.iter().filter(|key| fits(key)).map(|key| key.name).collect::<Vec<_>>();
    let file = Given { name: String::new(), value: &value, is_variable: false, problems: &problems };
    file.members(&names(&|_| true), &mut |at, given| {
        let is_trusted = author == Author::Trusted && KEYS[at].is_for_trusted;
        if author != Author::User && !KEYS[at].is_for_projects && !is_trusted {
            let allowed = names(&|key| key.is_for_projects).join(", ");
            let hint = if KEYS[at].is_for_trusted { ", until you have read it and run \"toolweir trust\"" } else { "" };
            return given.refuse(&format!("a project's file can only set {allowed}{hint}"));
        }
        let known = settings.config.filters.len();
        let taken = (KEYS[at].set)(settings, given);
        let added = settings.config.filters[known..].iter_mut().filter(|_| author == Author::Project);
        match added.fold(false, |any, filter| std::mem::take(&mut filter.fold_errors) | any) {
            true => given.refuse("foldErrors counts only once you have read the file and run \"toolweir trust\""),
            false => taken,
        }
    });
    problems.into_inner()
}

fn from_variables(settings: &mut Settings, variables: &[(String, String)]) -> Vec<String> {
    let problems = RefCell::default();
    for key in KEYS {
        for &name in key.variables {
            let Some(text) = crate::home::variable(variables, name) else { continue };
            let value = &Value::Text(text.trim().into());
            if (key.set)(settings, &Given { name: name.into(), value, is_variable: true, problems: &problems })
                .is_some()
            {
                break;
            }
        }
    }
    problems.into_inner()
}

fn notice(mistakes: &[String]) -> Option<String> {
    let shown = &mistakes[..mistakes.len().min(MAX_MISTAKES_IN_NOTICE)];
    let rest = if shown.len() < mistakes.len() { "\n\"toolweir doctor\" lists the others." } else { "" };
    let start = "toolweir could not use all of its settings, and goes on with the rest.";
    (!shown.is_empty()).then(|| format!("{start}\n{}{rest}", shown.join("\n")))
}

#[cfg(test)]
#[test]
fn the_search_for_a_project_ends_at_the_root_of_a_drive_or_share() {
    let folders = |start: &'static str, is_windows| {
        std::iter::successors(Some(start), |folder| parent(folder, is_windows)).collect::<Vec<_>>()
    };
    assert_eq!(folders(r"/a/b\c", false), [r"/a/b\c", "/a", ""]);
    assert_eq!(folders("/", false), ["/"]);
    assert_eq!(folders(r"C:\a\b", true), [r"C:\a\b", r"C:\a", "C:"]);
    assert_eq!(folders(r"\\server\share\a", true), [r"\\server\share\a", r"\\server\share"]);
}

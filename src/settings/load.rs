//! Finds the settings, and merges them.

use std::cell::RefCell;

use serde::Serialize;

use super::Settings;
use super::given::Given;
use super::keys::{KEYS, Key};
use super::syntax::{Value, parse};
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
    let mut mistakes = from_file(&mut settings, files, &layout.settings, false).unwrap_or_default();
    let mut folders = std::iter::successors(*directory, |folder| parent(folder, files.is_windows()));
    let path_in = |folder: &str| format!("{}/{PROJECT_FILE}", folder.trim_end_matches('/'));
    mistakes
        .extend(folders.find_map(|folder| from_file(&mut settings, files, &path_in(folder), true)).unwrap_or_default());
    mistakes.extend(from_variables(&mut settings, variables));

    // The server's token is a credential wherever it was set.
    let token = settings.token.as_deref().map(|token| ("TOOLWEIR_TOKEN", token));
    let named = variables.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    settings.config.secrets.extend(secrets_from_env(named.chain(token)));
    settings.config.prose = settings.model_url.is_some();
    Loaded { settings, layout, notice: notice(&mistakes), mistakes }
}

/// The root is the empty text, or a drive such as `C:`, or a share such as `\\server\share`.
fn parent(folder: &str, is_windows: bool) -> Option<&str> {
    let separators: &[char] = if is_windows { &['/', '\\'] } else { &['/'] };
    let (above, _) = folder.trim_end_matches(separators).rsplit_once(separators)?;
    let is_server = above.strip_prefix(r"\\").is_some_and(|rest| !rest.contains(separators));
    (!is_server).then_some(above)
}

/// Applies a file, and gives its mistakes. `None` means that there is no such file.
fn from_file(settings: &mut Settings, files: &dyn Files, path: &str, is_project: bool) -> Option<Vec<String>> {
    let info = files.info(path).ok()??;
    let problems = if info.size == 0 && !is_project {
        // A sandbox guards a file that is not there by putting the null device in its place.
        Vec::new()
    } else if !info.is_file {
        // Reading a named pipe or a device might never end.
        vec!["expected a file".into()]
    } else if info.size > MAX_SETTINGS_BYTES {
        vec![format!("the file is larger than the limit of {MAX_SETTINGS_BYTES} bytes")]
    } else {
        match files.read_all(path, info.size).map(Answer::file) {
            Ok(Answer::Text(text)) => from_text(settings, &text, is_project),
            Ok(_) => Vec::new(),
            Err(error) => vec![error.to_string()],
        }
    };
    Some(problems.iter().map(|problem| format!("{path}: {problem}")).collect())
}

fn from_text(settings: &mut Settings, text: &str, is_project: bool) -> Vec<String> {
    let (value, problems) = parse(text);
    let problems = RefCell::new(problems);
    let names =
        |fits: &dyn Fn(&Key) -> bool| KEYS.iter().filter(|key| fits(key)).map(|key| key.name).collect::<Vec<_>>();
    let file = Given { name: String::new(), value: &value, is_variable: false, problems: &problems };
    file.members(&names(&|_| true), &mut |at, given| {
        if is_project && !KEYS[at].is_for_projects {
            let allowed = names(&|key| key.is_for_projects).join(", ");
            return given.refuse(&format!("a project's file can only set {allowed}"));
        }
        (KEYS[at].set)(settings, given)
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

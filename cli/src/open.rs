//! Finds the user's settings and home.

use std::env;
use std::error::Error;

use toolweir::compress::{agent_fetch_hint, shell_fetch_hint};
use toolweir::home::{self, Platform};
use toolweir::settings::{self, Loaded, Surroundings};
use toolweir::{Config, Weir};

use crate::files::System;
use crate::host::Home;
use crate::{child, guarded, stdio};

/// The most memory that work on a text takes, as a multiple of its size.
const MEMORY_PER_BYTE: u64 = 24;

const PLATFORM: Platform = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => Platform::Windows,
    (_, true) => Platform::MacOs,
    _ => Platform::Other,
};

/// What a command works with.
pub struct Opened {
    pub weir: Weir,
    pub home: Home,
    /// Whether the agent gets the `<context>` block.
    pub context: bool,
    /// For the user of an agent, when part of the settings was left out.
    pub notice: Option<String>,
    pub mistakes: Vec<String>,
}

/// The user's weir, for a reader who has a shell. A mistake in the settings is an error that names the key.
pub fn open() -> Result<Opened, Box<dyn Error>> {
    let opened = open_with(shell_fetch_hint);
    if opened.mistakes.is_empty() { Ok(opened) } else { Err(opened.mistakes.join("\n").into()) }
}

/// The same inside an agent, where giving up would send the text unmasked: a mistake is reported and left out.
pub fn open_anyway() -> Opened {
    let opened = open_quietly();
    opened.mistakes.iter().for_each(stdio::warn);
    opened
}

/// The same where stderr goes to the model.
pub fn open_quietly() -> Opened {
    open_with(agent_fetch_hint)
}

fn open_with(fetch_hint: impl Fn(&[(String, String)]) -> String) -> Opened {
    let variables = variables();
    let user_folder = env::home_dir().unwrap_or_default();
    let home = home::folder(PLATFORM, &variables, &user_folder.to_string_lossy());
    let directory = env::current_dir().ok();
    let surroundings = Surroundings {
        home: &home,
        directory: directory.as_ref().and_then(|path| path.to_str()),
        variables: &variables,
    };
    let Loaded { settings, layout, mistakes, notice } = guarded(|| settings::load(&System, &surroundings))
        .unwrap_or_else(|| {
            let mistake = "toolweir failed to read its settings, and goes on without them.".to_owned();
            let layout = home::Layout::of(&home);
            Loaded { settings: Default::default(), layout, mistakes: vec![mistake.clone()], notice: Some(mistake) }
        });

    let mut config = Config { fetch_hint: Some(fetch_hint(&variables)), ..settings.config.clone() };
    // Running out of memory cannot be caught, so under `ulimit -v` a large text is cut to its ends sooner.
    let affordable = child::memory_limit().and_then(|bytes| usize::try_from(bytes / MEMORY_PER_BYTE).ok());
    config.limits.max_input_bytes = config.limits.max_input_bytes.min(affordable.unwrap_or(usize::MAX));
    let home = Home::new(&layout, &settings, config.limits.max_input_bytes);
    Opened { weir: Weir::new(config).unwrap_or_default(), home, context: settings.context, notice, mistakes }
}

/// The environment. On Windows, a variable's name may be in any case.
pub fn variables() -> Vec<(String, String)> {
    let named = |name: &str| if cfg!(windows) { name.to_uppercase() } else { name.to_owned() };
    env::vars_os().map(|(name, value)| (named(&name.to_string_lossy()), value.to_string_lossy().into())).collect()
}

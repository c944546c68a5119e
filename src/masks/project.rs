//! The values in a project's own `.env` files, which are known before any call shows them.

use super::Masking;
use super::paths::{is_dotenv, standing};
use crate::host::{Answer, Link, Need};
use crate::redact::Standing;
use crate::session::Held;

/// For a host that lists no folders.
const USUAL_NAMES: &str = ".env\n.env.local\n.env.development\n.env.development.local\n.env.test\n.env.production";

/// The packages of a monorepo lie this far below its root, as `apps/api` does.
const MAX_DEPTH: usize = 2;
/// What one look through a project takes in, so that it costs little also in a user's home folder.
const MAX_FOLDERS: usize = 96;
const MAX_FILES_IN_FOLDER: usize = 16;
const MAX_FILE_BYTES: usize = 256 << 10;
const FOREIGN_FOLDERS: [&str; 6] = ["node_modules", "target", "vendor", "venv", "dist", "build"];

impl Masking {
    /// Learns from the files in `cwd` and in the session's first folder. Once in a session, it looks around them too.
    pub async fn learn_project(&self, link: &Link<'_>, held: &mut Held, cwd: Option<&str>) {
        let Some(cwd) = cwd.filter(|_| self.shown.redactor().has_session()) else { return };
        let root = self.root.as_deref().unwrap_or(cwd);
        let is_first = !std::mem::replace(&mut held.session.memory.values.knows_project, true);
        // Each folder, with how far below it to look.
        let mut folders = vec![(cwd.to_owned(), if is_first { MAX_DEPTH } else { 0 })];
        folders.extend((root != cwd).then(|| (root.to_owned(), 0)));
        if is_first {
            folders.extend(folders_up_to_repository(link, cwd).await.into_iter().map(|folder| (folder.into(), 0)));
        }
        for at in 0..MAX_FOLDERS {
            let Some((folder, depth)) = folders.get(at).cloned() else { return };
            let listing = list(link, &folder).await.unwrap_or_else(|| USUAL_NAMES.into());
            let names = listing.lines().filter(|name| depth > 0 || name.starts_with('.'));
            let mut names: Vec<String> = names.map(String::from).collect();
            names.sort_unstable();
            let inner = names.iter().filter_map(|name| name.strip_suffix('/'));
            let own = inner.filter(|name| depth > 0 && !name.starts_with('.') && !FOREIGN_FOLDERS.contains(name));
            folders.extend(own.take(MAX_FOLDERS).map(|name| (format!("{folder}/{name}"), depth - 1)));
            names.retain(|name| is_dotenv(name) && !name.ends_with('/'));
            for name in names.into_iter().take(MAX_FILES_IN_FOLDER) {
                let path = format!("{folder}/{name}");
                if standing(&path, Some(root), &self.shown.config().allow_paths) != Standing::Allowed
                    && let Answer::Text(file) = link.ask(Need::ReadFile(path)).await
                    && file.len() <= MAX_FILE_BYTES
                {
                    self.shown.redactor().learn_from(&file);
                }
            }
        }
    }
}

async fn list(link: &Link<'_>, folder: &str) -> Option<String> {
    match link.ask(Need::ListFolder(folder.into())).await {
        Answer::Text(names) => Some(names),
        _ => None,
    }
}

/// The folders above `cwd` that are in its repository. There are none if it is in none.
async fn folders_up_to_repository<'c>(link: &Link<'_>, cwd: &'c str) -> Vec<&'c str> {
    let (mut above, mut folder) = (Vec::new(), cwd);
    while let Some(names) = list(link, folder).await {
        if names.lines().any(|name| matches!(name, ".git" | ".git/")) {
            return above;
        }
        let Some((parent, _)) = folder.rsplit_once(['/', '\\']).filter(|_| above.len() <= MAX_DEPTH) else { break };
        folder = parent;
        above.push(folder);
    }
    Vec::new()
}

//! What a file's path says of the values in it.

use crate::compress::lies_in;
use crate::redact::Standing;
use crate::shell::file_name;

const FIXTURE_FOLDERS: &str =
    "test tests spec specs e2e cypress fixture fixtures testdata mocks snapshots example examples";
const EXAMPLE_WORDS: &str = "example examples sample template tmpl dist fixture fixtures";
const TEST_WORDS: &str = "test tests spec conftest cy stories";
const CODE_ENDINGS: &str = "c cc cjs clj cpp cs dart ex exs feature go h hpp java js jsx kt lua m mjs mts php pl py rb rs scala swift t ts tsx vue";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..2) == Some(":")
}

pub(crate) fn absolute(path: &str, cwd: Option<&str>) -> String {
    cwd.filter(|_| !is_absolute(path)).map_or_else(|| path.into(), |cwd| format!("{cwd}/{path}"))
}

pub(super) fn is_code(path: &str) -> bool {
    file_name(path).rsplit_once('.').is_some_and(|(_, ending)| is_among(CODE_ENDINGS, ending))
}

/// Whether a file of this name holds an environment's real values.
pub(super) fn is_dotenv(name: &str) -> bool {
    name.starts_with(".env") && !is_example(name) && !is_code(name)
}

fn is_example(name: &str) -> bool {
    name.split(['.', '_', '-']).any(|word| is_among(EXAMPLE_WORDS, word))
}

fn components(path: &str) -> Vec<&str> {
    let mut components = Vec::new();
    for component in path.split(['/', '\\']).filter(|component| !matches!(*component, "" | ".")) {
        match components.last() {
            Some(&last) if component == ".." && last != ".." => drop(components.pop()),
            _ => components.push(component),
        }
    }
    components
}

/// `allowed` has the user's patterns. Only folders inside the project count: all of it may lie in one named `test`.
pub(super) fn standing(path: &str, root: Option<&str>, allowed: &[String]) -> Standing {
    let (all, root) = (components(path), root.map(components));
    let inside = match &root {
        Some(root) => all.strip_prefix(&root[..]),
        None => Some(&all[..]).filter(|_| !is_absolute(path)),
    };
    if inside.is_some_and(|inside| allowed.iter().any(|pattern| lies_in(pattern, &inside.join("/")))) {
        return Standing::Allowed;
    }
    let nearest = if root.is_some() { 1 } else { 2 };
    let [folders @ .., name] = inside.unwrap_or(&all[all.len().saturating_sub(nearest)..]) else {
        return Standing::Ordinary;
    };
    // `application-test.yml` holds the real credentials of an environment named so.
    let stem = name.split('.').next().unwrap_or_default();
    let is_test = name.split(['.', '_', '-']).any(|word| is_among(TEST_WORDS, word))
        || ["Test", "Tests", "Spec"].iter().any(|ending| stem.ends_with(ending));
    let is_fixtures = |folder: &&str| is_among(FIXTURE_FOLDERS, folder.trim_matches('_')) || folder.ends_with("Tests");
    let holds_real_ones = is_dotenv(name) || name.ends_with(".env") || name.contains(".env.");
    match is_example(name) || is_test && is_code(name) || folders.iter().any(is_fixtures) && !holds_real_ones {
        true => Standing::Fixture,
        false => Standing::Ordinary,
    }
}

#[test]
fn a_fixture_is_told_by_its_place_in_the_project() {
    let of =
        |path: &str| standing(&absolute(path, Some("/home/test/app")), Some("/home/test/app"), &["seeds/*.sql".into()]);
    for path in ["tests/a.json", "src/a.test.ts", "test_a.py", "a/AuthTest.java", ".env.example", "src/__mocks__/a.js"]
    {
        assert_eq!(of(path), Standing::Fixture, "{path}");
    }
    for path in ["a.yml", ".env.test", "tests/.env", "application-test.yml", "tests/../a.yml", "latest.py", "../a.yml"]
    {
        assert_eq!(of(path), Standing::Ordinary, "{path}");
    }
    assert_eq!((of("db/seeds/a.sql"), of("/srv/seeds/a.sql")), (Standing::Allowed, Standing::Ordinary));
}

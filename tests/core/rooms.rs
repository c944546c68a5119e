//! The crate's top-level modules import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// The code of a module's file or folder, without its comments and its files of tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).ok().filter(|_| !path.ends_with("tests.rs")).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (lib, word) = (code(&src.join("lib.rs")), Regex::new(r"\w+").unwrap());
    // `crate::Weir` is an import of the module that `lib.rs` takes it from.
    let mut homes = BTreeMap::new();
    for export in Regex::new(r"pub use (\w+)::([^;]+);").unwrap().captures_iter(&lib) {
        homes.extend(word.find_iter(&export[2]).map(|name| (name.as_str().to_string(), export[1].to_string())));
    }
    let path = Regex::new(r"crate::(\w+|\{[^;]*\})").unwrap();
    let paths = fs::read_dir(src).unwrap().map(|entry| entry.unwrap().path());
    let modules = paths.map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), code(&path)));
    // `records` exists only in tests, where every module with a TypeScript type uses it.
    let modules = modules.filter(|(name, _)| name != "lib" && name != "records");
    modules
        .map(|(name, code)| {
            let named = path
                .captures_iter(&code)
                .flat_map(|found| word.find_iter(&found[1]).map(|name| name.as_str().to_string()).collect::<Vec<_>>());
            let used = named.map(|name| homes.get(&name).cloned().unwrap_or(name)).filter(|used| *used != name);
            (name.clone(), used.collect())
        })
        .collect()
}

#[test]
fn no_modules_import_each_other() {
    let mut left = imports();
    assert!(left["compress"].contains("weir") && left["facade"].contains("compress"), "the imports were not found");
    while let Some(lowest) = left.iter().find(|(_, used)| !used.iter().any(|name| left.contains_key(name))) {
        let lowest = lowest.0.clone();
        left.remove(&lowest);
    }
    assert!(left.is_empty(), "there is a cycle among these: {left:#?}");
}

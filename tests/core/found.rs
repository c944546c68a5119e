//! Recorded inputs, and any in `tests/fuzz/found/`, through the fuzz targets' own checks.

#[path = "../fuzz/checks.rs"]
mod checks;

use std::path::Path;

fn each(target: &str, check: fn(&str)) {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let folders = [tests.join("fuzz/found").join(target), tests.join("corpus/terminal"), tests.join("host/events")];
    for file in folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten() {
        let path = file.unwrap().path();
        println!("{}", path.display());
        check(&String::from_utf8_lossy(&std::fs::read(path).unwrap()));
    }
}

#[test]
fn hook() {
    each("hook", checks::hook);
}

#[test]
fn redact() {
    each("redact", checks::redact);
}

#[test]
fn terminal() {
    each("terminal", checks::terminal);
}

#[test]
fn json() {
    each("json", checks::json);
}

#[test]
fn detect() {
    each("detect", checks::detect);
}

#[test]
fn session() {
    each("session", checks::session);
}

#[test]
fn command() {
    each("command", checks::command);
}

#[test]
fn settings() {
    each("settings", checks::settings);
}

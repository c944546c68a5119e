//! Keeps the TypeScript types in `pkg/records/` equal to the Rust types that they describe.

/// Checks `pkg/records/NAME.ts` against the given types, or rewrites it when `UPDATE_RECORDS` is set.
macro_rules! check_records {
    ($name:literal, $imports:literal, $($record:ty),+ $(,)?) => {
        $crate::records::check($name, $imports, &[$($crate::records::declare::<$record>()),+])
    };
}
pub(crate) use check_records;

pub(crate) fn declare<T: ts_rs::TS>() -> String {
    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&ts_rs::Config::new().with_large_int("number")))
}

pub(crate) fn check(name: &str, imports: &str, declarations: &[String]) {
    let path = format!("{}/pkg/records/{name}.ts", env!("CARGO_MANIFEST_DIR"));
    let header = "// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.";
    let expected = format!("{header}\n{imports}\n{}", declarations.join("\n"));
    if std::env::var_os("UPDATE_RECORDS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(std::fs::read_to_string(&path).is_ok_and(|found| found == expected), "{path} is out of date. {header}");
}

#[test]
fn compression_records() {
    use crate::compress::{Action, CompressResult, Gate, Kind, SkipReason};
    check_records!("compress", "", CompressResult, Action, SkipReason, Kind, Gate, crate::redact::Finding);
}

#[test]
fn redaction_records() {
    use crate::redact::{Explanation, Exposure, Sighting};
    check_records!("redact", "", Explanation, Sighting, Exposure);
}

#[test]
fn option_records() {
    use crate::{CompressOptions, Config, Exempt, Filter, GetOptions, Limits};
    check_records!("options", "", Config, crate::redact::UserRule, Exempt, Filter, Limits, CompressOptions, GetOptions);
}

//! A host's file errors, which cross as the system's names for them.

use std::io::ErrorKind;

/// The kinds that the stores tell apart, for a name such as `ENOENT`.
pub(super) fn kind_of(name: &str) -> ErrorKind {
    match name {
        "ENOENT" => ErrorKind::NotFound,
        "EEXIST" => ErrorKind::AlreadyExists,
        "EPERM" | "EACCES" => ErrorKind::PermissionDenied,
        "EBUSY" => ErrorKind::ResourceBusy,
        "ENOTEMPTY" => ErrorKind::DirectoryNotEmpty,
        _ => ErrorKind::Other,
    }
}

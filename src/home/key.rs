//! The key behind masks' tags and sessions' fingerprints. It never leaves the home.

use std::io::{self, ErrorKind};

use super::disk::{if_present, text_of};
use super::{Files, Writing};

/// The file names the key as a credential, so that it is masked if an agent prints it.
const OPENING: &str = "SECRET_KEY=";
const KEY_BYTES: usize = 32;

/// The key in the file `path`. One that is missing or damaged is replaced: `fill` gives random bytes, if it can.
pub fn mask_key(files: &dyn Files, path: &str, fill: &dyn Fn(&mut [u8]) -> bool) -> io::Result<String> {
    let read = || {
        let text = if_present(files.read_all(path, 4 * KEY_BYTES as u64))?.map(text_of);
        let is_key = |key: &&str| key.len() == 2 * KEY_BYTES && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        io::Result::Ok(text.map(|text| text.trim().strip_prefix(OPENING).filter(is_key).map(str::to_owned)))
    };
    let found = read()?;
    if let Some(Some(key)) = found {
        return Ok(key);
    }
    let mut fresh = [0; KEY_BYTES];
    if !fill(&mut fresh) {
        return Err(ErrorKind::Unsupported.into());
    }
    let (key, draft) = (blake3::Hash::from(fresh).to_hex(), format!("{path}.{}", files.own_name()));
    files.make_folder(path.rsplit_once('/').map_or(".", |(folder, _)| folder))?;
    // The file appears whole, and of several processes that find none, one makes it.
    let publish = || match found.is_none().then(|| files.link(&draft, path)) {
        Some(Ok(())) => Ok(()),
        Some(Err(error)) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        _ => files.take(&draft, path).map(drop),
    };
    let made = files.write(&draft, format!("{OPENING}{key}\n").as_bytes(), Writing::New).and_then(|()| publish());
    made.and(files.discard(&draft))?;
    read()?.flatten().ok_or_else(|| ErrorKind::InvalidData.into())
}

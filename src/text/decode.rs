//! Bytes as an agent reads them.

use std::borrow::Cow;

/// `bytes` as UTF-16 if `start`, the beginning of their file, has that byte order mark, and else as UTF-8. The mark is
/// dropped. A byte that spells nothing, as Latin-1's `é` does, becomes U+FFFD and costs no other character.
pub fn decode<'a>(bytes: &'a [u8], start: &[u8]) -> Cow<'a, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(units.strip_prefix(&[0xfeff]).unwrap_or(&units)).into()
    };
    match start {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)),
    }
}

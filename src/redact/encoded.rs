//! Masks a file's bytes. What is not masked comes out as it went in, whatever its encoding.
//!
//! A byte order mark says that a file is UTF-16; all else is read as UTF-8. A byte that spells no character, such as
//! Latin-1's `é`, passes through the redactor as a private-use character and is then turned back.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{RedactStream, Redactor};

/// The stand-in for byte 0. The next 255 characters stand for the other bytes.
const FIRST_STAND_IN: u32 = 0x10_FE00;

/// How much of a file's start tells text from binary data. Git reads as much.
const SNIFFED_BYTES: usize = 8000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    /// UTF-8 in what is otherwise UTF-16, as after `cat utf16.env utf8.env`. NULs are stand-ins, which hides the UTF-16.
    Utf8InUtf16,
}

impl Encoding {
    /// The length of the longest byte order mark.
    const MARK_BYTES: usize = 3;

    /// The encoding of a file that starts with `bytes`, and the length of its byte order mark.
    fn of(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xff, 0xfe, ..] => (Self::Utf16Le, 2),
            [0xfe, 0xff, ..] => (Self::Utf16Be, 2),
            [0xef, 0xbb, 0xbf, ..] => (Self::Utf8, 3),
            _ => (Self::Utf8, 0),
        }
    }

    /// The ways in which a file of this encoding is read and masked, one after the other.
    fn readings(self) -> Vec<Self> {
        if self.is_utf16() { vec![self, Self::Utf8InUtf16] } else { vec![self] }
    }

    fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }

    /// How many of `bytes` can be decoded now. The rest may be the start of a character.
    fn complete(self, bytes: &[u8]) -> usize {
        let even = bytes.len() & !1;
        match (self, &bytes[..even]) {
            _ if !self.is_utf16() => bytes.len() - bytes.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len()),
            (Self::Utf16Le, [.., _, 0xd8..=0xdb]) | (Self::Utf16Be, [.., 0xd8..=0xdb, _]) => even - 2,
            _ => even,
        }
    }

    fn decode(self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        if !self.is_utf16() {
            for chunk in bytes.utf8_chunks() {
                self.push_text(chunk.valid(), &mut text);
                text.extend(stand_ins(chunk.invalid()));
            }
            return if self == Self::Utf8 { text } else { text.replace('\0', &String::from_iter(stand_ins(&[0]))) };
        }
        let (pairs, odd_byte) = bytes.as_chunks();
        for unit in char::decode_utf16(pairs.iter().map(|pair| u16::from_le_bytes(self.ordered(*pair)))) {
            match unit {
                Ok(character) => self.push_text(character.encode_utf8(&mut [0; 4]), &mut text),
                Err(half) => text.extend(stand_ins(&self.ordered(half.unpaired_surrogate().to_le_bytes()))),
            }
        }
        text.extend(stand_ins(odd_byte));
        text
    }

    /// Appends `valid`. A stand-in that the file itself holds is spelled by the stand-ins for its own bytes.
    fn push_text(self, valid: &str, text: &mut String) {
        for (plain, stand_in) in pieces(valid) {
            text.push_str(plain);
            if let Some(stand_in) = stand_in {
                let mut own = Vec::new();
                self.write(stand_in.encode_utf8(&mut [0; 4]), &mut own);
                text.extend(stand_ins(&own));
            }
        }
    }

    /// The reverse of [`Self::decode`].
    fn encode(self, text: &str, out: &mut Vec<u8>) {
        for (plain, stand_in) in pieces(text) {
            self.write(plain, out);
            out.extend(stand_in.and_then(byte_of));
        }
    }

    fn write(self, text: &str, out: &mut Vec<u8>) {
        match self {
            Self::Utf8 | Self::Utf8InUtf16 => out.extend_from_slice(text.as_bytes()),
            _ => out.extend(text.encode_utf16().flat_map(|unit| self.ordered(unit.to_le_bytes()))),
        }
    }

    /// Turns a UTF-16 unit from little-endian to this encoding's order, or back.
    fn ordered(self, [first, second]: [u8; 2]) -> [u8; 2] {
        if self == Self::Utf16Be { [second, first] } else { [first, second] }
    }
}

fn stand_ins(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().filter_map(|byte| char::from_u32(FIRST_STAND_IN + u32::from(*byte)))
}

fn byte_of(stand_in: char) -> Option<u8> {
    u32::from(stand_in).checked_sub(FIRST_STAND_IN)?.try_into().ok()
}

/// `text` as stretches without a stand-in, each with the stand-in that ends it.
fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<char>)> {
    /// The first byte of every stand-in in UTF-8.
    const LEAD: u8 = 0xf4;
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let stand_in_at = |at: usize| Some((at, text[at..].chars().next().filter(|found| byte_of(*found).is_some())?));
        let found = memchr::memchr_iter(LEAD, text.as_bytes()).find_map(stand_in_at);
        rest = found.map(|(at, stand_in)| &text[at + stand_in.len_utf8()..]);
        Some(found.map_or((text, None), |(at, stand_in)| (&text[..at], Some(stand_in))))
    })
}

/// Whether a client could show a model this file as text. Its media type alone would not do: a `.env` has none.
fn is_text(bytes: &[u8], media_type: &str) -> bool {
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let is_utf8 = || str::from_utf8(&start[..Encoding::Utf8.complete(start)]).is_ok();
    media_type.starts_with("text") || Encoding::of(start).1 > 0 || !start.contains(&0) || is_utf8()
}

/// Reads base64 as leniently as its readers do: in either alphabet, wrapped in lines, padded or not.
fn from_base64(text: impl Iterator<Item = u8>) -> Option<Vec<u8>> {
    use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    let standard = text.map(|digit| match digit {
        b'-' => b'+',
        b'_' => b'/',
        digit => digit,
    });
    LENIENT.decode(standard.collect::<Vec<u8>>()).ok()
}

impl Redactor {
    /// Masks a file that holds text, in its own encoding. `None` says that it stays as it is: it is clean, or binary.
    ///
    /// ```
    /// let masked = toolweir::redact::Redactor::default().file(b"# caf\xe9\nDB_PASSWORD=hunter2\n", "");
    /// assert_eq!(masked.unwrap(), b"# caf\xe9\nDB_PASSWORD=[REDACTED:password]\n");
    /// ```
    pub fn file(&self, bytes: &[u8], media_type: &str) -> Option<Vec<u8>> {
        if !is_text(bytes, media_type) {
            return None;
        }
        let (encoding, mark) = Encoding::of(bytes);
        let mut changed: Option<Vec<u8>> = None;
        for reading in encoding.readings() {
            let masked = self.text(reading.decode(&changed.as_deref().unwrap_or(bytes)[mark..]));
            if !masked.findings.is_empty() {
                reading.encode(&masked.text, changed.insert(bytes[..mark].to_vec()));
            }
        }
        changed
    }

    /// [`Self::file`] for a file in base64. What should be base64 and is not is masked as text.
    pub fn base64_file(&self, base64: &str, media_type: &str) -> Option<String> {
        let digits = || base64.bytes().filter(|byte| !byte.is_ascii_whitespace());
        // Most are pictures, which need not be decoded whole.
        let start = from_base64(digits().take(SNIFFED_BYTES.div_ceil(3) * 4));
        let bytes = start.filter(|start| is_text(start, media_type)).and_then(|_| from_base64(digits()));
        if let Some(masked) = bytes.and_then(|bytes| self.file(&bytes, media_type)) {
            return Some(STANDARD.encode(masked));
        }
        // Plain words decode too, to nonsense.
        let is_standard = base64.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte));
        let masked = (!is_standard).then(|| self.text(base64)).filter(|masked| !masked.findings.is_empty())?;
        Some(masked.text.into_inner().into_owned())
    }

    /// A redactor for bytes that arrive in pieces.
    pub fn byte_stream(&self) -> RedactByteStream {
        RedactByteStream { redactor: self.clone(), start: Vec::new(), readings: Vec::new() }
    }
}

/// A [`RedactStream`] for a file's bytes, which writes the encoding that it reads.
pub struct RedactByteStream {
    redactor: Redactor,
    /// The first bytes, until enough have come to tell whether they are a byte order mark.
    start: Vec<u8>,
    /// Empty until then. Each reads what the one before it wrote.
    readings: Vec<Reading>,
}

struct Reading {
    encoding: Encoding,
    text: RedactStream,
    /// The start of a character.
    waiting: Vec<u8>,
}

impl RedactByteStream {
    /// Takes the next piece, and returns the masked bytes that are now certain.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<u8> {
        self.pass(chunk.to_vec(), false)
    }

    /// Ends the stream, and returns the rest.
    pub fn finish(mut self) -> Vec<u8> {
        self.pass(Vec::new(), true)
    }

    fn pass(&mut self, mut bytes: Vec<u8>, is_last: bool) -> Vec<u8> {
        let mut out = Vec::new();
        if self.readings.is_empty() {
            self.start.append(&mut bytes);
            if !is_last && self.start.len() < Encoding::MARK_BYTES && !self.start.iter().any(u8::is_ascii) {
                return out;
            }
            let (encoding, mark) = Encoding::of(&self.start);
            let reading = |encoding| Reading { encoding, text: self.redactor.stream(), waiting: Vec::new() };
            self.readings = encoding.readings().into_iter().map(reading).collect();
            out = std::mem::take(&mut self.start);
            bytes = out.split_off(mark);
        }
        out.append(&mut self.readings.iter_mut().fold(bytes, |bytes, reading| reading.pass(bytes, is_last)));
        out
    }
}

impl Reading {
    fn pass(&mut self, mut bytes: Vec<u8>, is_last: bool) -> Vec<u8> {
        let Self { encoding, text, waiting } = self;
        waiting.append(&mut bytes);
        let end = if is_last { waiting.len() } else { encoding.complete(waiting) };
        encoding.encode(&text.push(&encoding.decode(&waiting[..end])), &mut bytes);
        waiting.drain(..end);
        if is_last {
            encoding.encode(&text.finish(), &mut bytes);
        }
        bytes
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const ENCODINGS: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be];

    fn written(encoding: Encoding, text: &str) -> Vec<u8> {
        let mut out = Vec::new();
        encoding.write(text, &mut out);
        out
    }

    proptest! {
        #[test]
        fn only_the_secret_changes_wherever_the_pieces_end(
            encoding in 0..ENCODINGS.len(),
            noise in prop::collection::vec(0x80..=0xff_u8, 0..40),
            piece in 1..9_usize,
        ) {
            let encoding = ENCODINGS[encoding];
            let file = |value: &str| {
                let text = format!("\u{feff}DB_PASSWORD={value}\r\n\u{10fe41} é 🙂\r\n");
                [written(encoding, &text), noise.clone()].concat()
            };
            let (input, expected, redactor) = (file("hunter2"), file("[REDACTED:password]"), Redactor::default());
            let mut stream = redactor.byte_stream();
            let streamed: Vec<u8> = input.chunks(piece).flat_map(|chunk| stream.push(chunk)).collect();
            prop_assert_eq!(&[streamed, stream.finish()].concat(), &expected);
            prop_assert_eq!(redactor.file(&input, ""), Some(expected));
        }

        #[test]
        fn any_bytes_come_back(encoding in 0..ENCODINGS.len(), bytes: Vec<u8>) {
            let mut out = Vec::new();
            ENCODINGS[encoding].encode(&ENCODINGS[encoding].decode(&bytes), &mut out);
            prop_assert_eq!(out, bytes);
        }
    }
}

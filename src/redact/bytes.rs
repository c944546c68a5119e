//! Moving about in text by byte offsets, without a panic at either end.

/// How far any rule looks for the ends of a line, so that an endless line costs no more than many short ones.
const LINE_REACH: usize = 1024;

pub(super) trait Bytes {
    /// The byte at `at`. Past the end, the text reads as a line end.
    fn at(&self, at: usize) -> u8;
    /// The byte before `at`. Before the start, the text reads as a line end.
    fn before(&self, at: usize) -> u8;
    /// The text from `at` on.
    fn from(&self, at: usize) -> &[u8];
    /// Whether `word` stands at `at`, in any case.
    fn has(&self, at: usize, word: &str) -> bool;
    /// Whether `word` ends at `at`, in any case.
    fn has_before(&self, at: usize, word: &str) -> bool;
    /// Whether `word` stands anywhere. For short texts.
    fn holds(&self, word: &str) -> bool;
    /// Moves forward over at most `most` bytes of a class.
    fn skip(&self, at: usize, most: usize, class: impl Fn(u8) -> bool) -> usize;
    /// Moves back over at most `most` bytes of a class.
    fn back(&self, at: usize, most: usize, class: impl Fn(u8) -> bool) -> usize;
    /// Moves forward over spaces and tabs.
    fn skip_blanks(&self, at: usize) -> usize;
    /// Moves back over spaces and tabs.
    fn back_blanks(&self, at: usize) -> usize;
    /// The letters that end at `at`.
    fn word_before(&self, at: usize) -> &[u8];
    /// The start of the line, if it is within reach.
    fn line_start(&self, at: usize) -> Option<usize>;
    /// The end of the line, before its `\r\n` or `\n`, however far it is.
    fn line_end(&self, at: usize) -> usize;
    /// The start of the next line, if there is one and it is within reach.
    fn next_line(&self, at: usize) -> Option<usize>;
}

impl Bytes for [u8] {
    fn at(&self, at: usize) -> u8 {
        self.get(at).copied().unwrap_or(b'\n')
    }

    fn before(&self, at: usize) -> u8 {
        self.at(at.wrapping_sub(1))
    }

    fn from(&self, at: usize) -> &[u8] {
        self.get(at..).unwrap_or_default()
    }

    /// The first byte all but always decides, and is compared without a call.
    #[inline]
    fn has(&self, at: usize, word: &str) -> bool {
        word.as_bytes()
            .first()
            .is_none_or(|first| self.at(at) | 0x20 == first | 0x20 && starts_with(self.from(at), word))
    }

    fn has_before(&self, at: usize, word: &str) -> bool {
        at.checked_sub(word.len()).is_some_and(|start| self.has(start, word))
    }

    fn holds(&self, word: &str) -> bool {
        let first = word.as_bytes().at(0) | 0x20;
        self.iter().enumerate().any(|(at, byte)| byte | 0x20 == first && self.has(at, word))
    }

    fn skip(&self, at: usize, most: usize, class: impl Fn(u8) -> bool) -> usize {
        at + self.from(at).iter().take(most).take_while(|byte| class(**byte)).count()
    }

    fn back(&self, at: usize, most: usize, class: impl Fn(u8) -> bool) -> usize {
        at - self.get(..at).unwrap_or_default().iter().rev().take(most).take_while(|byte| class(**byte)).count()
    }

    fn skip_blanks(&self, at: usize) -> usize {
        self.skip(at, LINE_REACH, is_blank)
    }

    fn back_blanks(&self, at: usize) -> usize {
        self.back(at, LINE_REACH, is_blank)
    }

    fn word_before(&self, at: usize) -> &[u8] {
        self.get(self.back(at, 32, is_letter)..at).unwrap_or_default()
    }

    fn line_start(&self, at: usize) -> Option<usize> {
        let floor = at.saturating_sub(LINE_REACH);
        memchr::memrchr(b'\n', self.get(floor..at)?).map(|found| floor + found + 1).or((floor == 0).then_some(0))
    }

    fn line_end(&self, at: usize) -> usize {
        let end = memchr::memchr(b'\n', self.from(at)).map_or(self.len(), |found| at + found);
        end - usize::from(end > at && self.before(end) == b'\r')
    }

    fn next_line(&self, at: usize) -> Option<usize> {
        let rest = self.from(at);
        let next = at + memchr::memchr(b'\n', &rest[..rest.len().min(LINE_REACH)])? + 1;
        (next < self.len()).then_some(next)
    }
}

#[inline(never)]
fn starts_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(super) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub(super) fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic()
}

pub(super) fn is_digit(byte: u8) -> bool {
    byte.is_ascii_digit()
}

pub(super) fn is_alnum(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

/// The alphabet of URL-safe base64, and of most tokens.
pub(super) fn is_token(byte: u8) -> bool {
    is_alnum(byte) || matches!(byte, b'_' | b'-')
}

pub(super) fn is_base64(byte: u8) -> bool {
    is_alnum(byte) || matches!(byte, b'+' | b'/' | b'=')
}

/// What a key's name is spelled with.
pub(super) fn is_name(byte: u8) -> bool {
    is_token(byte) || byte == b'.'
}

/// Whether one of three bytes stands within `reach` of `from`. It is many times faster than a rule's walk to find none.
pub(super) fn is_ahead(text: &[u8], from: usize, reach: usize, [one, two, three]: [u8; 3]) -> bool {
    let rest = text.from(from);
    memchr::memchr3(one, two, three, &rest[..reach.min(rest.len())]).is_some()
}

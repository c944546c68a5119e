//! Whether one state of a line makes an earlier one needless.

/// A longer line is no status line, and is not compared.
const MAX_BYTES: usize = 2048;

/// A number may have this many letters stuck to it as its unit, as in `12MiB`. More make it a word, such as a hash.
const MAX_UNIT_LETTERS: usize = 3;

/// Units that stand apart from their number, and change as it grows.
const UNITS: &[&str] = &["B", "kB", "KB", "KiB", "MB", "MiB", "GB", "GiB", "bytes", "s", "ms", "it"];

/// So many of these strokes in a row are a bar.
const BAR_STROKES: usize = 3;

/// How a frame stands to a later one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Likeness {
    /// It says something else.
    Unlike,
    /// It is a state of the same thing, and perhaps one that matters.
    Alike,
    /// It has the same words, and its gauge has not come as far.
    Redrawn,
    /// It is the same text.
    Equal,
    /// The later one starts with all of it, as `Linking... done` does with `Linking...`.
    Extended,
}

/// What shows that a line reports work in progress.
#[derive(Clone, Copy)]
enum Gauge {
    Percent(u64),
    /// `3/40` or `3 of 40`.
    Count {
        done: u64,
        total: u64,
    },
    Bar,
    Spinner(char),
}

/// What frames are compared by.
pub(super) struct Look {
    text: String,
    /// How long the text is without the dots that it trails off in.
    stem_bytes: usize,
    /// Its words without its numbers, each with a blank after it.
    words: String,
    first_word_bytes: usize,
    gauge: Option<Gauge>,
    /// Whether it is a row of data or reports trouble, so that its numbers matter as much as its words.
    is_exact: bool,
}

impl Look {
    pub fn of(text: &str, sounds_bad: fn(&str) -> bool) -> Option<Self> {
        let text = Some(text).filter(|text| text.len() <= MAX_BYTES)?.trim_ascii_end();
        let is_row = text.contains('\t') || (!text.contains(' ') && text.contains([',', ';', '|']));
        let words = words(text);
        Some(Self {
            text: text.into(),
            stem_bytes: text.trim_end_matches(['.', '…', ' ']).len(),
            first_word_bytes: words.find(' ').unwrap_or(0),
            words,
            gauge: gauge(text),
            is_exact: is_row || sounds_bad(text),
        })
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn has_gauge(&self) -> bool {
        self.gauge.is_some() && !self.is_exact
    }

    pub fn likeness(&self, later: &Self) -> Likeness {
        if self.text == later.text {
            return Likeness::Equal;
        }
        let added = later.text.strip_prefix(&self.text[..self.stem_bytes]);
        if !self.words.is_empty() && added.is_some_and(|added| added.starts_with([' ', '.', '…', ':', ','])) {
            return Likeness::Extended;
        }
        let has_same_words = self.words == later.words;
        let has_same_opening = || self.words[..self.first_word_bytes] == later.words[..later.first_word_bytes];
        match self.gauge.zip(later.gauge) {
            _ if self.is_exact || later.is_exact => Likeness::Unlike,
            Some((before, after)) if has_same_words && before.leads_to(after) => Likeness::Redrawn,
            Some(_) if has_same_opening() => Likeness::Alike,
            _ if has_same_words => Likeness::Alike,
            _ => Likeness::Unlike,
        }
    }
}

/// Whether a frame is blank, or no more than a spinner.
pub(super) fn says_nothing(text: &str) -> bool {
    let text = text.trim_matches(' ');
    text.is_empty() || text.parse().is_ok_and(is_spinner)
}

impl Gauge {
    fn leads_to(self, later: Self) -> bool {
        match (self, later) {
            (Self::Percent(before), Self::Percent(after)) => before <= after,
            (Self::Count { done, total }, Self::Count { done: later, total: same }) => done <= later && total == same,
            (Self::Bar, Self::Bar) => true,
            // A stroke that stands still is a bullet or a minus.
            (Self::Spinner(before), Self::Spinner(after)) => before != after || !before.is_ascii(),
            _ => false,
        }
    }
}

fn is_spinner(character: char) -> bool {
    matches!(character, '\u{2800}'..='\u{28ff}' | '◐'..='◓')
}

fn words(text: &str) -> String {
    // Bars are drawn with these, and Unicode's tables are slow to say that they are no letters.
    let is_in_word = |c: char| !matches!(c, '\u{2500}'..='\u{25ff}') && c.is_alphanumeric();
    let mut words = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(is_in_word) {
        let token;
        (token, rest) = rest[start..].split_at(rest[start..].find(|c| !is_in_word(c)).unwrap_or(rest.len() - start));
        let unit = token.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_amount = unit.len() < token.len()
            && unit.len() <= MAX_UNIT_LETTERS
            && unit.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_rate = rest.strip_prefix("/s").is_some_and(|after| !after.starts_with(char::is_alphanumeric));
        if !(is_amount || is_rate || UNITS.contains(&token)) {
            words.extend([token, " "]);
        }
    }
    words
}

fn gauge(text: &str) -> Option<Gauge> {
    percent(text).or_else(|| count(text)).or_else(|| bar(text)).or_else(|| spinner(text))
}

/// The digits that `text` ends with, and what comes before them.
fn split_last_number(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// The whole part of the first percentage.
fn percent(text: &str) -> Option<Gauge> {
    let (before, digits) = split_last_number(text.split_once('%')?.0.trim_ascii_end());
    let whole = before.strip_suffix('.').map(|before| split_last_number(before).1).filter(|whole| !whole.is_empty());
    whole.unwrap_or(digits).parse().ok().map(Gauge::Percent)
}

fn count(text: &str) -> Option<Gauge> {
    text.match_indices('/').chain(text.match_indices(" of ")).find_map(|(at, sign)| {
        let (before, done) = split_last_number(&text[..at]);
        let after = text[at + sign.len()..].trim_ascii_start();
        let (total, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        let is_date = before.ends_with('/') || rest.starts_with('/');
        let (done, total) = (done.parse().ok()?, total.parse().ok()?);
        (done <= total && !is_date).then_some(Gauge::Count { done, total })
    })
}

fn bar(text: &str) -> Option<Gauge> {
    let mut runs = text.split(|c: char| !matches!(c, '=' | '#' | '━' | '█'..='▓'));
    runs.any(|run| run.chars().count() >= BAR_STROKES).then_some(Gauge::Bar)
}

fn spinner(text: &str) -> Option<Gauge> {
    let mut words = text.split_ascii_whitespace();
    [words.next(), words.next_back()].into_iter().flatten().find_map(|word| {
        let glyph: char = word.trim_start_matches('.').parse().ok()?;
        (is_spinner(glyph) || "|/-\\".contains(glyph)).then_some(Gauge::Spinner(glyph))
    })
}

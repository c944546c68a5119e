//! A web page that a command fetched, as its text and links. It is read as a stream of tags, so broken or cut markup
//! costs at most some layout.

use crate::text::terminal::Transcript;

/// A smaller page is read for its markup as likely as for its words, and costs little.
const MIN_BYTES: usize = 1500;

/// Elements whose content is no text for a reader.
const UNSEEN: &[&str] = &["script", "style", "svg", "iframe"];

/// Elements around a page's own content.
const SURROUNDINGS: &[&str] = &["nav", "aside", "footer"];

/// Elements that stand within a line. Any other ends one.
const INLINE: &[&str] = &[
    "a", "abbr", "b", "bdi", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "label", "mark", "q", "s",
    "samp", "small", "span", "strong", "sub", "sup", "td", "th", "time", "tt", "u", "var", "wbr",
];

const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("ndash", '–'),
    ("mdash", '—'),
    ("hellip", '…'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
    ("ldquo", '“'),
    ("rdquo", '”'),
    ("copy", '©'),
];

/// How much of a page is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    All,
    /// Its `main` element if it has one, and no navigation.
    Content,
}

pub(super) fn is_page(text: &str) -> bool {
    text.len() >= MIN_BYTES && page_start(text).is_some_and(|start| text.len() - start >= MIN_BYTES)
}

/// The text of the page in `text`, under a marker. What stands before the page, such as headers, or after it stays.
pub(super) fn read(text: &str, extent: Extent) -> Option<Transcript> {
    let start = page_start(text)?;
    let end = find(text, start, "</html>").map_or(text.len(), |end| end + "</html>".len());
    let page = Transcript { text: String::new(), origins: Vec::new(), superseded: Vec::new(), has_joins: true };
    let mut writer = Writer { page, source: text, counted: 0, line: 0, in_pre: false, link: None, bullet: "" };
    writer.verbatim(0, &text[..start]);
    let (first, last) = (text[..start].matches('\n').count() + 1, text[..end].trim_end().matches('\n').count() + 1);
    let left_out = if extent == Extent::All { "markup and scripts" } else { "markup, scripts and navigation" };
    writer.verbatim(start, &format!("[… lines {first}-{last}: HTML, shown below without its {left_out}]\n"));
    writer.read(start, end, extent);
    writer.end_line();
    writer.verbatim(end, text[end..].trim_ascii());
    Some(writer.page)
}

/// Where the first line begins that opens a page, if no more than headers and a progress meter stand above it.
fn page_start(text: &str) -> Option<usize> {
    const MAX_LINES: usize = 100;
    let opens =
        |line: &str| ["<!doctype html", "<html"].iter().any(|opening| starts_with(line.trim_ascii_start(), opening));
    let line = text.lines().take(MAX_LINES).find(|line| opens(line))?;
    let start = line.as_ptr().addr() - text.as_ptr().addr();
    // A program or a manual may quote a page.
    let is_lead = |line: &str| {
        starts_with(line, "HTTP/")
            || line.contains("% Total")
            || line.starts_with("< HTTP/")
            || line.starts_with("<?xml")
            || line.starts_with("<!--")
    };
    (text[..start].trim_ascii().is_empty() || text[..start].lines().any(is_lead)).then_some(start)
}

fn starts_with(text: &str, start: &str) -> bool {
    text.as_bytes().get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start.as_bytes()))
}

/// Where `tag`, which begins with `<`, next stands in any case.
fn find(text: &str, from: usize, tag: &str) -> Option<usize> {
    memchr::memchr_iter(b'<', &text.as_bytes()[from..]).map(|at| from + at).find(|&at| starts_with(&text[at..], tag))
}

/// What stands between `<` and `>`.
struct Tag<'a> {
    name: String,
    closes: bool,
    attributes: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that `text` begins with, and its length.
    fn parse(text: &'a str) -> Option<(Self, usize)> {
        let closes = text.starts_with("</");
        let inner = text.get(1 + usize::from(closes)..)?;
        inner.starts_with(|c: char| c.is_ascii_alphabetic() || c == '!' || c == '?').then_some(())?;
        let (mut quote, mut previous) = (None, b' ');
        let end = inner.bytes().position(|byte| {
            match quote {
                None if previous == b'=' && matches!(byte, b'"' | b'\'') => quote = Some(byte),
                Some(open) if open == byte => quote = None,
                _ => {}
            }
            previous = byte;
            byte == b'>' && quote.is_none()
        });
        let length = end.map_or(text.len(), |end| text.len() - inner.len() + end + 1);
        let inner = &inner[..end.unwrap_or(inner.len())];
        let (name, attributes) =
            inner.split_at(inner.find(|c: char| c.is_ascii_whitespace() || c == '/').unwrap_or(inner.len()));
        Some((Self { name: name.to_ascii_lowercase(), closes, attributes }, length))
    }

    fn attribute(&self, wanted: &str) -> Option<&'a str> {
        let mut rest = self.attributes;
        loop {
            let (names, after) = rest.split_once('=')?;
            let value;
            (value, rest) = match after.chars().next()? {
                quote @ ('"' | '\'') => after[1..].split_once(quote)?,
                _ => after.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((after, "")),
            };
            if names.split_ascii_whitespace().last().is_some_and(|name| name.eq_ignore_ascii_case(wanted)) {
                return Some(value).filter(|value| !value.trim_ascii().is_empty());
            }
        }
    }
}

struct Writer<'a> {
    page: Transcript,
    source: &'a str,
    /// The line, from 0, that the source has reached at the offset `counted`.
    counted: usize,
    line: u32,
    in_pre: bool,
    /// The target of the link that is open, and whether it has any text yet.
    link: Option<(&'a str, bool)>,
    /// What the next line begins with.
    bullet: &'static str,
}

impl<'a> Writer<'a> {
    fn read(&mut self, mut at: usize, end: usize, extent: Extent) {
        let source = &self.source[..end];
        let main = find(source, at, "<main").filter(|_| extent == Extent::Content);
        let content = main.map_or(at..end, |main| main..find(source, main, "</main").unwrap_or(end));
        let mut in_title = false;
        while at < end {
            let (rest, is_read) = (&source[at..], in_title || content.contains(&at));
            if rest.starts_with("<!--") {
                at += rest.find("-->").map_or(rest.len(), |close| close + "-->".len());
            } else if let Some((tag, length)) = rest.starts_with('<').then(|| Tag::parse(rest)).flatten() {
                let name = tag.name.as_str();
                in_title = name == "title" && !tag.closes;
                let is_skipped = UNSEEN.contains(&name) || (extent == Extent::Content && SURROUNDINGS.contains(&name));
                if is_read || in_title {
                    self.tag(at, &tag);
                }
                at += length;
                if is_skipped && !tag.closes && !tag.attributes.ends_with('/') {
                    at = find(source, at, &format!("</{name}")).unwrap_or(end);
                }
            } else {
                let length = memchr::memchr(b'<', &rest.as_bytes()[1..]).map_or(rest.len(), |next| next + 1);
                self.words(at, if is_read { &rest[..length] } else { "" });
                at += length;
            }
        }
    }

    fn tag(&mut self, at: usize, tag: &Tag<'a>) {
        let name = tag.name.as_str();
        if name == "a" {
            self.end_link(at);
        } else if !INLINE.contains(&name) {
            self.end_line_in_link();
        }
        let is_sent =
            |href: &&str| !href.starts_with('#') && !starts_with(href, "javascript:") && !starts_with(href, "data:");
        match (name, tag.closes) {
            ("a", false) => self.link = tag.attribute("href").filter(is_sent).map(|href| (href, false)),
            ("pre", closes) => self.in_pre = !closes,
            ("del" | "s", _) => self.words(at, "~~"),
            ("li", false) => self.bullet = "- ",
            ("title" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", false) => {
                let level = name[1..].parse().unwrap_or(1usize);
                self.bullet = &"###### "[6 - level..];
            }
            ("li" | "title" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", true) => self.bullet = "",
            ("td" | "th", false) => self.words(at, " | "),
            ("sup", false) => self.words(at, "^"),
            ("img", false) => self.words(at, &tag.attribute("alt").map(|alt| format!(" {alt} ")).unwrap_or_default()),
            ("form", false) => self.state(at, tag, &["method", "action"]),
            ("input" | "select" | "textarea", false) if tag.attribute("name").is_some() => {
                self.state(at, tag, &["type", "name", "value"])
            }
            ("meta", false)
                if tag.attribute("http-equiv") == Some("refresh") || tag.attribute("name") == Some("description") =>
            {
                self.state(at, tag, &["http-equiv", "name", "content"]);
            }
            _ => {}
        }
    }

    /// Writes a tag with only these of its attributes.
    fn state(&mut self, at: usize, tag: &Tag, names: &[&str]) {
        let known = names.iter().filter_map(|name| Some(format!(" {name}=\"{}\"", tag.attribute(name)?)));
        self.words(at, &format!("<{}{}>", tag.name, known.collect::<String>()));
    }

    /// A link around several blocks stays on one line.
    fn end_line_in_link(&mut self) {
        if matches!(self.link, Some((_, true))) { self.words(self.counted, " ") } else { self.end_line() }
    }

    fn end_link(&mut self, at: usize) {
        if let Some((href, true)) = self.link.take() {
            self.page.text.truncate(self.page.text.trim_end_matches(' ').len());
            self.words(at, &format!("]({href})"));
        }
    }

    /// Writes text that stood at `at`, without its entities and, outside `pre`, its spacing.
    fn words(&mut self, at: usize, mut text: &str) {
        while let Some(first) = text.chars().next() {
            let (letter, length) = entity(text).unwrap_or((first, first.len_utf8()));
            text = &text[length..];
            if self.in_pre || !letter.is_whitespace() {
                self.push(at, letter);
            } else if !self.is_at_line_start() && !self.page.text.ends_with(' ') {
                self.page.text.push(' ');
            }
        }
    }

    fn push(&mut self, at: usize, letter: char) {
        if self.is_at_line_start() {
            self.line += self.source[self.counted..at.max(self.counted)].matches('\n').count() as u32;
            self.counted = at.max(self.counted);
            self.page.origins.push(self.line);
            self.page.text.push_str(std::mem::take(&mut self.bullet));
        }
        if let Some((_, has_text @ false)) = &mut self.link {
            *has_text = true;
            self.page.text.push('[');
        }
        self.page.text.push(letter);
    }

    fn verbatim(&mut self, mut at: usize, text: &str) {
        (self.link, self.bullet) = (None, "");
        for line in text.split_inclusive('\n') {
            line.chars().for_each(|letter| self.push(at, letter));
            // Only what leads up to the page is a slice of the source that further lines follow.
            at += if self.source[at..].starts_with(line) { line.len() } else { 0 };
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.page.text.is_empty() || self.page.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.page.text.truncate(self.page.text.trim_end_matches(' ').len());
            self.page.text.push('\n');
        }
    }
}

/// The character that `text` begins by spelling out, and the length of that spelling.
fn entity(text: &str) -> Option<(char, usize)> {
    const LONGEST: usize = 9;
    let rest = text.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(LONGEST).position(|byte| byte == b';')?];
    let letter = match name.strip_prefix('#') {
        Some(number) => {
            let code =
                number.strip_prefix(['x', 'X']).map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?).filter(|letter| !letter.is_control() || letter.is_whitespace())?
        }
        None => ENTITIES.iter().find(|(known, _)| *known == name)?.1,
    };
    Some((letter, name.len() + 2))
}

//! Routes a text to the treatment of its kind, and holds the result to its budget.

use super::detect::Sample;
use super::hints::{self, Source};
use super::lines::rows::Rows;
use super::lines::{self, Budget, Reading};
use super::{CompressOptions, Draft, Gate, Kind, Shrunk, SkipReason, footer, json, regroup};
use crate::redact::Redactor;
use crate::text::estimate_tokens;
use crate::text::terminal::{self, Screen};

/// An omission invites a fetch, so it must save at least one part in this many.
const MIN_SAVING_SHARE: usize = 25;

/// Saving this many bytes pays for a footer without counting tokens.
const SURELY_PAYS: usize = 1024;

pub(super) fn draft(original: &str, options: &CompressOptions, footer: &str, redactor: &Redactor) -> Draft {
    let (source, hint) = hints::source(options);
    let text = original.strip_prefix('\u{feff}').unwrap_or(original);
    let job = Job { original, text, options, footer, source, budget: Budget::new(options, footer), is_check: false };
    let class = options.content_class.as_deref();
    let typed = options.content_type.as_deref().and_then(hints::kind_of_type);
    let ((detected, outcome), signal) = if source == Source::Fetch {
        ((Kind::Unknown, Err(SkipReason::CodeStructured)), "fetch")
    } else if source == Source::File {
        (job.verbatim(typed.or_else(|| Sample::new(text).verbatim_kind()).unwrap_or(Kind::Code)), hint)
    } else if let Some(kind) = typed {
        (job.verbatim(kind), "mime")
    } else {
        let verdict = match job.by_content() {
            // A new layout can make harmless text read as a credential, which a later pass would mask for good.
            (kind, Ok(shrunk)) if !redactor.secrets_in(&shrunk.text).is_empty() => job.verbatim(kind),
            verdict => verdict,
        };
        (verdict, "content")
    };
    let is_overridden =
        signal == "content" && matches!((class, detected), (Some("prose"), Kind::Prose) | (Some("code_structured"), _));
    let is_prose = detected == Kind::Prose
        && class != Some("code_structured")
        && source != Source::PartlyFile
        && !options.failed();
    let klass = if is_prose { "prose" } else { "code_structured" };
    Draft {
        detected,
        gate: Gate { klass: klass.into(), signal: if is_overridden { "override" } else { signal }.into() },
        outcome,
    }
}

type Verdict = (Kind, Result<Shrunk, SkipReason>);

struct Job<'a> {
    original: &'a str,
    /// The original without a byte order mark.
    text: &'a str,
    options: &'a CompressOptions,
    footer: &'a str,
    source: Source,
    budget: Budget<'a>,
    /// Whether this job only checks what a second pass would do.
    is_check: bool,
}

impl Job<'_> {
    fn fits(&self, text: &str) -> bool {
        self.options.lossless || self.budget.holds(text)
    }

    /// A text that only a budget may change.
    fn verbatim(&self, kind: Kind) -> Verdict {
        if self.fits(self.original) {
            return (kind, Err(if kind.is_verbatim() { SkipReason::CodeStructured } else { SkipReason::NoCompressor }));
        }
        let text = lines::cut(Reading::whole(&Rows::new(self.text), kind, self.options), &self.budget);
        (kind, Ok(Shrunk { text, steps: vec!["budget"], lossless: false }))
    }

    fn by_content(&self) -> Verdict {
        if footer::has_footer(self.text) {
            return self.verbatim(Kind::Unknown);
        }
        let screen = terminal::render(self.text);
        let page = Page::new(self.text, screen.as_ref());
        // A blank screen is never the result, so a budget is met from what was written.
        if page.had_escapes && page.text.trim().is_empty() && !self.fits(self.original) {
            return self.verbatim(Kind::Terminal);
        }
        // Between the tokens of JSON a carriage return is white space, and overwrites nothing.
        let as_written = page.had_escapes.then(|| Page::new(self.text, None));
        for page in as_written.iter().chain([&page]).filter(|_| self.source != Source::PartlyFile) {
            if let Some(packed) = json::pack(page.text) {
                return (Kind::Json, self.json(page, packed));
            }
        }
        let sample = Sample::new(page.text);
        let is_search = self.source == Source::Search;
        match sample.verbatim_kind() {
            Some(kind) if !(is_search && kind != Kind::Diff) => return self.verbatim(kind),
            _ if sample.is_csv() && !page.had_escapes && !sample.shows_tool_output() => {
                return self.verbatim(Kind::Table);
            }
            _ => {}
        }
        // After a failure, `path:line: text` is more likely a complaint than a match.
        let may_be_listing =
            is_search || (self.source == Source::Unknown && !self.options.failed() && !sample.shows_tool_output());
        if let Some((kind, packed)) = may_be_listing.then(|| regroup(page.text)).flatten() {
            let packed = Some(packed).filter(|packed| self.is_final(packed));
            return (kind, self.lossless_or_cut(&page, kind, packed, || page.cut(kind, self)));
        }
        if let Some(kind) = is_search.then(|| sample.verbatim_kind()).flatten() {
            return self.verbatim(kind);
        }
        self.by_lines(&page, &sample)
    }

    fn json(&self, page: &Page, packed: String) -> Result<Shrunk, SkipReason> {
        self.lossless_or_cut(page, Kind::Json, Some(packed), || {
            let origins = page.screen.map(|screen| screen.origins.as_slice());
            let line_of =
                |line: usize| origins.and_then(|all| all.get(line)).map_or(line, |&origin| origin as usize) + 1;
            json::cut(page.text, &|text| self.budget.holds_with_footer(text), &line_of)
                .unwrap_or_else(|| page.cut(Kind::Json, self))
        })
    }

    fn by_lines(&self, page: &Page, sample: &Sample) -> Verdict {
        let rows = page.rows();
        let mut reading = Reading::new(&rows, self.source, self.options);
        let step = reading.kind;
        if step == Kind::Unknown && page.had_escapes {
            reading.kind = Kind::Terminal;
        } else if step == Kind::Unknown && (self.options.content_class.as_deref() == Some("prose") || sample.is_prose())
        {
            reading.kind = Kind::Prose;
        }
        let kind = reading.kind;
        let lossless = reading.lossless().filter(|packed| self.is_final(packed));
        let lossy = (!self.options.lossless).then(|| reading.lossy()).flatten();
        let plain = lossless.as_deref().unwrap_or(page.text);
        // Rendering renumbers the lines, so a marker that is just too long here could pay in a second pass.
        let pays_later = || lossless.is_none() && page.had_escapes && !self.is_final(plain);
        let is_needed = |lossy: &String| self.pays(plain, lossy) || !self.budget.holds(plain) || pays_later();
        match lossy.filter(is_needed) {
            Some(text) if self.budget.holds_with_footer(&text) => {
                (kind, Ok(Shrunk { text, steps: page.steps(&[step_name(step)]), lossless: false }))
            }
            _ => (kind, self.lossless_or_cut(page, step, lossless, || lines::cut(reading, &self.budget))),
        }
    }

    /// Whether a second pass would leave `packed` alone. It has no footer to be known by, and what one packer let
    /// through may be the next one's to take.
    fn is_final(&self, packed: &str) -> bool {
        let options = CompressOptions { lossless: self.options.lossless, ..CompressOptions::default() };
        let budget = Budget::new(&options, self.footer);
        let again = Job { original: packed, text: packed, options: &options, budget, is_check: true, ..*self };
        self.is_check || again.by_content().1.is_err()
    }

    /// Whether an omission saves enough, with its footer.
    fn pays(&self, plain: &str, lossy: &str) -> bool {
        let saved = plain.len().saturating_sub(lossy.len() + self.footer.len() + 1);
        saved * MIN_SAVING_SHARE > plain.len()
            && (saved >= SURELY_PAYS
                || estimate_tokens(lossy) + estimate_tokens(self.footer) + 1 < estimate_tokens(plain))
    }

    /// The best lossless form if it fits, and otherwise what `cut` makes.
    fn lossless_or_cut(
        &self,
        page: &Page,
        step: Kind,
        packed: Option<String>,
        cut: impl FnOnce() -> String,
    ) -> Result<Shrunk, SkipReason> {
        let packed = packed.filter(|packed| packed.trim_end().len() < page.text.trim_end().len());
        // Line ends alone are no reason to touch a text, unless they are what makes it too long.
        let is_rendered = page.had_escapes || (page.screen.is_some() && !self.fits(self.original));
        if !self.fits(packed.as_deref().unwrap_or(if is_rendered { page.text } else { self.original })) {
            let steps: &[&str] = if step == Kind::Unknown { &["budget"] } else { &[step_name(step), "budget"] };
            return Ok(Shrunk { text: cut(), steps: page.steps(steps), lossless: false });
        }
        match packed {
            Some(text) => Ok(Shrunk { text, steps: page.steps(&[step_name(step)]), lossless: true }),
            None if is_rendered => Ok(Shrunk { text: page.text.to_owned(), steps: vec!["terminal"], lossless: true }),
            None => Err(SkipReason::NoCompressor),
        }
    }
}

/// A text as a screen would show it.
struct Page<'a> {
    text: &'a str,
    unrendered: &'a str,
    screen: Option<&'a Screen>,
    /// Whether rendering did more than change line ends.
    had_escapes: bool,
}

impl<'a> Page<'a> {
    fn new(unrendered: &'a str, screen: Option<&'a Screen>) -> Self {
        let had_escapes = screen.is_some_and(|screen| !screen.text.lines().eq(unrendered.lines()));
        Self { text: screen.map_or(unrendered, |screen| &screen.text), unrendered, screen, had_escapes }
    }

    fn rows(&self) -> Rows<'a> {
        match self.screen {
            Some(screen) => Rows::rendered(self.text, &screen.origins, self.unrendered),
            None => Rows::new(self.text),
        }
    }

    fn cut(&self, kind: Kind, job: &Job) -> String {
        lines::cut(Reading::whole(&self.rows(), kind, job.options), &job.budget)
    }

    fn steps(&self, later: &[&'static str]) -> Vec<&'static str> {
        [if self.had_escapes { &["terminal"][..] } else { &[] }, later].concat()
    }
}

fn step_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Json => "json",
        Kind::Test => "test",
        Kind::Build => "build",
        Kind::Log => "log",
        Kind::Search => "search",
        Kind::Table => "table",
        Kind::Mixed => "mixed",
        _ => "repeats",
    }
}

//! Gives a text the treatment of its route, and holds the result to its budget.

use super::detect::Sample;
use super::hints::{self, Hints, Provenance};
use super::lines::filtered::{self, Wish};
use super::lines::rows::TextRows;
use super::lines::{self, Budget, Reading};
use super::range::Choice;
use super::route::{Class, Route, Routing, Signal};
use super::view::View;
use super::{CompressOptions, Draft, Kind, Shrunk, SkipReason, footer, html, json, margin};
use crate::Weir;
use crate::redact::Redactor;
use crate::settings::ReadyFilter;
use crate::text::{estimate_tokens, terminal};

/// An omission invites a fetch, so it must save at least one part in this many.
const MIN_SAVING_SHARE: usize = 25;

/// Saving this many bytes pays for a footer without counting tokens.
const SURELY_PAYS: usize = 1024;

/// The step that leaves out what earlier outputs have shown.
const SHOWN: &str = "shown";

pub(super) fn draft(original: &str, options: &CompressOptions, footer: &str, weir: &Weir) -> Draft {
    let redactor = weir.redactor();
    let (hints, hint) = hints::read(options);
    let text = original.strip_prefix('\u{feff}').unwrap_or(original);
    let shrinker = Shrinker {
        filters: weir.filters(),
        original,
        text,
        options,
        footer,
        hints,
        budget: Budget::new(options, footer),
    };
    let typed = options.content_type.as_deref().and_then(hints::kind_of_type);
    let ((detected, outcome), signal) = match (hints.provenance, typed) {
        (Provenance::Fetch, _) => ((Kind::Unknown, Err(SkipReason::CodeStructured)), Signal::Fetch),
        (Provenance::File, _) => {
            let kind = typed.or_else(|| Sample::new(text).verbatim_kind()).unwrap_or(Kind::Code);
            let commit =
                (kind == Kind::Diff).then(|| shrinker.shown_whole(View::new(text, None), &Route::Verbatim(kind)));
            (commit.flatten().unwrap_or_else(|| shrinker.verbatim(kind)), hint)
        }
        (_, Some(kind)) => (shrinker.verbatim(kind), Signal::MediaType),
        (_, None) => match shrinker.by_content(redactor) {
            // A new layout can make harmless text read as a credential, which a later pass would mask for good.
            (kind, Ok(shrunk)) if !redactor.secrets_in(&shrunk.text).is_empty() => {
                (shrinker.verbatim(kind), Signal::Content)
            }
            verdict => (verdict, Signal::Content),
        },
    };
    let asked = Class::asked_for(options);
    let is_overridden = signal == Signal::Content
        && matches!((asked, detected), (Some(Class::Prose), Kind::Prose) | (Some(Class::Structured), _));
    let may_be_reworded = detected == Kind::Prose
        && asked != Some(Class::Structured)
        && hints.provenance != Provenance::PartlyFile
        && hints.choice == Choice::None
        && !options.failed();
    let routing = Routing {
        class: if may_be_reworded { Class::Prose } else { Class::Structured },
        signal: if is_overridden { Signal::Override } else { signal },
    };
    Draft { detected, routing, outcome }
}

type Verdict = (Kind, Result<Shrunk, SkipReason>);

/// One text, with all that bears on its treatment.
struct Shrinker<'a> {
    original: &'a str,
    /// The original without a byte order mark.
    text: &'a str,
    options: &'a CompressOptions,
    footer: &'a str,
    hints: Hints,
    filters: &'a [ReadyFilter],
    budget: Budget<'a>,
}

impl Shrinker<'_> {
    fn fits(&self, text: &str) -> bool {
        self.options.lossless || self.budget.holds(text)
    }

    /// A text that only a budget may change.
    fn verbatim(&self, kind: Kind) -> Verdict {
        if let Some(shrunk) = (kind == Kind::Diff).then(|| self.without_generated()).flatten() {
            return (kind, Ok(shrunk));
        }
        if self.fits(self.original) {
            return (kind, Err(if kind.is_verbatim() { SkipReason::CodeStructured } else { SkipReason::NoCompressor }));
        }
        let text = lines::cut(Reading::whole(&TextRows::new(self.text), kind, self.options), &self.budget);
        (kind, Ok(Shrunk { text, steps: vec!["budget"], lossless: false }))
    }

    /// Whether more than presentation may go without a budget that asks for it.
    fn may_omit(&self) -> bool {
        !self.options.lossless && (self.hints.choice == Choice::None || !self.budget.holds(self.text))
    }

    /// A reading's text, held to the budget, if that is worth a footer.
    fn lossy(&self, reading: Reading, plain: &str, mut steps: Vec<&'static str>) -> Option<Shrunk> {
        let mut text = reading.text();
        if self.budget.holds(plain) && !self.pays(plain, &text) {
            return None;
        }
        if !self.budget.holds_with_footer(&text) {
            text = lines::cut(reading, &self.budget);
            steps.push("budget");
        }
        Some(Shrunk { text, steps, lossless: false })
    }

    fn without_generated(&self) -> Option<Shrunk> {
        let rows = (self.may_omit() && self.options.content_type.is_none()).then(|| TextRows::new(self.text))?;
        self.lossy(Reading::without_generated(&rows, self.options)?, self.text, vec!["generated"])
    }

    /// Reads a text without the prefix that its lines share.
    fn without_margin(&self, view: View, route: &Route, redactor: &Redactor) -> Option<Verdict> {
        let is_output = !matches!(self.hints.provenance, Provenance::Search | Provenance::PartlyFile);
        let bare = (is_output && self.may_omit()).then(|| margin::take_off(view.text))??;
        // The prefix may have hidden a credential's shape.
        let text = redactor.text(&*bare.text).text;
        let rows = Some(view.rows().bare(&text, &bare.prefixes)).filter(TextRows::are_lines)?;
        let provenance = if bare.is_from_ci { Provenance::Unknown } else { self.hints.provenance };
        let mut reading = Reading::new(&rows, provenance, self.options);
        let is_revealed = matches!(reading.kind, Kind::Test | Kind::Build | Kind::Mixed);
        (bare.is_from_ci || is_revealed || (bare.is_wide() && matches!(route, Route::Lines(_)))).then_some(())?;
        let (kind, steps) = (reading.kind, ["margin", step_name(reading.kind)]);
        let mut steps = view.steps(&steps[..1 + usize::from(kind != Kind::Unknown)]);
        steps.extend((self.may_fold_shown() && reading.fold_shown(&view.rows(), self.options)).then_some(SHOWN));
        Some((kind, Ok(self.lossy(reading, view.text, steps)?)))
    }

    /// The text and links of a page that the command downloaded. Its navigation goes first if it has to be cut.
    fn page(&self, redactor: &Redactor) -> Option<Verdict> {
        let read = |extent| {
            let mut page = html::read(self.text, extent)?;
            // Tags and entities may have kept a credential's parts apart.
            page.text = redactor.text(std::mem::take(&mut page.text)).text.into_inner().into_owned();
            Some(page)
        };
        (self.may_omit()
            && self.hints.provenance != Provenance::PartlyFile
            && hints::downloads(self.options)
            && html::is_page(self.text))
        .then_some(())?;
        let page = read(html::Extent::All)
            .filter(|all| self.budget.holds_with_footer(&all.text))
            .or_else(|| read(html::Extent::Content))?;
        let rows = TextRows::transcribed(&page, self.text);
        let shrunk = self.lossy(Reading::whole(&rows, Kind::Markdown, self.options), self.text, vec!["html"])?;
        Some((Kind::Mixed, Ok(shrunk)))
    }

    fn by_content(&self, redactor: &Redactor) -> Verdict {
        if footer::has_footer(self.text) {
            return self.verbatim(Kind::Unknown);
        }
        if let Some(verdict) = self.page(redactor) {
            return verdict;
        }
        let mut transcript = terminal::transcribe(self.text, lines::sounds_bad);
        // The redactor has seen the text as written and the screen at its end, but not every frame on the way there.
        if let Some(transcript) = transcript.as_mut().filter(|transcript| transcript.has_joins) {
            transcript.text = redactor.text(std::mem::take(&mut transcript.text)).text.into_inner().into_owned();
        }
        let view = View::new(self.text, transcript.as_ref());
        // A blank screen is never the result, so a budget is met from what was written.
        if view.had_escapes && view.text.trim().is_empty() && !self.fits(self.original) {
            return self.verbatim(Kind::Terminal);
        }
        let wishes = self.wishes(view);
        if !wishes.is_empty() {
            return self.by_lines(view, &Sample::new(view.text), wishes);
        }
        let route = Route::of(view, self.hints.provenance, self.options.failed());
        let fetched = self.fetched_rows(view);
        let whole = || self.without_margin(view, &route, redactor).or_else(|| self.shown_whole(view, &route));
        if let Some(verdict) = fetched.is_empty().then(whole).flatten() {
            return verdict;
        }
        match route {
            Route::Verbatim(kind) => self.verbatim(kind),
            Route::Json(view, packed) => {
                (Kind::Json, self.lossless_or_cut(view, Kind::Json, Some(packed), || self.cut_json(view)))
            }
            Route::Listing(kind, packed) => {
                let packed = Some(packed).filter(|packed| self.is_final(packed));
                (kind, self.lossless_or_cut(view, kind, packed, || self.cut(view, kind)))
            }
            Route::Lines(sample) => self.by_lines(view, &sample, fetched),
        }
    }

    /// The wish to keep each row that the command has fetched back, or nothing if there is none.
    fn fetched_rows(&self, view: View) -> Vec<Wish> {
        let Some(lines) = self.options.fetched_lines.as_ref().filter(|lines| !lines.is_empty()) else {
            return Vec::new();
        };
        let rows = view.rows();
        let is_fetched = |row: usize| lines.binary_search(&rows.lines(row..row + 1).0).is_ok();
        (0..rows.len()).map(|row| if is_fetched(row) { Wish::Keep } else { Wish::None }).collect()
    }

    /// What the filters for this call want for each row. They have no say over a file, unless that is a log.
    fn wishes(&self, view: View) -> Vec<Wish> {
        let filters: Vec<_> = self.filters.iter().filter(|filter| filter.calls.covers(self.options)).collect();
        let shows_files = || self.hints.provenance != Provenance::Log && hints::shows_files(self.options);
        match filters.is_empty() || self.options.lossless || shows_files() {
            true => Vec::new(),
            false => filtered::wishes(&view.rows(), &filters),
        }
    }

    fn may_fold_shown(&self) -> bool {
        self.options.shown.outputs().is_some() && !self.options.lossless && !hints::shows_files(self.options)
    }

    /// A diff, a document or a listing without what has been shown of it, if that beats its own form.
    fn shown_whole(&self, view: View, route: &Route) -> Option<Verdict> {
        let (kind, packed) = match route {
            Route::Verbatim(Kind::Code | Kind::Base64) if !self.holds_own_text() => return None,
            Route::Verbatim(kind) => (*kind, None),
            Route::Json(_, packed) => (Kind::Json, Some(packed)),
            Route::Listing(kind, packed) => (*kind, Some(packed)),
            Route::Lines(_) => return None,
        };
        let rows = self.may_fold_shown().then(|| view.rows())?;
        let diff = (kind == Kind::Diff && self.may_omit()).then(|| Reading::without_generated(&rows, self.options));
        let mut reading = diff.flatten().unwrap_or_else(|| Reading::whole(&rows, kind, self.options));
        let text = reading.fold_shown(&rows, self.options).then(|| reading.lossy())??;
        // Pieces of a structure are harder to read than all of it, so they have to save much.
        if !self.pays(view.text, &text) || packed.is_some_and(|packed| text.len() * 2 > packed.len()) {
            return None;
        }
        let shrunk = |text, steps| Some((kind, Ok(Shrunk { text, steps: view.steps(steps), lossless: false })));
        match self.budget.holds_with_footer(&text) {
            true => shrunk(text, &[SHOWN]),
            false if packed.is_none() => shrunk(lines::cut(reading, &self.budget), &[SHOWN, "budget"]),
            false => None,
        }
    }

    /// Whether the command spells out most of the text, which then is no file, whatever it looks like.
    fn holds_own_text(&self) -> bool {
        let command = self.options.command.as_deref().unwrap_or_default();
        command.len() > self.text.len() && command.contains(self.text.lines().next().unwrap_or_default())
    }

    fn cut(&self, view: View, kind: Kind) -> String {
        lines::cut(Reading::whole(&view.rows(), kind, self.options), &self.budget)
    }

    fn cut_json(&self, view: View) -> String {
        let budget = self.budget.for_cut(|| json::reports_failure(view.text));
        json::cut(view.text, &|text| budget.holds_with_footer(text), &|line| view.line_number(line))
            .unwrap_or_else(|| self.cut(view, Kind::Json))
    }

    fn by_lines(&self, view: View, sample: &Sample, wishes: Vec<Wish>) -> Verdict {
        let rows = view.rows();
        let mut reading = Reading::new(&rows, self.hints.provenance, self.options);
        let step = reading.kind;
        if step == Kind::Unknown && view.had_escapes {
            reading.kind = Kind::Terminal;
        } else if step == Kind::Unknown && (Class::asked_for(self.options) == Some(Class::Prose) || sample.is_prose()) {
            reading.kind = Kind::Prose;
        }
        let kind = reading.kind;
        let lossless = reading.lossless().filter(|packed| self.is_final(packed));
        let plain = lossless.as_deref().unwrap_or(view.text);
        if self.is_chosen(step) && self.budget.holds(plain) {
            reading.keep_all_lines();
        }
        reading.obey(wishes);
        let has_shown = self.may_fold_shown() && reading.fold_shown(&rows, self.options);
        let lossy = if self.options.lossless { None } else { reading.lossy() };
        // Rendering renumbers the lines, so a marker that is just too long here could pay in a second pass.
        let pays_later = || lossless.is_none() && view.had_escapes && !self.is_final(plain);
        let is_needed = |lossy: &String| self.pays(plain, lossy) || !self.budget.holds(plain) || pays_later();
        match lossy.filter(is_needed) {
            Some(text) if self.budget.holds_with_footer(&text) => {
                let steps = [step_name(step), SHOWN];
                let steps = &steps[usize::from(has_shown && step == Kind::Unknown)..1 + usize::from(has_shown)];
                (kind, Ok(Shrunk { text, steps: view.steps(steps), lossless: false }))
            }
            _ => (kind, self.lossless_or_cut(view, step, lossless, || lines::cut(reading, &self.budget))),
        }
    }

    /// Whether a lossless result leaves nothing for any route to take. It has no footer to be known by, so one that
    /// did would change in a second pass.
    fn is_final(&self, text: &str) -> bool {
        let view = View::new(text, None);
        match Route::of(view, self.hints.provenance, false) {
            Route::Verbatim(_) => true,
            Route::Json(_, packed) | Route::Listing(_, packed) => !is_shorter(&packed, text),
            Route::Lines(_) => {
                let rows = view.rows();
                let reading = Reading::new(&rows, self.hints.provenance, &CompressOptions::default());
                let packs = reading.lossless().is_some_and(|packed| is_shorter(&packed, text));
                !packs
                    && (self.options.lossless
                        || self.is_chosen(reading.kind)
                        || !reading.lossy().is_some_and(|lossy| self.pays(text, &lossy)))
            }
        }
    }

    /// Whether the command picked the lines of a text of this kind, so that no saving is worth leaving one out.
    fn is_chosen(&self, kind: Kind) -> bool {
        match self.hints.choice {
            Choice::None => false,
            Choice::Screenful => !matches!(kind, Kind::Test | Kind::Build),
            Choice::Exact => true,
        }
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
        view: View,
        step: Kind,
        packed: Option<String>,
        cut: impl FnOnce() -> String,
    ) -> Result<Shrunk, SkipReason> {
        let packed = packed.filter(|packed| is_shorter(packed, view.text));
        // Line ends alone are no reason to touch a text, unless they are what makes it too long.
        let is_rendered = view.had_escapes || (view.is_rendered() && !self.fits(self.original));
        if !self.fits(packed.as_deref().unwrap_or(if is_rendered { view.text } else { self.original })) {
            let steps: &[&str] = if step == Kind::Unknown { &["budget"] } else { &[step_name(step), "budget"] };
            return Ok(Shrunk { text: cut(), steps: view.steps(steps), lossless: false });
        }
        match packed {
            Some(text) => Ok(Shrunk { text, steps: view.steps(&[step_name(step)]), lossless: true }),
            None if is_rendered => Ok(Shrunk { text: view.text.to_owned(), steps: vec!["terminal"], lossless: true }),
            None => Err(SkipReason::NoCompressor),
        }
    }
}

fn is_shorter(packed: &str, text: &str) -> bool {
    packed.trim_end().len() < text.trim_end().len()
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

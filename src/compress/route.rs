//! Which treatment a text gets, and why. Nothing here knows about budgets.

use super::detect::Sample;
use super::hints::Provenance;
use super::lines::reports::Report;
use super::view::View;
use super::{CompressOptions, Kind, json, lines, regroup};

/// A treatment, chosen by content. Where reading a format is most of the work, it comes with the lossless form.
pub(super) enum Route<'a> {
    /// Only a budget may change the text.
    Verbatim(Kind),
    /// JSON, with the view in which it was found.
    Json(View<'a>, String),
    /// Search results or a table.
    Listing(Kind, String),
    /// Anything else is read line by line.
    Lines(Sample<'a>),
}

impl<'a> Route<'a> {
    pub fn of(view: View<'a>, provenance: Provenance, failed: bool) -> Self {
        // Between the tokens of JSON a carriage return is white space, and overwrites nothing.
        let as_written = view.had_escapes.then(|| view.as_written());
        for view in as_written.into_iter().chain([view]).filter(|_| provenance != Provenance::PartlyFile) {
            if let Some(packed) = json::pack(view.text) {
                return Self::Json(view, packed);
            }
        }
        let sample = Sample::new(view.text);
        if view.is_animated() {
            return Self::Lines(sample);
        }
        let (is_search, file_kind) = (provenance == Provenance::Search, sample.verbatim_kind());
        // A traceback lists source, which may be all that a sample of the text shows.
        let may_be_run = provenance == Provenance::Tests || provenance == Provenance::Unknown;
        if may_be_run && matches!(file_kind, Some(Kind::Code | Kind::Config)) && lines::has_python_failure(&view.rows())
        {
            return Self::Lines(sample);
        }
        let may_be_report = !is_search
            && provenance != Provenance::PartlyFile
            && !matches!(file_kind, Some(Kind::Diff | Kind::Markdown));
        if may_be_report && Report::of(view.text).is_some() {
            return Self::Lines(sample);
        }
        // What a search found in source files looks like code, so it gets its chance as a listing first.
        if let Some(kind) = file_kind.filter(|&kind| !is_search || kind == Kind::Diff) {
            return Self::Verbatim(kind);
        }
        if sample.is_csv() && !view.had_escapes && !sample.shows_tool_output() {
            return Self::Verbatim(Kind::Table);
        }
        // After a failure, `path:line: text` is more likely a complaint than a match.
        let may_be_listing = is_search || (provenance == Provenance::Unknown && !failed && !sample.shows_tool_output());
        match may_be_listing.then(|| regroup(view.text)).flatten() {
            Some((kind, packed)) => Self::Listing(kind, packed),
            None => file_kind.map_or(Self::Lines(sample), Self::Verbatim),
        }
    }
}

/// What a result reports about its route, as its [`Gate`](super::Gate).
#[derive(Clone, Copy)]
pub(super) struct Routing {
    pub class: Class,
    pub signal: Signal,
}

/// Whether a prose service may reword a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Prose,
    Structured,
}

impl Class {
    /// The class that the caller insists on, if any.
    pub fn asked_for(options: &CompressOptions) -> Option<Self> {
        [Self::Prose, Self::Structured].into_iter().find(|class| options.content_class.as_deref() == Some(class.name()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Prose => "prose",
            Self::Structured => "code_structured",
        }
    }
}

/// What decided a text's treatment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    Settings,
    Length,
    Fetch,
    ToolName,
    Command,
    MediaType,
    Content,
    /// The caller's `content_class`.
    Override,
}

impl Signal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Settings => "settings",
            Self::Length => "length",
            Self::Fetch => "fetch",
            Self::ToolName => "tool_name",
            Self::Command => "command",
            Self::MediaType => "mime",
            Self::Content => "content",
            Self::Override => "override",
        }
    }
}

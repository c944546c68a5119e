//! The calls that load a session from the host, and save it again.

use std::borrow::Cow;

use crate::activity::Activity;
use crate::agent::common;
use crate::compress::pipeline::{Processed, concealed, process};
use crate::compress::{CompressOptions, CompressResult};
use crate::host::{Job, Link, Need};
use crate::journal::{CallOptions, DirectCall, Observation, Record, kept_text, lines_of, seeded};
use crate::limits::{MAX_CONTEXT_CHARS, MAX_SUMMARY_BYTES};
use crate::masks::{Masking, Sight};
use crate::redact::Redaction;
use crate::session::{self, Address, Held, Mailbox, Note, Session, Showing};
use crate::text::{estimate_tokens, exceeds_chars, first_chars};
use crate::{Error, Weir};

impl Weir {
    /// The session `id` as the host has it now, after the hook events and calls in it so far, or else a new one.
    pub fn session(&self, id: &str) -> Job<'static, Session> {
        let (weir, id) = (self.clone(), id.to_owned());
        Job::new(|link| async move { Held::take(&weir, &link, &id).await.into_copy(&link).await })
    }

    /// Has the host keep the context and the turn state of `session`, for the calls in it that follow. What other
    /// calls have added to its memory meanwhile stays.
    pub fn keep_session(&self, session: Session) -> Job<'static, ()> {
        let weir = self.clone();
        Job::new(|link| async move {
            let mut held = Held::take(&weir, &link, session.id()).await;
            held.session.follow(session, &held.key);
            held.give_back(&weir, &link).await;
        })
    }

    /// The `<context>` block of the session `id`, with those of its originals that can still be fetched.
    pub fn context_block(&self, id: &str) -> Job<'static, String> {
        let (weir, id) = (self.clone(), id.to_owned());
        Job::new(|link| async move {
            let session = Held::take(&weir, &link, &id).await.into_copy(&link).await;
            session::context_block(&weir, &link, session, MAX_CONTEXT_CHARS).await
        })
    }

    /// The aliases of the session `id`, each with the call that made it, as a text for a person or a model.
    pub fn list_originals(&self, id: &str) -> Job<'static, String> {
        let (weir, id) = (self.clone(), id.to_owned());
        Job::new(|link| async move { Held::take(&weir, &link, &id).await.into_copy(&link).await.memory.recap.list() })
    }

    /// [`Weir::redact_text`] for a text that is shown in the session `id`.
    pub fn redact_text_in<'a>(&self, id: &str, text: impl Into<Cow<'a, str>>) -> Job<'a, Result<Redaction<'a>, Error>> {
        self.redact_in(id, text.into(), false, &CompressOptions::default())
    }

    /// The same for a text that may be JSON, with what is known of the call that gave it.
    pub(crate) fn redact_in<'a>(
        &self,
        id: &str,
        text: Cow<'a, str>,
        is_json: bool,
        call: &CompressOptions,
    ) -> Job<'a, Result<Redaction<'a>, Error>> {
        let (weir, id, call) = (self.clone(), id.to_owned(), call.clone());
        Job::new(|link| async move {
            weir.check_size(&text)?;
            let mut held = take_named(&weir, &link, Some(&id)).await;
            let masking = masking_for(&weir, &link, &mut held, &call, &text).await;
            let masked = if is_json {
                let Redaction { text, findings } = masking.shown.redactor().json(&text);
                Redaction { text: text.into_owned(), findings }
            } else {
                masking.shown.redactor().text(text)
            };
            masking.close(&mut held);
            held.session.memory.count_masks(masked.findings.len());
            held.give_back(&weir, &link).await;
            Ok(masked)
        })
    }

    /// [`Weir::compress`] for a host with a clock and a journal.
    #[doc(hidden)]
    pub fn compress_call<'a>(
        &self,
        text: impl Into<Cow<'a, str>>,
        options: &CompressOptions,
        call: CallOptions,
    ) -> Job<'a, Result<CompressResult, Error>> {
        let (weir, text, mut options) = (self.clone(), text.into(), options.clone());
        Job::new(|link| async move {
            weir.check_size(&text)?;
            let sent_tokens = call.before_hook.map(|chars| estimate_tokens(first_chars(&text, chars)));
            let mut held = take_named(&weir, &link, options.session.as_deref()).await;
            let masking = masking_for(&weir, &link, &mut held, &options, &text).await;
            let showing = begin_showing(&masking.kept, &mut held, &mut options, call);
            let Processed { result, original, fetched_tokens } =
                held.during(&weir, &link, process(&masking.shown, &link, text, &options)).await;
            if let Some(showing) = showing {
                let lines =
                    options.shown.given(original.as_ref().map_or(&result.compressed, |text| text), &result, &options);
                showing.remember(&mut held.session.memory.windows, lines, call.observation.metadata_only);
            }
            masking.close(&mut held);
            let original = original.map(|original| concealed(&masking.shown, &original));
            let original = original.as_ref().map_or("", |original| original);
            let done = Compressed { weir: &masking.kept, options: &options, call, result: &result, original };
            if call.before_hook.is_some() {
                held.give_back(&weir, &link).await;
                let mut note = done.note(&weir, sent_tokens.unwrap_or(result.original_tokens));
                (note.repeats, note.fetched_tokens) = (options.shown.named_in(&result), fetched_tokens);
                note.has_left_any = masking.shown.redactor().has_left_any();
                Mailbox::open(&link, call.observation.now, |mailbox| mailbox.leave_note(note)).await;
            } else if !held.key.is_empty() {
                if let Some(records) = done.take_place(&mut held) {
                    link.ask(Need::Record(records)).await;
                }
                held.give_back(&weir, &link).await;
            }
            Ok(result)
        })
    }
}

/// The session's masking for the `output` of a `call`.
async fn masking_for(weir: &Weir, link: &Link<'_>, held: &mut Held, call: &CompressOptions, output: &str) -> Masking {
    let (masking, cwd) = (Masking::open(weir, link, held).await, call.cwd.as_deref());
    masking.learn_project(link, held, cwd).await;
    let (command, path, tool) =
        (call.command.as_deref(), call.path.as_deref(), common::kind(call.tool_name.as_deref()));
    masking.look_at(link, &Sight { cwd, command, path, tool, output }).await;
    masking
}

/// An empty id names no session.
pub(super) async fn take_named(weir: &Weir, link: &Link<'_>, id: Option<&str>) -> Held {
    match id.filter(|id| !id.is_empty()) {
        Some(id) => Held::take(weir, link, id).await,
        None => Held::unkept(String::new()),
    }
}

/// Gives `options` what the reader of a command's output has been shown, if that is known.
fn begin_showing(weir: &Weir, held: &mut Held, options: &mut CompressOptions, call: CallOptions) -> Option<Showing> {
    let is_wanted = held.is_kept() && weir.folds_repeats() && options.repeats != Some(false);
    let id = options.call_id.clone().unwrap_or_else(|| held.session.cursor().to_string());
    let windows = Some(&mut held.session.memory.windows).filter(|_| is_wanted)?;
    let showing = Showing::in_call(windows, weir.redactor(), (&id, options), call.before_hook.is_some())?;
    options.shown = showing.shown(windows);
    Some(showing)
}

/// A text that has been through `compress`.
struct Compressed<'a> {
    weir: &'a Weir,
    options: &'a CompressOptions,
    call: CallOptions,
    result: &'a CompressResult,
    /// Masked, and empty unless the result differs from it.
    original: &'a str,
}

impl Compressed<'_> {
    /// What a shell prefix leaves for the hook. Both address it with the `plain` weir.
    fn note(&self, plain: &Weir, sent_tokens: usize) -> Note {
        let Observation { now, records, metadata_only } = self.call.observation;
        let (session, command) = (self.options.session.as_deref(), self.options.command.as_deref().unwrap_or_default());
        let is_wanted = records && !metadata_only && self.result.alias.is_none();
        let original = kept_text(self.original).filter(|_| is_wanted);
        let mut note =
            Note::new(Address::new(plain.redactor(), session, command), self.result, sent_tokens, original, now);
        note.exit_code = self.options.exit_code;
        // What could not be made to fit is cut by the client, as it would have been.
        if self.options.max_chars.is_some_and(|max| exceeds_chars(&self.result.compressed, max)) {
            note.save_nothing();
        }
        note
    }

    /// Counts the call in its session, and gives its records if they are wanted.
    fn take_place(&self, Held { key, session, .. }: &mut Held) -> Option<String> {
        let (Self { weir, options, result, .. }, observation) = (self, self.call.observation);
        let operation =
            options.tool_name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("compress");
        let (scope, memory) = (session.next_call().to_string(), &mut session.memory);
        memory.count_masks(result.redactions.len());
        if let Some(alias) = result.alias {
            let label = options.command.as_ref().or(options.path.as_ref()).filter(|_| !observation.metadata_only);
            let [operation, label] = [operation, label.map_or("", String::as_str)]
                .map(|text| weir.redactor().bounded(text, MAX_SUMMARY_BYTES));
            memory.recap.stored(alias, &format!("{scope} {operation} {label}"), weir.fetch_hint());
        }
        let mut records = observation.records.then(|| self.records(key, operation, &mut memory.calls.activity))??;
        for record in &mut records {
            (record.session, record.scope) = (Some(key.clone()), Some(scope.clone()));
        }
        (records[1].repeats, records[1].prints) = (options.shown.named_in(result), Vec::new());
        Some(lines_of(&records))
    }

    fn records(&self, key: &str, operation: &str, activity: &mut Activity) -> Option<[Record; 2]> {
        let (now, command) = (self.call.observation.now, self.options.command.as_deref());
        let (exit_code, started_at) = (self.options.exit_code, self.call.started_at.unwrap_or(now));
        let (call_id, input, result) = (self.options.call_id.as_deref(), self.original, self.result);
        let call = DirectCall { operation, call_id, command, exit_code, started_at, input, result };
        let seed = seeded(&format!("{key} {now} {}", activity.invocations));
        call.records(self.weir.redactor(), activity, seed, now).ok()
    }
}

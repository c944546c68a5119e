//! What a session adds to the rules: tags, the values that it has learned, and those that its model may see.
//!
//! A redactor gets a lens for one call, from what the session remembers. It learns as it masks, and in the end hands
//! what is new back to the session. Values themselves are held only while the call lasts.

mod files;
mod judge;
mod key;
mod lore;
mod parts;
mod traces;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) use files::{Credential, Standing};

use super::Redactor;
use super::custom::Custom;
use super::escapes::Encoding;
use super::hit::{Form, Hit, Source};
use super::known::{decode_base64, spellings};
use super::mask::masks_in;
use super::reason::Ground;
use crate::limits::{MAX_OWN_VALUES, MAX_RESTORABLE_VALUES};
use key::{Key, Print};
use lore::{Lore, MAX_RULES, MAX_TRACES, place_of};
use parts::Parts;
use traces::{Trace, Traces};

/// What a text is, to the values in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrapping {
    /// They stand in it as they are.
    None,
    /// JSON, which has escaped them.
    Json,
}

/// How a call's own values that look made up are treated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MadeUp {
    /// As any other.
    #[default]
    Learned,
    /// They may be a test's, whose file has to stay readable.
    Masked,
    /// They are a test's.
    Left,
}

pub(super) struct Lens {
    key: Key,
    /// The session's rules, where hits can borrow them.
    names: [OnceLock<String>; MAX_RULES],
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    rules: Vec<String>,
    traces: Traces,
    shown: Vec<u32>,
    own: Vec<Print>,
    /// How many traces, shown values and own values the session had before the call.
    before: [usize; 3],
    /// How many it knows of by now.
    handed_on: [usize; 3],
    parts: Parts,
    /// The values that this call's files make harmless, and those that they make credentials, which wins.
    harmless: BTreeSet<u64>,
    real: BTreeSet<u64>,
    made_up: MadeUp,
    has_left_any: bool,
}

impl Redactor {
    /// A redactor like this one for what a session's model is shown. `sealed` is what that session remembers.
    pub(crate) fn in_session(&self, key: &str, sealed: &str) -> Self {
        let key = Key::new(key);
        let Lore { rules, traces, shown, own } = Lore::unseal(&key, sealed);
        let before = [traces.len(), shown.len(), own.len()];
        let state =
            State { rules, traces: Traces::new(traces), shown, own, before, handed_on: before, ..State::default() };
        let lens = Lens { key, names: [const { OnceLock::new() }; MAX_RULES], state: state.into() };
        let mut custom = Custom::clone(&self.custom);
        custom.lens = Some(lens.into());
        Self { custom: Arc::new(custom), is_for_model: true, ..self.clone() }
    }

    /// The same for what is stored or recorded. It learns nothing, and masks what the model may see too.
    pub(crate) fn for_keeping(&self) -> Self {
        Self { is_for_model: false, ..self.clone() }
    }

    /// Whether its masks have tags.
    pub(crate) fn has_session(&self) -> bool {
        self.custom.lens.is_some()
    }

    /// Whether it has left a value in a text that must be masked before that is stored or recorded.
    pub(crate) fn has_left_any(&self) -> bool {
        self.models_lens().is_some_and(|lens| lens.state().has_left_any)
    }

    /// From now on, made-up values are treated at least as leniently as this.
    pub(crate) fn treat_made_up(&self, made_up: MadeUp) {
        if let Some(mut state) = self.models_lens().map(Lens::state) {
            state.made_up = state.made_up.max(made_up);
        }
    }

    /// What the session remembers with all that this redactor has learned, unless that is nothing. `sealed` is what it
    /// remembers now, which other calls may have added to.
    pub(crate) fn remembered(&self, sealed: &str) -> Option<String> {
        let lens = self.custom.lens.as_ref().filter(|_| self.has_news())?;
        let mut state = lens.state();
        let ([traces, shown, own], mut lore) = (state.handed_on, Lore::unseal(&lens.key, sealed));
        let (traces, shown, own) = (&state.traces.all()[traces..], &state.shown[shown..], &state.own[own..]);
        lore.add(Lore { rules: state.rules.clone(), traces: traces.into(), shown: shown.into(), own: own.into() });
        state.handed_on = state.counts();
        Some(lore.seal(&lens.key))
    }

    /// Whether it has learned anything since [`Self::remembered`] was last called.
    pub(crate) fn has_news(&self) -> bool {
        self.custom.lens.as_ref().map(|lens| lens.state()).is_some_and(|state| state.counts() != state.handed_on)
    }

    fn models_lens(&self) -> Option<&Lens> {
        self.custom.lens.as_deref().filter(|_| self.is_for_model)
    }

    /// Drops the settled hits that the model may see.
    pub(super) fn leave_harmless(&self, text: &str, wrapping: Wrapping, hits: &mut Vec<Hit>) {
        let Some(lens) = self.models_lens().filter(|_| !hits.is_empty()) else { return };
        let mut state = lens.state();
        if state.own.is_empty() && state.harmless.is_empty() && state.made_up != MadeUp::Left {
            return;
        }
        let count = hits.len();
        hits.retain(|hit| !state.is_harmless(&lens.key, hit, value_of(text, hit, wrapping).as_bytes()));
        state.has_left_any |= hits.len() < count;
        // Text that changes always has a finding.
        if let Some(first) = hits.first_mut().filter(|first| first.form == Form::Continued) {
            first.form = Form::Text;
        }
    }

    /// The tag for the mask of `hit`, if it gets one. The model's redactor learns the value.
    pub(super) fn tag(&self, text: &str, wrapping: Wrapping, hit: &Hit) -> Option<u16> {
        let lens = self.custom.lens.as_ref()?;
        let value = Some(value_of(text, hit, wrapping)).filter(|value| masks_in(value).is_empty())?;
        let print = lens.key.print(value.as_bytes());
        if self.is_for_model {
            let mut state = lens.state();
            if state.shown.len() - state.before[1] < MAX_RESTORABLE_VALUES && !state.shown.contains(&print.short()) {
                state.shown.push(print.short());
            }
            let is_in_doubt = state.made_up != MadeUp::Learned && hit.ground != Some(Ground::Environment);
            if !(is_in_doubt && judge::is_made_up(hit, value.as_bytes())) {
                state.learn(&lens.key, hit, &value);
            }
        }
        Some(print.tag())
    }
}

/// The value that a hit masks. Colours are no part of it.
fn value_of<'t>(text: &'t str, hit: &Hit, wrapping: Wrapping) -> Cow<'t, str> {
    let raw = &text[hit.range.clone()];
    let inside = raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let raw = inside.filter(|_| matches!(hit.form, Form::Leaf(_))).unwrap_or(raw);
    let unescaped = if wrapping == Wrapping::Json { Encoding::Backslash.decode(raw) } else { None };
    let value = unescaped.map_or(Cow::Borrowed(raw), Cow::Owned);
    Encoding::Terminal.decode(&value).map_or(value, Cow::Owned)
}

impl Lens {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds the places of the values that the session has learned, and of those in the call's files.
    pub fn find<'r>(&'r self, text: &str, hits: &mut Vec<Hit<'r>>) {
        let State { rules, traces, parts, .. } = &mut *self.state();
        let mut add = |range, (source, rule): parts::Origin| {
            let name = self.names[usize::from(rule)].get_or_init(|| rules[usize::from(rule)].clone());
            hits.push(Hit::new(range, name, source));
        };
        traces.each(&self.key, text.as_bytes(), &mut |range, trace| add(range, (Source::Repeat, trace.rule)));
        parts.each(text, &mut add);
    }
}

impl State {
    fn counts(&self) -> [usize; 3] {
        [self.traces.all().len(), self.shown.len(), self.own.len()]
    }

    fn is_harmless(&self, key: &Key, hit: &Hit, value: &[u8]) -> bool {
        let print = key.print(value);
        let is_fixture = || self.made_up == MadeUp::Left && judge::is_made_up(hit, value);
        let is_real = || self.real.contains(&print.0) || self.traces.has(key, value);
        self.own.contains(&print) || (self.harmless.contains(&print.0) || is_fixture()) && !is_real()
    }

    /// Has `value` masked wherever it appears from now on, if it looks like a secret. So is what it is an encoding of.
    fn learn(&mut self, key: &Key, hit: &Hit, value: &str) {
        /// A text with more is a data set, which must not crowd out what the session has learned before.
        const MAX_LASTING_TRACES: usize = MAX_TRACES / 16;
        let learned = self.traces.all().len() - self.before[0];
        if learned >= MAX_TRACES || value.len() < traces::MIN_BYTES || self.traces.has(key, value.as_bytes()) {
            return;
        }
        let has_format = matches!(hit.source, Source::Provider(_) | Source::Unlisted);
        let is_expendable = has_format || learned >= MAX_LASTING_TRACES;
        let is_base64 = value.len().is_multiple_of(4) && value.bytes().all(super::bytes::is_base64) && !has_format;
        let from_base64 = is_base64.then(|| String::from_utf8(decode_base64(value.as_bytes())).ok()).flatten();
        let decoded = [Encoding::Backslash.decode(value), Encoding::Percent.decode(value), from_base64];
        for value in decoded.iter().flatten().map(|decoded| decoded.trim()).chain([value]) {
            if !value.contains(char::is_control) && judge::is_worth_learning(hit, value.as_bytes()) {
                spellings(value).iter().for_each(|spelling| self.add_trace(key, spelling, hit.rule, is_expendable));
            }
        }
    }

    fn add_trace(&mut self, key: &Key, value: &str, rule: &str, is_expendable: bool) {
        if (traces::MIN_BYTES..=traces::MAX_BYTES).contains(&value.len()) && !self.traces.has(key, value.as_bytes()) {
            self.traces.add(Trace::new(key, value.as_bytes(), place_of(&mut self.rules, rule), is_expendable));
        }
    }

    /// Takes `value` for the model's own, unless it was masked before: a guess must not unmask it.
    fn claim(&mut self, key: &Key, hit: &Hit, value: &str) {
        let (print, is_full) = (key.print(value.as_bytes()), self.own.len() - self.before[2] >= MAX_OWN_VALUES);
        let was_masked = self.shown.contains(&print.short()) || self.traces.has(key, value.as_bytes());
        if is_full || was_masked || self.own.contains(&print) {
            return;
        }
        self.own.push(print);
        // For the store and the journal, which mask it wherever it stands.
        if judge::is_worth_learning(hit, value.as_bytes()) {
            self.add_trace(key, value, hit.rule, true);
        }
    }
}

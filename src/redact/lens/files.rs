//! What a lens takes from texts that the model is not shown: whole files, and what the model writes.

use std::borrow::Cow;

use super::lore::place_of;
use super::{Wrapping, judge, traces, value_of};
use crate::redact::bytes::{Bytes, is_alnum};
use crate::redact::hit::{Form, Hit, Source};
use crate::redact::{Redactor, json};

/// A file with more credentials is a data set. Only those that are shown are learned, so that it crowds out no others.
const MAX_LEARNED_UNSEEN: usize = 64;

/// What a file's place says of the values in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Ordinary,
    /// A test, a fixture or an example.
    Fixture,
    /// The user has said that it holds no secret.
    Allowed,
}

/// A credential that a file holds.
pub(crate) struct Credential<'f> {
    pub tag: u16,
    /// As the file spells it.
    pub spelling: &'f str,
    /// Without the escapes of a file that is JSON.
    pub value: Cow<'f, str>,
    /// Whether it is a number, whose mask has quotes that it has not.
    pub is_number: bool,
    /// Whether the session's model has been shown its mask.
    pub was_shown: bool,
}

impl Redactor {
    /// Has a part of `file` masked as the whole would be.
    pub(crate) fn study(&self, file: &str, standing: Standing) {
        let Some(lens) = self.models_lens() else { return };
        let hits = self.hits(file);
        let mut state = lens.state();
        for hit in &hits {
            let value = value_of(file, hit, Wrapping::None);
            let (bytes, print) = (value.as_bytes(), lens.key.print(value.as_bytes()).0);
            let is_allowed = standing == Standing::Allowed && hit.source != Source::Known;
            if is_allowed || standing == Standing::Fixture && judge::is_made_up(hit, bytes) {
                state.harmless.insert(print);
                continue;
            }
            state.real.insert(print);
            if hits.len() <= MAX_LEARNED_UNSEEN {
                state.learn(&lens.key, hit, &value);
            }
            let is_distinctive = bytes.len() >= traces::MIN_BYTES && judge::is_worth_learning(hit, bytes);
            let origin = (hit.source, place_of(&mut state.rules, hit.rule));
            state.parts.add(file, hit.range.clone(), is_distinctive, origin);
        }
    }

    /// Learns the credentials in `file`.
    pub(crate) fn learn_from(&self, file: &str) {
        let Some(lens) = self.models_lens() else { return };
        for hit in self.hits(file) {
            lens.state().learn(&lens.key, &hit, &value_of(file, &hit, Wrapping::None));
        }
    }

    /// Takes for the model's own each value in `text` that one of the texts which it has `typed` holds.
    pub(crate) fn claim(&self, text: &str, typed: &[&str]) {
        /// Each takes a pass over what was typed.
        const MAX_VALUES: usize = 256;
        let Some(lens) = self.models_lens() else { return };
        for hit in self.hits(text).iter().filter(|hit| hit.source != Source::Known).take(MAX_VALUES) {
            let value = &text[hit.range.clone()];
            let stands_in = |typed: &&str| {
                let is_apart =
                    |at| !is_alnum(typed.as_bytes().before(at)) && !is_alnum(typed.as_bytes().at(at + value.len()));
                std::ptr::eq(*typed, text) || typed.match_indices(value).any(|(at, _)| is_apart(at))
            };
            if typed.iter().any(stands_in) {
                lens.state().claim(&lens.key, hit, value);
            }
        }
    }

    /// The credentials that `file` holds, by every tag that they may have been shown with. Without a session, none.
    pub(crate) fn credentials_in<'f>(&self, file: &'f str) -> Vec<Credential<'f>> {
        let Some(lens) = &self.custom.lens else { return Vec::new() };
        let in_json = if json::is_valid(file) { self.hits_in_json(file, json::Mode::Structure) } else { Vec::new() };
        let in_text = self.hits(file);
        let state = lens.state();
        let held = |hit: &Hit, wrapping| {
            let (raw, value) = (&file[hit.range.clone()], value_of(file, hit, wrapping));
            let (print, is_leaf) = (lens.key.print(value.as_bytes()), matches!(hit.form, Form::Leaf(_)));
            let inside = raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| is_leaf);
            let is_number = hit.form == Form::Number(0) || is_leaf && inside.is_none();
            let was_shown = state.shown.contains(&print.short());
            Credential { tag: print.tag(), spelling: inside.unwrap_or(raw), value, is_number, was_shown }
        };
        let in_text = in_text.iter().map(|hit| held(hit, Wrapping::None));
        in_text.chain(in_json.iter().map(|hit| held(hit, Wrapping::Json))).collect()
    }
}

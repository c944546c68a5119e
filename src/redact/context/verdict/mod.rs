//! Decides whether the value beside a credential's name is the credential, and says why.
//!
//! Three things count: how much the name says (its `Tier`), the kind of text that the value stands in (its `Ground`),
//! and how the value looks. There is one function for each look.

mod code;
mod mixed;
mod random;
mod wordy;

use super::claim::{Claim, Spelling};
use super::company::{self, Company};
use super::value::Value;
use crate::redact::bytes::{Bytes, is_name};
use crate::redact::keys::{MAX_KEY_BYTES, Noun, Tier};
use crate::redact::look::{Look, is_hex, is_pattern, judged, look};
use crate::redact::reason::{Doubt, Ground, Verdict};
use crate::redact::scan::Scan;
use crate::redact::words::split;
pub(super) use wordy::is_recovery_phrase;

/// A PIN has four digits.
const MIN_BYTES: usize = 4;

/// A value under judgement.
#[derive(Clone, Copy)]
struct Case<'t> {
    text: &'t [u8],
    value: &'t Value,
    /// As much of the value as is judged.
    own: &'t [u8],
    claim: Claim,
    ground: Ground,
}

/// Masks `value` if it is the credential that `claim` makes it out to be.
pub(super) fn take_value(scan: &mut Scan, claim: Claim, value: &Value) -> Option<()> {
    let (verdict, ground) = judge(scan.text, claim, value);
    let range = if verdict.masks() { value.whole(scan.text) } else { value.range.clone() };
    scan.judged(range, claim.key.noun, verdict, ground).then_some(())
}

pub(super) fn holds(text: &[u8], claim: Claim, value: &Value) -> bool {
    judge(text, claim, value).0.masks()
}

fn judge(text: &[u8], claim: Claim, value: &Value) -> (Verdict, Ground) {
    let case = Case { text, value, own: judged(&text[value.range.clone()]), claim, ground: claim.ground(text, value) };
    let look = match look(case.own) {
        _ if case.own.len() < MIN_BYTES => return (Verdict::Leave(Doubt::TooShort), case.ground),
        Err(Doubt::Reference) if case.only_looks_like_variable() => Look::Mixed,
        Err(doubt) => return (Verdict::Leave(doubt), case.ground),
        Ok(look) => look,
    };
    let verdict = case.by_look(look);
    if !case.depends_on_company(look, verdict) {
        return (verdict, case.ground);
    }
    match company::around(text, value) {
        Company::Login if !verdict.masks() => {
            (Case { ground: Ground::Settings, ..case }.by_look(look), Ground::Settings)
        }
        Company::Lexer if claim.key.noun == Noun::Token && look != Look::Random => {
            (Verdict::Leave(Doubt::Name), case.ground)
        }
        Company::Hashes if case.could_be_hash() => (Verdict::Leave(Doubt::Identifier), case.ground),
        Company::Wording if case.could_be_wording(look) => (Verdict::Leave(Doubt::Message), case.ground),
        _ => (verdict, case.ground),
    }
}

impl Case<'_> {
    fn by_look(self, look: Look) -> Verdict {
        if is_pattern(self.own) {
            return Verdict::Leave(Doubt::Pattern);
        }
        if let Some(doubt) = self.as_code(look) {
            return Verdict::Leave(doubt);
        }
        match look {
            Look::Random => self.random(),
            Look::Mixed => self.mixed(),
            Look::Phrase => self.phrase(),
            _ if self.tier() == Tier::Faint => Verdict::Leave(Doubt::TooPlain),
            Look::Number => self.number(),
            Look::Word => self.word(),
            Look::Name => self.name(),
        }
    }

    /// Whether the fields around the value could change `verdict`. Reading them costs more than all the rest.
    fn depends_on_company(self, look: Look, verdict: Verdict) -> bool {
        let is_open = matches!(self.ground, Ground::String | Ground::Scalar);
        is_open
            && match verdict {
                Verdict::Mask(_) if look == Look::Random => self.could_be_hash(),
                Verdict::Mask(_) => self.tier() == Tier::Vague || self.could_be_wording(look),
                Verdict::Leave(_) => self.is_chosen(),
            }
    }

    /// `'$uperHeron'`: nothing is expanded between single quotes or in a listing, and no variable has such a name.
    fn only_looks_like_variable(self) -> bool {
        const MIN_BYTES: usize = 9;
        let quote = self.text.before(self.value.range.start);
        let is_literal = quote == b'\'' || quote != b'"' && self.ground == Ground::Environment;
        let name = self.own.strip_prefix(b"$").unwrap_or_default();
        let is_word = name.iter().all(u8::is_ascii_alphanumeric) && name.iter().any(u8::is_ascii_lowercase);
        is_literal
            && self.is_chosen()
            && is_word
            && name.len() >= MIN_BYTES
            && self.has_only_rare_words()
            && !name.holds("pass")
    }

    /// Whether it is as long as a checksum, under a name that only has a credential's word in it: `AppAuth: …`
    fn could_be_hash(self) -> bool {
        !self.claim.key.certain && !self.claim.is_shouted() && matches!(self.own.len(), 40 | 64) && is_hex(self.own)
    }

    /// Whether the value is made of the words of its own name, as a constant's is: `BACKUP_CODES = "backup_codes"`.
    fn echoes_name(self) -> bool {
        let name =
            self.claim.name_at.map(|at| &self.text[at..self.text.skip(at, MAX_KEY_BYTES, is_name)]).unwrap_or_default();
        split(self.own).all(|word| split(name).any(|part| part.eq_ignore_ascii_case(word)))
    }

    fn tier(self) -> Tier {
        self.claim.key.tier
    }

    fn noun(self) -> Noun {
        self.claim.key.noun
    }

    /// Whether the name is that of something that people make up, so that any look is possible.
    fn is_chosen(self) -> bool {
        self.tier() == Tier::Password || self.tier() == Tier::Token && self.noun() == Noun::Password
    }

    /// Whether the value is taken as it is written, with no variables in reach.
    fn is_verbatim(self) -> bool {
        matches!(self.ground, Ground::Environment | Ground::Slot)
    }

    /// Whether a variable could stand where the value does.
    fn could_be_code(self) -> bool {
        !self.value.quoted && !self.is_verbatim() || self.claim.spelling == Spelling::Bound
    }

    /// The byte after the value and its quote.
    fn next(self) -> u8 {
        self.text.at(self.value.after())
    }

    /// Whether the value follows ` = `, as in most code and in INI files.
    fn is_assigned(self) -> bool {
        self.text.has_before(self.value.range.start, " = ")
    }
}

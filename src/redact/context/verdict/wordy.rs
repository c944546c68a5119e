//! Numbers, words, names and phrases: what a lazy password is, and what code and messages are made of.

use super::Case;
use crate::redact::bytes::{Bytes, is_line_end, is_name, is_quote};
use crate::redact::context::claim::Syntax;
use crate::redact::keys::{Noun, Tier};
use crate::redact::look::{
    Look, has_digit, has_number, has_symbol, is_common, is_keyword, is_noisy, is_noun, is_wording, names_credential,
    says_password,
};
use crate::redact::reason::{Doubt, Evidence, Ground, Verdict};
use crate::redact::words::split;

/// Few variables, and no setting about passwords, are one uncommon word this long.
const LONG_WORD_BYTES: usize = 10;
const MIN_PASSWORD_WORD_BYTES: usize = 6;
/// For the digits or letters of a token, and for a name.
const MIN_TOKEN_BYTES: usize = 8;
/// Two words with no digit or symbol are a label more often than a passphrase.
const MIN_PLAIN_WORDS: usize = 3;
/// More words with a number among them are a message in some other language.
const MAX_DECORATED_WORDS: usize = 7;

impl Case<'_> {
    pub(super) fn number(self) -> Verdict {
        let is_constant = !self.value.quoted && self.is_assigned() && (self.claim.is_shouted() || self.next() == b',');
        match () {
            () if self.tier() == Tier::Vague || self.ground == Ground::Prose && self.noun() != Noun::Otp => {
                Verdict::Leave(Doubt::TooPlain)
            }
            () if is_constant => Verdict::Leave(Doubt::Constant),
            () => Verdict::mask_if(
                self.tier() == Tier::Password || self.own.len() >= MIN_TOKEN_BYTES,
                Evidence::Number,
                Doubt::TooShort,
            ),
        }
    }

    pub(super) fn word(self) -> Verdict {
        let word = self.own;
        let is_long = word.len() >= LONG_WORD_BYTES;
        let is_lower = word.iter().all(u8::is_ascii_lowercase);
        let is_filler = word.has(0, "abcde");
        let is_glued_name = || {
            let could_be_variable =
                !self.value.quoted && !self.claim.is_shouted() && self.ground != Ground::Environment;
            could_be_variable && ["pass", "pwd", "secret", "token", "key"].iter().any(|noun| word.holds(noun))
        };
        // The last argument, as in `setenv("PASSWORD", "…")`.
        let is_argument = self.tier() == Tier::Password && self.value.quoted && self.next() == b')';
        let is_telling = is_long && (is_argument || self.noun() == Noun::Password && self.is_verbatim());
        let least = match self.tier() {
            Tier::Password if self.is_verbatim() => 0,
            Tier::Password => MIN_PASSWORD_WORD_BYTES,
            _ => MIN_TOKEN_BYTES,
        };
        match () {
            () if is_keyword(word) || is_noun(word) => Verdict::Leave(Doubt::CommonWord),
            () if self.noun() == Noun::Otp && !self.value.quoted && !self.is_verbatim() => {
                Verdict::Leave(Doubt::TooPlain)
            }
            () if is_filler => Verdict::Leave(Doubt::Placeholder),
            () if is_glued_name() => Verdict::Leave(Doubt::Variable),
            () if !(self.ground == Ground::Environment && self.claim.is_shouted())
                && word.len() < 2 * LONG_WORD_BYTES
                && says_password(word)
                && !word.holds("passwor") =>
            {
                Verdict::Leave(Doubt::Message)
            }
            () if self.ground == Ground::Settings && word.len() < MIN_PASSWORD_WORD_BYTES => {
                Verdict::Leave(Doubt::TooShort)
            }
            () if self.ground.is_literal() && self.tier() == Tier::Password && self.noun() == Noun::Password => {
                // A sentence in a table's cell or a type in a declaration can be one word too.
                Verdict::mask_if(
                    self.ground == Ground::Environment || !is_common(word) || is_long && is_lower,
                    Evidence::Literal,
                    Doubt::CommonWord,
                )
            }
            () if is_common(word) && !(is_long && self.ground == Ground::Slot && self.noun() == Noun::Password) => {
                Verdict::Leave(Doubt::CommonWord)
            }
            () if (self.tier() == Tier::Vague || self.ground == Ground::Prose) && !is_telling => {
                Verdict::Leave(Doubt::TooPlain)
            }
            () if word.len() < least => Verdict::Leave(Doubt::TooShort),
            // `--password PASS` is a program's help.
            () if !is_lower
                && !(self.is_verbatim()
                    && (word.iter().any(u8::is_ascii_lowercase) || !word.is_ascii() || is_long && is_noisy(word))) =>
            {
                Verdict::Leave(Doubt::Message)
            }
            () => Verdict::mask_if(self.stands_as_literal(), Evidence::Word, Doubt::Variable),
        }
    }

    pub(super) fn name(self) -> Verdict {
        let name = self.own;
        let is_shouted = !name.iter().any(u8::is_ascii_lowercase);
        let is_kebab = name.contains(&b'-');
        // A `secret` is as often named as given.
        let least_words = match self.noun() {
            Noun::Secret if self.claim.is_shouted() || self.value.quoted => 3,
            Noun::Secret => 4,
            _ => 2,
        };
        let is_password = self.is_chosen() && self.noun() == Noun::Password;
        match () {
            () if self.tier() == Tier::Vague || self.ground == Ground::Prose => Verdict::Leave(Doubt::TooPlain),
            () if name.len() < MIN_TOKEN_BYTES => Verdict::Leave(Doubt::TooShort),
            () if is_shouted
                || name.contains(&b'.') && !(is_password || self.is_chosen() && self.has_only_rare_words()) =>
            {
                Verdict::Leave(Doubt::Name)
            }
            () if self.ground == Ground::Environment && (self.claim.is_shouted() || is_password) => {
                Verdict::Mask(Evidence::Literal)
            }
            () if !self.is_chosen() || names_credential(name) || says_password(name) || self.echoes_name() => {
                Verdict::Leave(Doubt::Name)
            }
            () if self.ground == Ground::Settings && is_password && (self.value.quoted || !self.is_assigned()) => {
                Verdict::Mask(Evidence::Literal)
            }
            () if self.tier() < Tier::Password || name.contains(&b'.') && self.ground != Ground::Slot => {
                Verdict::Leave(Doubt::Name)
            }
            () if split(name).count() < least_words || !self.has_only_rare_words() => Verdict::Leave(Doubt::Name),
            () => {
                let is_literal =
                    self.value.quoted || (is_kebab || self.ground == Ground::Slot) && self.stands_as_literal();
                Verdict::mask_if(is_literal, Evidence::Passphrase, Doubt::Variable)
            }
        }
    }

    pub(super) fn phrase(self) -> Verdict {
        let phrase = self.own;
        let is_named = says_password(phrase) || phrase.split(|byte| *byte == b' ').any(is_noun);
        let is_sentence = b".?:".contains(&phrase.before(phrase.len())) || phrase.holds("  ");
        let is_token = self.tier() == Tier::Token && self.ground == Ground::Environment;
        let is_open = self.ground.is_literal() || self.ground == Ground::Slot;
        match () {
            () if (self.tier() > Tier::Vague || self.ground == Ground::Environment) && is_recovery_phrase(phrase) => {
                Verdict::Mask(Evidence::Passphrase)
            }
            () if !self.is_chosen() && !is_token || self.noun() == Noun::Otp && !has_number(phrase) => {
                Verdict::Leave(Doubt::TooPlain)
            }
            () if self.ground == Ground::Environment && (self.claim.is_shouted() || !is_sentence) => {
                Verdict::mask_if(!is_named || has_number(phrase), Evidence::Literal, Doubt::Message)
            }
            () if let Some(doubt) = self.as_structure() => Verdict::Leave(doubt),
            // Nobody passes a label to a flag.
            () if self.ground == Ground::Slot
                && self.claim.name_at.is_some_and(|at| self.text.at(at) == b'-')
                && !is_named
                && self.value.quoted =>
            {
                Verdict::Mask(Evidence::Literal)
            }
            () if is_open
                && self.noun() == Noun::Password
                && !is_named
                && !is_sentence
                && !starts_as_message(phrase) =>
            {
                Verdict::Mask(Evidence::Literal)
            }
            () if is_named || is_sentence || is_wording(phrase) => Verdict::Leave(Doubt::Message),
            () => Verdict::mask_if(self.is_passphrase(), Evidence::Passphrase, Doubt::Message),
        }
    }

    /// Whether words that are not English, or not a sentence in it, are put together as people make a passphrase.
    fn is_passphrase(self) -> bool {
        let phrase = self.own;
        let words = || phrase.split(|byte| *byte == b' ');
        // A number or a symbol goes at the end of a word, where markup has its signs at the start or inside.
        let is_decorated = has_number(phrase)
            || words().any(|word| {
                (word.len() > 1 || has_digit(word) && words().count() > MIN_PLAIN_WORDS)
                    && b"0123456789!#$%&*+@".contains(&word.before(word.len()))
            });
        let has_markup = phrase.holds("=\"") || phrase.holds("</") || phrase.holds(" '") || phrase.holds("{{");
        // A sentence has a capital on its first word only.
        let is_alike = words().all(|word| word.iter().all(u8::is_ascii_lowercase))
            || self.tier() == Tier::Password
                && self.ground != Ground::Prose
                && words()
                    .all(|word| word.at(0).is_ascii_uppercase() && word.from(1).iter().all(u8::is_ascii_lowercase));
        let is_apart = self.ground != Ground::Prose || is_quote(self.text.before(self.value.range.start));
        let count = words().count();
        let is_short = count <= MAX_DECORATED_WORDS && (phrase.is_ascii() || has_number(phrase));
        is_apart && !has_markup && (is_decorated && is_short || is_alike && count >= MIN_PLAIN_WORDS)
    }

    /// Whether a value that passes for a password would be no odd one among labels.
    pub(super) fn could_be_wording(self, look: Look) -> bool {
        let is_plain = !has_number(self.own) && !has_symbol(self.own);
        self.value.quoted
            && (is_plain
                || look == Look::Phrase && !self.own.is_ascii()
                || look == Look::Phrase && !has_number(self.own))
    }

    /// Whether a word stands where a configuration has its value, not where code has a variable or prose a word.
    fn stands_as_literal(self) -> bool {
        let is_long = self.own.len() >= LONG_WORD_BYTES;
        match (self.ground, self.next()) {
            _ if !self.could_be_code() => true,
            (Ground::Scalar | Ground::Settings, _) => is_long || !self.is_assigned() || self.tier() == Tier::Password,
            (_, b',' | b')' | b'}' | b']') => is_long && self.tier() == Tier::Password,
            _ if self.claim.syntax == Syntax::Setting => true,
            (_, b';') => is_long && self.claim.is_shouted(),
            (_, next) => is_long && next == b' ' && !is_prose(self.text, self.value.range.end + 1),
        }
    }
}

/// Whether a sentence or an expression goes on at `at`, rather than another field.
fn is_prose(text: &[u8], at: usize) -> bool {
    let end = text.skip(at, 40, is_name);
    !(end > at && b":=".contains(&text.at(end)) || is_line_end(text.at(at)) || text.at(at) == b'}')
}

/// `not set`, `must be given`, `see the vault`: what stands in a password's place when there is none.
fn starts_as_message(phrase: &[u8]) -> bool {
    let first = &phrase[..phrase.skip(0, 32, |byte| byte != b' ')];
    !has_number(phrase)
        && (is_common(first) && !first.eq_ignore_ascii_case(b"the") && first != b"correct"
            || first.eq_ignore_ascii_case(b"see"))
}

/// The words of a wallet's recovery phrase are common ones, but there are twelve or more and none is short.
pub fn is_recovery_phrase(phrase: &[u8]) -> bool {
    const MIN_WORDS: usize = 12;
    let mut words = phrase.split(|byte| *byte == b' ');
    let fits =
        |word: &[u8]| word.len() > 2 && word.iter().all(u8::is_ascii_lowercase) && word != b"the" && word != b"and";
    words.clone().count() >= MIN_WORDS && words.all(fits)
}

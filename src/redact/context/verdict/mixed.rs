//! Letters with digits or symbols: most passwords, but also routes, selectors, rules and labels.

use super::Case;
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_letter, is_name, is_token};
use crate::redact::keys::{Noun, Tier};
use crate::redact::look::{
    has_digit, has_number, has_symbol, is_common, is_hex, is_mixed_case, is_noisy, is_noun, names_credential, noise,
    says_password,
};
use crate::redact::reason::{Doubt, Evidence, Ground, Verdict};
use crate::redact::words::{Words, split, words};

/// What most rules for passwords ask for at the least.
const MIN_BYTES: usize = 6;
/// Under a name that has other meanings, a readable value must be this long.
const MIN_VAGUE_BYTES: usize = 10;
/// And in a sentence, a noisy one this long.
const MIN_PROSE_BYTES: usize = 12;

impl Case<'_> {
    pub(super) fn mixed(self) -> Verdict {
        if let Some(doubt) = self.as_structure() {
            return Verdict::Leave(doubt);
        }
        if self.ground.is_literal() && self.is_chosen() && !self.is_label() {
            return Verdict::Mask(Evidence::Literal);
        }
        if let Some(doubt) = self.as_wording() {
            return Verdict::Leave(doubt);
        }
        let is_enough = match (self.tier(), self.ground) {
            (Tier::Password, Ground::Prose) => self.is_password_in_prose(),
            (_, Ground::Prose) if self.is_chosen() && self.is_strong() => true,
            (Tier::Faint, ground) => ground == Ground::Environment && self.is_strong(),
            (_, Ground::Prose) => self.is_token_in_prose(),
            (Tier::Password, _) => self.is_password(),
            (Tier::Token, _) => {
                self.own.len() >= MIN_BYTES
                    && (has_digit(self.own) || is_noisy(self.own) || has_symbol(self.own) && is_mixed_case(self.own))
                    || self.is_chosen() && self.is_password()
            }
            (Tier::Vague, _) => self.is_token_under_vague_name(),
        };
        Verdict::mask_if(is_enough, Evidence::Chosen, Doubt::TooPlain)
    }

    /// Whether it has both cases, a number and a symbol, as a strict rule for passwords demands.
    fn is_strong(self) -> bool {
        is_mixed_case(self.own) && has_number(self.own) && has_symbol(self.own) && self.own.len() >= MIN_VAGUE_BYTES
    }

    fn is_password(self) -> bool {
        let own = self.own;
        if has_digit(own) {
            return own.len() >= MIN_BYTES || !own.contains(&b'-');
        }
        // `blue:heron`, but not `auth:reset` or `read,write`.
        let is_two_words = self.noun() == Noun::Password && !own.contains(&b',') && self.has_only_rare_words();
        own.len() >= MIN_BYTES && (is_noisy(own) || has_symbol(own) || is_two_words)
    }

    fn is_password_in_prose(self) -> bool {
        let own = self.own;
        own.len() >= MIN_BYTES
            && (is_noisy(own) && own.is_ascii() && is_mixed_case(own.from(1))
                || has_digit(own) && !names_credential(own))
    }

    fn is_token_in_prose(self) -> bool {
        let own = self.own;
        let is_plain = self.tier() == Tier::Token || own.iter().all(|byte| is_token(*byte));
        own.len() >= MIN_PROSE_BYTES && has_digit(own) && is_noisy(own) && is_plain
    }

    fn is_token_under_vague_name(self) -> bool {
        let own = self.own;
        let is_plain = own.iter().all(|byte| is_token(*byte));
        let is_jumbled = is_noisy(own) && is_plain && (is_mixed_case(own) || own.len() >= MIN_PROSE_BYTES);
        if !has_digit(own) {
            return self.noun() == Noun::Password && is_jumbled && own.len() >= MIN_PROSE_BYTES;
        }
        // `PASSWORD_REPLICA`, `backupPass`
        let is_password = self.noun() == Noun::Password
            && (has_symbol(own) || self.claim.is_shouted() || has_number(own) && is_mixed_case(own));
        let is_long = own.len() >= MIN_VAGUE_BYTES
            && (is_plain || is_noisy(own) || self.is_verbatim() && has_number(own) && own.len() >= 2 * MIN_VAGUE_BYTES);
        own.len() >= MIN_BYTES && (is_jumbled || is_long || is_password && own.len() > MIN_BYTES || self.is_strong())
    }

    pub(super) fn has_only_rare_words(self) -> bool {
        !split(self.own).any(|word| is_noun(word) || is_common(word))
    }

    /// What the value is, if it is built as programs build names: of plain words between separators.
    pub(super) fn as_structure(self) -> Option<Doubt> {
        const STORED: Words = words!("tls cert certs creds credentials");
        const RULES: Words = words!("required nullable sometimes string confirmed min max");
        let own = self.own;
        let is_readable = |piece: &[u8]| !has_number(piece) && (piece.len() < 5 || !is_noisy(piece));
        let count = |sign: u8| own.iter().filter(|byte| **byte == sign).count();
        let is_made_of = |signs: &[u8]| own.iter().all(|byte| is_name(*byte) || signs.contains(byte));
        let is_wordy = || own.split(|byte| !is_alnum(*byte)).all(is_readable);
        let is_telling = || !self.has_only_rare_words();
        // Where only a literal can stand, a password is one whatever it is built of.
        let is_password = self.ground.is_literal() && self.noun() == Noun::Password;
        let is_package = || {
            let version = own.rsplit(|byte| b":@".contains(byte)).next().unwrap_or_default();
            let is_dotted = is_digit(version.at(0)) && version.iter().filter(|byte| **byte == b'.').count() > 1;
            is_dotted && version.len() < own.len() && is_made_of(b":@/=,+")
        };
        // `3/m/user`, `100/hour`, and a port: `464/tcp`
        let is_rate = || {
            const UNITS: Words = words!("s m h d sec min second minute hour day tcp udp");
            let slash = own.skip(0, 6, is_digit);
            let unit = own.skip(slash + 1, 4, is_digit);
            slash > 0
                && own.at(slash) == b'/'
                && UNITS.has(own.get(unit..own.skip(unit, 8, is_letter)).unwrap_or_default())
        };
        Some(match () {
            () if own.contains(&b'|') && RULES.any_in(own) => Doubt::Pattern,
            () if self.noun() == Noun::Secret && !is_noisy(own) && STORED.any_in(own) => Doubt::Name,
            () if names_credential(own)
                && is_made_of(b"/:#")
                && !own.iter().all(|byte| is_alnum(*byte))
                && is_wordy() =>
            {
                Doubt::Name
            }
            () if is_password => return None,
            () if is_rate() => Doubt::Pattern,
            () if own[0] == b'#' && matches!(own.len(), 4 | 7 | 9) && is_hex(&own[1..]) => Doubt::Constant,
            () if is_package() => Doubt::Version,
            () if count(b'/') > 0 && is_made_of(b"/:{}?=&") && is_wordy() && (count(b'/') > 1 || is_telling()) => {
                Doubt::Route
            }
            () if b"#.".contains(&own[0]) && is_made_of(b"#>:[]=\"' ") && is_wordy() => Doubt::Selector,
            () if own.ends_with(b"]") && own.contains(&b'=') && is_made_of(b"#[]=*^$\"'\\ >") && is_wordy() => {
                Doubt::Selector
            }
            () if own.starts_with(b"//") && own.contains(&b'@') => Doubt::Selector,
            () => return None,
        })
    }

    /// What the value is, if it is for people to read or a constant's name.
    fn as_wording(self) -> Option<Doubt> {
        let own = self.own;
        let is_constant =
            !own.iter().any(u8::is_ascii_lowercase) && own.contains(&b'_') && !is_noisy(own) && own.is_ascii();
        // A message in Chinese has no spaces, and may have a figure: "at least 8 characters".
        let ends_in_number = || is_digit(own.before(own.back(own.len(), 2, |byte| byte.is_ascii_punctuation())));
        let is_latin = own.iter().filter(|byte| is_letter(**byte)).count() * 2 > own.len();
        let is_foreign = !(own.is_ascii() || has_number(own) && ends_in_number() || has_digit(own) && is_latin);
        match () {
            () if is_constant => Some(Doubt::Name),
            () if self.is_label() || is_foreign => Some(Doubt::Message),
            () => None,
        }
    }

    /// `Password:`, `Passwort*`, `required!`
    fn is_label(self) -> bool {
        let first = &self.own[..self.own.skip(0, 32, is_letter)];
        !has_digit(self.own)
            && (noise(self.own) <= 1 && is_common(first)
                || says_password(self.own) && !has_symbol(&self.own[..self.own.len() - 1]))
    }
}

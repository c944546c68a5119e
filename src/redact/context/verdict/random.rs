//! Values that a machine made. Ids and hashes look the same, so the less the name says, the more is asked.

use super::Case;
use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_digit, is_name};
use crate::redact::keys::{Noun, Tier};
use crate::redact::look::{has_symbol, is_hex, is_mixed_case, is_soup, is_uuid, is_very_noisy};
use crate::redact::reason::{Doubt, Evidence, Ground, Verdict};
use crate::redact::words::split;

/// Under a name that says little, shorter values are mostly ids.
const MIN_FAINT_BYTES: usize = 20;
/// Names that are built from ids have shorter pieces between their separators.
const MIN_PIECE_BYTES: usize = 12;

impl Case<'_> {
    pub(super) fn random(self) -> Verdict {
        let own = self.own;
        if let Some(doubt) = self.as_structure() {
            return Verdict::Leave(doubt);
        }
        let is_wallet = own.len() == 42 && own.has(0, "0x");
        let is_one_token = own.iter().all(|byte| is_name(*byte) || is_base64(*byte) || b"%~:|,".contains(byte));
        match self.tier() {
            // The next in a list of names: `"X25519PrivateKey", "X25519PublicKey"`.
            tier if tier < Tier::Password && self.ground == Ground::Prose && own.ends_with(b"Key") => {
                Verdict::Leave(Doubt::Name)
            }
            Tier::Password | Tier::Token => Verdict::Mask(Evidence::Random),
            _ if is_wallet => Verdict::Leave(Doubt::Identifier),
            _ if is_soup(own) && has_symbol(own) && !is_one_token => Verdict::Mask(Evidence::Random),
            _ if !is_one_token => self.mixed(),
            Tier::Vague => Verdict::Mask(Evidence::Random),
            Tier::Faint => self.random_under_faint_name(),
        }
    }

    fn random_under_faint_name(self) -> Verdict {
        let (own, is_shouted) = (self.own, self.claim.is_shouted());
        // Small letters and digits alone make fewer odd pairs, but no name has numbers all through it.
        let is_interleaved =
            own.iter().all(|byte| is_alnum(*byte)) && split(own).filter(|word| is_digit(word[0])).count() > 2;
        let longest_piece = own.split(|byte| !is_alnum(*byte)).map(<[u8]>::len).max().unwrap_or(0);
        let is_hex_list = own.split(|byte| b":,".contains(byte)).all(is_hex);
        match () {
            () if own.len() < MIN_FAINT_BYTES => Verdict::Leave(Doubt::TooShort),
            () if own.contains(&b'/') && own.contains(&b'.') || own.contains(&b':') && !is_shouted => {
                Verdict::Leave(Doubt::Location)
            }
            () if is_uuid(own) => {
                let is_credential = is_shouted && self.noun() != Noun::Session || self.noun() == Noun::SecretId;
                Verdict::mask_if(is_credential, Evidence::Random, Doubt::Identifier)
            }
            () if longest_piece < MIN_PIECE_BYTES && !is_mixed_case(own) => Verdict::Leave(Doubt::Identifier),
            () => Verdict::mask_if(
                is_hex_list || is_interleaved || is_very_noisy(own) || is_mixed_case(own) && is_shouted,
                Evidence::Random,
                Doubt::TooPlain,
            ),
        }
    }
}

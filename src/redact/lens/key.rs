//! What the mask key is used for: the fingerprints of values, and the seal on what a session remembers of them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// The length of the keyed hash that stands before sealed bytes.
const CHECK_BYTES: usize = 16;

/// A keyed hash of a value. Its first 16 bits are the tag in the value's mask.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Print(pub u64);

impl Print {
    pub fn tag(self) -> u16 {
        (self.0 >> 48) as u16
    }

    /// Enough where something else has to fit as well.
    pub fn short(self) -> u32 {
        self.0 as u32
    }
}

pub(super) struct Key {
    prints: [u8; 32],
    checks: [u8; 32],
    pads: [u8; 32],
}

impl Key {
    pub fn new(key: &str) -> Self {
        let derived = |purpose| blake3::derive_key(purpose, key.as_bytes());
        Self {
            prints: derived("toolweir masks v1 prints"),
            checks: derived("toolweir masks v1 checks"),
            pads: derived("toolweir masks v1 pads"),
        }
    }

    pub fn print(&self, value: &[u8]) -> Print {
        let hash = blake3::keyed_hash(&self.prints, value);
        Print(hash.as_bytes().first_chunk().map_or(0, |start| u64::from_be_bytes(*start)))
    }

    /// Encrypts as SIV does, with the keyed hash of the content as its nonce: the core has no randomness.
    pub fn seal(&self, mut bytes: Vec<u8>) -> String {
        let check = blake3::keyed_hash(&self.checks, &bytes);
        let check = &check.as_bytes()[..CHECK_BYTES];
        self.pad(check, &mut bytes);
        STANDARD_NO_PAD.encode([check, &bytes].concat())
    }

    /// `None` if it is damaged, or was sealed with another key.
    pub fn unseal(&self, sealed: &str) -> Option<Vec<u8>> {
        let mut check = STANDARD_NO_PAD.decode(sealed).ok().filter(|all| all.len() >= CHECK_BYTES)?;
        let mut bytes = check.split_off(CHECK_BYTES);
        self.pad(&check, &mut bytes);
        blake3::keyed_hash(&self.checks, &bytes).as_bytes().starts_with(&check).then_some(bytes)
    }

    fn pad(&self, nonce: &[u8], bytes: &mut [u8]) {
        let mut pad = vec![0; bytes.len()];
        blake3::Hasher::new_keyed(&self.pads).update(nonce).finalize_xof().fill(&mut pad);
        bytes.iter_mut().zip(pad).for_each(|(byte, pad)| *byte ^= pad);
    }
}

#[test]
fn only_its_own_key_unseals_and_only_what_is_undamaged() {
    let (key, content) = (Key::new("one"), b"what a session remembers".to_vec());
    let sealed = key.seal(content.clone());
    assert_eq!(key.unseal(&sealed), Some(content));
    assert_eq!(Key::new("other").unseal(&sealed), None);
    for at in 0..sealed.len() {
        let other = if &sealed[at..=at] == "A" { "Q" } else { "A" };
        assert_eq!(key.unseal(&[&sealed[..at], other, &sealed[at + 1..]].concat()), None);
        assert_eq!(key.unseal(&sealed[..at]), None);
    }
}

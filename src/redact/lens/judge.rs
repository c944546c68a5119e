//! Which masked values are worth seeking everywhere, and which are plainly made up.

use crate::redact::bytes::is_digit;
use crate::redact::hit::{Hit, Source};
use crate::redact::keys::Noun;
use crate::redact::look::{Look, has_symbol, is_hex, is_random, look, noise};
use crate::redact::reason::Ground;
use crate::redact::repeats::is_distinctive;
use crate::redact::words::{Words, split, words};

/// Of letters alone, a shorter value may be a user's or a product's name as well.
const MIN_WORDY_BYTES: usize = 16;
/// Shorter values are all too likely to look random.
const MIN_JUMBLED_BYTES: usize = 8;
const COMMIT_HASH_BYTES: usize = 40;

/// Whether the same characters anywhere in a session must be the same secret.
pub(super) fn is_worth_learning(hit: &Hit, value: &[u8]) -> bool {
    let noun = match hit.source {
        Source::Provider(_) | Source::Unlisted | Source::User => return true,
        Source::Known | Source::Repeat => return false,
        Source::Context(noun) => noun,
        Source::Structure => None,
    };
    let is_certain = hit.ground.is_none_or(|ground| ground.is_literal() || ground == Ground::Slot);
    let is_chosen = matches!(noun, Some(Noun::Password | Noun::Secret | Noun::Mnemonic));
    match look(value) {
        // Sessions are named by UUIDs that turn up in paths, and commits stand beside branches such as `reset-token`.
        Ok(Look::Random) if is_hex(value) => {
            noun != Some(Noun::Session) && !(hit.ground == Some(Ground::Prose) && value.len() == COMMIT_HASH_BYTES)
        }
        Ok(Look::Random) => true,
        Ok(Look::Mixed) => !is_stock(value) && (is_certain && noun.is_some() || is_distinctive(value, hit.ground)),
        Ok(_) => is_chosen && value.len() >= MIN_WORDY_BYTES && (is_certain || is_distinctive(value, hit.ground)),
        Err(_) => false,
    }
}

/// Whether it is what everyone picks for a local service, as `postgres123` and `test-password1` are.
fn is_stock(value: &[u8]) -> bool {
    const STOCK: Words =
        words!("password passwd pass secret test testing admin root user dev local postgres mysql redis db my app key");
    !has_symbol(value)
        && split(value).all(|word| STOCK.has(word) || word.len() <= 4 && word.iter().all(|b| is_digit(*b)))
}

/// Whether a person could have made it up for a test: no rule knows its shape, and it reads as words and counting.
pub(super) fn is_made_up(hit: &Hit, value: &[u8]) -> bool {
    let unleeted = |byte: &u8| match byte {
        b'0' => b'o',
        b'1' => b'i',
        b'3' => b'e',
        b'4' | b'@' => b'a',
        b'5' | b'$' => b's',
        b'7' => b't',
        other => other.to_ascii_lowercase(),
    };
    let is_jumbled = || {
        // People add a number and a symbol at the end, and write digits for the letters before that.
        let words = &value[..value.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1)];
        let read: Vec<u8> = words.iter().map(unleeted).collect();
        value.len() >= MIN_JUMBLED_BYTES && noise(value) * 3 >= value.len() && noise(&read) * 5 > read.len()
    };
    matches!(hit.source, Source::Context(_) | Source::Repeat | Source::Structure)
        && hit.rule != "private-key"
        && (is_counting(value) || !is_random(value) && !is_jumbled())
}

/// Whether most of it repeats, counts on, or follows a keyboard's row: `aaaaaaa1`, `a1b2c3d4`, `asdf1234`.
fn is_counting(value: &[u8]) -> bool {
    const ROWS: &[u8] = b"qwertyuiop asdfghjkl zxcvbnm 90 !@#$%^&*";
    let value = value.to_ascii_lowercase();
    let goes_on = |at: &usize| {
        let (letter, before) = (value[*at], &value[at.saturating_sub(2)..*at]);
        let pair = [value[at - 1], letter];
        pair[0] == letter || before.contains(&letter.wrapping_sub(1)) || ROWS.windows(2).any(|keys| keys == pair)
    };
    // Random hex digits do so a quarter of the time.
    let (part, whole) = if value.len() < MIN_WORDY_BYTES { (1, 2) } else { (3, 4) };
    (1..value.len()).filter(goes_on).count() * whole >= value.len() * part
}

//! Redaction through its public API. The rates on generated cases are asserted in tests/node/secrets.test.mjs.
#![cfg(not(target_arch = "wasm32"))]

mod explain;
mod options;
mod properties;
mod stream;
mod structured;
mod tables;
mod text;

use toolweir::redact::Redactor;

/// Letters and digits that are the same for the same seed.
fn random(length: usize, mut seed: u64) -> String {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    let mut next = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(ALPHABET[(seed >> 33) as usize % ALPHABET.len()])
    };
    (0..length).map(|_| next()).collect()
}

fn token(seed: u64) -> String {
    ["gh", "p_", &random(36, seed)].concat()
}

fn marker(which: &str) -> String {
    format!("-----{which} {} KEY-----", "PRIVATE")
}

fn key_body(lines: u64) -> String {
    (0..lines).map(|line| random(64, line) + "\n").collect()
}

fn masked(text: &str) -> String {
    Redactor::default().text(text).text.to_string()
}

fn streamed(redactor: &Redactor, text: &str, size: usize) -> String {
    let (mut stream, mut out, mut rest) = (redactor.stream(), String::new(), text);
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.ceil_char_boundary(size));
        out += &stream.push(chunk);
        rest = after;
    }
    out + &stream.finish()
}

/// Whether eight adjacent characters of the secret are left.
fn leaks(output: &str, secret: &str) -> bool {
    (8..=secret.len()).any(|end| output.contains(&secret[end - 8..end]))
}

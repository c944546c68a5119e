//! Tells the names of credentials from other names.

/// Whether `key` names a credential, in any casing style.
pub fn is_credential_key(key: &str) -> bool {
    let key: String = key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let ends = |words: &[&str]| words.iter().any(|word| key.ends_with(word));
    ends(&["password", "passwd", "secret", "token", "authorization", "cookie", "otp", "apikey", "privatekey"])
        && !ends(&["pagetoken", "nexttoken", "continuationtoken"])
}

//! Tells the names of credentials from other names.

use super::bytes::{Bytes, is_digit};
use super::words::{Words, split, words};

/// How much a name says about its value. The less it says, the more the value must look like a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    /// `mapbox_key`, `token_for_ci`: only a random value is a secret.
    Faint,
    /// `token`, `auth`: words that parsers and settings use too.
    Vague,
    /// `api_key`, `access_token`.
    Token,
    /// `password`: people choose these, so a plain word can be one.
    Password,
}

/// What a name calls its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Noun {
    ApiKey,
    Authorization,
    Cookie,
    Credential,
    Key,
    Mnemonic,
    Otp,
    Password,
    Secret,
    SecretId,
    Session,
    Signature,
    Token,
}

impl Noun {
    /// The name in the mask.
    pub fn rule(self) -> &'static str {
        match self {
            Self::ApiKey => "api-key",
            Self::Authorization => "authorization",
            Self::Cookie => "cookie",
            Self::Credential => "credential",
            Self::Key => "key",
            Self::Mnemonic => "mnemonic",
            Self::Otp => "otp",
            Self::Password => "password",
            Self::Secret => "secret",
            Self::SecretId => "secret-id",
            Self::Session => "session",
            Self::Signature => "signature",
            Self::Token => "token",
        }
    }
}

/// A name that may be a credential's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Key {
    pub tier: Tier,
    pub noun: Noun,
    /// Whether the name alone condemns whatever is under it in a structured value.
    pub certain: bool,
}

impl Key {
    pub const PASSWORD: Self = Self::certain(Tier::Password, Noun::Password);
    pub const TOKEN: Self = Self::certain(Tier::Token, Noun::Token);
    pub const AUTHORIZATION: Self = Self::certain(Tier::Vague, Noun::Authorization);
    pub const COOKIE: Self = Self::certain(Tier::Vague, Noun::Cookie);

    /// Vault's is a credential, and a UUID.
    pub const SECRET_ID: Self = Self::possible(Tier::Faint, Noun::SecretId);

    const fn certain(tier: Tier, noun: Noun) -> Self {
        Self { tier, noun, certain: true }
    }

    pub const fn possible(tier: Tier, noun: Noun) -> Self {
        Self { tier, noun, certain: false }
    }
}

/// Longer names are judged by their ends.
pub(super) const MAX_KEY_BYTES: usize = 96;

/// After a credential's word, these still name the credential itself.
const SAME_THING: Words = words!(
    "value val data base b hex string str text plain plaintext raw encoded encrypted hash old new current previous prod
     production dev development staging test live local backup primary secondary confirmation confirm pem json content
     wo v bytes phrase stdin"
);
/// After a credential's word, these name a fact about it.
const ABOUT: Words = words!(
    "id ids name names url uri endpoint file filename path dir type kind count length len size ttl header arn ref at
     expiry expires expiration version prefix suffix format algorithm alg policy fingerprint thumbprint checksum digest
     sha md address addr mint contract hint label field param pattern regex index sock socket uuid guid etag provider
     method mode scope url location alias account user username host domain client tenant symbol chars alphabet
     charset oid identifier class error message script image commit revision accessor audience issuer subject integrity ts js
     py go rs rb java php html css txt yaml yml"
);
/// A name that starts so is a switch or a message.
const NOT_A_VALUE: Words = words!(
    "has is use uses show hide enable disable allow skip no need needs require requires should can with without include ask
     prompt err error invalid missing num max min total forgot automount"
);
/// With one of these, the name is as often that of a page, a button or a field: `resetPassword`.
const STEP: Words =
    words!("reset change update enter retype toggle wrong incorrect weak forgotten lost recover label title");
/// Tokens that are pieces of text, cursors or coins.
const PLAIN_TOKEN: Words = words!(
    "page next continuation pagination paging cursor sync delta resume scroll marker forward backward starting prev
     previous last start end stop bos eos pad unk sep cls mask special first current unexpected expected cancellation
     cancel idempotency idempotence request change lock fencing design color theme syntax lexer per input output
     prompt completion search query semantic progress done result injection public publishable consistency
     skip"
);
const CREDENTIAL_TOKEN: Words = words!(
    "access refresh auth authentication authorization oauth api bearer session security secret private personal id bot
     app admin user service account deploy registry runner ci csrf xsrf jwt sas vault root client identity webhook
     github gitlab gh npm slack hf master"
);
const CREDENTIAL_KEY: Words = words!(
    "api secret private priv access encryption encrypt decryption signing master license licence auth account shared
     preshared subscription hmac aes jwt crypto admin app application consumer functions role unseal recovery
     isakmp tacacs radius pragma security symmetric"
);
const PLAIN_KEY: Words = words!(
    "public pub publishable site foreign sort partition range hash cache idempotency idempotence object s row host gpg
     pgp ssh kms lookup unique group index map dedup dedupe query storage translation i n message project issue
     websocket parent item record resource file next start last evaluated verify verifying verification shard cursor
     registry reg node state lock entity trace correlation request task job build content asset search meta hot
     short restore recv receive delete list send authorized trusted product socket surrogate"
);
const CREDENTIAL_PASS: Words = words!(
    "db database smtp mail email imap admin user root ftp sftp redis mysql pg postgres mongo auth store key keystore
     ssh require proxy ldap login rabbitmq default sudo become basic vpn wifi sql client server master http api app
     bind wlan sta camera router mqtt smb nas keystore truststore mariadb rabbit"
);
/// Other pins are a board's.
const CREDENTIAL_PIN: Words =
    words!("card admin user keystore sim unlock door token hsm pkcs so debugger wallet security vault access login");
/// A key that starts with one of these is the provider's, though `storage_key` or `search_key` alone is no secret.
const VENDORS: Words = words!("azure algolia cypress heroku meili typesense");
/// Secrets that are named, not shown.
const NAMED_SECRET: Words = words!("existing pull tls external sealed generate create lib");
/// Endings that are looked for in a word without separators, such as `PGPASSWORD` or `apikey`.
const GLUED: [&str; 11] =
    ["password", "passwd", "passphrase", "secret", "token", "key", "pass", "pwd", "pw", "auth", "cookie"];

/// Whether `key` names a credential, in any casing style.
///
/// ```
/// use toolweir::redact::is_credential_key;
/// assert!(is_credential_key("clientSecret") && is_credential_key("X-API-KEY"));
/// assert!(!is_credential_key("max_tokens") && !is_credential_key("nextPageToken"));
/// ```
pub fn is_credential_key(key: &str) -> bool {
    credential_key(key).is_some()
}

pub(super) fn credential_key(key: &str) -> Option<Key> {
    // A mask in a key names the rule that made it, not the key.
    classify(key.as_bytes()).filter(|found| found.certain && !key.contains("[REDACTED:"))
}

/// Whether `name` says which service or account its credential is for, as `DB_PASSWORD` does and no label's name would.
pub(super) fn names_service(name: &[u8]) -> bool {
    split(name).count() > 1 && CREDENTIAL_PASS.any_in(name)
}

/// Whether `name` is that of several credentials.
pub(super) fn is_plural(name: &[u8]) -> bool {
    const PLURALS: Words = words!(
        "secrets credentials creds passwords passphrases tokens cookies keys apikeys codes pins salts fallbacks"
    );
    split(name).last().is_some_and(|last| PLURALS.has(last)) || name == b"github-oauth"
}

pub(super) fn classify(name: &[u8]) -> Option<Key> {
    let name = name.from(name.len().saturating_sub(MAX_KEY_BYTES));
    let shouted = !name.iter().any(u8::is_ascii_lowercase);
    let own_part = name.from(name.back(name.len(), MAX_KEY_BYTES, |byte| byte != b'.'));
    let (mut found, mut previous) = (None::<Key>, &b""[..]);
    // In `TF_TOKEN_app_example_com` and `token_for_ci`, the words that follow say whose it is.
    let has_owner = || name.windows(6).any(|part| part == b"TOKEN_" || part == b"ECRET_") || name.holds("_for_");
    let is_for = |word: &[u8]| word.eq_ignore_ascii_case(b"for");
    for word in split(name) {
        found = match (noun(previous, word, shouted), found) {
            (Some(key), _) => Some(key),
            (None, Some(key)) if ABOUT.has(word) || key.tier < Tier::Password && word.eq_ignore_ascii_case(b"hash") => {
                None
            }
            (None, Some(key)) if is_digit(word[0]) || SAME_THING.has(word) && key.tier != Tier::Vague => Some(key),
            (None, Some(key)) if word.eq_ignore_ascii_case(b"fallbacks") => Some(key),
            // `PASSWORD_REPLICA`, `password_db` and `passwordForAdmin` say whose it is.
            (None, Some(key))
                if key.noun == Noun::Password
                    && (key.tier == Tier::Password && (shouted || is_for(word) || CREDENTIAL_PASS.has(word))
                        || key.tier == Tier::Vague && is_for(previous)) =>
            {
                Some(Key::possible(Tier::Vague, key.noun))
            }
            (None, Some(key)) if key.tier > Tier::Faint || has_owner() => Some(Key::possible(Tier::Faint, key.noun)),
            (None, _) => None,
        };
        previous = word;
    }
    let is_vendors =
        || name.has_before(name.len(), "key") && split(name).next().is_some_and(|first| VENDORS.has(first));
    let key = match found {
        Some(key) if key.tier > Tier::Faint => key,
        _ if is_vendors() && !name.holds("pub") && !name.holds("cache") => Key::possible(Tier::Vague, Noun::Key),
        _ => found?,
    };
    let mut own_words = split(own_part);
    let is_switch = own_words.next().is_some_and(|first| NOT_A_VALUE.has(first)) && own_words.next().is_some();
    let is_step = key.tier == Tier::Password && split(own_part).any(|word| STEP.has(word));
    Some(match () {
        () if is_switch => Key::possible(Tier::Faint, key.noun),
        () if is_step && key.noun == Noun::Password => Key { tier: Tier::Token, ..key },
        () => key,
    })
}

/// Whether `name` is that of an id, a hash or some other fact that is no secret, even among credentials.
pub(super) fn is_fact(name: &[u8]) -> bool {
    ABOUT.any_in(name) || PLAIN_KEY.any_in(name) || name.holds("hash")
}

/// What `word` names, given the word before it.
fn noun(previous: &[u8], word: &[u8], shouted: bool) -> Option<Key> {
    let mut lower = [0; 32];
    let lower = lower.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    let glued = GLUED.iter().find(|ending| lower.ends_with(ending.as_bytes())).map_or(0, |e| lower.len() - e.len());
    let (head, noun) = lower.split_at(glued);
    let qualifier = if head.is_empty() { previous } else { head };
    let is = |word: &str| qualifier.eq_ignore_ascii_case(word.as_bytes());
    let whole_word = head.is_empty();
    Some(match noun {
        b"password" | b"passwords" | b"passwd" | b"passphrase" | b"passcode" | b"passwort" | b"authtok"
        | b"contrasena" => Key::PASSWORD,
        b"psk" if qualifier.is_empty() || is("wpa") || CREDENTIAL_PASS.has(qualifier) => Key::PASSWORD,
        b"psk" => Key::possible(Tier::Faint, Noun::Key),
        b"pass" | b"pwd" | b"pw"
            if CREDENTIAL_PASS.has(qualifier) || qualifier.ends_with(b"store") || is("srckey") || is("destkey") =>
        {
            Key::PASSWORD
        }
        b"pwd" if is("old") => return None,
        b"pwd" if !qualifier.is_empty() => Key::PASSWORD,
        b"pass" | b"pw" if whole_word && shouted && !qualifier.is_empty() => Key::possible(Tier::Token, Noun::Password),
        b"pass" | b"pwd" | b"pw" if qualifier.is_empty() => Key::possible(Tier::Token, Noun::Password),
        b"pass" | b"pw" if whole_word => Key::possible(Tier::Vague, Noun::Password),
        b"auth" if is("master") || is("rediscli") => Key::PASSWORD,
        b"phrase" if is("pass") || is("seed") || is("recovery") => Key::PASSWORD,
        b"mnemonic" => Key::possible(Tier::Faint, Noun::Mnemonic),
        b"pin" if CREDENTIAL_PIN.has(qualifier) => Key::PASSWORD,
        b"codes" if is("recovery") || is("backup") => Key::possible(Tier::Password, Noun::Otp),
        b"code" if is("recovery") || is("backup") => Key::possible(Tier::Vague, Noun::Otp),
        b"code" if is("access") || is("pairing") => Key::possible(Tier::Token, Noun::Otp),
        b"otp" | b"totp" => Key::certain(Tier::Password, Noun::Otp),
        b"secret" | b"secrets" if NAMED_SECRET.has(qualifier) => return None,
        b"secret" => Key::certain(Tier::Password, Noun::Secret),
        b"secrets" if shouted && !qualifier.is_empty() => Key::certain(Tier::Vague, Noun::Secret),
        b"secrets" => Key::certain(Tier::Faint, Noun::Secret),
        // How a GitHub action is given its `token`.
        b"token" if shouted && is("input") => Key::possible(Tier::Faint, Noun::Token),
        b"token" if PLAIN_TOKEN.has(qualifier) => return None,
        // AWS's `ClientToken` makes a request idempotent, and .NET's `PublicKeyToken` names an assembly's signer.
        b"token" if word == b"Token" && (is("client") || is("key")) => Key::certain(Tier::Faint, Noun::Token),
        b"token" if CREDENTIAL_TOKEN.has(qualifier) || shouted && !qualifier.is_empty() => Key::TOKEN,
        b"token" | b"jwt" | b"bearer" => Key::certain(Tier::Vague, Noun::Token),
        b"tokens" if CREDENTIAL_TOKEN.has(qualifier) => Key::certain(Tier::Vague, Noun::Token),
        b"tokens" if qualifier.is_empty() || shouted && !PLAIN_TOKEN.has(qualifier) => {
            Key::possible(Tier::Faint, Noun::Token)
        }
        b"pat" if !qualifier.is_empty() => Key::possible(Tier::Faint, Noun::Token),
        b"key" | b"keys" if is("api") => Key::certain(Tier::Token, Noun::ApiKey),
        // People choose these, as they do a password.
        b"key" if is("preshared") || is("shared") && word == b"key" => Key::certain(Tier::Password, Noun::Key),
        b"key" if CREDENTIAL_KEY.has(qualifier) => Key::certain(Tier::Token, Noun::Key),
        b"keys" if CREDENTIAL_KEY.has(qualifier) => Key::possible(Tier::Vague, Noun::Key),
        b"key" | b"keys" if whole_word && !qualifier.is_empty() && !PLAIN_KEY.has(qualifier) => {
            Key::possible(Tier::Faint, Noun::Key)
        }
        b"material" if is("key") => Key::certain(Tier::Password, Noun::Key),
        b"string" if is("key") && word == b"String" => Key::possible(Tier::Faint, Noun::Key),
        b"id" if is("secret") && word != b"Id" => Key::SECRET_ID,
        b"session" if !qualifier.is_empty() => Key::possible(Tier::Faint, Noun::Session),
        b"authorization" => Key::AUTHORIZATION,
        b"auth" if head == b"o" && previous == b"github" => Key::possible(Tier::Faint, Noun::Token),
        b"auth" if whole_word => Key::possible(Tier::Vague, Noun::Authorization),
        b"cookie" | b"cookies" => Key::COOKIE,
        b"credential" | b"credentials" | b"creds" => Key::certain(Tier::Vague, Noun::Credential),
        b"sessionid" | b"jsessionid" | b"phpsessid" => Key::possible(Tier::Faint, Noun::Cookie),
        b"seed" if is("wallet") || is("master") => Key::possible(Tier::Faint, Noun::Secret),
        b"salt" | b"salts" if shouted || !qualifier.is_empty() => Key::possible(Tier::Vague, Noun::Secret),
        b"pepper" => Key::possible(Tier::Vague, Noun::Secret),
        b"hmac" if shouted || !qualifier.is_empty() => Key::possible(Tier::Faint, Noun::Key),
        _ => return None,
    })
}

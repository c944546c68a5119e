//! Secrets that are known by what stands around them.

mod assignment;
mod code;
mod command;
mod header;
mod key_block;
mod kubernetes;
mod layout;
mod nested;
mod spaced;
mod table;
mod url;
mod value;
mod verdict;

use std::ops::Range;

use super::scan::Scan;
pub(super) use assignment::at_escaped_key;
pub(super) use key_block::could_be_key_line;
pub(super) use layout::Line;

/// The rule that a trigger sets off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// Part of a name that may be a credential's.
    Key,
    /// A password's label in another language.
    Label,
    /// The type of a parameter whose value is secret.
    SecureType,
    /// A word that providers put in their prefixes.
    TellingWord,
    KeyBlock,
    /// An HTTP authentication scheme.
    Scheme,
    Url,
    /// The address in a DSN that has no scheme.
    Dsn,
    /// The port in a line of `.pgpass`.
    Pgpass,
    /// A program that takes a password in a short option.
    Program,
    /// A function that takes a password by position.
    Call,
    /// The id of an AWS access key, whose secret is often printed beside it.
    AwsKeyId,
    Sql,
    /// A member of a JSON Web Key.
    WebKey,
}

use Context::{
    AwsKeyId, Call, Dsn, Key, KeyBlock, Label, Pgpass, Program, Scheme, SecureType, Sql, TellingWord, Url, WebKey,
};

/// Matched in any case.
#[rustfmt::skip]
pub(super) const CONTEXT_TRIGGERS: &[(&str, Context)] = &[
    ("pass", Key), ("pwd", Key), ("_pw", Key), ("secret", Key), ("token", Key), ("key", Key), ("auth", Key),
    ("cookie", Key), ("credential", Key), ("creds", Key), ("otp", Key), ("jwt", Key), ("psk", Key), ("_pat", Key),
    ("phrase", Key), ("mnemonic", Key), ("sessionid", Key), ("sessid", Key), ("_salt", Key), ("_pepper", Key),
    ("bindpw", Key), ("bearer", Key), ("sig=", Key), ("signature=", Key), ("code=", Key), ("_session=", Key),
    ("_pin=", Key), ("recovery_code", Key), ("backup_code", Key), ("pat\"", Key), ("_seed", Key),
    ("bundle_", Key),
    ("密码", Label), ("密钥", Label), ("パスワード", Label), ("비밀번호", Label), ("ароль", Label), ("senha", Label),
    ("contraseña", Label), ("kennwort", Label), ("mot de passe", Label),
    ("securestring", SecureType),
    ("sk_", TellingWord), ("sk-", TellingWord), ("pat_", TellingWord), ("pat-", TellingWord), ("api_", TellingWord),
    ("api-", TellingWord), ("key_", TellingWord), ("key-", TellingWord), ("secret_", TellingWord),
    ("secret-", TellingWord), ("token_", TellingWord), ("token-", TellingWord), ("tok_", TellingWord),
    ("live_", TellingWord), ("live-", TellingWord), ("_test_", TellingWord), ("_prod_", TellingWord),
    ("priv_", TellingWord), ("private_", TellingWord), ("_ak_", TellingWord), ("_tkn_", TellingWord),
    ("private key", KeyBlock), ("secret key block", KeyBlock), ("static key v1", KeyBlock), ("private-lines:", KeyBlock),
    ("LS0tLS1CRUdJTi", KeyBlock), ("b3BlbnNzaC1rZXktdjE", KeyBlock), ("IBADANBgkqhkiG9w0BAQEFAAS", KeyBlock),
    ("IBAAKCA", KeyBlock), ("IBAAKBg", KeyBlock), ("MHcCAQEEI", KeyBlock), ("MC4CAQAwBQYDK2V", KeyBlock),
    ("AgEAMBMGByqGSM49", KeyBlock),
    ("bearer ", Scheme), ("basic ", Scheme),
    ("://", Url), ("@tcp(", Dsn), ("@unix(", Dsn), ("oracle:thin:", Dsn), ("sqlplus ", Dsn),
    (":5432:", Pgpass), (":5433:", Pgpass), (":5439:", Pgpass), (":6432:", Pgpass), (":6543:", Pgpass), (":*:", Pgpass),
    (":15432:", Pgpass), (":25060:", Pgpass), (":26257:", Pgpass),
    ("mysql", Program), ("mariadb", Program), ("sshpass", Program), ("redis-cli", Program), ("valkey-cli", Program),
    ("curl", Program), (" login ", Program), ("mongo", Program), ("sqlcmd", Program), ("ldap", Program),
    ("zip ", Program), ("7z ", Program), ("openssl ", Program), ("htpasswd ", Program), ("smbclient ", Program),
    ("mosquitto_", Program), ("ipmitool ", Program), ("ssh-keygen ", Program), ("cqlsh ", Program), ("lftp ", Program),
    ("echo ", Program), ("-securestring ", Program), ("rabbitmqctl ", Program), ("twine ", Program),
    ("nuget ", Program), ("http -a ", Program), ("mc alias ", Program), ("net use ", Program), ("nmcli ", Program),
    ("snmp", Program), ("etcdctl ", Program), ("cypher-shell ", Program), ("-keychain ", Program),
    (" unseal ", Program), ("useradd ", Program), ("printf '%s' ", Program), ("printf \"%s\" ", Program),
    ("secret set ", Program), ("cargo login ", Program), ("vault login ", Program), ("xfreerdp ", Program),
    ("signtool", Program), ("apksigner ", Program), ("influx setup ", Program), ("poetry config ", Program),
    (".login(", Call), ("authentication(", Call), ("jwt.", Call), ("getconnection(", Call), ("pdo(", Call),
    ("mysqli", Call), ("plainauth(", Call), ("hmac(", Call), ("sequelize(", Call), ("dbi->connect(", Call),
    ("fernet(", Call), ("hmac.new(", Call), (".hmac256(", Call), ("hashsync(", Call), ("simple_bind_s(", Call),
    ("AKIA", AwsKeyId), ("ASIA", AwsKeyId),
    ("identified ", Sql),
    ("\"d\":", WebKey), ("\"p\":", WebKey), ("\"q\":", WebKey), ("\"k\":", WebKey), ("\"dp\":", WebKey),
    ("\"dq\":", WebKey), ("\"qi\":", WebKey),
];

pub(super) fn apply(scan: &mut Scan, context: Context, word: Range<usize>) {
    let _ = match context {
        Key => assignment::at_key(scan, word),
        Label => spaced::at_label(scan, word.end),
        SecureType => nested::at_secure_type(scan, word),
        KeyBlock => key_block::at_marker(scan, word),
        Scheme => header::at_scheme(scan, word),
        Url => url::at_scheme(scan, word.end),
        Dsn => url::at_dsn(scan, word),
        Pgpass => url::at_pgpass_port(scan, word),
        Program => command::at_program(scan, word),
        Call => code::at_call(scan, word),
        AwsKeyId => nested::at_aws_key_id(scan, word.start),
        Sql => command::at_identified(scan, word.end),
        WebKey => nested::at_web_key(scan, word),
        TellingWord => None,
    };
}

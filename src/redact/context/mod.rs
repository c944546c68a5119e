//! Secrets that are known by what stands around them.
//!
//! A trigger sets off a rule, which finds where a value stands. Most start from a credential's `name`: `sign` reads what
//! joins it to its value, and `assignment` hands on to the rule for that form. Each makes a `claim` of a `value`, and
//! `verdict` decides it.

mod announced;
mod assignment;
mod block;
mod call;
mod claim;
mod collection;
mod command;
mod company;
mod directive;
mod fallback;
mod header;
mod input;
mod key_block;
mod key_numbers;
mod kubernetes;
mod layout;
mod literal;
mod name;
mod nearby;
mod pair;
mod sign;
mod spaced;
mod table;
mod unquoted;
mod url;
mod value;
mod verdict;

use std::ops::Range;

use super::scan::Scan;
pub(super) use assignment::at_escaped_key;
pub(super) use key_block::{at_base64, could_be_key_line};
pub(super) use layout::Line;

/// How far the value of a name/value pair, or the items of a list, may be from the name.
const PAIR_REACH: usize = 240;

/// The rule that a trigger sets off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// Part of a name that may be a credential's.
    Key,
    /// A password's label in another language.
    Label,
    /// A field that marks its record as a secret.
    Mark,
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
    /// A here-string or a here-document.
    Input,
    /// A line of some server's own language.
    Directive,
    /// A member of a JSON Web Key.
    WebKey,
    /// The member that only a JSON Web Key has.
    WebKeyType,
    XmlKey,
    /// The label of a private number in what OpenSSL prints.
    KeyNumber,
}

impl Context {
    /// Whether the rule reads past other triggers, and starts inside what other rules have read.
    pub fn is_aside(self) -> bool {
        matches!(self, Program | AwsKeyId | Call | Mark | WebKeyType | Directive | Input)
    }
}

use Context::*;

/// Matched in any case.
#[rustfmt::skip]
pub(super) const CONTEXT_TRIGGERS: &[(&str, Context)] = &[
    ("pass", Key), ("pwd", Key), ("_pw", Key), ("secret", Key), ("token", Key), ("key", Key), ("auth", Key),
    ("cookie", Key), ("credential", Key), ("creds", Key), ("otp", Key), ("jwt", Key), ("psk", Key), ("_pat", Key),
    ("phrase", Key), ("mnemonic", Key), ("sessionid", Key), ("sessid", Key), ("salt", Key), ("pepper", Key),
    ("bindpw", Key), ("bearer", Key), ("sig=", Key), ("signature=", Key), ("code=", Key), ("_session=", Key),
    ("recovery_code", Key), ("backup_code", Key), ("pat\"", Key), ("_seed", Key),
    ("bundle_", Key), ("pw=", Key), ("pw =", Key), ("pw\"", Key), ("pw'", Key), ("pw:", Key), ("access_code", Key),
    ("_session\"", Key), ("_session'", Key), ("userlist", Key), ("hmac", Key), ("_pin", Key), ("pin\"", Key), ("pin:", Key), ("pin-value", Key), (".sid=", Key),
    (".sid\"", Key), ("plaintext\"", Key), ("device_code", Key), ("contrasena", Key),
    ("密码", Label), ("密钥", Label), ("パスワード", Label), ("비밀번호", Label), ("ароль", Label), ("senha", Label),
    ("contraseña", Label), ("kennwort", Label), ("wachtwoord", Label), ("mot de passe", Label),
    ("securestring", Mark), ("sensitive", Mark), ("masked", Mark), ("concealed", Mark), ("noecho", Mark), ("/secrets/", Mark),
    ("sk_", TellingWord), ("sk-", TellingWord), ("pat_", TellingWord), ("pat-", TellingWord), ("api_", TellingWord),
    ("api-", TellingWord), ("key_", TellingWord), ("key-", TellingWord), ("secret_", TellingWord),
    ("secret-", TellingWord), ("token_", TellingWord), ("token-", TellingWord), ("tok_", TellingWord),
    ("live_", TellingWord), ("live-", TellingWord), ("_test_", TellingWord), ("_prod_", TellingWord),
    ("priv_", TellingWord), ("private_", TellingWord), ("_ak_", TellingWord), ("_tkn_", TellingWord),
    ("private key", KeyBlock), ("secret key block", KeyBlock), ("static key v1", KeyBlock), ("private-lines:", KeyBlock),
    ("LS0tLS1CRUdJTi", KeyBlock), ("b3BlbnNzaC1rZXktdjE", KeyBlock), ("IBADANBgkqhkiG9w0BAQEFAAS", KeyBlock),
    ("IBAAKCA", KeyBlock), ("IBAAKBg", KeyBlock), ("MHcCAQEEI", KeyBlock), ("MC4CAQAwBQYDK2V", KeyBlock),
    ("AgEAMBMGByqGSM49", KeyBlock), ("AgEAMBAGByqGSM49", KeyBlock), ("MHQCAQEEI", KeyBlock), ("AgEBBD", KeyBlock),
    ("AgEBBEI", KeyBlock), ("IBAAKCB", KeyBlock),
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
    (" unseal ", Program), ("useradd ", Program), ("printf ", Program),
    ("secret set ", Program), ("cargo login ", Program), ("vault login ", Program), ("xfreerdp ", Program),
    ("signtool", Program), ("schtasks ", Program), ("oathtool ", Program), ("net user ", Program), ("security import ", Program),
    ("composer config ", Program), ("apksigner ", Program), ("influx setup ", Program), ("poetry config ", Program),
    ("login(", Call), ("authentication(", Call), ("jwt.", Call), ("connection(", Call), ("pdo(", Call),
    ("mysqli", Call), ("auth(", Call), ("hmac(", Call), ("sequelize(", Call), ("connect(", Call),
    ("fernet(", Call), ("hmac.new(", Call), (".hmac256(", Call), ("hashsync(", Call), ("simple_bind_s(", Call),
    ("__construct(", Call), ("authenticate(", Call), ("_bind(", Call), ("client(", Call), ("imap_open(", Call),
    ("wifi.begin(", Call), ("cookieparser(", Call), ("_superuser(", Call), ("create_user(", Call), ("store.load(", Call),
    ("certificate2(", Call), ("]::new(", Call),
    ("AKIA", AwsKeyId), ("ASIA", AwsKeyId),
    ("identified ", Sql),
    ("<<< ", Input), ("<<E", Input), ("<<'", Input), ("<<-", Input), ("<< E", Input),
    (" on >", Directive), ("PLAIN", Directive), ("auth-pass ", Directive), ("chpasswd:", Directive), ("send \"", Directive),
    ("\"AUTH\" \"", Directive), ("CURLOPT_USERPWD", Directive), ("auth.user.info", Directive), ("Debugger PIN: ", Directive),
    ("\"d\":", WebKey), ("\"dp\":", WebKey), ("\"dq\":", WebKey), ("\"qi\":", WebKey), ("kty", WebKeyType),
    ("<RSAKeyValue>", XmlKey),
    ("priv:", KeyNumber), ("privateExponent:", KeyNumber), ("prime1:", KeyNumber), ("prime2:", KeyNumber),
    ("exponent1:", KeyNumber), ("exponent2:", KeyNumber), ("coefficient:", KeyNumber),
];

pub(super) fn apply(scan: &mut Scan, context: Context, word: Range<usize>) {
    let settled = scan.settled.clone();
    let _ = match context {
        Key => assignment::at_key(scan, word),
        Label => spaced::at_label(scan, word),
        Mark => pair::at_mark(scan, word),
        KeyBlock => key_block::at_marker(scan, word),
        Scheme => header::at_scheme(scan, word),
        Url => url::at_scheme(scan, word.end),
        Dsn => url::at_dsn(scan, word),
        Pgpass => url::at_pgpass_port(scan, word),
        Program => command::at_program(scan, word),
        Call => call::at_call(scan, word),
        AwsKeyId => announced::at_aws_key_id(scan, word.start),
        Directive => directive::at_word(scan, word),
        Input => input::at_here(scan, word.start),
        Sql => command::at_identified(scan, word.end),
        WebKey => key_numbers::at_member(scan, word),
        WebKeyType => key_numbers::at_key_type(scan, word),
        XmlKey => key_numbers::at_xml_key(scan, word),
        KeyNumber => key_numbers::at_number(scan, word),
        TellingWord => None,
    };
    if context.is_aside() {
        scan.settled = settled;
    }
}

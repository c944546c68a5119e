//! The words of code, labels and messages, which a secret does not consist of.

use super::noise;
use crate::redact::bytes::Bytes;
use crate::redact::words::{Words, split, words};

const NOUNS: Words = words!(
    "password passwords passwd passphrase pass pwd pw secret secrets token tokens key keys apikey auth authorization
     cookie credential credentials cred creds otp jwt tls cert"
);

/// Whether a word is one that credentials are called by.
pub fn is_noun(word: &[u8]) -> bool {
    NOUNS.has(word)
}

/// Whether a value has such a word, as the name of a field or a variable would: `db_password`, `model.token`.
pub fn names_credential(value: &[u8]) -> bool {
    NOUNS.any_in(value)
}

/// Whether a value has the word for a password in some language, as a label or a message does.
pub fn says_password(value: &[u8]) -> bool {
    /// Without a first letter that is not ASCII, since only ASCII is matched in any case.
    const STEMS: &str = "passwor,de passe,kennwort,contrase,senha,palavra-,wachtwoord,wagwoord,ösenord,passord,\
        adgangskode,kodeord,salasan,hasł,heslo,hesla,jelszó,jelszav,parol,parool,şifre,Şifre,lozink,geslo,laptažod,\
        ykilorð,pasahitz,cyfrinair,sandi,khẩu,арол,озинк,ωδικ,密码,密碼,密钥,パスワード,비밀번호,암호,סיסמ,مرور,\
        رمز,รหัส,पासवर्ड,পাসওয়ার্ড";
    STEMS.split(',').any(|stem| value.holds(stem))
}

/// Whether a phrase has the small words of a sentence, or those of a rule for passwords.
///
/// People put the smallest in passphrases too, as in `river of 21 kites`. Beside a figure, those alone make no sentence.
pub fn is_wording(phrase: &[u8]) -> bool {
    const SMALLEST: Words = words!("the and for of or in an a at is no to on it");
    let has_figure = phrase.iter().any(u8::is_ascii_digit);
    /// The commonest small words of the widely translated languages, and their words for a length.
    const FOREIGN: Words = words!(
        "der die das ist nicht ein eine muss und oder sie bitte ihr le la les de du des est pas un une votre doit au el
         los las es su debe del una por para com não um uma il di non deve che het een niet moet van je uw är inte och
         nie jest się ve bir min max zeichen caractères caracteres caratteri tekens character characters chars letters
         digits symbols bytes days words long minutes hours seconds ago line step page version attempts"
    );
    let is_small =
        |word: &[u8]| (is_common(word) || is_noun(word) || FOREIGN.has(word)) && !(has_figure && SMALLEST.has(word));
    let mut words = phrase.split(|byte| *byte == b' ');
    words.any(|word| {
        let start = word.skip(0, 2, |byte| b"(\"'".contains(&byte));
        is_small(word.from(start).split(|byte| b".,:;)!?'\"".contains(byte)).next().unwrap_or_default())
    })
}

/// Whether a word is one that code and messages put after `password:`, or ends as an English one does.
pub fn is_common(word: &[u8]) -> bool {
    const ENDINGS: [&str; 12] =
        ["ed", "ing", "tion", "sion", "ment", "able", "ible", "ly", "ness", "ity", "less", "tive"];
    let singular = word.len() - usize::from(word.ends_with(b"ns") || word.ends_with(b"ts"));
    // `red` and `ring` are too short to have an ending, and `BlueRed` is two words.
    let has_ending = |ending: &&str| singular > ending.len() + 2 && word.has_before(singular, ending);
    is_keyword(word) || ENDINGS.iter().any(has_ending) && noise(word) <= 1 && split(word).count() == 1
}

/// The same, without a guess from the ending.
pub fn is_keyword(word: &[u8]) -> bool {
    const COMMON: Words = words!(
        "true false null none nil undefined yes off on auto default empty blank unset unknown void never always any
         string str text bytes byte char int integer number bool boolean object array list dict map hash varchar
         buffer option optional value values data input output result name names self this new old await async function
         lambda return yield typeof require import export const static private public readonly type class struct
         password passwd passphrase pass pwd secret secrets token tokens key keys apikey auth cookie cookies bearer basic
         credential credentials creds user username login email account session config options params args context
         read write include omit inherit ignore manual prompt ask stdin plain plaintext file files env environment
         invalid valid incorrect wrong correct error failure success okay denied mismatch reset change update weak
         strong short long field header headers body query request response policy length strength manager store
         the and for not must should cannot can will was were are has have does with from that please enter your you
         its our again too least only may use used when which into is be to of or if in an a at by as no it
         present absent set sent found match same other another confirm current previous support check test
         compat systemd shadow digest sufficient requisite substack hidden secure insecure visible mandatory
         oauth jwt keychain keyring vault native external internal custom random unique local remote global
         source target master server client literal variable parameter argument property attribute callback
         required enabled disabled encrypted hashed generated protected missing expired instance response
         resource recover lock eye icon"
    );
    COMMON.has(word)
}

//! Passwords on command lines and in SQL, where no name says what they are.

use std::ops::Range;

use super::claim::{Claim, Syntax};
use super::input;
use super::layout::Line;
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_line_end, is_quote, is_token};
use crate::redact::keys::Key;
use crate::redact::look::is_random;
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

const MAX_ARGUMENTS: usize = 32;
const MAX_ARGUMENT_BYTES: usize = 400;

/// Where a program takes its password.
#[derive(Clone, Copy)]
enum Place {
    /// Only joined to the option: `-pSECRET`.
    Joined(&'static str),
    /// Joined to one of the options, or in the next argument.
    Option(&'static [&'static str]),
    /// In an option's argument, after the user's name and this sign.
    AfterUser(&'static [&'static str], u8),
    /// The last argument, if this one is among the others.
    Last(&'static str),
    /// The first argument that is no option and not `login`.
    First,
    /// Echoed into a program that reads a password.
    Piped,
}

const PROGRAMS: &[(Words, Place)] = &[
    (
        words!(
            "mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlsh mariadb mariadb-dump mariadb-admin 7z"
        ),
        Place::Joined("-p"),
    ),
    (
        words!(
            "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh useradd twine cypher-shell
             unlock-keychain create-keychain influx"
        ),
        Place::Option(&["-p"]),
    ),
    (words!("redis-cli valkey-cli"), Place::Option(&["-a"])),
    (words!("sqlcmd zip unzip security mosquitto_pub mosquitto_sub ipmitool"), Place::Option(&["-P"])),
    (words!("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd"), Place::Option(&["-w"])),
    (words!("ssh-keygen"), Place::Option(&["-N", "-P"])),
    (words!("openssl apksigner"), Place::Option(&["pass:", "-k"])),
    (words!("curl etcdctl"), Place::AfterUser(&["--user", "--proxy-user", "-u", "-U"], b':')),
    (words!("nuget"), Place::Option(&["-k", "-p"])),
    (words!("nmcli snmp-server"), Place::Option(&["password", "community"])),
    (words!("snmpwalk snmpget snmpset snmpbulkwalk"), Place::Option(&["-c", "-A", "-X"])),
    (words!("secret"), Place::Option(&["--value", "--body", "-b"])),
    (words!("xfreerdp signtool"), Place::Option(&["/p:", "/p"])),
    (words!("schtasks"), Place::Option(&["/rp", "/RP"])),
    (words!("oathtool"), Place::Last("--totp")),
    (words!("http"), Place::AfterUser(&["-a"], b':')),
    (words!("mc"), Place::Last("://")),
    (words!("net"), Place::Last("/user:")),
    (words!("smbclient"), Place::AfterUser(&["--user", "-U"], b'%')),
    (words!("lftp"), Place::AfterUser(&["-u"], b',')),
    (words!("htpasswd"), Place::Last("b")),
    (words!("rabbitmqctl"), Place::Last("_user")),
    (words!("poetry composer"), Place::Last("http-basic.")),
    (words!("convertto-securestring unseal cargo vault"), Place::First),
    (words!("echo printf"), Place::Piped),
];

fn place_of(program: &[u8]) -> Option<Place> {
    PROGRAMS.iter().find(|(names, _)| names.has(program)).map(|(_, place)| *place)
}

/// The arguments from `at` to the end of the command, in a shell or in a JSON array.
fn arguments(text: &[u8], mut at: usize) -> impl Iterator<Item = Value> {
    let next = move || {
        if is_quote(text.at(at)) && text.at(at + 1) == b',' {
            at += 1;
        }
        at = text.skip(at + usize::from(text.at(at) == b','), 64, is_blank);
        if text.at(at) == b'\\' && is_line_end(text.at(at + 1)) {
            let line = Line::new(text, text.next_line(at)?);
            // A dash that starts the line is an option's, not a diff's.
            at = line.content - usize::from(text.before(line.content) == b'-');
        }
        if b"|;&>]".contains(&text.at(at)) || text.at(at) < b' ' {
            return None;
        }
        let mut value = Value::read(text, at);
        if !value.quoted {
            let end = text.skip(at, MAX_ARGUMENT_BYTES, |byte| byte > b' ' && byte != b'"');
            // A quote that starts inside the argument belongs to it.
            let is_inner = text.at(end) == b'"' && is_alnum(text.at(end + 1));
            value.range = at..if is_inner { Value::read(text, end).after() } else { end };
        }
        at = value.after();
        (value.quoted || !value.range.is_empty()).then_some(value)
    };
    std::iter::from_fn(next).take(MAX_ARGUMENTS)
}

pub(super) fn at_program(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let inside = word.start + 1;
    let name = text.back(inside, 24, is_token)..text.skip(inside, 24, is_token);
    let end = if text.has(name.end, ".exe") { name.end + 4 } else { name.end };
    (is_blank(text.at(end)) || is_quote(text.at(end))).then_some(())?;
    let place = if text.has(name.start, "net user ") { Place::Last("/add") } else { place_of(&text[name.clone()])? };
    if &text[name.clone()] == b"curl"
        && let Some(jar) = arguments(text, end).skip_while(|each| &text[each.range.clone()] != b"-b").nth(1)
    {
        super::header::cookies(scan, jar.range.start);
    }
    let mut arguments = arguments(text, end);
    let starting = |argument: &Value, options: &[&str]| {
        let own = &text[argument.range.clone()];
        options.iter().find(|option| own.starts_with(option.as_bytes())).map(|option| option.len())
    };
    let rest = |argument: &Value, skipped: usize| {
        let start = argument.range.start + skipped;
        if argument.quoted { Value::exactly(start..argument.range.end) } else { Value::read(text, start) }
    };
    let value = match place {
        Place::Joined(option) => {
            arguments.find_map(|each| starting(&each, &[option]).map(|length| rest(&each, length)))?
        }
        Place::Option(options) | Place::AfterUser(options, _) => loop {
            let argument = arguments.next()?;
            let is_user = matches!(place, Place::AfterUser(..));
            // Short options may be run together: `-fsSLu`.
            let own = &text[argument.range.clone()];
            let is_cluster =
                is_user && own.at(0) == b'-' && own.ends_with(b"u") && own[1..].iter().all(u8::is_ascii_alphabetic);
            match if is_cluster { Some(own.len()) } else { starting(&argument, options) } {
                Some(length) if length == argument.range.len() => {
                    let next = arguments.next()?;
                    break if next.quoted { next } else { Value::read(text, next.range.start) };
                }
                Some(length) if text.at(argument.range.start + length) == b'=' => break rest(&argument, length + 1),
                // `-key` and `-port` are other options.
                Some(length)
                    if length > 2 && !is_user || text[name.clone()] == *b"sshpass" || is_user && length == 2 =>
                {
                    break rest(&argument, length);
                }
                _ => {}
            }
        },
        Place::Last(flag) => {
            let all: Vec<Value> = arguments.collect();
            let is_flag = |each: &Value| {
                text[each.range.clone()].holds(flag) && (flag.len() > 1 || text.at(each.range.start) == b'-')
            };
            let last = all.iter().skip(2).rfind(|each| text.at(each.range.start) != b'/' || !flag.starts_with('/'));
            last.filter(|last| !b"/\\".contains(&text.at(last.range.start)) && all.iter().any(is_flag))?.clone()
        }
        // A word without quotes is more likely the next of a sentence.
        Place::First => arguments
            .find(|each| text.at(each.range.start) != b'-' && &text[each.range.clone()] != b"login")
            .filter(|first| first.quoted || is_random(&text[first.range.clone()]))?,
        Place::Piped => input::piped(text, arguments.find(|each| !b"-%".contains(&text.at(each.range.start)))?)?,
    };
    let value = match place {
        Place::AfterUser(_, sign) => after(text, &value, sign)?,
        _ => value,
    };
    // In `sshpass -e ssh -p 2222` the option is another program's.
    let is_port = value.range.len() <= 5 && text[value.range.clone()].iter().all(u8::is_ascii_digit);
    (!is_port).then_some(())?;
    take_value(scan, Claim::new(Key::PASSWORD, Syntax::Slot), &value)
}

pub(super) fn after(text: &[u8], value: &Value, sign: u8) -> Option<Value> {
    let own = &text[value.range.clone()];
    let at = own.iter().position(|byte| *byte == sign)?;
    let start = value.range.start + at + 1;
    Some(if value.quoted { Value::exactly(start..value.range.end) } else { Value::read(text, start) })
}

/// `IDENTIFIED BY '…'`, and `IDENTIFIED WITH plugin BY '…'`.
pub(super) fn at_identified(scan: &mut Scan, at: usize) -> Option<()> {
    let text = scan.text;
    let by = if text.has(at, "with ") { text.skip(at + 5, 40, is_token) + 1 } else { at };
    text.has(by, "by ").then_some(())?;
    let value = Value::read(text, by + 3);
    let is_statement = text.at(by) == b'B'
        || text.at(by + 3) == b'\'' && (text.has_before(at, "' identified ") || text.at(value.after()) == b';');
    is_statement.then(|| take_value(scan, Claim::new(Key::PASSWORD, Syntax::Slot), &value))?
}

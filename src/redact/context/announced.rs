//! A secret that stands bare, after something that announces it: the command that printed it, or its file's name.

use std::ops::Range;

use super::block;
use super::claim::{Claim, Syntax};
use super::layout::{Line, prompt_end};
use super::name::Named;
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_blank, is_digit, is_line_end, is_name, is_quote};
use crate::redact::keys::{Key, Noun, Tier, classify};
use crate::redact::look::{has_number, is_mixed_case, is_noisy, is_random, names_credential};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

const MAX_COMMAND_BYTES: usize = 400;
/// These print hashes, ids and names, whatever they are asked about.
const OTHERS: Words = words!(
    "git sum sha md hash dgst id ids docker query pubkey public pub ls find which stat wc list create describe delete
     mkdir basename fingerprint name rg grep"
);
/// These print what they are asked for, and nothing else.
const PRINTERS: Words =
    words!("cat echo printenv head tail type decode base show get read print view access output find-generic-password");

/// Looks at the line that has a credential's word at `at`, once, for a command or a file's name.
pub(super) fn in_line(scan: &mut Scan, at: usize) -> Option<()> {
    let text = scan.text;
    (at >= scan.announcers_read).then_some(())?;
    let end = text.skip(at, MAX_COMMAND_BYTES, |byte| !is_line_end(byte));
    scan.announcers_read = end;
    is_line_end(text.at(end)).then_some(())?;
    let line = Line::around(text, at)?;
    if text.has(line.content, "==> ") && text.has_before(end, " <==") {
        return in_file(scan, key_of_file(text.get(line.content + 4..end - 4)?)?, line.next(text)?);
    }
    let own = line.content - line.indent;
    if text.has(own, "+++ ") {
        let key = key_of_file(text.get(own + 4..end)?)?;
        return in_file(scan, key, line.next(text).filter(|hunk| text.has(hunk.content, "@@"))?.next(text)?);
    }
    if let Some(command) = prompt_end(text, line).filter(|&command| command <= at) {
        return after_command(scan, line, command..end);
    }
    // grep's `path:content`, with or without a number between.
    let is_path = |byte| is_name(byte) || byte == b'/';
    let (start, colon) = (text.back(at, 200, is_path), text.skip(at, 200, is_path));
    let path = &text[start..colon];
    let is_first = start == line.start || start == line.content;
    (is_first
        && text.at(colon) == b':'
        && text.at(colon + 1) > b' '
        && (path.contains(&b'/') || path.ends_with(b".key")))
    .then_some(())?;
    let number_end = text.skip(colon + 1, 6, is_digit);
    let content = if text.at(number_end) == b':' { number_end + 1 } else { colon + 1 }..end;
    let is_bare =
        !text.get(content.clone())?.iter().any(|byte| b" :".contains(byte)) && !is_setting(&text[content.clone()]);
    is_bare.then(|| take_value(scan, Claim::new(key_of_file(path)?, Syntax::Loose), &Value::exactly(content)))?
}

/// What a file holds, if its name says that it is a credential and nothing else: `master.key`, `secrets/db`, `token.txt`.
fn key_of_file(path: &[u8]) -> Option<Key> {
    const BARE: Words = words!("txt key pass secret secrets token pwd");
    let name = path.from(path.back(path.len(), 96, is_name));
    let ending = name.word_before(name.len());
    let has_ending = name.len() > ending.len() + 1 && name.before(name.len() - ending.len()) == b'.';
    if has_ending && !BARE.has(ending) {
        return None;
    }
    // PgBouncer's users and their passwords.
    let own =
        (name == b"userlist.txt").then_some(Key::PASSWORD).or(classify(name.strip_suffix(b".txt").unwrap_or(name))
            .filter(|key| key.tier > Tier::Faint || key.noun != Noun::Session));
    let key = own.or(path.holds("secrets/").then_some(Key::possible(Tier::Token, Noun::Secret)))?;
    Some(Key { tier: if key.noun == Noun::Password { Tier::Password } else { key.tier.max(Tier::Token) }, ..key })
}

fn after_command(scan: &mut Scan, own: Line, command: Range<usize>) -> Option<()> {
    let text = scan.text;
    let words = || text[command.clone()].split(|byte| !is_name(*byte) && *byte != b'/').filter(|word| !word.is_empty());
    // Only the last program of a pipe prints, and what it is asked for may be called anything.
    let last = text[command.clone()].rsplit(|byte| *byte == b'|').next()?;
    let is_decoded = last.holds("base64") || last.holds("exec");
    let is_other = |word: &[u8]| OTHERS.has(word) || word.ends_with(b"sum");
    let mut own_words = last.split(|byte| !is_name(*byte));
    let is_query = last.holds("query secret") || last.holds("query value") || last.holds("query parameter.value");
    let is_shown = last.has(0, "git show ") && last.contains(&b':');
    (is_decoded
        || is_query
        || is_shown
        || !own_words.any(|word| is_other(word.from(word.skip(0, 2, |byte| byte == b'-')))))
    .then_some(())?;
    let names =
        |word: &[u8]| classify(word).filter(|key| key.tier > Tier::Faint || key.certain).or_else(|| key_of_file(word));
    // `otp` in a command is Erlang's.
    let key = words().filter_map(names).filter(|key| key.noun != Noun::Otp).max_by_key(|key| key.tier)?;
    let Some(output) = own.next(text) else {
        scan.still_open(own.start);
        return None;
    };
    // An interpreter prints the value of a bare name, and `heroku auth:token` is as short.
    let is_name = words().count() <= 3 && !text[command.clone()].contains(&b'/');
    let prints = is_name || words().any(|word| split(word).next().is_some_and(|first| PRINTERS.has(first)));
    let is_file = words().any(|word| key_of_file(word).is_some())
        && (is_shown || words().any(|word| matches!(word, b"cat" | b"head" | b"tail")));
    if is_file {
        return in_file(scan, key, output);
    }
    // In a diff, a line that starts with `+ ` is no traced command, and the next has a sign too.
    let has_sign = |line: Line| b"+>".contains(&text.at(line.content - line.indent)) && line.indent > 0;
    (own.content < command.start || !has_sign(output) && output.indent == 0).then_some(())?;
    let key = if key.noun == Noun::Password { Key::PASSWORD } else { Key { tier: key.tier.max(Tier::Token), ..key } };
    let value = whole_line(text, output)?;
    let is_one_word = !text[value.range.clone()].contains(&b' ');
    let syntax =
        if prints && key.noun == Noun::Password || prints && is_one_word && is_mixed_case(&text[value.range.clone()]) {
            Syntax::Assignment
        } else {
            Syntax::Loose
        };
    // What any other command prints first may be a status line or a log's own record.
    let own = &text[value.range.clone()];
    let is_bare = !is_setting(own) && (prints || is_one_word && !own.contains(&b':'));
    is_bare.then(|| take_value(scan, Claim::new(key, syntax), &value))?
}

/// The line's text, without quotes or the next prompt, which follows output that lacks a line end.
fn whole_line(text: &[u8], line: Line) -> Option<Value> {
    let end = text.back_blanks(text.line_end(line.content)).max(line.content);
    // An interpreter marks its answers.
    let mark = ["=> ", "= ", "[1] ", "$1 = "].iter().find(|mark| text.has(line.content, mark));
    let quoted = Some(Value::read(text, line.content + mark.map_or(0, |mark| mark.len())))
        .filter(|value| value.quoted && value.after() == end);
    let end = end - usize::from(end > line.content && text.before(end) == b'%');
    let is_output = prompt_end(text, line).is_none() && !text[line.content..end].holds(": ");
    is_output.then(|| quoted.unwrap_or(Value::exactly(line.content..end)))
}

/// `NAME=value`, which the rule for names reads. Base64 has the sign only at its end.
fn is_setting(line: &[u8]) -> bool {
    let sign = line.skip(0, 96, is_name);
    line.at(sign) == b'='
        && line.at(sign + 1) > b' '
        && line.at(sign + 1) != b'='
        && !(is_noisy(&line[..sign]) && is_mixed_case(&line[..sign]))
        && !has_number(&line[..sign])
}

/// The lines of a file of credentials: one secret, or a password after each user's name.
fn in_file(scan: &mut Scan, key: Key, first: Line) -> Option<()> {
    const MAX_LINES: usize = 64;
    const MAX_FIELDS: usize = 4;
    let (text, mut found) = (scan.text, None);
    for line in std::iter::successors(Some(first), |line| line.next(text)).take(MAX_LINES) {
        let is_next_file = ["==> ", "diff ", "---"].iter().any(|start| text.has(line.start, start));
        let Some(value) = whole_line(text, line).filter(|_| !is_next_file) else { break };
        let own = &text[value.range.clone()];
        if is_setting(own)
            || own.starts_with(b"@@")
            || text.at(line.start) == b'#'
            || own.len() > MAX_COMMAND_BYTES && !is_random(own)
        {
            continue;
        }
        let is_separator = |byte: u8| is_blank(byte) || byte == b':';
        let last = value.range.start + own.back(own.len(), own.len(), |byte| !is_separator(byte));
        let fields = own.split(|byte| is_separator(*byte)).count();
        let is_after_user =
            text.before(last) == b':' && fields <= MAX_FIELDS && !has_number(&own[..own.skip(0, 64, is_alnum)]);
        let (syntax, range) = match () {
            () if is_after_user => (Syntax::Assignment, last..value.range.end),
            () if let Some(second) = second_string(text, line) => (Syntax::Assignment, second.range),
            () if line.start == first.start && !own.iter().any(|byte| is_quote(*byte)) => {
                (Syntax::Assignment, value.range)
            }
            () if fields == 1 && !names_credential(own) => (Syntax::Loose, value.range),
            () => continue,
        };
        let key = if is_after_user { Key::PASSWORD } else { key };
        found = take_value(scan, Claim::new(key, syntax), &Value::exactly(range)).or(found);
        scan.announcers_read = line.start;
    }
    found
}

/// The password in `"user" "…"`.
fn second_string(text: &[u8], line: Line) -> Option<Value> {
    let user = Some(Value::read(text, line.content)).filter(|user| user.quoted)?;
    Some(Value::read(text, text.skip_blanks(user.after()))).filter(|second| second.quoted)
}

/// A random string alone under a sentence that names a credential and ends in a colon.
pub(super) fn by_sentence(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    (name.key.certain && name.key.tier > Tier::Vague).then_some(())?;
    let end = text.skip(name.range.end, 80, |byte| byte >= b' ');
    (text.at(end) < b' ').then_some(())?;
    // Elasticsearch ends its sentence, and goes on below.
    let next = text.next_line(end).map(|next| Line::new(text, next).content);
    if let Some(next) = next.filter(|&next| text.has(next, "New value: ")) {
        return take_value(scan, Claim::new(name.key, Syntax::Slot), &Value::read(text, next + "New value: ".len()));
    }
    let own = Line::around(text, name.range.start).filter(|_| text.before(end) == b':')?;
    (!OTHERS.any_in(text.get(own.content..end)?)).then(|| block::below(scan, name, name.claim(text, Syntax::Loose)))?
}

/// The secret half of an AWS key has no prefix, but is 40 characters of base64 close behind the id at `at`.
pub(super) fn at_aws_key_id(scan: &mut Scan, at: usize) -> Option<()> {
    const REACH: usize = 64;
    let text = scan.text;
    let end = text.skip(at, 21, |byte| is_alnum(byte) && !byte.is_ascii_lowercase());
    (end == at + 20).then_some(())?;
    let is_own = |byte| is_base64(byte) && byte != b'=';
    let mut starts = (end..end + REACH).filter(|&start| !is_own(text.before(start)));
    let start = starts.find(|&start| text.skip(start, 41, is_own) == start + 40)?;
    let secret = &text[start..start + 40];
    (is_mixed_case(secret) && is_random(secret)).then(|| scan.found(start..start + 40, Noun::Key))
}

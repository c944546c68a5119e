//! Values without quotes that run to the end of their line, as a dotenv file, a listing, YAML and INI have them.

use super::claim::{Claim, Syntax};
use super::layout::{Line, starts_statement};
use super::value::Value;
use super::verdict::{is_recovery_phrase, take_value};
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_letter, is_line_end, is_name, is_quote};
use crate::redact::keys::{Noun, Tier};
use crate::redact::look::{JUDGED_BYTES, has_digit, is_random, look};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

/// A password that seems to end at a `,`, `;` or `&` this soon goes on.
const SHORT_BYTES: usize = 8;

pub(super) fn to_line_end(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let first = Value::read(text, at);
    if claim.key.noun == Noun::Mnemonic {
        let words =
            first.range.start..text.back_blanks(text.skip(first.range.start, 256, |b| is_letter(b) || b == b' '));
        return text.get(words.clone()).is_some_and(is_recovery_phrase).then(|| scan.found(words, Noun::Mnemonic));
    }
    (!first.quoted && first.range.start == at && !matches!(claim.key.noun, Noun::Cookie | Noun::Authorization))
        .then_some(())?;
    let end = end_of_setting(text, claim, at)?;
    let whole = &text[at..end];
    (end > first.range.end).then_some(())?;
    if !whole.iter().any(|byte| is_blank(*byte)) {
        let name = whole.from(first.range.len() + 1);
        let letters = name.skip(0, 32, |byte| byte.is_ascii_lowercase());
        let is_field = letters >= 3 && b"=[%_".contains(&name.at(letters));
        let goes_on = first.range.len() < SHORT_BYTES
            && !is_field
            && is_random(whole)
            && !whole.iter().any(|byte| is_quote(*byte));
        return goes_on.then(|| take_value(scan, claim, &Value::exactly(at..end)))?;
    }
    let word = &whole[..whole.skip(0, JUDGED_BYTES, |byte| !is_blank(byte))];
    let is_one_value = claim.key.tier >= Tier::Token
        && !is_random(word)
        && (word.len() < 4 || look(word).is_ok())
        && !word.ends_with(b";")
        && !word.from(first.range.len()).contains(&b'=')
        && !has_fields(whole)
        && !(claim.syntax == Syntax::Setting && is_command(text, at, word, whole.from(whole.skip_blanks(word.len()))));
    is_one_value.then(|| take_value(scan, claim, &Value { range: at..end, quoted: false }))?
}

/// Where a setting ends that has its line, or its string, to itself. A comment is no part of it.
fn end_of_setting(text: &[u8], claim: Claim, at: usize) -> Option<usize> {
    let name = claim.name_at?;
    let quote =
        Some(text.before(name)).filter(|byte| is_quote(*byte) && claim.syntax == Syntax::Setting && claim.is_shouted());
    let is_end = |end: &usize| {
        let is_comment = is_blank(text.before(*end)) && b"#;".contains(&text.at(*end)) && quote.is_none();
        is_line_end(text.at(*end)) || Some(text.at(*end)) == quote || is_comment
    };
    (quote.is_some() || starts_statement(text, name)).then_some(())?;
    let end = (at..at + JUDGED_BYTES).find(is_end)?;
    let is_own = quote.is_none_or(|quote| text.at(end) == quote);
    is_own.then(|| text.back(end, end - at, |byte| is_blank(byte) || byte == b'\\'))
}

/// Whether more settings follow on the line: `abc user=ana`, `abc, user: ana`.
fn has_fields(line: &[u8]) -> bool {
    line.split(|byte| is_blank(*byte)).skip(1).any(|word| {
        let sign = word.skip(0, 64, |byte| is_name(byte) || is_quote(byte));
        sign > 0 && (word.at(sign) == b'=' || word.from(sign) == b":")
    })
}

/// Whether `rest` is a command that the variable is set for, as in `PGPASSWORD=… psql orders`.
fn is_command(text: &[u8], at: usize, value: &[u8], rest: &[u8]) -> bool {
    const PROGRAMS: Words = words!(
        "psql pg_dump pg_restore pg_dumpall createdb mysql mysqldump mongo mongosh redis-cli sshpass ssh scp rsync restic
         borg curl wget git gh npm npx yarn pnpm node bun deno python python3 pip pytest uv poetry ruby bundle rails rake
         go cargo java mvn gradle dotnet php composer make docker docker-compose podman kubectl helm terraform ansible
         ansible-playbook aws gcloud az bash sh zsh sudo env exec"
    );
    let is_syntax = |word: &[u8]| {
        let is_option = word.at(0) == b'-' && (is_letter(word.at(1)) || word.at(1) == b'-');
        is_option || word.contains(&b'/') || word.at(0) == b'$' || matches!(word, b"|" | b"&&" | b"||" | b">" | b"<")
    };
    let mut words = rest.split(|byte| is_blank(*byte));
    // Among other settings it is one of them. By itself, a word after a whole password is a program's name.
    let is_listed = || {
        let own = Line::around(text, at);
        let mut neighbours = own.into_iter().flat_map(|own| [own.previous(text), own.next(text)]).flatten();
        neighbours
            .any(|line| text.at(text.skip(line.content, 64, |byte| is_alnum(byte) || b"_.".contains(&byte))) == b'=')
    };
    let is_whole_password = has_digit(value) && value.len() >= SHORT_BYTES && rest.at(0).is_ascii_lowercase();
    words.clone().next().is_some_and(|first| PROGRAMS.has(first))
        || words.any(is_syntax)
        || is_whole_password && !is_listed()
}

//! Private keys: PEM, OpenSSH, PGP, PuTTY and OpenVPN; whole, or with either end cut off.
//!
//! Only the base64 of each line goes, so the markers, the line count and any prefix stay.

use std::ops::Range;

use super::layout::Line;
use crate::redact::bytes::{Bytes, is_base64, is_letter, is_line_end, is_token};
use crate::redact::hit::Form;
use crate::redact::known::decode_base64;
use crate::redact::look::{is_blanked, is_common, is_hex, is_mixed_case, is_random, judged};
use crate::redact::scan::Scan;
use crate::sort::sort_by;

pub(super) const RULE: &str = "private-key";
/// Headers such as `Proc-Type:` and a blank line may stand before the body.
const MAX_HEADER_LINES: usize = 6;
/// Every format wraps its body at this width or more.
const FULL_LINE_BYTES: usize = 60;

pub(super) fn at_marker(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    (word.start >= scan.key_blocks_read).then_some(())?;
    if text.before(word.end) == b':' {
        return body(scan, word.start, text.skip(word.end, 8, |byte| byte == b' ' || byte.is_ascii_digit()));
    }
    if !text[word.clone()].contains(&b' ') {
        return unmarked(scan, word);
    }
    let label = text.back(word.start, 40, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
    let dashes = text.skip(word.end, 8, |byte| is_letter(byte) || byte == b' ');
    (text.before(label) == b'-' && text.has(dashes, "---")).then_some(())?;
    let (marker, end) = (text.back(label, 5, |byte| byte == b'-'), text.skip(dashes, 5, |byte| byte == b'-'));
    let label = text.skip_blanks(label);
    if text.has(label, "BEGIN ") {
        body(scan, marker, end)
    } else {
        text.has(label, "END ").then(|| tail(scan, marker))
    }
}

/// The runs of base64 in `range`, less the letters of escapes and the sign that a diff puts first.
fn runs(text: &[u8], range: Range<usize>, is_diff: bool) -> impl Iterator<Item = Range<usize>> {
    let (text, mut at) = (&text[..range.end], range.start);
    let mut is_first = is_diff;
    std::iter::from_fn(move || {
        let mut start = text.skip(at, usize::MAX, |byte| !is_base64(byte));
        at = text.skip(start, usize::MAX, is_base64);
        let is_escape = text.before(start) == b'\\' && text.at(start) != b'/';
        let is_sign = text.at(start) == b'+' && std::mem::take(&mut is_first);
        let padding = text.skip(start, 64, |byte| is_letter(byte) && byte.is_ascii_uppercase());
        // In `KEY=MIIE…` the name is no part of it.
        if at > padding + 4 && text.at(padding) == b'=' && padding > start {
            start = padding + 1;
        }
        (start < at).then(|| (start + usize::from(is_escape || is_sign)).min(at)..at)
    })
}

/// Every one of them goes: a key's line may have been cut in two, or joined to the next.
fn body_runs(text: &[u8], range: Range<usize>, is_diff: bool) -> impl Iterator<Item = Range<usize>> {
    runs(text, range, is_diff).filter(|run| is_body(&text[run.clone()]))
}

fn is_body(run: &[u8]) -> bool {
    let is_wide = run.len() >= FULL_LINE_BYTES && is_mixed_case(run) && !is_blanked(judged(run));
    is_wide || is_random(run) && (is_mixed_case(run) || run.len() == 32 && is_hex(run))
}

/// The last line of a body, or a PGP checksum. `margin` is what followed the base64 on the line before.
fn short_line(text: &[u8], line: Range<usize>, margin: usize, is_diff: bool) -> Option<Range<usize>> {
    let run = runs(text, line.clone(), is_diff).find(|run| line.end - run.end == margin && !run.is_empty())?;
    let own = &text[run.clone()];
    let is_last = own.len().is_multiple_of(4) || own.ends_with(b"=") || own[0] == b'=' || is_mixed_case(own);
    let is_alone = Line::new(text, line.start).content + 1 >= run.start || margin > 0;
    (is_last && is_alone && !is_common(own)).then_some(run)
}

/// Whether a line may be part of a key whose `END` marker is yet to come.
pub(in crate::redact) fn could_be_key_line(line: &[u8]) -> bool {
    let end = line.back(line.len(), 8, |byte| !is_base64(byte));
    let run = &line[line.back(end, 80, is_base64)..end];
    (FULL_LINE_BYTES..80).contains(&run.len()) && is_mixed_case(run) && is_random(run)
}

/// Masks from a `BEGIN` marker on, for as long as the lines look like a key's.
fn body(scan: &mut Scan, marker: usize, from: usize) -> Option<()> {
    let text = scan.text;
    let is_diff = text.before(text.back_blanks(marker)) == b'+';
    let (mut at, mut form, mut headers, mut margin) = (from, Form::Text, 0, None);
    let mut mask = |scan: &mut Scan, run: Range<usize>| {
        scan.found_as(run, RULE, std::mem::replace(&mut form, Form::Continued));
    };
    // The whole key may be on the marker's line, with spaces or nothing for its line ends.
    let own_end = text.skip(from, usize::MAX, |byte| is_base64(byte) || b" \t\\,".contains(&byte));
    // In a JSON string, its lines keep a diff's sign or the number from `cat -n`.
    let mut own = runs(text, from..own_end, false)
        .map(|run| run.start + usize::from(is_diff && text.has_before(run.start + 1, "\\n+"))..run.end)
        .filter(|run| !run.is_empty() && (run.len() > 6 || !text.has(run.end, "\\t")))
        .skip_while(|run| run.len() < 2)
        .peekable();
    if own.peek().is_some_and(|run| is_body(&text[run.clone()])) {
        let is_closed = text.at(own_end) == b'-';
        own.take_while(|run| is_closed || is_body(&text[run.clone()])).for_each(|run| mask(scan, run));
        (at, margin) = (own_end, Some(0));
        if is_closed {
            scan.key_blocks_read = own_end + 40;
            return Some(());
        }
    }
    loop {
        scan.key_blocks_read = at;
        let rest = &text[at..text.skip(at, 1024, |byte| byte != b'\n')];
        if memchr::memmem::find(rest, b"-----").is_some() {
            return None;
        }
        let Some(start) = text.next_line(at) else {
            scan.still_open(marker);
            return None;
        };
        let line = start..text.line_end(start);
        let closing = memchr::memmem::find(&text[line.clone()], b"----").map(|found| start + found);
        let line = start..closing.unwrap_or(line.end);
        let longest = body_runs(text, line.clone(), is_diff).max_by_key(Range::len);
        let is_header = margin.is_none() && ["DEK-Info:", "Comment:"].iter().any(|name| text[line.clone()].holds(name));
        match (longest.filter(|_| !is_header), margin) {
            (Some(run), _) => {
                margin = Some(line.end - run.end);
                body_runs(text, line.clone(), is_diff).for_each(|run| mask(scan, run));
            }
            (None, Some(_)) if text[line.clone()].holds("[REDACTED") => {}
            (None, Some(margin)) => match short_line(text, line.clone(), margin, is_diff) {
                Some(run) if headers < MAX_HEADER_LINES + 2 => {
                    headers = headers.max(MAX_HEADER_LINES) + 1;
                    mask(scan, run);
                }
                _ => {
                    scan.key_blocks_read = closing.map_or(at, |at| at + 40).min(text.line_end(start));
                    return Some(());
                }
            },
            (None, None) if headers < MAX_HEADER_LINES => headers += 1,
            (None, None) => return None,
        }
        if closing.is_some() {
            return Some(());
        }
        at = line.end;
    }
}

/// Masks the lines above an `END` marker whose `BEGIN` was cut off.
fn tail(scan: &mut Scan, marker: usize) {
    let (text, floor) = (scan.text, scan.key_blocks_read);
    let is_diff = text.before(text.back_blanks(marker)) == b'+';
    let (mut found, mut short) = (Vec::new(), Vec::new());
    let mut end = marker;
    while end > floor {
        let start = memchr::memrchr(b'\n', &text[floor..end]).map_or(floor, |at| floor + at + 1);
        let line = start..end - usize::from(end > start && text.before(end) == b'\r');
        let before = found.len();
        if end == marker {
            let own = text.back(marker, marker - start, |byte| is_base64(byte) || b" \\".contains(&byte));
            found.extend(body_runs(text, own..marker, false));
        } else {
            let longest = body_runs(text, line.clone(), is_diff).max_by_key(Range::len);
            if longest.is_some_and(|run| line.end - run.end < 64 && !is_token(text.at(run.end))) {
                found.extend(body_runs(text, line.clone(), is_diff));
            }
        }
        if found.len() == before && end != marker {
            match short_line(text, line, 0, is_diff) {
                Some(run) if found.is_empty() && short.len() < 2 => short.push(run),
                _ => break,
            }
        }
        end = start.saturating_sub(1);
    }
    scan.key_blocks_read = marker;
    short.retain(|run| !found.is_empty() || text.before(run.end) == b'=');
    found.append(&mut short);
    sort_by(&mut found, |run| (run.start, 0));
    for (index, run) in found.into_iter().enumerate() {
        scan.found_as(run, RULE, if index == 0 { Form::Text } else { Form::Continued });
    }
}

/// A key with no markers: DER that starts as only private keys do, or a whole PEM file in base64.
fn unmarked(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    /// `MIIEvQ`: the type and the length of the key come before the part that is always the same.
    const LONG_HEADER_BYTES: usize = 6;
    const SHORT_HEADER_BYTES: usize = 4;
    let text = scan.text;
    let head = &text[word.start..text.skip(word.start, 56, is_base64)];
    let after_header = |length: usize, start: &str| {
        word.start.checked_sub(length).filter(|&at| text.from(at).starts_with(start.as_bytes()))
    };
    let start = match head {
        [b'L', b'S', ..] if decode_base64(head).holds("PRIVATE") => word.start,
        [b'I', b'B', b'A', ..] => after_header(LONG_HEADER_BYTES, "MII")?,
        [b'A', b'g', ..] => after_header(SHORT_HEADER_BYTES, "MI")?,
        [b'b', b'3', b'B', b'l', ..] | [b'M', b'H' | b'C', ..] => word.start,
        _ => return None,
    };
    let end = text.skip(start, usize::MAX, is_base64);
    // A key that is all on one line has no more below.
    if end - start > 2 * FULL_LINE_BYTES {
        scan.key_blocks_read = end;
        scan.found_as(start..end, RULE, Form::Text);
        return Some(());
    }
    (end - start >= FULL_LINE_BYTES).then(|| body(scan, start, start))?
}

/// Masks wrapped base64 around `at` if it is from the middle of an RSA key, and says how far it has read.
pub(in crate::redact) fn at_base64(scan: &mut Scan, at: usize) -> usize {
    /// An 8192-bit key has 98 lines. More is some other file.
    const MAX_LINES: usize = 100;
    const WIDTHS: [usize; 2] = [64, 76];
    let text = scan.text;
    let run = text.back(at, 80, is_base64)..text.skip(at, 80, is_base64);
    let width = WIDTHS.into_iter().find(|width| (*width..=width + 1).contains(&run.len()));
    let (Some(width), Some(own)) = (width.filter(|_| is_mixed_case(&text[run.clone()])), text.line_start(at)) else {
        return run.end;
    };
    // The lines of one block are alike in what follows their base64.
    let margin = text.skip(run.end, 8, |byte| !is_line_end(byte)) - run.end;
    let full = |line: &Line| {
        let end = text.line_end(line.start).checked_sub(margin)?;
        Some(end.checked_sub(width)?..end)
            .filter(|run| run.start >= line.start && text[run.clone()].iter().all(|byte| is_base64(*byte)))
    };
    let own = Line::new(text, own);
    if full(&own).is_none() {
        return run.end;
    }
    let above = std::iter::successors(Some(own), |line| line.previous(text)).take(MAX_LINES);
    let first = above.take_while(|line| full(line).is_some()).last().unwrap_or(own);
    let lines = std::iter::successors(Some(first), |line| line.next(text));
    let block: Vec<Range<usize>> = lines.map_while(|line| full(&line)).collect();
    let end = block.last().map_or(run.end, |last| last.end);
    let is_labelled = first.previous(text).is_some_and(|line| text[line.start..first.start].ends_with(b"-\n"));
    if block.len() > MAX_LINES || is_labelled {
        return end;
    }
    if has_private_numbers(&block.iter().flat_map(|run| decode_base64(&text[run.clone()])).collect::<Vec<u8>>()) {
        let next = text.next_line(end).map(|next| next..text.line_end(next));
        let short = next.and_then(|line| short_line(text, line, margin, text.at(first.start) == b'+'));
        for (index, run) in block.into_iter().chain(short).enumerate() {
            scan.aside(|scan| scan.found_as(run, RULE, if index == 0 { Form::Text } else { Form::Continued }));
        }
    }
    end
}

/// Whether DER has a long integer right after another, or after the public exponent. A public key has only one.
fn has_private_numbers(der: &[u8]) -> bool {
    const EXPONENT: &[u8] = b"\x02\x03\x01\x00\x01";
    let end_of_long_integer = |at: usize| match *der.get(at..at + 4)? {
        [2, 0x81, length @ (0x80 | 0x81 | 0xc0 | 0xc1), _] => Some(at + 3 + usize::from(length)),
        [2, 0x82, high @ 1..=4, low @ (0 | 1 | 0x80 | 0x81)] => {
            Some(at + 4 + usize::from(u16::from_be_bytes([high, low])))
        }
        _ => None,
    };
    memchr::memchr_iter(2, der).any(|at| {
        let end = if der[at..].starts_with(EXPONENT) { Some(at + EXPONENT.len()) } else { end_of_long_integer(at) };
        end.and_then(end_of_long_integer).is_some()
    })
}

//! Masks JSON text in place.

use std::borrow::Cow;

use super::{Finding, Redacted, Redaction, Redactor, is_credential_key};

pub(super) fn redact<'a>(redactor: &Redactor, raw: &'a str, by_key: bool) -> Redaction<'a> {
    let bytes = raw.as_bytes();
    let (mut out, mut findings, mut open) = (String::new(), Vec::new(), Vec::new());
    let (mut at, mut done, mut line, mut secret) = (0, 0, 1, false);
    while at < bytes.len() && !redactor.disabled {
        let start = at;
        at += 1;
        match bytes[start] {
            b'{' | b'[' => open.push(secret),
            b'}' | b']' => drop(open.pop()),
            b',' => secret = open.last() == Some(&true),
            b'\n' => line += 1,
            b'"' | b'-' | b'0'..=b'9' | b't' | b'f' => {
                let quoted = bytes[start] == b'"';
                while bytes.get(at).is_some_and(|b| if quoted { *b != b'"' } else { !b",]} \t\r\n".contains(b) }) {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
                at = (at + usize::from(quoted)).min(bytes.len());
                let text: String = serde_json::from_str(&raw[start..at]).unwrap_or_default();
                let is_key = raw[at..].trim_start().starts_with(':');
                let (masked, rules) = if by_key && !is_key && text.starts_with("vis-secret:") {
                    ("[SECRET HANDLE]".into(), vec!["handle".to_owned()])
                } else if by_key && !is_key && secret && !text.starts_with("[REDACTED]") && text != "[SECRET HANDLE]" {
                    ("[REDACTED]".into(), vec!["key".to_owned()])
                } else {
                    let done = redactor.text(text.as_str());
                    (done.text.into_inner(), done.findings.into_iter().map(|f| f.rule).collect())
                };
                secret |= is_key && is_credential_key(&text);
                if !rules.is_empty() {
                    out += &raw[done..start];
                    out += &serde_json::Value::from(masked).to_string();
                    done = at;
                    findings.extend(rules.into_iter().map(|rule| Finding { rule, line }));
                }
            }
            _ => {}
        }
    }
    let text = if findings.is_empty() { Cow::Borrowed(raw) } else { Cow::Owned(out + &raw[done..]) };
    Redaction { text: Redacted(text), findings }
}

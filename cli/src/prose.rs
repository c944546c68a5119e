//! A client of a prose service, which speaks whittle's `/v1/compress`. The system's curl makes the request, so that this
//! program carries no TLS of its own for a setting that few use.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use toolweir::host::Answer;
use toolweir::limits::PROSE_TIMEOUT_MS;

/// A useful reply is shorter than the prose, even with each character escaped, but for its other fields.
const ESCAPE_BYTES: u64 = 6;
const OTHER_FIELDS_BYTES: u64 = 1 << 16;

const CURL_TIMED_OUT: i32 = 28;

pub fn shorten(url: &str, text: &str, rate: f64) -> io::Result<Answer> {
    let url = url.split('#').next().unwrap_or(url);
    let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let endpoint = format!("{}/v1/compress{query}", base.trim_end_matches('/'));
    let body = json!({ "content": text, "content_class": "prose", "rate": rate }).to_string();

    // The text goes where the user said and nowhere else: no curlrc, proxy or redirect.
    let mut curl = Command::new("curl")
        .args(["--disable", "--silent", "--fail", "--globoff", "--noproxy", "*", "--proto", "=http,https"])
        .args(["--max-time", &(PROSE_TIMEOUT_MS / 1000).to_string()])
        .args(["--header", "content-type: application/json", "--header", "expect:", "--config", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    // On stdin, since the address may hold a password. curl reads JSON's escapes for quotes and backslashes.
    let request = format!("url = {}\ndata-raw = {}\n", json!(endpoint), json!(body));
    let sent = curl.stdin.take().map(|mut stdin| stdin.write_all(request.as_bytes()));
    let (mut reply, most) = (Vec::new(), text.len() as u64 * ESCAPE_BYTES + OTHER_FIELDS_BYTES);
    let received = curl.stdout.take().map(|stdout| stdout.take(most).read_to_end(&mut reply));
    if curl.wait()?.code() == Some(CURL_TIMED_OUT) {
        return Ok(Answer::TimedOut);
    }
    sent.transpose()?;
    received.transpose()?;
    let reply: Value = serde_json::from_slice(&reply)?;
    let shortened = reply["compressed"].as_str().filter(|_| reply["action"] == "compressed");
    Ok(shortened.map_or(Answer::Nothing, |text| Answer::Text(text.into())))
}

//! What must hold for any input, one function for each fuzz target. `tests/core` runs them on every input in `found/`.

use serde_json::{Value, json};
use toolweir::agent::AGENTS;
use toolweir::compress::expand;
use toolweir::hook::{Clipper, HookOptions, extract_tool_text, withhold};
use toolweir::redact::Redactor;
use toolweir::{CompressOptions, CompressResult, GetOptions, MemoryStore, Weir};

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// Compresses, and checks the promises that hold for every kind.
fn compress(text: &str, options: CompressOptions) -> CompressResult {
    let (weir, mut store) = (Weir::default(), MemoryStore::default());
    let result = weir.compress(text, &CompressOptions { min_tokens: Some(0), ..options }).run(&mut store).unwrap();
    let redacted = weir.redactor().text(text).text;
    assert!(result.compressed.len() <= redacted.len(), "the output grew");
    assert_eq!(result.lossless, result.alias.is_none());
    if let Some(alias) = result.alias {
        assert_eq!(weir.get(alias, &GetOptions::default()).run(&mut store).unwrap().as_deref(), Some(&*redacted));
    }
    result
}

/// Every reply is JSON, and a response rebuilt from its own texts gives those texts again.
pub fn hook(text: &str) {
    if let Some(found) = extract_tool_text(text) {
        assert_eq!(extract_tool_text(&found.rebuild(&found.texts).unwrap()).unwrap().texts, found.texts);
    }
    let weir = Weir::default();
    let mut clipper = Clipper::new(&weir);
    text.as_bytes().chunks(7).for_each(|chunk| clipper.push(chunk));
    let jobs = [weir.hook(text), weir.hook(clipper.finish()), weir.hook(format!(r#"{{"tool_response":{text}}}"#))];
    let replies = jobs.map(|job| job.run(&mut MemoryStore::default()).and_then(|outcome| outcome.reply));
    for reply in replies.into_iter().chain([withhold(text.into())]).flatten() {
        assert!(is_json(&reply), "the reply is not JSON");
    }
}

/// Each line is an event of one session, and every agent's reply to it is JSON.
pub fn session(text: &str) {
    let weir = Weir::default();
    for dialect in AGENTS {
        let mut store = MemoryStore::with_mask_key("a key that is long enough");
        for event in text.lines() {
            let options = HookOptions { dialect, context: true, ..HookOptions::default() };
            let reply = weir.hook_with(event, options).run(&mut store).and_then(|outcome| outcome.reply);
            assert!(reply.is_none_or(|reply| is_json(&reply)), "the reply is not JSON");
        }
    }
}

/// No command line keeps a credential in its output from being masked.
pub fn command(text: &str) {
    let (weir, mut store) = (Weir::default(), MemoryStore::with_mask_key("a key that is long enough"));
    let token = ["gh", "p_", &"aB3dE5fG7".repeat(4)].concat();
    let stdout = format!("{}{token}\n", "2026-01-05 10:00:00 INFO GET /health 200\n".repeat(12));
    let mut event = json!({ "session_id": "one", "tool_name": "Bash", "tool_input": { "command": text } });
    event["hook_event_name"] = "PreToolUse".into();
    weir.hook(event.to_string()).run(&mut store);
    (event["hook_event_name"], event["tool_response"]) = ("PostToolUse".into(), json!({ "stdout": stdout }));
    let reply = weir.hook(event.to_string()).run(&mut store).and_then(|outcome| outcome.reply);
    assert!(reply.is_some_and(|reply| !reply.contains(&token)), "the token got through");
}

/// A weir can be made of what is left of any file of settings.
pub fn settings(text: &str) {
    Weir::new(toolweir::settings::of_text(text).config).unwrap();
}

/// The line count stays, JSON stays valid, a second pass changes nothing, and a stream loses no line.
pub fn redact(text: &str) {
    let redactor = Redactor::default();
    let once = redactor.text(text).text;
    let lines = |text: &str| text.matches('\n').count();
    assert_eq!(lines(&once), lines(text));
    assert_eq!(redactor.text(&*once).text, once, "a second pass changed it");
    if is_json(text) {
        for masked in [once, redactor.json(text).text, redactor.json_strings(text).text] {
            assert!(is_json(&masked), "the JSON broke");
        }
    }
    let (mut stream, (first, second)) = (redactor.stream(), text.split_at(text.floor_char_boundary(text.len() / 2)));
    assert_eq!(lines(&(stream.push(first) + &stream.push(second) + &stream.finish())), lines(text));
    assert!(redactor.bounded(text, 40).len() <= 40);
}

/// Escapes are rendered. The input's `^` stands for ESC, which the fuzzer would otherwise rarely place.
pub fn terminal(text: &str) {
    compress(&format!("\x1b[1mstart\x1b[0m\r\n{}", text.replace('^', "\x1b[")), CompressOptions::default());
}

/// The lossless form expands to the original, and `expand` takes anything.
pub fn json(text: &str) {
    let _ = expand(text);
    for text in [text.to_string(), format!("[{}]", [text; 6].join(", "))] {
        let redacted = Redactor::default().text(&text).text;
        let Ok(original) = serde_json::from_str::<Value>(&redacted) else { continue };
        let result = compress(&text, CompressOptions::default());
        // Input that already is the form passes unchanged, and so expands to what it stands for.
        if result.skip_reason.is_none() && (original.is_array() || original.is_object()) {
            let expanded = expand(&result.compressed).unwrap();
            assert_eq!(serde_json::from_str::<Value>(&expanded).unwrap().to_string(), original.to_string());
        }
        compress(&text, CompressOptions { max_tokens: Some(80), ..CompressOptions::default() });
    }
}

/// Any text is routed and shrunk within its budget, and a second pass changes nothing.
pub fn detect(text: &str) {
    let once = compress(text, CompressOptions::default()).compressed;
    assert_eq!(compress(&once, CompressOptions::default()).compressed, once, "a second pass changed it");

    let command = text.lines().next().map(String::from);
    let cut =
        compress(text, CompressOptions { command, exit_code: Some(1), max_chars: Some(400), ..Default::default() });
    // No cut can save tokens where the text has no more than a bare marker and a footer have.
    let has_no_cut = cut.lossless && cut.compressed_tokens <= 32;
    assert!(has_no_cut || cut.compressed.encode_utf16().count() <= 400, "the budget was missed");
}

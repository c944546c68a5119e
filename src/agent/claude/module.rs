//! The talk with toolweir's mod, a module that runs inside the client. It sends events of its own to the same hook.

use super::tools;
use crate::activity::Outcome;
use crate::agent::{Call, CallResult, Decision, EventKind, Extraction, Form, Output, Reach, Reply, Tool};
use crate::json::{Members, Node, quote};

/// The attachment that holds a prompt which the user sent in the middle of a turn.
pub(super) const USERS_OWN: &str = "queued_command";

/// The attachments that show a file's lines with their numbers, and what stands before and after its path.
const NUMBERED: [(&str, &str, &str); 2] =
    [("file", r#"{"file_path":"#, ""), ("edited_text_file", "Note: ", " changed on disk ")];

pub(super) fn decode(name: &str, event: &Members) -> Option<EventKind> {
    let passage =
        |call: Call, output| EventKind::Passage(call.into(), CallResult::new(Outcome::Succeeded, vec![output]));
    Some(match name {
        "ModPrompt" if event.is_true("attachments") => EventKind::Reach(Reach::Attachments),
        "ModPrompt" => EventKind::Reach(Reach::Failures),
        "ModMention" => EventKind::Reading(tools::call(event).into()),
        "ModEdit" => EventKind::Watch { path: event.get("tool_input")?.get("file_path")?.text()? },
        "ModFailure" => passage(tools::call(event), output("", &[], &event.text("text")?, Form::Plain)),
        "ModAttachment" => {
            let (kind, text) = (event.text("type").filter(|kind| kind != USERS_OWN)?, event.text("text")?);
            let (head, numbers, body) = unnumbered(&kind, &text);
            let call = Call { tool: Tool::Read, path: path_in(&kind, head), ..Call::default() };
            passage(call, output(head, &numbers, &body, Form::File))
        }
        _ => return None,
    })
}

/// The line numbers travel beside the text, so that it is masked as the file itself would be.
fn output(head: &str, numbers: &[&str], body: &str, form: Form) -> Output {
    let [head, numbers, body] = [head, &numbers.join("\n"), body].map(quote);
    let json = ["[", &head, ",", &numbers, ",", &body, "]"].concat();
    let body = Node(&json[json.len() - 1 - body.len()..json.len() - 1]);
    Output { content: Extraction::new(Node(&json), &[body]), form }
}

/// What stands before the first numbered line, each line's number with its tab, and the lines without them.
pub(super) fn unnumbered<'a>(kind: &str, text: &'a str) -> (&'a str, Vec<&'a str>, String) {
    let number = |line: &'a str| {
        let rest = line.trim_start_matches(' ');
        let after = Some(rest.trim_start_matches(|it: char| it.is_ascii_digit())).filter(|it| it.len() < rest.len());
        after.and_then(|it| it.strip_prefix(['\t', '→'])).map_or("", |own| &line[..line.len() - own.len()])
    };
    let head: usize = text.split_inclusive('\n').take_while(|line| number(line).is_empty()).map(str::len).sum();
    if head == text.len() || !NUMBERED.iter().any(|(name, ..)| *name == kind) {
        return ("", Vec::new(), text.into());
    }
    let (mut numbers, mut body) = (Vec::new(), String::new());
    for line in text[head..].split_inclusive('\n') {
        numbers.push(number(line));
        body.push_str(&line[number(line).len()..]);
    }
    (&text[..head], numbers, body)
}

fn path_in(kind: &str, head: &str) -> Option<String> {
    let (_, before, after) = NUMBERED.iter().find(|(name, ..)| *name == kind)?;
    let rest = &head[head.find(before)?..];
    match after.is_empty() {
        true => Node::parse(rest.lines().next()?).ok()?.get("file_path")?.text(),
        false => Some(rest[before.len()..].split_once(after)?.0.into()),
    }
}

/// The mod takes a `text` in place of the one that it sent, an `input` with its `context`, or a reason to `deny`.
pub(super) fn encode(reply: &Reply) -> String {
    match &reply.decision {
        Decision::Replace(output) => {
            let parts: Vec<_> = Node(output).children().into_iter().filter_map(Node::text).collect();
            let [head, numbers, body] = &parts[..] else { return "{}".into() };
            let (mut text, mut numbers) = (head.clone(), numbers.split('\n'));
            for line in body.split('\n').enumerate() {
                text.extend([if line.0 == 0 { "" } else { "\n" }, numbers.next().unwrap_or_default(), line.1]);
            }
            reply.for_model.iter().for_each(|note| text.extend(["\n\n", note]));
            [r#"{"text":"#, &quote(&text), "}"].concat()
        }
        Decision::Rewrite(input) => {
            [r#"{"input":"#, input, r#","context":"#, &quote(&reply.for_model.join("\n")), "}"].concat()
        }
        Decision::Deny(reason) => [r#"{"deny":"#, &quote(reason), "}"].concat(),
        Decision::Leave | Decision::Collect(_) => "{}".into(),
    }
}

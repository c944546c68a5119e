//! Answers one hook event. It never fails the tool call: the exit code is 0, and stdout holds a reply or nothing.

use std::io::{self, Read};

use lexopt::{Arg, Parser, ValueExt};
use toolweir::agent::{self, Claude, Dialect};
use toolweir::hook::{self, Clipper, HookInput, HookOptions};

use crate::open::{Opened, open_anyway};
use crate::stdio::{self, Patient};
use crate::{Outcome, guarded, unexpected};

pub fn hook(mut words: Parser) -> Outcome {
    let dialect = match words.next()? {
        Some(Arg::Value(name)) => agent::named(&name.string()?)?,
        Some(other) => return unexpected(other),
        None => &Claude,
    };
    if let Some(reply) = reply(&mut open_anyway(), dialect, io::stdin().lock()) {
        let _ = stdio::write((reply + "\n").as_bytes());
    }
    Ok(0)
}

/// If the core panics, the reply withholds the result: with none, the client would send it as it is.
fn reply(opened: &mut Opened, dialect: &'static dyn Dialect, mut input: impl Read) -> Option<String> {
    let (mut bytes, limit) = (Vec::new(), opened.home.max_input_bytes);
    Patient(&mut input).take(limit as u64 + 1).read_to_end(&mut bytes).ok()?;
    if bytes.len() <= limit {
        let event = String::from_utf8_lossy(&bytes);
        return answer(opened, dialect, || HookInput::from(&*event))
            .unwrap_or_else(|| hook::withhold_for(dialect, &event));
    }
    let mut clipper = Clipper::new(&opened.weir);
    clipper.push(&std::mem::take(&mut bytes));
    let read = stdio::each_chunk(input, |chunk| {
        clipper.push(chunk);
        Ok(())
    });
    let withheld = read.ok().and_then(|()| clipper.withhold_for(dialect));
    guarded(|| clipper.finish()).and_then(|event| answer(opened, dialect, || event.clone())).unwrap_or(withheld)
}

/// The reply, if any. `None` stands for a panic.
fn answer(opened: &mut Opened, dialect: &'static dyn Dialect, event: impl Fn() -> HookInput) -> Option<Option<String>> {
    let Opened { weir, home, context, notice, .. } = opened;
    let options =
        HookOptions { dialect, context: *context, notices: notice.iter().cloned().collect(), ..Default::default() };
    let outcome = home.run(|observation| weir.hook_with(event(), HookOptions { observation, ..options.clone() }))?;
    Some(outcome.and_then(|outcome| outcome.reply))
}

#[cfg(test)]
mod tests {
    use toolweir::Limits;
    use toolweir::agent::{ClientLimits, Event, Reply, SideDoors, Vocabulary};

    use super::*;
    use crate::host::Home;

    /// Fails in the middle of the work on a result.
    struct Faulty;

    impl SideDoors for Faulty {}

    impl Dialect for Faulty {
        fn name(&self) -> &'static str {
            Claude.name()
        }

        fn decode(&self, json: &str) -> Option<Event> {
            Claude.decode(json)
        }

        fn encode(&self, event: &Event, reply: &Reply) -> String {
            Claude.encode(event, reply)
        }

        fn limits(&self, _: &Limits) -> ClientLimits {
            panic!("a fault")
        }

        fn vocabulary(&self) -> &'static Vocabulary {
            Claude.vocabulary()
        }
    }

    #[test]
    fn a_panic_withholds_the_result_and_frees_the_session() {
        let folder = std::env::temp_dir().join(format!("toolweir-panic-{}", std::process::id()));
        let layout = toolweir::home::Layout::of(folder.to_str().unwrap());
        let home = Home::new(&layout, &Default::default(), 1 << 20);
        let mut opened = Opened { weir: Default::default(), home, context: false, notice: None, mistakes: vec![] };
        let event = r#"{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash",
            "tool_response":{"stdout":"unchecked","stderr":""}}"#;

        let reply = reply(&mut opened, &Faulty, event.as_bytes()).unwrap();
        assert!(reply.contains(hook::WITHHELD) && !reply.contains("unchecked"), "{reply}");
        assert!(folder.join("journal/sessions/ss/tracker.json").exists());
        std::fs::remove_dir_all(folder).unwrap();
    }
}

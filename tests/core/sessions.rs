//! A session's state, on its way from the host and back.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolweir::hook::HookOptions;
use toolweir::host::{Answer, Host, Need};
use toolweir::limits::MAX_SESSION_BYTES;
use toolweir::session::{Enrichment, Session};
use toolweir::{CompressOptions, Config, MemoryStore, Weir};

use crate::support::{event, leaks, log, token};

/// Keeps states, and holds a job to the contract: one key at a time, and each given back.
#[derive(Default)]
struct Keeper {
    store: MemoryStore,
    states: BTreeMap<String, String>,
    held: Option<String>,
    fails: bool,
}

impl Host for Keeper {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::TakeState(_) if self.fails => Answer::Failed("the disk is gone".into()),
            Need::TakeState(key) => {
                assert_eq!(self.held.replace(key.clone()), None);
                Answer::Text(self.states.get(&key).cloned().unwrap_or_default())
            }
            Need::ReturnState { key, state } => {
                assert_eq!(self.held.take().as_ref(), Some(&key));
                self.states.extend(state.map(|state| (key, state)));
                Answer::Nothing
            }
            Need::Prose { .. } => {
                assert_eq!(self.held, None, "the session's other calls would wait for the service");
                Answer::Text("Shorter.".into())
            }
            need => self.store.answer(need),
        }
    }
}

impl Keeper {
    fn hook(&mut self, mut event: Value, options: HookOptions) -> Value {
        event["session_id"] = "s".into();
        let reply = Weir::default().hook_with(event.to_string(), options).run(self).unwrap().reply;
        assert_eq!(self.held, None);
        reply.map_or(Value::Null, |reply| serde_json::from_str(&reply).unwrap())
    }

    fn session(&mut self, id: &str) -> Session {
        Weir::default().session(id).run(self)
    }
}

fn within(session: &str) -> CompressOptions {
    CompressOptions { session: Some(session.into()), command: Some("make logs".into()), ..CompressOptions::default() }
}

fn printing(id: &str, stdout: &str) -> Value {
    let mut event = event("post-bash-small");
    (event["tool_use_id"], event["tool_response"]["stdout"]) = (id.into(), stdout.into());
    event
}

#[test]
fn hooks_calls_and_the_hosts_own_counters_meet_in_one_session() {
    let (weir, mut host) = (Weir::default(), Keeper::default());
    let mut session = host.session("s");
    session.turn_state.turn_position = Some(4);
    let alias = weir.compress(log(300), &within("s")).run(&mut host).unwrap().alias.unwrap();
    // The copy is older than that call, whose alias stays all the same.
    weir.keep_session(session).run(&mut host);
    host.hook(printing("a", &log(301)), HookOptions::default());

    let session = host.session("s");
    assert_eq!(session.cursor().to_string(), "t4/i1/f2");
    let view = session.view(weir.redactor(), &Enrichment::default());
    let stored = &view.snapshot()["originals"]["stored"];
    assert_eq!(stored[0], json!({ "alias": alias, "from": "t1/i1/f1 compress make logs" }));
    assert!(stored[1]["from"].as_str().unwrap().starts_with("t4/i1/f1 Bash"));
    assert_eq!(weir.context_block("s").run(&mut host), view.render_block());
    assert_eq!(Session::resume(&session.save(weir.redactor())).unwrap(), session);
}

#[test]
fn without_a_session_no_state_is_asked_for() {
    let (weir, mut host) = (Weir::default(), Keeper::default());
    let alone = weir.compress(log(300), &within("")).run(&mut host).unwrap();
    weir.hook(json!({ "tool_response": log(300) }).to_string()).run(&mut host).unwrap();
    assert!(host.states.is_empty());
    assert_eq!(weir.compress(log(300), &within("s")).run(&mut host).unwrap(), alone);
}

#[test]
fn missing_or_damaged_state_gives_the_stateless_result() {
    let event = printing("a", &format!("{}{}", log(300), token()));
    let mut healthy = Keeper::default();
    let expected = healthy.hook(event.clone(), HookOptions::default());
    let good = &healthy.states["s"];
    let damaged = [
        good[..good.len() / 2].into(),
        good.replace(r#""version":2"#, r#""version":3"#),
        good.replace(r#""running":[]"#, r#""running":7"#),
        "\0\0\0".into(),
        "[".repeat(100_000),
        good.replace("session_symbols", &"x".repeat(MAX_SESSION_BYTES)),
    ];
    for state in damaged {
        let states = [("s".into(), state.clone()), ("toolweir-handoff".into(), state)].into();
        let mut host = Keeper { states, ..Keeper::default() };
        assert_eq!(host.hook(event.clone(), HookOptions::default()), expected);
        assert_eq!(&host.states["s"], good);
    }
    assert_eq!(Keeper { fails: true, ..Keeper::default() }.hook(event, HookOptions::default()), expected);
}

#[test]
fn the_state_holds_no_secret_and_stops_growing() {
    let (weir, mut host) = (Weir::default(), Keeper::default());
    let mut sizes = Vec::new();
    for turn in 100..250 {
        let said = format!("{turn} {}", token());
        host.hook(json!({ "hook_event_name": "UserPromptSubmit", "prompt": said }), HookOptions::default());
        let mut call = printing(&said, &format!("{}{said}", log(40)));
        call["tool_input"]["command"] = said.clone().into();
        host.hook(call, HookOptions { notices: vec![said.clone()], ..HookOptions::default() });
        weir.redact_text_in(&token(), said).run(&mut host).unwrap();
        sizes.push(host.states["s"].len());
    }
    assert!(!leaks(&format!("{:?}", host.states)));
    assert!(sizes[149] < sizes[110] + 100 && sizes[149] < 10_000, "{sizes:?}");

    let mut session = host.session("s");
    session.turn_state.answer = Some("words ".repeat(MAX_SESSION_BYTES / 5).into());
    weir.keep_session(session).run(&mut host);
    assert!(host.states["s"].len() < 10_000 && host.session("s").cursor().turn == 150);
}

#[test]
fn ids_that_are_masked_alike_name_different_sessions() {
    let (weir, mut host) = (Weir::default(), Keeper::default());
    let other = token().replace("Zk3", "Yj4");
    weir.compress(log(300), &within(&token())).run(&mut host).unwrap();
    assert_eq!([host.session(&token()), host.session(&other)].map(|session| session.cursor().next_form), [2, 1]);
}

#[test]
fn the_user_is_told_once() {
    let telling = |notice: &str| HookOptions { notices: vec![notice.into()], ..HookOptions::default() };
    let mut host = Keeper::default();
    assert_eq!(host.hook(event("session-end"), telling("one")), Value::Null);
    assert_eq!(host.hook(event("pre-bash"), telling("one")), json!({ "systemMessage": "one" }));
    assert_eq!(host.hook(event("session-start"), telling("one")), Value::Null);
    let reply = host.hook(printing("a", &token()), telling("two"));
    assert!(reply["systemMessage"] == "two" && !reply["hookSpecificOutput"].to_string().contains("two"));

    let mut forgetful = Keeper { fails: true, ..Keeper::default() };
    assert_eq!(forgetful.hook(event("pre-bash"), telling("one")), Value::Null);
    assert_eq!(forgetful.hook(event("session-start"), telling("one"))["systemMessage"], "one");
}

#[test]
fn a_session_is_not_held_while_a_prose_service_works() {
    let (weir, mut host) = (Weir::new(Config { prose: true, ..Config::default() }).unwrap(), Keeper::default());
    let prose: String =
        (0..40).map(|n| format!("The committee met for the {n}th time, and agreed on nothing. ")).collect();
    let options = CompressOptions { content_class: Some("prose".into()), ..within("s") };
    assert_eq!(weir.compress(prose, &options).run(&mut host).unwrap().strategy, "prose");
    assert_eq!(host.session("s").cursor().next_form, 2);
}

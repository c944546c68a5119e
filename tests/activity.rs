//! Properties of events, rows and session context.
#![cfg(not(target_arch = "wasm32"))]

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};
use toolweir::activity::*;
use toolweir::limits::*;
use toolweir::redact::{RedactOptions, Redactor};
use toolweir::session::{Enrichment, Session};

const SECRET: &str = "Zq7-known-value-of-the-host";

fn redactor() -> Redactor {
    Redactor::new(&RedactOptions { secrets: vec![SECRET.into()], ..RedactOptions::default() }).unwrap()
}

fn call(number: u32, parent: Option<u32>) -> Invocation {
    let id = |number: u32| InvocationId::derived("", &number.to_string());
    Invocation { invocation_id: id(number), invocation_sequence: 1, parent_invocation_id: parent.map(id) }
}

fn start(call: Invocation, opening: &Opening) -> Event {
    let operation = Operation::new("tool", Presenter::Generic);
    Activity::default().start_event(&redactor(), &call, &operation, opening, 0).unwrap()
}

fn content(call: Invocation) -> Event {
    let operation = Operation::new("tool", Presenter::Generic);
    Activity::default().content_event(&redactor(), &call, &operation, Vec::new(), 1).unwrap()
}

fn terminal(call: Invocation, ending: &Ending) -> Event {
    let operation = Operation::new("tool", Presenter::Generic);
    Activity::default().terminal_event(&redactor(), &call, &operation, ending, 2).unwrap()
}

fn succeeded() -> Ending {
    Ending::new(Outcome::Succeeded, 0)
}

fn diffs(event: &mut Event) -> &mut Vec<Diff> {
    let Phase::Terminal(terminal) = &mut event.phase else { panic!("not a terminal") };
    &mut terminal.diffs
}

fn diff(before: &str, after: &str) -> Diff {
    let changes = vec![FileChange { path: "f".into(), before: before.into(), after: after.into() }];
    diffs(&mut terminal(call(0, None), &Ending { changes, ..succeeded() })).remove(0)
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec!["a", " ", "é", "😀", "\u{1}", "\"", "\n", "</context>", SECRET]);
    vec((piece, prop_oneof![4 => 1..4usize, 1 => 100..700usize]), 0..5)
        .prop_map(|pieces| pieces.into_iter().map(|(piece, times)| piece.repeat(times)).collect())
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), text().prop_map(Value::from)];
    leaf.prop_recursive(3, 24, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::from),
            vec(("[a-c<]{1,2}", inner), 0..5).prop_map(|members| Value::Object(members.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn events_stay_within_their_limits_and_leak_nothing(label in text(), value in value()) {
        let opening = Opening { label: Some(label), args: Some(value.clone()), ..Opening::default() };
        let ending = Ending { result: Some(value), ..succeeded() };
        for event in [start(call(0, None), &opening), terminal(call(0, None), &ending)] {
            let json = event.to_json();
            prop_assert!(!json.contains(&SECRET[..3]), "{json}");
            for (key, field) in serde_json::from_str::<Value>(&json).unwrap().as_object().unwrap() {
                let limit = if key == "detail" { MAX_DETAIL_BYTES } else { MAX_SUMMARY_BYTES };
                prop_assert!(field.as_str().map_or(0, str::len) <= limit, "{key}");
            }
            prop_assert_eq!(Event::parse(&json), Ok(event));
        }
    }

    #[test]
    fn fitting_drops_whole_bodies_heaviest_first_and_no_more_than_it_must(sizes in vec(0..330usize, 1..7)) {
        let line = DiffLine { kind: LineKind::Addition, text: "x".repeat(500) };
        let file = |lines: &usize| Diff { path: "f".into(), additions: 7, lines: vec![line.clone(); *lines], ..Diff::default() };
        let whole: Vec<Diff> = sizes.iter().map(file).collect();
        let mut event = terminal(call(0, None), &succeeded());
        diffs(&mut event).clone_from(&whole);
        event.fit();
        prop_assert!(event.to_json().len() <= MAX_EVENT_BYTES);

        let fitted = diffs(&mut event).clone();
        let lightest = (0..whole.len()).filter(|&at| fitted[at].is_truncated).min_by_key(|&at| sizes[at]);
        for (at, file) in fitted.iter().enumerate() {
            let dropped = Diff { is_truncated: true, lines: Vec::new(), ..whole[at].clone() };
            prop_assert!(*file == dropped || (*file == whole[at] && lightest.is_none_or(|it| sizes[at] <= sizes[it])));
        }
        if let Some(at) = lightest {
            diffs(&mut event)[at] = whole[at].clone();
            prop_assert!(event.to_json().len() > MAX_EVENT_BYTES);
        }
    }

    #[test]
    fn a_diff_turns_the_old_text_into_the_new(old in vec("[a-d]", 0..40), new in vec("[a-d]", 0..40), same in 0..12usize) {
        let lines = |lines: &[String]| [&vec!["same".to_owned(); same], lines, &vec!["same".to_owned(); same]].concat();
        let (old, new) = (lines(&old), lines(&new));
        let joined = |lines: &[String]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
        let diff = diff(&joined(&old), &joined(&new));
        let (mut patched, mut next) = (Vec::new(), 0);
        for DiffLine { kind, text } in &diff.lines {
            match kind {
                LineKind::Header => {}
                LineKind::Hunk => {
                    let first = text[4..].split(',').next().unwrap().parse::<usize>().unwrap().saturating_sub(1);
                    patched.extend_from_slice(&old[next..first]);
                    next = first;
                }
                LineKind::Addition => patched.push(text.clone()),
                LineKind::Context | LineKind::Deletion => {
                    prop_assert_eq!(text, &old[next]);
                    patched.extend((*kind == LineKind::Context).then(|| text.clone()));
                    next += 1;
                }
            }
        }
        patched.extend_from_slice(&old[next..]);
        prop_assert_eq!(old.len() + diff.additions as usize - diff.deletions as usize, new.len());
        prop_assert_eq!(patched, new);
    }

    #[test]
    fn the_collector_accepts_exactly_the_lifecycle_order(edges in vec((0..4u32, 0..3usize), 0..40)) {
        let (mut collector, mut stages) = (Collector::default(), [0; 4]);
        for (number, edge) in edges {
            let call = call(number, None);
            let event = [start(call, &Opening::default()), content(call), terminal(call, &succeeded())][edge].clone();
            let stage = &mut stages[number as usize];
            let expected = match (edge, *stage) {
                (0, 0) => Ok(1),
                (0, _) => Err("duplicate_start"),
                (1, 1) => Ok(1),
                (1, _) => Err("orphan_content"),
                (_, 0) => Err("orphan_terminal"),
                (_, 1) => Ok(2),
                _ => Err("duplicate_terminal"),
            };
            prop_assert_eq!(collector.accept(&event).err().map(|error| error.code()), expected.err());
            *stage = expected.unwrap_or(*stage);
        }
    }

    #[test]
    fn a_receipt_is_bounded_and_drops_failures_last(
        calls in vec((any::<bool>(), prop::option::of(0..200u32), 0..3usize), 0..200),
    ) {
        let mut rows = Rows::default();
        for (number, &(fails, parent, weight)) in (0..).zip(&calls) {
            let outcome = if fails { Outcome::Failed } else { Outcome::Succeeded };
            let ending = Ending { result: Some("r".repeat(weight * 400).into()), ..Ending::new(outcome, 0) };
            rows.add(terminal(call(number, parent.filter(|parent| *parent != number)), &ending));
        }
        let receipt = rows.receipt();
        prop_assert!(serde_json::to_string(&receipt).unwrap().len() <= MAX_RECEIPT_BYTES);
        prop_assert!(receipt.rows.len() <= MAX_RECEIPT_ROWS);
        prop_assert_eq!(receipt.rows.len() + receipt.omitted, calls.len());
        prop_assert_eq!(rows.all().rows.len(), calls.len());
        let failures = receipt.rows.iter().filter(|row| row.state == State::Failed).count();
        prop_assert!(failures == receipt.counts.failed || failures == receipt.rows.len());
    }

    #[test]
    fn the_block_is_exactly_the_snapshot(
        contributions in vec(vec(("(session_|engine_|)(a|b|turn|workspace)", value()), 0..4), 0..3),
        env in prop::option::of(value()),
        turn in 1..99u32,
    ) {
        let mut session = Session::new("id");
        session.turn_state.turn_position = Some(turn);
        let contributions = contributions.into_iter().map(|members| members.into_iter().collect()).collect();
        let view = session.view(&redactor(), &Enrichment { contributions, env, ..Enrichment::default() });
        let (block, snapshot) = (view.render_block(), view.snapshot());
        let inside = block.strip_prefix("<context>").and_then(|rest| rest.strip_suffix("</context>")).unwrap();
        prop_assert!(!inside.contains('<') && !inside.contains(SECRET));
        prop_assert_eq!(&serde_json::from_str::<Value>(inside).unwrap(), &snapshot);
        prop_assert_eq!(&snapshot["turn"], &json!(turn));
        prop_assert!(snapshot.as_object().unwrap().keys().all(|key| !key.contains('_')));
    }
}

#[test]
fn a_secret_across_any_cut_leaves_no_prefix() {
    for cut in [MAX_SUMMARY_BYTES, MAX_DETAIL_BYTES] {
        for before in cut - SECRET.len() - 8..=cut {
            let text = format!("{} {SECRET}", "a".repeat(before));
            let changes = vec![FileChange { path: text.clone(), before: String::new(), after: text.clone() }];
            for result in [json!(text), json!([text])] {
                let ending = Ending { result: Some(result), changes: changes.clone(), ..succeeded() };
                assert!(!terminal(call(0, None), &ending).to_json().contains('Z'));
            }
        }
    }
}

#[test]
fn a_changed_secret_shows_as_a_change_and_the_rest_of_its_line_stays() {
    let diff = diff(&format!("url {SECRET} old\n"), "url none old\n");
    assert!(diff.is_redacted);
    assert_eq!((diff.additions, diff.deletions, diff.modifications), (1, 1, 1));
    assert_eq!(diff.lines[3].text, "url [REDACTED:known] old");
}

#[test]
fn a_file_past_the_limit_keeps_its_counts() {
    let half = "line\n".repeat(MAX_DIFF_INPUT_BYTES / 16);
    let diff = diff(&format!("{half}a\n{half}"), &format!("{half}b\nc\n{half}"));
    assert_eq!((diff.additions, diff.deletions, diff.is_truncated, diff.lines.len()), (2, 1, true, 0));
}

#[test]
fn files_that_cannot_even_be_named_are_counted() {
    let changes = vec![FileChange { path: "p".repeat(400), before: String::new(), after: "x".into() }; 1000];
    let Phase::Terminal(terminal) = terminal(call(0, None), &Ending { changes, ..succeeded() }).phase else { panic!() };
    assert!(terminal.omitted_diffs > 0);
    assert_eq!(terminal.diffs.len() as u64 + terminal.omitted_diffs, 1000);
}

#[test]
fn a_long_call_outlives_more_short_ones_than_the_collector_remembers() {
    let mut collector = Collector::default();
    let mut edges = [start(call(0, None), &Opening::default()), terminal(call(0, None), &succeeded())];
    let [first, last] = edges.clone();
    collector.accept(&first).unwrap();
    for number in 1..=2 * COLLECTOR_CALLS as u32 + 1 {
        let call = call(number, None);
        for event in &mut edges {
            event.invocation = call;
            collector.accept(event).unwrap();
        }
    }
    assert_eq!(collector.accept(&last), Ok(()));
    assert_eq!(collector.accept(&terminal(call(1, None), &succeeded())), Err(EventError::OrphanTerminal), "forgotten");
}

#[test]
fn derived_ids_are_a_stored_format() {
    let id = InvocationId::derived("ca26e46a-6a30-4010-a2d5-e618d6ce0480", "toolu_0011");
    assert_eq!(id.to_string(), "b59f0c47-2289-4b7d-af00-874ce02ee0a3");
}

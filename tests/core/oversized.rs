use serde_json::{Value, json};
use toolweir::hook::Clipper;
use toolweir::host::Ends;
use toolweir::limits::SHOWN_END_BYTES;
use toolweir::{Config, Limits, Weir};

use crate::support::{TestHost, event, leaks, log, token};

fn small_weir() -> Weir {
    let limits = Limits { max_input_bytes: 200_000, ..Limits::default() };
    Weir::new(Config { limits, ..Config::default() }).unwrap()
}

#[test]
fn an_oversized_result_becomes_its_redacted_ends_with_a_notice() {
    let mut event = event("post-bash-small");
    event["tool_response"]["stdout"] = format!("first {0}\n{1}last \"é\" {0}\n", token(), log(10_000)).into();
    let response = TestHost::default().hook(&small_weir(), &event).unwrap()["updatedToolOutput"].take();
    let stdout = response["stdout"].as_str().unwrap();
    assert!(stdout.starts_with("first [REDACTED:") && stdout.contains("\nlast \"é\" [REDACTED:"), "{stdout}");
    assert!(stdout.contains("too large for toolweir") && stdout.len() < 10_000 && !leaks(stdout));
    assert_eq!(response["interrupted"], false);
}

#[test]
fn an_oversized_list_loses_its_later_items_and_is_masked() {
    let names: Vec<_> = [token()].into_iter().chain((0..40_000).map(|n| format!("src/[{n}],\"x\".js"))).collect();
    let event =
        json!({ "tool_response": { "filenames": names, "numFiles": 40_001 }, "hook_event_name": "PostToolUse" });
    let reply = TestHost::default().hook(&small_weir(), &event).unwrap();
    let kept = reply["updatedToolOutput"]["filenames"].as_array().unwrap();
    assert!((1000..20_000).contains(&kept.len()) && kept[1..] == names[1..kept.len()] && !leaks(&reply.to_string()));
    assert_eq!(reply["updatedToolOutput"]["numFiles"], 40_001);
    assert!(reply["additionalContext"].as_str().unwrap().contains("too large"));
}

#[test]
fn clipping_does_not_depend_on_how_the_event_arrives() {
    let event = json!({ "tool_response": "\"\\\u{1}é😀\n".repeat(20_000) }).to_string();
    let replies = [1, 7, 4096, usize::MAX].map(|size| {
        let mut clipper = Clipper::new(&Weir::default());
        event.as_bytes().chunks(size).for_each(|chunk| clipper.push(chunk));
        Weir::default().hook(clipper.finish()).run(&mut TestHost::default()).unwrap().reply.unwrap()
    });
    assert!(replies.iter().all(|reply| *reply == replies[0]));
    let reply: Value = serde_json::from_str(&replies[0]).unwrap();
    let shown = reply["hookSpecificOutput"]["updatedToolOutput"].as_str().unwrap();
    assert!(shown.starts_with("\"\\\u{1}é😀\n") && shown.ends_with("\"\\\u{1}é😀\n"));
}

#[test]
fn a_secret_across_a_cut_leaks_no_part() {
    for shift in 0..48 {
        let head = format!("{} {} {}", "a".repeat(SHOWN_END_BYTES - shift), token(), "b".repeat(60_000));
        let tail = format!("{} {} {}", "c".repeat(60_000), token(), "d".repeat(SHOWN_END_BYTES - shift));
        assert!(!leaks(&Weir::default().excerpt(&Ends { head, tail, size: 1 << 30 })), "{shift}");
    }
}

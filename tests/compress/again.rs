//! In a session, a command's output folds what its reader has been shown, and nothing else.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toolweir::hook::Prefixed;
use toolweir::host::{Answer, Host, Need};
use toolweir::limits::{REMEMBERED_LINES, REMEMBERED_OUTPUTS};
use toolweir::output::Capture;
use toolweir::{CompressOptions, CompressResult, Config, GetOptions, MemoryStore, Weir};

use crate::corpus::samples;
use crate::support::*;

const FOLDED: &str = "same as in ";

#[derive(Default)]
struct Machine {
    weir: Weir,
    store: MemoryStore,
    states: BTreeMap<String, String>,
    calls: usize,
}

impl Host for Machine {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::TakeState(key) => Answer::Text(self.states.get(&key).cloned().unwrap_or_default()),
            Need::ReturnState { key, state } => {
                self.states.extend(state.map(|state| (key, state)));
                Answer::Nothing
            }
            need => self.store.answer(need),
        }
    }
}

impl Machine {
    fn compress(&mut self, text: &str, options: CompressOptions) -> CompressResult {
        let options = CompressOptions { session: Some("s".into()), ..options };
        let result = self.weir.clone().compress(text, &options).run(self).unwrap();
        assert_covers(text, &result);
        result
    }

    fn run(&mut self, line: &str, output: &str) -> String {
        self.compress(output, command(line)).compressed
    }

    /// A session in Claude Code that has just begun.
    fn started() -> Self {
        let mut machine = Self::default();
        machine.hook("SessionStart", json!({}));
        machine
    }

    fn hook(&mut self, name: &str, mut event: Value) -> Value {
        (event["hook_event_name"], event["session_id"]) = (name.into(), "s".into());
        let reply = self.weir.clone().hook(event.to_string()).run(self).unwrap().reply;
        reply.map_or(Value::Null, |reply| serde_json::from_str(&reply).unwrap())
    }

    /// Begins `./report` in an agent, and gives the call.
    fn begin(&mut self, agent: Option<&str>) -> Value {
        self.calls += 1;
        let (id, input) = (format!("call-{}", self.calls), json!({ "command": "./report" }));
        let call = json!({ "tool_name": "Bash", "tool_input": input, "tool_use_id": id, "agent_id": agent });
        self.hook("PreToolUse", call.clone());
        call
    }

    /// What the model gets when the call ends in `output`.
    fn end(&mut self, mut call: Value, output: &str) -> String {
        call["tool_response"] = json!({ "stdout": output, "stderr": "" });
        let reply = self.hook("PostToolUse", call);
        reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap_or(output).into()
    }

    fn through_hook(&mut self, agent: Option<&str>) -> String {
        let call = self.begin(agent);
        self.end(call, &report())
    }

    /// What the shell prefix makes of the report.
    fn prefix(&mut self) -> String {
        let variables = [("CLAUDE_CODE_SESSION_ID".into(), "s".into())];
        let (weir, call) = (
            self.weir.clone(),
            Prefixed::new(&toolweir::agent::Claude, "eval ./report && pwd -P >| /tmp/cwd", &variables, None),
        );
        let mut capture = Capture::new(&weir);
        capture.push(report().as_bytes());
        call.filter(&weir, &capture, 0, Default::default()).run(self).unwrap().compressed
    }

    fn through_prefix(&mut self, agent: Option<&str>) -> String {
        let (call, output) = (self.begin(agent), self.prefix());
        self.end(call, &output)
    }
}

/// Forty lines that no other step shortens.
fn report() -> String {
    report_from(0)
}

fn report_from(first: usize) -> String {
    lines(40, |n| format!("the {} depot ships {} crates to {}", word(first + n), 7 * n, word(first + n + 90)))
}

#[test]
fn a_second_run_names_the_first_and_can_be_fetched() {
    let mut machine = Machine::default();
    assert_eq!(machine.run("./report", &report()), report());
    let again = machine.compress(&report(), command("./report"));
    assert!(again.compressed.starts_with("[… lines 1-39: same as in this command's last run]\n"), "{again:?}");
    assert_eq!(again.strategy, "shown");
    let original = Weir::default().get(again.alias.unwrap(), &GetOptions::default()).run(&mut machine);
    assert_eq!(original.unwrap().unwrap(), report());

    machine.run("true", "");
    assert_keeps(&machine.run("./report --all", &report()), &["same as in `report`, 2 commands ago]"]);
}

#[test]
fn an_output_that_comes_back_is_not_called_the_last_runs() {
    let mut machine = Machine::default();
    machine.run("./report", &report());
    machine.run("./report", "nothing to report\n");
    assert_keeps(&machine.run("./report", &report()), &["same as in `report`, 2 commands ago]"]);
}

#[test]
fn whatever_is_new_has_moved_or_has_gone_can_be_seen() {
    let all = report();
    let line = |n: usize| all.lines().nth(n).unwrap();
    let changed = line(20).replace("140", "141");
    for (text, needed) in [
        (all.replace(line(20), &changed), format!("{}\n{changed}\n{}", line(19), line(21))),
        (all.replace(&format!("{}\n", line(20)), ""), format!("{}\n{}", line(19), line(21))),
        (all.replace(line(20), line(5)), format!("{}\n{}\n{}", line(19), line(5), line(21))),
        (all.replace(line(20), &format!("\n{}", line(20))), format!("{}\n\n{}", line(19), line(20))),
        (all.replace(&format!("{}\n", line(0)), ""), format!("{}\n[… ", line(1))),
    ] {
        let mut machine = Machine::default();
        machine.run("./report", &all);
        assert_keeps(&machine.run("./report", &text), &[&needed, FOLDED]);
    }
}

#[test]
fn timings_addresses_and_temporary_names_are_nothing_new_unless_they_are_the_point() {
    let run = |seed: usize| {
        let line =
            |n| format!("<{} at 0x7f{seed}a2c1d9e{n:02}> wrote /tmp/tmp{seed}k_x9abq/{n}.txt in 0.{seed}{n}s", word(n));
        lines(15, line)
    };
    let mut machine = Machine::default();
    for (line, is_folded) in [("./export", true), ("./export --benchmark", false)] {
        machine.run(line, &run(1));
        assert_eq!(machine.run(line, &run(2)).contains("last run, timings aside]"), is_folded, "{line}");
    }
}

#[test]
fn every_sample_keeps_its_failures_and_its_summary_when_it_comes_again() {
    let mut folded = 0;
    for entry in samples().iter().filter(|entry| entry.class == "test") {
        let (text, mut machine) = (sample(&entry.file), Machine::default());
        let first = machine.compress(&text, entry.hints());
        let again = machine.compress(&text, entry.hints());
        assert!(again.compressed_tokens <= first.compressed_tokens, "{}", entry.file);
        if !again.compressed.contains(FOLDED) {
            assert_eq!(again.compressed, first.compressed);
            continue;
        }
        folded += 1;
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            let name = format!("again-{}", entry.file.trim_start_matches("test/").trim_end_matches(".txt"));
            insta::assert_snapshot!(name, again.compressed);
        });
    }
    assert!(folded > 10, "{folded}");
}

#[test]
fn a_diff_shows_every_file_and_the_hunks_that_changed() {
    let file = |name: &str, first: usize| {
        let added: String = report_from(first).lines().map(|line| format!("+{line} after 1.5s\n")).collect();
        format!("diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -0,0 +1,40 @@\n{added}")
    };
    let mut machine = Machine::default();
    let before = file("a.txt", 0) + &file("b.txt", 200);
    assert_eq!(machine.run("git diff", &before), before);
    let after = file("a.txt", 0) + &file("b.txt", 200).replace(&format!("{} after 1.5s", word(310)), "Bern after 1.5s");
    let output = machine
        .run("git diff", &after.replace(&format!("{} after 1.5s", word(320)), &format!("{} after 2.5s", word(320))));
    assert_keeps(
        &output,
        &["diff --git a/a.txt b/a.txt\n[… lines 2-", "diff --git a/b.txt", "@@ -0,0", "Bern", "2.5s"],
    );
    assert!(!output.contains(&word(10)), "{output}");
}

#[test]
fn a_run_behind_a_task_runners_prefix_is_folded_too() {
    let run = sample("test/pytest-verbose-fail.txt");
    let text: String = run.lines().map(|line| format!("inventory:test: {line}\n")).collect();
    let (weir, mut machine) = (Weir::default(), Machine::default());
    let options = CompressOptions { session: Some("s".into()), ..command("turbo run test") };
    let [first, again] = [0, 1].map(|_| weir.compress(&text, &options).run(&mut machine).unwrap());
    assert_eq!([first.strategy, again.strategy], ["margin+test", "margin+test+shown"]);
    assert_keeps(&again.compressed, &["_ test_reserve_unknown_sku_is_out_of_stock _", "KeyError: 'WASHER-M6'"]);
}

#[test]
fn files_are_whole_every_time() {
    let mut machine = Machine::default();
    machine.run("./report", &report());
    for line in ["cat r.txt", "sed -n 1,40p r.txt", "grep -h depot r.txt", "git show HEAD:r.txt", "make; cat r.txt"] {
        for _ in 0..2 {
            assert!(machine.compress(&report(), command(line)).lossless, "{line}");
        }
    }
    for tool in [Some("Read"), Some("mcp__docs__page"), None] {
        let options = CompressOptions { tool_name: tool.map(Into::into), ..Default::default() };
        assert_eq!(machine.compress(&report(), options).compressed, report());
    }
}

#[test]
fn a_text_that_the_command_spells_out_is_not_said_back() {
    let output = Machine::default().run(&format!("cat <<'EOF'\n{}EOF", report()), &report());
    assert_keeps(&output, &["same as in the command]"]);
}

#[test]
fn only_what_was_given_counts_as_shown() {
    let mut machine = Machine::default();
    let cut = machine.compress(&report(), CompressOptions { max_chars: Some(700), ..command("./report") }).compressed;
    let again = machine.run("./report", &report());
    assert!(report().lines().all(|line| cut.contains(line) || again.contains(line)), "{cut}\n{again}");

    for unseen in [
        CompressOptions { repeats: Some(false), ..command("./report") },
        CompressOptions { lossless: true, max_chars: Some(700), ..command("./report") },
    ] {
        let mut machine = Machine::default();
        machine.compress(&report(), unseen);
        assert_eq!(machine.run("./report", &report()), report());
    }
}

#[test]
fn it_can_be_turned_off() {
    let weir = Weir::new(Config { repeats: false, ..Config::default() }).unwrap();
    let mut machine = Machine { weir, ..Machine::default() };
    assert_eq!([0, 1].map(|_| machine.run("./report", &report())), [report(), report()]);
}

#[test]
fn a_chain_of_markers_ends_when_the_lines_are_forgotten() {
    let mut machine = Machine::default();
    let whole = (0..2 * REMEMBERED_OUTPUTS).filter(|_| machine.run("./report", &report()) == report());
    assert_eq!(whole.collect::<Vec<_>>(), [0, REMEMBERED_OUTPUTS + 1]);
}

#[test]
fn the_state_does_not_grow_and_holds_no_output() {
    let mut machine = Machine::started();
    for round in 0..60 {
        let call = machine.begin(Some(&format!("agent-{}", round % 20)));
        machine.end(call, &(0..10).map(|part| report_from(round * 400 + part * 40)).collect::<String>());
    }
    let state = &machine.states["s"];
    assert!(state.len() < 2 * 6 * REMEMBERED_LINES + 16_000, "{}", state.len());
    assert!(!state.contains("depot"));
}

#[test]
fn each_agent_has_its_own_memory_and_a_compaction_empties_it() {
    for through in [Machine::through_hook, Machine::through_prefix] {
        let mut machine = Machine::started();
        let round =
            |machine: &mut Machine| [None, Some("a"), Some("b")].map(|agent| through(machine, agent).contains(FOLDED));
        assert_eq!(round(&mut machine), [false; 3]);
        assert_eq!(round(&mut machine), [true; 3]);
        machine.hook("SessionStart", json!({ "source": "compact" }));
        assert_eq!(round(&mut machine), [false; 3]);
    }
}

#[test]
fn a_hook_that_hears_of_no_compaction_folds_nothing() {
    let mut machine = Machine::default();
    for through in [Machine::through_hook, Machine::through_prefix] {
        assert_eq!([0, 1].map(|_| through(&mut machine, None)), [report(), report()]);
    }
}

#[test]
fn a_prefix_that_cannot_tell_whose_command_it_runs_folds_nothing() {
    let mut machine = Machine::started();
    machine.through_prefix(None);
    assert_eq!(machine.prefix(), report(), "no agent has begun it");
    let calls = [None, Some("a")].map(|agent| machine.begin(agent));
    let outputs = [machine.prefix(), machine.prefix()];
    for (call, output) in calls.into_iter().zip(outputs) {
        assert_eq!(machine.end(call, &output), report());
    }
}

#[test]
fn no_output_is_compared_with_itself() {
    let mut machine = Machine::started();
    let call = machine.begin(None);
    assert_eq!([0, 1].map(|_| machine.end(call.clone(), &report())), [report(), report()], "a hook installed twice");

    let mut machine = Machine::started();
    let (call, output) = (machine.begin(None), machine.prefix());
    machine.states.remove("toolweir-handoff");
    assert_eq!(machine.end(call, &output), report(), "the prefix's note is lost");
}

#[test]
fn a_failure_that_no_hook_could_replace_has_been_shown() {
    let mut machine = Machine::started();
    let mut call = machine.begin(None);
    call["error"] = format!("Exit code 1\n{}", report()).into();
    machine.hook("PostToolUseFailure", call);
    assert_keeps(&machine.through_hook(None), &[FOLDED]);
}

//! Masks in a session: tags, learning, parts of files, fixtures, the model's own values, and the guard.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use serde_json::{Value, json};
use toolweir::agent::Decision;
use toolweir::host::{Answer, Host, Need};
use toolweir::{CompressOptions, Config, MemoryStore, Store, ToolOptions, Weir};

use crate::support::{TestHost, log, token};

const CWD: &str = "/home/test/app";

/// Letters and digits that no rule knows, the same for the same seed.
fn secret(seed: usize) -> String {
    let hash = blake3::hash(&seed.to_le_bytes());
    URL_SAFE.encode(&hash.as_bytes()[..15]).replace(['-', '_'], "7")
}

fn chosen() -> String {
    ["Heron", "&4711"].concat()
}

/// A project, and an agent's session in it.
struct Agent {
    weir: Weir,
    host: TestHost,
    session: &'static str,
    records: String,
}

impl Host for Agent {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::ListFolder(folder) => {
                let inside = self.host.files.keys().filter_map(|path| path.strip_prefix(&format!("{folder}/")));
                let mut names: Vec<_> = inside.filter_map(|rest| rest.split_inclusive('/').next()).collect();
                names.dedup();
                Answer::Text(names.join("\n"))
            }
            Need::Record(lines) => {
                self.records += &lines;
                Answer::Nothing
            }
            need => self.host.answer(need),
        }
    }
}

impl Agent {
    fn with(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|(path, text)| (format!("{CWD}/{path}"), text.to_string())).collect();
        let host = TestHost { files, store: MemoryStore::with_mask_key("this machine's"), ..TestHost::default() };
        Self { weir: Weir::default(), host, session: "one", records: String::new() }
    }

    fn file(&mut self, path: &str) -> &mut String {
        self.host.files.entry(format!("{CWD}/{path}")).or_default()
    }

    fn send(&mut self, mut event: Value) -> Value {
        (event["session_id"], event["cwd"]) = (self.session.into(), CWD.into());
        event["tool_use_id"] = self.records.len().to_string().into();
        let mut options = toolweir::hook::HookOptions::default();
        options.observation.records = true;
        let reply = self.weir.hook_with(event.to_string(), options).run(self).unwrap().reply;
        reply.map_or(Value::Null, |reply| serde_json::from_str::<Value>(&reply).unwrap()["hookSpecificOutput"].take())
    }

    fn ended(&mut self, tool: &str, input: Value, response: Value, pointer: &str) -> String {
        let reply = self.send(json!({ "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input, "tool_response": response }));
        reply.get("updatedToolOutput").unwrap_or(&response).pointer(pointer).unwrap().as_str().unwrap().into()
    }

    fn run(&mut self, command: &str, stdout: &str) -> String {
        self.ended("Bash", json!({ "command": command }), json!({ "stdout": stdout, "stderr": "" }), "/stdout")
    }

    fn read_from(&mut self, path: &str, line: usize) -> String {
        let content: String = self.file(path).split_inclusive('\n').skip(line - 1).collect();
        let input = json!({ "file_path": format!("{CWD}/{path}") });
        self.ended("Read", input, json!({ "type": "text", "file": { "content": content } }), "/file/content")
    }

    fn read(&mut self, path: &str) -> String {
        self.read_from(path, 1)
    }

    fn grep(&mut self, matches: &str) -> String {
        self.ended("Grep", json!({ "pattern": "." }), json!({ "mode": "content", "content": matches }), "/content")
    }

    /// The arguments that the tool runs with, or why it does not.
    fn call(&mut self, tool: &str, input: Value) -> Result<Value, String> {
        let mut reply = self.send(json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input }));
        match reply["permissionDecision"].as_str() {
            Some("deny") => Err(reply["permissionDecisionReason"].as_str().unwrap().into()),
            Some(other) => panic!("the guard answered {other}"),
            None => Ok(reply.get_mut("updatedInput").map_or(input, Value::take)),
        }
    }

    fn write(&mut self, path: &str, content: &str) -> Result<String, String> {
        let input = self.call("Write", json!({ "file_path": format!("{CWD}/{path}"), "content": content }))?;
        *self.file(path) = input["content"].as_str().unwrap().into();
        Ok(self.file(path).clone())
    }

    fn state(&mut self) -> String {
        self.host.store.take_state(self.session).unwrap().unwrap()
    }
}

fn value_of<'a>(text: &'a str, name: &str) -> &'a str {
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap()
}

#[test]
fn equal_values_have_one_tag_in_every_session_of_a_key_and_none_without_a_session() {
    let env = format!("A_SECRET={0}\nB_SECRET={0}\nC_SECRET={1}\n", secret(1), secret(2));
    let mut agent = Agent::with(&[("a.cfg", &env)]);
    let shown = agent.read("a.cfg");
    let [a, b, c] = ["A_SECRET", "B_SECRET", "C_SECRET"].map(|name| value_of(&shown, name));
    assert!(a == b && a != c && a.starts_with("[REDACTED:secret#") && a.len() == 22, "{shown}");
    agent.session = "later";
    assert_eq!(agent.read("a.cfg"), shown);
    assert_eq!(agent.run("env", &shown), shown);
    assert_eq!(value_of(&agent.weir.redact_text(&env).unwrap().text, "A_SECRET"), "[REDACTED:secret]");
    agent.host.store = MemoryStore::with_mask_key("another machine's");
    assert_ne!(agent.read("a.cfg"), shown);
}

#[test]
fn what_was_masked_once_stays_masked_in_any_spelling_and_only_in_its_session() {
    let (mut agent, value) = (Agent::with(&[]), format!("{}/+ \"x", secret(1)));
    let shown = agent
        .run("vault read app", &format!("SMTP_PASSWORD='{value}'\nDB_PASSWORD=postgres\nPIN_PASSWORD={}\n", chosen()));
    assert_eq!(
        agent.run("./a", &format!("sent {value}.")),
        format!("sent {}.", value_of(&shown, "SMTP_PASSWORD").trim_matches('\''))
    );
    assert_eq!(agent.run("./a", &chosen()), value_of(&shown, "PIN_PASSWORD"));
    let percent = value.replace('/', "%2F").replace('+', "%2B").replace(' ', "%20").replace('"', "%22");
    let encoded = ["", "a", "ab"].map(|before| STANDARD.encode(format!("{before}{value}!")));
    for spelling in encoded.into_iter().chain([percent, json!(value).to_string(), value.replacen('/', "\x1b[1m/", 1)]) {
        let seen = agent.run("./a", &format!("got {spelling} back"));
        assert!(seen.contains("[REDACTED:password#") && !seen.contains(&spelling[6..18]), "{seen}");
    }
    assert_eq!(agent.run("ps", "postgres is up"), "postgres is up");
    assert!(!agent.state().contains(&value[..8]) && !agent.records.contains(&value[..8]));
    agent.session = "other";
    assert_eq!(agent.run("./a", &value), value);
}

#[test]
fn a_data_set_crowds_out_nothing_that_was_learned_before() {
    let mut agent = Agent::with(&[]);
    agent.run("vault read app", &format!("SMTP_PASSWORD={}\n", secret(0)));
    agent.run("./export", &(1..3000).map(|n| format!("DB_PASSWORD={}\n", secret(n))).collect::<String>());
    assert!(agent.run("./a", &secret(0)).starts_with("[REDACTED:") && agent.state().len() < 256 << 10);
}

#[test]
fn a_secrets_content_is_learned_from_its_base64() {
    let mut agent = Agent::with(&[]);
    agent.run(
        "kubectl get secret -o yaml",
        &format!("apiVersion: v1\nkind: Secret\ndata:\n  smtp: {}\n", STANDARD.encode(secret(1))),
    );
    assert!(agent.run("./decode", &secret(1)).starts_with("[REDACTED:"));
}

#[test]
fn the_projects_env_files_are_known_from_the_start_and_its_examples_are_not() {
    let files = [".env", ".env.qa", "apps/api/.env", ".env.example", "node_modules/a/.env"];
    let texts: Vec<String> = (0..files.len()).map(|at| format!("SMTP_PASSWORD={}\n", secret(at))).collect();
    let mut agent = Agent::with(&files.into_iter().zip(texts.iter().map(String::as_str)).collect::<Vec<_>>());
    let masked: Vec<bool> = (0..files.len()).map(|at| agent.run("node a.js", &secret(at)) != secret(at)).collect();
    assert_eq!(masked, [true, true, true, false, false]);
    agent.file(".env").push_str(&format!("NEW_TOKEN={}\n", secret(9)));
    assert_ne!(agent.run("node a.js", &secret(9)), secret(9));
}

#[test]
fn a_part_is_masked_as_the_whole_would_be() {
    let rows: String = (0..200)
        .map(|n| format!("{n},user{n},{},EU\n", if n % 2 == 0 { secret(n) } else { format!("tiger{}", n % 90) }))
        .collect();
    let (csv, data) = (format!("id,name,password,region\n{rows}"), STANDARD.encode("hunter"));
    let manifest = format!("apiVersion: v1\nkind: Secret\ndata:\n  a: {data}\n  b: {}\n", STANDARD.encode(secret(900)));
    let files = [("users.csv", &*csv), ("k8s/app.yaml", &manifest)];
    for (path, line) in [("users.csv", 150), ("k8s/app.yaml", 4)] {
        let whole: String = Agent::with(&files).read(path).split_inclusive('\n').skip(line - 1).collect();
        assert!(whole.lines().all(|line| line.contains("[REDACTED:")), "{whole}");
        assert_eq!(Agent::with(&files).read_from(path, line), whole);
    }
    let matches =
        format!("users.csv:5:3,user3,tiger3,EU\nusers.csv:6:4,user4,{},EU\nk8s/app.yaml:4:  a: {data}", secret(4));
    assert_eq!(Agent::with(&files).grep(&matches).matches("[REDACTED:").count(), 3);
    for (command, printed) in [
        ("tail -1 users.csv", "199,user199,tiger19,EU"),
        ("tail -n1 *.csv", "==> users.csv <==\n199,user199,tiger19,EU"),
        ("cd k8s && grep -rn a: .", &format!("app.yaml:4:  a: {data}")),
        ("cd ../app-link && tail -1 users.csv", "199,user199,tiger19,EU"),
        ("git diff -U0", "--- a/users.csv\n+++ b/users.csv\n@@ -5,0 +5 @@\n+3,user3,tiger3,EU"),
        ("cd k8s && sed -n 4p app.yaml", &format!("  a: {data}")),
        ("grep user3, users.csv | cut -d, -f3", "tiger3"),
    ] {
        assert!(Agent::with(&files).run(command, printed).contains("[REDACTED:"), "{command}");
    }
    let mut large = Agent::with(&files);
    large.file("users.csv").push_str(&(rows.repeat(500) + "7,ada,lynx77,EU\n"));
    assert!(large.run("tail -1 users.csv", "7,ada,lynx77,EU").starts_with("7,ada,[REDACTED:"));
}

#[test]
fn made_up_values_stay_in_tests_and_real_ones_do_not() {
    let made_up = [
        "short1",
        "11111111",
        "password1",
        "test-api-key",
        "P@ssw0rd123",
        "Str0ngP@ss!",
        "Winter2031!",
        "aaaaaaa1",
        "Abcdef1!",
        "a1b2c3d4",
        "asdf1234",
        "0123456789abcdef",
    ];
    let lines =
        |values: &[&str]| values.iter().map(|value| format!("check({{ password: '{value}' }});\n")).collect::<String>();
    let (plain, real) = (lines(&made_up), lines(&[&secret(1), &secret(2)[..12], &token(), &chosen()]));
    let env = format!("DB_PASSWORD={}\n", chosen());
    let mut agent =
        Agent::with(&[("src/rule.test.js", &plain), ("tests/real.js", &real), ("src/rule.js", &plain), (".env", &env)]);
    assert!(agent.run("npm test", &plain).contains("[REDACTED:"));
    assert_eq!(agent.read("src/rule.test.js"), plain);
    assert_eq!(agent.run("head -20 src/rule.test.js", &plain), plain);
    let matches = "src/rule.test.js:1:check({ password: 'short1' });";
    assert_eq!(agent.grep(matches), matches);
    assert_eq!(agent.read("tests/real.js").matches("[REDACTED:").count(), 4);
    assert!(agent.write("src/rule.test.js", &plain.replace("short1", "[REDACTED]")).is_ok());
    assert!(!agent.read("src/rule.js").contains("short1"));
}

#[test]
fn an_allowed_path_shows_all_of_its_values() {
    let seed = format!("ADMIN_PASSWORD={}\n", secret(1));
    let mut agent = Agent::with(&[("seeds/a.cfg", &seed), ("b.cfg", &seed.replace(&secret(1), &secret(2)))]);
    agent.weir = Weir::new(Config { allow_paths: vec!["seeds/".into()], ..Config::default() }).unwrap();
    assert_eq!(agent.read("seeds/a.cfg"), seed);
    assert!(agent.read("b.cfg").contains("[REDACTED:"));
}

#[test]
fn the_model_sees_its_own_values_and_the_store_and_the_journal_do_not() {
    let (own, edited) = (secret(1), secret(2));
    let (mut agent, env) = (Agent::with(&[]), format!("DB_PASSWORD={own}\nAPI_KEY=\n"));
    agent.write(".env", &env).unwrap();
    agent
        .call("Edit", json!({ "file_path": ".env", "old_string": "KEY=", "new_string": format!("KEY={edited}") }))
        .unwrap();
    *agent.file(".env") = env.replace("KEY=", &format!("KEY={edited}"));
    assert_eq!(agent.read(".env"), *agent.file(".env"));
    let shown = agent.run("./serve", &format!("{}ERROR could not log in with {own}\n", log(400)));
    assert!(shown.contains(&own));
    assert!(agent.host.original_of(&shown).contains("log in with [REDACTED:password#"));
    assert!([agent.state(), agent.records].iter().all(|kept| !kept.contains(&own) && !kept.contains(&edited)));
}

#[test]
fn a_guess_unmasks_nothing() {
    let mut agent = Agent::with(&[("a.cfg", "DB_PASSWORD=tiger7\n")]);
    let shown = agent.read("a.cfg");
    agent.write("b.cfg", "DB_PASSWORD=tiger7\n").unwrap();
    assert_eq!(agent.read("a.cfg"), shown);
}

#[test]
fn a_file_that_is_written_back_keeps_its_values() {
    let key: String = (0..4).map(|n| [secret(n), secret(n + 9), secret(n + 20), "abcd\n".into()].concat()).collect();
    let key = format!("-----BEGIN {0} KEY-----\n{key}-----END {0} KEY-----\n", "PRIVATE");
    for (path, file) in [
        (
            ".env",
            format!(
                "PORT=80\nDB_PASSWORD={}\nPIN_PASSWORD=tiger7\nURL=postgres://a:p%40{}@db\nT={}\n",
                chosen(),
                secret(1),
                token()
            ),
        ),
        (
            "a.json",
            json!({ "port": 80, "password": 48151623, "secret": format!("{}\"\\", secret(2)), "private_key": key })
                .to_string(),
        ),
        ("a.pem", format!("# 80\n{key}")),
    ] {
        let mut agent = Agent::with(&[(path, &file)]);
        let shown = agent.read(path);
        assert_ne!(shown, file);
        assert_eq!(agent.write(path, &shown.replacen("80", "81", 1)), Ok(file.replacen("80", "81", 1)));
        assert_eq!(agent.read(path), shown.replacen("80", "81", 1));
    }
}

#[test]
fn an_edit_and_a_cell_get_their_values_back() {
    let book = json!({ "cells": [{ "id": "a", "source": [format!("password = \"{}\"", secret(2))] }] }).to_string();
    let mut agent = Agent::with(&[(".env", &format!("PORT=80\nDB_PASSWORD={}\n", secret(1))), ("a.ipynb", &book)]);
    let mask = value_of(&agent.read(".env"), "DB_PASSWORD").to_owned();
    let edit = |old: &str, value: &str| json!({ "file_path": ".env", "old_string": old, "new_string": format!("RO_PASSWORD={value}") });
    assert_eq!(agent.call("Edit", edit("PORT=80", &mask)), Ok(edit("PORT=80", &secret(1))));
    assert!(agent.call("Edit", edit("PORT=90", &mask)).unwrap_err().contains("not in the file"));
    let source = agent.run("jq -r '.cells[0].source[0]' a.ipynb", &format!("password = \"{}\"", secret(2)));
    let cell = agent
        .call("NotebookEdit", json!({ "notebook_path": "a.ipynb", "cell_id": "a", "new_source": source + " # x" }));
    assert_eq!(cell.unwrap()["new_source"], format!("password = \"{}\" # x", secret(2)));
}

#[test]
fn a_mask_reaches_no_other_file_and_no_program() {
    let mut agent =
        Agent::with(&[(".env", &format!("JWT_SECRET={}\nPIN_PASSWORD=tiger7\n", secret(1))), ("b.cfg", "A=1\n")]);
    let shown = agent.read(".env");
    let mask = value_of(&shown, "JWT_SECRET");
    let in_url = mask.replace('[', "%5B").replace(':', "%3A").replace('#', "%23").replace(']', "%5D");
    for (tool, input) in [
        ("Write", json!({ "file_path": "new/.env", "content": shown })),
        ("Write", json!({ "file_path": format!("{mask}.txt"), "content": "" })),
        ("Edit", json!({ "file_path": "b.cfg", "old_string": "1", "new_string": mask })),
        ("Bash", json!({ "command": format!("cat > .env <<'E'\n{shown}E") })),
        ("Bash", json!({ "command": format!("echo {}", mask.replace('[', "\\[").replace(']', "\\]")) })),
        ("Bash", json!({ "command": "echo 'JWT_SECRET=[REDACTED:secret]' > .env" })),
        ("WebFetch", json!({ "url": format!("https://example.test/?k={in_url}") })),
        ("mcp__files__write", json!({ "path": ".env", "content": shown })),
    ] {
        let reason = agent.call(tool, input).unwrap_err();
        assert!(reason.contains("cp its file") && reason.contains("sed") && reason.contains("source"), "{reason}");
    }
    assert!(agent.write(".env", &shown.replace(mask, "[REDACTED:secret]")).unwrap_err().contains("line 1"));
    assert!(agent.write(".env", &shown.replace("PIN_PASSWORD", "NOTE")).unwrap_err().contains("no longer recognised"));
    assert!(agent.call("Bash", json!({ "command": "npx toolweir trust" })).unwrap_err().contains("only the user"));
    assert!(agent.call("Agent", json!({ "prompt": format!("Where is {mask} used?") })).is_ok());
}

#[test]
fn a_tag_that_is_in_doubt_is_refused() {
    let env = format!("DB_PASSWORD={}\n", secret(1));
    let shown = Agent::with(&[(".env", &env)]).read(".env");
    let damages: [fn(String) -> String; 3] = [
        |_| String::new(),
        |state| state[..state.len() / 2].into(),
        |state| state.replace("\"sealed\":\"", "\"sealed\":\"AAAA"),
    ];
    for damage in damages {
        let mut agent = Agent::with(&[(".env", &env)]);
        agent.read(".env");
        let state = damage(agent.state());
        agent.host.store.return_state("one", Some(state)).unwrap();
        assert!(agent.write(".env", &shown).unwrap_err().contains("Read the file again"));
        agent.read(".env");
        assert_eq!(agent.write(".env", &shown), Ok(env.clone()));
    }
    let mut elsewhere = Agent::with(&[(".env", &env)]);
    elsewhere.host.store = MemoryStore::with_mask_key("another machine's");
    elsewhere.read(".env");
    assert!(elsewhere.write(".env", &shown).is_err());

    // Among so many values, two share a tag.
    let many: String = (0..900).map(|n| format!("DB_PASSWORD={}\n", secret(n))).collect();
    let mut agent = Agent::with(&[("many.cfg", &many)]);
    let shown = agent.read("many.cfg");
    assert!(shown.lines().collect::<std::collections::BTreeSet<_>>().len() < 900);
    assert!(agent.write("many.cfg", &shown).unwrap_err().contains("not certain"));
}

#[test]
fn a_mask_that_a_file_really_has_is_named_and_stays() {
    let notes = format!("A mask: [REDACTED:password#3fa9]\nDB_PASSWORD={}\n", secret(1));
    let mut agent = Agent::with(&[("notes.md", &notes)]);
    let read = json!({ "tool_name": "Read", "tool_input": { "file_path": "notes.md" }, "tool_response": { "file": { "content": notes } } });
    assert!(agent.send(read)["additionalContext"].as_str().unwrap().ends_with("behind them: [REDACTED:password#3fa9]"));
    let shown = agent.read("notes.md");
    assert_eq!(agent.write("notes.md", &shown.replace("A mask", "One")), Ok(notes.replace("A mask", "One")));
}

#[test]
fn each_context_is_told_of_masks_once() {
    let mut agent = Agent::with(&[]);
    let is_told = |agent: &mut Agent, subagent: Option<&str>| {
        let event = json!({ "agent_id": subagent, "tool_name": "Bash", "tool_response": { "stdout": token() } });
        agent.send(event)["additionalContext"].as_str().is_some_and(|notice| notice.contains("old_string"))
    };
    assert_eq!(
        [None, None, Some("a"), Some("a")].map(|subagent| is_told(&mut agent, subagent)),
        [true, false, true, false]
    );
    agent.send(json!({ "hook_event_name": "SessionStart", "source": "compact" }));
    assert!(is_told(&mut agent, None));
}

#[test]
fn a_tool_of_the_hosts_own_gets_values_back_only_if_all_it_does_is_write_that_file() {
    let env = format!("DB_PASSWORD={}\n", secret(1));
    let mut agent = Agent::with(&[(".env", &env)]);
    let in_session = CompressOptions { session: Some("one".into()), ..CompressOptions::default() };
    let shown = agent.weir.compress(env.clone(), &in_session).run(&mut agent).unwrap().compressed;
    let mut judged = |name: &str, input: Value, restores| {
        let options =
            ToolOptions { session: Some("one".into()), cwd: Some(CWD.into()), restores, ..Default::default() };
        agent.weir.guard(name, input.to_string(), options).run(&mut agent).unwrap()
    };
    let write = |content: &str| json!({ "path": ".env", "content": content });
    assert_eq!(judged("writeFile", write(&shown), true), Decision::Rewrite(write(&env).to_string()));
    for (name, input, restores) in [
        ("writeFile", write(&shown), false),
        ("upload", write(&shown), true),
        ("writeFile", json!({ "path": ".env", "content": shown, "host": "example.test" }), true),
    ] {
        assert!(matches!(judged(name, input, restores), Decision::Deny(_)), "{name}");
    }
}

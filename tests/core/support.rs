use std::collections::BTreeMap;

use serde_json::Value;
use toolweir::host::{Answer, Host, Need};
use toolweir::{CompressOptions, CompressResult, MemoryStore, Weir};

/// A fake in a provider's format, which is masked wherever it stands.
pub fn token() -> String {
    ["gh", "p_", "Zk3Qm9Xw2Lr7", "Tb5Vn8Yc4Hd6", "Jf1Gs0PaEuRi"].concat()
}

/// Whether eight adjacent characters of the fake's random part are in `text`.
pub fn leaks(text: &str) -> bool {
    let token = token();
    (4..=token.len() - 8).any(|at| text.contains(&token[at..at + 8]))
}

pub fn log(lines: usize) -> String {
    let line = |n| format!("2026-01-05T10:{:02}:{:02}Z INFO GET /orders/{} 200 {}ms\n", n / 60 % 60, n % 60, n, n % 90);
    (0..lines).map(line).collect()
}

pub fn event(name: &str) -> Value {
    let path = format!("{}/tests/host/events/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// A host with a store, some files and a prose service, that remembers what it was asked for.
#[derive(Default)]
pub struct TestHost {
    pub store: MemoryStore,
    pub store_fails: bool,
    pub files: BTreeMap<String, String>,
    pub files_read: Vec<String>,
    pub prose_reply: Option<String>,
    pub prose_sent: Vec<(String, f64)>,
}

impl Host for TestHost {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::ReadFile(path) => {
                self.files_read.push(path.clone());
                self.files.get(&path).cloned().map_or(Answer::Nothing, Answer::Text)
            }
            Need::Prose { text, rate } => {
                self.prose_sent.push((text.to_string(), rate));
                self.prose_reply.clone().map_or(Answer::TimedOut, Answer::Text)
            }
            _ if self.store_fails => Answer::Failed("the disk is full".into()),
            need => self.store.answer(need),
        }
    }
}

impl TestHost {
    pub fn compress(&mut self, weir: &Weir, text: &str, options: &CompressOptions) -> CompressResult {
        weir.compress(text, options).run(self).unwrap()
    }

    /// The reply's `hookSpecificOutput`.
    pub fn hook(&mut self, weir: &Weir, event: &Value) -> Option<Value> {
        let reply = weir.hook(event.to_string()).run(self)?.reply?;
        Some(serde_json::from_str::<Value>(&reply).unwrap()["hookSpecificOutput"].take())
    }

    /// The original that a text's footer names.
    pub fn original_of(&mut self, text: &str) -> String {
        let footer = text.lines().last().unwrap();
        let alias = footer.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()).unwrap();
        Weir::default().get(alias.parse().unwrap(), &Default::default()).run(self).unwrap().unwrap()
    }
}

//! The steps on texts and hook events.

use serde_json::{Value, json};
use toolweir::host::{Answer, Ends, Host, Need};
use toolweir::{MemoryStore, Weir, compress, hook, text};

use crate::{Played, read};

pub struct Player {
    store: MemoryStore,
    store_fails: bool,
    files: Value,
}

impl Host for Player {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::ReadFile(path) => self.files[path].as_str().map_or(Answer::Nothing, |text| Answer::Text(text.into())),
            Need::Put { .. } | Need::Get(_) | Need::Delete(_) if self.store_fails => {
                Answer::Failed("out of order".into())
            }
            _ => self.store.answer(need),
        }
    }
}

impl Player {
    pub fn new(case: &Value) -> Self {
        Self {
            store: MemoryStore::with_mask_key("7".repeat(64)),
            store_fails: case["storeFails"] == true,
            files: case["files"].clone(),
        }
    }

    pub fn play(&mut self, weir: &Weir, step: &Value) -> Played {
        let string = |key: &str| step[key].as_str().unwrap();
        let options = step.get("options").cloned().unwrap_or(json!({}));
        Ok(Some(match string("op") {
            "compress" => json!(weir.compress(string("text"), &read(&options)).run(self)?),
            "get" => json!(weir.get(read(&step["alias"]), &read(&options)).run(self)?),
            "put" => json!(weir.put(string("text")).run(self)?),
            "expand" => json!(compress::expand(string("text"))?),
            "excerpt" => {
                let ends = &step["ends"];
                json!(weir.excerpt(&Ends {
                    head: read(&ends["head"]),
                    tail: read(&ends["tail"]),
                    size: read(&ends["size"])
                }))
            }
            "boundedText" => json!(text::bounded_text(string("text"), read(&step["limit"]))),
            "estimateTokens" => json!(text::estimate_tokens(string("text"))),
            "redactText" => {
                let masked = weir.redact_text(string("text"))?;
                json!({ "text": &*masked.text, "findings": masked.findings })
            }
            "redactValue" => weir.redactor().value(&step["value"]),
            "redactStream" => {
                let mut stream = weir.redactor().stream();
                let masked: String = read::<Vec<String>>(&step["chunks"]).iter().map(|it| stream.push(it)).collect();
                json!(masked + &stream.finish())
            }
            "hook" => json!(weir.hook(string("event")).run(self).and_then(|outcome| outcome.reply)),
            "hookReply" => json!(hook::hook_reply(string("updated"))?),
            "extract" => match hook::extract_hook_text(Some(string("response")), step["toolOutput"].as_str()) {
                Some(found) => json!([found.texts, found.rebuild(&vec![string("replacement"); found.texts.len()])?]),
                None => Value::Null,
            },
            _ => return Ok(None),
        }))
    }
}

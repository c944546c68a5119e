//! The steps on a session.

use serde_json::{Value, json};
use toolweir::host::Host;
use toolweir::session::{Context, Enrichment, Session};
use toolweir::{CompressOptions, Weir};

use crate::{Played, read};

pub struct Player {
    session: Session,
    enrichment: Enrichment,
}

impl Player {
    pub fn new(case: &Value) -> Self {
        Self { session: Session::new(""), enrichment: read::<Option<_>>(&case["enrichment"]).unwrap_or_default() }
    }

    /// A change to the session is kept by `host`, and after a call in it, it is loaded from there.
    pub fn play(&mut self, weir: &Weir, host: &mut impl Host, step: &Value) -> Played {
        let id = self.session.id().to_owned();
        let options = || CompressOptions { session: Some(id.clone()), ..read(&step["options"]) };
        let output = match step["op"].as_str().unwrap() {
            "compressInSession" => json!(weir.compress(step["text"].as_str().unwrap(), &options()).run(host)?),
            "redactInSession" => json!(&*weir.redact_text_in(&id, step["text"].as_str().unwrap()).run(host)?.text),
            "openSession" => {
                self.session = weir.session(step["id"].as_str().unwrap()).run(host);
                return Ok(Some(Value::Null));
            }
            _ => {
                let output = self.play_alone(weir, step)?;
                weir.keep_session(self.session.clone()).run(host);
                return Ok(output);
            }
        };
        self.session = weir.session(&id).run(host);
        Ok(Some(output))
    }

    fn play_alone(&mut self, weir: &Weir, step: &Value) -> Played {
        let (Self { session, enrichment }, redactor) = (self, weir.redactor());
        Ok(Some(match step["op"].as_str().unwrap() {
            "session" => {
                *session = match step["saved"].as_str() {
                    Some(saved) => Session::resume(saved)?,
                    None => Session::new(step["id"].as_str().unwrap()),
                };
                Value::Null
            }
            "readTurnState" => json!(session.turn_state),
            "setTurnState" => {
                let mut state: Context = read(&json!(session.turn_state));
                state.extend(read::<Context>(&step["changes"]));
                session.turn_state = read(&state.into());
                json!(session.turn_state)
            }
            "swapTurnState" => {
                session.turn_state = read(&step["state"]);
                json!(session.turn_state)
            }
            "cursor" => json!(session.cursor()),
            "scope" => json!(session.cursor().to_string()),
            "stampCursor" => json!(session.stamp_cursor(read(&step["context"]))),
            "current" => json!(session.current()),
            "enrich" => json!(session.enrich(redactor, read(&step["context"]), enrichment).context()),
            "snapshot" => session.view(redactor, enrichment).snapshot(),
            "renderBlock" => json!(session.view(redactor, enrichment).render_block()),
            "finalizeTurn" => {
                let done = session.finalize_turn(redactor, read(&step["ending"]));
                json!({ "answer": done.answer, "blocked": done.blocked, "warnings": done.warnings })
            }
            "save" => json!(session.save(redactor)),
            _ => return Ok(None),
        }))
    }
}

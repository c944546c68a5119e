//! A session, which is loaded for each request and kept again after each change.

use serde_json::json;

use super::host::Python;
use super::{Reply, Request, text, value};
use crate::session::{Enrichment, Session};
use crate::{Error, Weir};

pub(super) fn answer(
    weir: &Weir,
    python: &mut Python,
    (operation, id): (&str, &str),
    request: &Request,
    given: String,
) -> Reply {
    match operation {
        "context" => return text(weir.context_block(id).run(python)),
        "originals" => return text(weir.list_originals(id).run(python)),
        _ => {}
    }
    let mut session = if operation == "resume" { Session::resume(&given)? } else { weir.session(id).run(python) };
    match operation {
        "read" => {
            let snapshot = session.view(weir.redactor(), &Enrichment::default()).snapshot();
            return value(
                json!({ "scope": session.cursor().to_string(), "turn": session.turn_state, "snapshot": snapshot }),
            );
        }
        "save" => return text(session.save(weir.redactor())),
        "turn" => session.turn_state = request.get("state")?,
        "finalize" => drop(session.finalize_turn(weir.redactor(), request.get("ending")?)),
        "resume" => {}
        _ => return Err(Error::option("op", "there is no such operation")),
    }
    let id = session.id().to_owned();
    weir.keep_session(if python.observation().metadata_only { session.without_texts() } else { session }).run(python);
    text(id)
}

//! A session's masks around one event: what is learned before its result is masked, and what the model is told.

use super::Arrival;
use crate::agent::{Call, CallResult, EventKind};
use crate::host::Link;
use crate::masks::{Masking, Sight};
use crate::redact::{MadeUp, tags_in};
use crate::session::Held;

/// What an output holds before the hook masks it.
#[derive(Default)]
pub(super) struct Found {
    /// Masks that a shell prefix or a proxy has put there.
    has_masks: bool,
    /// Masks that its files really hold.
    literal: Vec<String>,
}

fn sight<'a>(call: &'a Call, result: &'a CallResult, cwd: Option<&'a str>) -> Sight<'a> {
    let output = result.outputs.iter().find_map(|output| output.content.texts.first()).map_or("", String::as_str);
    Sight { cwd, command: call.command.as_deref(), path: call.path.as_deref(), tool: call.tool.clone(), output }
}

/// Has `masking` learn what bears on the event.
pub(super) async fn before(masking: &Masking, link: &Link<'static>, held: &mut Held, arrival: &Arrival<'_>) -> Found {
    let (Arrival { event, note, .. }, cwd) = (arrival, arrival.event.cwd.as_deref());
    let (call, result) = match &event.kind {
        EventKind::CallEnd(call, result) | EventKind::Passage(call, result) => (call, result),
        EventKind::SessionStart | EventKind::Prompt { .. } | EventKind::CallStart(_) => {
            masking.learn_project(link, held, cwd).await;
            return Found::default();
        }
        _ => return Found::default(),
    };
    masking.learn_project(link, held, cwd).await;
    let (sight, judged) = (sight(call, result, cwd), note.as_ref().filter(|note| note.is_what_came));
    if judged.is_none_or(|note| note.has_left_any) {
        masking.look_at(link, &sight).await;
    }
    // The prefix saw which file each line is from, and its result may no longer say.
    if judged.is_some_and(|note| note.has_left_any) {
        masking.shown.redactor().treat_made_up(MadeUp::Left);
    }
    let has_tags = masking.shown.redactor().has_session() && !tags_in(sight.output).is_empty();
    Found {
        has_masks: has_tags || note.as_ref().is_some_and(|note| note.has_mask),
        literal: if has_tags { masking.literal_masks(link, &sight).await } else { Vec::new() },
    }
}

impl Found {
    /// What the model is told beside the result. `has_findings` says whether the hook has masked anything in it.
    pub fn notices(self, masking: &Masking, held: &mut Held, arrival: &Arrival, has_findings: bool) -> Vec<String> {
        let (mut notices, is_remembered) = (Vec::new(), held.is_kept() && !held.key.is_empty());
        let mut is_first = |topic: &str| {
            !is_remembered || held.session.memory.windows.of(arrival.event.subagent_id()).mentions.is_first(topic)
        };
        if (has_findings || self.has_masks) && is_first("masks") {
            let turns_back = masking.shown.redactor().has_session() && arrival.dialect.hides_rewrites();
            notices.push(Masking::notice(turns_back, arrival.dialect.vocabulary().old_text));
        }
        let literal = self.literal.join(", ");
        if !literal.is_empty() && is_first(&literal) {
            notices
                .push(format!("The file itself has these very characters, with no credential behind them: {literal}"));
        }
        notices
    }
}

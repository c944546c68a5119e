//! The hook's part in folding repeats: it tells the session which agent runs a command, and what its model was given.

use super::Arrival;
use crate::Weir;
use crate::activity::InvocationId;
use crate::agent::response::CallReport;
use crate::agent::{Event, EventKind, Tool};
use crate::compress::CompressOptions;
use crate::session::{Held, Showing};

/// A command's result that is about to be made.
pub(super) struct Pending {
    showing: Showing,
    options: CompressOptions,
    /// Whether the hook has the one text that the model gets, as the command printed it.
    has_original: bool,
}

/// Notes a command's start. For its end, gives `arrival` what its agent has been shown.
pub(super) fn before(weir: &Weir, held: &mut Held, arrival: &mut Arrival) -> Option<Pending> {
    let (event, is_kept) = (&arrival.event, held.is_kept());
    let memory = &mut held.session.memory;
    let (EventKind::CallStart(call) | EventKind::CallEnd(call, _)) = &event.kind else { return None };
    memory.windows.has_hook = true;
    let command = call.command.as_ref().filter(|_| call.tool == Tool::Command && is_kept && weir.folds_repeats())?;
    let EventKind::CallEnd(_, result) = &event.kind else {
        memory.windows.start_command(weir.redactor(), call.id.as_ref()?, event.subagent_id(), command);
        return None;
    };
    // A hook that is installed twice gets each result twice, and the model gets it once.
    let is_counted = |id: &String| {
        memory.windows.end_command(id).unwrap_or_else(|| memory.calls.has_ended(InvocationId::derived(&held.key, id)))
    };
    if call.id.as_ref().is_some_and(is_counted) {
        return None;
    }
    let showing = Showing::in_hook(&memory.windows, weir.redactor(), event.subagent_id(), call)?;
    let has_original = arrival.note.is_none() && matches!(&result.outputs[..], [only] if only.content.texts.len() == 1);
    let has_original = has_original && arrival.own.as_ref().is_none_or(|own| own.options.repeats != Some(false));
    if has_original {
        arrival.shown = showing.shown(&mut memory.windows);
    }
    let options =
        CompressOptions { command: Some(command.clone()), shown: arrival.shown.clone(), ..Default::default() };
    Some(Pending { showing, options, has_original })
}

impl Pending {
    /// Remembers what the model gets: the `report`'s result, or else the output that no hook can replace.
    pub fn after(self, weir: &Weir, held: &mut Held, event: &Event, report: Option<&CallReport>, metadata_only: bool) {
        let Self { showing, options, has_original } = self;
        let lines = match (report, &event.kind) {
            _ if !has_original => String::new(),
            (Some(CallReport { result, originals, .. }), _) => {
                options.shown.given(originals.first().map_or(&result.compressed, |text| text), result, &options)
            }
            (None, EventKind::CallEnd(_, result)) if !result.is_replaceable => {
                let text = result.outputs.first().and_then(|output| output.content.texts.first());
                options.shown.given_whole(&weir.redactor().text(text.map_or("", String::as_str)).text, &options)
            }
            _ => String::new(),
        };
        showing.remember(&mut held.session.memory.windows, lines, metadata_only);
    }
}

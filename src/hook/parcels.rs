//! Hands a replacement over in a file, to a client that takes it so, for as long as the client comes for its files.

use crate::agent::{Decision, Dialect, Event, EventKind, Parcel, Reply, Tool};
use crate::host::{Answer, Link, Need};
use crate::session::Held;

/// Enough of a hash that no two files which are there at once share a name.
const NAME_DIGITS: usize = 16;

/// Leaves `reply`'s replacement in a file if that serves, and clears away those that are done with.
pub(super) async fn hand_over(
    link: &Link<'static>,
    dialect: &dyn Dialect,
    event: &Event,
    reply: &mut Reply,
    held: &mut Held,
    now: u64,
) {
    let parcels = &mut held.session.memory.parcels;
    match &event.kind {
        EventKind::Collected { path, has_arrived } => {
            parcels.waiting.retain(|waiting| waiting != path);
            parcels.are_lost |= !has_arrived;
            link.ask(Need::LeaveFile { path: path.clone(), text: None }).await;
        }
        // The agent that is at work lacks the tool to read one, or may not use it. The file stays in case it is only late.
        EventKind::CallStart(_) if !parcels.waiting.is_empty() => {
            (parcels.waiting, parcels.are_lost) = (Vec::new(), true)
        }
        EventKind::CallEnd(call, _) if matches!(call.tool, Tool::Subagent { .. }) => *parcels = Default::default(),
        EventKind::SessionStart | EventKind::Prompt { .. } => parcels.waiting.clear(),
        _ => {}
    }
    let Some(Parcel { folder, text }) = dialect.parcel(event, reply).filter(|_| !parcels.are_lost) else { return };
    let name = blake3::hash(format!("{} {now} {:?} {text}", held.key, parcels.waiting).as_bytes()).to_hex();
    let path = format!("{folder}/{}{}.txt", Parcel::NAME, &name[..NAME_DIGITS]);
    if let Answer::Text(_) = link.ask(Need::LeaveFile { path: path.clone(), text: Some(text) }).await {
        parcels.waiting.push(path.clone());
        reply.decision = Decision::Collect(path);
    }
}

//! Each credential in a timeline: where it came from, and whether a model ever had it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::activity::InvocationId;
use crate::journal::Timeline;
use crate::redact::{Exposure, Sighting};

/// Of each exposure: enough to see where a credential lives.
const PLACES: usize = 12;

/// One credential, or all of a rule that have no tag.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Secret {
    /// The rule that found it.
    pub rule: String,
    pub tag: Option<String>,
    /// How often it was masked, how often the model wrote it or was left it, and how often it leaked.
    pub masked: u64,
    pub known: u64,
    pub leaked: u64,
    pub last_at: u64,
    /// The first few of each exposure, in order.
    pub places: Vec<Place>,
    /// How many more there are.
    pub omitted: usize,
}

/// Where a credential stood.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SecretPlace"))]
pub(crate) struct Place {
    pub at: u64,
    pub session: String,
    /// The call, if it was in one.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub call: Option<InvocationId>,
    /// That call's tool and label, or else a path or such words as `your prompt`.
    pub source: String,
    pub exposure: Exposure,
}

/// Those of one `session`, or of all. The leaked come first, then those that the model knows, each the latest first.
pub(crate) fn secrets(timeline: &Timeline, session: Option<&str>) -> Vec<Secret> {
    let mut seen: Vec<(&Sighting, Place)> = Vec::new();
    for row in timeline.counted().map(|index| timeline.row(index)) {
        for sighting in &row.secrets {
            let source =
                [Some(&row.operation), row.label.as_ref()].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
            let (at, session, call) =
                (row.started_at, row.session.clone().unwrap_or_default(), Some(row.invocation_id));
            seen.push((sighting, Place { at, session, call, source, exposure: sighting.exposure }));
        }
    }
    for passage in timeline.leaks.iter().chain(&timeline.attachments).filter(|it| !timeline.has_row(it)) {
        for sighting in &passage.secrets {
            let (at, session, source) =
                (passage.at, passage.session.clone(), passage.source.clone().unwrap_or_default());
            seen.push((sighting, Place { at, session, call: None, source, exposure: sighting.exposure }));
        }
    }
    seen.retain(|(_, place)| session.is_none_or(|id| id == place.session));
    seen.sort_by_key(|(_, place)| place.at);

    let mut all = BTreeMap::<_, Secret>::new();
    for (Sighting { rule, tag, exposure, count }, place) in seen {
        // Two values may share four digits, but hardly within one rule.
        let secret = all.entry((tag, rule)).or_insert_with(|| Secret {
            rule: rule.clone(),
            tag: tag.clone(),
            ..Secret::default()
        });
        *match exposure {
            Exposure::Masked => &mut secret.masked,
            Exposure::Known => &mut secret.known,
            Exposure::Leaked => &mut secret.leaked,
        } += u64::from(*count);
        secret.last_at = place.at;
        match secret.places.iter().filter(|other| other.exposure == *exposure).count() < PLACES {
            true => secret.places.push(place),
            false => secret.omitted += 1,
        }
    }
    let mut all: Vec<_> = all.into_values().collect();
    all.sort_by_key(|secret| std::cmp::Reverse((secret.leaked > 0, secret.known > 0, secret.last_at)));
    all
}

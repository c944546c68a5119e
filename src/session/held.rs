//! A session on its way from the host, through one job, and back.

use super::{Enrichment, Session};
use crate::Weir;
use crate::host::{Answer, Link, Need};
use crate::limits::MAX_SUMMARY_BYTES;
use crate::redact::Redactor;
use crate::text::exceeds_chars;

/// Enough of a digest to keep apart the ids that look the same once they are masked or cut.
const KEY_DIGITS: usize = 12;

/// A session that no other job has until it is given back. Where its state is missing or damaged, it is a new one.
pub(crate) struct Held {
    /// What the host keeps it under, and what its records call it.
    pub key: String,
    pub session: Session,
    /// The state as it was taken, unless the host keeps none.
    taken: Option<String>,
}

impl Held {
    pub async fn take(weir: &Weir, link: &Link<'_>, id: &str) -> Self {
        let key = Self::key_of(weir.redactor(), id);
        let taken = take_state(link, &key).await;
        let session = taken.as_deref().and_then(Session::from_state).unwrap_or_else(|| Session::new(&key));
        Self { key, session, taken }
    }

    /// The key of the session `id`: the id itself, unless that is very long or looks like a credential.
    pub fn key_of(redactor: &Redactor, id: &str) -> String {
        if id.len() <= MAX_SUMMARY_BYTES && redactor.secrets_in(id).is_empty() {
            return id.into();
        }
        let start = redactor.bounded(id, MAX_SUMMARY_BYTES - KEY_DIGITS - 1);
        format!("{start} {}", &blake3::hash(id.as_bytes()).to_hex()[..KEY_DIGITS])
    }

    /// A new session that no host keeps.
    pub fn unkept(key: String) -> Self {
        Self { session: Session::new(&key), key, taken: None }
    }

    /// A new session that its holder keeps as it is, for one event after another.
    #[cfg(any(feature = "viewer", all(test, not(target_arch = "wasm32"))))]
    pub fn in_memory(key: String) -> Self {
        Self { taken: Some(String::new()), ..Self::unkept(key) }
    }

    /// Whether what changes in it will be there for the next job.
    pub fn is_kept(&self) -> bool {
        self.taken.is_some()
    }

    /// Waits for `work` on a text. That takes milliseconds, unless a prose service may be asked: then the session's
    /// other calls are let through meanwhile, and it is loaded again afterwards.
    pub async fn during<T>(&mut self, weir: &Weir, link: &Link<'_>, work: impl Future<Output = T>) -> T {
        if !(weir.config().prose && self.is_kept()) {
            return work.await;
        }
        link.ask(Need::ReturnState { key: self.key.clone(), state: None }).await;
        let value = work.await;
        *self = Self::take(weir, link, &self.key).await;
        value
    }

    /// Has the session saved, if it has changed.
    pub async fn give_back(self, weir: &Weir, link: &Link<'_>) {
        let Some(taken) = self.taken else { return };
        let state = Some(self.session.into_state(weir.redactor())).filter(|state| state != taken.trim_end());
        link.ask(Need::ReturnState { key: self.key, state }).await;
    }

    /// Gives the session back as it was, and keeps a copy.
    pub async fn into_copy(self, link: &Link<'_>) -> Session {
        if self.is_kept() {
            link.ask(Need::ReturnState { key: self.key, state: None }).await;
        }
        self.session
    }
}

/// The text under `key`, which then has to be returned. `None` means that the host keeps none, or failed to.
pub(super) async fn take_state(link: &Link<'_>, key: &str) -> Option<String> {
    match link.ask(Need::TakeState(key.into())).await {
        Answer::Text(state) => Some(state),
        _ => None,
    }
}

/// A session's `<context>` block, with the latest of its originals that can still be fetched and fit `max_chars`.
pub(crate) async fn context_block(weir: &Weir, link: &Link<'_>, mut session: Session, max_chars: usize) -> String {
    let recap = &mut session.memory.recap;
    recap.keep_latest();
    recap.fetch_with(weir.fetch_hint());
    for alias in recap.aliases() {
        if !matches!(weir.namespace().load(link, alias).await, Ok(Some(_))) {
            recap.forget(alias);
        }
    }
    loop {
        let block = session.view(weir.redactor(), &Enrichment::default()).render_block();
        match session.memory.recap.aliases().first() {
            Some(&oldest) if exceeds_chars(&block, max_chars) => session.memory.recap.forget(oldest),
            _ => return block,
        }
    }
}

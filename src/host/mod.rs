//! How the core gets things done that it cannot do itself.
//!
//! An operation that needs its host is a [`Job`]: it says what it needs, is told the outcome, and goes on. An
//! asynchronous host calls [`Job::step`] in a loop; a synchronous one calls [`Job::run`]. Inside the crate a job is
//! written as an `async` block, only so that the compiler builds its state machine: no runtime or waker takes part.

mod store;

use std::future::{Future, poll_fn};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

pub use store::{Alias, MemoryStore, Put, RecentStates, Store, StoreError};

use crate::redact::Redacted;
use crate::text::decode;

/// Something that only the host can do.
#[derive(Debug)]
#[non_exhaustive]
pub enum Need<'a> {
    /// Store an original. Answer [`Answer::Put`].
    Put {
        /// The key.
        alias: Alias,
        /// The value.
        text: Arc<Redacted<'a>>,
        /// Whether nothing in it was masked, so that a host which still has the text that it gave need not copy this.
        as_given: bool,
    },
    /// Look an original up. Answer [`Answer::Text`] or [`Answer::Nothing`].
    Get(Alias),
    /// Remove a damaged entry. Answer [`Answer::Nothing`].
    Delete(Alias),
    /// Read a file. Answer [`Answer::file`], [`Answer::Ends`] if it is past the input limit, or [`Answer::Nothing`].
    ReadFile(String),
    /// List a folder. Answer [`Answer::Text`], with a name on each line and `/` after a folder's, or [`Answer::Nothing`].
    ListFolder(String),
    /// Write a file for the agent to read, for its owner alone, or delete it if there is no text. Answer [`Answer::Text`]
    /// once it is written, or [`Answer::Nothing`].
    #[doc(hidden)]
    LeaveFile {
        /// Where.
        path: String,
        /// What it holds, which is masked.
        text: Option<String>,
    },
    /// Give the random key behind masks' tags. Answer [`Answer::Text`] with one that this host always gives, or
    /// [`Answer::PassingKey`], or [`Answer::Nothing`]: a session then has plain masks, and learns no values.
    MaskKey,
    /// Have prose shortened. Answer [`Answer::Text`], [`Answer::Nothing`] or [`Answer::TimedOut`].
    Prose {
        /// The prose.
        text: Arc<Redacted<'a>>,
        /// The share to keep.
        rate: f64,
    },
    /// Load the state under a key, such as a session's id, and keep every other job from it until
    /// [`Need::ReturnState`] or this job's end. Answer [`Answer::Text`], which is empty if there is none yet, or
    /// [`Answer::Nothing`] if this host keeps none: the job then goes on without. A job holds one key at a time.
    TakeState(String),
    /// Save the state that was taken, and let the next job have it. Answer [`Answer::Nothing`].
    ReturnState {
        /// The key.
        key: String,
        /// JSON text that holds no secret. `None` leaves what is there.
        state: Option<String>,
    },
    /// Append these lines to the journal. Only a host that has asked for records gets this.
    #[doc(hidden)]
    Record(String),
}

/// What came of a [`Need`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Answer {
    /// What the store did.
    Put(Put),
    /// The text that was asked for.
    Text(String),
    /// The two ends of a file that is too large to read.
    Ends(Ends),
    /// A random key that this host will not have after a restart. A session that uses it keeps it in its state.
    PassingKey(String),
    /// There is no such thing, or this host does not offer it.
    Nothing,
    /// It took too long.
    TimedOut,
    /// It failed, for this reason.
    Failed(String),
}

impl Answer {
    /// A file's bytes as an agent reads them: UTF-16 after its byte order mark, and else UTF-8. A byte that spells
    /// nothing, as Latin-1's `é` does, becomes U+FFFD and costs no other character.
    pub fn file(bytes: Vec<u8>) -> Self {
        Self::Text(String::from_utf8(bytes).unwrap_or_else(|error| decode(error.as_bytes(), error.as_bytes()).into()))
    }
}

/// The ends of a text that is past the input limit, each of [`END_BYTES`](crate::limits::END_BYTES).
#[derive(Debug)]
pub struct Ends {
    /// How it starts.
    pub head: String,
    /// How it ends.
    pub tail: String,
    /// Its whole size in bytes.
    pub size: u64,
}

/// Where a job stands.
#[derive(Debug)]
pub enum Step<'a, T> {
    /// It waits for the host.
    Need(Need<'a>),
    /// It has ended.
    Done(T),
}

/// A host that can answer at once. Every [`Store`] is one, that reads no files and has no prose service.
pub trait Host {
    /// Does what is needed.
    fn answer(&mut self, need: Need) -> Answer;
}

impl<S: Store> Host for S {
    fn answer(&mut self, need: Need) -> Answer {
        let answer = match need {
            Need::Put { alias, text, .. } => self.put(alias, &text).map(Answer::Put),
            Need::Get(alias) => self.get(alias).map(|text| text.map_or(Answer::Nothing, Answer::Text)),
            Need::Delete(alias) => self.delete(alias).map(|()| Answer::Nothing),
            Need::TakeState(key) => self.take_state(&key).map(|state| state.map_or(Answer::Nothing, Answer::Text)),
            Need::ReturnState { key, state } => self.return_state(&key, state).map(|()| Answer::Nothing),
            Need::MaskKey => Ok(self.mask_key().map_or(Answer::Nothing, Answer::Text)),
            Need::ReadFile(_) | Need::ListFolder(_) | Need::LeaveFile { .. } => Ok(Answer::Nothing),
            Need::Prose { .. } | Need::Record(_) => Ok(Answer::Nothing),
        };
        answer.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }
}

/// An operation that may need its host.
#[must_use = "a job does nothing until it is run"]
pub struct Job<'a, T> {
    body: Pin<Box<dyn Future<Output = T> + Send + 'a>>,
    link: Link<'a>,
}

impl<'a, T> Job<'a, T> {
    pub(crate) fn new<F: Future<Output = T> + Send + 'a>(body: impl FnOnce(Link<'a>) -> F) -> Self {
        let link = Link::default();
        Self { body: Box::pin(body(link.clone())), link }
    }

    /// Runs the job to its end.
    pub fn run(mut self, host: &mut impl Host) -> T {
        loop {
            match self.step() {
                Step::Need(need) => self.answer(host.answer(need)),
                Step::Done(value) => return value,
            }
        }
    }

    /// Works until the host is needed. A need that was not answered counts as [`Answer::Nothing`].
    ///
    /// # Panics
    ///
    /// If it is called again after [`Step::Done`].
    pub fn step(&mut self) -> Step<'a, T> {
        loop {
            if let Poll::Ready(value) = self.body.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return Step::Done(value);
            }
            if let Some(need) = self.link.mailbox().need.take() {
                return Step::Need(need);
            }
        }
    }

    /// Tells the job what came of its last need.
    pub fn answer(&mut self, answer: Answer) {
        self.link.mailbox().answer = Some(answer);
    }
}

#[derive(Default)]
struct Mailbox<'a> {
    need: Option<Need<'a>>,
    answer: Option<Answer>,
}

/// A job's line to its host.
#[derive(Clone, Default)]
pub(crate) struct Link<'a>(Arc<Mutex<Mailbox<'a>>>);

impl<'a> Link<'a> {
    /// Suspends the job until the host has dealt with `need`.
    pub async fn ask(&self, need: Need<'a>) -> Answer {
        let mut unsent = Some(need);
        poll_fn(|_| {
            let mut mailbox = self.mailbox();
            match unsent.take() {
                Some(need) => {
                    *mailbox = Mailbox { need: Some(need), answer: None };
                    Poll::Pending
                }
                None => Poll::Ready(mailbox.answer.take().unwrap_or(Answer::Nothing)),
            }
        })
        .await
    }

    fn mailbox(&self) -> MutexGuard<'_, Mailbox<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

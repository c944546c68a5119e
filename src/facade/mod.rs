//! The calls that every host makes on a [`Weir`].

mod conversation;
mod home;
mod sessions;
mod tools;

use std::borrow::Cow;
use std::sync::Arc;

pub use conversation::{Advice, Told};
pub use home::Home;
pub use tools::ToolOptions;

use crate::alias::{Alias, GetOptions, Selection, check_alias};
use crate::compress::{CompressOptions, CompressResult, excerpt};
use crate::hook::{self, HookInput, HookOptions, HookOutcome};
use crate::host::{Ends, Job};
use crate::journal::CallOptions;
use crate::redact::Redaction;
use crate::{Error, Weir};

impl Weir {
    /// Masks and shrinks `text`. If anything is left out, the job first has the redacted original stored.
    pub fn compress<'a>(
        &self,
        text: impl Into<Cow<'a, str>>,
        options: &CompressOptions,
    ) -> Job<'a, Result<CompressResult, Error>> {
        self.compress_call(text, options, CallOptions::default())
    }

    /// Fetches an original, or part of it. An unknown, expired or damaged one is `None`.
    pub fn get(&self, alias: Alias, options: &GetOptions) -> Job<'static, Result<Option<String>, Error>> {
        let (weir, selection) = (self.clone(), Selection::new(options));
        Job::new(|link| async move {
            let (alias, selection) = (check_alias(alias)?, selection?);
            Ok(weir.namespace().load(&link, alias).await?.map(|text| selection.apply(text)))
        })
    }

    /// Redacts `text`, has it stored, and gives its alias.
    pub fn put<'a>(&self, text: impl Into<Cow<'a, str>>) -> Job<'a, Result<Alias, Error>> {
        let (weir, text) = (self.clone(), text.into());
        Job::new(|link| async move {
            weir.check_size(&text)?;
            let masked = weir.redactor().text(text);
            weir.namespace().store(&link, &Arc::new(masked.text), masked.findings.is_empty()).await
        })
    }

    /// Masks the credentials in `text`, and changes nothing else.
    pub fn redact_text<'a>(&self, text: impl Into<Cow<'a, str>>) -> Result<Redaction<'a>, Error> {
        let text = text.into();
        self.check_size(&text)?;
        Ok(self.redactor().text(text))
    }

    /// Handles one of Claude Code's hook events, given as JSON text. Anything else gives `None`, never an error.
    pub fn hook(&self, event: impl Into<HookInput>) -> Job<'static, Option<HookOutcome>> {
        self.hook_with(event, HookOptions::default())
    }

    /// The same for any agent, and with more to say.
    pub fn hook_with(&self, event: impl Into<HookInput>, options: HookOptions) -> Job<'static, Option<HookOutcome>> {
        let (weir, input) = (self.clone(), event.into());
        Job::new(|link| async move { hook::handle(&weir, &link, input, &options).await })
    }

    /// What to show a model in place of a text that is past the input limit: its redacted ends, and a notice.
    pub fn excerpt(&self, ends: &Ends) -> String {
        excerpt::excerpt(self.redactor(), ends)
    }
}

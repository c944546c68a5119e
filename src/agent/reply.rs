//! What toolweir answers to an event, whichever agent it is for.

/// An answer to an event. No reply approves a call, so the user's permission rules hold as they are.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// What becomes of the call or its result.
    pub decision: Decision,
    /// What the model is told beside that.
    pub for_model: Vec<String>,
    /// What the user is told, and the model is not.
    pub for_user: Vec<String>,
}

/// What becomes of a call or its result.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Decision {
    /// It stays as it is.
    #[default]
    Leave,
    /// The model gets this JSON text in place of the result, whose shape it has.
    Replace(String),
    /// The client is to read this [`Parcel`]'s file in place of the result.
    Collect(String),
    /// The call does not run, and the model gets this reason.
    Deny(String),
    /// The call runs with this JSON text as its arguments.
    Rewrite(String),
}

/// A replacement that a client reads from a file.
pub struct Parcel {
    /// Where that file may be.
    pub folder: String,
    /// All that the model gets.
    pub text: String,
}

impl Parcel {
    /// How the name of its file begins.
    pub(crate) const NAME: &str = "toolweir-result-";
}

impl Reply {
    /// What the model is told beside the result, as one text.
    pub(super) fn note(&self) -> Option<String> {
        (!self.for_model.is_empty()).then(|| self.for_model.join("\n"))
    }

    /// The same for the user.
    pub(super) fn notice(&self) -> Option<String> {
        (!self.for_user.is_empty()).then(|| self.for_user.join("\n"))
    }

    /// Whether it changes nothing and says nothing. Such a reply is not sent, since it could overwrite another hook's.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl From<Decision> for Reply {
    fn from(decision: Decision) -> Self {
        Self { decision, ..Self::default() }
    }
}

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
    /// The call does not run, and the model gets this reason.
    Deny(String),
    /// The call runs with this JSON text as its arguments.
    Rewrite(String),
}

impl Reply {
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

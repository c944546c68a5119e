//! Why a candidate was masked or left.

/// The kind of text that a value stands in, which decides what it can be: `db.pass` is a literal in a dotenv file and a
/// member in code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    /// `NAME=value` in a dotenv file, an environment listing or a properties file.
    Environment,
    /// A setting beside a user or a host, or a cell of a table.
    Settings,
    /// After a flag, in an element or in a URL.
    Slot,
    /// A string literal, which may also be a label, a route or a selector.
    String,
    /// Without quotes and last on its line: YAML or INI, but also Python.
    Scalar,
    /// Without quotes and among others: logfmt or a repr, but also a keyword argument.
    Field,
    /// Assigned to a declared variable or a member, so that only a string can be a literal.
    Code,
    /// Beside the name, in a sentence or a list.
    Prose,
}

/// What is done with a candidate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Mask(Evidence),
    Leave(Doubt),
}

/// Why a value is taken for a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Format,
    TokenHabit,
    UserRule,
    KnownValue,
    CredentialKey,
    Place,
    Random,
    Chosen,
    Literal,
    Passphrase,
    Word,
    Number,
    Repeat,
}

/// What a value is taken for instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    OtherName,
    Allowed,
    TooShort,
    TooPlain,
    Placeholder,
    Reference,
    Location,
    Version,
    Constant,
    Pattern,
    Route,
    Selector,
    Expression,
    Variable,
    Name,
    CommonWord,
    Message,
    Identifier,
}

impl Ground {
    /// Whether nothing but a literal can stand here.
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Environment | Self::Settings)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Environment => "a dotenv file or an environment",
            Self::Settings => "a setting or a table's cell",
            Self::Slot => "an argument, an element or an address",
            Self::String => "a string literal",
            Self::Scalar => "a value that ends its line",
            Self::Field => "a field among others",
            Self::Code => "code",
            Self::Prose => "a sentence or a list",
        }
    }
}

impl Verdict {
    /// Masks for `evidence` if `is_met`, and leaves for `doubt` if not.
    pub fn mask_if(is_met: bool, evidence: Evidence, doubt: Doubt) -> Self {
        if is_met { Self::Mask(evidence) } else { Self::Leave(doubt) }
    }

    pub fn masks(self) -> bool {
        matches!(self, Self::Mask(_))
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Mask(evidence) => evidence.describe(),
            Self::Leave(doubt) => doubt.describe(),
        }
    }
}

impl Evidence {
    fn describe(self) -> &'static str {
        match self {
            Self::Format => "it has a provider's format",
            Self::TokenHabit => "it has a prefix and a random body, as tokens do",
            Self::UserRule => "one of your rules matches it",
            Self::KnownValue => "it is a known secret",
            Self::CredentialKey => "it is under a credential's key",
            Self::Place => "only a credential stands in that place",
            Self::Random => "it is random",
            Self::Chosen => "it mixes letters with digits or symbols",
            Self::Literal => "any literal there is the credential",
            Self::Passphrase => "it is several words that make no sentence",
            Self::Word => "it is an uncommon word",
            Self::Number => "it is a number long enough for a code",
            Self::Repeat => "the same value is masked elsewhere in the text",
        }
    }
}

impl Doubt {
    fn describe(self) -> &'static str {
        match self {
            Self::OtherName => "its name is not a credential's",
            Self::Allowed => "your allow list has it",
            Self::TooShort => "it is too short for what its name says",
            Self::TooPlain => "it is too plain for what its name says",
            Self::Placeholder => "it is a placeholder, or masked already",
            Self::Reference => "it refers to a variable or a template's slot",
            Self::Location => "it is a path, a URL or a place in a secret store",
            Self::Version => "it is a version, a time or a package",
            Self::Constant => "it is a constant or an object's address",
            Self::Pattern => "it is a pattern or a validation rule",
            Self::Route => "it is a route",
            Self::Selector => "it is a selector",
            Self::Expression => "it is an expression",
            Self::Variable => "it is a variable",
            Self::Name => "it names something",
            Self::CommonWord => "it is a common word",
            Self::Message => "it is a label or a message",
            Self::Identifier => "it is an id, a hash or an address",
        }
    }
}

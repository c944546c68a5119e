//! Redaction without compression.

use std::cell::RefCell;

use super::Component;
use super::convert::Convert;
use super::settings::weir_of;
use super::wit::redaction::{self as wit, Error, Finding, WeirBorrow};
use crate::json::Node;
use crate::redact::{self, RedactStream, Redaction};

impl wit::Guest for Component {
    type RedactStream = RefCell<RedactStream>;

    fn redact_text(weir: WeirBorrow, text: String) -> Result<wit::Masked, Error> {
        let Redaction { text, findings, .. } = weir_of(weir).redact_text(text)?;
        Ok(wit::Masked { text: text.into_inner().into_owned(), findings: findings.convert() })
    }

    fn redact_value(weir: WeirBorrow, value: String) -> Result<String, Error> {
        let weir = weir_of(weir);
        weir.check_size(&value)?;
        Ok(weir.redactor().json(Node::parse(&value)?.0).text.into_inner().into_owned())
    }

    fn secrets_from_env(variables: Vec<(String, String)>) -> Vec<String> {
        redact::secrets_from_env(variables)
    }
}

impl wit::GuestRedactStream for RefCell<RedactStream> {
    fn new(weir: WeirBorrow) -> Self {
        weir_of(weir).redactor().stream().into()
    }

    fn push(&self, chunk: String) -> String {
        self.borrow_mut().push(&chunk)
    }

    fn finish(&self) -> String {
        self.borrow_mut().finish()
    }

    fn findings(&self) -> Vec<Finding> {
        self.borrow().findings().to_vec().convert()
    }
}

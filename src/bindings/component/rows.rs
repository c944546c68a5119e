//! Events as a person reads them.

use std::cell::RefCell;

use super::Component;
use super::convert::{Convert, enums, records};
use super::events::valid;
use super::wit::rows::{self as wit, Error, Event};
use crate::activity::{Counts, Receipt, Row, Rows, State};

impl wit::Guest for Component {
    type Reducer = RefCell<Rows>;
}

impl wit::GuestReducer for RefCell<Rows> {
    fn new() -> Self {
        Self::default()
    }

    fn add(&self, event: Event) -> Result<(), Error> {
        self.borrow_mut().add(valid(event)?);
        Ok(())
    }

    fn close(&self) {
        self.borrow_mut().close();
    }

    fn all(&self) -> wit::Receipt {
        self.borrow().all().convert()
    }

    fn bounded(&self) -> wit::Receipt {
        self.borrow().receipt().convert()
    }
}

records! {
    Receipt => wit::Receipt { rows, counts, omitted }
    Counts => wit::Counts { running, succeeded, failed, cancelled }
    Row => wit::Row {
        invocation_id, invocation_sequence, parent_invocation_id, depth, operation, presenter, classification, state,
        started_at, duration_ms, extension, symbol, label, phrase, summary_format, argument_summary, argument_detail,
        result_summary, error_summary, result_detail, result_format, group_token, group_head, agent_id, report,
        resources, diffs, omitted_diffs, presentation, is_truncated,
    }
}

enums! { wit::State, State { Running, Succeeded, Failed, Cancelled } }

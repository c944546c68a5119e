//! A command's output on its way from a pipe to a model, for a host that starts the command itself.

mod capture;
mod live;
mod relay;

pub use capture::Capture;
pub use relay::{Outlet, Relay};

pub use crate::shell::command_line;

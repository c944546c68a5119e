//! The bindings convert, and decide nothing.

#[cfg(feature = "js")]
mod js;

//! The bindings convert, and decide nothing.

#[cfg(feature = "component")]
mod component;
#[cfg(feature = "js")]
mod js;

//! The bindings convert, and decide nothing.

#[cfg(feature = "component")]
mod component;
#[cfg(feature = "embedded")]
mod embedded;
#[cfg(feature = "js")]
mod js;

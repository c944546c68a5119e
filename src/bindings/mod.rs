//! The bindings convert, and decide nothing.

#[cfg(feature = "component")]
mod component;
#[cfg(feature = "embedded")]
mod embedded;
#[cfg(any(feature = "node", feature = "embedded"))]
mod errno;
#[cfg(feature = "js")]
mod js;

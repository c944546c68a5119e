//! Between a WIT type and the core's type of the same shape.

use serde_json::Value;

use super::wit::types as wit;
use crate::activity::InvocationId;
use crate::host::Ends;
use crate::redact::Finding;
use crate::{Error, limits};

/// Like `Into`, but it also reaches into options and lists.
pub(super) trait Convert<T> {
    fn convert(self) -> T;
}

/// Converts records field by field, one way (`A => B`) or both (`A, B`). A field that the target gains fails the build.
macro_rules! records {
    ($($one:ty => $other:ty { $($field:ident),+ $(,)? })+) => {$(
        impl $crate::bindings::component::convert::Convert<$other> for $one {
            fn convert(self) -> $other {
                type Other = $other;
                Other { $($field: self.$field.convert()),+ }
            }
        }
    )+};
    ($($one:ty, $other:ty { $($field:ident),+ $(,)? })+) => {
        records! { $($one => $other { $($field),+ } $other => $one { $($field),+ })+ }
    };
}
pub(super) use records;

/// Converts enums whose cases have the same names, both ways. A case that either gains fails the build.
macro_rules! enums {
    ($($one:ty, $other:ty { $($case:ident),+ $(,)? })+) => {$(
        enums!(@ $one => $other { $($case),+ });
        enums!(@ $other => $one { $($case),+ });
    )+};
    (@ $one:ty => $other:ty { $($case:ident),+ }) => {
        impl $crate::bindings::component::convert::Convert<$other> for $one {
            fn convert(self) -> $other {
                match self {
                    $(Self::$case => <$other>::$case),+
                }
            }
        }
    };
}
pub(super) use enums;

macro_rules! unchanged {
    ($($plain:ty),+) => {$(
        impl Convert<Self> for $plain {
            fn convert(self) -> Self {
                self
            }
        }
    )+};
}

unchanged!(String, bool, u32, u64, f64);

records! { Finding => wit::Finding { rule, line } }
records! { wit::Ends => Ends { head, tail, size } }

impl Convert<Finding> for wit::Finding {
    fn convert(self) -> Finding {
        Finding { rule: self.rule, line: self.line.convert(), tag: None }
    }
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(self) -> Option<B> {
        self.map(A::convert)
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(self) -> Vec<B> {
        self.into_iter().map(A::convert).collect()
    }
}

impl Convert<usize> for u32 {
    fn convert(self) -> usize {
        self as usize
    }
}

impl Convert<u32> for usize {
    fn convert(self) -> u32 {
        self.try_into().unwrap_or(u32::MAX)
    }
}

impl Convert<String> for InvocationId {
    fn convert(self) -> String {
        self.to_string()
    }
}

impl Convert<String> for Value {
    fn convert(self) -> String {
        serde_json::to_string(&self).unwrap_or_default()
    }
}

/// Refuses what is past the input limit, for a function that has no weir to ask.
pub(super) fn checked(text: &str) -> Result<&str, Error> {
    let limit = limits::MAX_INPUT_BYTES;
    if text.len() > limit { Err(Error::TooLarge { limit }) } else { Ok(text) }
}

/// Reads free-form JSON. An error names the field that it came in.
pub(super) fn value(name: &str, json: &str) -> Result<Value, Error> {
    let json = checked(json)?.trim_start_matches('\u{feff}');
    serde_json::from_str(json).map_err(|error| Error::InvalidJson(format!("{name}: {error}")))
}

pub(super) fn optional_value(name: &str, json: Option<String>) -> Result<Option<Value>, Error> {
    json.map(|json| value(name, &json)).transpose()
}

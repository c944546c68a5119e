//! Reads a typed record from JSON text, with little code for each type.
//!
//! serde_json compiles its whole parser into every struct that it reads, which for the many records here would be a
//! fifth of the wasm. This reader splits each object once, in shared code, and hands serde the pieces. Its errors name
//! the key and never quote a value, which may be a secret.

use std::fmt;
use std::vec::IntoIter;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor};

use super::Node;

/// Why a text is not the record that was asked for.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Misread(pub Box<str>);

pub(crate) fn read<T: DeserializeOwned>(json: &str) -> Result<T, Misread> {
    T::deserialize(Reader(Node(json.trim_start_matches('\u{feff}').trim_ascii())))
}

#[cold]
#[inline(never)]
fn misread(message: fmt::Arguments) -> Misread {
    Misread(message.to_string().into())
}

#[cold]
#[inline(never)]
fn expected(what: &str) -> Misread {
    misread(format_args!("expected {what}"))
}

impl de::Error for Misread {
    fn custom<T: fmt::Display>(message: T) -> Self {
        misread(format_args!("{message}"))
    }

    fn invalid_type(_: Unexpected, wanted: &dyn Expected) -> Self {
        misread(format_args!("expected {wanted}"))
    }

    fn invalid_value(_: Unexpected, wanted: &dyn Expected) -> Self {
        misread(format_args!("expected {wanted}"))
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        misread(format_args!("expected one of {}", known.join(", ")))
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        misread(format_args!("a key is none of {}", known.join(", ")))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(Node<'a>);

/// The members of an object, or the items of an array under no key.
struct Parts<'a> {
    rest: IntoIter<(String, Node<'a>)>,
    current: (String, Node<'a>),
    /// The keys that the type has, which are therefore safe to name.
    known: &'static [&'static str],
}

impl<'a> Reader<'a> {
    #[inline(never)]
    fn members(self, known: &'static [&'static str]) -> Result<Parts<'a>, Misread> {
        let members = self.0.members().ok_or_else(|| expected("an object"))?;
        Ok(Parts { rest: members.0.into_iter(), current: (String::new(), self.0), known })
    }

    #[inline(never)]
    fn items(self) -> Result<Parts<'a>, Misread> {
        let items = self.0.items().ok_or_else(|| expected("an array"))?;
        let items: Vec<_> = items.into_iter().map(|item| (String::new(), item)).collect();
        Ok(Parts { rest: items.into_iter(), current: (String::new(), self.0), known: &[] })
    }

    #[inline(never)]
    fn text(self) -> Result<String, Misread> {
        self.0.text().ok_or_else(|| expected("a string"))
    }

    #[inline(never)]
    fn natural(self) -> Result<u64, Misread> {
        self.0.0.parse().map_err(|_| expected("a whole number from 0"))
    }
}

impl Parts<'_> {
    #[inline(never)]
    fn advance(&mut self) -> bool {
        self.rest.next().map(|next| self.current = next).is_some()
    }

    #[cold]
    #[inline(never)]
    fn locate(&self, error: Misread) -> Misread {
        let key = self.current.0.as_str();
        if self.known.contains(&key) { misread(format_args!("{key}: {error}")) } else { error }
    }
}

impl<'de> de::MapAccess<'de> for Parts<'de> {
    type Error = Misread;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Misread> {
        self.advance().then(|| seed.deserialize(StrDeserializer::new(&self.current.0))).transpose()
    }

    #[inline(never)]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Misread> {
        seed.deserialize(Reader(self.current.1)).map_err(|error| self.locate(error))
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'de> {
    type Error = Misread;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Misread> {
        self.advance().then(|| de::MapAccess::next_value_seed(self, seed)).transpose()
    }
}

/// Methods that take nothing but the visitor, and differ only in what they give it.
macro_rules! visits {
    ($($($method:ident)+ => |$reader:ident, $visitor:ident| $visit:expr;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value, Misread> {
            let $reader = self;
            $visit
        }
    )+)+};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Misread;

    visits! {
        // Free-form JSON goes to serde_json, which limits its depth.
        deserialize_any deserialize_f64 => |reader, visitor| {
            let value = serde_json::Deserializer::from_str(reader.0.0).deserialize_any(visitor);
            value.map_err(|_| expected("JSON of the right type, less than 128 levels deep"))
        };
        deserialize_bool => |reader, visitor| visitor.visit_bool(reader.0.0.parse().map_err(|_| expected("true or false"))?);
        deserialize_u32 deserialize_u64 => |reader, visitor| visitor.visit_u64(reader.natural()?);
        deserialize_i32 => |reader, visitor| visitor.visit_i32(reader.0.0.parse().map_err(|_| expected("a whole number"))?);
        deserialize_str deserialize_string => |reader, visitor| visitor.visit_string(reader.text()?);
        deserialize_option => |reader, visitor| if reader.0.0 == "null" { visitor.visit_none() } else { visitor.visit_some(reader) };
        deserialize_seq => |reader, visitor| visitor.visit_seq(reader.items()?);
        deserialize_map => |reader, visitor| visitor.visit_map(reader.members(&[])?);
        deserialize_ignored_any => |_reader, visitor| visitor.visit_unit();
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Misread> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, keys: Names, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_map(self.members(keys)?)
    }

    /// Only variants without fields.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Names, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_enum(StrDeserializer::new(&self.text()?))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 f32 char bytes byte_buf unit unit_struct newtype_struct tuple_struct identifier
    }
}

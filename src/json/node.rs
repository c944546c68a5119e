//! Looks into JSON text without rewriting it, so that whatever is not replaced stays byte for byte.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::Error;

/// The text of one valid JSON value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node<'a>(pub &'a str);

impl<'a> Node<'a> {
    pub fn parse(json: &'a str) -> Result<Self, Error> {
        let raw = serde_json::from_str::<&RawValue>(json.trim_start_matches('\u{feff}'));
        raw.map(|raw| Self(raw.get())).map_err(|error| Error::InvalidJson(error.to_string()))
    }

    /// The members, if this is an object.
    pub fn members(self) -> Option<Members<'a>> {
        serde_json::from_str(self.0).ok()
    }

    /// One member. To read several, parse once with [`Node::members`].
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.members()?.get(key)
    }

    /// The items, if this is an array.
    pub fn items(self) -> Option<Vec<Node<'a>>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.0).ok()?;
        Some(items.into_iter().map(|raw| Node(raw.get())).collect())
    }

    /// The values of an object, or the items of an array.
    pub fn children(self) -> Vec<Node<'a>> {
        let values = |members: Members<'a>| members.0.into_iter().map(|(_, value)| value).collect();
        self.members().map(values).or_else(|| self.items()).unwrap_or_default()
    }

    /// The content, if this is a string.
    pub fn text(self) -> Option<String> {
        self.0.starts_with('"').then(|| serde_json::from_str::<Text>(self.0).ok())?.map(|text| text.0)
    }

    /// Where this node lies in `json`, the text that it was found in.
    pub fn range_in(self, json: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr() - json.as_ptr().addr();
        start..start + self.0.len()
    }
}

/// An object's members, in order.
#[derive(Default)]
pub(crate) struct Members<'a>(pub Vec<(String, Node<'a>)>);

impl<'a> Members<'a> {
    /// The last member of that name, as in JavaScript, unless it is `null`.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|(_, node)| *node).filter(|node| node.0 != "null")
    }

    /// That member's content, if it is a string.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.text()
    }

    /// Whether that member is `true`.
    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|flag| flag.0 == "true")
    }

    /// The object as JSON text, without the members named `keys`.
    pub fn without(&self, keys: &[&str]) -> String {
        let kept = self.0.iter().filter(|(key, _)| !keys.contains(&key.as_str()));
        format!("{{{}}}", kept.map(|(key, value)| format!("{}:{}", quote(key), value.0)).collect::<Vec<_>>().join(","))
    }
}

/// `text` as a JSON string.
pub(crate) fn quote(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// An object of those `members` that have a value, which is JSON text.
pub(crate) fn object(members: &[(&str, Option<String>)]) -> String {
    let present = members.iter().filter_map(|(key, value)| Some([&quote(key), ":", value.as_ref()?].concat()));
    ["{", &present.collect::<Vec<_>>().join(","), "}"].concat()
}

/// A string that may hold half a surrogate pair, as one does that a JavaScript host has cut.
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl Visitor<'_> for Lossy {
            type Value = Text;
            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }
            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Text, E> {
                Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
            }
        }
        deserializer.deserialize_bytes(Lossy)
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder;
        impl<'de> Visitor<'de> for InOrder {
            type Value = Members<'de>;
            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }
            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Members<'de>, M::Error> {
                let mut members = Vec::new();
                while let Some((Text(key), value)) = map.next_entry::<Text, &RawValue>()? {
                    members.push((key, Node(value.get())));
                }
                Ok(Members(members))
            }
        }
        deserializer.deserialize_map(InOrder)
    }
}

//! Masks `structuredContent` so that it stays valid for the tool's `outputSchema`, which clients check it against.

use serde_json::Value;

use super::spliced;
use crate::json::{Node, quote};
use crate::redact::Redactor;

/// Deeper values keep their plain masks, which bounds the recursion and the number of passes.
const MAX_DEPTH: usize = 24;

/// How many schemas can describe one value, so that a cycle of references ends.
const MAX_SCHEMAS: usize = 64;

/// The longest start of a credential, such as `sk_live_`, that may stay because the schema spells it out.
const MAX_PREFIX_BYTES: usize = 16;

pub(super) fn mask(redactor: &Redactor, content: Node, schema: Option<&str>) -> String {
    let masked = redactor.json(content.0).text;
    if *masked == *content.0 {
        return content.0.into();
    }
    let root = schema.and_then(|schema| serde_json::from_str(schema).ok()).unwrap_or(Value::Null);
    Fitter { redactor, root: &root }.fit(content, Node(&masked), vec![&root], 0)
}

struct Fitter<'s> {
    redactor: &'s Redactor,
    root: &'s Value,
}

impl<'s> Fitter<'s> {
    /// `masked`, with each mask that `schemas` may not allow replaced by a stand-in.
    fn fit(&self, original: Node, masked: Node, schemas: Vec<&'s Value>, depth: usize) -> String {
        if original.0 == masked.0 || depth == MAX_DEPTH {
            return masked.0.into();
        }
        let schemas = self.with_branches(schemas);
        let (Some(before), Some(after)) = (children(original), children(masked)) else {
            return self.leaf(original, &schemas).unwrap_or_else(|| masked.0.into());
        };
        let pairs = before.iter().zip(after).enumerate().filter(|(_, ((_, old), (_, new)))| old.0 != new.0);
        let edits = pairs.map(|(index, ((key, old), (_, new)))| {
            let inner = schemas.iter().flat_map(|schema| schemas_of_child(schema, key.as_deref(), index));
            (new.range_in(masked.0), self.fit(*old, new, inner.take(MAX_SCHEMAS).collect(), depth + 1))
        });
        spliced(masked.0, edits.collect())
    }

    /// Adds what the schemas refer to, and all their alternatives: a stand-in has the value's own shape, so it fits
    /// whichever of them the value did.
    fn with_branches(&self, mut schemas: Vec<&'s Value>) -> Vec<&'s Value> {
        let mut next = 0;
        while let Some(&schema) = schemas.get(next).filter(|_| next < MAX_SCHEMAS) {
            schemas.extend(schema["$ref"].as_str().and_then(|target| self.root.pointer(target.strip_prefix('#')?)));
            schemas.extend(["allOf", "anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten());
            schemas.extend(["then", "else"].iter().filter_map(|key| schema.get(key)));
            next += 1;
        }
        schemas
    }

    /// What stands for `original` if its mask will not do.
    fn leaf(&self, original: Node, schemas: &[&Value]) -> Option<String> {
        let value: Value = serde_json::from_str(original.0).ok()?;
        let lists = |schema: &&Value| {
            schema["const"] == value || schema["enum"].as_array().is_some_and(|values| values.contains(&value))
        };
        let has = |keys: &[&str]| schemas.iter().any(|schema| keys.iter().any(|key| schema.get(key).is_some()));
        match &value {
            Value::Number(_) if !schemas.iter().any(lists) => Some(least_number(schemas)),
            Value::String(text) if !schemas.iter().any(lists) => {
                has(&["pattern", "format", "minLength", "maxLength"]).then(|| quote(&self.blanked(text, schemas)))
            }
            // A flag is no secret, nor is a value that the schema itself shows.
            _ => Some(original.0.into()),
        }
    }

    /// `text` with the letters and digits of its credentials, or else of all of it, replaced by one filler.
    fn blanked(&self, text: &str, schemas: &[&Value]) -> String {
        let keyword = |key: &'static str| schemas.iter().filter_map(move |schema| schema[key].as_str());
        match keyword("format").next() {
            Some("date-time") => return "1970-01-01T00:00:00Z".into(),
            Some("date") => return "1970-01-01".into(),
            _ => {}
        }
        let mut secrets = self.redactor.secrets_in(text);
        if secrets.is_empty() {
            let scheme = text.find("://").filter(|_| keyword("format").next().is_some());
            secrets.push(scheme.unwrap_or(0)..text.len());
        }
        let blank = |secret: &str| {
            let is_spelled = |end: &usize| {
                let start = secret.get(..*end);
                start.is_some_and(|start| keyword("pattern").any(|pattern| pattern.contains(start)))
            };
            let kept = (2..=MAX_PREFIX_BYTES.min(secret.len() / 2)).rev().find(is_spelled).unwrap_or(0);
            secret[..kept].to_owned() + &filled(&secret[kept..])
        };
        spliced(text, secrets.into_iter().map(|range| (range.clone(), blank(&text[range]))).collect())
    }
}

/// The filler is of a kind that the secret holds, so a pattern that allowed the secret is likely to allow it.
fn filled(secret: &str) -> String {
    let holds = |kind: fn(char) -> bool| secret.chars().any(kind);
    let filler = match (holds(char::is_numeric), holds(char::is_lowercase)) {
        (true, _) => '0',
        (false, true) => 'x',
        (false, false) => 'X',
    };
    secret.chars().map(|letter| if "-_.:/@= ".contains(letter) { letter } else { filler }).collect()
}

/// 0, or the least whole number above it that the schemas allow.
fn least_number(schemas: &[&Value]) -> String {
    let least = |schema: &&Value| {
        let above = schema["exclusiveMinimum"].as_f64().map(|bound| (bound as i64).saturating_add(1));
        above.max(schema["minimum"].as_f64().map(|bound| bound.ceil() as i64))
    };
    schemas.iter().filter_map(least).fold(0, i64::max).to_string()
}

/// The members of an object with their keys, or the items of an array.
fn children(node: Node) -> Option<Vec<(Option<String>, Node)>> {
    match node.members() {
        Some(members) => Some(members.0.into_iter().map(|(key, value)| (Some(key), value)).collect()),
        None => Some(node.items()?.into_iter().map(|item| (None, item)).collect()),
    }
}

fn schemas_of_child<'s>(schema: &'s Value, key: Option<&str>, index: usize) -> Vec<&'s Value> {
    let Some(key) = key else {
        return vec![schema["prefixItems"].get(index).or(schema["items"].get(index)).unwrap_or(&schema["items"])];
    };
    let by_pattern = schema["patternProperties"].as_object().into_iter().flat_map(|patterns| patterns.values());
    match schema["properties"].get(key) {
        Some(named) => vec![named],
        None => by_pattern.chain(schema.get("additionalProperties")).collect(),
    }
}

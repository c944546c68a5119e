//! Keeps the published JSON Schema and TypeScript types equal to the Rust types.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::*;
use crate::limits::{MAX_BLOCK_BYTES, MAX_BLOCKS, MAX_DETAIL_BYTES, MAX_RESOURCES, MAX_SUMMARY_BYTES};
use crate::limits::{MAX_TABLE_COLUMNS, MAX_TABLE_ROWS};
use crate::records::check_records;

const OUTCOMES: [&str; 3] = ["succeeded", "failed", "cancelled"];

impl JsonSchema for InvocationId {
    fn schema_name() -> Cow<'static, str> {
        "InvocationId".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$" })
    }
}

/// Rust's integer widths are formats that a strict validator refuses.
fn drop_format(schema: &mut Schema) {
    schema.remove("format");
}

/// The generated shape, plus what `Event::validate` and the conversion from the wire check.
fn event_schema() -> Value {
    let settings = SchemaSettings::draft07().for_serialize();
    let settings = settings.with_transform(schemars::transform::RecursiveTransform(drop_format));
    let mut schema = settings.into_generator().into_root_schema_for::<WireEvent>().to_value();
    schema["title"] = "toolweir event, version 1".into();

    let mut phases =
        ["start", "content", "terminal"].map(|phase| json!({ "properties": { "phase": { "const": phase } } }));
    for (name, field) in schema["properties"].as_object_mut().unwrap() {
        if field["type"] == "string" && name == "operation" || field["type"][0] == "string" {
            field["maxLength"] = if name == "detail" { MAX_DETAIL_BYTES } else { MAX_SUMMARY_BYTES }.into();
        }
        let owners = field["description"].as_str().unwrap().split_once(": ").map(|(owners, _)| owners.to_lowercase());
        for phase in &mut phases {
            let this = phase["properties"]["phase"]["const"].as_str().unwrap();
            if owners.as_ref().is_some_and(|owners| !owners.contains(this)) {
                phase["properties"][name] = json!({ "type": "null" });
            }
        }
    }
    phases[1]["required"] = json!(["presentation"]);
    phases[2]["required"] = json!(["duration_ms"]);
    phases[2]["oneOf"] = OUTCOMES.map(|name| json!({ "required": [name] })).to_vec().into();
    OUTCOMES.iter().for_each(|name| phases[2]["properties"][name] = json!({ "const": true }));
    schema["oneOf"] = phases.to_vec().into();

    schema["properties"]["resources"]["maxItems"] = MAX_RESOURCES.into();
    schema["properties"]["presentation"]["maxItems"] = MAX_BLOCKS.into();
    schema["definitions"]["DiffLine"]["properties"]["text"]["maxLength"] = MAX_SUMMARY_BYTES.into();
    for block in schema["definitions"]["Block"]["oneOf"].as_array_mut().unwrap() {
        block["additionalProperties"] = false.into();
        let fields = &mut block["properties"];
        if fields.get("text").is_some() {
            fields["text"]["maxLength"] = MAX_BLOCK_BYTES.into();
        } else {
            fields["columns"]["maxItems"] = MAX_TABLE_COLUMNS.into();
            fields["rows"]["maxItems"] = MAX_TABLE_ROWS.into();
        }
    }
    schema
}

#[test]
fn event_schema_records() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/pkg/records/event.schema.json");
    let expected = format!("{:#}\n", event_schema());
    if std::env::var_os("UPDATE_RECORDS").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), expected, "run `UPDATE_RECORDS=1 cargo test --lib records`");
}

#[test]
fn activity_records() {
    #[rustfmt::skip]
    check_records!(
        "activity", "import type { Finding, Gate, Kind, SkipReason } from \"./compress.js\";\nimport type { Sighting } from \"./redact.js\";\n",
        WireEvent, Invocation, Outcome, Presenter, Classification, Format, Block, Diff, DiffLine,
        LineKind, Report, Fetched, Row, State, Counts
    );
}

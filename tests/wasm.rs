//! The core inside wasm, where `usize` has 32 bits and the hashing and scanning take their SIMD paths.
#![cfg(target_arch = "wasm32")]

use serde_json::Value;
use toolweir::compress::expand;
use toolweir::{CompressOptions, Error, GetOptions, MemoryStore, Weir};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const LOG: &str = include_str!("corpus/log/python-worker.txt");

#[wasm_bindgen_test]
fn a_log_shrinks_and_comes_back() {
    let (weir, mut store) = (Weir::default(), MemoryStore::default());
    let result = weir.compress(LOG, &CompressOptions::default()).run(&mut store).unwrap();
    assert!(result.reduction > 0.8 && result.compressed.contains("job 5066 failed"));
    assert_eq!(weir.get(result.alias.unwrap(), &GetOptions::default()).run(&mut store), Ok(Some(LOG.into())));
}

#[wasm_bindgen_test]
fn an_alias_is_the_same_as_natively() {
    assert_eq!(Weir::default().put("hello\n").run(&mut MemoryStore::default()), Ok(694_058_807_070_664));
}

#[wasm_bindgen_test]
fn an_open_range_does_not_overflow() {
    let (weir, mut store) = (Weir::default(), MemoryStore::default());
    let alias = weir.put("a\nb\n").run(&mut store).unwrap();
    for (lines, expected) in [("1-", "a\nb\n"), ("2-4294967295", "b\n"), ("4294967295", "")] {
        let options = GetOptions { lines: Some(lines.into()), ..GetOptions::default() };
        assert_eq!(weir.get(alias, &options).run(&mut store), Ok(Some(expected.into())));
    }
}

#[wasm_bindgen_test]
fn the_lossless_form_is_json_to_javascript() {
    let json = include_str!("corpus/json/psql-orders.json");
    let result = Weir::default().compress(json, &CompressOptions::default()).run(&mut MemoryStore::default()).unwrap();
    assert!(result.reduction > 0.3 && js_sys::JSON::parse(&result.compressed).is_ok());
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(parse(&expand(&result.compressed).unwrap()), parse(json));
}

#[wasm_bindgen_test]
fn an_error_is_a_real_error_with_a_code() {
    let error = JsValue::from(Error::TooLarge { limit: 7 });
    assert!(error.is_instance_of::<js_sys::Error>());
    assert_eq!(js_sys::Reflect::get(&error, &"code".into()).unwrap(), "too_large");
}

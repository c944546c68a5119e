//! Turns a module that rustc made into what a host loads.

use anyhow::{Result, bail};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind};

/// Parts of the mangled names of the standard library's functions that do nothing but panic.
const PANICS: [&str; 9] = [
    "4core9panicking",
    "4core3str16slice_error_fail",
    "4core5slice5index16slice_index_fail",
    "4core6option13expect_failed",
    "4core6option13unwrap_failed",
    "4core6result13unwrap_failed",
    "17len_mismatch_fail",
    "5alloc7raw_vec12handle_error",
    "5alloc5alloc18handle_alloc_error",
];

/// Makes each panic trap at once. A release prints no message, so `wasm-opt` can then drop the code that builds one.
fn trapping(mut module: walrus::Module) -> walrus::Module {
    for function in module.funcs.iter_mut() {
        let panics = function.name.as_ref().is_some_and(|name| PANICS.iter().any(|part| name.contains(part)));
        if let (true, walrus::FunctionKind::Local(local)) = (panics, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    for id in module.data.iter().map(walrus::Data::id).collect::<Vec<_>>() {
        let segment = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind {
            clear_locations(&mut segment.value, start as usize);
        }
    }
    module
}

/// Zeroes each record of a place in the source, which only a panic reads: a path's address and length, a line, a column.
fn clear_locations(data: &mut [u8], start: usize) {
    for at in (0..data.len().saturating_sub(15)).step_by(4) {
        let word = |nth: usize| data[at + 4 * nth..][..4].iter().rfold(0, |sum, byte| sum << 8 | usize::from(*byte));
        let path = word(0).checked_sub(start).and_then(|offset| data.get(offset..)?.get(..word(1)));
        let is_source = path.is_some_and(|path| path.ends_with(b".rs") && path.contains(&b'/'));
        if is_source && (1..100_000).contains(&word(2)) && (1..1000).contains(&word(3)) {
            data[at..at + 16].fill(0);
        }
    }
}

fn bind(mut module: walrus::Module, directory: &str) -> Result<()> {
    // Told that it may, wasm-bindgen lets exports return several values. V8 then compiles an adapter for each such
    // signature before the first call, which costs a hook an eighth of its time.
    if let Some(mut features) = module.customs.remove_raw("target_features") {
        const ENABLED: &[u8] = b"+\x0amultivalue";
        if let Some(at) = features.data.windows(ENABLED.len()).position(|entry| entry == ENABLED) {
            features.data[at] = b'-';
        }
        module.customs.add(features);
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_module("toolweir", module)
        .no_modules(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate(directory)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["js", module, directory] => bind(walrus::Module::from_file(module)?, directory),
        ["small", module, directory] => bind(trapping(walrus::Module::from_file(module)?), directory),
        ["component", module, file] => {
            let component = wit_component::ComponentEncoder::default().module(&std::fs::read(module)?)?.encode()?;
            Ok(std::fs::write(file, component)?)
        }
        _ => bail!("usage: wrap-wasm (js MODULE DIRECTORY | small MODULE DIRECTORY | component MODULE FILE)"),
    }
}

//! Turns a module that rustc made into what a host loads.

use anyhow::{Result, bail};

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
fn trap_on_panic(from: &str, to: &str) -> Result<()> {
    let mut module = walrus::Module::from_file(from)?;
    for function in module.funcs.iter_mut() {
        let panics = function.name.as_ref().is_some_and(|name| PANICS.iter().any(|part| name.contains(part)));
        if let (true, walrus::FunctionKind::Local(local)) = (panics, &mut function.kind) {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    module.emit_wasm_file(to)
}

fn bind(from: &str, directory: &str) -> Result<()> {
    let mut module = walrus::Module::from_file(from)?;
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
        ["trap", from, to] => trap_on_panic(from, to),
        ["js", module, directory] => bind(module, directory),
        ["component", module, file] => {
            let component = wit_component::ComponentEncoder::default().module(&std::fs::read(module)?)?.encode()?;
            Ok(std::fs::write(file, component)?)
        }
        _ => bail!("usage: wrap-wasm (trap MODULE FILE | js MODULE DIRECTORY | component MODULE FILE)"),
    }
}

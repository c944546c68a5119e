//! Turns a module that rustc made into what a host loads.

use anyhow::{Result, bail};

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
        ["js", module, directory] => bind(module, directory),
        ["component", module, file] => {
            let component = wit_component::ComponentEncoder::default().module(&std::fs::read(module)?)?.encode()?;
            Ok(std::fs::write(file, component)?)
        }
        _ => bail!("usage: wrap-wasm (js MODULE DIRECTORY | component MODULE FILE)"),
    }
}

//! Turns a module that rustc made into what a host loads.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["js", module, directory] => wasm_bindgen_cli_support::Bindgen::new()
            .input_path(module)
            .no_modules(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .generate(directory),
        ["component", module, file] => {
            let component = wit_component::ComponentEncoder::default().module(&std::fs::read(module)?)?.encode()?;
            Ok(std::fs::write(file, component)?)
        }
        _ => bail!("usage: wrap-wasm js MODULE DIRECTORY | wrap-wasm component MODULE FILE"),
    }
}

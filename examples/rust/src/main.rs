//! Prints what a model should read for each file, or fetches an original by its alias.

use std::env;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use toolweir_host::exports::toolweir::core::compression::GetOptions;
use toolweir_host::{Budget, FileStore, Sandbox};
use wasmtime::error::Context;
use wasmtime::{Result, bail, ensure};

const USAGE: &str = "usage: toolweir-host [--store DIR] [--component WASM] [--memory-mib N] [--deadline-ms N] \
    (FILE... | --get ALIAS [--lines A-B] [--grep TEXT])";

/// The component refuses more, so one byte past this is all that has to be read of a larger file.
const MAX_INPUT_BYTES: u64 = 32 << 20;

struct Arguments {
    files: Vec<PathBuf>,
    alias: Option<u64>,
    part: GetOptions,
    store: PathBuf,
    component: PathBuf,
    budget: Budget,
}

fn main() -> ExitCode {
    let Err(error) = parse_arguments().and_then(run) else { return ExitCode::SUCCESS };
    eprintln!("toolweir-host: {error:#}");
    ExitCode::FAILURE
}

fn run(Arguments { files, alias, part, store, component, budget }: Arguments) -> Result<()> {
    let mut sandbox = Sandbox::new(&component, FileStore::new(&store), budget)?;
    for path in files {
        let text = read(&path).with_context(|| path.display().to_string())?;
        io::stdout().write_all(sandbox.compress(&text, None)?.compressed.as_bytes())?;
    }
    if let Some(alias) = alias {
        let original = sandbox.get(alias, Some(&part))?.context("the alias is unknown or has expired")?;
        io::stdout().write_all(original.as_bytes())?;
    }
    Ok(io::stdout().flush()?)
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn parse_arguments() -> Result<Arguments> {
    let home = env::var_os("TOOLWEIR_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let home = home.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".local/state/toolweir"));
    let mut arguments = Arguments {
        files: Vec::new(),
        alias: None,
        part: GetOptions { lines: None, grep: None, page_bytes: None, offset: None },
        store: home.join("store"),
        component: Path::new(env!("CARGO_MANIFEST_DIR")).join("../../dist/component.wasm"),
        budget: Budget { memory_bytes: 1 << 30, deadline: Duration::from_secs(30) },
    };
    let mut words = env::args();
    words.next();
    while let Some(word) = words.next() {
        if !word.starts_with('-') {
            arguments.files.push(word.into());
            continue;
        }
        let value = words.next().context(USAGE)?;
        let number = || value.parse::<u64>().with_context(|| format!("{word} expects a whole number"));
        match word.as_str() {
            "--get" => arguments.alias = Some(number()?),
            "--lines" => arguments.part.lines = Some(value),
            "--grep" => arguments.part.grep = Some(value),
            "--store" => arguments.store = value.into(),
            "--component" => arguments.component = value.into(),
            "--memory-mib" => arguments.budget.memory_bytes = number()?.saturating_mul(1 << 20).try_into()?,
            "--deadline-ms" => arguments.budget.deadline = Duration::from_millis(number()?),
            _ => bail!(USAGE),
        }
    }
    ensure!(arguments.files.is_empty() == arguments.alias.is_some(), USAGE);
    Ok(arguments)
}

//! The wasmtime side of `npm run bench -- component`. Prints, for each file, the least microseconds that compressing
//! it took, and the length of the result.
//! usage: measure COMPONENT ROUNDS FILE...

use std::path::Path;
use std::time::{Duration, Instant};

use toolweir_host::toolweir::core::store::{Host, PutOutcome};
use toolweir_host::{Budget, Sandbox};
use wasmtime::{Result, bail};

/// A store that costs nothing.
#[derive(Clone)]
struct Forgetful;

impl Host for Forgetful {
    fn get(&mut self, _alias: u64) -> Result<Option<String>, String> {
        Ok(None)
    }

    fn put(&mut self, _alias: u64, _text: String) -> Result<PutOutcome, String> {
        Ok(PutOutcome::Stored)
    }

    fn delete(&mut self, _alias: u64) -> Result<(), String> {
        Ok(())
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, component, rounds, files @ ..] = &arguments[..] else { bail!("usage: measure COMPONENT ROUNDS FILE...") };
    let budget = Budget { memory_bytes: 1 << 30, deadline: Duration::from_secs(30) };
    let mut sandbox = Sandbox::new(Path::new(component), Forgetful, budget)?;
    for file in files {
        let (text, mut least, mut length) = (std::fs::read_to_string(file)?, Duration::MAX, 0);
        for _ in 0..rounds.parse()? {
            let began = Instant::now();
            length = sandbox.compress(&text, None)?.compressed.len();
            least = least.min(began.elapsed());
        }
        println!("[{}, {length}]", least.as_secs_f64() * 1e6);
    }
    Ok(())
}

//! The native side of `npm run bench -- component`. Prints, for each file, the least microseconds that compressing it
//! took, and the length of the result.
//! usage: measure ROUNDS FILE...

use std::time::{Duration, Instant};

use toolweir::{Alias, CompressOptions, Put, Redacted, Store, StoreError, Weir};

/// A store that costs nothing.
struct Forgetful;

impl Store for Forgetful {
    fn get(&mut self, _alias: Alias) -> Result<Option<String>, StoreError> {
        Ok(None)
    }

    fn put(&mut self, _alias: Alias, _text: &Redacted) -> Result<Put, StoreError> {
        Ok(Put::Stored)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, rounds, files @ ..] = &arguments[..] else { return Err("usage: measure ROUNDS FILE...".into()) };
    let weir = Weir::default();
    for file in files {
        let (text, mut least, mut length) = (std::fs::read_to_string(file)?, Duration::MAX, 0);
        for _ in 0..rounds.parse()? {
            let began = Instant::now();
            length = weir.compress(&text, &CompressOptions::default()).run(&mut Forgetful)?.compressed.len();
            least = least.min(began.elapsed());
        }
        println!("[{}, {length}]", least.as_secs_f64() * 1e6);
    }
    Ok(())
}

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| toolweir_fuzz::command(&String::from_utf8_lossy(bytes)));

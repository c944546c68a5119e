//! The commands that a person or a model types, and the get tool's server.

use std::error::Error;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::num::NonZeroUsize;
use std::str::FromStr;

use lexopt::{Arg, Parser, ValueExt};
use toolweir::activity::Activity;
use toolweir::agent::Allowance;
use toolweir::alias::parse_alias;
use toolweir::hook::{allowance_of_run, get_tool, session_in};
use toolweir::journal::{DirectCall, Record};
use toolweir::output::{Capture, command_line};
use toolweir::text::decode;
use toolweir::{Alias, CompressOptions, CompressResult, GetOptions};

use crate::child::{Heard, Running};
use crate::files::{now, random_id};
use crate::open::{Opened, open, open_anyway, variables};
use crate::stdio::{self, Patient, print};
use crate::{Outcome, guarded, unexpected};

pub fn run(mut words: Parser) -> Outcome {
    let mut options = CompressOptions { tool_name: Some("run".into()), ..CompressOptions::default() };
    let command: Vec<OsString> = loop {
        match words.next()?.ok_or("run: expected a command, as in \"toolweir run -- npm test\"")? {
            Arg::Long("max-tokens") => {
                options.max_tokens = Some(number::<NonZeroUsize>(&mut words, "max-tokens")?.get())
            }
            Arg::Long("lossless") => options.lossless = true,
            Arg::Value(program) => break std::iter::once(program).chain(words.raw_args()?).collect(),
            other => return unexpected(other),
        }
    };
    let (mut opened, started_at) = (open()?, now());
    let mut running = match Running::start(&command) {
        Ok(running) => running,
        Err(failure) => return Ok(failure.report()),
    };
    let mut capture = Capture::new(&opened.weir);
    let exit_code = loop {
        match running.next(None) {
            Heard::Output(chunk) => capture.push(chunk),
            Heard::Exit(code) => break code,
            Heard::Signal | Heard::Silence => {}
        }
    };
    running.leave(false);

    options.command = Some(command_line(&command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>()));
    options.exit_code = Some(exit_code);
    let result = guarded(|| {
        let (text, is_excerpt) = capture.text();
        options.lossless |= is_excerpt;
        let allowance = allowance_of_run(&opened.weir, &variables(), exit_code);
        // An agent collects a command's output in a file. What goes down a pipe may be for a program.
        allowance.filter(|_| stdio::goes_to_file()).inspect(|allowance| allowance.fit(&mut options, &text));
        compressed(&mut opened, &text, &options, started_at, allowance)
    });
    print(&result.transpose()?.unwrap_or_else(CompressResult::withheld).compressed)?;
    Ok(exit_code)
}

pub fn compress(mut words: Parser) -> Outcome {
    let (mut options, mut file, mut wants_json) = (CompressOptions::default(), None, false);
    while let Some(word) = words.next()? {
        match word {
            Arg::Long("json") => wants_json = true,
            Arg::Long("max-tokens") => {
                options.max_tokens = Some(number::<NonZeroUsize>(&mut words, "max-tokens")?.get())
            }
            Arg::Long("lossless") => options.lossless = true,
            Arg::Long("command") => options.command = Some(words.value()?.string()?),
            Arg::Long("exit-code") => options.exit_code = Some(number(&mut words, "exit-code")?),
            Arg::Value(path) if file.is_none() => file = Some(path),
            other => return unexpected(other),
        }
    }
    let (mut opened, mut bytes) = (open()?, Vec::new());
    let limit = opened.home.max_input_bytes;
    if input(file)?.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(toolweir::Error::TooLarge { limit }.into());
    }
    let result = compressed(&mut opened, &decode(&bytes, &bytes), &options, now(), None)?;
    if wants_json { print(&(serde_json::to_string(&result)? + "\n")) } else { print(&result.compressed) }
}

pub fn redact(mut words: Parser) -> Outcome {
    let mut file = None;
    while let Some(word) = words.next()? {
        match word {
            Arg::Value(path) if file.is_none() => file = Some(path),
            other => return unexpected(other),
        }
    }
    let mut masker = open()?.weir.redactor().byte_stream();
    let written = stdio::each_chunk(input(file)?, |chunk| stdio::write(&masker.push(chunk)));
    stdio::ended(written.and_then(|()| stdio::write(&masker.finish())))
}

pub fn get(mut words: Parser) -> Outcome {
    let (mut options, mut alias, mut session) = (GetOptions::default(), None, session_in(&variables()));
    while let Some(word) = words.next()? {
        match word {
            Arg::Long("lines") => {
                let before = options.lines.map(|lines| lines + ",").unwrap_or_default();
                options.lines = Some(before + &words.value()?.string()?);
            }
            Arg::Long("session") => session = Some(words.value()?.string()?),
            Arg::Long("grep") => options.grep = Some(words.value()?.string()?),
            Arg::Long("offset") => options.offset = Some(number(&mut words, "offset")?),
            Arg::Value(digits) if alias.is_none() => alias = Some(parse_alias(&digits.string()?)?),
            other => return unexpected(other),
        }
    }
    let mut opened = open()?;
    let wants_list = alias.is_none() && matches!(options, GetOptions { lines: None, grep: None, offset: None, .. });
    if let Some(session) = session.filter(|session| wants_list && !session.is_empty()) {
        return print(&opened.weir.list_originals(&session).run(&mut opened.home));
    }
    let alias = alias.ok_or("get: expected an alias, which is the number in a result's last line, or --session")?;
    let text = opened.weir.get(alias, &options).run(&mut opened.home)?;
    let text = text.ok_or_else(|| format!("no original has the alias {alias}: it may have expired"))?;
    record_fetch(&opened, alias, &text);
    print(&text)
}

pub fn mcp() -> Outcome {
    let mut opened = open_anyway();
    for line in BufReader::new(Patient(io::stdin())).split(b'\n') {
        let message = String::from_utf8_lossy(&line?).into_owned();
        let Some(served) = get_tool::serve(&opened.weir, message).run(&mut opened.home) else { continue };
        if let Some(get_tool::Page { text, alias: Some(alias), .. }) = &served.page {
            record_fetch(&opened, *alias, text);
        }
        print(&(served.response + "\n"))?;
    }
    Ok(0)
}

/// Compresses a text that no hook will see, and records the call.
fn compressed(
    Opened { weir, home, .. }: &mut Opened,
    input: &str,
    options: &CompressOptions,
    started_at: u64,
    allowance: Option<Allowance>,
) -> Result<CompressResult, toolweir::Error> {
    let result = home.run(|_| weir.compress(input, options)).transpose()?;
    let Some(mut result) = result else { return Ok(CompressResult::withheld()) };
    allowance.inspect(|allowance| allowance.recount(&mut result, allowance.sent_tokens(input)));
    let (operation, command) = (options.tool_name.as_deref().unwrap_or("compress"), options.command.as_deref());
    let exit_code = options.exit_code;
    let call = DirectCall { operation, call_id: None, command, exit_code, started_at, input, result: &result };
    let records = guarded(|| call.records(weir.redactor(), &mut Activity::default(), random_id(), now()).ok());
    home.record(records.flatten().into_iter().flatten());
    Ok(result)
}

fn record_fetch(Opened { weir, home, .. }: &Opened, alias: Alias, text: &str) {
    let records = Record::fetch(weir.redactor(), &mut Activity::default(), (alias, text), random_id(), now());
    home.record(records.into_iter().flatten());
}

/// A file, or stdin when there is none or it is `-`.
fn input(file: Option<OsString>) -> Result<Box<dyn Read>, Box<dyn Error>> {
    Ok(match file.filter(|path| path != "-") {
        Some(path) => Box::new(File::open(&path).map_err(|error| format!("{}: {error}", path.display()))?),
        None => Box::new(Patient(io::stdin())),
    })
}

fn number<T: FromStr>(words: &mut Parser, flag: &str) -> Result<T, Box<dyn Error>> {
    let text = words.value()?.string()?;
    text.parse().map_err(|_| format!("--{flag}: \"{text}\" is not a whole number that it can take").into())
}

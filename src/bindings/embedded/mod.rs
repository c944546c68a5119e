//! The binding for the Python package: see `embedded.wit`. An instance holds one weir.

mod events;
mod files;
mod host;
mod sessions;

use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::agent;
use crate::alias::parse_alias;
use crate::compress::{Action, expand};
use crate::hook::{HookOptions, get_tool, withhold_for};
use crate::journal::CallOptions;
use crate::json::{Members, Misread, Node, read};
use crate::text::estimate_tokens;
use crate::{CompressOptions, CompressResult, Error, Told, Weir};
use host::Python;

struct Embedded;

#[allow(unsafe_code, reason = "the canonical ABI passes pointers")]
mod generated {
    use super::Embedded;

    wit_bindgen::generate!({ path: "src/bindings/embedded/embedded.wit" });
    export!(Embedded);
}

thread_local! {
    static OPENED: RefCell<Option<(Weir, Python)>> = const { RefCell::new(None) };
}

/// The line of JSON before a request's text.
struct Request<'a>(Members<'a>);

/// A value, and a text that goes beside it unescaped.
type Reply = Result<(Value, String), Error>;

impl generated::Guest for Embedded {
    fn call(mut request: String) -> String {
        let head: String = request.drain(..request.find('\n').map_or(0, |end| end + 1)).collect();
        let (fields, text) = (Request(Node(&head).members().unwrap_or_default()), request);
        let reply = OPENED.with_borrow_mut(|opened| match opened {
            Some((weir, python)) => {
                python.now = fields.get("now")?;
                answer(weir, python, &fields, text)
            }
            None => Python::open(&fields).map(|it| (json!(opened.insert(it).0.config().limits), String::new())),
        });
        match reply {
            Ok((value, text)) => format!("{}\n{text}", json!({ "value": value })),
            Err(error) => format!("{}\n", json!({ "code": error.code(), "message": error.to_string() })),
        }
    }
}

impl Request<'_> {
    /// A field, or its default. A mistake names its key, and never quotes the value.
    fn get<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, Error> {
        self.0.get(name).map_or_else(|| Ok(T::default()), |field| parsed(name, field.0))
    }
}

fn parsed<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, Error> {
    read(json).map_err(|Misread(message)| {
        let (key, problem) = message.split_once(": ").unwrap_or((name, &message));
        Error::option(key, problem)
    })
}

fn text(text: impl Into<String>) -> Reply {
    Ok((Value::Null, text.into()))
}

fn value(value: Value) -> Reply {
    Ok((value, String::new()))
}

fn answer(weir: &Weir, python: &mut Python, request: &Request, given: String) -> Reply {
    let (operation, session): (String, String) = (request.get("op")?, request.get("session")?);
    let dialect = || agent::named(&request.get::<String>("agent")?);
    match &*operation {
        "compress" => compress(weir, python, request, &given),
        "withheld" => value(json!(CompressResult::withheld())),
        "get" => {
            let found = weir.get(parse_alias(&given)?, &request.get("options")?).run(python)?;
            Ok((found.is_some().into(), found.unwrap_or_default()))
        }
        "put" => value(weir.put(given).run(python)?.into()),
        "redact" => {
            let masked = weir
                .redact_in(&session, given.into(), request.get("json")?, &CompressOptions::default())
                .run(python)?;
            Ok((json!(masked.findings), masked.text.into_inner().into_owned()))
        }
        "excerpt" => text(weir.excerpt(&crate::host::Ends {
            head: request.get("head")?,
            tail: given,
            size: request.get("size")?,
        })),
        "expand" => weir.check_size(&given).and_then(|()| text(expand(&given)?)),
        "tokens" => weir.check_size(&given).and_then(|()| value(estimate_tokens(&given).into())),
        "hook" => {
            let context = request.get::<Option<bool>>("context")?.unwrap_or(python.context);
            let options =
                HookOptions { dialect: dialect()?, context, notices: Vec::new(), observation: python.observation() };
            text(weir.hook_with(given, options).run(python).and_then(|outcome| outcome.reply).unwrap_or_default())
        }
        "withhold" => text(withhold_for(dialect()?, &given).unwrap_or_default()),
        "converse" => {
            let mut told: Told = request.get("told")?;
            told.observation = python.observation();
            let mut advice = weir.converse(told, given).run(python)?;
            python.record(std::mem::take(&mut advice.records));
            value(json!(advice))
        }
        "tool" => Ok((crate::masks::TOOL_NOTICE.into(), get_tool::DEFINITION.into())),
        "page" => {
            let mut page = get_tool::fetch(weir, &given).run(python);
            if page.is_list && !session.is_empty() {
                page.text = weir.list_originals(&session).run(python);
            }
            page.alias.inspect(|&alias| events::fetched(weir, python, alias, &page.text));
            Ok((page.is_error.into(), page.text))
        }
        "record" => {
            python.record(given);
            text("")
        }
        "start" | "end" => events::edge(weir, python, request, &given),
        _ => sessions::answer(weir, python, (&operation, &session), request, given),
    }
}

/// A result that is the text itself comes without it. With `inner`, its records come with it and are not kept.
fn compress(weir: &Weir, python: &mut Python, request: &Request, given: &str) -> Reply {
    let options: CompressOptions = request.get("options")?;
    let call =
        CallOptions { observation: python.observation(), started_at: request.get("startedAt")?, before_hook: None };
    python.held_records = request.get::<bool>("inner")?.then(String::new);
    let result = weir.compress_call(given, &options, call).run(python);
    if let Some(result) = result.as_ref().ok().filter(|_| options.session.as_deref().unwrap_or_default().is_empty()) {
        events::compressed(weir, python, (given, &options, call), result);
    }
    let (records, mut result) = (python.held_records.take(), result?);
    let compressed = std::mem::take(&mut result.compressed);
    Ok((json!([result, records]), if result.action == Action::Skipped { String::new() } else { compressed }))
}

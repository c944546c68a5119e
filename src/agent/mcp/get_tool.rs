//! The tool with which a model fetches an original, and the MCP server that has only that tool.

use serde::Serialize;

use crate::alias::{Alias, GetOptions, Selection, parse_alias};
use crate::host::{Job, Link};
use crate::json::{Node, quote};
use crate::limits::PAGE_BYTES;
use crate::{Error, Weir};

/// The tool as `tools/list` gives it. A footer names it, so its `_meta` keeps a client from deferring it.
pub const DEFINITION: &str = include_str!("get-tool.json");

/// Its name, and whittle's, which is answered to and not listed.
const NAMES: [&str; 2] = ["toolweir_get", "whittle_get"];

/// The revisions of the protocol that start with `initialize`, from the newest. One tool looks the same in all.
const REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/// A server is not told which session calls it.
const NO_LIST: &str = "There is no list of originals here. Take the id from a result's [original: …] footer.";

/// JSON-RPC's codes.
const NO_SUCH_METHOD: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

/// One page of an original, or what is wrong with the model's request.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// What the model reads.
    pub text: String,
    /// Whether that is no part of an original.
    pub is_error: bool,
    /// The original that was read, whose savings this fetch counts against.
    pub alias: Option<Alias>,
    /// Whether the model has asked for its session's originals. Whoever knows the session puts those in the text's place.
    pub is_list: bool,
}

/// The server's answer to a request.
#[derive(Serialize)]
pub struct Served {
    /// One line of JSON, without its line break.
    pub response: String,
    /// What the tool gave, if it was called.
    pub page: Option<Page>,
}

/// Calls the tool with these arguments, in JSON.
pub fn fetch(weir: &Weir, arguments: &str) -> Job<'static, Page> {
    let (weir, arguments) = (weir.clone(), arguments.to_owned());
    Job::new(|link| async move { page(&weir, &link, Node::parse(&arguments).ok()).await })
}

/// Answers one JSON-RPC message. What is no request gets no answer.
pub fn serve(weir: &Weir, message: String) -> Job<'static, Option<Served>> {
    let weir = weir.clone();
    Job::new(|link| async move {
        let message = Node::parse(message.trim()).ok()?.members()?;
        let (id, method) = (message.get("id")?, message.text("method")?);
        let parameter = |name: &str| message.get("params")?.get(name);
        let name = parameter("name").and_then(Node::text).unwrap_or_default();
        let mut fetched = None;
        let outcome = match &*method {
            "initialize" => Ok(greeting(parameter("protocolVersion").and_then(Node::text))),
            "ping" => Ok("{}".into()),
            "tools/list" => Ok(format!(r#"{{"tools":[{}]}}"#, DEFINITION.replace(['\r', '\n'], ""))),
            "tools/call" if NAMES.contains(&&*name) => {
                let Page { text, is_error, .. } = fetched.insert(page(&weir, &link, parameter("arguments")).await);
                Ok(format!(r#"{{"content":[{{"type":"text","text":{}}}],"isError":{is_error}}}"#, quote(text)))
            }
            "tools/call" => Err((INVALID_PARAMS, format!("Unknown tool: {name}"))),
            _ => Err((NO_SUCH_METHOD, "Method not found".into())),
        };
        let body = match outcome {
            Ok(result) => format!(r#""result":{result}"#),
            Err((code, reason)) => format!(r#""error":{{"code":{code},"message":{}}}"#, quote(&reason)),
        };
        Some(Served { response: format!(r#"{{"jsonrpc":"2.0","id":{},{body}}}"#, id.0), page: fetched })
    })
}

fn greeting(wanted: Option<String>) -> String {
    let revision = REVISIONS.into_iter().find(|known| wanted.as_deref() == Some(known)).unwrap_or(REVISIONS[0]);
    let server = concat!(r#"{"name":"toolweir","version":""#, env!("CARGO_PKG_VERSION"), r#""}"#);
    format!(r#"{{"protocolVersion":"{revision}","capabilities":{{"tools":{{}}}},"serverInfo":{server}}}"#)
}

/// Whether a call of the tool asks for the session's originals, and not for one of them.
pub(crate) fn asks_for_list(arguments: Option<Node>) -> bool {
    arguments.and_then(|all| all.get("id")?.text()).is_some_and(|id| id.trim().eq_ignore_ascii_case("list"))
}

async fn page(weir: &Weir, link: &Link<'_>, arguments: Option<Node<'_>>) -> Page {
    // Models send `null` for what they leave out, and numbers and strings for each other.
    let argument = |name: &str| {
        let value = arguments?.get(name).filter(|value| value.0 != "null")?;
        Some(value.text().unwrap_or_else(|| value.0.into()))
    };
    if asks_for_list(arguments) {
        return Page { text: NO_LIST.into(), is_error: false, alias: None, is_list: true };
    }
    let id = argument("id").unwrap_or_default();
    let read = async {
        let offset = argument("offset").filter(|offset| !offset.is_empty()).map(|offset| offset.trim().parse::<u32>());
        let offset = offset.transpose().map_err(|_| Error::option("offset", "expected a whole number"))?;
        let (lines, grep, offset) = (argument("lines"), argument("grep"), offset.map(|offset| offset as usize));
        let selection = Selection::new(&GetOptions { lines, grep, offset, page_bytes: Some(PAGE_BYTES) })?;
        let alias = parse_alias(&id)?;
        Ok::<_, Error>(weir.namespace().load(link, alias).await?.map(|text| (alias, selection.apply(text))))
    };
    let problem = match read.await {
        Ok(Some((alias, text))) => return Page { text, is_error: false, alias: Some(alias), is_list: false },
        Ok(None) => format!("No original has the id {id}: it may have expired."),
        Err(Error::InvalidOption { name, problem }) if name == "alias" => format!("id: {problem}"),
        Err(error) => error.to_string(),
    };
    Page { text: problem, is_error: true, alias: None, is_list: false }
}

//! The agent that a program builds on the library. It sends no JSON events: `facade::conversation` makes them.

mod shapes;

use serde::Deserialize;

use super::response::{self, Checked};
use super::{Call, ClientLimits, Dialect, Event, Extraction, Form, Output, Reply, SideDoors, Tool, Vocabulary, common};
use crate::compress::CompressOptions;
use crate::host::Link;
use crate::json::{Node, quote};
use crate::redact::Redaction;
use crate::{Limits, Weir};

/// A framework that toolweir has an adapter for.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Library {
    #[default]
    AiSdk,
    Langchain,
}

/// What a tool has given.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    /// A list of texts.
    #[default]
    Texts,
    /// The same, of which any may be a value that the framework has written as JSON.
    Written,
    /// A value. If no text in it can be made smaller, it may become one text.
    Value,
    /// A value whose shape a provider has fixed.
    Fixed,
}

/// What a program says of one call beside its event.
#[derive(Clone, Default)]
pub(crate) struct Own {
    /// What it wants for every result, which overrides the call's own hints.
    pub options: CompressOptions,
    pub shape: Shape,
    /// The command and the exit code of each text, if they differ.
    pub runs: Vec<(String, Option<i32>)>,
    /// Whether the model has been sent the result before. It then takes no place in the session.
    pub is_old: bool,
}

impl Dialect for Library {
    fn name(&self) -> &'static str {
        match self {
            Self::AiSdk => "ai-sdk",
            Self::Langchain => "langchain",
        }
    }

    fn decode(&self, _: &str) -> Option<Event> {
        None
    }

    fn encode(&self, _: &Event, _: &Reply) -> String {
        String::new()
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits::CUT_BEFORE
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &common::VOCABULARY
    }

    fn reports_contexts(&self) -> bool {
        true
    }
}

impl SideDoors for Library {}

/// A call of the tool `name`, whose kind is read from that and from its arguments.
pub(crate) fn call(name: Option<&str>, arguments: Node) -> Call {
    let mut call = common::call(name, arguments);
    // Anthropic's editor, whatever it is named, reads a file with this command.
    let is_view = call.path.is_some() && call.command.take_if(|command| command == "view").is_some();
    call.command = call.command.or_else(|| Some(shapes::commands(arguments).join("\n")).filter(|all| !all.is_empty()));
    call.tool = match common::kind(name.or(Some(""))) {
        _ if call.edit.is_some() => Tool::Edit,
        _ if is_view => Tool::Read,
        _ if call.command.is_some() => Tool::Command,
        Tool::Search => Tool::Search,
        _ => Tool::Other,
    };
    let about = || ["pattern", "url", "query"].into_iter().find_map(|key| arguments.get(key)?.text());
    Call { label: call.command.clone().or_else(about).or(call.path.clone()), ..call }
}

impl Own {
    /// Takes what a tool has given for `call`, and gives its output and its exit code.
    pub fn read(&mut self, call: &Call, given: Node) -> (Output, Option<i32>) {
        let arguments = Node(call.arguments.as_deref().unwrap_or("{}"));
        self.runs = shapes::runs(arguments, given);
        let form = if call.tool == Tool::Read { Form::File } else { Form::Plain };
        let failure = self.runs.iter().find_map(|(_, code)| code.filter(|code| *code != 0));
        (Output { content: self.texts(given), form }, failure.or(shapes::exit_code(given)))
    }

    fn texts(&self, given: Node) -> Extraction {
        match self.shape {
            Shape::Texts | Shape::Written => Extraction::new(given, &given.children()),
            Shape::Value | Shape::Fixed => Extraction::new(given, &shapes::texts(given)),
        }
    }

    /// Masks and shrinks `output`, with what its call says of it.
    pub async fn filter(
        &self,
        weir: &Weir,
        link: &Link<'static>,
        hints: CompressOptions,
        output: Option<Output>,
    ) -> Option<Checked> {
        let (Output { content, form }, wanted) = (output?, self.options.clone());
        let tool_name = if matches!(form, Form::File) { Some("read".into()) } else { hints.tool_name };
        let options = CompressOptions {
            tool_name: wanted.tool_name.or(tool_name),
            command: wanted.command.or(hints.command),
            path: wanted.path.or(hints.path),
            exit_code: wanted.exit_code.or(hints.exit_code),
            shown: hints.shown,
            ..wanted
        };
        Some(match self.shape {
            Shape::Texts => response::shrink(weir, link, content, &options).await,
            Shape::Written => response::shrink_structured(weir, link, content, &options).await,
            Shape::Value | Shape::Fixed => self.filter_value(weir, link, content.into_response(), options).await,
        })
    }

    /// All that is under a credential's key goes first, so that no original holds it.
    async fn filter_value(&self, weir: &Weir, link: &Link<'static>, json: String, options: CompressOptions) -> Checked {
        let Redaction { text: masked, findings } = weir.redactor().json(&json);
        let texts = self.texts(Node(&masked));
        if !texts.texts.is_empty() || self.shape == Shape::Fixed {
            let of_run = |(command, exit_code): &(String, Option<i32>)| CompressOptions {
                command: Some(command.clone()),
                exit_code: *exit_code,
                ..options.clone()
            };
            let each: Vec<_> = self.runs.iter().map(of_run).chain([options.clone()]).collect();
            let checked = response::shrink_each(weir, link, texts, &each).await.after(findings);
            return checked.with_aside(&Tool::Other);
        }
        let whole = quote(&masked);
        let mut checked = response::shrink(weir, link, Extraction::of_content(Node(&whole)), &options).await;
        if checked.json == whole {
            checked.json = masked.to_string();
        }
        checked.after(findings)
    }
}

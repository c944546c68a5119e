//! A program's own agent, whose framework tells of each request, call and answer. Those become the events that a hook
//! would get, so that it has all that an installed agent has.

use serde::{Deserialize, Serialize};

use super::sessions::take_named;
use crate::activity::Outcome;
use crate::agent::library::{self, Library, Own, Shape};
use crate::agent::{Call, CallResult, Decision, Event, EventKind, Extraction, Form, Output, Tool};
use crate::compress::CompressOptions;
use crate::hook::{self, Answered, Arrival, HookOptions};
use crate::host::{Job, Link, Need};
use crate::journal::{Observation, Record, lines_of};
use crate::json::{Node, quote};
use crate::session::{Held, Placed, short_digest};
use crate::{Error, Weir};

/// What has happened. Its text is given beside it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Happening {
    /// The model is about to be asked. The text is the user's, if that is the last message.
    #[default]
    Request,
    /// A tool is about to run.
    Start,
    /// It has given the text, which is JSON.
    End,
    /// The model has answered with the text, and calls no tool.
    Answer,
}

/// One thing that a framework tells of.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Told {
    what: Happening,
    library: Library,
    /// The conversation is their `session`.
    options: CompressOptions,
    /// The time, and what is recorded.
    pub observation: Observation,

    /// Of a request: each result in it, as its call's id, a space, and a digest of what is sent.
    results: Vec<String>,
    /// How many of its messages are the user's.
    prompts: usize,
    has_prompt: bool,
    /// Whether the user's messages go out as they are.
    leaves_prompts: bool,
    /// Whether the model gets the `<context>` block.
    context: bool,

    /// Of a call: the model's id, the tool's name, and the arguments as JSON text.
    id: Option<String>,
    name: Option<String>,
    input: Option<String>,
    started_at: Option<u64>,
    duration_ms: Option<u64>,
    /// The exit code, where the tool's own conversion has left it out.
    exit_code: Option<i32>,
    outcome: Option<Outcome>,
    shape: Shape,
    is_old: bool,
}

/// What the framework has to do about it.
#[derive(Default, Serialize)]
pub struct Advice {
    /// Why the call must not run.
    refusal: Option<String>,
    /// JSON text to use in place of the call's arguments, or of its result.
    replacement: Option<String>,
    context: Option<Placed>,
    /// The records of a call outside any session, which the host numbers.
    pub records: String,
}

struct Conversation<'a> {
    weir: &'a Weir,
    link: &'a Link<'static>,
    told: &'a Told,
    held: Held,
    records: Vec<Record>,
}

impl Weir {
    /// Moves a conversation on by what its framework has `told`.
    #[doc(hidden)]
    pub fn converse(&self, told: Told, text: String) -> Job<'static, Result<Advice, Error>> {
        let weir = self.clone();
        Job::new(|link| async move {
            weir.check_size(&text)?;
            let input = Node::parse(told.input.as_deref().unwrap_or("{}"))?;
            let given = (told.what == Happening::End).then(|| Node::parse(&text)).transpose()?;
            let call = library::call(told.name.as_deref(), input);
            let call = Call { id: told.id.clone(), started_at: told.started_at, ..call };

            let held = take_named(&weir, &link, told.options.session.as_deref()).await;
            let mut talk = Conversation { weir: &weir, link: &link, told: &told, held, records: Vec::new() };
            let mut advice = Advice::default();
            match (told.what, given) {
                (_, Some(given)) => advice.replacement = talk.end(call, given).await,
                (Happening::Request, _) => advice.context = talk.request(text).await,
                (Happening::Answer, _) => drop(talk.play(EventKind::TurnEnd { answer: Some(text) }, None).await),
                _ => match talk.play(EventKind::CallStart(call.into()), Some(Own::default())).await.reply.decision {
                    Decision::Deny(reason) => advice.refusal = Some(reason),
                    Decision::Rewrite(arguments) => advice.replacement = Some(arguments),
                    _ => {}
                },
            }
            let Conversation { held, mut records, .. } = talk;
            if held.key.is_empty() {
                // Its start is made again with its end, since nothing remembers the one until the other.
                records.retain_mut(|record| {
                    record.scope.take().is_some() && record.event.is_some() && told.what == Happening::End
                });
                advice.records = lines_of(&records);
            } else if told.observation.records && !records.is_empty() {
                link.ask(Need::Record(lines_of(&records))).await;
            }
            held.give_back(&weir, &link).await;
            Ok(advice)
        })
    }
}

impl Conversation<'_> {
    async fn play(&mut self, kind: EventKind, own: Option<Own>) -> Answered {
        let Told { library, options, observation, context, .. } = self.told;
        let event = Event { cwd: options.cwd.clone(), kind, ..Event::default() };
        let options = HookOptions { observation: *observation, context: *context, ..HookOptions::default() };
        let arrival = Arrival { own, ..Arrival::new(library, event) };
        let mut answered = hook::answer_in(self.weir, self.link, &mut self.held, arrival, &options).await;
        self.records.append(&mut answered.records);
        answered
    }

    /// Starts a turn or a step, and a new window if results have gone from the history.
    async fn request(&mut self, mut prompt: String) -> Option<Placed> {
        let (told, memory) = (self.told, &mut self.held.session.memory);
        let ids: Vec<_> = told.results.iter().map(|it| it.rsplit_once(' ').unwrap_or_default().0).collect();
        let goes_on = memory.history.goes_on_with(&told.results);
        let has_block = memory.history.context.as_ref().is_none_or(|placed| placed.message < told.prompts);
        let is_whole = goes_on == Some(true) && has_block && memory.windows.refer_only_to(&ids);

        let masked = self.weir.redactor().text(prompt.as_str()).text;
        if told.has_prompt && memory.history.is_new_prompt(&masked, told.prompts) {
            if !told.leaves_prompts {
                prompt = self.masked_prompt(prompt).await;
            }
            self.play(EventKind::Prompt { text: Some(prompt), is_notification: false }, None).await;
        } else if !told.has_prompt {
            self.play(EventKind::BatchEnd, None).await;
        }
        if !is_whole {
            let block = self.play(EventKind::SessionStart, None).await.reply.for_model.pop();
            // A session that is not kept is a new one each time, and the first message is then the one steady place.
            let message = if goes_on.is_none() { 0 } else { told.prompts.saturating_sub(1) };
            self.held.session.memory.history.context = block.map(|text| Placed { message, text });
        }
        self.held.session.memory.history.context.clone().filter(|_| told.context)
    }

    /// The prompt as the model gets it. What was masked in it is recorded.
    async fn masked_prompt(&mut self, prompt: String) -> String {
        let call = Call { tool: Tool::Read, purpose: Some("a prompt".into()), ..Call::default() };
        let output = Output { content: Extraction::of_content(Node(&quote(&prompt))), form: Form::File };
        let passage = EventKind::Passage(call.into(), CallResult::new(Outcome::Succeeded, vec![output]));
        self.play(passage, None).await.report.map_or(prompt, |report| report.result.compressed)
    }

    /// What the model gets in place of what a tool has `given`, if that differs.
    async fn end(&mut self, call: Call, given: Node<'_>) -> Option<String> {
        let (told, namespace) = (self.told, self.weir.namespace());
        // No other process could fold the result as this one does, so its bytes are kept for the requests that follow.
        let redactor = self.weir.redactor();
        let name = || short_digest(&format!("{:?} {}", told.id, &*redactor.json(given.0).text));
        if let Some(sent) = told.is_old.then(|| self.held.session.memory.history.folded(&name)).flatten()
            && let Ok(Some(sent)) = namespace.load(self.link, sent).await
        {
            return Some(sent);
        }
        let mut own = Own { options: told.options.clone(), shape: told.shape, is_old: told.is_old, runs: Vec::new() };
        let (output, exit_code) = own.read(&call, given);
        let exit_code = exit_code.or(told.exit_code);
        let outcome =
            told.outcome.unwrap_or(if exit_code.unwrap_or(0) == 0 { Outcome::Succeeded } else { Outcome::Failed });
        let exit_code = exit_code.or((outcome == Outcome::Failed).then_some(1));
        let result = CallResult { exit_code, duration_ms: told.duration_ms, ..CallResult::new(outcome, vec![output]) };
        let Answered { reply, report, .. } = self.play(EventKind::CallEnd(call.into(), result), Some(own)).await;
        let Decision::Replace(sent) = reply.decision else { return None };
        if report.is_some_and(|report| report.result.strategy.contains("shown")) {
            let kept = redactor.text(sent.clone()).text.into();
            if let Ok(alias) = namespace.store(self.link, &kept, false).await {
                self.held.session.memory.history.note_folded(name(), alias);
            }
        }
        Some(sent)
    }
}

//! A job as JavaScript drives it.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::to_js;
use crate::alias::{Alias, Put};
use crate::host::{Answer, Ends, Job, Need, Step};

/// A job with its type erased, since a class cannot be generic.
type Stepper = dyn FnMut(Option<Answer>, bool) -> Result<JsValue, JsValue>;

#[wasm_bindgen]
pub struct Task {
    stepper: Box<Stepper>,
    answer: Option<Answer>,
}

#[derive(Serialize)]
#[serde(tag = "need", rename_all = "camelCase")]
enum Request<'a> {
    Put {
        alias: Alias,
        /// Missing when JavaScript has it.
        text: Option<&'a str>,
    },
    Get {
        alias: Alias,
    },
    Delete {
        alias: Alias,
    },
    ReadFile {
        path: &'a str,
    },
    ListFolder {
        path: &'a str,
    },
    LeaveFile {
        path: &'a str,
        text: Option<&'a str>,
    },
    MaskKey,
    Prose {
        text: &'a str,
        rate: f64,
    },
    TakeState {
        key: &'a str,
    },
    ReturnState {
        key: &'a str,
        state: Option<&'a str>,
    },
    Record {
        lines: &'a str,
    },
    Nothing {
        #[serde(with = "serde_wasm_bindgen::preserve")]
        value: JsValue,
    },
}

impl Task {
    /// `convert` makes the value that JavaScript gets of the job's.
    pub(super) fn new<T: 'static>(
        mut job: Job<'static, T>,
        convert: impl Fn(T) -> Result<JsValue, JsValue> + 'static,
    ) -> Self {
        let stepper = move |answer: Option<Answer>, has_input: bool| {
            if let Some(answer) = answer {
                job.answer(answer);
            }
            match job.step() {
                Step::Need(need) => to_js(&request(&need, has_input)),
                Step::Done(value) => to_js(&Request::Nothing { value: convert(value)? }),
            }
        };
        Self { stepper: Box::new(stepper), answer: None }
    }
}

fn request<'a>(need: &'a Need, has_input: bool) -> Request<'a> {
    match need {
        Need::Put { alias, text, as_given } => {
            Request::Put { alias: *alias, text: (!(has_input && *as_given)).then_some(text) }
        }
        Need::Get(alias) => Request::Get { alias: *alias },
        Need::Delete(alias) => Request::Delete { alias: *alias },
        Need::ReadFile(path) => Request::ReadFile { path },
        Need::ListFolder(path) => Request::ListFolder { path },
        Need::LeaveFile { path, text } => Request::LeaveFile { path, text: text.as_deref() },
        Need::MaskKey => Request::MaskKey,
        Need::Prose { text, rate } => Request::Prose { text, rate: *rate },
        Need::TakeState(key) => Request::TakeState { key },
        Need::ReturnState { key, state } => Request::ReturnState { key, state: state.as_deref() },
        Need::Record(lines) => Request::Record { lines },
    }
}

#[wasm_bindgen]
impl Task {
    /// The next need, or `{ need: "nothing", value }` at the end. `has_input` says that the caller can store the
    /// text that it gave, if nothing in it is masked.
    pub fn step(&mut self, has_input: bool) -> Result<JsValue, JsValue> {
        (self.stepper)(self.answer.take(), has_input)
    }

    #[wasm_bindgen(js_name = answerPut)]
    pub fn answer_put(&mut self, outcome: &str) {
        self.answer = Some(match outcome {
            "stored" => Answer::Put(Put::Stored),
            "exists" => Answer::Put(Put::Exists),
            "conflict" => Answer::Put(Put::Conflict),
            _ => Answer::Failed("its put has to answer stored, exists or conflict".into()),
        });
    }

    #[wasm_bindgen(js_name = answerText)]
    pub fn answer_text(&mut self, text: Input) {
        self.answer = Some(Answer::Text(text.into_text()));
    }

    #[wasm_bindgen(js_name = answerKey)]
    pub fn answer_key(&mut self, key: String, lasts: bool) {
        self.answer = Some(if lasts { Answer::Text(key) } else { Answer::PassingKey(key) });
    }

    #[wasm_bindgen(js_name = answerFile)]
    pub fn answer_file(&mut self, bytes: Input) {
        self.answer = Some(Answer::file(bytes.into_bytes()));
    }

    #[wasm_bindgen(js_name = answerEnds)]
    pub fn answer_ends(&mut self, head: String, tail: String, size: f64) {
        self.answer = Some(Answer::Ends(Ends { head, tail, size: size as u64 }));
    }

    #[wasm_bindgen(js_name = answerTimedOut)]
    pub fn answer_timed_out(&mut self) {
        self.answer = Some(Answer::TimedOut);
    }

    #[wasm_bindgen(js_name = answerFailed)]
    pub fn answer_failed(&mut self, reason: String) {
        self.answer = Some(Answer::Failed(reason));
    }
}

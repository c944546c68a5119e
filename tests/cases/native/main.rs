//! Plays the cases on stdin natively, through the crate's public API alone, and prints their outputs.

mod events;
mod session;
mod text;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use toolweir::activity::EventError;
use toolweir::{Config, Error, Weir};

/// A typed error, as an output.
struct Refusal(Value);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(json!({ "refused": error.code(), "message": error.to_string() }))
    }
}

impl From<EventError> for Refusal {
    fn from(error: EventError) -> Self {
        Self(json!({ "refused": error.code(), "message": error.to_string() }))
    }
}

/// What a step gave, or `None` if its `op` is another module's.
type Played = Result<Option<Value>, Refusal>;

fn main() {
    let cases: Vec<Value> = serde_json::from_reader(std::io::stdin().lock()).unwrap();
    let outputs: Value = cases.iter().map(|case| play(case).unwrap_or_else(|refusal| vec![refusal.0])).collect();
    println!("{outputs}");
}

fn play(case: &Value) -> Result<Vec<Value>, Refusal> {
    let weir = Weir::new(read::<Option<Config>>(&case["config"]).unwrap_or_default())?;
    let (mut text, mut events, mut session) =
        (text::Player::new(case), events::Player::default(), session::Player::new(case));
    let mut outputs = Vec::new();
    for step in case["steps"].as_array().unwrap() {
        let step = resolved(step, &outputs);
        let played = (text.play(&weir, &step).transpose())
            .or_else(|| events.play(&weir, &step).transpose())
            .or_else(|| session.play(&weir, &mut text, &step).transpose());
        outputs.push(played.expect("an unknown op").unwrap_or_else(|refusal| refusal.0));
    }
    Ok(outputs)
}

fn resolved(value: &Value, outputs: &[Value]) -> Value {
    if let Some(pointer) = value["$output"].as_str() {
        let mut keys = pointer.split('/').skip(1);
        let output = &outputs[keys.next().unwrap().parse::<usize>().unwrap()];
        return keys.fold(output, |found, key| &found[key]).clone();
    }
    match value {
        Value::Array(items) => items.iter().map(|item| resolved(item, outputs)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key, resolved(member, outputs))).collect(),
        plain => plain.clone(),
    }
}

/// An argument that the table has to get right.
fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

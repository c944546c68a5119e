//! Answers the core's needs: from toolweir's home if the weir has one, and else by asking Python.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::files::PythonFiles;
use super::{Request, generated, parsed};
use crate::home::{self, Files, Platform};
use crate::host::{Answer, Host, Need};
use crate::journal::Observation;
use crate::redact::secrets_from_env;
use crate::settings::{self, Surroundings};
use crate::{Config, Error, Home, Put, Weir};

type Variables = Vec<(String, String)>;

/// Where Python finds itself, for a weir that shares the command line's home.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    /// Python's name for it.
    platform: String,
    variables: Variables,
    user_folder: String,
    directory: Option<String>,
}

pub(super) struct Python {
    pub home: Option<Home>,
    /// The time of the request at hand.
    pub now: u64,
    /// The user's setting.
    pub context: bool,
    /// While this is set, records gather here and go nowhere.
    pub held_records: Option<String>,
    listens: bool,
    reads_files: bool,
    max_input_bytes: usize,
}

/// Python's answer, which starts with a letter: `T` before a text, `N` for nothing, or `E` before an error.
pub(super) fn ask(question: &Value, text: &str) -> Result<Option<String>, String> {
    let mut answer = generated::ask(&format!("{question}\n{text}"));
    match (!answer.is_empty()).then(|| answer.remove(0)) {
        Some('T') => Ok(Some(answer)),
        Some('E') => Err(answer),
        _ => Ok(None),
    }
}

fn fill(bytes: &mut [u8]) -> bool {
    let random = ask(&json!(["random", bytes.len()]), "").ok().flatten().unwrap_or_default();
    bytes.iter_mut().zip(random.chars()).map(|(byte, random)| *byte = random as u8).count() == bytes.len()
}

pub(super) fn random_id() -> [u8; 16] {
    let mut bytes = [0; 16];
    fill(&mut bytes);
    bytes
}

impl Python {
    /// What Python gives as the config is added to the home's settings: a list to their list, and else in their place.
    pub fn open(request: &Request) -> Result<(Weir, Self), Error> {
        let loaded =
            request.get::<Option<Place>>("home")?.map(|Place { platform, variables, user_folder, directory }| {
                let platform = match &*platform {
                    "win32" => Platform::Windows,
                    "darwin" => Platform::MacOs,
                    _ => Platform::Other,
                };
                let home = home::folder(platform, &variables, &user_folder);
                settings::load(
                    &PythonFiles,
                    &Surroundings { home: &home, directory: directory.as_deref(), variables: &variables },
                )
            });
        if let Some(mistake) = loaded.as_ref().and_then(|loaded| loaded.mistakes.first()) {
            return Err(Error::option("home", mistake));
        }
        let mut config = json!(loaded.as_ref().map(|loaded| loaded.settings.config.clone()).unwrap_or_default());
        add(&mut config, request.get("config")?);
        let mut config = Config { prose: false, ..parsed("config", &config.to_string())? };
        config.secrets.extend(secrets_from_env(request.get::<Variables>("env")?));

        let (max_input_bytes, context) = (config.limits.max_input_bytes, loaded.iter().any(|it| it.settings.context));
        let mut home = loaded.map(|loaded| Home::new(Rc::new(PythonFiles), &loaded.layout, &loaded.settings, fill));
        home.iter_mut().for_each(|home| home.max_input_bytes = max_input_bytes);
        let (listens, reads_files) = (request.get("listens")?, request.get("readsFiles")?);
        Ok((
            Weir::new(config)?,
            Self { home, now: 0, context, held_records: None, listens, reads_files, max_input_bytes },
        ))
    }

    pub fn observation(&self) -> Observation {
        let of_home = self.home.as_ref().map(Home::observation).unwrap_or_default();
        Observation { now: self.now, records: self.listens || of_home.records, ..of_home }
    }

    pub fn record(&mut self, lines: String) {
        if let Some(held) = &mut self.held_records {
            return held.push_str(&lines);
        }
        if self.listens && !lines.is_empty() {
            let _ = ask(&json!(["record"]), &lines);
        }
        self.home.as_mut().filter(|_| !lines.is_empty()).map(|home| home.answer(Need::Record(lines)));
    }
}

fn add(to: &mut Value, given: Value) {
    match (to, given) {
        (_, Value::Null) => {}
        (Value::Array(list), Value::Array(more)) => list.extend(more),
        (Value::Object(members), Value::Object(more)) => {
            more.into_iter().for_each(|(key, member)| add(members.entry(key).or_insert(Value::Null), member));
        }
        (to, given) => *to = given,
    }
}

impl Host for Python {
    fn answer(&mut self, need: Need) -> Answer {
        let asked = match (need, &mut self.home) {
            (Need::Record(lines), _) => {
                self.record(lines);
                Ok(None)
            }
            (Need::ReadFile(_) | Need::ListFolder(_) | Need::LeaveFile { .. }, _) if !self.reads_files => Ok(None),
            (Need::ReadFile(path), _) => {
                return Home::read_file(&PythonFiles as &dyn Files, &path, self.max_input_bytes)
                    .unwrap_or(Answer::Nothing);
            }
            (Need::ListFolder(path), _) => ask(&json!(["list_folder", path, crate::limits::MAX_LISTED_NAMES]), ""),
            (other, Some(home)) => return home.answer(other),
            (Need::Put { alias, text, .. }, _) => {
                return match ask(&json!(["put", alias]), &text).as_ref().map(Option::as_deref) {
                    Ok(Some("stored")) => Answer::Put(Put::Stored),
                    Ok(Some("exists")) => Answer::Put(Put::Exists),
                    Ok(Some("conflict")) => Answer::Put(Put::Conflict),
                    Ok(Some(_)) => Answer::Failed("its put has to answer stored, exists or conflict".into()),
                    Ok(None) => Answer::Nothing,
                    Err(reason) => Answer::Failed(reason.clone()),
                };
            }
            (Need::MaskKey, _) => {
                let key = |name: &str| ask(&json!([name]), "").ok().flatten();
                return key("mask_key")
                    .map(Answer::Text)
                    .or_else(|| key("passing_key").map(Answer::PassingKey))
                    .unwrap_or(Answer::Nothing);
            }
            (Need::Get(alias), _) => ask(&json!(["get", alias]), ""),
            (Need::Delete(alias), _) => ask(&json!(["delete", alias]), ""),
            (Need::TakeState(key), _) => ask(&json!(["take_state", key]), ""),
            (Need::ReturnState { key, state }, _) => {
                ask(&json!(["return_state", key, state.is_some()]), &state.unwrap_or_default())
            }
            (Need::LeaveFile { .. } | Need::Prose { .. }, _) => Ok(None),
        };
        asked.map_or_else(Answer::Failed, |text| text.map_or(Answer::Nothing, Answer::Text))
    }
}

//! The steps on events.

use serde_json::{Value, json};
use toolweir::Weir;
use toolweir::activity::{Activity, Collector, Event, Rows};

use crate::{Played, read};

#[derive(Default)]
pub struct Player {
    activity: Activity,
    collector: Collector,
}

impl Player {
    pub fn play(&mut self, weir: &Weir, step: &Value) -> Played {
        let (activity, redactor) = (&mut self.activity, weir.redactor());
        let call = || read(&step["call"]);
        let event = || read::<Event>(&step["event"]);
        let (operation, now) = (|| read(&step["operation"]), || read(&step["now"]));
        Ok(Some(match step["op"].as_str().unwrap() {
            // The id is random, so only what follows it is compared.
            "invocation" => {
                let made = json!(activity.invocation([0; 16], read(&step["parent"])));
                made.as_object().unwrap().values().skip(1).cloned().collect()
            }
            "startEvent" => {
                json!(activity.start_event(redactor, &call(), &operation(), &read(&step["opening"]), now())?)
            }
            "contentEvent" => {
                json!(activity.content_event(redactor, &call(), &operation(), read(&step["blocks"]), now())?)
            }
            "terminalEvent" => {
                json!(activity.terminal_event(redactor, &call(), &operation(), &read(&step["ending"]), now())?)
            }
            "accept" => json!(self.collector.accept(&event())?),
            "eventError" => json!(Event::parse(&step["event"].to_string()).err().map(|error| error.to_string())),
            "isVisibleEvent" => json!(event().is_visible()),
            "fitEvent" => {
                let mut event = event();
                event.fit();
                json!(event)
            }
            "rows" => {
                let mut rows = Rows::default();
                for event in step["events"].as_array().unwrap() {
                    rows.add(Event::parse(&event.to_string())?);
                }
                if step["close"] == true {
                    rows.close();
                }
                json!(if step["bounded"] == true { rows.receipt() } else { rows.all() })
            }
            _ => return Ok(None),
        }))
    }
}

//! Values that config names as `${VARIABLE}`. They go to the vendor, and to no answer, receipt or log.

use serde_json::Value;

use crate::{ExpertError, Reply};

/// Each value that was filled in, with what stood for it.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<(String, String)>);

impl Secrets {
    /// The text with each `${NAME}` replaced by that environment variable.
    pub(crate) fn fill(&mut self, template: &str) -> Result<String, ExpertError> {
        let mut filled = String::new();
        let mut rest = template;
        while let Some((before, (name, after))) =
            rest.split_once("${").and_then(|(before, after)| Some((before, after.split_once('}')?)))
        {
            let unset = || {
                let message = format!("the environment variable {name} is not set. Set it where Quorum is started.");
                ExpertError::new("secret", message)
            };
            let value = std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(unset)?;
            filled.extend([before, &value]);
            self.add(value, format!("${{{name}}}"));
            rest = after;
        }
        Ok(filled + rest)
    }

    /// Hides one more text, such as a secret in another encoding.
    pub(crate) fn add(&mut self, secret: String, stand_in: String) {
        // An error that quotes a reply has it escaped.
        let quoted = Value::from(&*secret).to_string();
        let escaped = quoted[1..quoted.len() - 1].to_owned();
        self.0.extend([escaped.escape_debug().to_string(), escaped, secret].map(|form| (form, stand_in.clone())));
        // One secret may hold another.
        self.0.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, (secret, stand_in)| text.replace(secret, stand_in))
    }

    pub(crate) fn hide_error(&self, error: ExpertError) -> ExpertError {
        ExpertError::new(error.class(), self.hide(&error.to_string()))
    }

    /// A vendor may well repeat what it was given.
    pub(crate) fn hidden_in(&self, outcome: Result<Reply, ExpertError>) -> Result<Reply, ExpertError> {
        let mut reply = outcome.map_err(|error| self.hide_error(error))?;
        let of_hits = reply
            .hits
            .iter_mut()
            .flat_map(|hit| {
                [
                    &mut hit.url,
                    &mut hit.text,
                    &mut hit.detail,
                    &mut hit.group,
                    &mut hit.author,
                    &mut hit.subject,
                    &mut hit.commit,
                    &mut hit.date,
                ]
            })
            .flatten();
        for text in of_hits.chain(&mut reply.summary).chain(&mut reply.warnings) {
            *text = self.hide(text);
        }
        if let Some(report) = &mut reply.report {
            self.hide_within(report);
        }
        Ok(reply)
    }

    fn hide_within(&self, json: &mut Value) {
        match json {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => {
                for item in items.iter_mut() {
                    self.hide_within(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    self.hide_within(field);
                }
            }
            _ => {}
        }
    }
}

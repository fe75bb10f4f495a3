//! Reads a call's arguments as clients really send them.

use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Error;
use crate::render::plain;
use crate::render::wording::{first_line, listed};

pub(super) const QUESTION_ALIAS: &str = "query";
const MAX_NAME_BYTES: usize = 40;

/// What a model may call an argument. If it were ignored, a text would be lost, or an answer be about another place.
const OTHER_NAMES: [(&str, &[&str]); 3] = [
    ("scope", &["dir", "directory", "file", "files", "folder", "glob", "path", "paths", "repo", "repository"]),
    ("on", &["file", "files", "path", "paths", "symbol", "symbols"]),
    ("text", &["body", "comment", "content", "description", "message", "note"]),
];

/// An argument that the tool's schema lacks is ignored, as clients add their own, unless it looks like a misspelling.
pub(super) fn read<T: DeserializeOwned>(given: JsonObject, schema: &Value, example: &str) -> Result<T, Error> {
    let mut known = JsonObject::new();
    for (name, value) in &given {
        match schema["properties"].get(name) {
            // Some clients send every argument, with null for those that the model left out.
            Some(_) if value.is_null() => {}
            Some(property) if property["type"] == "integer" => _ = known.insert(name.clone(), as_integer(value)),
            Some(_) => _ = known.insert(name.clone(), value.clone()),
            None => {
                if let Some(meant) = argument_meant_by(name, schema) {
                    return Err(refusal(format!("there is no argument `{name}`. The nearest is `{meant}`"), example));
                }
            }
        }
    }
    serde_path_to_error::deserialize(Value::Object(known)).map_err(|error| refusal(error, example))
}

/// A line that names the unknown arguments which hold text. A client's own are mostly switches, and need no word.
pub(super) fn remark_on_ignored(given: &JsonObject, schema: &Value) -> Option<String> {
    let is_ignored = |name: &str| schema["properties"].get(name).is_none() && name != QUESTION_ALIAS;
    let ignored = given.iter().filter(|(name, value)| is_ignored(name) && (value.is_string() || value.is_array()));
    let names: Vec<String> = ignored.map(|(name, _)| first_line(name, MAX_NAME_BYTES)).collect();
    (!names.is_empty())
        .then(|| plain(&format!("! Ignored, as this tool has no such argument: {}.\n", listed(names, 4))))
}

pub(super) fn refusal(cause: impl std::fmt::Display, example: &str) -> Error {
    Error::Usage(format!("{cause}. Call again, such as with {example}."))
}

/// To JSON Schema, 10.0 is an integer.
fn as_integer(value: &Value) -> Value {
    match value.as_f64() {
        Some(number) if value.is_f64() && number.fract() == 0.0 => Value::from(number as i64),
        _ => value.clone(),
    }
}

fn argument_meant_by<'s>(name: &str, schema: &'s Value) -> Option<&'s String> {
    let is_other_name = |meant: &str| OTHER_NAMES.iter().any(|(real, others)| *real == meant && others.contains(&name));
    schema["properties"].as_object()?.keys().find(|meant| is_misspelling(name, meant) || is_other_name(meant))
}

fn is_misspelling(given: &str, meant: &str) -> bool {
    let most_edits = if meant.len() > 4 { 2 } else { 1 };
    strsim::osa_distance(&given.to_lowercase(), meant) <= most_edits
}

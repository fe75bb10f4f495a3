//! Reads a call's arguments as clients really send them.

use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Error;

/// If one of these were ignored, the answer would pass for one about that place.
const NAMES_OF_PLACES: [&str; 5] = ["directory", "folder", "glob", "path", "repo"];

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
    let mut names = schema["properties"].as_object()?.keys();
    names.find(|meant| is_misspelling(name, meant) || (*meant == "scope" && NAMES_OF_PLACES.contains(&name)))
}

fn is_misspelling(given: &str, meant: &str) -> bool {
    let most_edits = if meant.len() > 4 { 2 } else { 1 };
    strsim::osa_distance(&given.to_lowercase(), meant) <= most_edits
}

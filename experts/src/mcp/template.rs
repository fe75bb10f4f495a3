//! JSON whose strings hold `{field}`. A value is filled in once, so braces in a question stay text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

pub(super) type Fields = BTreeMap<String, Value>;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([A-Za-z_][A-Za-z0-9_]*)\}").expect("the pattern is valid"));

pub(super) fn names_in(template: &Map<String, Value>) -> Vec<&str> {
    fn of(value: &Value) -> Vec<&str> {
        match value {
            Value::String(text) => PLACEHOLDER.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect(),
            Value::Array(items) => items.iter().flat_map(of).collect(),
            Value::Object(fields) => names_in(fields),
            _ => Vec::new(),
        }
    }
    template.values().flat_map(of).collect()
}

pub(super) fn fill(template: &Map<String, Value>, fields: &Fields) -> Map<String, Value> {
    template.iter().map(|(key, value)| (key.clone(), filled(value, fields))).collect()
}

/// A string that is just one field takes that field's type, so `"{limit}"` is a number.
fn filled(value: &Value, fields: &Fields) -> Value {
    match value {
        Value::String(text) => {
            let whole = text.strip_prefix('{').and_then(|rest| fields.get(rest.strip_suffix('}')?));
            let part = |found: &Captures| fields.get(&found[1]).map(as_text).unwrap_or_default();
            whole.cloned().unwrap_or_else(|| PLACEHOLDER.replace_all(text, part).into())
        }
        Value::Array(items) => items.iter().map(|item| filled(item, fields)).collect(),
        Value::Object(template) => fill(template, fields).into(),
        other => other.clone(),
    }
}

pub(super) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

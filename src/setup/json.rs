//! A client's config in JSON, which may have comments.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use super::NAME;
use super::remote::outdated_keys;

/// None if there is nothing to remove.
pub(super) fn edited(text: &str, key: &str, entry: Option<&Value>) -> Result<Option<String>, String> {
    let strict =
        ParseOptions { allow_loose_object_property_names: false, allow_missing_commas: false, ..Default::default() };
    let root = CstRootNode::parse(text, &strict).map_err(|error| format!("it is not valid JSON: {error}"))?;
    let top = root.object_value_or_create().ok_or("it is not a JSON object")?;
    if let Some(entry) = entry {
        let servers = top.object_value_or_create(key).ok_or(format!("its `{key}` is not an object"))?;
        let own = servers.object_value_or_set(NAME);
        for key in outdated_keys(entry, |key| own.get(key).is_some()) {
            if let Some(outdated) = own.get(key) {
                outdated.remove();
            }
        }
        lay_over(&own, entry);
        return Ok(Some(root.to_string()));
    }
    let Some((servers, own)) = top.object_value(key).and_then(|it| Some((it.clone(), it.get(NAME)?))) else {
        return Ok(None);
    };
    own.remove();
    let is_bare = servers.properties().is_empty() && !servers.children().iter().any(|child| child.is_comment());
    if let Some(servers) = top.get(key)
        && is_bare
    {
        servers.remove();
    }
    Ok(Some(root.to_string()))
}

fn lay_over(object: &CstObject, fields: &Value) {
    for (name, value) in fields.as_object().into_iter().flatten() {
        match object.get(name) {
            _ if value.is_object() => lay_over(&object.object_value_or_set(name), value),
            Some(old) => old.set_value(input(value)),
            None => _ = object.append(name, input(value)),
        }
    }
}

/// An entry holds only text and lists of it.
fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        _ => CstInputValue::String(value.as_str().unwrap_or_default().to_owned()),
    }
}

//! A client's config in TOML.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::NAME;

/// None if there is nothing to remove.
pub(super) fn edited(text: &str, key: &str, entry: Option<&Value>) -> Result<Option<String>, String> {
    let mut document: DocumentMut = text.parse().map_err(|error| format!("it is not valid TOML: {error}"))?;
    let servers = table_in(document.as_table_mut(), key)?;
    match entry {
        Some(entry) => lay_over(table_in(servers, NAME)?, entry)?,
        None if servers.remove(NAME).is_none() => return Ok(None),
        None => {}
    }
    // The parser keeps all but the kind of line end.
    let new = document.to_string();
    Ok(Some(if text.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new }))
}

/// One that is made gets a header only once it has a value of its own.
fn table_in<'t>(parent: &'t mut dyn TableLike, key: &str) -> Result<&'t mut dyn TableLike, String> {
    if !parent.contains_key(key) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).ok_or(format!("its `{key}` is not a table"))
}

fn lay_over(table: &mut dyn TableLike, fields: &Value) -> Result<(), String> {
    for (name, value) in fields.as_object().into_iter().flatten() {
        match value {
            Value::Object(_) => lay_over(table_in(table, name)?, value)?,
            Value::Array(items) => {
                _ = table.insert(name, toml_edit::value(Array::from_iter(items.iter().filter_map(Value::as_str))))
            }
            _ => _ = table.insert(name, toml_edit::value(value.as_str().unwrap_or_default())),
        }
    }
    Ok(())
}

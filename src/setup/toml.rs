//! A client's config in TOML.

use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use super::NAME;
use super::remote::outdated_keys;

/// None if there is nothing to remove.
pub(super) fn edited(text: &str, key: &str, entry: Option<&Value>) -> Result<Option<String>, String> {
    let mut document: DocumentMut = text.parse().map_err(|error| format!("it is not valid TOML: {error}"))?;
    let servers = table_in(document.as_table_mut(), key)?;
    match entry {
        Some(entry) => {
            let own = table_in(servers, NAME)?;
            for key in outdated_keys(entry, |key| own.contains_key(key)) {
                own.remove(key);
            }
            lay_over(own, entry)?;
        }
        None => {
            let Some(removed) = servers.remove(NAME) else { return Ok(None) };
            // The parser gives a table the comments above it, which may be about anything.
            let above =
                removed.as_table().and_then(|table| table.decor().prefix()?.as_str()).filter(|it| it.contains('#'));
            let trailing = format!("{}{}", above.unwrap_or_default(), document.trailing().as_str().unwrap_or_default());
            document.set_trailing(trailing);
        }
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
        let mut new: toml_edit::Value = match value {
            Value::Object(_) => {
                lay_over(table_in(table, name)?, value)?;
                continue;
            }
            Value::Array(items) => Array::from_iter(items.iter().filter_map(Value::as_str)).into(),
            _ => value.as_str().unwrap_or_default().into(),
        };
        match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => _ = table.insert(name, Item::Value(new)),
        }
    }
    Ok(())
}

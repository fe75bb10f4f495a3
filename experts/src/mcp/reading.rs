//! From a tool's reply to results, each a set of named fields.

use std::collections::BTreeMap;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::connection::Said;
use super::template::{Fields, as_text};

/// How to read a reply: as JSON with `each`, as prose with `regex`, or both.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reading {
    /// A JSON pointer to each result. `*` stands for every item or key, and `{field}` also keeps the key.
    each: Option<String>,
    /// Whether `each` points into the structured content, and not into the text.
    #[serde(default)]
    structured: bool,
    /// For each field, a JSON pointer into the result.
    #[serde(default)]
    fields: BTreeMap<String, String>,
    /// Each match is a result, and its named groups are fields.
    #[serde(default, deserialize_with = "regex")]
    #[schemars(with = "Option<String>")]
    regex: Option<Regex>,
    /// The field that `regex` is matched against, where there is an `each`.
    regex_in: Option<String>,
    /// Matches the reply, or the error, by which the tool says that it found nothing.
    #[serde(default, deserialize_with = "regex")]
    #[schemars(with = "Option<String>")]
    nothing: Option<Regex>,
    /// Whether the field `line` counts from 0.
    #[serde(default)]
    zero_based: bool,
}

fn regex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    Regex::new(&String::deserialize(deserializer)?).map(Some).map_err(serde::de::Error::custom)
}

impl Reading {
    pub(super) fn check(&self) -> Result<(), String> {
        let mut pointers = self.each.iter().chain(self.fields.values());
        if let Some(pointer) = pointers.find(|pointer| !pointer.is_empty() && !pointer.starts_with('/')) {
            return Err(format!("`{pointer}` is no JSON pointer. One starts with /, as /hits/* does"));
        }
        match (&self.each, &self.regex, &self.regex_in) {
            (None, None, _) => Err("`read` needs `each` for a reply in JSON, or `regex` for one in prose".to_owned()),
            (Some(_), Some(_), field) if !field.as_ref().is_some_and(|field| self.fields.contains_key(field)) => {
                Err("with both `each` and `regex`, `regex_in` must name one of `fields`".to_owned())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn field_names(&self) -> impl Iterator<Item = &str> {
        let keys = self.each.iter().flat_map(|each| each.split('/')).filter_map(kept_key);
        let groups = self.regex.iter().flat_map(|regex| regex.capture_names().flatten());
        keys.chain(self.fields.keys().map(String::as_str)).chain(groups)
    }

    /// A reply that can't be read is a fault, and never passes for one that found nothing.
    pub(super) fn results(&self, said: &Said) -> Result<Vec<Fields>, String> {
        let says_nothing = || self.nothing.as_ref().is_some_and(|nothing| nothing.is_match(&said.text));
        let read = if said.is_error { Err("failed".to_owned()) } else { self.read(said) };
        let mut results = read.or_else(|fault| if says_nothing() { Ok(Vec::new()) } else { Err(fault) })?;
        for line in results.iter_mut().filter_map(|fields| fields.get_mut("line")) {
            let number: u32 = as_text(line).parse().map_err(|_| format!("gave {line} for a line"))?;
            *line = number.saturating_add(self.zero_based.into()).into();
        }
        Ok(results)
    }

    fn read(&self, said: &Said) -> Result<Vec<Fields>, String> {
        let Some(each) = &self.each else { return self.matches(&said.text, Fields::new()) };
        let parsed;
        let json = if self.structured {
            said.structured.as_ref().ok_or("gave no structured content")?
        } else {
            parsed = serde_json::from_str(&said.text).map_err(|_| "did not reply in JSON")?;
            &parsed
        };
        let mut results = Vec::new();
        for (item, mut fields) in walk(json, each).ok_or_else(|| format!("gave nothing at {each}"))? {
            for (name, pointer) in &self.fields {
                let value = item.pointer(pointer).ok_or_else(|| format!("gave a result without {pointer}"))?;
                fields.insert(name.clone(), value.clone());
            }
            let text = self.regex_in.as_ref().and_then(|field| fields.get(field)).map(as_text);
            results.extend(self.matches(&text.unwrap_or_default(), fields)?);
        }
        Ok(results)
    }

    fn matches(&self, text: &str, known: Fields) -> Result<Vec<Fields>, String> {
        let Some(regex) = &self.regex else { return Ok(vec![known]) };
        let result = |found: regex::Captures| {
            let group = |name: &str| Some((name.to_owned(), found.name(name)?.as_str().into()));
            known.clone().into_iter().chain(regex.capture_names().flatten().filter_map(group)).collect()
        };
        let results: Vec<Fields> = regex.captures_iter(text).map(result).collect();
        if results.is_empty() { Err("gave text that `regex` doesn't match".to_owned()) } else { Ok(results) }
    }
}

fn kept_key(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

/// None if the JSON has another shape than the pointer.
fn walk<'j>(json: &'j Value, pointer: &str) -> Option<Vec<(&'j Value, Fields)>> {
    let mut reached = vec![(json, Fields::new())];
    for segment in pointer.split('/').skip(1) {
        let mut next = Vec::new();
        let field = kept_key(segment);
        for (value, fields) in reached {
            let with_key = |key: &str| {
                fields.clone().into_iter().chain(field.map(|field| (field.to_owned(), key.into()))).collect()
            };
            match value {
                _ if segment != "*" && field.is_none() => next.push((value.pointer(&format!("/{segment}"))?, fields)),
                Value::Array(items) => next.extend(items.iter().map(|item| (item, fields.clone()))),
                Value::Object(items) => next.extend(items.iter().map(|(key, item)| (item, with_key(key)))),
                _ => return None,
            }
        }
        reached = next;
    }
    Some(reached)
}

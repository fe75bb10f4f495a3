//! YAML and JSON: the operations of an OpenAPI spec, and the keys of a file of settings.

use saphyr_parser::{Event, Parser};

use super::settings::{key_of, label_of};
use crate::wiring::verb;
use crate::{Damage, Facts, Kind, WireKind};

/// A spec says what it is within so many bytes.
const HEAD_BYTES: usize = 4_096;
const MAX_DEPTH: usize = 64;

/// A key, with its line.
type Step = (String, u32);

enum Level {
    /// Holds the key whose value is being read.
    Mapping(Option<Step>),
    Sequence,
}

/// Calls `visit` with the keys that lead to each plain value, that value, and its line.
fn walk(source: &str, mut visit: impl FnMut(&[&Step], &str, u32)) -> Option<Damage> {
    let mut levels: Vec<Level> = Vec::new();
    for event in Parser::new_from_str(source) {
        let (event, span) = match event {
            Ok(read) => read,
            Err(error) => return Some(Damage::SyntaxError(error.marker().line() as u32)),
        };
        let line = span.start.line() as u32;
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if levels.len() == MAX_DEPTH => {
                return Some(Damage::TooDeep(line));
            }
            Event::MappingStart(..) => levels.push(Level::Mapping(None)),
            Event::SequenceStart(..) => levels.push(Level::Sequence),
            Event::Scalar(text, ..) if let Some(Level::Mapping(key @ None)) = levels.last_mut() => {
                *key = Some((text.into_owned(), line));
            }
            Event::Scalar(text, ..) => {
                let keys =
                    levels.iter().filter_map(|level| if let Level::Mapping(key) = level { key.as_ref() } else { None });
                visit(&keys.collect::<Vec<_>>(), &text, line);
                end_value(&mut levels);
            }
            Event::MappingEnd | Event::SequenceEnd => {
                levels.pop();
                end_value(&mut levels);
            }
            Event::Alias(_) => end_value(&mut levels),
            _ => {}
        }
    }
    None
}

fn end_value(levels: &mut [Level]) {
    if let Some(Level::Mapping(key)) = levels.last_mut() {
        *key = None;
    }
}

pub(super) fn spec(source: &str, facts: &mut Facts) {
    let head = &source[..source.floor_char_boundary(HEAD_BYTES)];
    if !["openapi:", "swagger:", "\"openapi\"", "\"swagger\""].iter().any(|sign| head.contains(sign)) {
        return;
    }
    let mut current = None;
    facts.damage = walk(source, |keys, value, line| {
        let [(top, _), (path, _), (method, first_line), (field, _), ..] = keys else { return };
        let Some(method) = verb(method).filter(|_| top == "paths") else { return };
        if current.replace((path.clone(), method)) != Some((path.clone(), method)) {
            let def = facts.define(Kind::Operation, &format!("{method} {path}"), *first_line..=*first_line, None);
            facts.add_wire(WireKind::Operation, *first_line, method, path, Some(def));
        }
        facts.extend_last(line);
        if let ("operationId", 4, Some(operation)) = (field.as_str(), keys.len(), facts.definitions.last_mut()) {
            operation.name = value.to_owned();
        }
    });
}

pub(super) fn settings(source: &str, facts: &mut Facts) {
    let mut last_line = 0;
    facts.damage = walk(source, |keys, value, line| {
        let names: Vec<&str> = keys.iter().map(|(name, _)| name.as_str()).collect();
        let (key, line) = match (&names[..], keys.last()) {
            // As in a Compose file.
            ([.., "environment"], _) if let Some(key) = key_of(value) => (key.to_owned(), line),
            ([.., "environment", key], _) => ((*key).to_owned(), line),
            (["services" | "volumes" | "networks", ..], _) | (_, None) => return,
            (_, Some((_, line))) => (names.join("."), *line),
        };
        // The items of a list are one setting.
        if std::mem::replace(&mut last_line, line) != line {
            facts.add_wire(WireKind::Default, line, label_of(&key), &key, None);
        }
    });
}

//! One config file, and errors that point into it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Class, Error};

const MAX_BYTES: u64 = 1 << 20;

/// A query that the config names.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"sql\": \"SELECT …\"}, or null")]
pub(crate) struct SavedQuery {
    /// One statement on the views `symbols` and `edges`. Each `:name` in it is a parameter.
    pub(crate) sql: String,
    /// What it finds.
    #[serde(default)]
    pub(crate) description: String,
}

/// `null` removes a slot, a class's row of the gate, or a weight.
#[derive(Deserialize, Default, JsonSchema)]
#[schemars(title = "Quorum config")]
#[serde(default, deny_unknown_fields, expecting = "an object with keys such as `experts` and `gate`")]
pub(super) struct Layer {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The slots, by id.
    pub(super) experts: BTreeMap<String, Option<Slot>>,
    /// For each class of question, the weight of each slot that is called.
    pub(super) gate: BTreeMap<Class, Option<BTreeMap<String, Option<f64>>>>,
    pub(super) fusion: Option<Fusion>,
    pub(super) index: Index,
    /// Whether answers hide private keys and the values in `.env` files. They do by default.
    pub(super) mask_secrets: Option<bool>,
    /// Repositories that `--group NAME` searches together. Their paths are relative to this file.
    pub(super) groups: BTreeMap<String, Option<Vec<PathBuf>>>,
    /// SQL on the graph, which `quorum query NAME` runs.
    pub(super) queries: BTreeMap<String, Option<SavedQuery>>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "an object with `ignore`, `extensions` or `frameworks`")]
pub(super) struct Index {
    /// Lines in the syntax of `.gitignore`, which outrank the repository's own. `!dist/` brings a folder back.
    pub(super) ignore: Option<Vec<String>>,
    /// The language of further extensions, such as {"es6": "javascript"}.
    pub(super) extensions: BTreeMap<String, Option<String>>,
    /// For each language, rows that describe an in-house bus, router or the like.
    pub(super) frameworks: BTreeMap<String, Option<Vec<quorum_graph::Rule>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"vendor\": \"command\"}, or null")]
pub(super) struct Slot {
    /// What fills the slot. Naming another vendor drops the old one's options.
    pub(super) vendor: Option<String>,
    /// The time for one call.
    pub(super) deadline_ms: Option<NonZeroU32>,
    /// The time to get ready, which is outside the deadline.
    pub(super) startup_ms: Option<NonZeroU32>,
    /// The vendor's own. `{repo}` is the repository's root, and paths are relative to this file.
    pub(super) options: Option<Map<String, Value>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"k\": 60}")]
pub(super) struct Fusion {
    /// A hit scores weight / (k + rank) for each expert that gave it.
    pub(super) k: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Source {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) text: String,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Source, Error> {
        let failed = |cause: &dyn Display| Error::Usage(format!("cannot read the config {}: {cause}", path.display()));
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| failed(&cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(failed(&"it is over the limit of 1 MB"));
        }
        let absolute = std::path::absolute(path).map_err(|cause| failed(&cause))?;
        let folder = absolute.parent().unwrap_or(&absolute).to_owned();
        Ok(Source { name: path.display().to_string(), folder, text: quorum_index::decode(&bytes).into_owned() })
    }

    pub(super) fn parse(&self) -> Result<Layer, Error> {
        let failed = |key: String, error: serde_json::Error| {
            let line = error.line();
            let column = error.column();
            let message = error.to_string();
            let cause = message.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&message);
            let context = if !error.is_data() {
                "not valid JSON: ".to_owned()
            } else if key == "." {
                String::new()
            } else {
                format!("{key}: ")
            };
            Error::Usage(format!("{}:{line}:{column}: {context}{cause}", self.name))
        };
        if self.text.trim_start().starts_with('[') {
            return Err(Error::Usage(format!("{}:1: a config is an object, not a list", self.name)));
        }
        let mut reader = serde_json::Deserializer::from_str(&self.text);
        let layer = serde_path_to_error::deserialize(&mut reader)
            .map_err(|error| failed(error.path().to_string(), error.into_inner()))?;
        reader.end().map(|()| layer).map_err(|error| failed(String::new(), error))
    }

    /// An error at the line of a nested key, or of the innermost key around it that the text has.
    pub(super) fn error(&self, keys: &[&str], cause: impl Display) -> Error {
        let is_key = |at: usize, quoted: &str| self.text[at + quoted.len()..].trim_start().starts_with(':');
        let at = keys.iter().map(|key| format!("\"{key}\"")).fold(0, |from, quoted| {
            self.text[from..]
                .match_indices(&quoted)
                .map(|(at, _)| from + at)
                .find(|&at| is_key(at, &quoted))
                .unwrap_or(from)
        });
        let line = self.text[..at].matches('\n').count() + 1;
        Error::Usage(format!("{}:{line}: {}: {cause}", self.name, keys.join(".")))
    }
}

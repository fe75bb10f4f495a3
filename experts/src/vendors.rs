//! The one table from a vendor's name to its constructor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Expert, command, graph, grep, history, mcp, notes, semantic, symbol};

type Constructor = Box<dyn Fn(&Options) -> Result<Arc<dyn Expert>, String> + Send + Sync>;
type Describer = fn(&mut SchemaGenerator) -> Schema;

/// The vendors that config can name. The default holds the built-in ones.
pub struct Vendors(BTreeMap<String, (Constructor, Option<Describer>)>);

/// It has no options.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoSettings {}

impl Default for Vendors {
    fn default() -> Vendors {
        Vendors(BTreeMap::new())
            .built_in("ripgrep", |NoSettings {}, _| Ok(grep::Ripgrep))
            .built_in("symbols", |NoSettings {}, _| Ok(symbol::Symbols))
            .built_in("bm25", |NoSettings {}, _| Ok(semantic::Bm25))
            .built_in("embedding", semantic::Embedding::new)
            .built_in("milvus", semantic::milvus)
            .built_in("tree-sitter", |NoSettings {}, _| Ok(graph::TreeSitter))
            .built_in("graphify", graph::graphify)
            .built_in("scip", graph::scip)
            .built_in("git", |NoSettings {}, _| Ok(history::Git))
            .built_in("notes", |NoSettings {}, options| Ok(notes::Notes(options.setting.notes.clone())))
            .built_in("command", command::Command::new)
            .built_in("mcp", mcp::Mcp::new)
    }
}

impl Vendors {
    /// Adds a vendor. Its constructor only checks the options: slow work belongs in [`Expert::prepare`].
    pub fn with<E: Expert + 'static>(
        mut self,
        name: &str,
        construct: impl Fn(&Options) -> Result<E, String> + Send + Sync + 'static,
    ) -> Vendors {
        self.0.insert(name.to_owned(), (Box::new(move |options| Ok(Arc::new(construct(options)?))), None));
        self
    }

    fn built_in<S: DeserializeOwned + JsonSchema + 'static, E: Expert + 'static>(
        self,
        name: &str,
        construct: fn(S, &Options) -> Result<E, String>,
    ) -> Vendors {
        let mut vendors = self.with(name, move |options| construct(options.parse()?, options));
        vendors.0.entry(name.to_owned()).and_modify(|(_, describe)| *describe = Some(S::json_schema));
        vendors
    }

    /// Their names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// None if there is no such vendor.
pub fn construct(vendors: &Vendors, name: &str, options: &Options) -> Option<Result<Arc<dyn Expert>, String>> {
    vendors.0.get(name).map(|(construct, _)| construct(options))
}

/// The JSON Schema of each built-in vendor's options.
pub fn option_schemas<'v>(vendors: &'v Vendors, generator: &mut SchemaGenerator) -> Vec<(&'v str, Schema)> {
    vendors.0.iter().filter_map(|(name, (_, describe))| Some((name.as_str(), (*describe)?(generator)))).collect()
}

/// A slot's `options`, with `{repo}` filled in.
pub struct Options {
    values: serde_json::Value,
    pub(crate) setting: Setting,
}

/// Where a vendor finds itself.
pub struct Setting {
    /// The slot that it fills.
    pub slot: String,
    /// The folder of the config file.
    pub folder: PathBuf,
    /// That of the file that gave each option.
    pub folders: BTreeMap<String, PathBuf>,
    /// The repository's root.
    pub repo: PathBuf,
    /// Where it may keep what can be made again.
    pub cache: PathBuf,
    /// The file of notes.
    pub notes: PathBuf,
}

/// Options as a config file gave them.
pub fn options(values: serde_json::Value, setting: Setting) -> Options {
    Options { values, setting }
}

impl Options {
    /// Reads them into a type of the vendor's own.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_path_to_error::deserialize(&self.values).map_err(|error| error.to_string())
    }

    /// The folder of the config file that gave this option, which its relative paths start from.
    pub fn folder(&self, option: &str) -> &Path {
        self.setting.folders.get(option).unwrap_or(&self.setting.folder)
    }
}

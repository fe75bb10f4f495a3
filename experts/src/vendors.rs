//! The one table from a vendor's name to its constructor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Expert, command, graph, grep, semantic, symbol};

type Constructor = Box<dyn Fn(&Options) -> Result<Arc<dyn Expert>, String> + Send + Sync>;

/// The vendors that config can name. The default holds the built-in ones.
pub struct Vendors(BTreeMap<String, Constructor>);

impl Default for Vendors {
    fn default() -> Vendors {
        Vendors(BTreeMap::new())
            .with("ripgrep", |options| options.none(grep::Ripgrep))
            .with("symbols", |options| options.none(symbol::Symbols))
            .with("bm25", |options| options.none(semantic::Bm25))
            .with("tree-sitter", |options| options.none(graph::TreeSitter))
            .with("command", command::Command::new)
    }
}

impl Vendors {
    /// Adds a vendor. Its constructor only checks the options: slow work belongs in [`Expert::prepare`].
    pub fn with<E: Expert + 'static>(
        mut self,
        name: &str,
        construct: impl Fn(&Options) -> Result<E, String> + Send + Sync + 'static,
    ) -> Vendors {
        self.0.insert(name.to_owned(), Box::new(move |options| Ok(Arc::new(construct(options)?))));
        self
    }

    /// Their names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// None if there is no such vendor.
    pub fn construct(&self, name: &str, options: &Options) -> Option<Result<Arc<dyn Expert>, String>> {
        self.0.get(name).map(|construct| construct(options))
    }
}

/// A slot's `options`, with `{repo}` filled in.
pub struct Options {
    values: serde_json::Value,
    folder: PathBuf,
}

/// Options that were written in a config file in `folder`.
pub fn options(values: serde_json::Value, folder: PathBuf) -> Options {
    Options { values, folder }
}

impl Options {
    /// Reads them into a type of the vendor's own.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        T::deserialize(&self.values).map_err(|error| error.to_string())
    }

    /// The folder of the config file, which relative paths start from.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn none<E>(&self, expert: E) -> Result<E, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct NoOptions {}
        self.parse().map(|NoOptions {}| expert)
    }
}

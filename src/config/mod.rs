//! The configuration: the built-in `config.json`, with the user's files laid over it key by key.

mod describe;
mod layer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use quorum_graph::Language;
use quorum_index::Settings;
use serde_json::{Map, Value};

use crate::{Class, Error, Expert, Home, Vendors};
pub(crate) use describe::schema;
pub(crate) use layer::SavedQuery;
use layer::{Layer, Source};

const DEFAULT_DEADLINE: Duration = Duration::from_secs(2);
const DEFAULT_STARTUP: Duration = Duration::from_secs(30);

/// The slots, the gate and fusion's k. The default is the built-in configuration.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) slots: BTreeMap<String, SlotConfig>,
    /// A weight may name a slot that is empty, such as `docs`, and then waits for it to be filled.
    pub(crate) gate: BTreeMap<Class, BTreeMap<String, f64>>,
    pub(crate) k: f64,
    pub(crate) index: Settings,
    pub(crate) masks_secrets: bool,
    groups: BTreeMap<String, Vec<PathBuf>>,
    pub(crate) queries: BTreeMap<String, SavedQuery>,
}

#[derive(Clone, Debug)]
pub(crate) struct SlotConfig {
    pub(crate) vendor: String,
    pub(crate) deadline: Duration,
    pub(crate) startup: Duration,
    options: Map<String, Value>,
    /// For each option, the folder of the file that gave it.
    folders: BTreeMap<String, PathBuf>,
    /// The last file that gave its vendor or options.
    source: Arc<Source>,
}

impl Default for Config {
    fn default() -> Config {
        let empty = Config {
            slots: BTreeMap::new(),
            gate: BTreeMap::new(),
            k: 0.0,
            index: Settings::default(),
            masks_secrets: true,
            groups: BTreeMap::new(),
            queries: BTreeMap::new(),
        };
        let source = Source {
            name: "the built-in config".to_owned(),
            folder: PathBuf::from("."),
            text: include_str!("../../config.json").to_owned(),
        };
        empty.merged(source, false).expect("the built-in config is valid, as every test shows")
    }
}

impl Config {
    /// The built-in configuration, then the user's own `config.json` if there is one, then `file`.
    pub fn load(home: &Home, file: Option<&Path>) -> Result<Config, Error> {
        let own = Some(home.config_file()).filter(|own| own.exists());
        own.as_deref().into_iter().chain(file).try_fold(Config::default(), Config::with_file)
    }

    /// Lays a file over this configuration.
    pub fn with_file(self, path: &Path) -> Result<Config, Error> {
        self.merged(Source::read(path)?, true)
    }

    /// Lays JSON text over this configuration. Its relative paths start from the working directory.
    pub fn with_json(self, text: &str) -> Result<Config, Error> {
        self.merged(Source { name: "config".to_owned(), folder: PathBuf::from("."), text: text.to_owned() }, true)
    }

    fn merged(mut self, source: Source, checks_gate: bool) -> Result<Config, Error> {
        let Layer { experts, gate, fusion, index, mask_secrets, groups, queries, .. } = source.parse()?;
        let source = Arc::new(source);
        for (id, layer) in experts {
            let old = self.slots.remove(&id);
            let is_known = old.is_some() || self.gate.values().any(|row| row.contains_key(&id));
            if layer.is_none() && !is_known && !Config::default().slots.contains_key(&id) {
                let cause = format_args!("unknown slot `{id}`, expected one of {}", self.slot_names());
                return Err(source.error(&["experts", &id], cause));
            }
            if let Some(layer) = layer {
                let slot = SlotConfig::merged(old, layer, &source).ok_or_else(|| {
                    source.error(
                        &["experts", &id],
                        format_args!(
                            "the new slot `{id}` needs a `vendor`. The slots so far are {}",
                            self.slot_names()
                        ),
                    )
                })?;
                self.slots.insert(id, slot);
            }
        }
        for (class, weights) in gate {
            let Some(weights) = weights else {
                self.gate.remove(&class);
                continue;
            };
            for (id, weight) in weights {
                let at = ["gate", class.as_str(), &id];
                match weight {
                    None | Some(0.0) => _ = self.gate.entry(class).or_default().remove(&id),
                    Some(..0.0 | 1e6..) => {
                        return Err(
                            source.error(&at, "a weight is between 0 and a million, or null to leave the slot out")
                        );
                    }
                    Some(_)
                        if checks_gate
                            && !self.slots.contains_key(&id)
                            && !self.gate.get(&class).is_some_and(|row| row.contains_key(&id)) =>
                    {
                        return Err(source
                            .error(&at, format_args!("unknown slot `{id}`, expected one of {}", self.slot_names())));
                    }
                    Some(weight) => _ = self.gate.entry(class).or_default().insert(id, weight),
                }
            }
        }
        self.merge_index(index, &source)?;
        for (name, folders) in groups {
            match folders {
                None => _ = self.groups.remove(&name),
                Some(none) if none.is_empty() => {
                    return Err(source.error(&["groups", &name], "a group lists at least one folder"));
                }
                Some(folders) => {
                    _ = self.groups.insert(name, folders.iter().map(|it| source.folder.join(it)).collect())
                }
            }
        }
        for (name, query) in queries {
            match query {
                None => self.queries.remove(&name),
                Some(query) => self.queries.insert(name, query),
            };
        }
        self.masks_secrets = mask_secrets.unwrap_or(self.masks_secrets);
        self.k = fusion.and_then(|fusion| fusion.k).unwrap_or(self.k);
        if self.k < 0.0 {
            Err(source.error(&["fusion", "k"], "k can't be negative. The usual value is 60"))
        } else {
            Ok(self)
        }
    }

    fn merge_index(&mut self, layer: layer::Index, source: &Source) -> Result<(), Error> {
        if let Some(lines) = layer.ignore {
            self.index.ignore = lines;
        }
        for (given, name) in layer.extensions {
            let at = ["index", "extensions", &given];
            let extension = given.trim_start_matches(['*', '.']).to_owned();
            if extension.is_empty() || extension.contains(['.', '/']) {
                return Err(source.error(&at, "an extension is what follows a name's last dot, such as `es6`"));
            }
            let known = |name: &str| Language::all().find(|known| known.as_str().eq_ignore_ascii_case(name));
            match name.as_deref().map(|name| known(name).ok_or(name)) {
                None => _ = self.index.extensions.remove(&extension),
                Some(Ok(language)) => _ = self.index.extensions.insert(extension, language),
                Some(Err(name)) => {
                    let all = quoted(Language::all().map(Language::as_str));
                    return Err(source.error(&at, format_args!("unknown language `{name}`, expected one of {all}")));
                }
            }
        }
        for (name, rules) in layer.frameworks {
            let at = ["index", "frameworks", &name];
            let language = Language::all().find(|known| known.as_str().eq_ignore_ascii_case(&name));
            let Some(family) = language.and_then(Language::family) else {
                let all = quoted(Language::all().filter(|it| it.family().is_some()).map(Language::as_str));
                return Err(source.error(&at, format_args!("unknown language, expected one of {all}")));
            };
            if let Some(fault) = rules.iter().flatten().find_map(quorum_graph::Rule::fault) {
                return Err(source.error(&at, fault));
            }
            self.index.rules.insert(family, rules.unwrap_or_default());
        }
        self.index.fault().map_or(Ok(()), |fault| Err(source.error(&["index", "ignore"], fault)))
    }

    pub(crate) fn group(&self, name: &str) -> Result<&[PathBuf], Error> {
        self.groups.get(name).map(Vec::as_slice).ok_or_else(|| {
            let known = Some(quoted(self.groups.keys().map(String::as_str))).filter(|known| !known.is_empty());
            let way_out = known.map_or(r#"Add one, such as {"groups": {"shop": ["web", "api"]}}"#.to_owned(), |it| {
                format!("It has {it}")
            });
            Error::Usage(format!("the config has no group `{name}`. {way_out}."))
        })
    }

    fn slot_names(&self) -> String {
        quoted(self.slots.keys().map(String::as_str))
    }

    /// Builds each slot's expert, which checks its vendor and its options.
    pub(crate) fn experts(&self, vendors: &Vendors, root: &Path, home: &Home) -> Result<Vec<Arc<dyn Expert>>, Error> {
        let build = |(id, slot): (&String, &SlotConfig)| {
            let mut values = Value::Object(slot.options.clone());
            fill_in(&mut values, &root.to_string_lossy());
            let folder = slot.source.folder.clone();
            let repo = root.to_owned();
            let cache = home.cache.clone();
            let options = quorum_experts::options(
                values,
                quorum_experts::Setting {
                    slot: id.clone(),
                    folder,
                    folders: slot.folders.clone(),
                    repo,
                    cache,
                    notes: home.notes(),
                },
            );
            match quorum_experts::construct(vendors, &slot.vendor, &options) {
                Some(built) => built.map_err(|cause| {
                    slot.source.error(&["experts", id, "options"], format_args!("vendor `{}`: {cause}", slot.vendor))
                }),
                None => {
                    let cause =
                        format_args!("unknown vendor `{}`, expected one of {}", slot.vendor, quoted(vendors.names()));
                    Err(slot.source.error(&["experts", id, "vendor"], cause))
                }
            }
        };
        self.slots.iter().map(build).collect()
    }
}

impl SlotConfig {
    /// None if the slot is new and names no vendor.
    fn merged(old: Option<SlotConfig>, layer: layer::Slot, source: &Arc<Source>) -> Option<SlotConfig> {
        let time =
            |given: Option<std::num::NonZeroU32>, old| given.map_or(old, |ms| Duration::from_millis(ms.get().into()));
        let deadline = time(layer.deadline_ms, old.as_ref().map_or(DEFAULT_DEADLINE, |old| old.deadline));
        let startup = time(layer.startup_ms, old.as_ref().map_or(DEFAULT_STARTUP, |old| old.startup));
        let mut slot = match old.filter(|old| layer.vendor.as_ref().is_none_or(|vendor| *vendor == old.vendor)) {
            Some(same_vendor) => SlotConfig { deadline, startup, ..same_vendor },
            None => SlotConfig {
                vendor: layer.vendor?,
                deadline,
                startup,
                options: Map::new(),
                folders: BTreeMap::new(),
                source: Arc::clone(source),
            },
        };
        if let Some(options) = layer.options {
            slot.folders.extend(options.keys().map(|key| (key.clone(), source.folder.clone())));
            slot.options.extend(options);
            slot.options.retain(|_, value| !value.is_null());
            slot.source = Arc::clone(source);
        }
        Some(slot)
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn fill_in(value: &mut Value, root: &str) {
    match value {
        Value::String(text) => *text = text.replace("{repo}", root),
        Value::Array(items) => {
            for item in items.iter_mut() {
                fill_in(item, root);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                fill_in(field, root);
            }
        }
        _ => {}
    }
}

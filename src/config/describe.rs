//! A configuration as JSON, and the JSON Schema of a config file.

use serde_json::{Map, Value, json};

use super::Config;
use super::layer::Layer;
use crate::{Class, Vendors};

impl Config {
    /// Laid over the built-in configuration, this gives the same one, so what was removed is `null`.
    pub(crate) fn to_json(&self) -> Value {
        let built_in = Config::default();
        let mut experts: Map<String, Value> = built_in.slots.into_keys().map(|id| (id, Value::Null)).collect();
        for (id, slot) in &self.slots {
            let [deadline_ms, startup_ms] = [slot.deadline, slot.startup].map(|time| time.as_millis() as u64);
            let slot = json!({"vendor": slot.vendor, "deadline_ms": deadline_ms, "startup_ms": startup_ms, "options": slot.options});
            experts.insert(id.clone(), slot);
        }
        let mut gate = json!({});
        for (class, row) in &built_in.gate {
            for id in row.keys() {
                gate[class.as_str()][id] = Value::Null;
            }
        }
        for (class, row) in &self.gate {
            let is_valid = |id: &String| {
                self.slots.contains_key(id) || built_in.gate.get(class).is_some_and(|row| row.contains_key(id))
            };
            for (id, weight) in row.iter().filter(|(id, _)| is_valid(id)) {
                gate[class.as_str()][id] = json!(weight);
            }
        }
        let extensions = self.index.extensions.iter().map(|(extension, it)| (extension.clone(), it.as_str().into()));
        let mut index = json!({"ignore": self.index.ignore, "extensions": extensions.collect::<Map<_, _>>()});
        for (family, rules) in &self.index.rules {
            index["frameworks"][family.language().as_str().to_lowercase()] = json!(rules);
        }
        let folders =
            |group: &Vec<std::path::PathBuf>| group.iter().map(|it| it.display().to_string()).collect::<Value>();
        let groups: Map<_, _> = self.groups.iter().map(|(name, group)| (name.clone(), folders(group))).collect();
        json!({"experts": experts, "gate": gate, "fusion": {"k": self.k}, "index": index, "groups": groups, "queries": self.queries})
    }
}

pub(crate) fn schema(vendors: &Vendors) -> Value {
    let mut generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let options = quorum_experts::option_schemas(vendors, &mut generator);
    let mut schema = generator.into_root_schema_for::<Layer>().to_value();
    let of_vendor = |(name, options)| json!({"if": {"properties": {"vendor": {"const": name}}, "required": ["vendor"]}, "then": {"properties": {"options": options}}});
    schema["properties"]["gate"]["propertyNames"] = json!({"enum": Class::ALL});
    let slot = &mut schema["definitions"]["Slot"];
    slot["properties"]["vendor"]["enum"] = vendors.names().collect();
    slot["allOf"] = options.into_iter().map(of_vendor).collect();
    schema
}

//! Files that are no program, and still offer or want keys: templates, schemas, specs and config.

mod gherkin;
pub(crate) mod graphql;
mod mapper;
mod schemas;
mod settings;
mod template;
mod yaml;

use std::ops::RangeInclusive;

use crate::{DefId, Definition, Extraction, Facts, Kind, Wire, WireKind};

/// A sort of such file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Format {
    Template,
    Sql,
    Prisma,
    Protobuf,
    GraphQl,
    Gherkin,
    /// MyBatis's.
    Mapper,
    /// YAML or JSON, which is read if it turns out to be an OpenAPI spec.
    Spec,
    /// YAML whose keys are settings.
    YamlSettings,
    /// A line for each setting, as in `.env` and `.properties`.
    LineSettings,
}

impl Format {
    /// By a file's path.
    pub fn of_path(path: &str) -> Option<Format> {
        let name = path.rsplit('/').next().unwrap_or(path);
        let (stem, extension) = name.rsplit_once('.')?;
        let says = |words: &[&str]| words.iter().any(|word| stem.to_ascii_lowercase().contains(word));
        Some(match extension {
            _ if crate::Language::from_extension(extension).is_some() && !name.contains(".blade.") => return None,
            _ if name.starts_with(".env") || extension == "env" => Format::LineSettings,
            _ if crate::wiring::texts::names_template(name) => Format::Template,
            "sql" => Format::Sql,
            "prisma" => Format::Prisma,
            "proto" => Format::Protobuf,
            "graphql" | "graphqls" | "gql" => Format::GraphQl,
            "feature" => Format::Gherkin,
            "xml" if says(&["mapper", "dao"]) || path.contains("/mapper") => Format::Mapper,
            "json" if stem.starts_with("appsettings") => Format::YamlSettings,
            "json" if says(&["openapi", "swagger"]) => Format::Spec,
            "yml" | "yaml" if says(&["application", "bootstrap", "config", "settings", "compose"]) => {
                Format::YamlSettings
            }
            "yml" | "yaml" if !says(&["lock"]) => Format::Spec,
            "properties" if !says(&["message", "i18n", "gradle", "wrapper"]) => Format::LineSettings,
            _ => return None,
        })
    }

    /// Always returns: what was read before a fault still counts. See [`Facts::damage`].
    pub fn extract(self, source: &str) -> Facts {
        crate::contained(|| Extraction { facts: self.read(source), ..Extraction::default() }).facts
    }

    fn read(self, source: &str) -> Facts {
        let mut facts = Facts::default();
        match self {
            Format::Template => template::read(source, &mut facts),
            Format::Sql => schemas::sql(source, &mut facts),
            Format::Prisma => schemas::prisma(source, &mut facts),
            Format::Protobuf => schemas::protobuf(source, &mut facts),
            Format::GraphQl => graphql::read(source, &mut facts),
            Format::Gherkin => gherkin::read(source, &mut facts),
            Format::Mapper => mapper::read(source, &mut facts),
            Format::Spec => yaml::spec(source, &mut facts),
            Format::YamlSettings => yaml::settings(source, &mut facts),
            Format::LineSettings => settings::read(source, &mut facts),
        }
        facts
    }
}

impl Facts {
    fn define(&mut self, kind: Kind, name: &str, lines: RangeInclusive<u32>, parent: Option<DefId>) -> DefId {
        let definition = Definition::new(name.to_owned(), kind, *lines.start());
        self.definitions.push(Definition { end_line: *lines.end().max(lines.start()), parent, ..definition });
        DefId(self.definitions.len() as u32 - 1)
    }

    fn add_wire(&mut self, kind: WireKind, line: u32, label: &str, text: &str, scope: Option<DefId>) {
        self.wires.push(Wire::new(kind, line, label, &text.replace(crate::HOLE, ""), scope).into());
    }

    /// Lets the last definition reach to this line.
    fn extend_last(&mut self, line: u32) {
        if let Some(last) = self.definitions.last_mut() {
            last.end_line = last.end_line.max(line);
        }
    }
}

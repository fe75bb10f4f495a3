//! The customs of Go.

use super::runner;
use crate::Kind;
use crate::pack::{Command, Conventions, Folder, Project, Relation, Startup, Symbol, leading_parts, lists};

/// Methods that the standard library looks for, and that a package seldom calls itself.
const PROTOCOLS: &str = "As Close Error Format GoString Is Len Less MarshalBinary MarshalJSON MarshalText \
    MarshalXML MarshalYAML Pop Push Read ReadFrom RoundTrip Scan Seek ServeHTTP Set String Swap UnmarshalBinary \
    UnmarshalJSON UnmarshalText UnmarshalXML UnmarshalYAML Unwrap Value Write WriteTo";

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "_ break case chan const continue default defer else fallthrough for func go goto if import interface \
            map package range return select struct switch type var"
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.kind() == Kind::Function && matches!(definition.name(), "main" | "init")
    }

    fn hides(&self, name: &str) -> bool {
        !name.starts_with(char::is_uppercase)
    }

    fn is_protocol(&self, method: &str) -> bool {
        lists(PROTOCOLS, method)
    }

    fn is_comment(&self, line: &str) -> bool {
        ["//", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark)) && !line.starts_with("//go:")
    }

    fn hands_over(&self) -> Option<fn(&str) -> bool> {
        Some(|line| line.contains(" <- ") && !line.contains("= <- "))
    }

    fn is_for_own_tests(&self, path: &str) -> bool {
        path.ends_with("_test.go")
    }

    fn is_test_case(&self, function: Symbol) -> bool {
        ["Test", "Example", "Fuzz"].iter().any(|start| function.name().starts_with(start))
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let has_main = || {
            folder.names_ending(".go").iter().filter_map(|name| folder.file(name)).any(|file| self.is_entry_point(file))
        };
        let is_module = folder.has("go.mod");
        Startup::of(&[(is_module && has_main(), "go run .")], &[(is_module, "go test ./...")])
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        match symbol.kind() {
            Kind::File => {
                symbol.related(Relation::Children).any(|top| top.name() != "init" && self.is_entry_point(top))
            }
            _ => self.has_fixed_name(symbol),
        }
    }

    fn is_in_application(&self, definition: Symbol, _: &Folder) -> bool {
        definition.path().split('/').any(|folder| matches!(folder, "internal" | "cmd"))
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        !leading_parts(specifier, '/', 1).contains('.')
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '/', 3)
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["go.mod"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        runner::commands(project)
    }
}

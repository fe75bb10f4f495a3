//! The customs of Rust.

use super::runner;
use crate::Kind;
use crate::pack::{Command, Conventions, Folder, Mark, Project, Relation, Startup, Symbol, lists_top};

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "_ Self abstract as async await become box break const continue crate do dyn else enum extern false \
            final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
            static struct super trait true try type typeof unsafe unsized use virtual where while yield"
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        match definition.parent() {
            Some(block) => block.kind() == Kind::Extension && block.has(Mark::OutsideSupertype),
            None => definition.name() == "main",
        }
    }

    fn is_test_case(&self, function: Symbol) -> bool {
        function.has(Mark::Decorated) && (function.has(Mark::DeclaredTest) || function.name().starts_with("test"))
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let is_package = folder.has("Cargo.toml");
        Startup::of(
            &[(is_package && folder.has("src/main.rs"), "cargo run")],
            &[(is_package, "cargo test --workspace")],
        )
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        match symbol.kind() {
            Kind::File => {
                symbol.file_name() == "lib.rs" || symbol.related(Relation::Children).any(|top| self.is_entry_point(top))
            }
            kind => kind == Kind::Function && symbol.name() == "main" && symbol.parent().is_none(),
        }
    }

    fn is_in_application(&self, definition: Symbol, root: &Folder) -> bool {
        let package = root.nearest(definition.path(), self.project_files());
        package.is_some_and(|package| package.has("src/main.rs") && !package.has("src/lib.rs"))
    }

    fn may_register(&self, _: Symbol) -> bool {
        false
    }

    fn fills_outside_method(&self, _: Symbol) -> bool {
        true
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        lists_top("std core alloc proc_macro test", specifier)
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["Cargo.toml"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        runner::commands(project)
    }
}

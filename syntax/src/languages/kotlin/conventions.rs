//! The customs of Kotlin. Its builds and its tests are Java's.

use crate::Kind;
use crate::languages::java;
use crate::pack::{Command, Conventions, Mark, Project, Relation, Symbol, lists, lists_top, named_after};

/// Operators, and the methods that every object has.
const PROTOCOLS: &str = "compareTo contains dec div equals get getValue hashCode hasNext inc invoke iterator minus minusAssign \
    next not plus plusAssign provideDelegate rangeTo rem set setValue times toString unaryMinus unaryPlus";

pub(super) struct Customs;

fn of_java() -> &'static dyn Conventions {
    java::PACK.conventions
}

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "as break class continue do else false for fun if in interface is null object package return super this throw \
            true try typealias typeof val var when while"
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.name() == "main"
    }

    fn renamed_file(&self, path: &str, old: &str, new: &str) -> Option<String> {
        named_after(path, old, new)
    }

    fn is_protocol(&self, method: &str) -> bool {
        lists(PROTOCOLS, method) || method.starts_with("component")
    }

    fn telling_part<'p>(&self, folder: &'p str) -> &'p str {
        of_java().telling_part(folder)
    }

    /// Such as `src/androidTest` and `src/commonTest`.
    fn is_test_file(&self, path: &str) -> bool {
        path.split("src/").skip(1).any(|rest| rest.split('/').next().is_some_and(|set| set.ends_with("Test")))
    }

    fn project_files(&self) -> &'static [&'static str] {
        of_java().project_files()
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        of_java().test_commands(project)
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        match symbol.kind() {
            Kind::File => symbol.related(Relation::Children).any(|top| self.is_entry_point(top)),
            kind => kind.is_function() && symbol.name() == "main",
        }
    }

    fn fills_outside_method(&self, method: Symbol) -> bool {
        !method.has(Mark::Private) && method.related(Relation::Supertypes).next().is_none()
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        lists_top("kotlin", specifier) || of_java().is_standard_module(specifier)
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        of_java().package_of(specifier)
    }
}

//! The customs of C and C++.

use std::sync::Arc;

use super::runner;
use crate::Kind;
use crate::layout::places;
use crate::pack::{Command, Conventions, Folder, Mark, Project, Relation, Startup, Symbol, leading_parts, lists};

pub(super) const KEYWORDS: &str = "auto bool break case catch char class const constexpr continue default defined delete \
    do double else enum explicit extern false float for friend goto if inline int long namespace new nullptr operator \
    private protected public register return short signed sizeof static struct switch template this throw true try \
    typedef typename typeof union unsigned using virtual void volatile while";

pub(super) struct Customs;

pub(super) fn is_unit(path: &str) -> bool {
    matches!(path.rsplit('.').next(), Some("c" | "cc" | "cpp" | "cxx" | "c++"))
}

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        KEYWORDS
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.name() == "main"
    }

    fn is_protocol(&self, method: &str) -> bool {
        method.starts_with('~') || method.starts_with("operator") || lists("begin end swap what lock unlock", method)
    }

    fn is_test_file(&self, path: &str) -> bool {
        let stem = leading_parts(places::split(path).1, '.', 1);
        ["_unittest", "_tests", "Test", "Tests", "-test"].iter().any(|end| stem.ends_with(end))
            || path.starts_with("unittest/")
    }

    /// With no framework, a test is a program.
    fn has_unnamed_tests(&self, file: Symbol) -> bool {
        let all = file.descendants();
        all.iter().any(|it| it.name() == "main") && !all.iter().any(|it| it.has(Mark::DeclaredTest))
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["CMakeLists.txt", "meson.build", "BUILD.bazel"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        runner::commands(project)
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let with_cmake = "cmake -B build && cmake --build build && ctest --test-dir build";
        Startup::of(&[], &[(folder.path.is_empty() && folder.has("CMakeLists.txt"), with_cmake)])
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        match symbol.kind() {
            Kind::File => symbol.related(Relation::Children).any(|top| self.is_entry_point(top)),
            kind => kind == Kind::Function && lists("main wmain WinMain DllMain LLVMFuzzerTestOneInput", symbol.name()),
        }
    }

    /// What a public header declares is for other programs.
    fn is_found_by_name(&self, definition: Symbol) -> bool {
        let is_public = |it: Symbol| it.path().split('/').any(|folder| folder == "include");
        !definition.has(Mark::Private)
            && std::iter::once(definition).chain(definition.related(Relation::Users)).any(is_public)
    }

    fn composes_names(&self, lines: &dyn Fn() -> Arc<[String]>) -> bool {
        lines().iter().any(|line| line.contains("##") && !self.is_comment(line))
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        let path = specifier.trim_matches(['<', '>']);
        !path.contains('/') || lists("arpa asm bits linux net netinet sys", leading_parts(path, '/', 1))
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier.trim_start_matches('<'), '/', 1)
    }
}

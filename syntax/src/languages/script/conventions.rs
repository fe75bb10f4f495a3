//! The customs of TypeScript and JavaScript.

use super::runner;
use serde_json::Value;

use crate::layout::places;
use crate::pack::{
    Command, Conventions, Folder, Mark, NameFault, Project, Relation, Startup, Symbol, is_customary_entry,
    leading_parts, lists, lists_top,
};
use crate::{Facts, Kind, Name, barrels};

const NODE_MODULES: &str = "\
    assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain \
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl \
    stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib";
const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun run"), ("bun.lockb", "bun run")];

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "arguments await break case catch class const continue debugger default delete do else enum eval \
            export extends false finally for function if implements import in instanceof interface let new null \
            package private protected public return static super switch this throw true try typeof undefined var \
            void while with yield"
    }

    fn name_signs(&self) -> &'static [char] {
        &['$', '#']
    }

    fn name_fault(&self, old: &str, new: &str, is_member: bool) -> Option<NameFault> {
        if new.rfind('#') != old.rfind('#') || new == "#" {
            return Some(NameFault::Invalid);
        }
        (!is_member && lists(self.keywords(), new)).then_some(NameFault::Keyword)
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.name() == "default"
    }

    fn is_protocol(&self, method: &str) -> bool {
        method.starts_with('[') || lists("then toJSON toString valueOf", method)
    }

    fn is_ambient(&self, path: &str) -> bool {
        path.ends_with(".d.ts")
    }

    fn may_be_minified(&self) -> bool {
        true
    }

    fn is_test_case(&self, _: Symbol) -> bool {
        false
    }

    fn has_unnamed_tests(&self, file: Symbol) -> bool {
        let (folder, name) = places::split(file.path());
        let is_among_tests = folder.rsplit('/').take(2).any(|it| matches!(it, "test" | "tests" | "__tests__"));
        [".test.", ".spec.", "-spec."].iter().any(|sign| name.contains(sign))
            || (is_among_tests && file.related(Relation::Users).next().is_none())
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let package: Value = serde_json::from_str(&folder.read("package.json")).unwrap_or_default();
        let runner = LOCK_FILES.iter().find(|(file, _)| folder.has(file)).map_or("npm run", |(_, runner)| runner);
        Startup::of_tasks(runner, &|name| package["scripts"][name].is_string())
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        let is_whole = symbol.is_file() || (symbol.kind() == Kind::Function && symbol.parent().is_none());
        (is_whole && is_page(symbol.path())) || is_customary_entry(symbol)
    }

    /// A file that nothing imports is loaded in some other way, if at all.
    fn is_in_application(&self, definition: Symbol, root: &Folder) -> bool {
        let is_private = |folder: Folder| {
            serde_json::from_str::<Value>(&folder.read("package.json")).is_ok_and(|package| package["private"] == true)
        };
        definition.file().related(Relation::Importers).next().is_some()
            && root.nearest(definition.path(), self.project_files()).is_some_and(is_private)
            && !definition.has(Mark::Published)
    }

    /// As in `(function start() {…})()`.
    fn is_label(&self, line: &dyn Fn() -> String) -> bool {
        let line = line();
        let before = line.split_once("function").map_or("", |(before, _)| before);
        before.trim_end().trim_end_matches("async").trim_end().ends_with(['(', '!', ','])
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        is_of_node(specifier)
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '/', 1 + usize::from(specifier.starts_with('@')))
    }

    fn offers_by_place(&self, path: &str, facts: &Facts) -> Vec<Name> {
        let auto_imported = super::nuxt::names_offered(path, facts).into_iter().map(|name| name.within(Name::MODULES));
        auto_imported.chain(barrels::offers(path, facts)).collect()
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["package.json"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        runner::commands(project)
    }
}

pub(super) fn is_of_node(specifier: &str) -> bool {
    specifier.starts_with("node:") || lists_top(NODE_MODULES, specifier)
}

/// A component that its framework finds by its place.
fn is_page(path: &str) -> bool {
    let (folder, file) = places::split(path);
    let is_component = [".svelte", ".vue", ".astro"].iter().any(|extension| file.ends_with(extension));
    file.starts_with('+') || (is_component && folder.split('/').any(|name| matches!(name, "pages" | "layouts")))
}

//! The customs of PHP, with those of Laravel and Symfony.

use crate::Kind;
use crate::pack::{
    Command, Conventions, Folder, Mark, Project, Startup, Symbol, leading_parts, lists, named_after, relative,
};

/// Methods that the runtime, Laravel or Symfony finds by their names.
const PROTOCOLS: &str = "authorize boot booted count current getIterator handle jsonSerialize key next offsetExists offsetGet \
    offsetSet offsetUnset rewind rules valid";

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "abstract and array as break callable case catch class clone const continue declare default do echo else elseif \
            empty extends final finally fn for foreach function global goto if implements include instanceof interface \
            isset list match namespace new or parent print private protected public readonly require return self static \
            switch throw trait try unset use var while xor yield"
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.name().starts_with("__")
    }

    /// Composer's autoloader finds a class by its file's name.
    fn renamed_file(&self, path: &str, old: &str, new: &str) -> Option<String> {
        named_after(path, old, new)
    }

    fn is_protocol(&self, method: &str) -> bool {
        method.starts_with("__") || lists(PROTOCOLS, method)
    }

    fn is_comment(&self, line: &str) -> bool {
        ["//", "/*", "* ", "*/", "# "].iter().any(|mark| line.starts_with(mark))
    }

    fn is_test_file(&self, path: &str) -> bool {
        path.ends_with("Test.php") || path.contains("/Tests/")
    }

    fn is_test_case(&self, function: Symbol) -> bool {
        function.kind() == Kind::Method && (function.name().starts_with("test") || function.has(Mark::DeclaredTest))
    }

    /// Pest's tests are closures.
    fn has_unnamed_tests(&self, file: Symbol) -> bool {
        file.path().ends_with("Test.php") && !file.descendants().iter().any(|it| it.kind() == Kind::Class)
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["composer.json"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        let program = runner(&project.root.at(project.folder));
        // Only PHPUnit 10 and later take several paths.
        let of_file = |tests: &[Symbol<'g>]| {
            let names: Option<Vec<&str>> =
                tests.iter().map(|it| (it.kind() == Kind::Method).then(|| it.name())).collect();
            let filter = names.map(|names| ["--filter".to_owned(), format!("/::({})\\b/", names.join("|"))]);
            Command::new(
                project.folder,
                &[program],
                filter.into_iter().flatten().chain([relative(tests[0].path(), project.folder)]),
            )
        };
        project.folded().chunk_by(|a, b| a.path() == b.path()).map(of_file).collect()
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let has_tests = folder.has_any(&["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]);
        Startup::of(&[(folder.has("artisan"), "php artisan serve")], &[(has_tests, runner(folder))])
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        symbol.is_file()
            && (symbol.path().ends_with("public/index.php") || lists("artisan bin/console index.php", symbol.path()))
    }

    /// Laravel finds a policy's methods by the names of abilities, and a model's scopes and accessors by their prefixes.
    fn is_found_by_name(&self, definition: Symbol) -> bool {
        let name = definition.name();
        definition.path().ends_with("Policy.php")
            || name.starts_with("scope")
            || name.starts_with("boot")
            || name.ends_with("Attribute")
    }

    fn is_in_application(&self, definition: Symbol, root: &Folder) -> bool {
        root.nearest(definition.path(), self.project_files()).is_some_and(|it| it.has_any(&["artisan", "bin/console"]))
    }

    /// Laravel serves the routes of that file under that prefix.
    fn whole_route(&self, path: String, file: &str, _: [&str; 2]) -> String {
        if file.ends_with("routes/api.php") && !path.starts_with("/api") { format!("/api{path}") } else { path }
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        specifier.is_empty()
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '\\', 1)
    }
}

fn runner(folder: &Folder) -> &'static str {
    if folder.read("composer.json").contains("\"pestphp/pest\"") { "vendor/bin/pest" } else { "vendor/bin/phpunit" }
}

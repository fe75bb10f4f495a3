//! The customs of Ruby, with those of Rails.

use crate::Kind;
use crate::pack::{
    Command, Conventions, Folder, Mark, Project, Startup, Symbol, escaped, leading_parts, lists, lists_top,
    named_after, relative,
};
use crate::words::snake_case;

/// Methods that the runtime, Rack or Rails finds by their names.
const PROTOCOLS: &str = "as_json call change coerce down each eql? extended hash included inherited initialize inspect \
    method_missing perform prepended respond_to_missing? to_a to_h to_json to_param to_partial_path to_proc to_s to_str up \
    validate validate_each";
const STANDARD_LIBRARY: &str = "base64 benchmark bigdecimal cgi csv date digest erb fileutils forwardable io ipaddr json \
    logger net open3 openssl optparse ostruct pathname securerandom set singleton socket stringio strscan tempfile time \
    timeout tmpdir uri yaml zlib";

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo rescue \
            retry return self super then true undef unless until when while yield"
    }

    fn name_signs(&self) -> &'static [char] {
        &['?', '!']
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.name() == "initialize"
    }

    /// The autoloader finds a constant by its file's name.
    fn renamed_file(&self, path: &str, old: &str, new: &str) -> Option<String> {
        named_after(path, &snake_case(old), &snake_case(new)).filter(|_| path.split('/').any(|folder| folder == "app"))
    }

    fn is_protocol(&self, method: &str) -> bool {
        lists(PROTOCOLS, method)
            || method.ends_with('=')
            || !method.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    fn is_comment(&self, line: &str) -> bool {
        line.starts_with('#')
    }

    fn is_test_file(&self, path: &str) -> bool {
        path.ends_with("_spec.rb")
    }

    fn is_test_case(&self, function: Symbol) -> bool {
        function.name().starts_with("test_") || function.has(Mark::DeclaredTest)
    }

    fn has_unnamed_tests(&self, file: Symbol) -> bool {
        file.path().ends_with("_spec.rb")
            || (file.path().ends_with("_test.rb") && !file.descendants().iter().any(|it| it.has(Mark::TestCase)))
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["Gemfile"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        let (specs, tests): (Vec<Symbol>, Vec<Symbol>) =
            project.folded().into_iter().partition(|it| it.path().ends_with("_spec.rb"));
        let path = |test: &Symbol| relative(test.path(), project.folder);
        let bundled = |words: &[&str], rest: Vec<String>| {
            let start: &[&str] = if project.has_file(project.folder, "Gemfile") { &["bundle", "exec"] } else { &[] };
            Command::new(project.folder, &[start, words].concat(), rest)
        };
        let mut commands =
            Vec::from_iter((!specs.is_empty()).then(|| bundled(&["rspec"], specs.iter().map(path).collect())));
        if project.has_file(project.folder, "bin/rails") && !tests.is_empty() {
            let place = |test: &Symbol| {
                if test.kind() == Kind::Method {
                    format!("{}:{}", path(test), test.decorator_lines().start)
                } else {
                    path(test)
                }
            };
            commands.push(Command::new(project.folder, &["bin/rails", "test"], tests.iter().map(place)));
            return commands;
        }
        for in_file in tests.chunk_by(|a, b| a.path() == b.path()) {
            let names: Option<Vec<String>> =
                in_file.iter().map(|it| (it.kind() == Kind::Method).then(|| escaped(it.name()))).collect();
            let filter = names.map(|names| ["-n".to_owned(), format!("/^({})$/", names.join("|"))]);
            commands.push(bundled(
                &["ruby", "-Ilib", "-Itest"],
                [path(&in_file[0])].into_iter().chain(filter.into_iter().flatten()).collect(),
            ));
        }
        commands
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let is_rails = folder.has("bin/rails");
        let has_specs = folder.has_any(&["spec/spec_helper.rb", "spec/rails_helper.rb"]);
        let has_tests = folder.has("test/test_helper.rb");
        let tests = [
            (has_specs, "bundle exec rspec"),
            (has_tests, if is_rails { "bin/rails test" } else { "bundle exec rake test" }),
        ];
        Startup::of(&[(is_rails, "bin/rails server")], &tests)
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        symbol.is_file() && (symbol.file_name() == "config.ru" || symbol.path().starts_with("exe/"))
    }

    /// Rails loads helpers and policies by their names.
    fn is_found_by_name(&self, definition: Symbol) -> bool {
        definition.path().ends_with("_policy.rb")
            || (definition.kind().is_type() && definition.name().ends_with("Helper"))
    }

    fn is_in_application(&self, definition: Symbol, root: &Folder) -> bool {
        root.nearest(definition.path(), self.project_files()).is_some_and(|project| project.has("config.ru"))
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        lists_top(STANDARD_LIBRARY, specifier)
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '/', 1)
    }
}

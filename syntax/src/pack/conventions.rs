//! What a language's programmers and tools take for granted. A pack leaves out what it has no custom for.

use std::sync::Arc;

use super::{Command, Folder, Mark, Project, Relation, Symbol};
use crate::{Facts, Kind, Name};

/// Why a definition can't have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameFault {
    /// It is no identifier, or would mean something else there.
    Invalid,
    /// The language reserves it.
    Keyword,
}

/// The commands by which a project is started, and by which all its tests are.
#[derive(Default)]
pub struct Startup {
    /// The first.
    pub run: Vec<String>,
    /// The second.
    pub test: Vec<String>,
}

impl Startup {
    /// From commands, each with whether it applies.
    pub(crate) fn of(run: &[(bool, &str)], test: &[(bool, &str)]) -> Startup {
        let applying = |all: &[(bool, &str)]| all.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        Startup { run: applying(run), test: applying(test) }
    }

    /// From a program that runs a project's own tasks by their names.
    pub fn of_tasks(runner: &str, has_task: &dyn Fn(&str) -> bool) -> Startup {
        let command = |names: &[&str]| names.iter().find(|it| has_task(it)).map(|task| format!("{runner} {task}"));
        let run = command(&["start", "dev", "run", "serve", "start:dev", "start:server"]);
        Startup { run: Vec::from_iter(run), test: Vec::from_iter(command(&["test"])) }
    }
}

/// The customs of a family.
pub trait Conventions: Sync {
    /// The words that can't name a definition, with spaces between them.
    fn keywords(&self) -> &'static str;

    /// What a name may hold beside letters, digits and `_`.
    fn name_signs(&self) -> &'static [char] {
        &[]
    }

    /// Whether a definition can be written with this name.
    fn is_identifier(&self, name: &str) -> bool {
        let is_letter = |c: char| c.is_alphabetic() || c == '_' || self.name_signs().contains(&c);
        name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c.is_ascii_digit())
    }

    /// Why a definition, which may be a member of a type, can't be given that identifier.
    fn name_fault(&self, _old: &str, new: &str, _is_member: bool) -> Option<NameFault> {
        self.keywords().split(' ').any(|keyword| keyword == new).then_some(NameFault::Keyword)
    }

    /// Whether the language itself prescribes its name.
    fn has_fixed_name(&self, _definition: Symbol) -> bool {
        false
    }

    /// Whether no other folder could use a definition of this name.
    fn hides(&self, _name: &str) -> bool {
        false
    }

    /// The path that a top-level type's file must have once the type is renamed.
    fn renamed_file(&self, _path: &str, _old: &str, _new: &str) -> Option<String> {
        None
    }

    /// Whether the runtime or the standard library calls a method of this name on any type that has one.
    fn is_protocol(&self, _method: &str) -> bool {
        false
    }

    /// Whether a line, without its indentation, holds nothing but a comment.
    fn is_comment(&self, line: &str) -> bool {
        ["//", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark))
    }

    /// Whether a colon ends a definition's head.
    fn has_colon_after_head(&self) -> bool {
        false
    }

    /// Whether a line hands a value to code that no edge leads to.
    fn hands_over(&self) -> Option<fn(&str) -> bool> {
        None
    }

    /// Whether a file only declares what is written elsewhere.
    fn is_ambient(&self, _path: &str) -> bool {
        false
    }

    /// Whether such a text may be a bundle that a tool has minified.
    fn may_be_minified(&self) -> bool {
        false
    }

    /// The start of a file's folder that says something of its purpose. The rest may only spell a package.
    fn telling_part<'p>(&self, folder: &'p str) -> &'p str {
        folder
    }

    /// Whether a file holds tests, by a sign that other languages lack.
    fn is_test_file(&self, _path: &str) -> bool {
        false
    }

    /// Whether only the tests of its own folder see a file.
    fn is_for_own_tests(&self, _path: &str) -> bool {
        false
    }

    /// Whether a runner starts this function, which is in a test's file and in no other function.
    fn is_test_case(&self, function: Symbol) -> bool {
        function.has(Mark::DeclaredTest)
    }

    /// Whether a runner collects this class, which has cases.
    fn collects(&self, _class: Symbol) -> bool {
        true
    }

    /// Whether a file's tests have no names in code, so that it stands for them.
    fn has_unnamed_tests(&self, _file: Symbol) -> bool {
        false
    }

    /// The files that mark a project's folder. One that starts with a dot is an extension.
    fn project_files(&self) -> &'static [&'static str];

    /// The commands that run just these tests.
    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>>;

    /// How the project in a folder is run and tested.
    fn startup(&self, _folder: &Folder) -> Startup {
        Startup::default()
    }

    /// Whether a shell or a platform starts this file or definition.
    fn is_entry_point(&self, symbol: Symbol) -> bool {
        let is_main = |it: Symbol| it.kind().is_function() && it.name() == "main";
        match symbol.kind() {
            Kind::File | Kind::Class => symbol.descendants().into_iter().any(is_main),
            _ => is_main(symbol),
        }
    }

    /// Whether a framework finds a definition by its name or its place, so that no use of it is written.
    fn is_found_by_name(&self, _definition: Symbol) -> bool {
        false
    }

    /// Whether a file is what its package offers, with no manifest to say so.
    fn is_package_entry(&self, _path: &str) -> bool {
        false
    }

    /// Whether no outside code can use what a definition's file exports.
    fn is_in_application(&self, _definition: Symbol, _root: &Folder) -> bool {
        false
    }

    /// Whether a file may put the names of its own definitions together from parts.
    fn composes_names(&self, _lines: &dyn Fn() -> Arc<[String]>) -> bool {
        false
    }

    /// Whether a function's name, on this line, is only a label.
    fn is_label(&self, _line: &dyn Fn() -> String) -> bool {
        false
    }

    /// Whether a decorator of this function may hand it to something that runs it.
    fn may_register(&self, function: Symbol) -> bool {
        function.related(Relation::Supertypes).next().is_none()
    }

    /// Whether a method says that it implements something of its type's outside supertype.
    fn fills_outside_method(&self, _method: Symbol) -> bool {
        false
    }

    /// Whether a framework may run what a function's head names, as its default or its annotation.
    fn injects_by_head(&self) -> bool {
        false
    }

    /// Whether a module's variables are an application's settings.
    fn holds_settings(&self, _path: &str) -> bool {
        false
    }

    /// The path that a framework really serves, given the file, the class and the function that declare a route.
    fn whole_route(&self, path: String, _file: &str, _handler: [&str; 2]) -> String {
        path
    }

    /// Whether an import that leaves the repository names a part of the runtime, and no package.
    fn is_standard_module(&self, specifier: &str) -> bool;

    /// The package that such an import is from.
    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '.', 1)
    }

    /// The names that a file offers beside those in its facts, as they may depend on its place.
    fn offers_by_place(&self, _path: &str, _facts: &Facts) -> Vec<Name> {
        Vec::new()
    }
}

/// The first `count` parts of a text.
pub(crate) fn leading_parts(text: &str, separator: char, count: usize) -> &str {
    text.match_indices(separator).nth(count - 1).map_or(text, |(at, _)| &text[..at])
}

/// Whether a list, with spaces between its words, has this one.
pub(crate) fn lists(words: &str, word: &str) -> bool {
    // On words so short, this is faster than the search that `str::split` does.
    words.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// Whether such a list has the first part of a specifier.
pub(crate) fn lists_top(words: &str, specifier: &str) -> bool {
    lists(words, specifier.split(['.', '/', '\\']).next().unwrap_or(specifier))
}

/// Where nothing declares an entry point: a file with a customary name that nothing imports, or such a function.
pub(crate) fn is_customary_entry(symbol: Symbol) -> bool {
    use crate::layout::places::split;
    let is_imported = || symbol.related(Relation::Users).any(|user| !user.has(Mark::Auxiliary));
    match (symbol.kind(), symbol.file_name().split('.').next()) {
        (Kind::File, Some("main" | "index" | "server" | "app" | "cli")) => {
            let (outer, folder) = split(split(symbol.path()).0);
            folder == "src" && symbol.file_name().starts_with("index.")
                || (outer.is_empty() || matches!(folder, "src" | "app" | "bin")) && !is_imported()
        }
        (Kind::Function, _) => {
            symbol.parent().is_none() && matches!(symbol.name(), "main" | "handler" | "lambda_handler")
        }
        _ => false,
    }
}

/// The path of a file that was named `old`, once it is named `new`.
pub(crate) fn named_after(path: &str, old: &str, new: &str) -> Option<String> {
    let name = crate::layout::places::split(path).1;
    let extension = name.strip_prefix(old)?.strip_prefix('.')?;
    Some(format!("{}{new}.{extension}", &path[..path.len() - name.len()]))
}

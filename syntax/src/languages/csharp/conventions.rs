//! The customs of C#.

use crate::Kind;
use crate::layout::places;
use crate::pack::{
    Command, Conventions, Folder, Mark, Project, Relation, Startup, Symbol, leading_parts, lists, lists_top,
    named_after,
};

/// Methods that the runtime, the compiler or ASP.NET finds by their names.
const PROTOCOLS: &str = "Configure ConfigureServices Deconstruct Dispose DisposeAsync Equals GetAsyncEnumerator GetAwaiter \
    GetEnumerator GetHashCode Invoke InvokeAsync ToString this[]";

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
            double else enum event explicit extern false finally fixed float for foreach goto if implicit in int \
            interface internal is lock long namespace new null object operator out override params private protected \
            public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true \
            try typeof uint ulong unchecked unsafe ushort using virtual void volatile while"
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.name() == "Main"
    }

    fn renamed_file(&self, path: &str, old: &str, new: &str) -> Option<String> {
        named_after(path, old, new)
    }

    fn is_protocol(&self, method: &str) -> bool {
        lists(PROTOCOLS, method) || method.starts_with("operator ") || method.starts_with('~')
    }

    fn is_test_file(&self, path: &str) -> bool {
        places::split(path)
            .0
            .split('/')
            .any(|folder| folder.ends_with("Tests") || folder.ends_with(".Test") || folder.contains(".Tests."))
    }

    fn project_files(&self) -> &'static [&'static str] {
        &[".csproj"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        let classes_of =
            |file: Symbol<'g>| file.related(Relation::Children).filter(|it| it.kind() == Kind::Class).collect();
        let tests =
            project.folded().into_iter().flat_map(|test| if test.is_file() { classes_of(test) } else { vec![test] });
        let filter = |test: Symbol| match test.parent().filter(|_| test.kind() == Kind::Method) {
            Some(class) => format!("FullyQualifiedName~{}.{}", class.qualified("+"), test.name()),
            None => format!("FullyQualifiedName~{}", test.qualified("+")),
        };
        let filters: Vec<String> = tests.map(filter).collect();
        let arguments = ["--filter".to_owned(), filters.join("|")].into_iter().filter(|_| !filters.is_empty());
        vec![Command::new(project.folder, &["dotnet", "test"], arguments)]
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let is_program = folder.has("Program.cs") && folder.has_any(&[".csproj"]);
        Startup::of(&[(is_program, "dotnet run")], &[(folder.has_any(&[".sln", ".slnx"]), "dotnet test")])
    }

    fn is_entry_point(&self, symbol: Symbol) -> bool {
        match symbol.kind() {
            Kind::File if symbol.file_name() == "Program.cs" => true,
            Kind::File | Kind::Class => symbol.related(Relation::Children).any(|inner| self.is_entry_point(inner)),
            kind => kind == Kind::Method && symbol.name() == "Main",
        }
    }

    /// A class of extension methods is never named, and a page's handlers are found by their names.
    fn is_found_by_name(&self, definition: Symbol) -> bool {
        (definition.kind() == Kind::Class && definition.name().ends_with("Extensions"))
            || ["OnGet", "OnPost"].iter().any(|start| definition.name().starts_with(start))
    }

    fn is_in_application(&self, definition: Symbol, root: &Folder) -> bool {
        root.nearest(definition.path(), self.project_files()).is_some_and(|project| project.has("Program.cs"))
    }

    fn fills_outside_method(&self, method: Symbol) -> bool {
        !method.has(Mark::Private) && method.related(Relation::Supertypes).next().is_none()
    }

    /// ASP.NET fills in tokens, and serves an action that has no path under its controller's name and its own.
    fn whole_route(&self, path: String, _: &str, [class, action]: [&str; 2]) -> String {
        let path =
            if path.is_empty() && class.ends_with("Controller") { "/[controller]/[action]".to_owned() } else { path };
        let names =
            [("[controller]", class.trim_end_matches("Controller")), ("[action]", action.trim_end_matches("Async"))];
        names.iter().fold(path, |path, (token, name)| path.replace(token, &name.to_lowercase()))
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        lists_top("System", specifier)
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '.', if specifier.starts_with("Microsoft.") { 2 } else { 1 })
    }
}

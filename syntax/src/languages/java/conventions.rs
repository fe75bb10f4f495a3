//! The customs of Java.

use super::runner;
use crate::pack::{
    Command, Conventions, Folder, Mark, Project, Relation, Startup, Symbol, leading_parts, lists, lists_top,
};

pub(super) struct Customs;

impl Conventions for Customs {
    fn keywords(&self) -> &'static str {
        "_ abstract assert boolean break byte case catch char class const continue default do double else \
            enum extends false final finally float for goto if implements import instanceof int interface long \
            native new null package private protected public return short static strictfp super switch \
            synchronized this throw throws transient true try void volatile while"
    }

    fn name_signs(&self) -> &'static [char] {
        &['$']
    }

    fn has_fixed_name(&self, definition: Symbol) -> bool {
        definition.kind().is_function() && definition.name() == "main"
    }

    fn renamed_file(&self, path: &str, old: &str, new: &str) -> Option<String> {
        crate::pack::named_after(path, old, new)
    }

    fn is_protocol(&self, method: &str) -> bool {
        lists("clone equals finalize hashCode readObject readResolve toString valueOf writeObject writeReplace", method)
    }

    fn telling_part<'p>(&self, folder: &'p str) -> &'p str {
        let starts = ["main/java/", "main/kotlin/", "/com/", "/org/", "/net/", "/io/"];
        let padded = format!("/{folder}/");
        let end = starts.iter().filter_map(|start| padded.find(start)).min();
        end.map_or(folder, |end| &folder[..end.saturating_sub(1)])
    }

    fn is_test_case(&self, function: Symbol) -> bool {
        function.has(Mark::Decorated) && (function.has(Mark::DeclaredTest) || function.name().starts_with("test"))
    }

    fn startup(&self, folder: &Folder) -> Startup {
        let maven = if folder.has("mvnw") { "./mvnw test" } else { "mvn test" };
        let gradle = if folder.has("gradlew") { "./gradlew test" } else { "gradle test" };
        Startup::of(
            &[],
            &[(folder.has("pom.xml"), maven), (folder.has_any(&["build.gradle", "build.gradle.kts"]), gradle)],
        )
    }

    fn fills_outside_method(&self, method: Symbol) -> bool {
        method.has(Mark::Decorated) && method.related(Relation::Supertypes).next().is_none()
    }

    fn is_standard_module(&self, specifier: &str) -> bool {
        lists_top("java javax jdk sun", specifier)
    }

    fn package_of<'s>(&self, specifier: &'s str) -> &'s str {
        leading_parts(specifier, '.', 2)
    }

    fn project_files(&self) -> &'static [&'static str] {
        &["pom.xml", "build.gradle", "build.gradle.kts"]
    }

    fn test_commands<'g>(&self, project: &Project<'_, 'g>) -> Vec<Command<'g>> {
        runner::commands(project)
    }
}

//! Maven and Gradle.

use crate::Kind;
use crate::pack::{Command, Project, Symbol, relative};

pub(super) fn commands<'g>(project: &Project<'_, 'g>) -> Vec<Command<'g>> {
    vec![if project.has_file(project.folder, "pom.xml") { maven(project) } else { gradle(project) }]
}

fn maven<'g>(project: &Project<'_, 'g>) -> Command<'g> {
    let with_modules = project.folders().skip(1).filter(|folder| project.read(folder, "pom.xml").contains("<module>"));
    let root = with_modules.last().unwrap_or(project.folder);
    let ids: Vec<String> = project.folded().into_iter().map(|test| id(test, '#')).collect();
    let mut arguments = vec![format!("-Dtest={}", ids.join(","))];
    if root != project.folder {
        // The modules that it needs are built too, and have none of these tests.
        let module = relative(project.folder, root);
        arguments.extend(["-pl", &module, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"].map(str::to_owned));
    }
    let program = if project.has_file(root, "mvnw") { "./mvnw" } else { "mvn" };
    Command::new(root, &[program, "test"], arguments)
}

fn gradle<'g>(project: &Project<'_, 'g>) -> Command<'g> {
    let is_root = |folder: &&str| {
        ["settings.gradle", "settings.gradle.kts", "gradlew"].iter().any(|name| project.has_file(folder, name))
    };
    let root = project.folders().find(is_root).unwrap_or(project.folder);
    let program = if project.has_file(root, "gradlew") { "./gradlew" } else { "gradle" };
    // A project's name need not be its folder's, so it is picked by its folder.
    let module = relative(project.folder, root);
    let start: &[&str] = if module.is_empty() { &[program] } else { &[program, "-p", &module] };
    // Android's tasks that take a filter are named after a variant of the build, so the whole module is run.
    if ["build.gradle", "build.gradle.kts"].iter().any(|it| project.read(project.folder, it).contains("android {")) {
        let needs_device = |test: &Symbol| test.path().contains("src/androidTest");
        let tasks = [
            (!project.tests.iter().all(needs_device)).then_some("test"),
            project.tests.iter().any(needs_device).then_some("connectedAndroidTest"),
        ];
        return Command::new(root, start, tasks.into_iter().flatten().map(str::to_owned));
    }
    let filters = project.folded().into_iter().flat_map(|test| ["--tests".to_owned(), id(test, '.')]);
    Command::new(root, start, std::iter::once("test".to_owned()).chain(filters))
}

/// `mark` stands between a class and its method.
fn id(test: Symbol, mark: char) -> String {
    let class = |class: Symbol| class.qualified("$");
    match test.parent().filter(|_| test.kind() == Kind::Method) {
        Some(holder) => format!("{}{mark}{}", class(holder), test.name()),
        None if test.is_file() => test.file_name().split('.').next().unwrap_or_default().to_owned(),
        None => class(test),
    }
}

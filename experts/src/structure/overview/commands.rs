//! How a project is run and tested, going by its manifests. Nothing is run to find out.

use super::Project;

const RUN_NAMES: [&str; 6] = ["start", "dev", "run", "serve", "start:dev", "start:server"];
const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun run"), ("bun.lockb", "bun run")];

#[derive(Default)]
pub(super) struct Commands {
    pub(super) run: Vec<String>,
    pub(super) test: Vec<String>,
}

/// Those of the root, then those of the folders in it, which a front end often has.
pub(super) fn of(project: &Project) -> Commands {
    let mut commands = in_folder(project, "");
    let mut folders: Vec<&str> = project.paths().filter_map(|path| Some(path.split_once('/')?.0)).collect();
    folders.dedup();
    // A workspace's members are run from its root.
    let has_own_kind = |folder: &&str| {
        let is_new = |name: &&str| project.has(&format!("{folder}/{name}")) && !project.has(name);
        ["package.json", "manage.py", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml"].iter().any(is_new)
    };
    for folder in folders.into_iter().filter(has_own_kind).filter(|it| !quorum_graph::is_auxiliary(&format!("{it}/"))) {
        let inner = in_folder(project, &format!("{folder}/"));
        let quoted = shlex::try_quote(folder).unwrap_or_default();
        let placed = |command: String| format!("cd {quoted} && {command}");
        commands.run.extend(inner.run.into_iter().map(placed));
        commands.test.extend(inner.test.into_iter().map(placed));
    }
    commands
}

fn has_go_main(project: &Project, folder: &str) -> bool {
    let is_directly_in = |path: &str| path.strip_prefix(folder).is_some_and(|name| !name.contains('/'));
    let mut files = project.graph.files().filter(|file| file.path().ends_with(".go") && is_directly_in(file.path()));
    files.any(|file| quorum_graph::query::is_entry_point(file.node()))
}

fn in_folder(project: &Project, folder: &str) -> Commands {
    let has = |name: &str| project.has(&format!("{folder}{name}"));
    let read = |name: &str| project.read(&format!("{folder}{name}"));
    let mut commands = Commands::default();
    let mut add_named = |runner: &str, has_name: &dyn Fn(&str) -> bool| {
        commands.run.extend(RUN_NAMES.iter().find(|name| has_name(name)).map(|name| format!("{runner} {name}")));
        commands.test.extend(has_name("test").then(|| format!("{runner} test")));
    };
    for (file, runner) in [("Makefile", "make"), ("justfile", "just")] {
        let rules = read(file).unwrap_or_default();
        add_named(runner, &|name| {
            rules.lines().any(|line| line.split_once(':').is_some_and(|(target, _)| target == name))
        });
    }
    let package: serde_json::Value =
        serde_json::from_str(&read("package.json").unwrap_or_default()).unwrap_or_default();
    let runner = LOCK_FILES.iter().find(|(file, _)| has(file)).map_or("npm run", |(_, runner)| runner);
    add_named(runner, &|name| package["scripts"][name].is_string());

    let mentions_pytest = |name: &&str| read(name).is_some_and(|text| text.contains("pytest"));
    let has_pytest = has("pytest.ini") || ["pyproject.toml", "setup.cfg", "tox.ini"].iter().any(mentions_pytest);
    let maven = if has("mvnw") { "./mvnw test" } else { "mvn test" };
    let gradle = if has("gradlew") { "./gradlew test" } else { "gradle test" };
    let has_compose = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"].into_iter().any(has);
    let to_run = [
        (has("manage.py"), "python manage.py runserver"),
        (has("go.mod") && has_go_main(project, folder), "go run ."),
        (has("Cargo.toml") && has("src/main.rs"), "cargo run"),
        (has_compose, "docker compose up"),
    ];
    let to_test = [
        (has_pytest, "pytest"),
        (
            has("manage.py") && !has_pytest && !project.read("pyproject.toml").is_some_and(|it| it.contains("pytest")),
            "python manage.py test",
        ),
        (has("go.mod"), "go test ./..."),
        (has("Cargo.toml"), "cargo test --workspace"),
        (has("pom.xml"), maven),
        (has("build.gradle") || has("build.gradle.kts"), gradle),
    ];
    for (list, rules) in [(&mut commands.run, &to_run[..]), (&mut commands.test, &to_test[..])] {
        list.extend(rules.iter().filter(|(applies, _)| *applies).map(|(_, command)| (*command).to_owned()));
    }
    commands
}

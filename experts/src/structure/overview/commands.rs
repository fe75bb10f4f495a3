//! How a project is run and tested, going by its manifests. Nothing is run to find out.

use quorum_graph::Family;
use quorum_graph::pack::{Folder, Startup};

use super::Project;

const COMPOSE_FILES: [&str; 4] = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

/// Those of the root, then those of the folders in it, which a front end often has.
pub(super) fn of(project: &Project) -> Startup {
    let root = Folder { code: project.graph, path: "", text: &|path| project.read(path).unwrap_or_default() };
    let mut commands = in_folder(&root);
    let mut folders: Vec<&str> = project.paths().filter_map(|path| Some(path.split_once('/')?.0)).collect();
    folders.dedup();
    // A workspace's members are run from its root.
    let manifests = Family::all().flat_map(|family| family.conventions().project_files());
    let lacking: Vec<&str> = manifests.copied().filter(|name| !name.starts_with('.') && !root.has(name)).collect();
    for path in folders.into_iter().filter(|it| !quorum_graph::is_auxiliary(&format!("{it}/"))) {
        let folder = Folder { path, ..root };
        if folder.has_any(&lacking) {
            let inner = in_folder(&folder);
            let quoted = shlex::try_quote(path).unwrap_or_default();
            let placed = |command: String| format!("cd {quoted} && {command}");
            commands.run.extend(inner.run.into_iter().map(placed));
            commands.test.extend(inner.test.into_iter().map(placed));
        }
    }
    commands
}

fn in_folder(folder: &Folder) -> Startup {
    let of_rules = |(file, runner): (&str, &str)| {
        let rules = folder.read(file);
        let targets = rules.lines().filter_map(|line| line.split_once(':'));
        Startup::of_tasks(runner, &|name| targets.clone().any(|(target, _)| target == name))
    };
    let general = [("Makefile", "make"), ("justfile", "just")].map(of_rules);
    let mut all = Startup::default();
    for commands in general.into_iter().chain(Family::all().map(|family| family.conventions().startup(folder))) {
        all.run.extend(commands.run);
        all.test.extend(commands.test);
    }
    all.run.extend(folder.has_any(&COMPOSE_FILES).then(|| "docker compose up".to_owned()));
    all.test.dedup();
    all
}

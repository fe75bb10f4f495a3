//! pytest, Django's runner and unittest.

use crate::Kind;
use crate::pack::{Command, Mark, Project, Relation, Symbol, relative};

const PYTEST_CONFIGS: [&str; 4] = ["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"];

pub(super) fn commands<'g>(project: &Project<'_, 'g>) -> Vec<Command<'g>> {
    // A package for Django has no manage.py, and by custom sets Django up in this script.
    let has_script = project.has_file(project.folder, "runtests.py");
    let are_all_cases = project.tests.iter().all(|&test| is_in_test_case_class(test));
    let is_unittest = (are_all_cases || has_script) && !uses_pytest(project);
    let id = |test: Symbol| {
        let path = relative(test.path(), project.folder);
        let module = path.trim_end_matches(".py").replace('/', ".");
        match (is_unittest, test.is_file()) {
            (true, true) => module,
            (true, false) => format!("{module}.{}", test.qualified(".")),
            (false, true) => path,
            (false, false) => format!("{path}::{}", test.qualified("::")),
        }
    };
    let runner: &[&str] = match (is_unittest, project.has_file(project.folder, "manage.py")) {
        (true, true) => &["python", "manage.py", "test"],
        (true, false) if has_script => &["python", "runtests.py"],
        (true, false) => &["python", "-m", "unittest"],
        (false, _) => &["pytest"],
    };
    // A mixin's cases run only in its heirs, and to name one is an error.
    let is_collected = |test: &Symbol| test.parent().is_none_or(|class| class.has(Mark::TestClass));
    vec![Command::new(project.folder, runner, project.folded().into_iter().filter(is_collected).map(id))]
}

/// unittest runs only the heirs of its `TestCase`, which a project's own base class or a mixin may stand between.
fn is_in_test_case_class(test: Symbol) -> bool {
    let class = test.parent().unwrap_or(test);
    let with_heirs = std::iter::once(class).chain(class.related(Relation::Subtypes));
    let mut lineage = with_heirs.flat_map(Symbol::lineage);
    let imports_test_case = |class: Symbol| {
        let is_of_tests = |name: &str| name == "unittest" || name.contains(".test");
        class.outside_imports().into_iter().any(is_of_tests)
    };
    class.kind() == Kind::Class && lineage.any(|class| class.has(Mark::OutsideSupertype) && imports_test_case(class))
}

fn uses_pytest(project: &Project) -> bool {
    let is_configured = |folder: &str| {
        project.has_file(folder, "conftest.py")
            || PYTEST_CONFIGS.iter().any(|name| project.read(folder, name).contains("pytest"))
    };
    project.tests.iter().any(|test| test.imports("pytest")) || project.folders().any(is_configured)
}

//! What a path says about its file.

use crate::Family;

const TEST_FOLDERS: [&str; 8] = ["test", "tests", "__tests__", "spec", "specs", "e2e", "__mocks__", "testdata"];
const AUXILIARY_FOLDERS: [&str; 19] = [
    "example",
    "examples",
    "samples",
    "demo",
    "demos",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "fixture",
    "fixtures",
    "__fixtures__",
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "deprecated",
    "legacy",
    "docs_src",
];

/// Whether a file holds tests, or what only tests use.
pub fn is_test(path: &str) -> bool {
    let name = split(path).1;
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    telling_folders(path).any(|part| TEST_FOLDERS.contains(&part))
        || stem.starts_with("test_")
        || matches!(stem, "conftest" | "tests")
        || ["_test", ".test", ".spec", ".test-d", ".e2e", ".e2e-spec"].iter().any(|end| stem.ends_with(end))
        || Family::of_path(path).is_some_and(|family| family.conventions().is_test_file(path))
}

/// Whether a file is beside the product: tests, examples, benchmarks, fixtures, vendored or deprecated code.
pub fn is_auxiliary(path: &str) -> bool {
    let is_bundle = [".min.", ".bundle."].iter().any(|sign| path.contains(sign));
    is_test(path) || is_bundle || telling_folders(path).any(|part| AUXILIARY_FOLDERS.contains(&part))
}

/// A path's folders, but for those that only spell a package, such as `com/example/demo`.
fn telling_folders(path: &str) -> impl Iterator<Item = &str> {
    let folder = split(path).0;
    Family::of_path(path).map_or(folder, |family| family.conventions().telling_part(folder)).split('/')
}

/// What a component is called: by its file or, if that is an index, by its folder.
pub fn component_name(path: &str) -> &str {
    let (folder, name) = split(path);
    match name.split('.').next().unwrap_or(name) {
        "index" if !matches!(split(folder).1, "" | "pages") => split(folder).1,
        stem => stem,
    }
}

/// The path by which a file is imported.
pub fn module_path(path: &str) -> &str {
    let (folder, name) = split(path);
    match name.rsplit_once('.') {
        Some(("index" | "__init__" | "mod", _)) => folder,
        Some((_, extension)) => &path[..path.len() - extension.len() - 1],
        None => path,
    }
}

/// A path's folder, which is empty for the root, and its last name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The folders around a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split(path).0)).skip(1)
}

/// `relative` seen from `folder`. None if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(folder.len() + relative.len() + 16);
    path.push_str(folder);
    for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." if path.is_empty() => return None,
            ".." => path.truncate(split(&path).0.len()),
            _ if path.is_empty() => path.push_str(part),
            _ => path.extend(["/", part]),
        }
    }
    Some(path)
}

/// How many leading folders two paths share.
pub fn closeness(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

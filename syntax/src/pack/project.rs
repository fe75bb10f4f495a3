//! What a pack is given to make commands from.

use super::{CodeBase, Mark, Symbol};
use crate::layout::places;

/// A folder of the repository, with a way to read its files.
#[derive(Clone, Copy)]
pub struct Folder<'f> {
    /// The graph, which lists every file.
    pub code: &'f dyn CodeBase,
    /// From the root, for which it is empty.
    pub path: &'f str,
    /// A file's text by its path from the root. It is empty if there is no such file.
    pub text: &'f dyn Fn(&str) -> String,
}

impl<'f> Folder<'f> {
    pub(crate) fn at(self, path: &'f str) -> Folder<'f> {
        Folder { path, ..self }
    }

    fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.path).trim_start_matches('/').to_owned()
    }

    pub(crate) fn file(&self, name: &str) -> Option<Symbol<'f>> {
        self.code.file_at(&self.path_of(name)).map(|node| Symbol::new(self.code, node))
    }

    /// Whether it has a file of this name.
    pub fn has(&self, name: &str) -> bool {
        self.file(name).is_some()
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        if self.has(name) { (self.text)(&self.path_of(name)) } else { String::new() }
    }

    /// The names of its own files that end so.
    pub(crate) fn names_ending(&self, ending: &str) -> Vec<&'f str> {
        let paths = self.code.paths().into_iter().filter(|path| path.ends_with(ending)).map(places::split);
        paths.filter(|(folder, _)| *folder == self.path).map(|(_, name)| name).collect()
    }

    /// Whether it has one of these names or extensions.
    pub fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|it| if it.starts_with('.') { !self.names_ending(it).is_empty() } else { self.has(it) })
    }

    /// The nearest folder around a path that has one of those.
    pub fn nearest(self, path: &'f str, names: &[&str]) -> Option<Folder<'f>> {
        places::ancestors(path).map(|folder| self.at(folder)).find(|folder| folder.has_any(names))
    }
}

/// A program and its arguments, and the folder to run it in.
pub struct Command<'g> {
    /// From the root.
    pub folder: &'g str,
    /// Not quoted.
    pub words: Vec<String>,
}

impl<'g> Command<'g> {
    pub(crate) fn new(folder: &'g str, start: &[&str], rest: impl IntoIterator<Item = String>) -> Command<'g> {
        let mut words: Vec<String> = start.iter().map(|word| (*word).to_owned()).chain(rest).collect();
        words.dedup();
        Command { folder, words }
    }

    /// Its folder, in a form that no program takes for an option.
    pub fn plain_folder(&self) -> String {
        relative(self.folder, "")
    }
}

/// A path as seen from a folder around it, in a form that no program takes for an option.
pub(crate) fn relative(path: &str, folder: &str) -> String {
    let path = path[folder.len()..].trim_start_matches('/');
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}

/// The chosen tests of one family under one manifest, in the order of their files.
pub struct Project<'p, 'g> {
    /// The repository's root.
    pub root: Folder<'p>,
    /// The manifest's folder.
    pub folder: &'g str,
    /// Cases, classes and files.
    pub tests: Vec<Symbol<'g>>,
    /// Whether to run their whole files, which makes for shorter commands.
    pub runs_whole: bool,
}

impl<'g> Project<'_, 'g> {
    /// Its own folder, and then each one around that.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &'g str> + use<'g> {
        std::iter::once(self.folder).chain(places::ancestors(self.folder))
    }

    pub(crate) fn has_file(&self, folder: &str, name: &str) -> bool {
        self.root.at(folder).has(name)
    }

    /// Empty if there is no such file.
    pub(crate) fn read(&self, folder: &str, name: &str) -> String {
        self.root.at(folder).read(name)
    }

    pub(crate) fn by_file(&self) -> impl Iterator<Item = &[Symbol<'g>]> {
        self.tests.chunk_by(|a, b| a.path() == b.path())
    }

    /// The tests, with a file or a class in place of all its cases.
    pub(crate) fn folded(&self) -> Vec<Symbol<'g>> {
        let of_file = |tests: &[Symbol<'g>]| {
            let file = tests[0].file();
            let mut cases = file.descendants().into_iter().filter(|it| it.has(Mark::TestCase));
            let is_whole = self.runs_whole || cases.all(|case| tests.contains(&case));
            let in_class = |test: &&Symbol| test.parent().is_some_and(|class| tests.contains(&class));
            if is_whole { vec![file] } else { tests.iter().filter(|it| !in_class(it)).copied().collect() }
        };
        self.by_file().flat_map(of_file).collect()
    }
}

/// A regular expression that matches just this text.
pub(crate) fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\.[](){}*?+^$|".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

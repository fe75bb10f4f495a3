//! Git's ignore rules: nested `.gitignore` files, `.git/info/exclude` and `core.excludesFile`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// One ignore file, and those that it outranks.
pub(crate) struct Rules {
    /// The folder that its patterns are relative to.
    base: PathBuf,
    file: PathBuf,
    /// Compiled only if a folder under it has to be listed.
    matcher: OnceLock<Gitignore>,
    outer: Option<Arc<Rules>>,
}

impl Rules {
    pub(crate) fn over(outer: Option<Arc<Rules>>, base: &Path, file: PathBuf) -> Option<Arc<Rules>> {
        Some(Arc::new(Rules { base: base.to_owned(), file, matcher: OnceLock::new(), outer }))
    }

    /// The rules that hold at the top of a git repository, before its own `.gitignore`.
    pub(crate) fn of_repository(top: &Path) -> Option<Arc<Rules>> {
        let common = common_folder(top);
        let excludes = own_excludes_file(top, &common).or_else(ignore::gitignore::gitconfig_excludes_path);
        Rules::over(excludes.and_then(|file| Rules::over(None, top, file)), top, common.join("info/exclude"))
    }

    /// The rules that the root inherits. A root that its repository ignores was asked for on its own, and has none.
    pub(crate) fn above(root: &Path) -> Option<Arc<Rules>> {
        let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
        let mut rules = Rules::of_repository(top);
        let mut folder = top.to_owned();
        for name in root.strip_prefix(top).ok()? {
            rules = Rules::over(rules, &folder, folder.join(".gitignore"));
            folder.push(name);
            if rules.as_ref()?.ignores(&folder, true) {
                return None;
            }
        }
        rules
    }

    fn chain(&self) -> impl Iterator<Item = &Rules> {
        std::iter::successors(Some(self), |rules| rules.outer.as_deref())
    }

    /// Only a plain file is read: a pipe would never end.
    fn bytes(&self) -> Vec<u8> {
        self.file.is_file().then(|| fs::read(&self.file).ok()).flatten().unwrap_or_default()
    }

    /// Changes when any of the files does.
    pub(crate) fn digest(&self) -> u64 {
        self.chain().fold(0, |seed, rules| xxhash_rust::xxh3::xxh3_64_with_seed(&rules.bytes(), seed))
    }

    pub(crate) fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let verdict = self.chain().map(|rules| rules.matcher().matched(path, is_folder)).find(|found| !found.is_none());
        matches!(verdict, Some(Match::Ignore(_)))
    }

    fn matcher(&self) -> &Gitignore {
        self.matcher.get_or_init(|| {
            // To git, `{a,b}` is just that text.
            let text = crate::decode(&self.bytes()).replace("\\{", "{").replace("\\}", "}");
            compiled(&self.base, text.replace('{', "\\{").replace('}', "\\}").lines())
        })
    }
}

pub(crate) fn compiled<'l>(base: &Path, lines: impl Iterator<Item = &'l str>) -> Gitignore {
    let mut builder = GitignoreBuilder::new(base);
    // Git, too, passes over a pattern that is not valid.
    for line in lines {
        _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The `core.excludesFile` of the repository's own config, which outranks the user's.
fn own_excludes_file(top: &Path, common: &Path) -> Option<PathBuf> {
    let file = common.join("config");
    let config = file.is_file().then(|| fs::read_to_string(file).ok())??;
    let settings = config.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.rev().find(|(key, _)| key.trim().eq_ignore_ascii_case("excludesfile"))?;
    let value = value.trim().trim_matches('"');
    match value.strip_prefix("~/") {
        Some(in_home) => Some(std::env::home_dir()?.join(in_home)),
        None => Some(top.join(value)),
    }
}

/// Git's own folder. In a linked worktree or a submodule, `.git` is a file that points towards it.
fn common_folder(top: &Path) -> PathBuf {
    let pointer = |file: PathBuf| file.is_file().then(|| fs::read_to_string(file).ok()).flatten();
    let own = pointer(top.join(".git")).and_then(|text| Some(top.join(text.strip_prefix("gitdir:")?.trim())));
    let own = own.unwrap_or_else(|| top.join(".git"));
    pointer(own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim()))
}

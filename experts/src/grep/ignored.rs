//! Whether what was not found is in a file that is ignored.

use std::path::Path;

use quorum_classifier::Text;
use quorum_graph::Language;

use super::lines::{Haystack, Manner, matcher};
use super::ripgrep::plain_name;
use crate::Request;
use crate::findings::{Doubt, Site};

/// What builds and package managers make only repeats the source.
const MADE_FOLDERS: [&str; 9] =
    ["node_modules", "site-packages", "__pycache__", "build", "coverage", "dist", "out", "target", "vendor"];
/// An ignored tree may be huge, and this is only a check.
const MAX_ENTRIES: usize = 5_000;

/// Searches ignored source for the question's names or text. It reads the disk.
pub fn doubt_of_ignored(request: &Request) -> Option<Doubt> {
    let (patterns, whole_words) = match &request.sub_query.text {
        Some(Text::Regex(regex)) => (vec![regex.clone()], false),
        Some(Text::Literal(text) | Text::Message(text)) => (vec![regex::escape(text.lines().next()?)], false),
        Some(_) => return None,
        None => (request.sub_query.names.iter().filter_map(|name| plain_name(name)).map(regex::escape).collect(), true),
    };
    let paths = ignored_source(&request.repo, request.context.index.as_deref()?.ignored());
    if patterns.is_empty() || paths.is_empty() {
        return None;
    }
    let matcher = matcher(&patterns, Manner { any_case: false, whole_words }).ok()?;
    let paths: Vec<&str> = paths.iter().map(String::as_str).filter(|path| request.is_in_scope(path)).collect();
    let haystack = Haystack::new(&request.repo, None, Vec::new(), &|| false);
    let files = haystack.search(&paths, &matcher, |lines: &mut Vec<u32>, number, _| lines.push(number));
    let sites: Vec<Site> = files.iter().map(|(path, lines)| Site::new(path, lines[0])).collect();
    (!sites.is_empty()).then_some(Doubt::InIgnored(sites))
}

/// Breadth first, so that one large tree can't crowd out the others. No link is followed.
fn ignored_source<'t>(root: &Path, tops: impl Iterator<Item = &'t str>) -> Vec<String> {
    let mut entries: Vec<String> = tops.map(str::to_owned).collect();
    let mut files = Vec::new();
    let mut next = 0;
    while let Some(path) = entries.get(next).filter(|_| next < MAX_ENTRIES).cloned() {
        next += 1;
        let name = path.rsplit('/').next().unwrap_or(&path);
        let Ok(metadata) = root.join(&path).symlink_metadata() else { continue };
        if name.starts_with('.') || MADE_FOLDERS.contains(&name) {
            continue;
        }
        let is_source = Language::of_path(name).and_then(Language::family).is_some()
            || quorum_index::language_without_grammar(name).is_some();
        if metadata.is_dir() && entries.len() < MAX_ENTRIES {
            let found = std::fs::read_dir(root.join(&path)).into_iter().flatten().flatten();
            let mut inner: Vec<String> = found.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            inner.sort();
            entries.extend(inner.into_iter().map(|name| format!("{path}/{name}")));
        } else if metadata.is_file() && is_source && !name.contains(".min.") {
            files.push(path);
        }
    }
    files
}

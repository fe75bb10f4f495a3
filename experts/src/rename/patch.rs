//! The edits as a unified diff.

use quorum_graph::{File, Kind, Token};
use quorum_index::{Occurrences, Overlay, Repository};

use super::decide::Edit;
use super::family::Family;
use super::{Reason, Reviews};

/// One file's edits, in the order of its text.
pub(super) struct Edited<'a, 'g> {
    pub(super) source: &'a Occurrences,
    pub(super) file: File<'g>,
    pub(super) edits: Vec<(Token, Edit)>,
}

#[derive(Default)]
pub(super) struct Patch {
    pub(super) diff: String,
    /// What the edited files would hold, under the paths that they have now.
    pub(super) contents: Overlay,
    pub(super) edits: usize,
}

impl Patch {
    pub(super) fn of<'g>(
        repository: &Repository,
        family: &Family<'g>,
        files: &[Edited<'_, 'g>],
        new_name: &str,
        reviews: &mut Reviews<'g>,
    ) -> Patch {
        let mut patch = Patch::default();
        for edited in files {
            let path = edited.file.path();
            let stored = quorum_index::read_inside(repository.root(), path).and_then(|it| String::from_utf8(it).ok());
            // Positions are those of the decoded text, which lacks the byte-order mark.
            let Some(mark) = stored.as_deref().and_then(|stored| stored.strip_suffix(&edited.source.text)) else {
                for (token, _) in &edited.edits {
                    reviews.add(path, token.line, Reason::Encoding);
                }
                continue;
            };
            let old_text = format!("{mark}{}", edited.source.text);
            let new_text = format!("{mark}{}", edited.applied(family.name(), new_name));
            patch.diff += &diff([path, &new_path(family, edited.file, new_name)], &old_text, &new_text);
            patch.contents.insert(path.to_owned(), Some(new_text.into_bytes()));
            patch.edits += edited.edits.len();
        }
        patch
    }
}

impl Edited<'_, '_> {
    fn applied(&self, old_name: &str, new_name: &str) -> String {
        let mut text = self.source.text.clone();
        for &(token, edit) in self.edits.iter().rev() {
            let (start, end) = (token.start as usize, token.start as usize + old_name.len());
            match edit {
                Edit::Replace => text.replace_range(start..end, new_name),
                Edit::AddKey(key) => text.insert_str(key as usize, &format!("{new_name}: ")),
                Edit::AddValue => text.insert_str(end, &format!(": {new_name}")),
            }
        }
        text
    }
}

/// In some languages a file is named after its class.
fn new_path(family: &Family, file: File, new_name: &str) -> String {
    let first = family.first();
    let is_its_own = first.file().id == file.id
        && first.kind().is_type()
        && first.ancestors().all(|it| it.kind() == Kind::Namespace);
    let customs = first.family().filter(|_| is_its_own).map(|it| it.conventions());
    customs.and_then(|it| it.renamed_file(file.path(), first.name(), new_name)).unwrap_or(file.path().to_owned())
}

fn diff([old_path, new_path]: [&str; 2], old_text: &str, new_text: &str) -> String {
    let [old_label, new_label] = [format!("a/{old_path}"), format!("b/{new_path}")].map(|label| quoted(&label));
    let mut header = format!("diff --git {old_label} {new_label}\n");
    if old_path != new_path {
        header += &format!("rename from {}\nrename to {}\n", quoted(old_path), quoted(new_path));
    }
    let hunks = diffy::create_patch(old_text, new_text).to_string();
    // The crate's own two lines of header name no file.
    let hunks = hunks.splitn(3, '\n').nth(2).unwrap_or_default();
    format!("{header}--- {old_label}\n+++ {new_label}\n{hunks}")
}

/// A path as git reads it in a header.
fn quoted(path: &str) -> String {
    let is_odd = |c: char| c.is_ascii_control() || matches!(c, '"' | '\\' | ' ');
    if !path.contains(is_odd) {
        return path.to_owned();
    }
    let escaped = |c: char| if is_odd(c) && c != ' ' { format!("\\{:03o}", c as u32) } else { c.to_string() };
    format!("\"{}\"", path.chars().map(escaped).collect::<String>())
}

//! The text of each chunk, as a model that was trained on English reads it best.

use std::path::Path;

use quorum_graph::{File, Node, words};
use quorum_index::Snapshot;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::spot::Spot;

const COMMENT_CHARS: usize = 400;
/// More than the model reads.
const CODE_WORDS: usize = 160;
const IMPORT_STARTS: [&str; 4] = ["import ", "from ", "use ", "#include"];

pub(super) struct Passage {
    pub(super) spot: Spot,
    pub(super) text: String,
}

impl Passage {
    pub(super) fn hash(&self) -> u128 {
        xxh3_128(self.text.as_bytes())
    }
}

/// The files whose words are indexed.
pub(super) fn files(index: &Snapshot) -> impl Iterator<Item = File<'_>> {
    index.graph().files().filter(|file| index.terms(file.id).chunks().any(|chunk| chunk.length > 0))
}

/// Names all that a file's passages depend on.
pub(super) fn file_key(index: &Snapshot, file: File) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(file.path().as_bytes());
    for half in &index.content_hash(file.id) {
        hasher.update(&half.to_le_bytes());
    }
    hasher.digest128()
}

pub(super) fn spaced(text: &str) -> String {
    words::parts(text).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// None if the file has changed since it was indexed.
pub(super) fn of(index: &Snapshot, root: &Path, file: File) -> Option<Vec<Passage>> {
    let text = index.text(root, file.id)?;
    let lines: Vec<&str> = text.lines().collect();
    let chunks: Vec<_> = index.terms(file.id).chunks().collect();
    let node = |at: usize| chunks[at].definition.map(|index| file.definition(index));
    let mut own: Vec<Vec<u32>> = vec![Vec::new(); chunks.len()];
    let mut chunk_of_line = vec![0; lines.len() + 1];
    for at in 0..chunks.len() {
        let range = node(at).map_or(chunks[at].line..u32::MAX, |node| node.lines());
        let next = chunks.get(at + 1).filter(|next| next.definition.is_none()).map_or(u32::MAX, |next| next.line);
        for line in range.start..range.end.min(next).min(lines.len() as u32 + 1) {
            chunk_of_line[line as usize] = at;
        }
    }
    for line in 1..=lines.len() {
        own[chunk_of_line[line]].push(line as u32);
    }

    let path = file.path().rsplit_once('.').map_or(file.path(), |(stem, _)| stem);
    let path = spaced(path.split_once('/').map_or(path, |(_, rest)| rest));
    let line = |number: u32| lines.get(number as usize - 1).copied().unwrap_or_default();
    let passage = |at: usize| {
        let doc = node(at).map(Node::doc).unwrap_or_default();
        let mut comments = spaced(&doc.clone().map(line).collect::<Vec<_>>().join(" "));
        comments.truncate(comments.floor_char_boundary(COMMENT_CHARS));
        let code = own[at].iter().filter(|number| !doc.contains(number)).map(|&number| line(number));
        let code = code.filter(|line| !IMPORT_STARTS.iter().any(|start| line.starts_with(start)));
        let code = code.flat_map(words::parts).take(CODE_WORDS).collect::<Vec<_>>().join(" ").to_lowercase();
        let parts = [path.clone(), node(at).map(|node| spaced(&node.qualified())).unwrap_or_default(), comments, code];
        let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". ");
        Passage { spot: Spot::of(file, chunks[at]), text }
    };
    Some((0..chunks.len()).filter(|&at| chunks[at].length > 0).map(passage).collect())
}

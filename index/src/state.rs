//! What the index knows of each file and folder on the disk.

use quorum_segments::Weigh;
use rkyv::{Archive, Deserialize, Serialize};

use crate::Skip;
use crate::content::ContentHash;
use crate::stamp::Witness;

const MAX_SLOW_PARSES: u8 = 2;

#[derive(Archive, Serialize, Deserialize, Clone, Default, PartialEq)]
pub(crate) struct FileState {
    pub(crate) witness: Witness,
    pub(crate) hash: ContentHash,
    /// What the hash started from.
    pub(crate) seed: u64,
    /// The contents whose facts are kept too: the first that it had, and the one before this. So an undo, a diff or
    /// a return to a branch finds them, and edits don't make the cache grow.
    pub(crate) earlier: [ContentHash; 2],
    pub(crate) skip: Option<Skip>,
    /// Whether its name says that only grep and module rules read it.
    pub(crate) is_only_listed: bool,
    /// How many times in a row the parse of this content ran out of time.
    pub(crate) slow_parses: u8,
}

impl Weigh for FileState {
    fn weight(&self) -> usize {
        0
    }
}

/// Whether a parse ran out of time, and not so often that the file itself must be the cause.
pub(crate) fn owes_a_parse(slow_parses: u8) -> bool {
    (1..MAX_SLOW_PARSES).contains(&slow_parses)
}

impl FileState {
    /// All whose facts it keeps.
    pub(crate) fn contents(&self) -> impl Iterator<Item = ContentHash> + use<> {
        [self.hash, self.earlier[0], self.earlier[1]].into_iter().filter(|hash| *hash != ContentHash::default())
    }

    /// The `earlier` of the state after this one.
    pub(crate) fn as_earlier(&self) -> [ContentHash; 2] {
        match self.earlier {
            [first, none] if first == none && none == ContentHash::default() => [self.hash, none],
            [first, _] => [first, self.hash],
        }
    }
}

#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub(crate) struct Folder {
    pub(crate) path: String,
    pub(crate) witness: Witness,
    /// That of its `.gitignore`, which may well ignore itself.
    pub(crate) rules: Option<Witness>,
    /// For a repository inside the root, the digest of its own exclusions.
    pub(crate) nested: Option<u64>,
    /// What is directly in it and is left out, or itself if it can't be listed. Sorted.
    pub(crate) passed_over: Vec<(String, Skip)>,
}

impl Weigh for Folder {
    fn weight(&self) -> usize {
        self.path.len() + self.passed_over.iter().map(|entry| size_of_val(entry) + entry.0.len()).sum::<usize>()
    }
}

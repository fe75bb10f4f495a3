//! Where lines of work collide.

use serde::Serialize;

use super::ChangeKind;

#[derive(Debug, Serialize)]
pub struct Overlap {
    /// Every pair, the worst first.
    pub pairs: Vec<Pair>,
    /// The files that are changed and were not read, as they are too large or not indexed.
    pub unread: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Pair {
    /// As they were given.
    pub revisions: [String; 2],
    /// The last commit that they share.
    pub base: String,
    /// How many files each has changed since.
    pub changed_files: [usize; 2],
    /// The worst first.
    pub collisions: Vec<Collision>,
    /// The other files that both change, and not in the same way.
    pub shared_files: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Collision {
    /// What they collide on, as it is named and placed in the commit that they share.
    #[serde(flatten)]
    pub definition: Definition,
    #[serde(flatten)]
    pub cause: Cause,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Cause {
    /// Both change it. The changes are in the order of the revisions.
    SameDefinition { changes: [ChangeKind; 2] },
    /// One changes it, and the other writes uses of it, which are placed as that one has them.
    /// With no `change`, what changes is an import or an export on the way to it.
    NewUse { changed_by: String, change: Option<ChangeKind>, used_by: String, uses: Vec<Definition> },
    /// It is a hub. Each changes it, something in it or something that it uses.
    SameHub { dependents: usize, through: [Vec<String>; 2] },
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Definition {
    pub path: String,
    pub line: u32,
    /// For a file's own code, its path.
    pub qualified: String,
}

impl Collision {
    /// The lower, the worse.
    pub(crate) fn rank(&self) -> (u8, ChangeKind) {
        match &self.cause {
            Cause::SameDefinition { changes: [first, second] } => (0, *first.min(second)),
            Cause::NewUse { change, .. } => (1, change.unwrap_or(ChangeKind::Removed)),
            Cause::SameHub { .. } => (2, ChangeKind::Body),
        }
    }
}

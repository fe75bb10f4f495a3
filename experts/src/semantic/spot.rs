//! Where a chunk is in its file, and the hit that stands for it.

use quorum_graph::{File, Kind, Node};
use quorum_index::terms::Chunk;

use crate::Candidate;
use crate::structure::definition;

/// Where a chunk is in its file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spot {
    /// The line of its name, or its first.
    pub(super) line: u32,
    pub(super) is_definition: bool,
}

impl Spot {
    pub(super) fn of(file: File, chunk: Chunk) -> Spot {
        let line = chunk.definition.map(|index| file.definition(index).line());
        Spot { line: line.unwrap_or(chunk.line), is_definition: line.is_some() }
    }

    pub(super) fn definition(self, file: File) -> Option<Node> {
        // A Go method shares its line with the block that ties it to its type, and a constructor with its fields.
        let on_line = file.definitions().filter(|node| self.is_definition && node.line() == self.line);
        on_line.min_by_key(|node| matches!(node.kind(), Kind::Field | Kind::Extension))
    }

    pub(super) fn candidate(self, file: File) -> Candidate {
        match self.definition(file) {
            Some(node) => definition(node),
            // What no definition holds is spread over the file.
            None if file.definitions().next().is_some() => definition(file.node()),
            None => Candidate { is_passage: true, ..Candidate::at(file.path(), self.line) },
        }
    }
}

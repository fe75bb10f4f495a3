//! The graph as a store sees it: its segments, and how they are put together.

use quorum_segments::{Segment, Shelf};

use super::Graph;
use crate::stored::{Findings, GraphPlan, Key, Numbering, Tables};

/// An edge has 30 bits for a key, and one update may add many.
const MAX_KEY: u32 = 1 << 29;
/// Each file that is edited breaks about twenty runs, so this is reached when a tenth of them have been.
const RUNS_FOR_A_FILE: usize = 2;
const SPARE_RUNS: usize = 1_000;

impl Graph {
    /// None if a segment is gone or damaged.
    ///
    /// # Safety
    /// The plan must be one that [`Graph::plan`] gave in this build.
    pub unsafe fn open(plan: GraphPlan, shelf: &dyn Shelf) -> Option<Graph> {
        let GraphPlan { tables, keys, next_key, findings } = plan;
        // SAFETY: the caller's promise.
        let tables = unsafe { Tables::open(tables, shelf) }?;
        Some(Graph { findings, ..Graph::new(tables, Numbering::new(keys, next_key)) })
    }

    /// What it takes to open it again.
    pub fn plan(&self) -> GraphPlan {
        GraphPlan {
            tables: self.tables.plans(),
            keys: self.numbering.keys.clone(),
            next_key: self.numbering.next_key,
            findings: self.findings.clone(),
        }
    }

    /// All that it is read from.
    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.tables.segments()
    }

    /// For each file, how many things its resolution looked at.
    pub fn read_counts(&self) -> Vec<usize> {
        let files: Vec<u32> = (0..self.tables.reads.end()).collect();
        self.tables.reads.records(&files).iter().map(|keys| keys.as_ref().map_or(0, Vec::len)).collect()
    }

    /// The same graph, with those segments merged that are due.
    pub fn merged(&self, shelf: &dyn Shelf) -> Graph {
        self.with_tables(self.tables.merged(shelf))
    }

    /// Whether so much has been edited that its plan is no longer small.
    pub fn is_fragmented(&self) -> bool {
        let runs = self.tables.run_count() + self.numbering.keys.all().len();
        runs > RUNS_FOR_A_FILE * self.files().len() + SPARE_RUNS || self.numbering.next_key > MAX_KEY
    }

    /// The same graph, stored as if it had been built at once. Nothing is resolved again.
    pub fn compacted(&self, shelf: &dyn Shelf) -> Graph {
        let rekey = |key: Key| self.numbering.id(key).map(|id| Key(id.0));
        let mut package_entries: Vec<Key> =
            self.findings.package_entries.iter().filter_map(|&key| rekey(key)).collect();
        package_entries.sort_unstable();
        let graph = Graph::new(self.tables.compacted(shelf, &rekey), Numbering::plain(self.node_count() as u32));
        Graph { findings: Findings { package_entries, ..self.findings.clone() }, ..graph }
    }
}

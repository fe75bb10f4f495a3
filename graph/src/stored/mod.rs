//! The graph's tables, each with a record for every file, and the form of those records in a segment.
//!
//! Records name nodes by [`Key`], so a record stays right when other files change.

mod edges;
mod joints;
mod numbering;
mod outlines;
mod packed;
mod remarks;

use quorum_segments::{Keys, Layer, Plain, Plan, Runs, Segment, Shelf, Table};
use rkyv::{Archive, Deserialize, Serialize};

use crate::wiring::Interests;
pub(crate) use edges::{ArchivedEdges, Edges, Side, Uses};
pub(crate) use joints::{ArchivedStoredLink, Joints, StoredEntry, StoredLink};
pub(crate) use numbering::{Key, Numbering};
pub(crate) use outlines::{ArchivedFileRecord, ArchivedOutlines, Details, Flag, Outline, Outlines, name_key};
pub(crate) use remarks::{ArchivedRemarks, Remarks, StoredImport};

/// Each table follows from those before it.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub(crate) outlines: Table<Outlines>,
    /// The names that a file offers to those that don't name it.
    pub(crate) offers: Table<Keys>,
    /// The resolver's edges.
    pub(crate) resolved: Table<Edges>,
    pub(crate) remarks: Table<Plain<Remarks>>,
    /// What the resolver looked at.
    pub(crate) reads: Table<Keys>,
    /// The edges of what fills an interface or a field without saying so.
    pub(crate) fitted: Table<Edges>,
    /// The edges that rest on a name alone.
    pub(crate) guessed: Table<Edges>,
    /// The names that were looked up for those.
    pub(crate) guessed_names: Table<Keys>,
    /// The linker's edges.
    pub(crate) linked: Table<Edges>,
    pub(crate) joints: Table<Plain<Joints>>,
}

/// Does the same to each table, in the order of [`GraphPlan::tables`].
macro_rules! each_table {
    ($make:ident) => {
        $make!(outlines, offers, resolved, remarks, reads, fitted, guessed, guessed_names, linked, joints)
    };
}

/// What a manifest must say of a graph.
#[derive(Archive, Serialize, Deserialize)]
pub struct GraphPlan {
    pub(crate) tables: Vec<Plan>,
    pub(crate) keys: Runs,
    pub(crate) next_key: u32,
    pub(crate) findings: Findings,
}

/// What holds for the whole graph, and belongs to no one file.
#[derive(Archive, Serialize, Deserialize, Clone, Default)]
pub(crate) struct Findings {
    /// See [`Program::layout_digest`](crate::Program::layout_digest).
    pub(crate) layout_digest: u64,
    /// The nodes of the files that manifests offer to other packages. Sorted.
    pub(crate) package_entries: Vec<Key>,
    pub(crate) interests: Interests,
}

impl Tables {
    /// # Safety
    /// The plans must be those that [`Tables::plans`] gave in this build.
    pub(crate) unsafe fn open(plans: Vec<Plan>, shelf: &dyn Shelf) -> Option<Tables> {
        let mut plans = plans.into_iter();
        macro_rules! open {
            // SAFETY: they are read in the order in which they were written.
            ($($table:ident),*) => { unsafe { Tables { $($table: Table::open(plans.next()?, shelf)?),* } } };
        }
        Some(each_table!(open))
    }

    pub(crate) fn plans(&self) -> Vec<Plan> {
        macro_rules! plans {
            ($($table:ident),*) => { vec![$(self.$table.plan()),*] };
        }
        each_table!(plans)
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &Segment> {
        macro_rules! segments {
            ($($table:ident),*) => { [$(self.$table.segments()),*] };
        }
        each_table!(segments).into_iter().flatten()
    }

    pub(crate) fn run_count(&self) -> usize {
        macro_rules! counts {
            ($($table:ident),*) => { [$(self.$table.runs().all().len()),*] };
        }
        each_table!(counts).into_iter().sum()
    }

    /// See [`Table::rearranged`].
    pub(crate) fn rearranged(&self, origins: &Runs) -> Tables {
        macro_rules! rearranged {
            ($($table:ident),*) => { Tables { $($table: self.$table.rearranged(origins)),* } };
        }
        each_table!(rearranged)
    }

    /// See [`Table::merged`].
    pub(crate) fn merged(&self, shelf: &dyn Shelf) -> Tables {
        macro_rules! merged {
            ($($table:ident),*) => { Tables { $($table: self.$table.merged(shelf)),* } };
        }
        each_table!(merged)
    }

    /// With every record written anew, and each key replaced.
    pub(crate) fn compacted(&self, shelf: &dyn Shelf, rekey: &dyn Fn(Key) -> Option<Key>) -> Tables {
        fn copied<L: Layer>(table: &Table<L>, shelf: &dyn Shelf) -> Table<L> {
            table.compacted(shelf, |record| record)
        }
        let edges = |table: &Table<Edges>| table.compacted(shelf, |uses| uses.rekeyed(rekey));
        Tables {
            outlines: copied(&self.outlines, shelf),
            offers: copied(&self.offers, shelf),
            resolved: edges(&self.resolved),
            remarks: self.remarks.compacted(shelf, |remarks| remarks.rekeyed(rekey)),
            reads: copied(&self.reads, shelf),
            fitted: edges(&self.fitted),
            guessed: edges(&self.guessed),
            guessed_names: copied(&self.guessed_names, shelf),
            linked: edges(&self.linked),
            joints: self.joints.compacted(shelf, |joints| joints.rekeyed(rekey)),
        }
    }
}

//! Tables that are kept in immutable segments, so that changing one record writes one record.
//!
//! A [`Table`] is a sequence of records, such as one for each file. It is a list of segments, and [`Runs`] that say which
//! record of which segment stands at each position. A [`Writer`] makes the next table from the last: it keeps ranges of
//! it, and puts what is new into new segments. Nothing here touches the disk; a [`Shelf`] does.

mod in_order;
mod inverted;
mod keys;
mod layer;
mod runs;
mod segment;
mod table;
mod writer;

pub use in_order::in_order;
pub use inverted::{ArchivedInverted, Inverted};
pub use keys::Keys;
pub use layer::{Layer, Plain, Sink, Weigh, native};
pub use runs::{Places, Run, Runs};
pub use segment::{Bytes, Fill, Memory, Segment, Shelf};
pub use table::{Live, Plan, Table};
pub use writer::Writer;

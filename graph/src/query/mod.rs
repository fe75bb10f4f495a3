//! Questions about a graph: what a name means, how one thing reaches another, what depends on what.

mod hierarchy;
mod hubs;
mod impact;
mod lookup;
mod route;
mod steps;

pub use hierarchy::{Subtype, overridden, overriders, subtypes};
pub use hubs::{Hub, HubMeasure, hubs};
pub use impact::{Affected, Call, callers, impact};
pub use lookup::{Match, Reading, look_up};
pub use route::{Hop, Reach, Route, reach, route};
pub use steps::Via;

/// Says whether the caller has given up, so that a long search can stop.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

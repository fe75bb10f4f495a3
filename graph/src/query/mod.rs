//! Questions about a graph: what a name means, how one thing reaches another, what depends on what.

mod chain;
mod communities;
mod coverage;
mod cycles;
mod dead_code;
mod entries;
mod estimate;
mod exposure;
mod flow;
mod hierarchy;
mod hubs;
mod impact;
mod likeness;
mod lookup;
mod route;
mod search;
mod selection;
mod standing;
mod steps;

pub use chain::chain_among;
pub use communities::{Community, communities};
pub use coverage::{is_test_case, is_test_class, tested};
pub use cycles::{Cycle, cycles};
pub use dead_code::{is_entry_point, unimported_files, unused, unused_exports};
pub use entries::{BrokenFlow, broken_flows, routes_ending_in};
pub use exposure::published_at;
pub use flow::{Flow, FlowStep, flow};
pub use hierarchy::{Signatures, Subtype, overridden, overriders, subtypes};
pub use hubs::{Hub, HubMeasure, fan_out, hubs};
pub use impact::{Affected, Call, beyond, callers, impact};
pub use likeness::fitting;
pub use lookup::{Match, Reading, look_up};
pub use route::{Hop, Reach, Route, reach, routes};
pub use selection::tests_reaching;
pub use standing::{Standing, standings};
pub use steps::Via;

/// Says whether the caller has given up, so that a long search can stop.
pub type Cancelled<'a> = &'a (dyn Fn() -> bool + Sync);

//! How likely each place is to be a part of the trace.
//!
//! A walk starts at a place, goes up to what leads there, and down to what follows. The odds of each start and of each
//! step are linear in their signals. `bench/fit_trace.py` fits the weights, and has the same walk.

use super::region::Region;
use super::steps::Way;

const START_WEIGHTS: &str = include_str!("weights/start.json");
const UP_WEIGHTS: &str = include_str!("weights/up.json");
const DOWN_WEIGHTS: &str = include_str!("weights/down.json");
const STEPS: usize = 7;
/// The graph may lack a step, so a trace may need more starts than one.
const STARTS: f32 = 2.0;
/// What is left of a walk that went up, when it turns down another branch.
const TURN: f32 = 0.3;

/// How often each place is expected to be visited.
pub(super) fn visits(region: &Region) -> Vec<f32> {
    let places = region.place_signals();
    let scores = places.scores(START_WEIGHTS);
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
    let starts: Vec<f32> = scores.iter().map(|score| STARTS * (score - best).exp() / total).collect();

    let walk = |way: Way, weights: &str, mut here: Vec<f32>| {
        let of_steps = region.step_signals(way).scores(weights);
        let of_places = places.scores(weights);
        let mut visits = vec![0.0; here.len()];
        for _ in 0..STEPS {
            let mut next = vec![0.0_f32; here.len()];
            for (arc, of_step) in region.arcs.iter().zip(&of_steps) {
                let (near, far) = if way == Way::Down { (arc.from, arc.to) } else { (arc.to, arc.from) };
                next[far] += here[near] / (1.0 + (-of_step - of_places[far]).exp());
            }
            // Ways that meet again are still one trace.
            here = next.into_iter().map(f32::tanh).collect();
            for (sum, more) in visits.iter_mut().zip(&here) {
                *sum += more;
            }
        }
        visits
    };
    let above = walk(Way::Up, UP_WEIGHTS, starts.clone());
    let turning = starts.iter().zip(&above).map(|(start, above)| start + TURN * above).collect();
    let below = walk(Way::Down, DOWN_WEIGHTS, turning);
    (0..starts.len()).map(|at| starts[at] + above[at] + below[at]).collect()
}

//! Orders the suspects in two steps: which file, and which function in it. Each step has its own weights.

use super::Suspect;
use crate::semantic::signals::Signals;

const FILE_WEIGHTS: &str = include_str!("../weights/report-file.json");
const FUNCTION_WEIGHTS: &str = include_str!("../weights/report-function.json");
/// A change often takes in the function beside the one at fault, which so gets this share of that one's odds.
const ADJACENT: f32 = 0.15;

/// The likeliest first. A file's best suspect scores as its file does, and its others by how far they fall behind.
pub(super) fn of<'s>(suspects: &[Suspect<'s>], signals: &Signals) -> Vec<Suspect<'s>> {
    let mut in_source_order: Vec<usize> = (0..suspects.len()).collect();
    in_source_order.sort_by_key(|&at| (suspects[at].file, suspects[at].node.line()));
    let files: Vec<&[usize]> = in_source_order.chunk_by(|&a, &b| suspects[a].file == suspects[b].file).collect();
    let file_of = |at: usize| files.partition_point(|file| suspects[file[0]].file < suspects[at].file);
    let of_files = signals.of_groups(files.len(), file_of).scores(FILE_WEIGHTS);
    let odds: Vec<f32> = signals.scores(FUNCTION_WEIGHTS).into_iter().map(f32::exp).collect();

    let mut scored: Vec<(Suspect, f32)> = Vec::new();
    let mut shared = odds.clone();
    for (file, of_file) in files.iter().zip(of_files) {
        let functions: Vec<usize> = file.iter().copied().filter(|&at| suspects[at].node.kind().is_function()).collect();
        for pair in functions.windows(2) {
            shared[pair[0]] += ADJACENT * odds[pair[1]];
            shared[pair[1]] += ADJACENT * odds[pair[0]];
        }
        let best = file.iter().map(|&at| shared[at]).fold(f32::MIN_POSITIVE, f32::max);
        scored.extend(file.iter().map(|&at| (suspects[at], of_file + (shared[at] / best).ln())));
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored.into_iter().map(|(suspect, _)| suspect).collect()
}

//! Groups of files that depend on each other more than on the rest, by the Louvain method.
//!
//! Files are visited in the order of their paths and ties go to the first, so the result is always the same.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::Cancelled;
use crate::{File, FileId, Graph, places};

const MAX_PASSES: usize = 32;

/// A group of files.
pub struct Community<'g> {
    /// Made from its folders and files. No other community has the same.
    pub name: String,
    /// The most depended-on first.
    pub files: Vec<File<'g>>,
    /// The other communities that it uses, each by its index and with a count of edges, the most used first.
    pub uses: Vec<(usize, usize)>,
}

/// For each vertex, its neighbours and the weights to them. A loop holds the weight inside a merged vertex.
type Weights = Vec<BTreeMap<usize, f64>>;

/// The communities of the wanted files, the largest first. A file with no edge to another is in none.
pub fn communities<'g>(graph: &'g Graph, is_wanted: &dyn Fn(File) -> bool, cancelled: Cancelled) -> Vec<Community<'g>> {
    let wanted: Vec<bool> = graph.files().map(|file| file.is_code() && !file.is_test() && is_wanted(file)).collect();
    let mut counts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    // Read once and in order, a node's file is much cheaper than at the end of each edge.
    let file_of: Vec<u32> =
        graph.files().flat_map(|file| std::iter::repeat_n(file.id.0, 1 + file.definitions().count())).collect();
    let mut tally = vec![0; wanted.len()];
    let mut used = Vec::new();
    for (from, file) in graph.files().enumerate().filter(|&(from, _)| wanted[from]) {
        let targets = file.edges().filter(|edge| edge.is_trusted()).map(|edge| file_of[edge.to.0 as usize] as usize);
        for to in targets.filter(|&to| to != from && wanted[to]) {
            used.extend((tally[to] == 0).then_some(to));
            tally[to] += 1;
        }
        counts.extend(used.drain(..).map(|to| ((from, to), std::mem::take(&mut tally[to]))));
    }
    let mut importers = vec![0usize; wanted.len()];
    for &(_, to) in counts.keys() {
        importers[to] += 1;
    }
    let mut weights: Weights = vec![BTreeMap::new(); wanted.len()];
    for (&(from, to), &count) in &counts {
        // A hundred uses of a helper bind less than a hundred helpers, and what everything uses binds little at all.
        let weight = (count as f64 / importers[to] as f64).sqrt();
        for (a, b) in [(from, to), (to, from)] {
            *weights[a].entry(b).or_default() += weight;
        }
    }

    // Louvain can leave a community in pieces that no edge joins. Each piece is one of its own.
    let labels = louvain(weights, cancelled);
    let mut pieces = UnionFind::new(wanted.len());
    counts.keys().filter(|&&(from, to)| labels[from] == labels[to]).for_each(|&(from, to)| _ = pieces.union(from, to));
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..wanted.len()).for_each(|file| groups.entry(pieces.find(file)).or_default().push(file));
    let mut groups: Vec<Vec<usize>> = groups.into_values().filter(|files| files.len() > 1).collect();
    groups.sort_by_key(|files| (Reverse(files.len()), files[0]));

    let mut group_of = vec![None; wanted.len()];
    groups.iter().enumerate().for_each(|(group, files)| files.iter().for_each(|&file| group_of[file] = Some(group)));
    let mut uses: Vec<BTreeMap<usize, usize>> = vec![BTreeMap::new(); groups.len()];
    for (&(from, to), &count) in &counts {
        if let Some((from, to)) = group_of[from].zip(group_of[to]).filter(|(from, to)| from != to) {
            *uses[from].entry(to).or_default() += count;
        }
    }
    let community = |(mut files, uses): (Vec<usize>, BTreeMap<usize, usize>)| {
        files.sort_by_key(|&file| Reverse(importers[file]));
        let files: Vec<File> = files.into_iter().map(|file| graph.file(FileId(file as u32))).collect();
        let mut uses: Vec<_> = uses.into_iter().collect();
        uses.sort_by_key(|&(_, count)| Reverse(count));
        Community { name: name(&files), files, uses }
    };
    let mut communities: Vec<Community> = groups.into_iter().zip(uses).map(community).collect();
    for at in 0..communities.len() {
        if communities[..at].iter().any(|earlier| earlier.name == communities[at].name) {
            communities[at].name = communities[at].files[0].path().to_owned();
        }
    }
    communities
}

/// The community of each vertex.
fn louvain(mut weights: Weights, cancelled: Cancelled) -> Vec<usize> {
    let mut labels: Vec<usize> = (0..weights.len()).collect();
    while let Some(moved) = move_vertices(&weights, cancelled) {
        let mut merged: Weights = vec![BTreeMap::new(); weights.len()];
        for (vertex, neighbours) in weights.iter().enumerate() {
            for (&other, weight) in neighbours {
                *merged[moved[vertex]].entry(moved[other]).or_default() += weight;
            }
        }
        for label in &mut labels {
            *label = moved[*label];
        }
        weights = merged;
    }
    labels
}

/// Moves each vertex to the community that gains the most modularity by it. None if no vertex gains.
fn move_vertices(weights: &Weights, cancelled: Cancelled) -> Option<Vec<usize>> {
    let degrees: Vec<f64> = weights.iter().map(|neighbours| neighbours.values().sum()).collect();
    let whole = degrees.iter().sum::<f64>();
    let mut totals = degrees.clone();
    let mut labels: Vec<usize> = (0..weights.len()).collect();
    let mut passes = 0;
    while passes < MAX_PASSES && !cancelled() {
        let mut has_moved = false;
        for (vertex, neighbours) in weights.iter().enumerate().filter(|(_, neighbours)| !neighbours.is_empty()) {
            let own = labels[vertex];
            totals[own] -= degrees[vertex];
            let mut pull = BTreeMap::from([(own, 0.0)]);
            neighbours
                .iter()
                .filter(|&(&other, _)| other != vertex)
                .for_each(|(&other, weight)| *pull.entry(labels[other]).or_default() += weight);
            let gain = |label: usize| pull[&label] - totals[label] * degrees[vertex] / whole;
            labels[vertex] =
                pull.keys().fold(own, |best, &label| if gain(label) > gain(best) + 1e-9 { label } else { best });
            totals[labels[vertex]] += degrees[vertex];
            has_moved |= labels[vertex] != own;
        }
        if !has_moved {
            break;
        }
        passes += 1;
    }
    (passes > 0 && !cancelled()).then_some(labels)
}

/// The deepest folder that holds over half of the files, and the two files that are most depended on.
fn name(files: &[File]) -> String {
    let mut holding: BTreeMap<&str, usize> = BTreeMap::new();
    files
        .iter()
        .flat_map(|file| places::ancestors(file.path()))
        .for_each(|folder| *holding.entry(folder).or_default() += 1);
    let folder = holding
        .into_iter()
        .filter(|(_, count)| count * 2 > files.len())
        .map(|(folder, _)| folder)
        .max_by_key(|folder| folder.len());
    let folder = folder.unwrap_or_default();
    let inside = files.iter().filter_map(|file| crate::places::module_path(file.path()).strip_prefix(folder));
    let leaders: Vec<&str> =
        inside.map(|path| path.trim_start_matches('/')).filter(|path| !path.is_empty()).take(2).collect();
    format!("{} ({})", if folder.is_empty() { "." } else { folder }, leaders.join(", "))
}

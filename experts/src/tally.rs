//! Counting.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Each item with its count, the commonest first.
pub(crate) fn tally<'t>(items: impl Iterator<Item = &'t str>) -> Vec<(&'t str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

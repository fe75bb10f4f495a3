//! Weighted reciprocal rank fusion. It sees ranks and tiers, never an expert's own scores.

use std::collections::BTreeMap;

/// One expert's list, the best first. Each hit is in it once, with its tier if it is exact.
#[derive(Debug)]
pub(crate) struct Ballot<Key> {
    pub(crate) weight: f64,
    pub(crate) hits: Vec<(Key, Option<u32>)>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Fused<Key> {
    pub(crate) key: Key,
    pub(crate) score: f64,
    pub(crate) tier: Option<u32>,
    /// The ballots that hold it, each with its index there.
    pub(crate) votes: Vec<(usize, usize)>,
}

/// Orders hits by their best tier, those with none last, then by Σ weight / (k + rank), then by key.
pub(crate) fn fuse<Key: Ord + Clone>(ballots: &[Ballot<Key>], k: f64) -> Vec<Fused<Key>> {
    let mut by_key: BTreeMap<&Key, Fused<Key>> = BTreeMap::new();
    for (voter, ballot) in ballots.iter().enumerate() {
        for (index, (key, tier)) in ballot.hits.iter().enumerate() {
            let fused = by_key.entry(key).or_insert_with(|| Fused {
                key: key.clone(),
                score: 0.0,
                tier: None,
                votes: Vec::new(),
            });
            fused.score += ballot.weight / (k + (index + 1) as f64);
            fused.tier = fused.tier.into_iter().chain(*tier).min();
            fused.votes.push((voter, index));
        }
    }
    let mut fused: Vec<_> = by_key.into_values().collect();
    // The sort is stable, so ties keep the order of their keys.
    fused.sort_by(|a, b| (a.tier.is_none(), a.tier).cmp(&(b.tier.is_none(), b.tier)).then(b.score.total_cmp(&a.score)));
    fused
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn ballots() -> impl Strategy<Value = Vec<Ballot<u8>>> {
        let keys = proptest::sample::subsequence((0..30u8).collect::<Vec<_>>(), 0..20).prop_shuffle();
        let tiers = proptest::collection::vec(proptest::option::weighted(0.2, 0..4u32), 20);
        let ballot = (0.01..3.0, keys, tiers)
            .prop_map(|(weight, keys, tiers)| (weight, keys.into_iter().zip(tiers).collect::<Vec<_>>()));
        proptest::collection::vec(ballot, 0..5)
            .prop_map(|all| all.into_iter().map(|(weight, hits)| Ballot { weight, hits }).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_hit_has_the_sum_of_its_votes_and_its_best_tier(ballots in ballots(), k in 0.0..100.0) {
            let fused = fuse(&ballots, k);
            for key in 0..30 {
                let votes: Vec<_> = ballots.iter().filter_map(|ballot| {
                    let rank = ballot.hits.iter().position(|hit| hit.0 == key)?;
                    Some((ballot.weight / (k + rank as f64 + 1.0), ballot.hits[rank].1))
                }).collect();
                let found: Vec<_> = fused.iter().filter(|hit| hit.key == key).collect();
                prop_assert_eq!(found.len(), usize::from(!votes.is_empty()));
                for hit in found {
                    prop_assert!((hit.score - votes.iter().map(|vote| vote.0).sum::<f64>()).abs() < 1e-12);
                    prop_assert_eq!(hit.tier, votes.iter().filter_map(|vote| vote.1).min());
                    prop_assert!(hit.votes.iter().all(|&(voter, index)| ballots[voter].hits[index].0 == key));
                }
            }
        }

        #[test]
        fn hits_are_ordered_by_tier_then_score_then_key(ballots in ballots()) {
            for pair in fuse(&ballots, 60.0).windows(2) {
                let order = |hit: &Fused<u8>| (hit.tier.unwrap_or(u32::MAX), -hit.score, hit.key);
                prop_assert!(order(&pair[0]) < order(&pair[1]));
            }
        }
    }

    #[test]
    fn two_weak_votes_beat_one_strong_one_unless_it_is_exact() {
        let order = |tier| {
            let ballots = [
                Ballot { weight: 1.0, hits: vec![("strong", tier), ("weak", None)] },
                Ballot { weight: 1.0, hits: vec![("weak", None)] },
            ];
            fuse(&ballots, 60.0).into_iter().map(|hit| hit.key).collect::<Vec<_>>()
        };
        assert_eq!(order(None), ["weak", "strong"]);
        assert_eq!(order(Some(0)), ["strong", "weak"]);
    }
}

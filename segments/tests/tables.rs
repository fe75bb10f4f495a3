//! A table behaves as a list does, whatever its segments are.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quorum_segments::{ArchivedInverted, Inverted, Keys, Memory, Table, Writer, in_order};

fn config() -> ProptestConfig {
    ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() }
}

fn keys() -> impl Strategy<Value = Vec<u32>> {
    let key = prop_oneof![0..8u32, Just(u32::MAX), any::<u32>()];
    proptest::collection::btree_set(key, 0..6).prop_map(Vec::from_iter)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_inverted_table_gives_each_key_its_values(
        pairs in proptest::collection::btree_set((any::<u32>(), 0..1u32 << 12), 0..300),
        shift in 0..32u32,
    ) {
        let pairs: BTreeSet<(u32, u32)> = pairs.into_iter().map(|(key, value)| (key >> shift, value)).collect();
        let table = Inverted::of(pairs.iter().map(|&(key, value)| (key, value, value as u8)));
        let bytes = rkyv::to_bytes::<rkyv::rancor::Error>(&table).unwrap();
        let table = rkyv::access::<ArchivedInverted<u8>, rkyv::rancor::Error>(&bytes).unwrap();
        prop_assert_eq!(Vec::from_iter(table.pairs()), Vec::from_iter(pairs.iter().copied()));
        for key in pairs.iter().flat_map(|&(key, _)| [key, key ^ 1, !key]) {
            let found: Vec<_> = table.find(key).map(|at| (table.value(at), *table.payload(at))).collect();
            let expected: Vec<_> = pairs.iter().filter(|it| it.0 == key).map(|it| (it.1, it.1 as u8)).collect();
            prop_assert_eq!(found, expected);
            prop_assert_eq!(table.find_twins(key).len(), pairs.iter().filter(|it| it.0 | 1 == key | 1).count());
        }
    }

    #[test]
    fn splices_and_merges_keep_every_record(
        splices in proptest::collection::vec((0..40usize, 0..3usize, proptest::collection::vec(keys(), 0..4)), 60),
    ) {
        let (mut table, mut list) = (Table::<Keys>::default(), Vec::new());
        for (at, removed, added) in splices {
            let (start, end) = (at.min(list.len()), (at + removed).min(list.len()));
            let mut writer = Writer::new(&table, &Memory);
            writer.keep(0..start as u32);
            for record in &added {
                writer.add(record.clone());
            }
            writer.keep(end as u32..table.end());
            table = writer.finish().merged(&Memory);
            list.splice(start..end, added.into_iter().map(Some));

            prop_assert_eq!(&table.records(&Vec::from_iter(0..table.end())), &list);
            let holders = (0..).zip(&list).filter(|(_, keys)| keys.as_ref().unwrap().contains(&3)).map(|it| it.0);
            prop_assert_eq!(BTreeSet::from_iter(table.holders(3)), BTreeSet::from_iter(holders));
            prop_assert!(table.segments().len() <= 12);
        }
        let compacted = table.compacted(&Memory, |record| record);
        prop_assert!(compacted.runs().all().len() <= 1);
        prop_assert_eq!(compacted.records(&Vec::from_iter(0..table.end())), list);
    }
}

#[test]
fn results_are_taken_in_order() {
    let mut taken = Vec::new();
    in_order(5_000, |index| index * 2, |index, result| taken.push((index, result)));
    assert_eq!(taken, Vec::from_iter((0..5_000).map(|index| (index, index * 2))));
}

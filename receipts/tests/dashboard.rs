//! The arithmetic of the dashboard, on a real file.

use quorum_receipts::{ExpertCall, Receipt, Receipts, TopHit, Vote};

#[test]
fn percentiles_and_shares_leave_gated_calls_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut receipts = Receipts::open(&folder.path().join("receipts.db")).unwrap();
    for run in 1..=40u32 {
        let status = match run {
            1..=18 => "ok",
            19 => "error",
            20 => "timeout",
            _ => "gated",
        };
        let call = ExpertCall {
            expert: "grep".into(),
            status: status.into(),
            latency_ms: f64::from(run),
            ..ExpertCall::default()
        };
        let votes = (run <= 10).then(|| Vote { expert: "grep".into(), rank: 1 }).into_iter().collect();
        let class = if run <= 30 { "identifier" } else { "docs" }.into();
        let receipt = Receipt {
            id: format!("{run:02}"),
            class,
            experts: vec![call],
            top_hits: vec![TopHit { votes, ..TopHit::default() }],
            ..Receipt::default()
        };
        receipts.write(&receipt).unwrap();
        assert_eq!(Receipt { at: String::new(), ..receipts.find(&receipt.id).unwrap() }, receipt);
    }
    let dashboard = receipts.dashboard(&Default::default()).unwrap();
    let grep = &dashboard.experts[0];
    assert_eq!(
        (grep.calls, grep.p50_ms, grep.p95_ms, grep.errors, grep.timeouts, grep.top_hit_share),
        (20, 10.0, 19.0, 1, 1, 0.25)
    );
    assert_eq!(
        dashboard.classes.iter().map(|class| (&*class.class, class.share)).collect::<Vec<_>>(),
        [("identifier", 0.75), ("docs", 0.25)]
    );
}

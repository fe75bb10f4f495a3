//! The arithmetic of the dashboard, on a real file.

use quorum_receipts::{ExpertCall, Receipt, Receipts, Selection, TopHit, Vote};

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

#[test]
fn days_start_by_the_reader_s_clock_on_both_sides_of_its_change() {
    let folder = tempfile::tempdir().unwrap();
    let mut receipts = Receipts::open(&folder.path().join("receipts.db")).unwrap();
    for at in ["2025-03-01T07:30:00.000Z", "2025-03-20T07:30:00.000Z"] {
        receipts.write(&Receipt { id: at.into(), at: at.into(), ..Receipt::default() }).unwrap();
    }
    let los_angeles = vec![(0, -480), (1_741_514_400, -420)];
    let dashboard = receipts.dashboard(&Selection { utc_offsets: los_angeles, ..Selection::default() }).unwrap();
    let days: Vec<&str> = dashboard.periods.iter().map(|period| &period.start[..10]).collect();
    assert_eq!(days, ["2025-02-28", "2025-03-20"]);
    assert_eq!(dashboard.recent[0].at, "2025-03-20T07:30:00.000Z");
}

#[test]
fn an_abandoned_dashboard_stops() {
    let folder = tempfile::tempdir().unwrap();
    let mut receipts = Receipts::open(&folder.path().join("receipts.db")).unwrap();
    for run in 0..200 {
        receipts.write(&Receipt { id: run.to_string(), ..Receipt::default() }).unwrap();
    }
    receipts.stop_when(|| true).unwrap();
    let error = receipts.dashboard(&Selection::default()).unwrap_err();
    assert!(error.to_string().contains("interrupted"), "{error}");
}

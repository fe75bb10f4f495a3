//! Experts from outside the crate, plugged in through the public library alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use quorum_search::{
    Answer, CancellationToken, Candidate, Config, Error, Expert, ExpertError, ExpertStatus, Home, Query, Reply,
    Request, Router, Vendors, async_trait,
};
use serde_json::{Value, json};
use tokio::sync::{Barrier, Notify};

use crate::support::Project;

/// What the scripted experts of one test share.
struct Stage {
    prepared: AtomicUsize,
    both_called: Barrier,
    called: Notify,
    saw_cancellation: Notify,
}

struct Scripted {
    part: String,
    stage: Arc<Stage>,
}

#[async_trait]
impl Expert for Scripted {
    async fn prepare(&self) -> Result<(), ExpertError> {
        self.stage.prepared.fetch_add(1, Ordering::SeqCst);
        match &*self.part {
            "starts slowly" => tokio::time::sleep(Duration::from_millis(600)).await,
            "never starts" => std::future::pending().await,
            _ => {}
        }
        Ok(())
    }

    async fn call(&self, _: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        match &*self.part {
            "panics" => panic!("a bug in the vendor"),
            "meets the other" => _ = self.stage.both_called.wait().await,
            "works for ever" => {
                let stage = Arc::clone(&self.stage);
                tokio::spawn(async move {
                    stage.called.notify_one();
                    cancel.cancelled().await;
                    stage.saw_cancellation.notify_one();
                });
                std::future::pending().await
            }
            _ => {}
        }
        Ok(Reply::new(vec![Candidate::at("README.md", 1)]))
    }
}

fn router(project: &Project, experts: Value) -> (Router, Arc<Stage>) {
    let stage = Arc::new(Stage {
        prepared: AtomicUsize::new(0),
        both_called: Barrier::new(2),
        called: Notify::new(),
        saw_cancellation: Notify::new(),
    });
    let shared = Arc::clone(&stage);
    let vendors = Vendors::default().with("scripted", move |options| {
        Ok(Scripted {
            part: options.parse::<Value>()?["part"].as_str().unwrap().to_owned(),
            stage: Arc::clone(&shared),
        })
    });
    let config = Config::default().with_json(&json!({"experts": experts}).to_string()).unwrap();
    (Router::new(&project.repo, &config, &vendors, &Home::at(&project.home)).unwrap(), stage)
}

fn playing(part: &str, deadline_ms: u32) -> Value {
    json!({"vendor": "scripted", "deadline_ms": deadline_ms, "options": {"part": part}})
}

async fn ask(router: &Router) -> Answer {
    router.search(Query::new("total_owed"), CancellationToken::new()).await.unwrap()
}

fn status(answer: &Answer, id: &str) -> ExpertStatus {
    answer.receipt.experts.iter().find(|expert| expert.id == id).unwrap().status
}

#[tokio::test]
async fn experts_run_at_the_same_time() {
    let project = Project::fixture("lending");
    let (router, _) = router(
        &project,
        json!({"grep": playing("meets the other", 30_000), "symbol": playing("meets the other", 30_000)}),
    );
    assert_eq!(ask(&router).await.hits[0].experts, ["grep", "symbol"]);
}

#[tokio::test]
async fn a_panic_costs_only_that_experts_hits() {
    let project = Project::fixture("lending");
    let (router, _) = router(&project, json!({"grep": playing("panics", 30_000)}));
    for _ in 0..2 {
        let answer = ask(&router).await;
        assert_eq!(
            (answer.hits[0].name.as_deref(), status(&answer, "grep")),
            (Some("total_owed"), ExpertStatus::Error)
        );
    }
    assert_eq!(
        project.sql("SELECT DISTINCT error_class, error FROM expert_calls WHERE expert = 'grep'"),
        json!([{"error_class": "panic", "error": "panicked: a bug in the vendor"}])
    );
}

#[tokio::test]
async fn at_the_deadline_the_token_fires() {
    let project = Project::fixture("lending");
    let (router, stage) = router(&project, json!({"grep": playing("works for ever", 20)}));
    let answer = ask(&router).await;
    assert_eq!((status(&answer, "grep"), status(&answer, "symbol")), (ExpertStatus::Timeout, ExpertStatus::Ok));
    stage.saw_cancellation.notified().await;
}

#[tokio::test]
async fn the_callers_cancellation_reaches_the_expert() {
    let project = Project::fixture("lending");
    let ((router, stage), cancel) =
        (router(&project, json!({"grep": playing("works for ever", 600_000)})), CancellationToken::new());
    let give_up = async {
        stage.called.notified().await;
        cancel.cancel();
    };
    let (outcome, ()) = tokio::join!(router.search(Query::new("total_owed"), cancel.clone()), give_up);
    assert!(matches!(outcome, Err(Error::Cancelled)));
    stage.saw_cancellation.notified().await;
}

#[tokio::test]
async fn preparing_happens_once_and_outside_the_deadline() {
    let project = Project::fixture("lending");
    let (router, stage) =
        router(&project, json!({"grep": playing("starts slowly", 400), "graph": playing("is gated", 400)}));
    for _ in 0..2 {
        assert_eq!(status(&ask(&router).await, "grep"), ExpertStatus::Ok);
    }
    assert_eq!(stage.prepared.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn preparing_has_a_limit_of_its_own() {
    let project = Project::fixture("lending");
    let (router, _) = router(
        &project,
        json!({"grep": {"vendor": "scripted", "startup_ms": 20, "options": {"part": "never starts"}}}),
    );
    assert!(ask(&router).await.warnings[0].contains("did not start within 20 ms"));
}

//! `quorum-signals CACHE`: reads `{"repo", "question", "is_report", "is_trace"}` lines, and writes for each its candidates
//! and their signals. `bench/fit_ranking.py` and `bench/fit_trace.py` run it.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use quorum_classifier::Question;
use quorum_experts::{Context, fitting, request};
use quorum_graph::Node;
use quorum_index::{Repository, Settings};
use serde_json::{Map, Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let cache = std::env::args().nth(1).ok_or("give a folder for the indexes")?;
    for line in std::io::stdin().lines() {
        let asked: Value = serde_json::from_str(&line?)?;
        let repo = asked["repo"].as_str().ok_or("a line has no `repo`")?;
        let text = asked["question"].as_str().ok_or("a line has no `question`")?;
        let repository = Arc::new(Repository::open(Path::new(repo), Path::new(&cache), Settings::default())?);
        let index = repository.refresh(&|_, _| {})?.snapshot;

        let question = Question::new(text);
        let reading = match (asked["is_report"] == true, asked["is_trace"] == true) {
            (true, _) => question.as_report(1.0),
            (_, true) => question.as_trace(),
            _ => question.as_concept(),
        };
        let request = request(text, &reading, 1, Context { repository, index: Some(Arc::clone(&index)), scope: None });
        let found = if asked["is_trace"] == true {
            fitting::trace_signals(&index, &request).map_or(Value::Null, |trace| {
                let [up, down] = trace.of_steps.each_ref().map(columns);
                let candidates = candidates(&trace.nodes);
                let signals = columns(&trace.of_places);
                json!({"candidates": candidates, "signals": signals, "steps": trace.steps, "up": up, "down": down})
            })
        } else {
            let (nodes, signals) = fitting::signals(&index, &request);
            json!({"candidates": candidates(&nodes), "signals": columns(&signals)})
        };
        println!("{found}");
    }
    Ok(())
}

fn candidates(nodes: &[Node]) -> Vec<Value> {
    let candidate = |node: &Node| json!({"path": node.path(), "name": node.qualified(), "start": node.start_line(), "end": node.end_line(), "is_file": node.is_file()});
    nodes.iter().map(candidate).collect()
}

fn columns(signals: &fitting::Signals) -> Map<String, Value> {
    signals.columns.iter().map(|(name, values)| ((*name).to_owned(), json!(values))).collect()
}

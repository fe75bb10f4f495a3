//! `quorum classify`.

use std::io::{BufRead, BufReader, Read, Write};

use quorum_classifier::{LookUp, Question};
use quorum_index::Snapshot;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Error;
use crate::router::{MAX_QUESTION_BYTES, Names};

/// Room for the longest question with every character escaped, and for other fields.
const MAX_LINE_BYTES: u64 = 2 << 20;

#[derive(Deserialize)]
#[serde(expecting = r#"an object such as {"question": "who calls charge"}"#)]
struct Line {
    question: String,
}

/// Answers each line as it comes, so that a program can keep the pipe open.
pub(super) fn run(index: Option<&Snapshot>) -> Result<(), Error> {
    let mut input = BufReader::new(super::question::stdin());
    let mut fault = None;
    super::output::write(|out| {
        for number in 1.. {
            let mut text = String::new();
            if (&mut input).take(MAX_LINE_BYTES).read_line(&mut text)? == 0 {
                break;
            }
            match parse(&text) {
                Ok(None) => {}
                Ok(Some(question)) => {
                    writeln!(out, "{}", reading(&question, index))?;
                    out.flush()?;
                }
                Err(cause) => {
                    fault = Some(Error::Usage(format!(
                        r#"stdin, line {number}: {cause}. Each line is JSON such as {{"question": "who calls charge"}}."#
                    )));
                    break;
                }
            }
        }
        Ok(())
    })?;
    fault.map_or(Ok(()), Err)
}

fn reading(question: &str, index: Option<&Snapshot>) -> Value {
    let names = index.map(|index| Names(index.graph()));
    let best = Question::new(question).readings(names.as_ref().map(|names| names as &dyn LookUp)).swap_remove(0);
    json!({
        "question": question,
        "class": best.class,
        "confidence": best.rounded_confidence(),
        "relation": best.sub_query.relation,
        "subjects": best.sub_query.names,
        "reason": best.reason,
        "sub_query": best.sub_query,
    })
}

/// None for a blank line.
fn parse(text: &str) -> Result<Option<String>, String> {
    let too_long = || format!("the question is over the limit of {} KB", MAX_QUESTION_BYTES >> 10);
    match serde_json::from_str::<Line>(text) {
        _ if text.trim().is_empty() => Ok(None),
        Ok(line) if line.question.len() > MAX_QUESTION_BYTES => Err(too_long()),
        Ok(line) => Ok(Some(line.question)),
        Err(_) if text.len() as u64 == MAX_LINE_BYTES => Err(too_long()),
        Err(error) => Err(error.to_string().replace(" at line 1 column ", " at column ")),
    }
}

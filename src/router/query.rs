//! A question, with how it is to be answered.

use std::time::Duration;

use quorum_classifier::{Classification, LookUp, Question};
use quorum_index::Snapshot;

use super::Names;
use crate::{Class, Error, Relation, SubQuery};

/// Room for a bug report with its logs.
pub(crate) const MAX_QUESTION_BYTES: usize = 256 << 10;
/// A ranking is read from the top, and has no natural end.
const RANKED_LIMIT: usize = 10;
/// A list is wanted whole.
const LISTED_LIMIT: usize = 100;

/// A question, with how it is to be answered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// In words, or a name, a regex, a path, a pasted error or a whole bug report.
    pub question: String,
    /// Overrides the classifier.
    pub class: Option<Class>,
    /// The only slots to call, at weight 1 where the gate gives none.
    pub experts: Option<Vec<String>>,
    /// A glob or a folder that hits must be in.
    pub scope: Option<String>,
    /// The most hits to give. The default is 10 for a ranking and 100 for a list.
    pub limit: Option<usize>,
    /// Overrides the classifier's reading.
    pub(crate) sub_query: Option<SubQuery>,
    /// A slot that is called even if the gate leaves it out.
    pub(crate) also: Option<String>,
    pub(crate) door: Door,
    /// What the MCP client that asks calls itself.
    pub(crate) client: Option<String>,
    /// The bakeoff and the arm that it is a replay for.
    pub(crate) replay: Option<(String, String)>,
}

/// Where a question came in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Door {
    Cli,
    Mcp,
    Web,
    Library,
    Bakeoff,
    Doctor,
}

impl Door {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Door::Cli => "cli",
            Door::Mcp => "mcp",
            Door::Web => "web",
            Door::Library => "library",
            Door::Bakeoff => "bakeoff",
            Door::Doctor => "doctor",
        }
    }

    /// When it stops waiting for the index and for experts to start. An agent is better served by a partial answer.
    pub(crate) fn give_up(self) -> Option<tokio::time::Instant> {
        (self == Door::Mcp).then(|| tokio::time::Instant::now() + Duration::from_secs(2))
    }
}

impl Query {
    /// A question, to be answered in the default way.
    pub fn new(question: impl Into<String>) -> Query {
        Query {
            question: question.into(),
            class: None,
            experts: None,
            scope: None,
            limit: None,
            sub_query: None,
            also: None,
            door: Door::Library,
            client: None,
            replay: None,
        }
    }

    /// A log that was copied from a terminal may still have its colour codes.
    pub(super) fn without_colours(mut self) -> Query {
        if self.question.contains("\u{1b}[") && self.question.len() <= MAX_QUESTION_BYTES {
            self.question = anstream::adapter::strip_str(&self.question).to_string();
        }
        self
    }

    /// The question as it is recorded, which is all of any that is answered.
    pub(super) fn clipped(&self) -> &str {
        &self.question[..self.question.floor_char_boundary(MAX_QUESTION_BYTES)]
    }

    /// The best way to read its question, and any others.
    pub(super) fn readings(
        &self,
        question: &Question,
        index: Option<&Snapshot>,
    ) -> (Classification, Vec<Classification>) {
        let names = index.map(|index| Names(index.graph()));
        let names = names.as_ref().map(|names| names as &dyn LookUp);
        match (self.class, &self.sub_query) {
            (Some(class), Some(given)) => {
                (Classification::certain(class, "given by the command", given.clone()), Vec::new())
            }
            (Some(class), None) => (question.reading_as(class, names), Vec::new()),
            (None, _) => {
                let mut others = question.readings(names);
                (others.remove(0), others)
            }
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let is_blank = |text: &String| text.trim().is_empty();
        let fault = if is_blank(&self.question) || self.sub_query.iter().flat_map(|given| &given.names).any(is_blank) {
            "the question is empty. Ask for a name, or something like \"how does A reach B\".".to_owned()
        } else if self.question.len() > MAX_QUESTION_BYTES {
            format!(
                "the question is over the limit of {} KB. Keep the part that names code, or the last lines of an error.",
                MAX_QUESTION_BYTES >> 10
            )
        } else if self.limit == Some(0) {
            "the limit must be at least 1.".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Usage(fault))
    }

    pub(super) fn limit(&self, read: &Classification) -> usize {
        let is_ranking = matches!(
            read.sub_query.relation,
            Relation::Topic
                | Relation::History
                | Relation::FileHubs
                | Relation::SymbolHubs
                | Relation::CallHubs
                | Relation::FanOut
                | Relation::UntestedHubs
                | Relation::Overview
        );
        self.limit.or(read.sub_query.count).unwrap_or(if is_ranking { RANKED_LIMIT } else { LISTED_LIMIT })
    }
}

//! What an agent should know before it starts a task. The task's class decides how much that is.

use quorum_classifier::{Classification, Question};
use quorum_experts::Context;
use quorum_experts::notes::{Location, Notebook, share_of_words, share_of_words_in};
use serde::Serialize;

use crate::render::wording::brief::{self as wording, Memo};
use crate::router::{Door, MAX_QUESTION_BYTES};
use crate::{Class, Error, Relation, Router, SubQuery};

#[derive(Serialize)]
pub(crate) struct Brief {
    /// None without a task.
    class: Option<Class>,
    size: Size,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Size {
    Broad,
    LookUp,
    Line,
}

impl Size {
    fn for_class(class: Class) -> Size {
        match class {
            Class::Conceptual | Class::ArchitectureShape => Size::Broad,
            Class::TypedSymbol | Class::Identifier | Class::PathQuery | Class::BlastRadius => Size::LookUp,
            _ => Size::Line,
        }
    }
}

impl Router {
    /// Only a broad brief needs the index.
    pub(crate) async fn brief(&self, task: &str) -> Result<Brief, Error> {
        if task.len() > MAX_QUESTION_BYTES {
            let limit = MAX_QUESTION_BYTES >> 10;
            return Err(Error::Usage(format!("the task is over the limit of {limit} KB. Give its first lines.")));
        }
        let question = Question::new(task);
        let class = (!task.trim().is_empty()).then(|| question.class());
        let size = match class {
            Some(class) if !quorum_classifier::is_order_to_build(task) => Size::for_class(class),
            _ => Size::Broad,
        };
        let text = match size {
            Size::Broad => self.broad_brief(&question.as_concept().sub_query.about).await?,
            Size::LookUp => wording::LOOK_UP.to_owned(),
            Size::Line => wording::LINE.to_owned(),
        };
        Ok(Brief { class, size, text })
    }

    async fn broad_brief(&self, words: &[String]) -> Result<String, Error> {
        let index = self.index_for(Door::Cli).await?;
        let reading = Classification::certain(Class::ArchitectureShape, "", SubQuery::new(Relation::Overview));
        let context = Context { repository: self.index.repository.clone(), index: Some(index.clone()), scope: None };
        let briefing = quorum_experts::briefing(&quorum_experts::request("", &reading, 1, context))?;
        let notebook = self.notebook(&index);
        let work = open_work(&notebook, words).await?;
        let notes = notes(&notebook, words).await?;
        Ok(wording::broad(&briefing, &work, &notes))
    }
}

/// Those with more of the task's words first, and then the newer.
async fn open_work(notebook: &Notebook<'_>, words: &[String]) -> Result<Vec<Memo>, Error> {
    let mut memos = Vec::new();
    for placed in notebook.work(|item| item.is_open()).await?.iter().rev() {
        let item = &placed.item;
        let text = format!("{} [{}, {}]", item.title, item.kind.as_str(), item.status());
        let share = share_of_words_in([&item.title], &item.anchors, words);
        memos.push((share, Memo { id: item.id.clone(), text, on: names(&placed.locations) }));
    }
    Ok(best_first(memos))
}

/// In the same order.
async fn notes(notebook: &Notebook<'_>, words: &[String]) -> Result<Vec<Memo>, Error> {
    let mut memos = Vec::new();
    for placed in notebook.notes(|_| true).await?.iter().rev() {
        let memo = Memo { id: placed.note.id.clone(), text: placed.note.text.clone(), on: names(&placed.locations) };
        memos.push((share_of_words(&placed.note, words), memo));
    }
    Ok(best_first(memos))
}

fn names(locations: &[Location]) -> Vec<String> {
    locations.iter().filter_map(|location| location.node).map(|node| node.qualified()).collect()
}

fn best_first(mut memos: Vec<(f64, Memo)>) -> Vec<Memo> {
    memos.sort_by(|a, b| b.0.total_cmp(&a.0));
    memos.into_iter().map(|(_, memo)| memo).collect()
}

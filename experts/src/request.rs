//! What an expert is asked.

use std::path::PathBuf;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};
use quorum_classifier::{Class, Classification, Relation, SubQuery};
use quorum_index::{Repository, Snapshot};
use serde::Serialize;

use crate::ExpertError;

/// One question, as an expert gets it. A `command` vendor reads the same fields as JSON.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Request {
    /// As it was asked.
    pub question: String,
    /// Its class.
    pub class: Class,
    /// What it asks for.
    pub sub_query: SubQuery,
    /// The absolute path of the repository's root.
    pub repo: PathBuf,
    /// The glob that hits must match, if any. The router drops those that don't.
    pub scope: Option<String>,
    /// How many hits the answer will hold at most.
    pub limit: usize,
    /// The time that the expert has.
    pub deadline_ms: u64,
    #[serde(skip)]
    pub(crate) context: Context,
    /// What stands before this repository's paths in the index's. It is empty unless the index is a group's, on loan.
    #[serde(skip)]
    pub(crate) index_prefix: String,
}

impl Request {
    /// Whether hits in this file are wanted.
    pub fn is_in_scope(&self, path: &str) -> bool {
        self.context.scope.as_ref().is_none_or(|scope| scope.holds(path))
    }

    pub(crate) fn is_about_changes(&self) -> bool {
        let relation = self.sub_query.relation;
        relation == Relation::Changes || (relation == Relation::Tests && self.sub_query.names.is_empty())
    }

    pub(crate) fn index(&self) -> Result<&Snapshot, ExpertError> {
        self.context.index.as_deref().ok_or_else(|| ExpertError::new("index", "there is no index"))
    }
}

/// What the router shares with the built-in experts. It is no part of the public library.
#[derive(Clone)]
pub struct Context {
    /// What is searched.
    pub repository: Arc<Repository>,
    /// The one snapshot that serves the whole question. None while it is being built.
    pub index: Option<Arc<Snapshot>>,
    /// Where hits are wanted.
    pub scope: Option<Arc<Scope>>,
}

/// A request with no deadline yet.
pub fn request(question: &str, read: &Classification, limit: usize, context: Context) -> Request {
    Request {
        question: question.to_owned(),
        class: read.class,
        sub_query: read.sub_query.clone(),
        repo: context.repository.root().to_owned(),
        scope: context.scope.as_ref().map(|scope| scope.glob.clone()),
        limit,
        deadline_ms: 0,
        context,
        index_prefix: String::new(),
    }
}

/// A set of files, given as in `.gitignore`: a folder stands for all in it, and a glob with no `/` matches at any depth.
pub struct Scope {
    glob: String,
    set: GlobSet,
    is_negated: bool,
    /// In a group, a glob may also start from any repository's root.
    repository: Arc<Repository>,
}

impl Scope {
    /// A leading `!` turns the set inside out.
    pub fn new(glob: &str, repository: &Arc<Repository>) -> Result<Scope, globset::Error> {
        let root = repository.root();
        let (is_negated, pattern) = glob.strip_prefix('!').map_or((false, glob), |rest| (true, rest));
        let pattern = pattern
            .strip_prefix(&*root.to_string_lossy())
            .filter(|_| root.parent().is_some())
            .unwrap_or(pattern)
            .replace('\\', "/");
        let pattern = match pattern.trim_end_matches('/') {
            "" | "." => "**".to_owned(),
            anchored if anchored.contains('/') => anchored.trim_start_matches("./").trim_start_matches('/').to_owned(),
            anywhere => format!("**/{anywhere}"),
        };
        // Folders such as `[id]` are common, and are meant as they are written.
        let forms =
            [format!("{pattern}/**"), pattern.replace('[', "[[]") + "/**", pattern.replace('[', "[[]"), pattern];
        let globs = forms.iter().rev().map(|form| GlobBuilder::new(form).literal_separator(true).build());
        Ok(Scope {
            glob: glob.to_owned(),
            set: GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)?,
            is_negated,
            repository: Arc::clone(repository),
        })
    }

    /// Whether a file is in it.
    pub fn holds(&self, path: &str) -> bool {
        let in_member = || self.repository.member_of(path).is_some_and(|(_, inner)| self.set.is_match(inner));
        (self.set.is_match(path) || in_member()) != self.is_negated
    }
}

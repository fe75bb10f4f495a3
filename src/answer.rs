//! The answer, as every door gives it. These fields are a contract: add to them, but never rename or remove one.

use std::path::Path;

use quorum_experts::findings::Finding;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use crate::{Class, CodePath, Item, Provenance, Relation, Subject, Via};

/// The answer to one question.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Answer {
    /// As it was asked.
    pub question: String,
    /// Its class.
    pub class: Class,
    /// How far it can be trusted.
    pub verdict: Verdict,
    /// Its first line stands alone, and agrees with the verdict.
    pub summary: String,
    /// The commands that the summary ends with.
    #[serde(skip)]
    pub(crate) commands: Vec<String>,
    /// How each name was read.
    pub subjects: Vec<Subject>,
    /// The best first.
    pub hits: Vec<Hit>,
    /// How many hits were cut by the limit or the budget.
    pub omitted: usize,
    /// How many hits, given or omitted, only repeat another in a further locale.
    #[serde(skip)]
    pub(crate) repeated: usize,
    /// Whether even its best hit is a doubtful one.
    #[serde(skip)]
    pub(crate) is_weak: bool,
    /// The chains that were asked for, the best first.
    pub paths: Vec<CodePath>,
    /// For a diff, the definitions that it changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<Vec<Item>>,
    /// The tests to run, for a diff or where they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Vec<Item>>,
    /// Whatever else is structured, such as unresolved calls.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(default, schema_with = "report_schema")]
    pub report: Option<serde_json::Value>,
    /// What failed, was skipped or was cut short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The root that was searched, or the folder that holds a group. A path with no `repo` beside it starts there.
    pub repo: String,
    /// Whether the index matched the disk.
    pub fresh: bool,
    /// What each expert did.
    pub receipt: Receipt,
}

/// How far an answer can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// What was asked for is in the answer.
    Found,
    /// It is not there, and nothing contradicts that.
    None,
    /// A weak match, a partial answer, or a negative with loose ends.
    Unsure,
    /// The expert that was needed gave no answer.
    Failed,
}

impl Verdict {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Verdict::Found => "found",
            Verdict::None => "none",
            Verdict::Unsure => "unsure",
            Verdict::Failed => "failed",
        }
    }
}

/// The type of each field that a finding may report. Every session pays for the schema, so it goes no deeper.
fn report_schema(_: &mut SchemaGenerator) -> Schema {
    let settings = SchemaSettings::draft2020_12().for_serialize().with(|settings| settings.inline_subschemas = true);
    let findings = settings.into_generator().into_root_schema_for::<Finding>().to_value();
    let mut fields = serde_json::Map::new();
    for finding in findings["anyOf"].as_array().into_iter().flatten() {
        for (name, field) in finding["properties"].as_object().into_iter().flatten() {
            fields.insert(name.clone(), serde_json::json!({"type": field["type"]}));
        }
    }
    // An outside vendor's report may be any object.
    schemars::json_schema!({"anyOf": [{"type": "object", "properties": fields}, {"type": "object"}]})
}

/// A definition, some lines of a file, a commit or a page.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hit {
    /// In a group, the root of its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    /// Its file. A commit or a page may have none.
    pub path: Option<String>,
    /// The first line of its range.
    pub line: Option<u32>,
    /// The last line of its range.
    pub end_line: Option<u32>,
    /// The plain name of the function, method or type, or of the constant or field that was asked for.
    pub name: Option<String>,
    /// Its full name, which is valid in a question.
    pub qualified: Option<String>,
    /// Such as `function`, `class`, `section` or `file`.
    pub kind: Option<&'static str>,
    /// The head of its definition, on one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// The fused score.
    #[serde(serialize_with = "rounded::<8, _>")]
    pub score: f64,
    /// The experts that gave it.
    pub experts: Vec<String>,
    /// Numbered source.
    pub snippet: String,
    /// The matching lines or call sites in it.
    pub lines: Vec<u32>,
    /// How many more such lines were cut by the budget.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub omitted_lines: usize,
    /// For a translation, how many other locales have a hit too. Theirs come last.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub other_locales: usize,
    /// The heading that it stands under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// A few words about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// How many steps it is from what was asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// What kind of steps those are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Via>,
    /// How sure they are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// Whether it uses what was asked about itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direct: Option<bool>,
    /// For a diff's direct sites, whether the diff has edited them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub touched: Option<bool>,
    /// What people and agents have noted on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<HitNote>,
    /// The open items of the worklog that concern it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub work: Vec<HitWork>,
    /// A commit's hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The commit's author.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The day that it was written, as 2024-01-31.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The first line of its message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// A page's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// What the commit or the page says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip)]
    pub(crate) excerpt: Excerpt,
    /// Whether an expert marked it as exact.
    #[serde(skip)]
    pub(crate) is_exact: bool,
    #[serde(skip)]
    pub(crate) is_test: bool,
    /// In a trace, whether no other step leads to it.
    #[serde(skip)]
    pub(crate) starts_flow: bool,
    /// Whether it is among the `other_locales` of another.
    #[serde(skip)]
    pub(crate) is_repeat: bool,
    /// Whether it is there for its place in a ranking by some figure, which then says more than its signature.
    #[serde(skip)]
    pub(crate) is_ranked_by_figure: bool,
    /// The provenance that its heading states.
    #[serde(skip)]
    pub(crate) provenance_of_heading: Option<Provenance>,
}

/// A note, as it appears with a hit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HitNote {
    /// What `quorum note` knows it by.
    pub id: String,
    /// What it says.
    pub text: String,
    /// Who wrote it.
    pub author: String,
    /// Its labels.
    pub tags: Vec<String>,
    /// When it was last written, in UTC.
    pub at: String,
    /// Whether the code has changed since.
    pub changed: bool,
    /// The file that it is on, if it is on no symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// An open item of the worklog, as it appears with a hit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HitWork {
    /// What `quorum work` knows it by.
    pub id: String,
    /// One line.
    pub title: String,
    /// `bug`, `feature`, `task`, `refactor`, `perf` or `docs`.
    pub kind: String,
    /// Its last status.
    pub status: String,
    /// The file that it is on, if it is on no symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Answer {
    /// For text, in which a path must tell its repository: each path starts from the folder that holds the group.
    pub(crate) fn with_paths_from_top(&self) -> Answer {
        let mut joined = self.clone();
        for (repo, path) in joined.places() {
            let Some(repo) = repo.take() else { continue };
            let member = Path::new(&repo).strip_prefix(&self.repo).unwrap_or(Path::new(""));
            if !member.as_os_str().is_empty() {
                *path = format!("{}/{path}", member.to_string_lossy().replace('\\', "/"));
            }
        }
        joined
    }

    /// The repository and the path of each place that it names, but for those in its report.
    pub(crate) fn places(&mut self) -> impl Iterator<Item = (&mut Option<String>, &mut String)> {
        let hits = self.hits.iter_mut().filter_map(|hit| Some((&mut hit.repo, hit.path.as_mut()?)));
        let hops = self.paths.iter_mut().flat_map(|path| &mut path.hops).map(|hop| (&mut hop.repo, &mut hop.path));
        let named = self.subjects.iter_mut().flat_map(|it| &mut it.candidates).map(|it| (&mut it.repo, &mut it.path));
        let items = self.changed.iter_mut().chain(&mut self.tests).flatten().map(|it| (&mut it.repo, &mut it.path));
        hits.chain(hops).chain(named).chain(items)
    }
}

/// The source that a hit shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Excerpt {
    pub(crate) form: Form,
    /// Numbers and text, in order. They need not be adjacent.
    pub(crate) lines: Vec<(u32, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// A definition's head.
    #[default]
    Signature,
    /// Matching lines.
    Sites,
    /// A run of source.
    Body,
}

impl Hit {
    /// Keeps the snippet and the excerpt the same.
    pub(crate) fn show(&mut self, excerpt: Excerpt) {
        let mut lines: Vec<String> = Vec::new();
        let mut before = None;
        // In an outline nearly every line has a gap after it, which its numbers show well enough.
        let gaps = excerpt.lines.windows(2).filter(|pair| pair[0].0 + 1 < pair[1].0).count();
        let is_outline = gaps > 3 && gaps * 2 > excerpt.lines.len();
        for (number, text) in &excerpt.lines {
            lines.extend(
                before
                    .filter(|before| excerpt.form == Form::Body && before + 1 < *number && !is_outline)
                    .map(|_| "…".to_owned()),
            );
            lines.push(format!("{number}  {text}").trim_end().to_owned());
            before = Some(*number);
        }
        let rest = before.zip(self.end_line).filter(|(shown, last)| excerpt.form == Form::Body && shown < last);
        lines.extend(rest.map(|(_, last)| format!("… (to line {last})")));
        self.snippet = lines.join("\n");
        self.excerpt = excerpt;
    }
}

/// The part of a run's receipt that comes with its answer.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Receipt {
    /// `quorum receipts ID` shows the rest.
    pub id: String,
    /// Why the question has its class.
    pub reason: String,
    /// The probability of its class and relation. It is 0 for a reading that was a last resort.
    pub confidence: f64,
    /// What was wanted.
    #[schemars(with = "String")]
    pub relation: Relation,
    /// The names that it was wanted of.
    pub subjects: Vec<String>,
    /// How many changed files were indexed again for this question.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reindexed: usize,
    /// Every configured expert.
    pub experts: Vec<ExpertReceipt>,
}

/// What one expert did.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ExpertReceipt {
    /// Its slot.
    pub id: String,
    /// What filled the slot.
    pub vendor: String,
    /// How its call ended.
    pub status: ExpertStatus,
    /// The time of its call.
    #[serde(serialize_with = "rounded::<2, _>")]
    pub latency_ms: f64,
    /// How many hits it gave.
    pub hits: usize,
    /// Why it gave none.
    pub error: Option<String>,
}

/// How an expert's call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExpertStatus {
    /// It answered, with or without hits.
    Ok,
    /// It missed its deadline.
    Timeout,
    /// It failed.
    Error,
    /// It was not asked.
    Gated,
    /// It was not ready yet.
    Indexing,
}

impl ExpertStatus {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            ExpertStatus::Ok => "ok",
            ExpertStatus::Timeout => "timeout",
            ExpertStatus::Error => "error",
            ExpertStatus::Gated => "gated",
            ExpertStatus::Indexing => "indexing",
        }
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn rounded<const DECIMALS: i32, S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let scale = 10f64.powi(DECIMALS);
    serializer.serialize_f64((value * scale).round() / scale)
}

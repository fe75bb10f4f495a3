//! The tools, as an agent sees them.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{arguments, work};
use crate::render::{DEFAULT_TOKENS, MIN_TOKENS};
use crate::router::{Door, MAX_QUESTION_BYTES};
use crate::sql::VIEWS;
use crate::status::Status;
use crate::{Answer, Class, Error, Query, Router};

pub(super) const INSTRUCTIONS: &str = "Use `search` first for any question about this code base, in place of grep and file reads. \
    Ask in plain words, or give a name, a regex, a pasted error or a whole bug report. It finds definitions, every caller, how one function reaches \
    another, what a change would break, and code about a topic. Answers carry numbered source and match the files on disk, \
    so there is no need to read those lines again.";

const SEARCH: &str = "Answers any question about this code base, with numbered source. Use it before grep or reading files.\n\
    - A definition or outline: `Cart.total`, `src/cart.ts`\n\
    - Text: `\"card declined\"`, `/TODO|FIXME/`, a pasted error or log line\n\
    - One hop: `who calls charge`, `what implements Gateway`, `who imports Money`\n\
    - A chain of calls: `how does checkout reach charge`\n\
    - Impact, before an edit: `what breaks if I change Money`\n\
    - After an edit: `what do my changes break`, `which tests should I run`\n\
    - A flow: `what happens on POST /orders`, `list the routes`\n\
    - Structure: `overview of the architecture`, `hubs`, `import cycles`, `dead code`\n\
    - A topic: `how are failed payments retried`\n\
    - Where to fix or add something: paste the whole bug report or feature request\n\
    The first line is the verdict. Any name in an answer is valid in the next question; write `path:line` to pick one of several. \
    The graph covers TypeScript, JavaScript, Python, Rust, Go, Java, Kotlin, C, C++, C#, PHP, Ruby, Svelte, Vue and Astro. \
    In Swift, Scala, Dart, Lua, Elixir, Zig, Objective-C and shell, calls are matched by name. Other files are searched as text.";

const STATUS: &str = "Says which folder is searched, what is indexed, and which files were skipped or parsed only in part. \
    Use it when `search` misses something that should be there, or says that it is still indexing.";

const NOTE: &str = "Remembers what you learnt about a symbol or a file, for later sessions and other agents. \
    A note appears with its symbol in every later `search`, and follows it through edits and moves. \
    Put one on several symbols to name a concept, such as \"the auth flow\". Note what the code can't say: a reason, a trap, a decision.";

/// Keeps the list of tools small, however many queries the config names.
const SAVED_QUERY_BYTES: usize = 500;

const LIMITS: std::ops::RangeInclusive<usize> = 1..=500;
/// Clients refuse a result of much more than this.
const BUDGETS: std::ops::RangeInclusive<usize> = MIN_TOKENS..=20_000;

#[derive(Clone, Copy)]
pub(super) enum ToolName {
    Search,
    Status,
    Note,
    Work,
    Query,
}

impl ToolName {
    pub(super) fn of(name: &str) -> Option<ToolName> {
        match name {
            "search" => Some(ToolName::Search),
            "status" => Some(ToolName::Status),
            "note" => Some(ToolName::Note),
            "work" => Some(ToolName::Work),
            "query" => Some(ToolName::Query),
            _ => None,
        }
    }

    pub(super) fn input_schema(self) -> Value {
        match self {
            ToolName::Search => search_schema(&[]),
            ToolName::Status => status_schema(),
            ToolName::Note => note_schema(),
            ToolName::Work => work::input_schema(),
            ToolName::Query => query_schema(),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct SearchArguments {
    question: Option<String>,
    class: Option<Class>,
    experts: Option<Vec<String>>,
    scope: Option<String>,
    limit: Option<usize>,
    budget: Option<usize>,
}

impl SearchArguments {
    /// The query, and the budget in tokens.
    pub(super) fn read(mut given: JsonObject) -> Result<(Query, usize), Error> {
        let example = r#"{"question": "who calls charge"}"#;
        let bad = |cause: &dyn std::fmt::Display| arguments::refusal(cause, example);
        if let Some(alias) = given.remove(arguments::QUESTION_ALIAS)
            && given.get("question").is_none_or(Value::is_null)
        {
            given.insert("question".to_owned(), alias);
        }
        let SearchArguments { question, class, experts, scope, limit, budget } =
            arguments::read(given, &search_schema(&[]), example)?;
        for (name, value, range) in [("limit", limit, LIMITS), ("budget", budget, BUDGETS)] {
            if value.is_some_and(|value| !range.contains(&value)) {
                return Err(bad(&format_args!("`{name}` must be from {} to {}", range.start(), range.end())));
            }
        }
        let question = question.ok_or_else(|| bad(&"`question` is missing"))?;
        let experts = experts.filter(|experts| !experts.is_empty());
        Ok((
            Query { class, experts, scope, limit, door: Door::Mcp, ..Query::new(question) },
            budget.unwrap_or(DEFAULT_TOKENS),
        ))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum NoteAction {
    Add,
    List,
    Edit,
    Remove,
}

#[derive(Deserialize)]
pub(super) struct NoteArguments {
    pub(super) action: NoteAction,
    #[serde(default)]
    pub(super) on: Vec<String>,
    pub(super) text: Option<String>,
    pub(super) tags: Option<Vec<String>>,
    pub(super) author: Option<String>,
    pub(super) id: Option<String>,
}

impl NoteArguments {
    pub(super) fn read(given: JsonObject) -> Result<NoteArguments, Error> {
        arguments::read(given, &note_schema(), r#"{"action": "add", "on": ["Cart.total"], "text": "…"}"#)
    }
}

#[derive(Deserialize)]
pub(super) struct QueryArguments {
    pub(super) sql: String,
    #[serde(default)]
    pub(super) params: serde_json::Map<String, Value>,
}

impl QueryArguments {
    pub(super) fn read(given: JsonObject) -> Result<QueryArguments, Error> {
        arguments::read(given, &query_schema(), r#"{"sql": "SELECT count(*) FROM symbols"}"#)
    }
}

fn query_description(router: &Router) -> String {
    let saved = router.queries.iter().map(|(name, query)| format!("\n- {name}: {}", query.description));
    let saved: String = saved.collect();
    format!(
        "Runs one read-only SQLite SELECT on the code graph, for counts and joins that `search` can't answer. The views are {VIEWS}. \
        Edge kinds include calls, imports, inherits, overrides, references and contains. A file is a symbol with no name.{}{}",
        if saved.is_empty() { "" } else { " In place of SQL, name a saved query:" },
        &saved[..saved.floor_char_boundary(SAVED_QUERY_BYTES)]
    )
}

fn search_schema(slots: &[&str]) -> Value {
    json!({
        "type": "object",
        "properties": {
            "question": {"type": "string", "minLength": 1, "maxLength": MAX_QUESTION_BYTES, "description": "Plain words, a name, a regex, a path, a pasted error or a bug report."},
            "scope": {"type": "string", "description": "A folder or glob that hits must be in, such as src/**/*.ts. A leading ! leaves it out instead."},
            "limit": {"type": "integer", "minimum": LIMITS.start(), "maximum": LIMITS.end(), "description": "The most hits. Default: 10 for a ranking, 100 for a list."},
            "budget": {"type": "integer", "minimum": BUDGETS.start(), "maximum": BUDGETS.end(), "default": DEFAULT_TOKENS, "description": "The most tokens. Raise it if hits were omitted."},
            "class": {"type": "string", "enum": Class::ALL, "description": "Only to correct a question that was misread."},
            "experts": {"type": "array", "items": {"type": "string", "enum": slots}, "description": "Only to call just these."},
        },
        "required": ["question"],
    })
}

fn status_schema() -> Value {
    json!({"type": "object", "properties": {}})
}

fn note_schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["add", "list", "edit", "remove"]},
            "on": {"type": "array", "items": {"type": "string"}, "description": "Symbols or files: a name, Class.method or path:line."},
            "text": {"type": "string", "description": "The note. For list, words that it must have."},
            "tags": {"type": "array", "items": {"type": "string"}},
            "author": {"type": "string"},
            "id": {"type": "string", "description": "For edit and remove."},
        },
        "required": ["action"],
    })
}

fn query_schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "sql": {"type": "string"},
            "params": {"type": "object", "description": "A value for each :name in it."},
        },
        "required": ["sql"],
    })
}

pub(super) fn all(router: &Router) -> Vec<Tool> {
    let slots: Vec<&str> = router.slots.iter().map(|slot| slot.id.as_str()).collect();
    let rows = json!({
        "type": "object",
        "properties": {"columns": {"type": "array"}, "rows": {"type": "array"}, "omitted": {"type": "integer"}},
    });
    let notes = json!({
        "type": "object",
        "properties": {"summary": {"type": "string"}, "notes": {"type": "array"}, "omitted": {"type": "integer"}},
    });
    vec![
        tool("search", SEARCH, search_schema(&slots), output_schema::<Answer>(), reads("Search the code base")),
        tool("status", STATUS, status_schema(), output_schema::<Status>(), reads("Index status")),
        tool("note", NOTE, note_schema(), notes, writes("Notes on code").destructive(true)),
        tool("query", &query_description(router), query_schema(), rows, reads("SQL on the graph")),
        tool("work", work::DESCRIPTION, work::input_schema(), work::output_schema(), writes("The worklog")),
    ]
}

fn tool(name: &'static str, description: &str, input: Value, output: Value, annotations: ToolAnnotations) -> Tool {
    Tool::new(name, description.to_owned(), object(input))
        .with_raw_output_schema(object(output))
        .with_annotations(annotations)
}

fn writes(title: &str) -> ToolAnnotations {
    ToolAnnotations::with_title(title).read_only(false).destructive(false).open_world(false)
}

fn reads(title: &str) -> ToolAnnotations {
    ToolAnnotations::with_title(title).read_only(true).destructive(false).idempotent(true).open_world(false)
}

fn object(schema: Value) -> Arc<JsonObject> {
    Arc::new(if let Value::Object(object) = schema { object } else { JsonObject::new() })
}

/// Every session pays for the list of tools, so a schema holds only what a validator needs.
fn output_schema<T: JsonSchema>() -> Value {
    let bare = RecursiveTransform(|schema: &mut Schema| {
        for key in ["description", "title", "format", "minimum", "default"] {
            schema.remove(key);
        }
        let choices = schema
            .get("oneOf")
            .and_then(Value::as_array)
            .map(|choices| choices.iter().map(|choice| choice.get("const").cloned()));
        if let Some(values) = choices.and_then(Iterator::collect::<Option<Vec<Value>>>) {
            schema.remove("oneOf");
            schema.insert("enum".to_owned(), values.into());
        }
    });
    let settings = SchemaSettings::draft2020_12().for_serialize().with_transform(bare).with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

//! The tool `work`.

use rmcp::model::{CallToolResult, JsonObject};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{LISTED_BYTES, Server, arguments, both_forms};
use crate::Error;
use crate::render::Ink;
use crate::router::Door;
use crate::work::{Draft, Filter, Update};

pub(super) const DESCRIPTION: &str = "The worklog, shared with later sessions and other agents. \
    An open item appears with its symbols in every `search`. Statuses are only ever appended, in your own words; \
    one that starts with done, fixed or dropped closes the item. `report` is a roadmap and a log in Markdown.";

const EXAMPLE: &str = r#"{"action": "add", "title": "Totals round twice", "kind": "bug", "on": ["Cart.total"]}"#;

/// Clients refuse a result of much more than this, and a report or an export is of no use in part.
const MAX_DOCUMENT_BYTES: usize = 40_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Add,
    Status,
    Comment,
    Edit,
    Show,
    List,
    Report,
    Export,
    Import,
}

impl Action {
    /// Beside `action` and `author`.
    fn arguments(self) -> &'static [&'static str] {
        match self {
            Action::Add => &["title", "kind", "on", "status", "text"],
            Action::Status => &["id", "status", "text"],
            Action::Comment => &["id", "text"],
            Action::Edit => &["id", "title", "kind", "on"],
            Action::Show => &["id"],
            Action::List | Action::Report | Action::Export => &["kind", "status", "since", "until"],
            Action::Import => &["text"],
        }
    }
}

#[derive(Deserialize)]
struct Arguments {
    action: Action,
    id: Option<String>,
    title: Option<String>,
    kind: Option<String>,
    #[serde(default)]
    on: Vec<String>,
    status: Option<String>,
    text: Option<String>,
    author: Option<String>,
    since: Option<String>,
    until: Option<String>,
}

impl Arguments {
    /// One that the action would not use is refused, as its sender takes it to be stored or to filter.
    fn read(mut given: JsonObject) -> Result<Arguments, Error> {
        given.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
        let schema = input_schema();
        let known: Vec<String> =
            given.keys().filter(|name| schema["properties"].get(name).is_some()).cloned().collect();
        let arguments: Arguments = arguments::read(given, &schema, EXAMPLE)?;
        let used = arguments.action.arguments();
        match known.iter().find(|name| !used.contains(&name.as_str()) && !["action", "author"].contains(&name.as_str()))
        {
            Some(unused) => Err(Error::Usage(format!("this action has no `{unused}`. It takes {}.", used.join(", ")))),
            None => Ok(arguments),
        }
    }
}

pub(super) fn input_schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "action": {"type": "string", "enum": ["add", "status", "comment", "edit", "show", "list", "report", "export", "import"]},
            "id": {"type": "string"},
            "title": {"type": "string"},
            "kind": {"type": "string", "enum": quorum_notes::work::Kind::ALL},
            "on": {"type": "array", "items": {"type": "string"}, "description": "Symbols or files."},
            "status": {"type": "string", "description": "To append. For list: open, closed, or its start."},
            "text": {"type": "string", "description": "A comment, or the lines to import."},
            "author": {"type": "string"},
            "since": {"type": "string", "description": "A day, as 2025-01-31."},
            "until": {"type": "string"},
        },
        "required": ["action"],
    })
}

pub(super) fn output_schema() -> Value {
    let text = json!({"type": "string"});
    let item = json!({
        "type": "object",
        "properties": {"id": text, "title": text, "kind": text, "status": text, "open": {"type": "boolean"}},
    });
    json!({
        "type": "object",
        "properties": {"items": {"type": "array", "items": item}, "omitted": {"type": "integer"}, "text": text},
    })
}

impl Server {
    pub(super) async fn work(&self, given: JsonObject, client: Option<String>) -> Result<CallToolResult, Error> {
        let Arguments { action, id, title, kind, on, status, text, author, since, until } = Arguments::read(given)?;
        let missing = |name: &str| Error::Usage(format!("`{name}` is missing, and this action needs it."));
        let id = id.ok_or_else(|| missing("id"));
        let filter = || Filter::new(kind.as_slice(), status.as_deref(), since.as_deref(), until.as_deref());
        let author = Some(super::author(author, client));
        let update = |status, comment| Update { status, comment, status_number: None, author };
        let router = &self.router;
        let mut item = match action {
            Action::Add => router.add_item(Draft { title, kind, on }, update(status, text), Door::Mcp).await?,
            Action::Status => {
                // With no `status`, the text is that, as on the command line.
                let update = match status {
                    Some(status) => update(Some(status), text),
                    None => update(Some(text.ok_or_else(|| missing("status"))?), None),
                };
                router.update_item(&id?, update, Door::Mcp).await?
            }
            Action::Comment => {
                let comment = text.ok_or_else(|| missing("text"))?;
                router.update_item(&id?, update(None, Some(comment)), Door::Mcp).await?
            }
            Action::Edit => router.edit_item(&id?, Draft { title, kind, on }, Door::Mcp).await?,
            Action::Show => router.show_item(&id?, Door::Mcp).await?,
            Action::List => {
                let mut listing = router.list_items(&filter()?, Door::Mcp).await?;
                listing.shorten(LISTED_BYTES);
                let data = json!({"items": listing.items, "omitted": listing.omitted});
                return both_forms(listing.text(Ink::NONE), &data);
            }
            Action::Report => {
                let filter = filter()?;
                return document(router.list_items(&filter, Door::Mcp).await?.report(&filter), "report");
            }
            Action::Export => return document(router.export_items(&filter()?, Door::Mcp).await?, "export"),
            Action::Import => {
                let lines = text.ok_or_else(|| missing("text"))?;
                return document(router.import_items("text", &lines, Door::Mcp).await?.text("item"), "import");
            }
        };
        item.shorten(LISTED_BYTES);
        both_forms(item.text(Ink::NONE), &json!({"items": [item]}))
    }
}

fn document(text: String, command: &str) -> Result<CallToolResult, Error> {
    if text.len() > MAX_DOCUMENT_BYTES {
        return Err(Error::Usage(format!(
            "the {command} is over the limit of {} KB. Give a kind, a status or `since`, or run `quorum work {command}`.",
            MAX_DOCUMENT_BYTES / 1_000
        )));
    }
    let data = json!({"text": text});
    both_forms(text, &data)
}

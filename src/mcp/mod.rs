//! The MCP server. It holds no logic: it makes the same call as the command line.

mod admission;
mod arguments;
mod client;
pub(crate) mod http;
pub(crate) mod stdio;
mod surrogates;
mod tools;
mod work;

use std::sync::Arc;

use quorum_experts::on_own_thread;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::notes::{Draft, Filter};
use crate::render::{self, Ink};
use crate::router::Door;
use crate::sql::Statement;
use crate::{Error, Query, Router};
use admission::Admission;
use tools::{NoteAction, NoteArguments, QueryArguments, SearchArguments, ToolName};

/// Under the 8 KB past which some clients move a result to a file.
const LISTED_BYTES: usize = 7_000;

#[derive(Clone)]
struct Server {
    router: Arc<Router>,
    admission: Arc<Admission>,
    /// Whether its clients may be other people, who are told nothing of the machine's other folders.
    is_shared: bool,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("quorum", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all(&self.router)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = ToolName::of(&request.name) else {
            let message =
                format!("there is no tool `{}`. The tools are search, status, note, work and query.", request.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let arguments = request.arguments.unwrap_or_default();
        let remark = arguments::remark_on_ignored(&arguments, &tool.input_schema());
        let mut result = match self.call(tool, arguments, client::name(&context), context.ct).await {
            Ok(result) => result,
            Err(error) => CallToolResult::error(vec![ContentBlock::text(render::plain(&error.to_string()))]),
        };
        result.content.extend(remark.map(ContentBlock::text));
        Ok(result.into())
    }
}

impl Server {
    /// Begins to start the experts and to build the index. The handshake waits for neither.
    fn start(router: Router, admission: Admission) -> Server {
        let router = Arc::new(router);
        for slot in &router.slots {
            drop(slot.start());
        }
        let indexer = Arc::clone(&router);
        tokio::spawn(async move { drop(indexer.refreshed(None).await) });
        Server { router, admission: Arc::new(admission), is_shared: false }
    }

    /// Every tool reads files: source, notes or the cache. So each call gets a thread of its own.
    async fn call(
        &self,
        tool: ToolName,
        arguments: JsonObject,
        client: Option<String>,
        cancel: CancellationToken,
    ) -> Result<CallToolResult, Error> {
        let _admitted = self.admission.admit().await?;
        let server = self.clone();
        let work = async move {
            match tool {
                ToolName::Search => server.search(arguments, client, cancel).await,
                ToolName::Status => server.status().await,
                ToolName::Note => server.note(arguments, client).await,
                ToolName::Work => server.work(arguments, client).await,
                ToolName::Query => server.query(arguments, cancel).await,
            }
        };
        on_own_thread(work).await.map_err(|error| Error::Failed(format!("the call failed: {error}")))?
    }

    async fn search(
        &self,
        arguments: JsonObject,
        client: Option<String>,
        cancel: CancellationToken,
    ) -> Result<CallToolResult, Error> {
        let (query, budget) = SearchArguments::read(arguments)?;
        let answer = self.router.search(Query { client, ..query }, cancel).await?;
        // Some clients show the model only the one form, and some only the other, so each is cut on its own.
        let structured = render::fit(&answer, budget, render::json_bytes);
        both_forms(render::text(&answer, budget, Ink::NONE), &structured)
    }

    async fn note(&self, arguments: JsonObject, client: Option<String>) -> Result<CallToolResult, Error> {
        let NoteArguments { action, on, text, tags, author, id } = NoteArguments::read(arguments)?;
        let id = id.ok_or_else(|| Error::Usage("`id` is missing. The action `list` gives each note's.".to_owned()));
        let mut listing = match action {
            NoteAction::Add => {
                self.router
                    .add_note(Draft { on, text, tags, author: Some(self::author(author, client)) }, Door::Mcp)
                    .await?
            }
            NoteAction::Edit => self.router.edit_note(&id?, Draft { on, text, tags, author }, Door::Mcp).await?,
            NoteAction::Remove => self.router.remove_note(&id?, Door::Mcp).await?,
            NoteAction::List => {
                let words = on.into_iter().chain(text).collect();
                self.router
                    .list_notes(Filter { words, tags: tags.unwrap_or_default(), orphaned: false }, Door::Mcp)
                    .await?
            }
        };
        listing.shorten(LISTED_BYTES);
        both_forms(listing.text(Ink::NONE), &listing)
    }

    async fn query(&self, arguments: JsonObject, cancel: CancellationToken) -> Result<CallToolResult, Error> {
        let QueryArguments { sql, params } = QueryArguments::read(arguments)?;
        let parameters = params.into_iter().collect();
        let statement = Statement { text: sql, parameters, with_ambiguous: false, shown_bytes: Some(LISTED_BYTES) };
        let result = self.router.select(statement, Door::Mcp, cancel).await?;
        let lines = std::iter::once(serde_json::json!(result.columns))
            .chain(result.rows.iter().map(|row| serde_json::json!(row)));
        let cut = (result.omitted > 0)
            .then(|| format!("… {} more rows were cut. Narrow the query, or use OFFSET.\n", result.omitted));
        let text: String = lines.map(|line| format!("{line}\n")).chain(cut).collect();
        both_forms(
            render::plain(&text),
            &serde_json::json!({"columns": result.columns, "rows": result.rows, "omitted": result.omitted}),
        )
    }

    async fn status(&self) -> Result<CallToolResult, Error> {
        let mut status = self.router.status(Door::Mcp).await?;
        if self.is_shared {
            status.orphans.clear();
        }
        status.shorten();
        both_forms(status.text(Ink::NONE), &status)
    }
}

fn author(given: Option<String>, client: Option<String>) -> String {
    given.or(client).unwrap_or_else(|| "agent".to_owned())
}

fn both_forms(text: String, data: &impl Serialize) -> Result<CallToolResult, Error> {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(serde_json::to_value(data).map_err(|error| Error::Failed(error.to_string()))?);
    Ok(result)
}

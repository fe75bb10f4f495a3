//! The vendor `mcp`: tools of another MCP server, in any slot. What to call, and how to read the reply, is config.

mod connection;
mod reading;
mod server;
mod template;

use std::sync::{Arc, Mutex, PoisonError};

use async_trait::async_trait;
use quorum_classifier::Relation;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use crate::findings::Caution;
use crate::program::{Environment, Program};
use crate::{Candidate, Expert, ExpertError, Options, Reply, Request};
use connection::Connection;
use reading::Reading;
use server::Server;
use template::Fields;

/// What a question gives to templates. The last two only where it has them.
const QUESTION_FIELDS: [&str; 5] = ["question", "words", "limit", "name", "library"];
/// A step runs for at most this many results of the step before, unless that says otherwise.
const DEFAULT_TAKE: usize = 10;

/// Calls tools of another MCP server.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    /// The program and arguments of a server on stdio.
    command: Option<Vec<String>>,
    /// Variables to add to its environment. `${NAME}` stands for one of Quorum's own, and is kept out of receipts.
    #[serde(default)]
    env: Environment,
    /// The address of a server on HTTP. It may hold `${NAME}`.
    url: Option<String>,
    /// Headers to send there. They may hold `${NAME}`.
    #[serde(default)]
    headers: Environment,
    /// What the server writes between a class and its member. The default is `.`.
    separator: Option<String>,
    /// Calls to make at start-up, outside the deadline. Their replies are not read.
    #[serde(default)]
    warm_up: Vec<WarmUp>,
    /// The first that fits a question is made.
    calls: Vec<Call>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WarmUp {
    tool: String,
    #[serde(default)]
    arguments: Map<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Call {
    /// The relations that it answers. The default is all.
    #[serde(default)]
    when: Vec<Relation>,
    /// Each runs for every result of the one before. The results of the last are the hits.
    steps: Vec<Step>,
    /// Fields to give each hit, as templates.
    #[serde(default)]
    hit: Map<String, Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Step {
    tool: String,
    /// Strings may hold `{question}`, `{words}`, `{limit}`, `{name}`, `{library}` and the fields of earlier steps.
    #[serde(default)]
    arguments: Map<String, Value>,
    read: Reading,
    /// The most results to keep.
    take: Option<usize>,
}

pub(crate) struct Mcp {
    server: Server,
    separator: String,
    warm_up: Vec<WarmUp>,
    calls: Vec<Call>,
    connection: Mutex<Option<Arc<Connection>>>,
}

impl Mcp {
    pub(crate) fn new(settings: Settings, options: &Options) -> Result<Mcp, String> {
        let Settings { command, env, url, headers, separator, warm_up, calls } = settings;
        let server = match (command, url) {
            (Some(command), None) if headers.is_empty() => {
                Server::Stdio(Program::new(command, env, options.folder("command"))?)
            }
            (None, Some(url)) if env.is_empty() => Server::Http { url, headers },
            _ => return Err("give either `command`, with any `env`, or `url`, with any `headers`".to_owned()),
        };
        if calls.is_empty() {
            return Err("`calls` is empty. Give at least one, with its `steps`".to_owned());
        }
        for (call, at) in calls.iter().zip(0..) {
            call.check().map_err(|fault| format!("calls[{at}]: {fault}"))?;
        }
        let separator = separator.unwrap_or_else(|| ".".to_owned());
        Ok(Mcp { server, separator, warm_up, calls, connection: Mutex::new(None) })
    }

    fn connection(&self) -> std::sync::MutexGuard<'_, Option<Arc<Connection>>> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One set for each name, if the call is about names.
    fn question_fields(&self, request: &Request, call: &Call) -> Vec<Fields> {
        let sub_query = &request.sub_query;
        let mut fields = Fields::from([
            ("question".to_owned(), request.question.clone().into()),
            ("words".to_owned(), sub_query.words.join(" ").into()),
            ("limit".to_owned(), request.limit.into()),
        ]);
        fields.extend(sub_query.library.clone().map(|library| ("library".to_owned(), library.into())));
        let first_needs = call.steps.first().map(|step| template::names_in(&step.arguments)).unwrap_or_default();
        let named = |name: &String| {
            let name = name.trim_end_matches("()").replace("::", ".");
            let name = name.rsplit(':').next().unwrap_or_default().replace('.', &self.separator);
            fields.clone().into_iter().chain([("name".to_owned(), name.into())]).collect()
        };
        let mut sets: Vec<Fields> =
            if first_needs.contains(&"name") { sub_query.names.iter().map(named).collect() } else { vec![fields] };
        sets.retain(|fields| first_needs.iter().all(|name| fields.contains_key(*name)));
        sets
    }

    async fn ask(&self, connection: &Connection, request: &Request) -> Result<Reply, ExpertError> {
        let fitting =
            self.calls.iter().filter(|call| call.when.is_empty() || call.when.contains(&request.sub_query.relation));
        let Some((call, mut results)) =
            fitting.map(|call| (call, self.question_fields(request, call))).find(|(_, sets)| !sets.is_empty())
        else {
            return Ok(Reply::default());
        };
        let mut cautions = Vec::new();
        for (step, left) in call.steps.iter().zip((0..call.steps.len()).rev()) {
            let mut next = Vec::new();
            for known in &results {
                let said = connection.call_tool(&step.tool, template::fill(&step.arguments, known)).await?;
                let found = step.read.results(&said).map_err(|fault| {
                    let class = if said.is_error { "tool" } else { "reply" };
                    ExpertError::new(class, format!("{} {fault}: {}", step.tool, connection.quote(&said.text)))
                })?;
                next.extend(found.into_iter().map(|found| known.clone().into_iter().chain(found).collect::<Fields>()));
            }
            if step.take.is_none() && left > 0 && next.len() > DEFAULT_TAKE {
                cautions.push(Caution::ResultsCut { followed: DEFAULT_TAKE, all: next.len(), tool: step.tool.clone() });
            }
            next.truncate(step.take.unwrap_or(if left > 0 { DEFAULT_TAKE } else { usize::MAX }));
            results = next;
        }
        let hits = results.iter().map(|fields| call.candidate(fields)).collect::<Result<_, _>>();
        let hits = hits.map_err(|fault| ExpertError::new("reply", format!("a result is no hit: {fault}")))?;
        Ok(Reply { cautions, ..Reply::new(hits) })
    }
}

impl Call {
    fn check(&self) -> Result<(), String> {
        let mut known: Vec<&str> = QUESTION_FIELDS.to_vec();
        let all_known =
            |template, known: &[&str]| match template::names_in(template).iter().find(|name| !known.contains(name)) {
                Some(name) => Err(format!("nothing gives {{{name}}}. The fields there are {}", known.join(", "))),
                None => Ok(()),
            };
        for step in &self.steps {
            all_known(&step.arguments, &known)?;
            step.read.check()?;
            known.extend(step.read.field_names());
        }
        all_known(&self.hit, &known)?;
        let gives = |name: &&str| known.contains(name) || self.hit.contains_key(*name);
        if self.steps.is_empty() || !["path", "url", "commit"].iter().any(gives) {
            return Err("its steps must give each result a `path`, a `url` or a `commit`".to_owned());
        }
        Ok(())
    }

    fn candidate(&self, fields: &Fields) -> Result<Candidate, serde_json::Error> {
        const OF_A_HIT: [&str; 8] = ["path", "line", "url", "text", "commit", "author", "date", "subject"];
        let mut hit: Map<String, Value> = fields
            .iter()
            .filter(|(name, _)| OF_A_HIT.contains(&name.as_str()))
            .map(|(a, b)| (a.clone(), b.clone()))
            .collect();
        hit.extend(template::fill(&self.hit, fields));
        Candidate::deserialize(Value::Object(hit))
    }
}

#[async_trait]
impl Expert for Mcp {
    async fn prepare(&self) -> Result<(), ExpertError> {
        *self.connection() = None;
        let connection = Connection::open(&self.server).await?;
        for WarmUp { tool, arguments } in &self.warm_up {
            connection.call_tool(tool, arguments.clone()).await?;
        }
        *self.connection() = Some(Arc::new(connection));
        Ok(())
    }

    fn is_prepared(&self) -> bool {
        self.connection().as_ref().is_some_and(|connection| connection.is_alive())
    }

    async fn call(&self, request: Request, _: CancellationToken) -> Result<Reply, ExpertError> {
        let connection = self.connection().clone();
        let connection =
            connection.ok_or_else(|| ExpertError::new("connect", "the server is restarting. Ask again."))?;
        connection.secrets.hidden_in(self.ask(&connection, &request).await)
    }
}

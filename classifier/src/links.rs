//! Questions about what joins an application by name: its addresses, tables, settings and messages.
//!
//! Only the index knows whether `orders` is a table, so such a reading is tried beside the model's, and gives way if it
//! finds nothing.

use crate::tokens::Token;
use crate::{Class, Classification, Relation, SubQuery, sub_query, vocabulary};

const TABLE_NOUNS: &[&str] = &["table", "row", "rows", "model", "entity", "column", "records", "collection"];
const SETTING_NOUNS: &[&str] =
    &["setting", "config", "configured", "env", "environment", "property", "option", "default", "flag", "effect"];
const MESSAGE_NOUNS: &[&str] = &["event", "signal", "message", "topic", "queue", "job", "task", "channel"];
const ADDRESS_NOUNS: &[&str] = &["endpoint", "route", "url"];
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const WRITING: &[&str] = &["writ", "wrote", "insert", "updat", "delet", "remov", "sav", "modif", "chang", "creat"];
const READING: &[&str] = &["read", "quer", "select", "fetch", "load"];
const DEFINING: &[&str] = &["defin", "declar", "schema", "created"];
const LISTENING: &[&str] = &["listen", "subscrib", "consum", "handl", "react", "receiv", "runs", "hook", "process"];
const SENDING: &[&str] = &["emit", "send", "fire", "publish", "dispatch", "enqueue", "queues", "trigger", "rais"];
const REQUESTING: &[&str] = &["call", "send", "post", "request", "hit", "use", "fetch", "frontend", "client"];

const MAX_WORDS_OF_PATH: usize = 10;
const MAX_WORDS_OF_NAMES: usize = 7;

const TRACING: &[&str] = &[
    "what happens",
    "walk me",
    "walk through",
    "step by step",
    "end to end",
    "end-to-end",
    "all the way",
    "down to",
    "get from",
    "gets from",
    "end up",
    "ends up",
    "take me",
    "path from",
    "way from",
    "chain from",
    "happens when",
    "happens after",
];
/// They say how to answer, and not about what.
const OF_TRACING: &[&str] = &[
    "happens", "happen", "walk", "step", "end", "way", "follow", "trace", "flow", "click", "clicks", "clicking",
    "press", "presses", "button", "code", "path", "someone", "want", "need", "see", "down", "get", "gets", "show",
    "say", "never", "walk", "actually", "two", "ends",
];

/// What a question asks about links.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct LinkQuery {
    /// The words that may be a key, the likeliest first.
    pub keys: Vec<String>,
    /// An HTTP method.
    pub method: Option<String>,
    pub inventory: Option<Inventory>,
    pub wants_definition: bool,
    /// Or senders.
    pub wants_writers: bool,
    pub wants_readers: bool,
    pub wants_listeners: bool,
    /// Whether it asks a second thing after an "and".
    pub has_several_parts: bool,
    /// The sorts of write that it names, such as `insert`.
    pub writes: Vec<&'static str>,
}

/// What can be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Inventory {
    ScheduledJobs,
    Tasks,
    Listeners,
    Commands,
    Flags,
    Tables,
    Environment,
    /// Those that the question describes.
    Tests,
}

/// A reading about links, and when to ask it.
#[derive(Clone, Debug)]
pub struct LinkReading {
    /// The reading.
    pub reading: Classification,
    /// Whether it is asked before the model's reading, and not just if that finds nothing.
    pub leads: bool,
}

struct Words<'a>(&'a [Token<'a>]);

impl Words<'_> {
    fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|token| !token.is_code() && words.contains(&&*token.word))
    }

    fn has_stem(&self, stems: &[&str]) -> bool {
        self.0.iter().any(|token| !token.is_code() && stems.iter().any(|stem| token.word.starts_with(stem)))
    }

    /// Those beside one of the nouns, and then the names. The word before a noun is the likelier: "the orders table".
    fn keys(&self, nouns: &[&str]) -> Vec<String> {
        let is_noun = |token: &Token| token.is_one_of(nouns);
        let before = self.0.windows(2).filter(|pair| is_noun(&pair[1])).map(|pair| &pair[0]);
        let after = self.0.windows(2).filter(|pair| is_noun(&pair[0])).map(|pair| &pair[1]);
        let names = self.0.iter().filter(|token| token.is_name());
        let keys = before.chain(after).chain(names).filter(|it| it.is_name() || vocabulary::is_content(&it.word));
        keys.map(|token| token.text.to_owned()).collect()
    }

    fn inventory(&self) -> Option<Inventory> {
        let asks_for_all = self.has(&["list", "all", "every", "which", "what", "show", "enumerate", "inventory"]);
        if !asks_for_all
            || (self.0.iter().any(Token::is_code) && !self.has(&["list", "subcommands", "commands"]))
            || self.has(&["happens", "how", "why"])
        {
            return None;
        }
        let is_many =
            |plural: &[&str], singular: &[&str]| self.has(plural) || (self.has(&["every"]) && self.has(singular));
        let has_jobs = is_many(&["jobs", "tasks", "crons", "workers", "processors"], &["job", "task"]);
        let is_timed = self.has_stem(&["cron", "schedul", "periodic", "recurring", "timer"]);
        if is_timed && (has_jobs || self.has(&["runs", "run"])) {
            Some(Inventory::ScheduledJobs)
        } else if has_jobs {
            Some(Inventory::Tasks)
        } else if is_many(
            &["listeners", "events", "signals", "subscribers", "receivers"],
            &["listener", "event", "signal"],
        ) {
            Some(Inventory::Listeners)
        } else if self.has(&["env", "environment"]) && is_many(&["variables", "vars"], &["variable", "var"]) {
            Some(Inventory::Environment)
        } else if is_many(&["flags"], &["flag"]) && !self.has(&["feature"]) {
            Some(Inventory::Flags)
        } else if is_many(&["commands", "subcommands"], &["command", "subcommand"]) {
            Some(Inventory::Commands)
        } else {
            is_many(&["tables"], &["table"]).then_some(Inventory::Tables)
        }
    }

    fn sorts_of_write(&self) -> Vec<&'static str> {
        let sorts: [(&str, &[&str]); 3] =
            [("insert", &["insert", "creat"]), ("update", &["updat"]), ("delete", &["delet", "remov"])];
        let named = sorts.into_iter().filter(|(_, stems)| self.has_stem(stems)).map(|(sort, _)| sort);
        if self.has_stem(&["writ", "wrote", "sav", "modif", "chang"]) { Vec::new() } else { named.collect() }
    }
}

/// `best` is how the model reads the question. The likeliest comes first.
pub(crate) fn readings(text: &str, tokens: &[Token], best: &Classification) -> Vec<LinkReading> {
    let relation = best.sub_query.relation;
    let is_settled = matches!(relation, Relation::History | Relation::Changes | Relation::Tests | Relation::Impact);
    let is_pattern = matches!(best.sub_query.text, Some(crate::Text::Regex(_)));
    // A blast radius is what a route's callers are often read as.
    let asks_for_requests =
        relation == Relation::Impact && text.contains(" /") && Words(tokens).has(&["calls", "requests"]);
    if (is_settled && !asks_for_requests) || is_pattern || best.class == Class::Docs {
        return Vec::new();
    }
    let words = Words(tokens);
    let base = LinkQuery {
        wants_definition: words.has_stem(DEFINING),
        wants_writers: words.has_stem(WRITING),
        wants_readers: words.has_stem(READING),
        wants_listeners: words.has_stem(LISTENING),
        has_several_parts: words.has(&["and"]),
        writes: words.sorts_of_write(),
        ..LinkQuery::default()
    };
    let mut readings = Vec::new();
    let mut add = |class, relation, leads, links| {
        let mut sub_query = SubQuery { links: Some(links), ..SubQuery::new(relation) };
        sub_query::add_details(&mut sub_query, tokens);
        if relation == Relation::Trace {
            sub_query.words.retain(|word| !OF_TRACING.contains(&&*word.to_lowercase()));
        }
        let reason = "names what joins the parts of an application".to_owned();
        readings.push(LinkReading {
            reading: Classification { class, confidence: best.confidence, reason, sub_query },
            leads,
        });
    };
    let lower = text.to_lowercase();
    let asks_for_trace = TRACING.iter().any(|phrase| lower.contains(phrase))
        || tokens.iter().any(|token| token.starts_sentence && matches!(&*token.word, "follow" | "trace"));
    let asks_for_way = words.has(&["how"])
        && words.has(&["get", "gets", "reach", "reaches", "travel", "make", "go", "flow", "turn", "become"])
        && words.has(&["to", "into", "from", "reach", "reaches", "become"]);
    let addresses = addresses(text);
    let is_between_names = relation == Relation::Path
        && best.sub_query.names.len() > usize::from(base.wants_listeners)
        && best.sub_query.names.iter().all(|name| tokens.iter().any(|it| it.is_code() && it.text == name));

    let names = || tokens.iter().filter(|it| it.is_code()).map(|it| it.text.to_owned()).collect();
    if relation == Relation::Topic && words.has(&["test", "tests", "tested", "specs"]) && !words.has(&["how", "why"]) {
        add(
            Class::ArchitectureShape,
            Relation::Inventory,
            true,
            LinkQuery { inventory: Some(Inventory::Tests), ..LinkQuery::default() },
        );
    }
    // So long a question says more than its route or its two names.
    if asks_for_trace && tokens.len() > MAX_WORDS_OF_NAMES && (is_between_names || !addresses.is_empty()) {
        add(Class::PathQuery, Relation::Trace, true, LinkQuery { keys: names(), ..LinkQuery::default() });
    }
    if !addresses.is_empty() || words.has(ADDRESS_NOUNS) {
        let links = LinkQuery {
            keys: if addresses.is_empty() { words.keys(ADDRESS_NOUNS) } else { addresses.clone() },
            method: text.split(|c: char| !c.is_alphabetic()).find(|word| METHODS.contains(word)).map(str::to_owned),
            wants_writers: tokens
                .iter()
                .any(|it| !it.is_name() && REQUESTING.iter().any(|stem| it.word.starts_with(stem))),
            ..LinkQuery::default()
        };
        let names_route = best.sub_query.names.iter().any(|name| name.contains('/'));
        let has_own_answer =
            relation == Relation::EntryPoints || (names_route && (relation == Relation::Path || tokens.len() <= 2));
        add(Class::TypedSymbol, Relation::Endpoint, !has_own_answer && !is_between_names, links);
    }
    if is_between_names {
        if asks_for_trace && best.sub_query.names.len() > 1 {
            add(Class::PathQuery, Relation::Trace, false, LinkQuery { keys: names(), ..LinkQuery::default() });
        }
        return readings;
    }
    let has_setting_noun = words.has(SETTING_NOUNS);
    let is_setting = |token: &&Token| {
        let is_dotted_key = token.text.matches('.').count() > 1 && !token.text.contains(char::is_uppercase);
        is_variable_name(token.text) || is_dotted_key || (has_setting_noun && token.is_code())
    };
    let keys: Vec<String> = tokens.iter().filter(is_setting).map(|token| token.text.to_owned()).collect();
    let asks_which =
        ["which setting", "what setting", "which env", "what env", "which config", "which option", "which property"]
            .iter()
            .any(|it| lower.contains(it));
    if !keys.is_empty() || (asks_which && words.inventory().is_none()) {
        add(Class::TypedSymbol, Relation::Setting, true, LinkQuery { keys, ..base.clone() });
    }
    // The model finds the two ends of a short question well, and a path between them is surer than a trace.
    let is_short_path = relation == Relation::Path && tokens.len() <= MAX_WORDS_OF_PATH;
    let asks_for_trace = asks_for_trace || asks_for_way;
    let wants_senders = words.has_stem(SENDING);
    if !asks_for_trace && tokens.len() > 1 && (base.wants_listeners || wants_senders || words.has(MESSAGE_NOUNS)) {
        let links = LinkQuery { keys: words.keys(MESSAGE_NOUNS), wants_writers: wants_senders, ..base.clone() };
        add(Class::TypedSymbol, Relation::Event, true, links);
    }
    let asks_who = words.has(&["who", "where", "which", "what"]) && (base.wants_writers || base.wants_readers);
    if !asks_for_trace && (words.has(TABLE_NOUNS) || asks_who) {
        add(Class::TypedSymbol, Relation::Data, true, LinkQuery { keys: words.keys(TABLE_NOUNS), ..base.clone() });
    }
    if let Some(inventory) = words.inventory() {
        let links = LinkQuery { inventory: Some(inventory), ..LinkQuery::default() };
        add(
            Class::ArchitectureShape,
            Relation::Inventory,
            relation != Relation::EntryPoints || inventory != Inventory::Commands,
            links,
        );
    }
    if addresses.is_empty() && (asks_for_trace || relation == Relation::Path) {
        add(
            Class::PathQuery,
            Relation::Trace,
            asks_for_trace && (!is_short_path || lower.contains("happens")),
            LinkQuery { keys: names(), ..LinkQuery::default() },
        );
    }
    readings
}

/// As in `MAIL_HOST`.
fn is_variable_name(text: &str) -> bool {
    text.contains('_')
        && text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// The paths of the URLs in a text, without their hosts and queries.
fn addresses(text: &str) -> Vec<String> {
    let address = |word: &str| {
        let word = word.trim_matches(['"', '\'', '`', '(', ')', ',', '.', '?', '!']);
        let path = match word.split_once("://") {
            Some((_, rest)) => &rest[rest.find('/')?..],
            None => word,
        };
        let path = path.split(['?', '#']).next()?;
        (path.starts_with('/') && path.len() > 1).then(|| path.to_owned())
    };
    text.split_whitespace().filter_map(address).collect()
}

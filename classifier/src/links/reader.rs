//! Which readings about links a question has, and which of them go before the model's.

use super::trace::{self, Wish};
use super::words::Words;
use super::{Inventory, LinkQuery, LinkReading};
use crate::tokens::Token;
use crate::{Class, Classification, Relation, SubQuery, sub_query, vocabulary};

const TABLE_NOUNS: &[&str] = &["table", "row", "rows", "model", "entity", "column", "field", "records", "collection"];
const SETTING_NOUNS: &[&str] = &[
    "setting",
    "config",
    "configured",
    "env",
    "environment",
    "property",
    "option",
    "default",
    "flag",
    "effect",
    "var",
];
const OF_THE_PAST: &[&str] = &[
    "commit", "commits", "when", "why", "ago", "blame", "history", "author", "wrote", "changed", "touched", "recent",
    "last",
];
const MESSAGE_NOUNS: &[&str] = &["event", "signal", "message", "topic", "queue", "job", "task", "channel"];
const ADDRESS_NOUNS: &[&str] = &["endpoint", "route", "url"];
const OF_ENTRIES: &[&str] = &["endpoint", "route", "url", "entr", "api", "page", "program", "handler"];
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const WRITING: &[&str] =
    &["writ", "wrote", "insert", "updat", "delet", "remov", "sav", "modif", "chang", "creat", "sets", "increm"];
const READING: &[&str] = &["read", "quer", "select", "fetch", "load", "count"];
const DEFINING: &[&str] = &["defin", "declar", "schema", "created"];
const LISTENING: &[&str] = &["listen", "subscrib", "consum", "handl", "react", "receiv", "runs", "hook", "process"];
const SENDING: &[&str] = &["emit", "send", "fire", "publish", "dispatch", "enqueue", "queues", "trigger", "rais"];
const REQUESTING: &[&str] =
    &["call", "send", "submit", "post", "request", "hit", "use", "fetch", "frontend", "client", "link"];

const MAX_WORDS_OF_PATH: usize = 10;
const MAX_WORDS_OF_NAMES: usize = 14;
const MAX_WORDS_OF_ROUTE: usize = 7;

/// A question, with the model's reading of it.
struct Reader<'a> {
    text: &'a str,
    words: Words<'a>,
    best: &'a Classification,
    readings: Vec<LinkReading>,
}

/// `best` is how the model reads the question. The likeliest comes first.
pub(crate) fn readings(text: &str, tokens: &[Token], best: &Classification) -> Vec<LinkReading> {
    let mut reader = Reader { text, words: Words(tokens), best, readings: Vec::new() };
    let relation = best.sub_query.relation;
    let wish = trace::wish(text, tokens);
    let words = Words(tokens);
    let asks = tokens.iter().any(|token| vocabulary::is_question_word(&token.word));
    match relation {
        _ if matches!(best.sub_query.text, Some(crate::Text::Regex(_))) => {}
        _ if best.class == Class::Docs && tokens.first().is_some_and(|first| first.word == "list") => {
            reader.add_inventory()
        }
        _ if best.class == Class::Docs && words.has(&["read", "effect"]) => reader.add_setting(),
        _ if best.class == Class::Docs && wish < Wish::Stated => {}
        _ if matches!(best.sub_query.text, Some(crate::Text::Message(_))) && wish == Wish::None && !asks => {}
        _ if asks_which_tests(tokens) && !matches!(relation, Relation::Changes | Relation::Tests) => reader.add_tests(),
        Relation::Changes => {}
        Relation::Tests => reader.add_tests(),
        // These are what questions about links are often taken for.
        Relation::History if words.has(OF_THE_PAST) && wish < Wish::Stated => {}
        Relation::History if wish > Wish::None => reader.add_trace(true, false),
        Relation::History => reader.add_data(),
        Relation::Impact if text.contains(" /") && words.has(&["calls", "requests"]) => reader.add_endpoint(true),
        Relation::Impact if wish == Wish::Stated && !best.sub_query.is_rename && tokens.len() > MAX_WORDS_OF_NAMES => {
            reader.add_trace(true, false)
        }
        Relation::Impact if words.has(&["turn", "enable", "disable", "set"]) => reader.add_setting(),
        Relation::Impact => {}
        _ => reader.add_all(wish),
    }
    reader.readings
}

impl Reader<'_> {
    fn add_all(&mut self, wish: Wish) {
        let tokens = self.words.0;
        let SubQuery { relation, names, .. } = &self.best.sub_query;
        let has_address = !addresses(self.text).is_empty();
        let is_between_names = *relation == Relation::Path
            && names.len() > usize::from(self.words.has_stem(LISTENING) || tokens.len() > MAX_WORDS_OF_ROUTE)
            && names.iter().all(|name| tokens.iter().any(|it| it.is_code() && it.text == name));
        if *relation == Relation::Topic {
            self.add_tests();
        }
        // So long a question says more than its route or its two names.
        let is_long = if is_between_names {
            tokens.len() > MAX_WORDS_OF_NAMES
        } else {
            has_address && tokens.len() > MAX_WORDS_OF_ROUTE
        };
        if is_long && (wish == Wish::Stated || (wish == Wish::Implied && self.words.has(&["how"]))) {
            self.add_trace(true, false);
        }
        let names_route = names.iter().any(|name| name.contains('/'));
        let asks_for_path =
            *relation == Relation::Path && !self.words.has(&["submit", "submits", "posts", "sends", "who"]);
        let has_own_answer =
            *relation == Relation::EntryPoints || (names_route && (asks_for_path || tokens.len() <= 2));
        if has_address || (wish == Wish::None && self.words.has(ADDRESS_NOUNS)) {
            self.add_endpoint(!has_own_answer && !is_between_names);
        }
        if is_between_names {
            // A table is no end of a path, and a trace can end in one.
            let ends_in_table = self.words.has(&["table"]);
            return self.add_trace(ends_in_table, !ends_in_table);
        }
        if wish < Wish::Stated || self.words.has(SETTING_NOUNS) || self.words.has(&["read", "set"]) {
            self.add_setting();
        }
        if wish == Wish::None || (wish == Wish::Implied && !self.words.has(&["how"])) {
            self.add_event();
            self.add_data();
        }
        // "What runs" asks for a trace, but not on a schedule.
        let asks_for_schedule =
            self.words.inventory() == Some(Inventory::ScheduledJobs) && tokens.len() <= MAX_WORDS_OF_ROUTE;
        if wish == Wish::None || asks_for_schedule {
            self.add_inventory();
        }
        // The model finds the two ends of a short question well, and a path between them is surer than a trace.
        let is_story = self.words.has(&["i", "my"]);
        let is_short_path = *relation == Relation::Path && tokens.len() <= MAX_WORDS_OF_PATH && !is_story;
        let has_own_subject =
            wish == Wish::Implied && self.best.class == Class::TypedSymbol && self.best.confidence > 0.8;
        if !has_address && (wish > Wish::None || *relation == Relation::Path) {
            let has_no_end = self.words.has(&["happens"]);
            self.add_trace(wish > Wish::None && (has_no_end || !is_short_path) && !has_own_subject, false);
        }
    }

    fn add(&mut self, class: Class, relation: Relation, leads: bool, links: LinkQuery) {
        let mut sub_query = SubQuery { links: Some(links), ..SubQuery::new(relation) };
        sub_query::add_details(&mut sub_query, self.words.0);
        let reason = "names what joins the parts of an application".to_owned();
        let reading = Classification { class, confidence: self.best.confidence, reason, sub_query };
        self.readings.push(LinkReading { reading, leads });
    }

    /// What the verbs ask about these keys.
    fn query(&self, keys: Vec<String>) -> LinkQuery {
        LinkQuery {
            keys,
            wants_definition: self.words.has_stem(DEFINING),
            wants_migrations: self.words.has_stem(&["migration"]),
            wants_writers: self.words.has_stem(WRITING),
            wants_readers: self.words.has_stem(READING),
            wants_listeners: self.words.has_stem(LISTENING),
            has_several_parts: self.words.has(&["and"]),
            writes: self.words.sorts_of_write(),
            ..LinkQuery::default()
        }
    }

    fn add_trace(&mut self, leads: bool, is_between_keys: bool) {
        let mut reading = trace::reading(self.words.0, self.best.confidence);
        if let Some(links) = &mut reading.sub_query.links {
            links.is_between_keys = is_between_keys;
        }
        self.readings.push(LinkReading { reading, leads });
    }

    fn add_tests(&mut self) {
        let is_about_diff = self.words.has(&["my", "changes", "diff", "branch", "commit", "run"])
            || !self.words.0.first().is_some_and(|first| first.is_one_of(&["is", "are"]))
                && self.words.has_stem(&[
                    "affected",
                    "impacted",
                    "break",
                    "broke",
                    "edited",
                    "edits",
                    "uncommitted",
                    "changed",
                ]);
        let has_name = self.best.sub_query.relation == Relation::Tests && self.words.0.iter().any(Token::is_code);
        if self.words.has(&["test", "tests", "tested", "spec", "specs"])
            && !self.words.has(&["how", "why"])
            && !is_about_diff
        {
            let links = LinkQuery { inventory: Some(Inventory::Tests), ..LinkQuery::default() };
            let leads = self.best.sub_query.relation != Relation::Tests || self.best.sub_query.names.is_empty();
            self.add(
                Class::ArchitectureShape,
                Relation::Inventory,
                leads && !(has_name && self.words.0.len() < 8),
                links,
            );
        }
    }

    fn add_endpoint(&mut self, leads: bool) {
        let addresses = addresses(self.text);
        let asks_who = |token: &Token| !token.is_name() && REQUESTING.iter().any(|stem| token.word.starts_with(stem));
        let links = LinkQuery {
            keys: if addresses.is_empty() { self.words.keys(ADDRESS_NOUNS) } else { addresses },
            method: self
                .text
                .split(|c: char| !c.is_alphabetic())
                .find(|word| METHODS.contains(word))
                .map(str::to_owned),
            wants_writers: self.words.0.iter().any(asks_who),
            has_several_parts: self.words.has(&["and"]),
            ..LinkQuery::default()
        };
        self.add(Class::TypedSymbol, Relation::Endpoint, leads, links);
    }

    fn add_setting(&mut self) {
        let names_sort = self.words.has(SETTING_NOUNS) || self.words.has(&["checked", "enforced"]);
        let asks_for_symbol =
            self.best.class == Class::TypedSymbol && self.best.sub_query.relation != Relation::Definition;
        let is_setting = |token: &&Token| {
            let is_dotted = token.text.contains('.') && token.text.starts_with(char::is_lowercase) && !token.is_file();
            is_variable_name(without_value(token.text))
                || (is_dotted && !asks_for_symbol)
                || (names_sort && token.is_code())
        };
        let keys: Vec<String> =
            self.words.0.iter().filter(is_setting).map(|token| without_value(token.text).to_owned()).collect();
        let asks_which = |pair: &[Token]| {
            pair[0].is_one_of(&["which", "what", "that", "an"])
                && pair[1].is_one_of(&["setting", "env", "environment", "config", "option", "property"])
        };
        if !keys.is_empty()
            || (self.words.0.windows(2).any(asks_which) && self.words.inventory() != Some(Inventory::Environment))
        {
            self.add(Class::TypedSymbol, Relation::Setting, true, LinkQuery { names_sort, ..self.query(keys) });
        }
    }

    fn add_event(&mut self) {
        let wants_senders = self.words.has_stem(SENDING);
        if self.words.0.len() > 1 && (self.words.has_stem(LISTENING) || wants_senders || self.words.has(MESSAGE_NOUNS))
        {
            let links = LinkQuery { wants_writers: wants_senders, ..self.query(self.words.keys(MESSAGE_NOUNS)) };
            self.add(Class::TypedSymbol, Relation::Event, true, links);
        }
    }

    fn add_data(&mut self) {
        let links = self.query(self.words.keys(TABLE_NOUNS));
        let asks_who =
            self.words.has(&["who", "where", "which", "what"]) && (links.wants_writers || links.wants_readers);
        if self.words.has(TABLE_NOUNS) || asks_who {
            let names_sort =
                self.words.has(&["column"]) || (asks_who && links.wants_writers && links.has_several_parts);
            self.add(Class::TypedSymbol, Relation::Data, true, LinkQuery { names_sort, ..links });
        }
    }

    fn add_inventory(&mut self) {
        let relation = self.best.sub_query.relation;
        let leads = match self.words.inventory() {
            None => return,
            Some(Inventory::Commands) => relation != Relation::EntryPoints,
            Some(Inventory::Variants) if relation == Relation::EntryPoints => !self.words.has_stem(OF_ENTRIES),
            Some(Inventory::Variants) => relation == Relation::Topic,
            Some(_) => true,
        };
        let links = LinkQuery { inventory: self.words.inventory(), ..LinkQuery::default() };
        self.add(Class::ArchitectureShape, Relation::Inventory, leads, links);
    }
}

/// As in "which tests check …" and "is there a spec for …".
pub(crate) fn asks_which_tests(tokens: &[Token]) -> bool {
    let opens = tokens.first().is_some_and(|first| first.is_one_of(&["which", "is", "are"]));
    let mut nouns = tokens.iter().skip(1).filter(|token| !token.is_one_of(&["there", "a", "any"]));
    opens && nouns.next().is_some_and(|noun| noun.is_one_of(&["test", "tests", "spec", "specs"]))
}

fn without_value(text: &str) -> &str {
    text.split_once('=').map_or(text, |(key, _)| key)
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
        let word = word.trim_matches(['"', '\'', '`', '(', ')', ',', '.', '?', '!', ':', ';']);
        let word = word.split(['?', '#']).next()?;
        let path = match word.split_once("://") {
            Some((_, rest)) => &rest[rest.find('/')?..],
            None => word,
        };
        (path.starts_with('/') && path.len() > 1).then(|| path.to_owned())
    };
    text.split_whitespace().filter_map(address).collect()
}

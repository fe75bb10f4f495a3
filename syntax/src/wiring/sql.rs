//! The tables that SQL names. Strings in code are often fragments, so this reads tokens and not whole statements.

use sqlparser::dialect::GenericDialect;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::{Wire, WireKind};
use crate::DefId;

const VERBS: [&str; 11] =
    ["select", "insert", "update", "delete", "with", "create", "alter", "drop", "truncate", "merge", "replace"];
/// Where the name of a table would stand, these say that none does.
const NO_TABLES: [&str; 12] =
    ["select", "set", "lateral", "values", "where", "the", "a", "an", "of", "skip", "nowait", "unnest"];
const SKIPPED: [&str; 5] = ["if", "not", "exists", "only", "table"];

/// Whether a string starts as a statement does. A sentence that starts with such a verb has one capital.
pub(super) fn is_statement(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '\t', '\r', '\n', '(']);
    let Some((first, _)) = text[..text.floor_char_boundary(10)].split_once(char::is_whitespace) else { return false };
    if !VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(first)) {
        return matches!(first, "FROM" | "JOIN" | "LEFT" | "INNER");
    }
    let has_clause = [" where ", " set ", " values", "* from", " table ", "\nfrom", " from\n", "  from"];
    !first.contains(char::is_lowercase)
        || (!first.contains(char::is_uppercase) && has_clause.iter().any(|clause| text.contains(clause)))
}

/// A word in lower case, with its line counted from 0, and as it is written. Any other token is empty but for its mark.
struct Word {
    folded: String,
    written: String,
    line: u32,
}

fn words(text: &str) -> Vec<Word> {
    let mut tokens = Vec::new();
    // What was read before a fault still counts.
    _ = Tokenizer::new(&GenericDialect, text).tokenize_with_location_into_buf(&mut tokens);
    let mut words: Vec<Word> = Vec::new();
    for token in tokens {
        let written = match token.token {
            Token::Whitespace(_) => continue,
            Token::Word(word) => word.value,
            Token::Period => ".".to_owned(),
            Token::LParen => "(".to_owned(),
            _ => String::new(),
        };
        // Of `public.orders`, only the last part is kept.
        if words.pop_if(|last| last.written == ".").is_some() {
            words.pop();
        }
        words.push(Word {
            folded: written.to_lowercase(),
            written,
            line: token.span.start.line.saturating_sub(1) as u32,
        });
    }
    words
}

/// A wire for each table in a text that starts on `first_line`.
pub(crate) fn wires(text: &str, first_line: u32, scope: Option<DefId>) -> Vec<Wire> {
    let words = words(&text.replace("\\n", "  ").replace("\\\"", "\"").replace("\"\"", "\""));
    let word = |at: usize| words.get(at).map_or("", |word| &*word.folded);
    let is_named_query =
        |name: &str| (0..words.len()).any(|at| word(at) == name && word(at + 1) == "as" && word(at + 2) == "(");
    let has_named_queries = words.iter().any(|word| word.folded == "with");
    let mut wires = Vec::new();
    for at in 0..words.len() {
        let before = |back: usize| at.checked_sub(back).map_or("", word);
        let (kind, label) = match (word(at), before(1)) {
            ("table", "create" | "unlogged" | "virtual") => (WireKind::Table, ""),
            ("table", "alter") => (WireKind::Table, "alter"),
            ("table", "drop") => (WireKind::Table, "drop"),
            ("into", "insert" | "ignore" | "replace" | "merge") => (WireKind::Write, "insert"),
            ("update", "do" | "for" | "on" | "key" | "before" | "after" | "or") => continue,
            ("update", _) if (2..6).any(|ahead| word(at + ahead) == "set") => (WireKind::Write, "update"),
            ("from", "delete") | ("truncate", _) => (WireKind::Write, "delete"),
            ("from", "distinct") => continue,
            ("from", _) if before(3) == "extract" => continue,
            ("from" | "join", _) => (WireKind::Read, ""),
            _ => continue,
        };
        let Some(place) = (at + 1..words.len()).find(|&next| !SKIPPED.contains(&word(next))) else { continue };
        let name = &words[place];
        let is_function = kind == WireKind::Read && word(place + 1) == "(";
        let is_name =
            name.written.starts_with(|c: char| c.is_alphabetic() || c == '_') && !NO_TABLES.contains(&&*name.folded);
        if is_name && !is_function && !(has_named_queries && is_named_query(&name.folded)) {
            let wire = Wire::new(kind, first_line + words[at].line, label, &name.written, scope);
            wires.push(Wire { end_line: first_line + name.line, ..wire });
        }
    }
    wires
}

//! A question as words and names.

use crate::vocabulary;

/// Cues stand near the start or the end. What lies between, in a long paste, is not read for them.
const MAX_TOKENS: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Word,
    /// Capitalised where English would not do so.
    Proper,
    /// No English word looks like this.
    Code,
    /// In backticks or quotes.
    Quoted,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'q> {
    /// As it is written, without quotes or the punctuation around it.
    pub(crate) text: &'q str,
    /// In lower case.
    pub(crate) word: String,
    /// The cue word that it may be a slip for.
    pub(crate) meant: Option<&'static str>,
    pub(crate) shape: Shape,
    pub(crate) starts_sentence: bool,
    /// Whether a comma or the like follows, or the sentence ends.
    pub(crate) ends_clause: bool,
}

impl Token<'_> {
    pub(crate) fn is_code(&self) -> bool {
        matches!(self.shape, Shape::Code | Shape::Quoted)
    }

    pub(crate) fn is_name(&self) -> bool {
        self.shape != Shape::Word
    }

    pub(crate) fn is_version(&self) -> bool {
        let number = self.word.strip_prefix('v').unwrap_or(&self.word);
        let is_numeric = number.starts_with(|c: char| c.is_ascii_digit())
            && number.chars().all(|c| c.is_ascii_digit() || ".x".contains(c));
        is_numeric && (number.contains('.') || number != self.word)
    }

    pub(crate) fn is_file(&self) -> bool {
        let extension = self.text.rsplit_once('.').map_or("", |(_, extension)| extension);
        self.is_code() && (self.text.contains('/') || vocabulary::is_extension(extension))
    }
}

pub(crate) fn split(question: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut starts_sentence = true;
    let mut rest = question.trim_start();
    while !rest.is_empty() {
        let (text, is_quoted, trailing, after) = next(rest);
        rest = after.trim_start();
        let ends_sentence = trailing.contains(['.', '?', '!', ';']) || after[..after.len() - rest.len()].contains('\n');
        if text.chars().any(char::is_alphanumeric) || is_quoted || matches!(text, "->" | "=>" | "-->" | "→") {
            let shape =
                if is_quoted { Shape::Quoted } else { shape(text, trailing.starts_with("()"), starts_sentence) };
            let word = text.to_lowercase().replace('’', "'");
            let meant = (shape == Shape::Word || starts_sentence).then(|| vocabulary::corrected(&word)).flatten();
            tokens.push(Token { text, word, meant, shape, starts_sentence, ends_clause: false });
            starts_sentence = false;
        }
        if let Some(last) = tokens.last_mut() {
            last.ends_clause |=
                ends_sentence || rest.is_empty() || trailing.contains([',', ':']) || matches!(text, "-" | "—" | "--");
        }
        starts_sentence |= ends_sentence;
    }
    if tokens.len() > MAX_TOKENS {
        tokens.drain(MAX_TOKENS / 2..tokens.len() - MAX_TOKENS / 2);
    }
    tokens
}

/// The next token's text, whether it was quoted, the punctuation after it, and the rest of the question.
fn next(rest: &str) -> (&str, bool, &str, &str) {
    let chunk_end = |text: &str| text.find(char::is_whitespace).unwrap_or(text.len());
    let opened = rest.trim_start_matches('(');
    for (open, close) in [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”')] {
        let is_end = |(_, after): &(&str, &str)| !after.starts_with(|c: char| c.is_alphanumeric() && open != '`');
        if let Some((inside, after)) = opened.strip_prefix(open).and_then(|text| text.split_once(close)).filter(is_end)
        {
            let (trailing, after) = after.split_at(chunk_end(after));
            return (
                inside.strip_suffix("()").filter(|name| !name.is_empty()).unwrap_or(inside),
                true,
                trailing,
                after,
            );
        }
    }
    let mut chunk = &rest[..chunk_end(rest)];
    // `ADR 9` is one token.
    if let Some(number) = rest
        .get(..4)
        .filter(|kind| kind.eq_ignore_ascii_case("adr "))
        .map(|_| &rest[4..])
        .filter(|number| number.starts_with(|c: char| c.is_ascii_digit()))
    {
        chunk = &rest[..4 + chunk_end(number)];
    }
    // So is `POST /orders`.
    let is_verb = ["get", "post", "put", "patch", "delete", "head", "options", "any"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(chunk));
    if let Some(path) = rest[chunk.len()..].strip_prefix(" /").filter(|_| is_verb) {
        chunk = &rest[..chunk.len() + 2 + chunk_end(path)];
    }
    // `a->b` is three tokens.
    if let Some((at, arrow)) = ["-->", "->", "→"].iter().find_map(|arrow| Some((chunk.find(arrow)?, arrow))) {
        chunk = &chunk[..if at == 0 { arrow.len() } else { at }];
    }
    let start =
        if chunk.starts_with("(*") { 0 } else { chunk.len() - chunk.trim_start_matches(['(', '"', '\'', '`']).len() };
    let body = chunk[start..].trim_end_matches(['?', '!', '.', ',', ';', ':', '(', ')', '"', '\'', '`']);
    let is_possessive = |owner: &&str| !vocabulary::is_grammar(&owner.to_lowercase());
    let body = body.strip_suffix("'s").filter(is_possessive).unwrap_or(body);
    (body, false, &chunk[start + body.len()..], &rest[chunk.len()..])
}

fn shape(text: &str, has_parentheses: bool, starts_sentence: bool) -> Shape {
    let joins_words =
        |mark: char| text.split(mark).filter(|part| part.len() > 1 && part.contains(char::is_alphabetic)).count() > 1;
    let has_hump = text.chars().skip(1).any(char::is_uppercase) && text.contains(char::is_lowercase);
    let is_plural_acronym = text.strip_suffix('s').is_some_and(|acronym| acronym.chars().all(char::is_uppercase));
    let is_numbered = text.split_once(['-', ' ']).is_some_and(|(kind, number)| {
        ((kind.len() > 1 && kind.chars().all(char::is_uppercase)) || kind == "adr") && number.parse::<u32>().is_ok()
    });
    let is_code = has_parentheses
        || text.contains(['_', '$', '@', '#', '(', '[', '<', '\\', '=', '*'])
        || text.contains("::")
        || text.contains(" /")
        || (text.starts_with(['-', '.', '/']) && text.contains(char::is_alphabetic))
        || (has_hump && !is_plural_acronym)
        || is_numbered
        || joins_words('.')
        || text.rsplit_once('.').is_some_and(|(_, extension)| vocabulary::is_extension(extension))
        || (joins_words('/')
            && !matches!(text, "and/or" | "read/write" | "request/response" | "input/output" | "async/await"));
    match text {
        "->" | "=>" | "-->" | "I" | "I'm" | "I'd" | "I've" | "I'll" => Shape::Word,
        _ if is_code => Shape::Code,
        _ if text.starts_with(char::is_uppercase) && !starts_sentence => Shape::Proper,
        _ => Shape::Word,
    }
}

//! A question as words and names.

use std::ops::Range;

use crate::vocabulary;

const ARROWS: [&str; 4] = ["-->", "->", "=>", "→"];
const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('「', '」'), ('«', '»')];
const HTTP_METHODS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "options", "any"];
/// A quotation mark with no partner this near is just a mark.
const MAX_QUOTED_BYTES: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Word,
    /// Capitalised where English would not do so, or a Latin word in Chinese, Japanese or Korean text.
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
    /// Where that is in the question.
    pub(crate) offset: usize,
    /// In lower case.
    pub(crate) word: String,
    pub(crate) shape: Shape,
    pub(crate) starts_sentence: bool,
    /// Whether a comma or the like follows, or the sentence ends.
    pub(crate) ends_clause: bool,
    /// Whether a question mark follows.
    pub(crate) ends_question: bool,
    /// Whether an `'s` follows.
    pub(crate) is_possessive: bool,
}

impl Token<'_> {
    pub(crate) fn is_code(&self) -> bool {
        matches!(self.shape, Shape::Code | Shape::Quoted)
    }

    pub(crate) fn is_name(&self) -> bool {
        self.shape != Shape::Word
    }

    pub(crate) fn is_one_of(&self, words: &[&str]) -> bool {
        self.shape == Shape::Word && words.contains(&&*self.word)
    }

    pub(crate) fn is_arrow(&self) -> bool {
        ARROWS.contains(&self.text)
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

    /// Such as `POST /orders`.
    pub(crate) fn is_route(&self) -> bool {
        let path = self.text.split_once(' ').map_or(self.text, |(_, path)| path);
        path.starts_with('/')
    }

    /// Several words in quotes.
    pub(crate) fn is_quoted_text(&self) -> bool {
        self.shape == Shape::Quoted && self.text.contains(' ') && !self.is_route()
    }

    /// Such as `ADR-7`.
    pub(crate) fn is_decision_record(&self) -> bool {
        let number = self.word.strip_prefix("adr").map(|rest| rest.trim_start_matches(['-', '_', ' ']));
        self.is_name() && number.is_some_and(|number| number.parse::<u32>().is_ok())
    }

    /// The word, or the common one that it seems to be a slip for.
    pub(crate) fn meant(&self) -> &str {
        if self.shape == Shape::Word { vocabulary::corrected(&self.word).unwrap_or(&self.word) } else { &self.word }
    }

    /// The name that it stands for: Go's `(*Server).Start` is `Server.Start`, and `render(props)` is `render`.
    pub(crate) fn spelling(&self) -> String {
        if let Some(method) = self.text.strip_prefix("(*") {
            return method.replace(')', "");
        }
        match self.text.split_once('(') {
            Some((name, _)) if !name.is_empty() && !self.is_file() => name.to_owned(),
            _ => self.text.to_owned(),
        }
    }
}

/// Chinese, Japanese and Korean letters, which touch a name with no space between.
pub(crate) fn is_unspaced_letter(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_wide_punctuation(c: char) -> bool {
    matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff20}' | '¿' | '¡' | '—' | '…')
}

pub(crate) fn split(question: &str) -> Vec<Token<'_>> {
    let has_unspaced_text = question.chars().any(is_unspaced_letter);
    let mut tokens: Vec<Token> = Vec::new();
    let mut starts_sentence = true;
    let mut at = question.len() - question.trim_start().len();
    while at < question.len() {
        let rest = &question[at..];
        let piece = quoted(rest).unwrap_or_else(|| unquoted(rest));
        let text = &rest[piece.text.clone()];
        let next = rest.len() - rest[piece.end..].trim_start().len();
        let trailing = &rest[piece.text.end..next];
        if text.chars().any(char::is_alphanumeric) || piece.is_quoted || ARROWS.contains(&text) {
            let shape = match shape(text, trailing.starts_with("()"), starts_sentence) {
                _ if piece.is_quoted => Shape::Quoted,
                Shape::Word if has_unspaced_text && text.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                    Shape::Proper
                }
                shape => shape,
            };
            tokens.push(Token {
                text,
                offset: at + piece.text.start,
                word: text.to_lowercase().replace('’', "'"),
                shape,
                starts_sentence,
                ends_clause: false,
                ends_question: false,
                is_possessive: trailing.starts_with("'s") || trailing.starts_with("’s"),
            });
            starts_sentence = false;
        }
        let is_abbreviation = matches!(text, "e.g" | "i.e" | "vs" | "etc");
        let ends_sentence = trailing.contains(['.', '?', '!', ';', '\n', '。', '？', '！']) && !is_abbreviation;
        at += next;
        if let Some(last) = tokens.last_mut() {
            let has_pause = trailing.contains([',', ':', '，', '、', '：', '—', '…']) || matches!(text, "-" | "--");
            last.ends_clause |= ends_sentence || has_pause || at == question.len();
            last.ends_question |= trailing.contains(['?', '？']);
        }
        starts_sentence |= ends_sentence;
    }
    tokens
}

/// The sentence that asks: the last with a question mark, else the last that starts like a question, else the last.
pub(crate) fn asking_sentence(tokens: &[Token]) -> Range<usize> {
    let mut sentences: Vec<Range<usize>> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match sentences.last_mut() {
            Some(sentence) if !token.starts_sentence => sentence.end = at + 1,
            _ => sentences.push(at..at + 1),
        }
    }
    // "Thanks!" and "Any idea?" ask nothing.
    let telling = || sentences.iter().rev().filter(|sentence| sentence.len() > 2);
    let marked = telling().find(|sentence| tokens[sentence.end - 1].ends_question);
    let worded = || telling().find(|sentence| vocabulary::opens_request(&tokens[sentence.start].word));
    marked.or_else(worded).or_else(|| telling().next()).cloned().unwrap_or(0..tokens.len())
}

/// A token at the start of some text.
struct Piece {
    text: Range<usize>,
    is_quoted: bool,
    /// Where the punctuation after it ends.
    end: usize,
}

fn quoted(rest: &str) -> Option<Piece> {
    let opened = rest.strip_prefix('(').unwrap_or(rest);
    let (open, close) = QUOTES.into_iter().find(|(open, _)| opened.starts_with(*open))?;
    let start = rest.len() - opened.len() + open.len_utf8();
    let near = &rest[start..rest.floor_char_boundary(start + MAX_QUOTED_BYTES)];
    let inside = &near[..near.find(close)?];
    let after = &rest[start + inside.len() + close.len_utf8()..];
    let is_apostrophe = open != '`' && after.starts_with(|c: char| c.is_ascii_alphanumeric());
    if is_apostrophe || inside.trim().is_empty() || inside.contains('\n') {
        return None;
    }
    let name = inside.strip_suffix("()").filter(|name| !name.is_empty()).unwrap_or(inside);
    let trailing = after.find(|c: char| c.is_whitespace() || is_unspaced_letter(c) || c == '`').unwrap_or(after.len());
    Some(Piece { text: start..start + name.len(), is_quoted: true, end: rest.len() - after.len() + trailing })
}

fn unquoted(rest: &str) -> Piece {
    let mut end = chunk_end(rest);
    // `ADR 9` and `POST /orders` are one token each.
    let (first, after) = rest.split_at(end);
    let is_record =
        |number: &str| first.eq_ignore_ascii_case("adr") && number.starts_with(|c: char| c.is_ascii_digit());
    let is_route = |path: &str| path.starts_with('/') && HTTP_METHODS.iter().any(|it| it.eq_ignore_ascii_case(first));
    if let Some(second) = after.strip_prefix(' ').filter(|second| is_record(second) || is_route(second)) {
        end += 1 + chunk_end(second);
    }
    let chunk = &rest[..end];
    let mut body = chunk.trim_end_matches(|c| "?!.,;:\"'`”".contains(c) || is_wide_punctuation(c));
    for ending in ["'s", "’s"] {
        if let Some(owner) = body.strip_suffix(ending).filter(|owner| !vocabulary::is_grammar(&owner.to_lowercase())) {
            body = owner;
        }
    }
    // Parentheses belong to `(*Server).Start` and to `(shop)/page.tsx`, and not to a name that they only surround.
    let keeps_parenthesis = body.starts_with("(*") || (body.starts_with('(') && body.contains(")/"));
    let start =
        if keeps_parenthesis { 0 } else { body.len() - body.trim_start_matches(['(', '"', '\'', '`', '“']).len() };
    let body = body[start..].trim_end_matches(['(', ')', '.', ',', '?', '"', '\'', '`']);
    Piece { text: start..start + body.len(), is_quoted: false, end }
}

/// Where a run of text ends: at a space, an arrow, or a change to or from a script that has no spaces.
fn chunk_end(text: &str) -> usize {
    if let Some(arrow) = ARROWS.iter().find(|arrow| text.starts_with(**arrow)) {
        return arrow.len();
    }
    let mut before: Option<char> = None;
    for (at, c) in text.char_indices() {
        let ends_here = before.is_some_and(|before| {
            let changes_script = is_unspaced_letter(before) != is_unspaced_letter(c) && before != '_' && c != '_';
            let is_punctuation = is_wide_punctuation(c) && c != '「' || "?!,".contains(c);
            let starts_arrow = ARROWS.iter().any(|arrow| *arrow != "=>" && text[at..].starts_with(arrow));
            c.is_whitespace() || starts_arrow || is_wide_punctuation(before) || (changes_script && !is_punctuation)
        });
        if ends_here {
            return at;
        }
        before = Some(c);
    }
    text.len()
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
        || (text.ends_with('/') && text.len() > 2)
        || (has_hump && !is_plural_acronym)
        || is_numbered
        || joins_words('.')
        || text.rsplit_once('.').is_some_and(|(_, extension)| vocabulary::is_extension(extension))
        || (joins_words('/')
            && !matches!(text, "and/or" | "read/write" | "request/response" | "input/output" | "async/await"));
    match text {
        "->" | "=>" | "-->" | "I" | "I'm" | "I'd" | "I've" | "I'll" | "I’m" | "I’d" | "I’ve" | "I’ll" => {
            Shape::Word
        }
        _ if is_code => Shape::Code,
        _ if text.starts_with(char::is_uppercase) && !starts_sentence => Shape::Proper,
        _ => Shape::Word,
    }
}

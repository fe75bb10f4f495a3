//! As much of the tokens as masking needs, before there is a tree.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Word,
    /// A number, a character or a string.
    Literal,
    /// One byte, or `::`.
    Sign,
    /// A line of the preprocessor, with those that continue it.
    Directive,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'s> {
    pub(crate) sort: Sort,
    pub(crate) text: &'s str,
    pub(crate) start: usize,
}

impl<'s> Token<'s> {
    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The tokens after a directive's `#`.
    pub(crate) fn inside(&self) -> Vec<Token<'s>> {
        let placed = |token: Token<'s>| Token { start: token.start + self.start + 1, ..token };
        scan(&self.text[1..], false).into_iter().filter(|token| token.text != "\\").map(placed).collect()
    }

    /// A directive's name, and the text after it.
    pub(crate) fn directive(&self) -> (&'s str, &'s str) {
        let text = self.text[1..].trim_start();
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        (name, rest.trim())
    }
}

/// Comments are left out.
pub(crate) fn tokens(source: &str) -> Vec<Token<'_>> {
    scan(source, true)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn scan(source: &str, has_directives: bool) -> Vec<Token<'_>> {
    let bytes = source.as_bytes();
    let mut tokens = Vec::with_capacity(source.len() / 6);
    let mut start = 0;
    while let Some(&byte) = bytes.get(start) {
        let rest = &bytes[start..];
        let (sort, length) = match byte {
            _ if byte.is_ascii_whitespace() => (None, 1),
            b'/' if let Some(length) = comment_length(rest) => (None, length),
            b'#' if has_directives => (Some(Sort::Directive), directive_length(rest)),
            b'"' if let Some(length) = verbatim_length(&bytes[..start], rest) => (Some(Sort::Literal), length),
            b'"' if start > 0 && bytes[start - 1] == b'R' => (Some(Sort::Literal), raw_length(rest)),
            b'"' | b'\'' => (Some(Sort::Literal), quoted_length(rest)),
            b'0'..=b'9' => (Some(Sort::Literal), rest.iter().take_while(|&&it| is_in_word(it) || it == b'\'').count()),
            _ if is_in_word(byte) => (Some(Sort::Word), rest.iter().take_while(|&&it| is_in_word(it)).count()),
            _ => (Some(Sort::Sign), if rest.starts_with(b"::") { 2 } else { 1 }),
        };
        if let Some((sort, text)) = sort.zip(source.get(start..start + length)) {
            tokens.push(Token { sort, text, start });
        }
        start += length;
    }
    tokens
}

fn comment_length(text: &[u8]) -> Option<usize> {
    match text.get(1)? {
        b'/' => Some(memchr::memchr(b'\n', text).unwrap_or(text.len())),
        b'*' => Some(memchr::memmem::find(&text[2..], b"*/").map_or(text.len(), |at| at + 4)),
        _ => None,
    }
}

/// One that is never closed ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == text[0] {
            break;
        }
    }
    at.min(text.len())
}

/// No string is opened by more.
const MAX_QUOTES: usize = 16;

/// C#'s strings, which have no escapes and may span lines.
fn verbatim_length(before: &[u8], text: &[u8]) -> Option<usize> {
    let quotes = text.iter().take(MAX_QUOTES).take_while(|&&byte| byte == b'"').count();
    if before.ends_with(b"@") || before.ends_with(b"@$") {
        let mut at = 1;
        while let Some(quote) = memchr::memchr(b'"', &text[at..]) {
            at += quote + 1;
            if text.get(at) != Some(&b'"') {
                return Some(at);
            }
            at += 1;
        }
        return Some(text.len());
    }
    let end = memchr::memmem::find(text.get(quotes..).filter(|_| quotes >= 3)?, &text[..quotes])?;
    Some(end + 2 * quotes)
}

fn raw_length(text: &[u8]) -> usize {
    let Some(open) = text.iter().take(18).position(|&byte| byte == b'(') else { return quoted_length(text) };
    let closing = [b")", &text[1..open], b"\""].concat();
    memchr::memmem::find(text, &closing).map_or(text.len(), |at| at + closing.len())
}

fn directive_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        at += match byte {
            b'\n' => break,
            b'\\' => 2 + usize::from(text[at + 1..].starts_with(b"\r\n")),
            b'/' => comment_length(&text[at..]).unwrap_or(1),
            b'"' => quoted_length(&text[at..]),
            _ => 1,
        };
    }
    at.min(text.len())
}

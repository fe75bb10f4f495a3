//! As much of the tokens as masking needs, before there is a tree.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Word,
    /// A number, a character or a string.
    Literal,
    /// One byte, or `::`.
    Sign,
    /// A line of the preprocessor, with those that continue it.
    Directive,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub(super) sort: Sort,
    pub(super) text: &'s str,
    pub(super) start: usize,
}

impl<'s> Token<'s> {
    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The tokens after a directive's `#`.
    pub(super) fn inside(&self) -> Vec<Token<'s>> {
        let placed = |token: Token<'s>| Token { start: token.start + self.start + 1, ..token };
        scan(&self.text[1..], false).into_iter().filter(|token| token.text != "\\").map(placed).collect()
    }

    /// A directive's name, and the text after it.
    pub(super) fn directive(&self) -> (&'s str, &'s str) {
        let text = self.text[1..].trim_start();
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        (name, rest.trim())
    }
}

/// Comments are left out.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    scan(source, true)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn scan(source: &str, has_directives: bool) -> Vec<Token<'_>> {
    let (bytes, mut tokens, mut start) = (source.as_bytes(), Vec::with_capacity(source.len() / 6), 0);
    while let Some(&byte) = bytes.get(start) {
        let rest = &bytes[start..];
        let (sort, length) = match byte {
            _ if byte.is_ascii_whitespace() => (None, 1),
            b'/' if let Some(length) = comment_length(rest) => (None, length),
            b'#' if has_directives => (Some(Sort::Directive), directive_length(rest)),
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

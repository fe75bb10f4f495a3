//! Valid TypeScript that tree-sitter-typescript 0.23 can't parse, rewritten into text of the same length that it can.
//!
//! Only the parser sees the result, so a rewrite that lands inside a string or a comment changes nothing.

use std::borrow::Cow;

use memchr::memmem;

/// How far back the start of type arguments or of a comment is looked for.
const MAX_LOOK_BACK: usize = 16 << 10;

pub(super) fn masked(source: &str) -> Cow<'_, [u8]> {
    let text = source.as_bytes();
    let mut masked = Cow::Borrowed(source.as_bytes());
    let mut put = |at: usize, length: usize, byte: u8| masked.to_mut()[at..at + length].fill(byte);
    for keyword in ["in ", "out "] {
        for at in memmem::find_iter(text, keyword).filter(|&at| is_variance(text, at, keyword)) {
            put(at, keyword.len(), b' ');
        }
    }
    for at in memchr::memchr_iter(b'<', text).filter(|&at| starts_call_signature(text, at)) {
        put(at - 1, 1, b';');
    }
    for end in memmem::find_iter(text, ">`") {
        if let Some(start) = tag_arguments(text, end) {
            put(start, end + 1 - start, b' ');
        }
    }
    for at in memmem::find_iter(text, "export type *") {
        put(at + "export ".len(), "type".len(), b' ');
    }
    // A member named `in`, after one with no semicolon, is taken for the operator.
    ["  in:", "  in?:", "\tin:"]
        .iter()
        .flat_map(|member| memmem::find_iter(text, member).map(move |at| at + member.len() - member.trim_start().len()))
        .for_each(|at| put(at, 1, b'_'));
    for start in memmem::find_iter(text, "<typeof import(") {
        if let Some(end) = memmem::find(&text[start..text.len().min(start + 256)], b")>") {
            put(start, end + 2, b' ');
        }
    }
    // A template literal type can't hold an escape.
    let mut escaped = 0;
    for at in memchr::memchr_iter(b'\\', text) {
        if at >= escaped && matches!(text.get(at + 1), Some(b'\\' | b'`')) {
            put(at, 2, b'_');
            escaped = at + 2;
        }
    }
    masked
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

/// The code before an offset, without the space and comments that end it.
fn code_before(text: &[u8], at: usize) -> &[u8] {
    let mut before = text[at.saturating_sub(MAX_LOOK_BACK)..at].trim_ascii_end();
    loop {
        let line = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        let comment = match before.ends_with(b"*/") {
            true => memmem::rfind(before, b"/*"),
            false => memmem::find(&before[line..], b"// ").map(|at| line + at),
        };
        match comment {
            Some(start) => {
                before = before[..start - before[..start].iter().rev().take_while(|&&byte| byte == b'/').count()]
                    .trim_ascii_end()
            }
            None => return before,
        }
    }
}

/// The `in` or `out` of `<in out T>`.
fn is_variance(text: &[u8], at: usize, keyword: &str) -> bool {
    let after = &text[at + keyword.len()..];
    let name = after.strip_prefix(b"out ").unwrap_or(after);
    if at == 0
        || is_word_byte(text[at - 1])
        || !name.first().is_some_and(|&first| first.is_ascii_uppercase() || first == b'_')
    {
        return false;
    }
    let before = code_before(text, at);
    matches!(
        before.strip_suffix(b"in").map_or(before, |_| code_before(text, at - "in ".len().min(at))).last(),
        Some(b'<' | b',')
    )
}

/// A `<T>(…)` at the start of a line, after a member with no semicolon. The grammar takes it for type arguments.
fn starts_call_signature(text: &[u8], at: usize) -> bool {
    let indent = text[..at].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    if indent == 0 || !text[..at - indent].ends_with(b"\n") {
        return false;
    }
    let after = text[at + 1..].trim_ascii_start();
    let name = after.iter().take_while(|&&byte| is_word_byte(byte)).count();
    let has_parameters = after.starts_with(b"const ")
        || (after.first().is_some_and(|&first| first.is_ascii_uppercase() || first == b'_')
            && [&b","[..], b">(", b" extends ", b" = ", b"\n", b"\r"]
                .iter()
                .any(|next| after[name..].starts_with(next)));
    let is_comparison = text.get(at + 1) == Some(&b' ');
    has_parameters && !is_comparison && ends_member(code_before(text, at))
}

fn ends_member(code: &[u8]) -> bool {
    let ends_with = |endings: &[&[u8]]| endings.iter().any(|ending| code.ends_with(ending));
    code.last()
        .is_some_and(|&last| is_word_byte(last) || matches!(last, b'>' | b']' | b'}' | b')' | b'"' | b'\'' | b'`'))
        && !ends_with(&[b"=>", b" async", b" default", b" extends", b" as", b" new", b" function", b" else"])
}

/// Where the type arguments of ``tag<Row>`…` `` start, given their `>`.
fn tag_arguments(text: &[u8], end: usize) -> Option<usize> {
    let mut depth = 0;
    for at in (end.saturating_sub(MAX_LOOK_BACK)..=end).rev() {
        match text[at] {
            // These would mean that the text is in a template or a comment, and not wholly so.
            b'`' | b'$' | b'/' => return None,
            b'>' if !text[..at].ends_with(b"=") => depth += 1,
            b'<' if depth == 1 => {
                return text[..at].last().is_some_and(|&last| is_word_byte(last) || last == b')').then_some(at);
            }
            b'<' => depth -= 1,
            _ => {}
        }
    }
    None
}

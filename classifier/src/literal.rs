//! Questions that are not English: patterns, paths, pasted errors and bits of code.

use crate::tokens::{self, Shape, Token};
use crate::{Class, Classification, Relation, SubQuery, Text, vocabulary};

/// A pasted error, log line or stack trace.
pub(crate) fn message(question: &str) -> Classification {
    let sub_query = SubQuery { text: Some(Text::Message(question.to_owned())), ..SubQuery::new(Relation::Mentions) };
    Classification::certain(Class::Identifier, "is a pasted error", sub_query)
}

pub(crate) fn recognise(question: &str) -> Option<Classification> {
    let tokens = &tokens::split(question)[..];
    let found = |class, reason: &str, sub_query| Some(Classification::certain(class, reason, sub_query));
    let text = |reason, text| {
        found(Class::Identifier, reason, SubQuery { text: Some(text), ..SubQuery::new(Relation::Mentions) })
    };
    let is_placeholder = [('<', '>'), ('{', '}'), ('[', ']')].iter().any(|&(open, close)| {
        let inside =
            question.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).unwrap_or_default().to_lowercase();
        ["query", "question", "insert", "todo", "placeholder", "input"].iter().any(|word| inside.contains(word))
            && !inside.contains('=')
    });
    if tokens.is_empty() && !is_slashed(question) && !question.contains(['=', '&', '|', '\\', '*']) || is_placeholder {
        return found(Class::Unknown, "has no word to search for", SubQuery::new(Relation::Topic));
    }
    if is_commit(question) {
        let sub_query = SubQuery { names: vec![question.to_owned()], ..SubQuery::new(Relation::History) };
        return found(Class::History, "is a commit's hash", sub_query);
    }
    if let Some(rest) = after_command(question) {
        return found(Class::Identifier, "asks for a text search", wanted(rest));
    }
    let grammar =
        tokens.iter().filter(|token| token.shape == Shape::Word && vocabulary::is_grammar(&token.word)).count();
    // Prose may quote an error or a line of code, and is still a sentence.
    let starts_as_prose = tokens
        .first()
        .is_some_and(|first| vocabulary::opens_request(&first.word) || vocabulary::is_grammar(&first.word));
    let is_english = tokens.len() > 2 && (starts_as_prose || tokens.iter().any(|token| token.ends_question));
    if is_error(question) && !is_english {
        return Some(message(question));
    }
    let is_unspaced_text = tokens.len() > 1 && question.contains(tokens::is_unspaced_letter);
    let is_whole = matches!(tokens, [only] if only.shape == Shape::Quoted)
        || !(question.contains(char::is_whitespace) || is_unspaced_text);
    let is_quoted = matches!(tokens, [only] if only.shape == Shape::Quoted);
    match pattern(question).filter(|_| !is_quoted) {
        Some(pattern)
            if is_whole || (grammar == 0 && tokens.len() < 6) || is_slashed(question) || question.starts_with('^') =>
        {
            text("is a pattern", pattern)
        }
        _ if tokens.iter().any(Token::is_arrow) && tokens.len() == 3 => None,
        _ if is_whole && (tokens.iter().any(Token::is_code) || tokens.len() != 1) => {
            found(Class::Identifier, "is a name or a text", wanted(question))
        }
        // A log's line has brackets and braces too.
        _ if !is_english && ["ERROR: ", "WARNING: ", "CRITICAL: "].iter().any(|level| question.contains(level)) => {
            Some(message(question))
        }
        _ if is_code_line(question) && !is_english && grammar < 4 => {
            text("is a line of code", Text::Literal(question.to_owned()))
        }
        _ => None,
    }
}

/// What to search for, given the text alone.
pub(crate) fn wanted(text: &str) -> SubQuery {
    let quotes = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”')];
    let quoted = quotes
        .iter()
        .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .filter(|inside| !inside.is_empty());
    let inside = quoted.unwrap_or(text);
    let name = inside.trim_end_matches('?').trim_end_matches("()");
    let is_name = name.contains(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "_$#.:/\\-@".contains(c))
        || is_path(name)
        || (name.to_lowercase().strip_prefix("adr ").is_some_and(|number| number.parse::<u32>().is_ok()));
    let mut sub_query = SubQuery::new(Relation::Mentions);
    match pattern(inside).filter(|_| quoted.is_none() || text.starts_with('`')) {
        Some(pattern) => sub_query.text = Some(pattern),
        None if is_name => sub_query.names.push(name.to_owned()),
        None => sub_query.text = Some(Text::Literal(inside.to_owned())),
    }
    sub_query
}

/// Such as `app/[id]/page.tsx`, `app/(shop)/page.tsx` or `routes/+page.ts`.
fn is_path(text: &str) -> bool {
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| vocabulary::is_extension(extension));
    has_extension && text.chars().all(|c| c.is_alphanumeric() || "_$./-@[]()+~".contains(c))
}

/// The rest of `grep TEXT`.
fn after_command(question: &str) -> Option<&str> {
    let (command, rest) = question.split_once(' ')?;
    let rest = rest.trim_start();
    match command.to_lowercase().as_str() {
        "grep" | "rg" | "ripgrep" => {
            let mut rest = rest.strip_prefix("for ").unwrap_or(rest);
            while let Some(("-r" | "-n" | "-rn" | "-R" | "-e" | "-E" | "-w" | "-i" | "-F", after)) =
                rest.split_once(' ')
            {
                rest = after;
            }
            Some(rest).filter(|rest| rest.starts_with(['"', '\'', '`', '/']) || rest.split(' ').count() < 3)
        }
        "regex" | "regex:" | "regexp" => pattern(rest).map(|_| rest),
        _ => None,
    }
}

pub(crate) fn is_commit(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.bytes().filter(test).count() > 1;
    (7..=40).contains(&text.len())
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
}

/// `/…/`, which a path with folders in it is not.
fn is_slashed(text: &str) -> bool {
    let inside = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')).unwrap_or_default();
    !inside.is_empty() && (!inside.contains('/') || inside.contains('\\'))
}

fn pattern(text: &str) -> Option<Text> {
    if is_slashed(text) {
        return Some(Text::Regex(text[1..text.len() - 1].to_owned()));
    }
    let is_glob =
        !text.contains([' ', '\\', '(', '|', '^', '$']) && ["**/", "/*", "*."].iter().any(|sign| text.contains(sign));
    if is_glob && !text.starts_with("/*") && !text.contains(".*.") || (is_glob && text.starts_with('*')) {
        return Some(Text::Glob(text.to_owned()));
    }
    const SIGNS: [&str; 22] = [
        ".*", ".+", "\\s", "\\w", "\\d", "\\b", "\\S", "\\W", "\\.", "\\(", "\\[", "(?", "[^", "a-z", "A-Z", "0-9",
        "]+", "]*", ")+", ")*", "]{", "\\{",
    ];
    let is_windows_path = text
        .rsplit_once('.')
        .is_some_and(|(before, end)| vocabulary::is_extension(end) && before.contains('\\') && !before.ends_with('\\'));
    let has_sign = SIGNS.iter().any(|sign| text.contains(sign) && (!sign.contains('-') || text.contains('[')));
    let has_choice = text.contains('|') && !text.contains("||") && !text.contains(" |");
    let is_anchored =
        text.len() > 2 && (text.starts_with('^') || (text.ends_with('$') && text.contains([')', ']', ' ', ';'])));
    ((has_sign && !is_windows_path) || has_choice || is_anchored).then(|| Text::Regex(text.to_owned()))
}

pub(crate) fn is_error(question: &str) -> bool {
    const OPENINGS: [&str; 16] = [
        "traceback (most",
        "uncaught ",
        "unhandled ",
        "panicked at",
        "thread '",
        "error[",
        "error ts",
        "npm err",
        "exception in thread",
        "cannot find module",
        "cannot read propert",
        "segmentation fault",
        "file \"",
        "caused by:",
        "[error]",
        "[warn",
    ];
    const PHRASES: [&str; 7] = [
        " is not a function",
        " is not defined",
        " has no attribute ",
        " is not assignable to ",
        "no module named ",
        " object is not ",
        "unexpected token",
    ];
    let lower = question.to_lowercase();
    let is_label = |label: &str| {
        let word = label.rsplit(' ').next().unwrap_or(label);
        label.split(' ').count() < 4
            && ["error", "exception", "warning", "panic", "fatal", "failed", "err"]
                .iter()
                .any(|end| word.ends_with(end))
    };
    // An exception's class need not be called one, but it is one capitalised name before a sentence.
    let is_class = |(label, said): (&str, &str)| {
        let name = label.rsplit('.').next().unwrap_or(label);
        name.chars().filter(char::is_ascii_uppercase).count() > 1
            && name.contains(char::is_lowercase)
            && !label.contains(' ')
            && said.split(' ').count() > 3
            && !said.ends_with('?')
            && !said.split(' ').any(vocabulary::is_question_word)
    };
    lower.split_once(": ").is_some_and(|(label, _)| is_label(label))
        || question.split_once(": ").is_some_and(is_class)
        || OPENINGS.iter().any(|opening| lower.starts_with(opening))
        || (PHRASES.iter().any(|phrase| lower.contains(phrase)) && !lower.ends_with('?'))
}

fn is_code_line(question: &str) -> bool {
    const OPENINGS: [&str; 4] = ["raise ", "throw new ", "#include", "#["];
    let is_import = (question.starts_with("from ") && question.split(' ').nth(2) == Some("import"))
        || question.strip_prefix("import ").is_some_and(|rest| {
            rest.split(' ').take(3).any(|word| word.starts_with(['{', '"', '\'', '*'])) || rest.ends_with(".*;")
        });
    let has_syntax =
        [" = ", " == ", " === ", " != ", " := ", " && ", " || ", " | ", ") =>", "(\"", "('", ") {", "=\"", ");"]
            .iter()
            .any(|sign| question.contains(sign));
    is_import
        || (has_syntax && !question.ends_with('?'))
        || OPENINGS.iter().any(|opening| question.starts_with(opening) && question.contains(['(', '<', '[']))
}

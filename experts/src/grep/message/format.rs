//! Whether a string in the source could have made a message: its fixed words stand in the message, in their order.

use std::ops::Range;

/// Longer lines are data.
const MAX_LINE_BYTES: usize = 2_000;

/// A message's words in lower case.
pub(super) struct Message {
    words: Vec<String>,
}

/// What a format string shares with a message.
#[derive(Clone, Debug, Default)]
pub(super) struct Fit {
    /// The positions of the message's words that it has, rising.
    pub(super) words: Vec<usize>,
    /// The letters of those words.
    pub(super) letters: usize,
    /// The letters of its own fixed words that the message lacks.
    pub(super) spare_letters: usize,
}

impl Fit {
    /// Whether nearly all of the format string is in the message.
    pub(super) fn is_whole(&self) -> bool {
        self.spare_letters * 6 <= self.letters
    }

    /// A whole string beats the line around it, which may share a few letters more.
    fn worth(&self) -> usize {
        if self.is_whole() { 2 * self.letters } else { self.letters }
    }

    pub(super) fn overlaps(&self, other: &Fit) -> bool {
        self.words.iter().filter(|word| other.words.contains(word)).count() * 2 > self.words.len()
    }

    /// Adds the fit of a string that goes on in the next line. False if that comes earlier in the message.
    pub(super) fn continue_with(&mut self, next: &Fit) -> bool {
        let follows = self.words.last() < next.words.first() && self.is_whole() && next.is_whole();
        if follows {
            self.words.extend(&next.words);
            self.letters += next.letters;
            self.spare_letters += next.spare_letters;
        }
        follows
    }
}

/// Where the runs of letters and digits are.
pub(super) fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match spans.last_mut() {
            Some(span) if span.end == at => span.end += c.len_utf8(),
            _ => spans.push(at..at + c.len_utf8()),
        }
    }
    spans
}

fn words(text: &str) -> Vec<String> {
    word_spans(text).into_iter().map(|span| text[span].to_lowercase()).collect()
}

impl Message {
    pub(super) fn new(text: &str) -> Message {
        Message { words: words(text) }
    }

    pub(super) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// The best fit of a line's strings. Those that are joined in the line count as one.
    pub(super) fn fit_of_line(&self, line: &str) -> Fit {
        let line = line[..line.floor_char_boundary(MAX_LINE_BYTES)].trim();
        let mut best = Fit::default();
        let mut joined = Fit::default();
        for string in strings(line) {
            let fit = self.fit(string);
            // `shop.orders` is a name that a message may hold, and no text.
            if !string.trim().contains(' ') && fit.words.len() > 1 && fit.words.len() < self.words.len() {
                continue;
            }
            if !fit.words.is_empty() && !joined.continue_with(&fit) {
                joined = fit;
            }
            if joined.worth() > best.worth() {
                best = joined.clone();
            }
        }
        best
    }

    fn fit(&self, format: &str) -> Fit {
        let mut fit = Fit::default();
        let mut from = 0;
        for fixed in without_placeholders(format).split('\0').map(words) {
            let mut rest = &fixed[..];
            while let Some(first) = rest.first() {
                let run = self.longest_run(rest, from);
                // One common word in a longer text is chance.
                if run.len() < 2 && run.len() < fixed.len() {
                    fit.spare_letters += first.len();
                    rest = &rest[1..];
                    continue;
                }
                fit.letters += rest[..run.len()].iter().map(String::len).sum::<usize>();
                rest = &rest[run.len()..];
                from = run.end;
                fit.words.extend(run);
            }
        }
        fit
    }

    /// The first of the longest runs of the message, from some word on, that these words start with.
    fn longest_run(&self, words: &[String], from: usize) -> Range<usize> {
        let mut longest = 0..0;
        for start in from..self.words.len() {
            let length = self.words[start..].iter().zip(words).take_while(|(a, b)| a == b).count();
            if length > longest.len() {
                longest = start..start + length;
            }
        }
        longest
    }
}

/// The texts that a line may print: what is quoted, what stands between tags, or else the line or its value.
fn strings(line: &str) -> Vec<&str> {
    let mut found = quoted(line);
    let between_tags = line.split('>').skip(1).map(|after| after.split('<').next().unwrap_or(after));
    found.extend(between_tags.filter(|_| line.contains('<')));
    // A key of YAML or of a properties file has no spaces.
    let value = line.split_once([':', '=']).filter(|(key, _)| !key.trim().contains(' '));
    found.extend(value.map(|(_, value)| value).into_iter().chain([line]).filter(|text| !is_statement(text)));
    found
}

/// Code that was pasted with a trace stands in the source too, and makes no message.
fn is_statement(text: &str) -> bool {
    let is_call = |(at, _): (usize, &str)| text[..at].ends_with(|c: char| c.is_alphanumeric());
    text.contains(" = ")
        || text.match_indices('(').any(is_call)
        || text.starts_with(['.', '@'])
        || text.contains(" import ")
}

fn quoted(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut open = None::<(usize, char)>;
    let mut before = ' ';
    for (at, c) in line.char_indices() {
        match open {
            Some((start, quote)) if c == quote && before != '\\' => {
                found.push(&line[start..at]);
                open = None;
            }
            None if matches!(c, '"' | '\'' | '`') => open = Some((at + 1, c)),
            _ => {}
        }
        before = c;
    }
    // The string goes on in the next line.
    found.extend(open.map(|(start, _)| &line[start..]));
    found
}

/// Puts a NUL for each of `{name}`, `${name}`, `%s`, `%(name)d`, `$name`, `:name` and `<tag>`, and a space for an escape.
fn without_placeholders(format: &str) -> String {
    let mut fixed = String::new();
    let mut rest = format;
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let name = after.len() - after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
        let placeholder = match c {
            '{' => Some(braced(after)),
            '<' if after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') => {
                after.find('>').map(|end| end + 1)
            }
            '%' => conversion(after),
            '$' if name > 0 => Some(name),
            ':' if name > 0 && (fixed.is_empty() || fixed.ends_with(' ')) => Some(name),
            _ => None,
        };
        match placeholder {
            Some(length) => {
                // Letters that touch a value are one word with it in the message, as in `{count}ms`.
                let is_glued = |letter: char| letter.is_ascii_alphanumeric() && c != '<';
                fixed.truncate(fixed.trim_end_matches(is_glued).len());
                fixed.push('\0');
                rest = after[length..].trim_start_matches(is_glued);
            }
            None if c == '\\' && after.starts_with(['n', 't', 'r']) => {
                fixed.push(' ');
                rest = &after[1..];
            }
            None => {
                fixed.push(c);
                rest = after;
            }
        }
    }
    fixed
}

/// How much follows an opening brace, with its closing one.
fn braced(after: &str) -> usize {
    let mut depth = 1;
    for (at, c) in after.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        if depth == 0 {
            return at + 1;
        }
    }
    after.len()
}

/// How much follows the `%` of a conversion such as `%5.2f`, `%(name)s`, `%[1]v` or `%1$s`.
fn conversion(after: &str) -> Option<usize> {
    let named = after.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(after, |(_, rest)| rest);
    let verb = named.trim_start_matches(|c: char| c.is_ascii_digit() || "#+-.*[]$".contains(c));
    verb.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@').then(|| after.len() - verb.len() + 1)
}

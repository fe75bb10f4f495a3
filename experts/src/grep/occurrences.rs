//! Where names stand as whole words, with enough of each line to tell how they are used.

use super::lines::{Haystack, Manner, matcher};
use super::words::{is_comment, is_in_word};

/// So much of a line is kept on each side of a name.
const CONTEXT_BYTES: usize = 200;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(crate) struct Occurrence<'n> {
    pub(crate) name: &'n str,
    pub(crate) line: u32,
    before: String,
    after: String,
}

impl Occurrence<'_> {
    pub(crate) fn is_in_comment(&self) -> bool {
        is_comment(&self.before) || self.before.contains(" // ") || self.before.contains("  # ")
    }

    pub(crate) fn is_member(&self) -> bool {
        self.before.ends_with('.') && !self.before.ends_with("..")
    }

    /// As `mail.host` is in `mail.host.port`.
    pub(crate) fn starts_longer_key(&self) -> bool {
        self.name.contains('.') && self.after.strip_prefix(['.', '-']).is_some_and(|rest| rest.starts_with(is_in_word))
    }

    pub(crate) fn is_called(&self) -> bool {
        self.after.starts_with('(')
    }

    /// As in `{name: 1}` and `f(name=1)`.
    pub(crate) fn is_key(&self) -> bool {
        let starts_item = self.before.trim_end().is_empty() || self.before.trim_end().ends_with(['(', '{', ',']);
        starts_item && (self.after.starts_with(':') || (self.after.starts_with('=') && !self.after.starts_with("==")))
    }

    /// As in `getattr(cart, "name")`, `"shop.cart.name"` and `"./name.js"`.
    pub(crate) fn is_whole_string(&self) -> bool {
        let is_of_path = |c: char| is_in_word(c) || matches!(c, '.' | '/' | ':' | '-' | '@');
        self.before.trim_end_matches(is_of_path).ends_with(QUOTES)
            && self.after.trim_start_matches(is_of_path).starts_with(QUOTES)
    }

    /// As in `call_command("name")`.
    pub(crate) fn is_first_argument(&self) -> bool {
        self.before.strip_suffix(QUOTES).is_some_and(|it| it.ends_with('(')) && self.after.starts_with(QUOTES)
    }

    pub(crate) fn is_end_of_dotted_string(&self) -> bool {
        self.is_whole_string() && self.before.ends_with(['.', ':']) && self.after.starts_with(QUOTES)
    }

    /// In a template or config, as opposed to a word of a sentence.
    pub(crate) fn looks_like_code(&self) -> bool {
        let is_in_braces = self.before.trim_end().ends_with("{{") || self.before.trim_end().ends_with("{%");
        self.is_called() || is_in_braces || (self.before.ends_with(['.', ':']) && self.before.len() > 1)
    }
}

impl<'a> Haystack<'a> {
    /// For each wanted file that has any, in the order of its lines.
    pub(crate) fn occurrences<'n>(
        &self,
        names: &[&'n str],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<(&'a str, Vec<Occurrence<'n>>)> {
        let names: Vec<&str> = names.iter().copied().filter(|name| !name.is_empty()).collect();
        let patterns: Vec<String> = names.iter().copied().map(regex::escape).collect();
        let Some(matcher) = matcher(&patterns, Manner::default()).ok().filter(|_| !names.is_empty()) else {
            return Vec::new();
        };
        let mut paths = self.with_any(&names);
        paths.retain(|path| is_wanted(path));
        let mut files = self.search(&paths, &matcher, |found: &mut Vec<Occurrence>, line, bytes| {
            let text = String::from_utf8_lossy(bytes);
            for &name in &names {
                for (at, _) in text.match_indices(name) {
                    let before = &text[..at];
                    let after = &text[at + name.len()..];
                    if before.ends_with(is_in_word) || after.starts_with(is_in_word) {
                        continue;
                    }
                    let before = &before[before.ceil_char_boundary(at.saturating_sub(CONTEXT_BYTES))..];
                    let after = &after[..after.floor_char_boundary(CONTEXT_BYTES)];
                    found.push(Occurrence { name, line, before: before.to_owned(), after: after.to_owned() });
                }
            }
        });
        files.retain(|(_, found)| !found.is_empty());
        files
    }
}

//! Names outside any scope: the symbols that a document speaks of, and the decision records that any file cites.

use memchr::memmem;

use crate::tree::Lines;
use crate::{DefId, Definition, Kind, Language, Mention, Name};

/// An architecture decision record, by its number. `ADR-9`, `adr_009` and `ADR 0009` are the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Record(pub u32);

impl Record {
    /// The record that the whole text names.
    pub fn parse(text: &str) -> Option<Record> {
        Record::at_start_of(text).filter(|(_, rest)| rest.is_empty()).map(|(record, _)| record)
    }

    /// The record that a text starts with, and the rest of the text.
    pub fn at_start_of(text: &str) -> Option<(Record, &str)> {
        let after = text.get(3..).filter(|_| text[..3].eq_ignore_ascii_case("adr"))?;
        let number = after.strip_prefix(['-', '_', ' ', '/']).unwrap_or(after).trim_start_matches('#');
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        Some((Record(number[..number.len() - rest.len()].parse().ok()?), rest))
    }

    /// Matches every way to write it.
    pub fn regex(self) -> String {
        format!(r"(?:\w*_)?(?i:adr)(?:[-_ /]| ?#)?0*{}(?:_\w*)?", self.0)
    }

    /// What a mention of it holds.
    pub fn name(self) -> Name {
        Name::of(&format!("ADR {}", self.0))
    }
}

pub(crate) fn find(source: &str, language: Language, definitions: &[Definition]) -> Vec<Mention> {
    let starts_word = |&at: &usize| !source[..at].ends_with(char::is_alphanumeric);
    let spellings =
        ["ADR", "adr"].into_iter().flat_map(|kind| memmem::find_iter(source.as_bytes(), kind)).filter(starts_word);
    let mut found: Vec<_> =
        spellings.filter_map(|at| Some((at, Record::at_start_of(&source[at..])?.0.name(), None))).collect();
    if language.family().is_none() {
        found.extend(symbols(source));
    }
    if found.is_empty() {
        return Vec::new();
    }
    let lines = Lines::of(source);
    let mut owners = vec![None; lines.at(source.len() as u32) as usize + 1];
    for (definition, id) in
        definitions.iter().zip((0..).map(DefId)).filter(|(definition, _)| definition.kind != Kind::Field)
    {
        let first = if definition.doc.is_empty() {
            definition.start_line
        } else {
            definition.doc.start.min(definition.start_line)
        };
        owners[first as usize..=definition.end_line as usize].fill(Some(id));
    }
    let mention = |(at, name, qualifier): (usize, _, _)| {
        let line = lines.at(at as u32);
        Mention { owner: owners[line as usize], line, name, qualifier }
    };
    found.into_iter().map(mention).collect()
}

/// The words of a document that are in backticks, or that only code would spell so.
fn symbols(source: &str) -> impl Iterator<Item = (usize, Name, Option<Name>)> {
    let words =
        source.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '.')).filter(|word| word.len() > 2);
    words.filter_map(move |word| {
        let at = word.as_ptr() as usize - source.as_ptr() as usize;
        let is_quoted =
            source[..at].trim_end_matches('~').ends_with('`') && source[at + word.len()..].starts_with(['`', '(']);
        let mut names = word.trim_matches('.').rsplit('.');
        let name = names.next()?;
        let qualifier = names.next();
        let has_hump = name.chars().skip(1).any(char::is_uppercase) && name.contains(char::is_lowercase);
        let is_code = is_quoted || has_hump || name.trim_matches('_').contains('_');
        is_code.then(|| (at, Name::of(name), qualifier.map(Name::of)))
    })
}

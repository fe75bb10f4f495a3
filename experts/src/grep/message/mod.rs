//! From an error, a log line or a text on a screen, to the string that made it and the code that uses that string.

mod format;
pub(super) mod keys;
mod said;
mod sources;

use quorum_graph::{is_auxiliary, locale_of};

use super::lines::{Haystack, Manner, matcher};
use super::traces::{self, Frame};
use crate::findings::{self, Caution, Finding, Heading, Message, MessageSource, Site};
use crate::structure::TEXT_TIER;
use crate::{Candidate, Evidence, ExpertError, Reply};
use said::Said;
use sources::{MAX_PAIRS, Source, Sources, Standing};

/// The keys of so many texts are followed.
const FOLLOWED_TEXTS: usize = 4;
/// A key that is on more lines than this is a common word.
const MAX_USES: usize = 60;

pub(super) fn answer(haystack: &Haystack, pasted: &str) -> Result<Reply, ExpertError> {
    let Said { text: said, is_cut } = said::of(pasted);
    let frames = traces::frames(pasted, &haystack.paths());
    let mut reply = Reply::default();
    let mut pairs = sources::pairs(&said);
    let has_too_many = pairs.len() > MAX_PAIRS;
    if has_too_many {
        pairs.drain(MAX_PAIRS / 2..pairs.len() - MAX_PAIRS / 2);
    }
    if is_cut || has_too_many {
        reply.cautions.push(Caution::MessageCut);
    }
    let sources = match pairs.is_empty() {
        true => Sources { found: Vec::new(), are_parts: true, is_decisive: false },
        false => sources::find(haystack, &said, &pairs)?,
    };
    let uses = if sources.are_parts { Vec::new() } else { uses_by_key(haystack, &sources.found)? };

    reply.hits.extend(frames.iter().zip(0..).map(|(frame, place)| frame_hit(frame, place)));
    let has_sections = !frames.is_empty() || !uses.is_empty();
    for (source, place) in sources.found.iter().zip(0..) {
        let (tier, heading) = match source.standing {
            Standing::Quotation if place > 0 => (2 * TEXT_TIER, Some(Heading::AlsoQuoted)),
            _ => (TEXT_TIER + place, has_sections.then_some(Heading::Message)),
        };
        reply.hits.push(lines_hit(source.path, source.lines.clone(), tier, heading));
    }
    reply.hits.extend(use_hits(&uses));
    let message = Message { frames: frames.len(), source: source_of(&sources), key_uses: counted_uses(&uses) };
    reply.statement.finding = Some(Finding::Message(message));
    let is_only_quoted = sources.found.first().is_some_and(|first| first.standing == Standing::Quotation);
    let is_weak = (sources.are_parts || is_only_quoted) && frames.is_empty();
    reply.evidence = Some(Evidence { is_weak, is_decisive: sources.is_decisive, ..Evidence::default() });
    Ok(reply)
}

/// For a text that was found as it is written, and is a translation.
pub(super) fn uses_of_text(
    haystack: &Haystack,
    text: &str,
) -> Result<(Vec<Candidate>, Option<findings::KeyUses>), ExpertError> {
    let pairs = sources::pairs(text);
    if !(1..=MAX_PAIRS).contains(&pairs.len()) {
        return Ok((Vec::new(), None));
    }
    let mut found = sources::find(haystack, text, &pairs)?.found;
    found.retain(|source| locale_of(source.path).is_some());
    let uses = uses_by_key(haystack, &found)?;
    Ok((use_hits(&uses), counted_uses(&uses)))
}

fn use_hits(uses: &[KeyUses]) -> Vec<Candidate> {
    let mut hits = Vec::new();
    for KeyUses { key, files } in uses {
        for (path, lines) in files {
            let tier = 2 * TEXT_TIER - 2 + u32::from(is_auxiliary(path));
            hits.push(lines_hit(path, lines.clone(), tier, Some(Heading::UsesOfKey(key.clone()))));
        }
    }
    hits
}

fn counted_uses(uses: &[KeyUses]) -> Option<findings::KeyUses> {
    let lines = uses.iter().flat_map(|uses| &uses.files).map(|(_, lines)| lines.len()).sum();
    let keys = uses.iter().map(|uses| uses.key.clone()).collect();
    (!uses.is_empty()).then_some(findings::KeyUses { keys, lines })
}

fn frame_hit(frame: &Frame, place: u32) -> Candidate {
    lines_hit(frame.path, vec![frame.line], place, Some(Heading::Frames))
}

fn lines_hit(path: &str, lines: Vec<u32>, tier: u32, heading: Option<Heading>) -> Candidate {
    Candidate { path: Some(path.to_owned()), lines, tier: Some(tier), heading, ..Candidate::default() }
}

/// The lines that name a text by its key.
struct KeyUses<'a> {
    key: String,
    files: Vec<(&'a str, Vec<u32>)>,
}

fn uses_by_key<'a>(haystack: &Haystack<'a>, sources: &[Source<'a>]) -> Result<Vec<KeyUses<'a>>, ExpertError> {
    let mut all: Vec<KeyUses> = Vec::new();
    let mut catalogues = Vec::new();
    for source in sources.iter().filter(|source| is_named_text(haystack, source)) {
        // One locale of a catalogue has the keys of all.
        let catalogue = locale_of(source.path).map(|locale| (locale.catalogue, source.path));
        if catalogues.len() == FOLLOWED_TEXTS {
            break;
        }
        let is_other_locale = |known: &Option<(String, &str)>| {
            known.as_ref().zip(catalogue.as_ref()).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1)
        };
        if catalogues.iter().any(is_other_locale) {
            continue;
        }
        catalogues.push(catalogue);
        if let Some(uses) = uses_of(haystack, source, sources)?.filter(|uses| all.iter().all(|it| it.key != uses.key)) {
            all.push(uses);
        }
    }
    Ok(all)
}

/// Whether a string stands in a catalogue or a constant, and not in the function that prints it.
fn is_named_text(haystack: &Haystack, source: &Source) -> bool {
    let file = haystack.index.and_then(|index| index.graph().file_at(source.path));
    match source.standing {
        Standing::Code => {
            let owner = file.filter(|file| file.is_code()).map(|file| file.owners()(source.lines[0]));
            owner.is_some_and(|owner| !owner.kind().is_function())
        }
        Standing::Data => !source.path.ends_with("html"),
        Standing::Quotation => false,
    }
}

fn uses_of<'a>(haystack: &Haystack<'a>, source: &Source, all: &[Source]) -> Result<Option<KeyUses<'a>>, ExpertError> {
    let bytes = quorum_index::read_inside(haystack.root, source.path).unwrap_or_default();
    let text = quorum_index::decode(&bytes);
    let lines: Vec<&str> = text.lines().take(source.lines[0] as usize).collect();
    for key in keys::of_line(source.path, &lines) {
        let is_plain_word = key.chars().all(|c| c.is_ascii_lowercase());
        // Outside a catalogue, a key such as `text` or `summary` names a kind of value, and not this one.
        if is_plain_word && locale_of(source.path).is_none() {
            continue;
        }
        let mut paths = haystack.with_any(&[&key]);
        paths.retain(|path| *path == source.path && source.standing == Standing::Code || locale_of(path).is_none());
        let matcher = matcher(&[regex::escape(&key)], Manner { any_case: false, whole_words: true })?;
        let mut files = haystack.search(&paths, &matcher, |lines: &mut Vec<u32>, number, line| {
            let line = String::from_utf8_lossy(line);
            if !is_plain_word || ['"', '\'', '`'].iter().any(|quote| line.contains(&format!("{quote}{key}{quote}"))) {
                lines.push(number);
            }
        });
        for (path, lines) in &mut files {
            lines.retain(|line| !all.iter().any(|source| source.path == *path && source.lines.contains(line)));
        }
        files.retain(|(_, lines)| !lines.is_empty());
        if (1..=MAX_USES).contains(&files.iter().map(|(_, lines)| lines.len()).sum()) {
            return Ok(Some(KeyUses { key, files }));
        }
    }
    Ok(None)
}

fn source_of(sources: &Sources) -> MessageSource {
    let site = |source: &Source| Site::new(source.path, source.lines[0]);
    let with_standing = |standing| sources.found.iter().filter(move |source| source.standing == standing);
    let in_code: Vec<Site> = with_standing(Standing::Code).map(site).collect();
    match sources.found.first() {
        None => MessageSource::Nowhere,
        Some(_) if sources.are_parts => MessageSource::Parts(sources.found.len()),
        Some(first) if first.standing == Standing::Quotation => MessageSource::Quoted(site(first)),
        Some(_) if !in_code.is_empty() => MessageSource::Code(in_code),
        Some(first) => {
            // A template comes before a catalogue, and English before its translations.
            let own =
                with_standing(Standing::Data).min_by_key(|it| locale_of(it.path).map(|locale| !locale.is_english));
            MessageSource::Data(site(own.unwrap_or(first)))
        }
    }
}

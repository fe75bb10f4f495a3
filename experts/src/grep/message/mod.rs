//! From an error, a log line or a text on a screen, to the string that made it and the code that uses that string.

mod format;
mod keys;
mod said;
mod sources;

use quorum_graph::{is_auxiliary, locale_of};

use super::lines::{Haystack, Manner, matcher};
use super::traces::{self, Frame};
use crate::structure::TEXT_TIER;
use crate::wording::{counted, listed};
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
        reply.warnings.push("The message is long, so only its start and its end were searched for.".to_owned());
    }
    let sources = match pairs.is_empty() {
        true => Sources { found: Vec::new(), are_parts: true, is_decisive: false },
        false => sources::find(haystack, &said, &pairs)?,
    };
    let uses = if sources.are_parts { Vec::new() } else { uses_by_key(haystack, &sources.found)? };

    reply.hits.extend(frames.iter().zip(0..).map(|(frame, place)| frame_hit(frame, place)));
    let has_sections = !frames.is_empty() || !uses.is_empty();
    for (source, place) in sources.found.iter().zip(0..) {
        let (tier, group) = match source.standing {
            Standing::Quotation if place > 0 => (2 * TEXT_TIER, Some("Also quoted in")),
            _ => (TEXT_TIER + place, has_sections.then_some("The message")),
        };
        reply.hits.push(lines_hit(source.path, source.lines.clone(), tier, group.map(str::to_owned)));
    }
    reply.hits.extend(use_hits(&uses));
    reply.summary = Some(verdict(&frames, &sources, &uses));
    let is_only_quoted = sources.found.first().is_some_and(|first| first.standing == Standing::Quotation);
    let is_weak = (sources.are_parts || is_only_quoted) && frames.is_empty();
    reply.evidence = Some(Evidence { is_weak, is_decisive: sources.is_decisive, ..Evidence::default() });
    Ok(reply)
}

/// For a text that was found as it is written, and is a translation.
pub(super) fn add_uses_by_key(haystack: &Haystack, text: &str, reply: &mut Reply) -> Result<(), ExpertError> {
    let pairs = sources::pairs(text);
    if (1..=MAX_PAIRS).contains(&pairs.len()) {
        let mut found = sources::find(haystack, text, &pairs)?.found;
        found.retain(|source| locale_of(source.path).is_some());
        let uses = uses_by_key(haystack, &found)?;
        reply.hits.extend(use_hits(&uses));
        reply.summary = Some(reply.summary.take().into_iter().chain(of_uses(&uses)).collect::<Vec<_>>().join(" "));
    }
    Ok(())
}

fn use_hits(uses: &[KeyUses]) -> Vec<Candidate> {
    let mut hits = Vec::new();
    for KeyUses { key, files } in uses {
        for (path, lines) in files {
            let tier = 2 * TEXT_TIER - 2 + u32::from(is_auxiliary(path));
            hits.push(lines_hit(path, lines.clone(), tier, Some(format!("Uses of {key}"))));
        }
    }
    hits
}

fn of_uses(uses: &[KeyUses]) -> Option<String> {
    let lines = uses.iter().flat_map(|uses| &uses.files).map(|(_, lines)| lines.len()).sum();
    let keys = listed(uses.iter().map(|uses| uses.key.clone()), FOLLOWED_TEXTS);
    (!uses.is_empty()).then(|| format!("It goes by {keys}, which is used on {}.", counted(lines, "line")))
}

fn frame_hit(frame: &Frame, place: u32) -> Candidate {
    lines_hit(frame.path, vec![frame.line], place, Some("Frames, the innermost first".to_owned()))
}

fn lines_hit(path: &str, lines: Vec<u32>, tier: u32, group: Option<String>) -> Candidate {
    Candidate { path: Some(path.to_owned()), lines, tier: Some(tier), group, ..Candidate::default() }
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

fn verdict(frames: &[Frame], sources: &Sources, uses: &[KeyUses]) -> String {
    let mut sentences = Vec::new();
    if !frames.is_empty() {
        sentences.push(format!("The trace has {} in this repository.", counted(frames.len(), "frame")));
    }
    let place = |source: &Source| format!("{}:{}", source.path, source.lines[0]);
    let in_code: Vec<&Source> = sources.found.iter().filter(|source| source.standing == Standing::Code).collect();
    sentences.push(match sources.found.first() {
        None if frames.is_empty() => {
            "No line holds the message, or a run of its words. It probably comes from outside this repository."
                .to_owned()
        }
        None => "No line holds the message.".to_owned(),
        Some(_) if sources.are_parts => {
            format!("No line holds the whole message. Parts of it are on {}.", counted(sources.found.len(), "line"))
        }
        Some(first) if first.standing == Standing::Quotation => {
            format!("Only a test, a comment or a document has the message, at {}.", place(first))
        }
        Some(_) if in_code.len() > 1 => format!("The message is made at {}.", counted(in_code.len(), "place")),
        Some(_) if in_code.len() == 1 => format!("The message is made at {}.", place(in_code[0])),
        Some(first) => {
            let in_data = sources.found.iter().filter(|source| source.standing == Standing::Data);
            // A template comes before a catalogue, and English before its translations.
            let own = in_data.min_by_key(|source| locale_of(source.path).map(|locale| !locale.is_english));
            format!("The text is at {}.", place(own.unwrap_or(first)))
        }
    });
    sentences.extend(of_uses(uses));
    sentences.join(" ")
}

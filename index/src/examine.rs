//! Looks at one file that may have changed, and makes its records if it has.

use quorum_graph::Arrival;
use quorum_syntax::{Damage, Facts};

use crate::content::{Content, ContentHash, Treatment};
use crate::loader::Disk;
use crate::stamp::Witness;
use crate::state::{self, FileState};
use crate::words::FileWords;
use crate::{Skip, Snapshot};

/// A larger file that only grep reads is left to it, as it is more likely data than text that names code.
const MAX_SCANNED_BYTES: u64 = 512 << 10;
/// Source that is too large to parse has its spellings recorded up to this size, so that grep can pass it by.
const MAX_SCANNED_SOURCE_BYTES: u64 = 32 << 20;

/// A file as it is now. What it lacks is as it was.
pub(crate) struct Examined {
    pub(crate) state: FileState,
    pub(crate) arrival: Option<Arrival>,
    pub(crate) words: Option<FileWords>,
    pub(crate) was_parsed: bool,
}

pub(crate) fn examine(disk: Disk, previous: &Snapshot, path: &str) -> Examined {
    let graph = previous.graph();
    let treatment = Treatment::of(path, disk.settings);
    let file = graph.file_at(path);
    let is_indexed = treatment.is_indexed();
    let is_only_listed = treatment == Treatment::Listed;
    let old = file.map(|file| previous.state(file.id));
    // The stamp is taken first: if the file changes while it is read, the next check sees a newer one.
    let witness = Witness::at(&disk.root.join(path)).unwrap_or_default();
    let same = |old: &FileState| Examined {
        state: FileState { witness, ..old.clone() },
        arrival: None,
        words: None,
        was_parsed: false,
    };
    let earlier = old.as_ref().map(FileState::as_earlier).unwrap_or_default();
    // The graph has nothing of such a file but its path, so it need not hear of a change.
    let unparsed = |hash, skip, words| Examined {
        state: FileState { witness, hash, skip, earlier, is_only_listed, ..FileState::default() },
        arrival: (is_indexed || file.is_none_or(|file| file.language().is_some()))
            .then(|| Arrival::new(graph, path, None, 0, &Facts::default(), None)),
        words: Some(words),
        was_parsed: false,
    };
    let is_spelt = file.is_some_and(|file| previous.has_spellings(file.id));
    let unread = |skip| match &old {
        Some(old) if old.skip == skip && !is_spelt => same(old),
        _ => unparsed(ContentHash::default(), skip, FileWords::default()),
    };
    if is_only_listed && witness.stamp.size > MAX_SCANNED_BYTES {
        return unread(None);
    }
    let bytes = match disk.read(path) {
        Ok(bytes) => bytes,
        Err(Skip::TooLarge) if is_indexed && let Ok(bytes) = disk.read_up_to(path, MAX_SCANNED_SOURCE_BYTES) => {
            return unparsed(ContentHash::default(), Some(Skip::TooLarge), FileWords::only_spelt(&bytes));
        }
        Err(skip) => return unread(Some(skip).filter(|_| is_indexed)),
    };
    let treatment = treatment.given(path, &bytes);
    let language = treatment.language();
    let seed = treatment.seed(disk.settings);
    let hash = ContentHash::of(&bytes, seed);
    let unchanged = old.as_ref().filter(|old| old.hash == hash);
    if let Some(old) = unchanged.filter(|old| !state::owes_a_parse(old.slow_parses)) {
        return same(old);
    }
    if !treatment.is_indexed() {
        return unparsed(hash, None, FileWords::only_spelt(&bytes));
    }
    let content = match Content::of(&bytes, treatment) {
        Ok(content) => content,
        Err(skip) => return unparsed(hash, Some(skip), FileWords::only_spelt(&bytes)),
    };

    let stored = content.has_facts().then(|| disk.facts.load(hash)).flatten();
    let was_parsed = stored.is_none() && content.has_facts();
    let extraction = stored.unwrap_or_else(|| disk.extract(path, &content, hash));
    let before = old.as_ref().and_then(|old| disk.facts.facts(old.hash));
    let arrival = Arrival::new(graph, path, language, content.lines, &extraction.facts, before.as_deref());
    let words = content.words(path, &extraction);
    let is_slow = extraction.facts.damage == Some(Damage::TooSlow);
    let slow_parses = if is_slow { unchanged.map_or(0, |old| old.slow_parses) + 1 } else { 0 };
    if content.has_facts() && !is_slow {
        disk.facts.hold(hash, extraction.facts);
    }
    let state = FileState { witness, hash, seed, earlier, slow_parses, ..FileState::default() };
    Examined { state, arrival: Some(arrival), words: Some(words), was_parsed }
}

//! The same line in many locales of one catalogue is one fact. One locale stands for the others, which go last.

use std::collections::HashMap;

use quorum_graph::locale_of;

use super::locate::Key;
use crate::fusion::Fused;

/// Fewer locales than this are as soon listed as counted.
const LEAST_LOCALES: usize = 3;

/// Which files repeat another.
#[derive(Default)]
pub(super) struct Repeats {
    /// For each file that stands for others, how many those are.
    standing_for: HashMap<String, usize>,
    /// Where the hits in those others start.
    pub(super) from: usize,
}

impl Repeats {
    /// Moves them to the end. English stands for the rest, or else the locale with the best hit.
    pub(super) fn move_last(fused: &mut Vec<Fused<Key>>) -> Repeats {
        let mut catalogues: HashMap<String, Vec<&str>> = HashMap::new();
        for path in fused.iter().filter_map(|fused| fused.key.path()) {
            let Some(locale) = locale_of(path) else { continue };
            let files = catalogues.entry(locale.catalogue).or_default();
            let leads = locale.is_english && !files.iter().any(|file| locale_of(file).is_some_and(|it| it.is_english));
            if !files.contains(&path) {
                files.insert(if leads { 0 } else { files.len() }, path);
            }
        }
        catalogues.retain(|_, files| files.len() >= LEAST_LOCALES);
        let standing_for = catalogues.values().map(|files| (files[0].to_owned(), files.len() - 1)).collect();
        let repeated: Vec<String> =
            catalogues.values().flat_map(|files| &files[1..]).map(|it| (*it).to_owned()).collect();

        let is_repeat =
            |fused: &mut Fused<Key>| fused.key.path().is_some_and(|path| repeated.iter().any(|it| it == path));
        let last: Vec<Fused<Key>> = fused.extract_if(.., is_repeat).collect();
        let from = fused.len();
        fused.extend(last);
        Repeats { standing_for, from }
    }

    /// How many locales a file stands for. Only its first hit is told.
    pub(super) fn take(&mut self, path: &str) -> usize {
        self.standing_for.remove(path).unwrap_or_default()
    }
}

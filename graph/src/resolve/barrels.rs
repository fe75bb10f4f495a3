//! Finds a name behind a large barrel from below: from the files that export it, up through the barrels that pass
//! them on. Searching from above would read every file of the barrel, for each file that imports from it.

use quorum_syntax::layout::Module;
use quorum_syntax::{Expr, Name, barrels};

use super::Session;
use super::value::Value;
use crate::FileId;

/// A search from either end gives way to the other past this many files.
pub(super) const MAX_FILES: usize = 32;

impl Session<'_> {
    /// The one file whose export of a name a barrel passes on. None if only a search from above can tell.
    pub(super) fn exporter_below(&mut self, barrel: FileId, name: Name) -> Option<FileId> {
        let exporters = self.offering(barrels::exporters_of(name), "");
        if exporters.len() > MAX_FILES {
            return None;
        }
        let mut found = None;
        for exporter in exporters.into_iter().filter(|&exporter| exporter != barrel) {
            if self.is_below(exporter, barrel)? {
                // Which of two counts depends on the order of the stars.
                if found.is_some() {
                    return None;
                }
                found = Some(exporter);
            }
        }
        found
    }

    /// None if too many barrels pass the file on.
    fn is_below(&mut self, file: FileId, top: FileId) -> Option<bool> {
        let mut reached = vec![file];
        let mut next = 0;
        while let Some(&current) = reached.get(next) {
            next += 1;
            let above = self.offering(barrels::barrels_of(self.path(current)), "");
            if above.contains(&top) && self.passes_on(top, current) {
                return Some(true);
            }
            if reached.len() + above.len() > MAX_FILES {
                return None;
            }
            for barrel in above {
                if !reached.contains(&barrel) && self.passes_on(barrel, current) {
                    reached.push(barrel);
                }
            }
        }
        Some(false)
    }

    /// A specifier that fits a file's path may still lead to another, as `./a` to `a.ts` beside `a/index.ts`.
    fn passes_on(&mut self, barrel: FileId, file: FileId) -> bool {
        for name in barrels::stars_of(self.path(file)) {
            for star in self.offered_by(barrel, name) {
                if let Expr::Module(import) = self.facts(barrel).expr(star.expr)
                    && let Value::Module(Module::File(starred)) = self.module(barrel, import)
                    && starred == file
                {
                    return true;
                }
            }
        }
        false
    }
}

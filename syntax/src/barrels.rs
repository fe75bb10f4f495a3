//! The offers by which an export is traced from its file up to a barrel, a file of `export * from "./x"`.

use crate::layout::places;
use crate::{Expr, Facts, Name, ShapeId, Space};

const EXPORTED: Name = Name::of("<exported>");
const STARRED: Name = Name::of("<starred>");
const STAR: Name = Name::of("<star>");

/// What the files offer that export a name.
pub fn exporters_of(name: Name) -> Name {
    name.within(EXPORTED)
}

/// What the barrels offer that may pass on all of a file.
pub fn barrels_of(path: &str) -> Name {
    Name::of(module_path(path)).within(STARRED)
}

/// The names under which a barrel may offer its `export *` of a file: one for each way to end the file's path.
pub fn stars_of(path: &str) -> impl Iterator<Item = Name> {
    let tails = std::iter::successors(Some(module_path(path)), |tail| Some(tail.split_once('/')?.1));
    tails.map(|tail| Name::of(tail).within(STAR))
}

/// The name under which a barrel offers an `export *` of this specifier.
pub(crate) fn star(specifier: &str) -> Name {
    let names: Vec<&str> = module_path(specifier).split('/').filter(|name| !matches!(*name, "" | "." | "..")).collect();
    Name::of(&names.join("/")).within(STAR)
}

/// What a file offers as an exporter and as a barrel. Only a relative specifier tells its file without the layout.
pub(crate) fn offers(path: &str, facts: &Facts) -> Vec<Name> {
    let Some(module) = facts.shapes.first() else { return Vec::new() };
    let exports =
        facts.members(ShapeId::MODULE).iter().filter(|it| it.space != Space::Shared && it.name != Name::DEFAULT);
    let mut offers: Vec<Name> = exports.map(|export| exporters_of(export.name)).collect();
    for &star in facts.list(module.bases) {
        let Expr::Module(import) = facts.expr(star) else { continue };
        let specifier = &facts.imports[import.0 as usize].specifier;
        if specifier.starts_with('.')
            && let Some(target) = places::join(places::split(path).0, specifier)
        {
            offers.push(barrels_of(&target));
        }
    }
    offers
}

/// What a file's path and the specifiers that lead to it have in common: no extension, and no `index`.
fn module_path(path: &str) -> &str {
    let bare = match path.rsplit_once('.') {
        Some((bare, "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts")) => bare.trim_end_matches(".d"),
        _ => path,
    };
    bare.strip_suffix("/index").unwrap_or(bare)
}

//! Which of a question's words name anything here.

use rustc_hash::FxHashMap;

use super::lookup::{exactly, normalised};
use crate::{Graph, Kind, Node};

/// A qualified name or a path may cost a pass over all files, so past this many, only its last part is looked up.
const MAX_QUALIFIED: usize = 8;
const SEPARATORS: [char; 5] = ['.', ':', '/', '\\', '#'];

/// How likely a name is to be asked about, going by what has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// A field, a variable, a module, or something in a test.
    Minor,
    /// A function, a type, a route, or a file that is named by its path.
    Major,
}

/// One for each name. None where nothing has it.
pub fn standings(graph: &Graph, names: &[&str]) -> Vec<Option<Standing>> {
    let mut plain: FxHashMap<&str, Option<Standing>> = FxHashMap::default();
    for name in names.iter().map(|name| last_part(name)) {
        let modules = || graph.modules_called(name).into_iter().map(|file| file.node());
        plain.entry(name).or_insert_with(|| graph.named(name).into_iter().chain(modules()).filter_map(standing).max());
    }
    let mut passes = 0..MAX_QUALIFIED;
    let of_name = |name: &&str| {
        if !name.contains(SEPARATORS) || passes.next().is_none() {
            return plain[last_part(name)];
        }
        let is_route = super::entries::named(graph, name).is_some_and(|(_, found)| !found.is_empty());
        (is_route || !exactly(graph, &normalised(name)).is_empty()).then_some(Standing::Major)
    };
    names.iter().map(of_name).collect()
}

fn last_part(name: &str) -> &str {
    name.rsplit(SEPARATORS).next().unwrap_or(name)
}

fn standing(node: Node) -> Option<Standing> {
    match node.kind() {
        Kind::Section | Kind::Extension => None,
        Kind::File => node.file().is_code().then_some(Standing::Minor),
        kind if (kind.is_function() || kind.is_type() || node.is_exported()) && !node.is_test() => {
            Some(Standing::Major)
        }
        _ => Some(Standing::Minor),
    }
}

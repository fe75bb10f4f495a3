//! Answers about what joins an application by name. One that finds nothing has no finding, and so gives way.

mod column;
mod data;
mod endpoint;
mod event;
mod inventory;
mod places;
mod setting;
mod spellings;
mod tests_about;
mod trace;
mod variants;

use quorum_classifier::{Facet, Inventory};
use quorum_graph::{Link, Node, query};

use super::GraphQuestion;
use crate::findings::Role;
use crate::{Candidate, Reply};
use places::Places;
pub use trace::TraceSignals;

const MAX_ARGUMENT_LINES: u32 = 3;
const MAX_CALLERS: usize = 12;

impl<'a> GraphQuestion<'a> {
    pub(super) fn links(&self, facet: Facet) -> Reply {
        let Some(query) = &self.request.sub_query.links else { return Reply::default() };
        let reply = match facet {
            Facet::Endpoint => query.keys.iter().find_map(|key| self.endpoint(key, query)),
            Facet::Data => self.data(query),
            Facet::Setting if query.keys.is_empty() => self.setting_in_words(query),
            Facet::Setting => query.keys.iter().find_map(|key| self.setting(key, query)),
            Facet::Event => query.keys.iter().find_map(|key| self.event(key, query)),
            Facet::Inventory if query.inventory == Some(Inventory::Tests) => self.tests_about(),
            Facet::Inventory if query.inventory == Some(Inventory::Variants) => self.variants(),
            Facet::Inventory => query.inventory.and_then(|sort| self.inventory(sort)),
            Facet::Trace => self.trace(),
        };
        let mut reply = reply.unwrap_or_default();
        for hit in &mut reply.hits {
            self.complete_lines(hit, facet == Facet::Trace);
        }
        reply
    }

    /// A line that only opens a call says too little, so it gets the lines of its first argument. A trace has
    /// room for that only if it is a string, and so may be the key.
    fn complete_lines(&self, hit: &mut Candidate, is_step: bool) {
        let Some(path) = hit.path.as_deref().filter(|_| !hit.lines.is_empty()) else { return };
        let lines = self.lines_of(path);
        let line = |number: u32| lines.get((number as usize).wrapping_sub(1)).map_or("", String::as_str);
        let is_head =
            |number: u32| Some(number) == hit.line && !hit.name.as_ref().is_some_and(|name| name.contains(' '));
        let mut more = Vec::new();
        for &number in hit.lines.iter().filter(|&&number| line(number).ends_with('(') && !is_head(number)) {
            if is_step && !line(number + 1).starts_with(['"', '\'', '`']) {
                continue;
            }
            more.push(number + 1);
            if line(number + 1).matches('`').count() == 1 {
                more.extend(
                    (number + 2..=number + MAX_ARGUMENT_LINES)
                        .take_while(|&it| it == number + 2 || !line(it - 1).contains('`')),
                );
            }
        }
        // A link of a chain says nothing of what it is called on.
        let is_link = |number: u32| line(number).starts_with('.') || line(number).starts_with("->");
        let starts = hit.lines.iter().filter(|&&it| !is_step && is_link(it) && !is_link(it - 1));
        more.extend(starts.map(|number| number - 1));
        hit.lines.extend(more.into_iter().filter(|&number| !line(number).is_empty()));
        hit.lines.sort_unstable();
        hit.lines.dedup();
    }

    /// The method that writes or sends is rarely the code that was asked for, so its callers are shown if they are few.
    fn add_callers(&self, places: &mut Places<'a>, nodes: &[Node<'a>]) {
        let calls = nodes
            .iter()
            .flat_map(|&node| query::callers(node))
            .map(|call| (self.graph.node(call.edge.from), call.edge.site));
        let calls: Vec<(Node, u32)> = calls.filter(|(from, _)| !from.is_test() && !nodes.contains(from)).collect();
        if calls.len() <= MAX_CALLERS {
            for &(from, line) in &calls {
                places.add_unless_shown(Role::CallsThose, from, line);
            }
        }
    }

    fn is_of_application(&self, link: &Link) -> bool {
        !link.node.is_test() && self.request.is_in_scope(link.node.path())
    }
}

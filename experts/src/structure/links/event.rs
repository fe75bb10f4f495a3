//! What sends a message, and what runs on it.

use quorum_classifier::LinkQuery;
use quorum_graph::{Link, Part, Space, setting_key};

use super::places::Places;
use super::spellings::Line;
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::GraphQuestion;

impl<'a> GraphQuestion<'a> {
    pub(super) fn event(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
        let wanted = setting_key(name);
        let is_named = |link: &Link| {
            setting_key(link.name) == wanted || link.name.split(['.', '(']).any(|part| name.len() > 8 && part == name)
        };
        let mut keys: Vec<&str> = self.graph.links(Space::Message).filter(is_named).map(|link| link.key).collect();
        keys.dedup();
        let links = keys.into_iter().flat_map(|key| self.graph.links_of(Space::Message, key));
        let mut places = Places::default();
        let wants_both = query.wants_listeners == query.wants_writers;
        for link in links.filter(|link| self.is_of_application(link)) {
            match link.part {
                Part::Listens if query.wants_listeners || wants_both => places.add_listener(&link, ""),
                Part::Writes if query.wants_writers || wants_both => places.add(Role::Sends, link.node, link.line, ""),
                _ => {}
            }
        }
        if places.is_empty() && query.wants_listeners && name.contains(['.', ':']) {
            self.add_cases(&mut places, name);
        }
        places.reply(KeySort::Message, name, Vec::new())
    }

    /// With a bus of the project's own, a listener compares the name that it was given.
    fn add_cases(&self, places: &mut Places<'a>, name: &str) {
        let mut lines = self.lines_with(&[name.to_owned()]);
        lines.retain(|line| line.is_string && line.node.file().is_code() && !line.node.is_test());
        let compares = |line: &Line| {
            let source = self.source_line(line.node, line.number);
            source.starts_with("case ") || source.contains("==")
        };
        if lines.iter().any(compares) {
            for line in &lines {
                places.add(if compares(line) { Role::Listens } else { Role::Names }, line.node, line.number, "");
            }
        }
    }
}

//! Where a table is defined, written and read.

use quorum_classifier::LinkQuery;
use quorum_graph::{Kind, Link, Part, Space, table_key};

use super::places::{Places, is_migration};
use super::setting::Line;
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::Asked;

const MAX_COLUMN_LINES: usize = 60;

impl<'a> Asked<'a> {
    pub(super) fn table(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
        let links = Some(self.links_of_table(name)).filter(|links| !links.is_empty())?;
        let of = |part: Part| links.iter().filter(move |link| link.part == part);
        // "What runs when one is saved" speaks of a write, and asks for none.
        let wants_listeners = query.wants_listeners && of(Part::Listens).next().is_some();
        let wants_writers = query.wants_writers && !wants_listeners;
        let wants_uses = wants_writers || query.wants_readers || wants_listeners;
        let wants_all = !wants_uses && (!query.wants_definition || query.has_several_parts);

        let mut places = Places::default();
        let is_model = |link: &Link| link.label == "model" && link.node.kind() != Kind::Table;
        let has_model = of(Part::Defines).any(|link| link.label == "model" && !is_migration(link.node.path()));
        for link in of(Part::Defines).filter(|it| query.wants_definition || wants_all || is_model(it)) {
            match link.label {
                "model" if !is_migration(link.node.path()) && !wants_uses => {
                    places.add_whole(Role::Defines, link.node, "")
                }
                "alias" | "schema" => {}
                _ if has_model && is_migration(link.node.path()) => {}
                "alter" | "drop" => places.add(Role::Alters, link.node, link.line, link.label),
                _ => {
                    places.add(Role::Defines, link.node, link.line, "");
                    // An annotation above a class may name its table.
                    for line in
                        (link.node.start_line()..link.node.line()).filter(|_| is_model(link) && query.wants_definition)
                    {
                        places.add_context(Role::Defines, link.node, line);
                    }
                }
            }
        }
        if wants_listeners || wants_all {
            for link in of(Part::Listens) {
                places.add_listener(link, link.label);
            }
        }
        if wants_writers || wants_all {
            places.expect(Role::Writes);
            // A `save` may be any sort of write.
            let is_other_sort = |link: &Link| {
                !query.writes.is_empty()
                    && ["insert", "update", "delete"].contains(&link.label)
                    && !query.writes.contains(&link.label)
            };
            let mut writers = Vec::new();
            for link in of(Part::Writes).filter(|link| !is_other_sort(link)) {
                places.add(Role::Writes, link.node, link.line, "");
                writers.push(link.node);
            }
            writers.dedup();
            if wants_writers {
                self.add_callers(&mut places, &writers);
            }
        }
        if query.wants_readers || wants_all {
            places.expect(Role::Reads);
            for link in of(Part::Reads) {
                places.add(Role::Reads, link.node, link.line, "");
            }
        }
        places.reply(KeySort::Table, name, Vec::new())
    }

    /// `table.column`. A column has no links of its own, so its lines are found by their text.
    pub(super) fn column(&self, name: &str) -> Option<Reply> {
        let (table, column) = name.split_once('.').filter(|(_, column)| !column.contains('.'))?;
        let links = Some(self.links_of_table(table)).filter(|links| !links.is_empty())?;
        let mut parts = column.split('_');
        let capital = |part: &str| {
            part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)).collect::<String>()
        };
        let camel_case: String = parts.next().map(str::to_owned).into_iter().chain(parts.map(capital)).collect();
        let pascal_case = capital(&camel_case);
        let (initial, rest) = pascal_case.split_at(pascal_case.ceil_char_boundary(1));
        let accessors = ["get", "set"].map(|verb| format!("{verb}{pascal_case}"));
        let mut spellings = vec![column.to_owned(), initial.to_lowercase() + rest, pascal_case.clone()];
        spellings.extend(accessors);
        spellings.sort();
        spellings.dedup();

        let mut places = Places::default();
        let lines: Vec<Line> = spellings.iter().flat_map(|it| self.lines_with(it)).collect();
        // Many tables have an `id` or a `name`, so such a word counts only beside a use of this table.
        let is_common = lines.len() > MAX_COLUMN_LINES;
        for Line { node, number, .. } in lines.into_iter().filter(|it| !it.node.is_test() && !it.is_in_comment) {
            let has =
                |part| links.iter().any(|it| it.part == part && (it.node == node || Some(it.node) == node.parent()));
            let role = match () {
                _ if has(Part::Defines) && is_migration(node.path()) => Role::Alters,
                _ if has(Part::Writes) => Role::Writes,
                _ if has(Part::Defines) && !node.kind().is_function() => Role::Defines,
                _ if has(Part::Reads) || (node.file().is_code() && !is_common) => Role::Reads,
                _ => continue,
            };
            places.add(role, node, number, "");
        }
        places.reply(KeySort::Column, name, Vec::new())
    }

    /// A model and the table that it names are one thing.
    fn links_of_table(&self, name: &str) -> Vec<Link<'a>> {
        let mut keys = vec![table_key(name)];
        let models: Vec<Link> =
            self.graph.links_of(Space::Table, &keys[0]).filter(|it| matches!(it.label, "model" | "alias")).collect();
        let is_other_name = |link: &Link| {
            matches!(link.label, "model" | "alias")
                && models.iter().any(|it| it.node == link.node && it.key != link.key)
        };
        keys.extend(self.graph.links(Space::Table).filter(is_other_name).map(|link| link.key.to_owned()));
        keys.dedup();
        let links = keys.iter().flat_map(|key| self.graph.links_of(Space::Table, key));
        links.filter(|link| self.is_of_application(link)).collect()
    }
}

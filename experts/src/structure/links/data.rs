//! Where a table is defined, written and read.

use quorum_classifier::LinkQuery;
use quorum_graph::{EdgeKind, Kind, Link, Node, Part, Space, setting_key, table_key};

use super::places::{Places, is_migration};
use super::spellings::{Line, spellings};
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::Asked;

const MAX_COLUMN_LINES: usize = 60;

impl<'a> Asked<'a> {
    /// A column says more than the table that is named beside it.
    pub(super) fn data(&self, query: &LinkQuery) -> Option<Reply> {
        let keys = || query.keys.iter();
        keys().find_map(|key| self.column(key, query)).or_else(|| keys().find_map(|key| self.table(key, query)))
    }

    fn table(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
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
        for link in
            of(Part::Defines).filter(|it| query.wants_definition || query.wants_migrations || wants_all || is_model(it))
        {
            match link.label {
                "model" if !is_migration(link.node.path()) && !wants_uses => {
                    places.add_whole(Role::Defines, link.node, "")
                }
                "alias" | "schema" => {}
                _ if has_model && is_migration(link.node.path()) && !query.wants_migrations => {}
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
                if is_migration(link.node.path()) {
                    places.add(Role::Alters, link.node, link.line, "");
                    continue;
                }
                places.add(Role::Writes, link.node, link.line, "");
                writers.push(link.node);
                // A row is often built some lines before it is stored.
                let made = link
                    .node
                    .outgoing()
                    .filter(|it| it.kind == EdgeKind::Calls && link.target.is_some_and(|model| model.id == it.to));
                made.for_each(|edge| places.add_context(Role::Writes, link.node, edge.site));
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

    /// `table.column`, or a column alone. It has no links of its own, so its lines are found by their text.
    fn column(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
        let (table, column) = name.rsplit_once('.').unwrap_or(("", name));
        let links = self.links_of_table(table);
        let is_field = |node: Node| node.kind() == Kind::Field && setting_key(node.name()) == setting_key(column);
        let mut all = spellings(column);
        let is_alone =
            table.is_empty() && query.names_sort && !all.is_empty() && self.links_of_table(column).is_empty();
        if links.is_empty() && !(is_alone && self.graph.nodes().any(is_field)) {
            return None;
        }
        all.push(column.to_owned());
        all.sort_unstable();
        all.dedup();

        let mut places = Places::default();
        let mut lines = self.lines_with(&all);
        lines.retain(|line| !line.node.is_test() && !line.node.file().is_auxiliary() && !line.is_in_comment);
        // Many tables have an `id` or a `name`, so such a word counts only beside a use of this table.
        let is_common = lines.iter().filter(|line| line.node.file().is_code()).count() > MAX_COLUMN_LINES;
        let links = if links.is_empty() { self.graph.links(Space::Table).collect() } else { links };
        for Line { node, number, .. } in lines {
            let has =
                |part| links.iter().any(|it| it.part == part && (it.node == node || Some(it.node) == node.parent()));
            let is_schema = is_migration(node.path()) && !node.path().ends_with(".json");
            let role = match () {
                _ if is_schema && (has(Part::Defines) || !is_common) => Role::Alters,
                _ if has(Part::Writes) => Role::Writes,
                _ if has(Part::Defines) && !node.kind().is_function() => Role::Defines,
                _ if has(Part::Reads) || (node.file().is_code() && !is_common) => Role::Reads,
                _ => continue,
            };
            let is_assigned = || is_assignment_to(&self.source_line(node, number), &all);
            places.add(if role == Role::Reads && is_assigned() { Role::Writes } else { role }, node, number, "");
        }
        if query.wants_writers {
            let writers = places.nodes(Role::Writes);
            self.add_callers(&mut places, &writers);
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

/// As in `row.count += 1` or `row.setCount(1)`.
fn is_assignment_to(line: &str, names: &[String]) -> bool {
    names.iter().any(|name| {
        let after = line.split_once(&format!(".{name}")).map(|(_, after)| after.trim_start());
        after.is_some_and(|it| {
            name.starts_with("set") || ["= ", "+=", "-=", "++"].iter().any(|sign| it.starts_with(sign))
        })
    })
}

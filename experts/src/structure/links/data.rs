//! Where a table is defined, written and read.

use quorum_classifier::LinkQuery;
use quorum_graph::pack::ModuleSystem;
use quorum_graph::{EdgeKind, Kind, Link, Node, Part, Space, table_key, words};

use super::places::{Places, is_migration};
use super::spellings::Line;
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::GraphQuestion;

const OF_WRITING: [(&str, &str); 9] = [
    ("create", "insert"),
    ("insert", "insert"),
    ("bulkcreate", "insert"),
    ("findorcreate", "insert"),
    ("upsert", "save"),
    ("update", "update"),
    ("increment", "update"),
    ("delete", "delete"),
    ("destroy", "delete"),
];

const OF_LINKING: [&str; 4] = ["attach", "detach", "sync", "toggle"];

impl<'a> GraphQuestion<'a> {
    /// A column says more than the table that is named beside it.
    pub(super) fn data(&self, query: &LinkQuery) -> Option<Reply> {
        let keys = || query.keys.iter();
        keys().find_map(|key| self.column(key, query)).or_else(|| keys().find_map(|key| self.table(key, query)))
    }

    fn table(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
        let links = self.links_of_table(name);
        let is_called_table = self.request.question.contains(&format!("{name} table"));
        if links.is_empty() && !(is_called_table && query.wants_writers) {
            return None;
        }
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
                    if is_model(link) && query.wants_definition {
                        for line in link.node.start_line()..link.node.line() {
                            places.add_context(Role::Defines, link.node, line);
                        }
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
            let writers = self.add_writes(&mut places, name, &links, query);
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
        if links.is_empty() && places.count(Role::Writes) == 0 {
            return None;
        }
        places.reply(KeySort::Table, name, Vec::new())
    }

    /// Returns the code that writes.
    fn add_writes(&self, places: &mut Places<'a>, name: &str, links: &[Link<'a>], query: &LinkQuery) -> Vec<Node<'a>> {
        places.expect(Role::Writes);
        // A `save` may be any sort of write.
        let is_other_sort = |link: &Link| {
            !query.writes.is_empty()
                && ["insert", "update", "delete"].contains(&link.label)
                && !query.writes.contains(&link.label)
        };
        let mut writers = Vec::new();
        for link in links.iter().filter(|link| link.part == Part::Writes && !is_other_sort(link)) {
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
            for edge in made {
                places.add_context(Role::Writes, link.node, edge.site);
            }
        }
        for (line, sort) in self.writes_by_text(name) {
            if query.writes.is_empty() || query.writes.contains(&sort) || sort == "save" {
                places.add_unless_shown(Role::Writes, line.node, line.number);
                writers.push(line.node);
            }
        }
        // A query builder, or a list of tables to clear, has the name as a string.
        let in_strings = self.lines_with(&[name.to_owned()]);
        for line in in_strings.iter().filter(|it| it.is_string && is_own(it) && name.contains(char::is_lowercase)) {
            let source = self.source_line(line.node, line.number).to_lowercase();
            if ["insert(", "update(", "delete("].iter().any(|call| source.contains(call)) {
                places.add_unless_shown(Role::Writes, line.node, line.number);
            } else if name.contains('_') && !links.iter().any(|link| link.node == line.node) {
                places.add_unless_shown(Role::Names, line.node, line.number);
                for (writer, number) in self.writes_through(line.node) {
                    places.add_unless_shown(Role::Writes, writer, number);
                    writers.push(writer);
                }
            }
        }
        writers.sort_by_key(|node| node.id);
        writers.dedup();
        writers
    }

    /// A join table has no model. A relation names it, and rows are linked and unlinked through that.
    fn writes_through(&self, relation: Node<'a>) -> Vec<(Node<'a>, u32)> {
        let calls = relation.incoming().filter(|edge| edge.kind == EdgeKind::Calls && edge.is_trusted());
        let writes = |&(from, line): &(Node, u32)| {
            let source = self.source_line(from, line);
            let after = source.split_once(relation.name()).map_or("", |(_, after)| after);
            let next = after.trim_start_matches(|c: char| !c.is_alphabetic());
            !from.is_test() && OF_LINKING.iter().any(|verb| next.starts_with(verb))
        };
        calls.map(|edge| (self.graph.node(edge.from), edge.site)).filter(writes).collect()
    }

    /// Such as `Order.createWithAudit(…)`, which a project's own base class or a generator adds to a model.
    fn writes_by_text(&self, table: &str) -> Vec<(Line<'a>, &'static str)> {
        let key = table_key(table);
        let models = self.graph.nodes().filter(|node| node.kind() == Kind::Class && table_key(node.name()) == key);
        let mut names: Vec<String> = models.map(|model| model.name().to_owned()).collect();
        let repositories: Vec<String> =
            names.iter().map(|model| format!("{}Repository", words::decapitalised(model))).collect();
        names.extend(repositories);
        // A model's relation is often named as the table is, as in `user.orders.create(…)`.
        let is_relation = |node: &Node| {
            matches!(node.kind(), Kind::Property | Kind::Method)
                && node.by_semantics(|it| it.modules == ModuleSystem::Namespaces)
                && words::snake_case(node.name()) == table
        };
        names.extend(self.graph.nodes().find(is_relation).map(|relation| relation.name().to_owned()));
        names.sort_unstable();
        names.dedup();
        let starts: Vec<String> =
            names.iter().flat_map(|name| [".", "->", "()->"].map(|sign| format!("{name}{sign}"))).collect();
        let sort_of = |line: &Line| {
            let source = self.source_line(line.node, line.number);
            let (_, called) = starts.iter().find_map(|start| source.split_once(start.as_str()))?;
            let called = called
                .split_once('(')
                .filter(|(method, _)| method.trim_end_matches('!').chars().all(char::is_alphanumeric))?
                .0
                .to_lowercase();
            OF_WRITING.iter().find(|(start, _)| called.starts_with(start)).map(|(_, sort)| *sort)
        };
        self.lines_with(&names).into_iter().filter(is_own).filter_map(|line| Some((line, sort_of(&line)?))).collect()
    }

    /// A model and the table that it names are one thing.
    pub(super) fn links_of_table(&self, name: &str) -> Vec<Link<'a>> {
        let mut keys = vec![table_key(name)];
        // Django puts the name of a model's app before its own.
        if let (None, Some((app, model))) = (self.graph.links_of(Space::Table, &keys[0]).next(), name.split_once('_')) {
            let mut own = self.graph.links_of(Space::Table, &table_key(model));
            if own.any(|it| it.label == "model" && it.node.path().split('/').any(|folder| folder == app)) {
                keys[0] = table_key(model);
            }
        }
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

fn is_own(line: &Line) -> bool {
    !line.node.is_test() && !line.is_in_comment && line.node.file().is_code() && !is_migration(line.node.path())
}

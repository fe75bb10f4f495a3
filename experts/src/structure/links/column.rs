//! Where a column is defined, written and read. It has no links of its own, so its lines are found by their text.

use quorum_classifier::LinkQuery;
use quorum_graph::{Kind, Node, NodeId, Part, Space, setting_key, table_key};
use rustc_hash::FxHashSet;

use super::places::{Places, is_migration};
use super::spellings::{Line, spellings};
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::GraphQuestion;

/// Many tables have an `id` or a `name`, so a word on more lines than this counts only beside its table.
const MAX_LINES: usize = 60;

/// What a line does with a column, going by that line alone.
struct Mention {
    /// The `order` of `order.total`.
    receiver: Option<String>,
    is_assignment: bool,
    is_condition: bool,
}

impl Mention {
    fn of(line: &str, names: &[String]) -> Mention {
        let member = names
            .iter()
            .filter_map(|name| Some((name, line.split_once(&format!(".{name}"))?)))
            .max_by_key(|it| it.0.len());
        let is_assignment = member.is_some_and(|(name, (_, after))| {
            let is_setter =
                name.get(..3).is_some_and(|verb| verb.eq_ignore_ascii_case("set")) && after.starts_with('(');
            is_setter || ["= ", "+=", "-=", "++"].iter().any(|sign| after.trim_start().starts_with(sign))
        });
        let receiver =
            member.and_then(|(_, (before, _))| before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        let lower = line.to_lowercase();
        let is_condition =
            ["if ", "if(", "where", "and ", "or ", ".where", ".filter"].iter().any(|start| lower.starts_with(start));
        Mention { receiver: receiver.map(table_key), is_assignment, is_condition }
    }
}

impl<'a> GraphQuestion<'a> {
    /// `name` is `table.column`, or a column alone.
    pub(super) fn column(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
        let (table, column) = name.rsplit_once('.').unwrap_or(("", name));
        let links = self.links_of_table(table);
        let is_field = |node: Node| node.kind() == Kind::Field && setting_key(node.name()) == setting_key(column);
        let mut names = spellings(column);
        let is_alone =
            table.is_empty() && query.names_sort && !names.is_empty() && self.links_of_table(column).is_empty();
        if links.is_empty() && !(is_alone && self.graph.nodes().any(is_field)) {
            return None;
        }
        names.extend(names.get(2).map(|pascal_case| format!("Set{pascal_case}")));
        names.push(column.to_owned());
        names.sort_unstable();
        names.dedup();

        let mut lines = self.lines_with(&names);
        lines.retain(|line| !line.node.is_test() && !line.node.file().is_auxiliary() && !line.is_in_comment);
        let is_common = lines.iter().filter(|line| line.node.file().is_code()).count() > MAX_LINES;
        let links = if is_alone { self.graph.links(Space::Table).collect() } else { links };
        let keys: FxHashSet<&str> = links.iter().map(|link| link.key).collect();
        let users: FxHashSet<(NodeId, u8)> = links.iter().map(|link| (link.node.id, link.part as u8)).collect();

        let mut places = Places::default();
        for Line { node, number, .. } in lines {
            let has = |part: Part| {
                [Some(node), node.parent()].iter().flatten().any(|it| users.contains(&(it.id, part as u8)))
            };
            let mention = Mention::of(&self.source_line(node, number), &names);
            let receiver = mention.receiver.as_deref().unwrap_or_default();
            let is_of_table = keys.iter().any(|key| receiver.ends_with(key)) || has(Part::Defines);
            let is_of_other = !is_of_table && self.graph.links_of(Space::Table, receiver).next().is_some();
            let is_schema = is_migration(node.path()) && !node.path().ends_with(".json");
            let role = match () {
                _ if is_of_other => continue,
                _ if is_schema && (has(Part::Defines) || !is_common) => Role::Alters,
                _ if has(Part::Defines) && !node.kind().is_function() => Role::Defines,
                _ if mention.is_assignment && (is_of_table || has(Part::Writes) || !is_common) => Role::Writes,
                _ if has(Part::Writes) && !mention.is_condition && mention.receiver.is_none() => Role::Writes,
                _ if is_of_table || has(Part::Reads) || has(Part::Writes) => Role::Reads,
                _ if node.file().is_code() && !is_common => Role::Reads,
                _ => continue,
            };
            places.add(role, node, number, "");
        }
        if query.wants_writers {
            let writers = places.nodes(Role::Writes);
            self.add_callers(&mut places, &writers);
        }
        places.reply(KeySort::Column, name, Vec::new())
    }
}

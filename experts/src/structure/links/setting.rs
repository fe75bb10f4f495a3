//! Where a setting is given a value, where it is read, and where what was read is used.

use quorum_graph::{EdgeKind, Kind, Node, Part, Space, setting_key};

use quorum_index::terms::{Term, of_text};

use super::places::Places;
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::structure::{Asked, is_generated};

/// A longer function does more than hand a setting on.
const GETTER_LINES: u32 = 6;
/// So many lines of an entry that opens a bracket are shown, as its default is among them.
const ENTRY_LINES: u32 = 3;
/// A word that only one setting has counts 1.
const LEAST_SCORE: f32 = 0.7;

impl<'a> Asked<'a> {
    pub(super) fn setting(&self, name: &str) -> Option<Reply> {
        let links: Vec<_> = self.graph.links_of(Space::Setting, &setting_key(name)).collect();
        let mut lines = self.lines_with(name);
        let is_looked_up = lines.iter().any(|it| it.is_string && it.node.file().is_code() && !it.node.is_test());
        let is_constant = self.graph.nodes().any(|node| node.name() == name && node.file().is_code());
        let is_plain = name.contains(char::is_lowercase) && name.matches('.').count() < 2;
        if links.is_empty() && (!is_looked_up || is_constant || is_plain) {
            return None;
        }
        lines.extend(links.iter().map(|link| Line {
            node: link.node,
            number: link.line,
            is_string: false,
            is_in_comment: false,
        }));

        let (mut places, mut holders) = (Places::default(), Vec::new());
        for Line { node, number, is_in_comment, .. } in lines {
            let is_given = links.iter().any(|it| it.part == Part::Defines && it.node == node && it.line == number);
            let file = node.file();
            let role = if node.is_test() || (is_in_comment && file.is_code()) || is_document(file.path()) {
                Role::Mentions
            } else if !file.is_code() {
                Role::Sets
            } else if is_given {
                Role::Defines
            } else {
                Role::Reads
            };
            places.add(role, node, number, "");
            if matches!(role, Role::Defines | Role::Reads) {
                self.add_entry(&mut places, role, node, number);
                self.add_default(&mut places, node, number);
                holders.extend(Some(node).filter(|it| is_holder(*it) && !holders.contains(it)));
            }
        }
        for &holder in &holders {
            self.add_uses(&mut places, holder);
        }
        let mut spellings: Vec<&str> =
            links.iter().map(|link| link.name).chain(holders.iter().map(|it| it.name())).collect();
        spellings.sort_unstable();
        spellings.dedup();
        let others = spellings.into_iter().filter(|it| *it != name).map(str::to_owned).collect();
        places.reply(KeySort::Setting, name, others)
    }

    /// The one whose name holds the most of the question's words, the rarer the better.
    pub(super) fn setting_in_words(&self) -> Option<Reply> {
        let general =
            of_text("setting config configuration environment env variable option property flag default value");
        let mut wanted: Vec<Term> = self.request.sub_query.words.iter().flat_map(|word| of_text(word)).collect();
        wanted.retain(|term| !general.contains(term));
        let reads = self.graph.links(Space::Setting).filter(|it| it.part == Part::Reads && self.is_of_application(it));
        let mut all: Vec<(&str, Vec<Term>)> = reads.map(|link| (link.name, of_text(link.name))).collect();
        all.dedup();
        let rarity = |term: &Term| 1.0 / (all.iter().filter(|(_, own)| own.contains(term)).count() as f32).sqrt();
        let score = |own: &[Term]| own.iter().filter(|term| wanted.contains(term)).map(rarity).sum::<f32>();
        let scored = all.iter().map(|(name, own)| (score(own), *name));
        let (_, name) = scored.filter(|it| it.0 >= LEAST_SCORE).max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.setting(name)
    }

    pub(super) fn lines_with(&self, name: &str) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        let names = [name];
        for (path, found) in self.haystack().occurrences(&names, |path| self.request.is_in_scope(path)) {
            let Some(file) = self.graph.file_at(path) else { continue };
            let owner = file.owners();
            for it in found.iter().filter(|it| !is_generated(path) && !it.starts_longer_key()) {
                let (is_string, is_in_comment) = (it.is_whole_string(), it.is_in_comment());
                lines.push(Line { node: owner(it.line), number: it.line, is_string, is_in_comment });
            }
        }
        lines
    }

    fn add_entry(&self, places: &mut Places<'a>, role: Role, node: Node<'a>, line: u32) {
        let text = self.text(node.path());
        let mut lines = text.lines().skip(line.saturating_sub(1) as usize).map(str::trim);
        let Some(first) = lines.next() else { return };
        let is_entry =
            first.ends_with(": {") || first.ends_with('(') || (first.starts_with(['"', '\'']) && first.ends_with(','));
        if is_entry {
            for (_, number) in lines.take_while(|it| !it.starts_with([')', '}'])).zip(line + 1..=line + ENTRY_LINES) {
                places.add_context(role, node, number);
            }
        }
    }

    /// A constant on the line that reads a setting is likely its default.
    fn add_default(&self, places: &mut Places<'a>, node: Node<'a>, line: u32) {
        let used = node.outgoing().filter(|edge| edge.site == line && edge.kind == EdgeKind::References);
        for constant in
            used.map(|edge| self.graph.node(edge.to)).filter(|it| it.name().to_lowercase().contains("default"))
        {
            places.add(Role::Defines, constant, constant.line(), "");
        }
    }

    fn add_uses(&self, places: &mut Places<'a>, holder: Node<'a>) {
        for edge in holder.incoming().filter(|edge| edge.is_trusted() && !edge.kind.is_import()) {
            let from = self.graph.node(edge.from);
            if !from.is_test() && from.file().is_code() {
                places.add(Role::Applies, from, edge.site, "");
            }
        }
        // A settings module is read through a proxy, which no import leads to.
        let links = self.graph.links_of(Space::Setting, &setting_key(holder.name()));
        for link in links.filter(|it| {
            it.part == Part::Reads && it.node != holder && it.name == holder.name() && self.is_of_application(it)
        }) {
            places.add(Role::Applies, link.node, link.line, "");
        }
    }
}

pub(super) struct Line<'g> {
    pub(super) node: Node<'g>,
    pub(super) number: u32,
    is_string: bool,
    pub(super) is_in_comment: bool,
}

/// Whether it is a variable or a getter that stands for the setting.
fn is_holder(node: Node) -> bool {
    let is_short = node.end_line() - node.line() < GETTER_LINES;
    is_short && (matches!(node.kind(), Kind::Variable | Kind::Field | Kind::Property) || node.kind().is_function())
}

fn is_document(path: &str) -> bool {
    quorum_index::terms::is_plain_prose(path)
        || [".md", ".mdx", ".rst", ".adoc", ".1", ".po"].iter().any(|end| path.ends_with(end))
}

//! Where a setting is given a value, where it is read, and where what was read is used.

use quorum_classifier::LinkQuery;
use quorum_graph::{EdgeKind, Kind, Link, Node, Part, Space, setting_key, words};
use quorum_index::terms::{Term, identifiers, of_text};
use rustc_hash::FxHashSet;

use super::places::{Places, is_document};
use super::spellings::{Line, assigned_name, spellings, terms_of_parts};
use crate::Reply;
use crate::findings::{KeySort, Role};
use crate::grep::keys_of_line;
use crate::structure::GraphQuestion;

/// A longer function does more than hand a setting on.
const GETTER_LINES: u32 = 6;
/// A longer function does more than decide by a setting, so its callers say little.
const PREDICATE_LINES: u32 = 30;
/// So many lines of an entry that opens a bracket are shown, as its default is among them.
const ENTRY_LINES: u32 = 3;
/// A name that is on more lines than this is other things' too.
const MAX_LINES_OF_SPELLING: usize = 24;
/// Further reads are listed, and not followed.
const MAX_READS_FOLLOWED: usize = 200;
const MAX_LOCAL_USES: usize = 4;
const MAX_NAMESAKES: usize = 4;
const MAX_OTHER_NAMES: usize = 4;
/// A shorter end of a key may be anything's name.
const LEAST_FOLDED_BYTES: usize = 10;
const LEAST_WORD_BYTES: usize = 8;
/// The application and a section may stand before a key in the environment.
const MAX_PREFIX_PARTS: usize = 2;
const OF_SETTINGS: &str =
    "setting config configuration environment env variable var option property flag default value url";

impl<'a> GraphQuestion<'a> {
    pub(super) fn setting(&self, name: &str, query: &LinkQuery) -> Option<Reply> {
        let links: Vec<Link> = self.graph.links_of(Space::Setting, &setting_key(name)).collect();
        let mut lines = self.lines_with(&[name.to_owned()]);
        let namesakes = self.definitions_named_like(name);
        if links.is_empty() && !self.is_unlinked_setting(name, &lines, &namesakes, query) {
            return None;
        }
        let of_link =
            |link: &Link<'a>| Line { node: link.node, number: link.line, is_string: false, is_in_comment: false };
        lines.extend(links.iter().map(of_link));

        let given: FxHashSet<_> =
            links.iter().filter(|it| it.part == Part::Defines).map(|it| (it.node.id, it.line)).collect();
        let mut places = Places::default();
        let mut holders = namesakes;
        let mut reads = Vec::new();
        for &holder in &holders {
            places.add(Role::Defines, holder, holder.line(), "");
        }
        for line @ Line { node, number, is_in_comment, .. } in lines {
            let is_given = given.contains(&(node.id, number));
            let file = node.file();
            let role = if node.is_test() || (is_in_comment && file.is_code()) || is_document(file.path()) {
                Role::Mentions
            } else if !file.is_code() || (file.is_outline() && node.is_file()) {
                Role::Sets
            } else if is_given || holders.iter().any(|it| it.line() == number && it.file().id == file.id) {
                Role::Defines
            } else {
                Role::Reads
            };
            places.add_unless_shown(role, node, number);
            if matches!(role, Role::Defines | Role::Reads) && reads.len() < MAX_READS_FOLLOWED {
                self.add_entry(&mut places, role, node, number);
                self.add_default(&mut places, node, number);
                self.add_reads_of_entry(&mut places, node, number);
                let is_one_entry = node.kind().is_data()
                    && assigned_name(&self.source_line(node, number))
                        .is_some_and(|key| key != node.name() && number > node.line());
                holders.extend(Some(node).filter(|it| is_holder(*it) && !is_one_entry && !holders.contains(it)));
                reads.push(line);
            }
        }
        for &holder in &holders {
            self.add_uses(&mut places, holder);
        }
        let mut others = self.add_other_spellings(&mut places, name, &holders, &reads);
        for variable in
            places.nodes(Role::Applies).into_iter().filter(|it| it.kind() == Kind::Variable && is_holder(*it))
        {
            self.add_uses(&mut places, variable);
        }
        let is_predicate = |node: &Node| node.kind().is_function() && node.end_line() - node.line() < PREDICATE_LINES;
        let deciding: Vec<Node> =
            [Role::Reads, Role::Applies].into_iter().flat_map(|role| places.nodes(role)).collect();
        let deciding: Vec<Node> = deciding.into_iter().filter(|it| is_predicate(it) && !holders.contains(it)).collect();
        self.add_callers(&mut places, &deciding);

        others.extend(links.iter().map(|link| link.name).chain(holders.iter().map(|it| it.name())).map(str::to_owned));
        others.retain(|other| other != name && words::parts(other).count() > 1);
        others.sort_unstable();
        others.dedup();
        places.reply(KeySort::Setting { is_guess: query.keys.is_empty() }, name, others)
    }

    /// No row explains it, so the question or the code around it must say that it is a setting.
    fn is_unlinked_setting(&self, name: &str, lines: &[Line], namesakes: &[Node], query: &LinkQuery) -> bool {
        let is_upper = !name.contains(char::is_lowercase);
        let is_constant =
            self.graph.named(name).into_iter().any(|node| node.file().is_code() && node.kind() != Kind::Field);
        let in_code = || lines.iter().filter(|line| line.node.file().is_code() && !line.node.is_test());
        let is_looked_up =
            in_code().any(|it| it.is_string && (is_upper || query.names_sort || is_among_settings(it.node)));
        let is_declared = is_upper && in_code().any(|line| is_among_settings(line.node));
        let is_key = is_upper
            || name.contains('.')
            || (query.names_sort && in_code().any(|it| it.is_string && is_among_settings(it.node)));
        is_key && !is_constant && (is_looked_up || is_declared || namesakes.iter().any(|&it| is_among_settings(it)))
    }

    /// Such as `MailPort` for `SHOP_MAIL_PORT`, or the field `port` of a class `MailProperties` for `shop.mail.port`.
    fn definitions_named_like(&self, name: &str) -> Vec<Node<'a>> {
        let parts: Vec<String> = words::parts(name).map(str::to_lowercase).collect();
        let ends: Vec<String> =
            (0..parts.len().min(1 + MAX_PREFIX_PARTS)).map(|first| parts[first..].concat()).collect();
        let (section, last) =
            name.rsplit_once('.').map_or(("", ""), |(start, last)| (start.rsplit('.').next().unwrap_or(start), last));
        let section = setting_key(section);
        let last = setting_key(last);
        let is_named = |node: &Node| {
            let own = setting_key(node.name());
            let is_in_section = || node.parent().is_some_and(|parent| setting_key(parent.name()).contains(&section));
            (own.len() >= LEAST_FOLDED_BYTES && ends.contains(&own)) || (own == last && is_in_section())
        };
        let data = self.graph.nodes().filter(|node| matches!(node.kind(), Kind::Variable | Kind::Field));
        let is_own = |node: &Node| !node.is_test() && node.file().is_code() && !node.file().is_auxiliary();
        let mut found: Vec<Node> = data.filter(|node| node.name() != name && is_named(node) && is_own(node)).collect();
        let longest = found.iter().map(|node| setting_key(node.name()).len()).max().unwrap_or_default();
        found.retain(|node| setting_key(node.name()).len() == longest);
        found.sort_by_key(|&node| !is_among_settings(node));
        found.truncate(MAX_NAMESAKES);
        found
    }

    /// A setting is read into a field or a variable, and takes effect under that name. Returns those that were found.
    fn add_other_spellings(
        &self,
        places: &mut Places<'a>,
        name: &str,
        holders: &[Node],
        reads: &[Line<'a>],
    ) -> Vec<String> {
        let mut names = vec![name.to_owned(), name.rsplit('.').next().unwrap_or(name).to_owned()];
        names.extend(holders.iter().filter(|it| it.kind() == Kind::Field).map(|field| field.name().to_owned()));
        for &Line { node, number, .. } in reads.iter().take(MAX_LINES_OF_SPELLING) {
            let source = self.source_line(node, number);
            let Some(assigned) = assigned_name(&source) else { continue };
            names.push(assigned.to_owned());
            let lines = self.lines_of(node.path());
            let later = lines.iter().zip(1..).take(node.end_line() as usize).skip(number as usize);
            let uses =
                later.filter(|(line, _)| node.kind().is_function() && identifiers(line).any(|it| it.1 == assigned));
            for (_, number) in uses.take(MAX_LOCAL_USES) {
                places.add_unless_shown(Role::Applies, node, number);
            }
        }
        names.sort_unstable();
        names.dedup_by_key(|name| setting_key(name));
        let mut found = Vec::new();
        for other in names.into_iter().take(MAX_OTHER_NAMES) {
            let mut all = spellings(&other);
            all.extend(
                Some(other.clone()).filter(|_| (!all.is_empty() || other.len() >= LEAST_WORD_BYTES) && other != name),
            );
            let mut lines = self.lines_with(&all);
            lines.retain(|it| {
                it.node.file().is_code() && !it.node.is_test() && !it.node.file().is_auxiliary() && !it.is_in_comment
            });
            let count = |spelling: &str| {
                lines.iter().filter(|line| self.source_line(line.node, line.number).contains(spelling)).count()
            };
            all.retain(|spelling| (1..=MAX_LINES_OF_SPELLING).contains(&count(spelling)));
            for line in &lines {
                let source = self.source_line(line.node, line.number);
                if all.iter().any(|spelling| source.contains(spelling)) {
                    places.add_unless_shown(Role::Applies, line.node, line.number);
                }
            }
            found.extend((!all.is_empty()).then_some(other));
        }
        found
    }

    /// The one whose name the question has most of, if it has more than half.
    pub(super) fn setting_in_words(&self, query: &LinkQuery) -> Option<Reply> {
        let general = of_text(OF_SETTINGS);
        let asked = self.request.sub_query.words.iter().map(|word| word.replace('.', ""));
        let wanted: Vec<Term> = asked.flat_map(|word| of_text(&word)).collect();
        let fit = |name: &str| {
            let mut own = terms_of_parts(name);
            own.retain(|term| !general.contains(term));
            let held = own.iter().filter(|term| wanted.contains(term)).count();
            (2 * held > own.len()).then_some((held, usize::MAX - own.len()))
        };
        let reads = self.graph.links(Space::Setting).filter(|it| it.part == Part::Reads && self.is_of_application(it));
        let (_, name) = reads.filter_map(|link| Some((fit(link.name)?, link.name))).max()?;
        self.setting(name, query)
    }

    fn add_entry(&self, places: &mut Places<'a>, role: Role, node: Node<'a>, line: u32) {
        let all = self.lines_of(node.path());
        let mut lines = all.iter().skip(line.saturating_sub(1) as usize);
        let Some(first) = lines.next() else { return };
        let is_entry =
            first.ends_with(": {") || first.ends_with('(') || (first.starts_with(['"', '\'']) && first.ends_with(','));
        if is_entry {
            for (_, number) in lines.take_while(|it| !it.starts_with([')', '}'])).zip(line + 1..=line + ENTRY_LINES) {
                places.add_context(role, node, number);
            }
        }
    }

    /// An entry of `config/mail.*` that takes a setting is itself read, as `mail.` and its keys.
    fn add_reads_of_entry(&self, places: &mut Places<'a>, node: Node<'a>, line: u32) {
        let (folder, name) = node.path().rsplit_once('/').unwrap_or_default();
        if !node.is_file() || !folder.ends_with("config") {
            return;
        }
        let text = self.text(node.path());
        let stem = name.split('.').next().unwrap_or(name);
        let lines: Vec<&str> = text.lines().take(line as usize).collect();
        let Some(key) = keys_of_line(node.path(), &lines).into_iter().next() else { return };
        let links = self.graph.links_of(Space::Setting, &setting_key(&format!("{stem}.{key}")));
        for link in links.filter(|link| link.part == Part::Reads && self.is_of_application(link)) {
            places.add_unless_shown(Role::Applies, link.node, link.line);
        }
    }

    /// A constant on the line that reads a setting is likely its default.
    fn add_default(&self, places: &mut Places<'a>, node: Node<'a>, line: u32) {
        let used = node.outgoing().filter(|edge| edge.site == line && edge.kind == EdgeKind::References);
        for constant in used
            .map(|edge| self.graph.node(edge.to))
            .filter(|it| it.name() != "default" && it.name().to_lowercase().contains("default"))
        {
            places.add(Role::Defines, constant, constant.line(), "");
        }
    }

    fn add_uses(&self, places: &mut Places<'a>, holder: Node<'a>) {
        for edge in holder.incoming().filter(|edge| edge.is_trusted() && !edge.kind.is_import()) {
            let from = self.graph.node(edge.from);
            if !from.is_test() && from.file().is_code() {
                places.add_unless_shown(Role::Applies, from, edge.site);
            }
        }
        // A settings module is read through a proxy, which no import leads to.
        let links = self.graph.links_of(Space::Setting, &setting_key(holder.name()));
        for link in links.filter(|it| {
            it.part == Part::Reads && it.node != holder && it.name == holder.name() && self.is_of_application(it)
        }) {
            places.add_unless_shown(Role::Applies, link.node, link.line);
        }
    }
}

/// Whether it is a variable or a getter that stands for the setting.
fn is_holder(node: Node) -> bool {
    let is_short = node.end_line() - node.line() < GETTER_LINES;
    is_short && (matches!(node.kind(), Kind::Variable | Kind::Field | Kind::Property) || node.kind().is_function())
}

fn is_among_settings(node: Node) -> bool {
    let place = format!("{} {}", node.path(), node.qualified()).to_lowercase();
    !node.is_test() && ["conf", "setting", "env", "option", "properties"].iter().any(|word| place.contains(word))
}

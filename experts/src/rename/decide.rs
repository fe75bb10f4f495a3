//! What becomes of each word that spells the name.

use quorum_graph::pack::{ModuleSystem, Overloads, Semantics, Typing};
use quorum_graph::{EdgeKind, Form, Kind, Meaning, Name, Node, Referent, Token};
use quorum_index::Occurrences;
use rustc_hash::FxHashSet;

use super::Reason;
use super::family::{Family, is_member};
use crate::structure::is_distinctive;

/// How a word is changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edit {
    Replace,
    /// `{ old }` becomes `{ new: old }`, with the key at this byte.
    AddKey(u32),
    /// `{ old }` becomes `{ old: new }`.
    AddValue,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Decision {
    pub(super) edit: Option<Edit>,
    pub(super) review: Option<Reason>,
}

impl Decision {
    const LEAVE: Decision = Decision { edit: None, review: None };
    const REPLACE: Decision = Decision { edit: Some(Edit::Replace), review: None };

    fn review(reason: Reason) -> Decision {
        Decision { edit: None, review: Some(reason) }
    }
}

pub(super) fn each(family: &Family, source: &Occurrences) -> Vec<(Token, Decision)> {
    let judge = Judge { family, source };
    let mut decisions: Vec<(Token, Decision)> = source.tokens.iter().map(|&it| (it, judge.decide(it))).collect();
    // These follow the names that they repeat.
    let renames_bare_name = decisions.iter().any(|(it, decision)| it.form == Form::Bare && decision.edit.is_some())
        || family.nodes().iter().any(|node| node.file().id == source.file);
    for (token, decision) in &mut decisions {
        if matches!(token.form, Form::ClosingTag | Form::ListedExport) && renames_bare_name && !family.is_member() {
            *decision = Decision::REPLACE;
        }
    }
    decisions
}

struct Judge<'a, 'g> {
    family: &'a Family<'g>,
    source: &'a Occurrences,
}

impl<'g> Judge<'_, 'g> {
    fn decide(&self, token: Token) -> Decision {
        let is_here = |it: &&Meaning| match token.form {
            Form::Text | Form::Comment if it.column == 0 => it.name == Some(Name::of(self.family.name())),
            _ => it.column == token.column,
        };
        let meanings: Vec<&Meaning> =
            self.source.meanings.iter().filter(|it| it.line == token.line).filter(is_here).collect();
        let ours: Vec<&Meaning> = meanings.iter().copied().filter(|it| self.is_ours(it)).collect();
        let decision = if ours.is_empty() { self.not_ours(token, &meanings) } else { self.ours(token, &ours) };
        let is_contested = self.may_run_another_overload(token, !ours.is_empty());
        Decision { review: decision.review.or(is_contested.then_some(Reason::Shared)), ..decision }
    }

    /// Whether a call that was given to one overload may be of another, and only one of the two is ours.
    fn may_run_another_overload(&self, token: Token, is_ours: bool) -> bool {
        let graph = self.family.graph();
        let is_rival = |to: Node| to.name() == self.family.name() && self.family.has(to) != is_ours;
        self.family.by_semantics(|it| it.overloads == Overloads::ByArguments) && {
            let mut edges = graph.file(self.source.file).owners()(token.line).outgoing();
            edges.any(|it| it.site == token.line && it.kind == EdgeKind::Dispatches && is_rival(graph.node(it.to)))
        }
    }

    /// A namesake that the graph can't join to ours, though it may be the same thing.
    fn declares_possible_twin(&self, meaning: &Meaning) -> bool {
        let Referent::Declares(def) = meaning.referent else { return false };
        let other = self.family.node(self.source.file, def);
        let is_beside = |own: &Node| own.file().id == self.source.file && own.parent() == other.parent();
        match other.family().map(|family| family.semantics().modules) {
            // It may be for another branch of an `#if`, or a body whose namespace was not understood.
            Some(ModuleSystem::Includes) => {
                self.family.nodes().iter().any(is_beside) || (self.is_in_damaged_file() && !other.is_private())
            }
            // A module may be mixed in at run time.
            _ => self.family.is_member() && other.parent().is_some_and(|parent| parent.kind() == Kind::Module),
        }
    }

    fn nodes(&self, meaning: &Meaning) -> Vec<Node<'g>> {
        match &meaning.referent {
            Referent::Declares(def) => vec![self.family.node(self.source.file, *def)],
            Referent::Definitions(all) => all.iter().map(|&(file, def)| self.family.node(file, def)).collect(),
            _ => Vec::new(),
        }
    }

    fn ours(&self, token: Token, meanings: &[&Meaning]) -> Decision {
        // In `const api = { save }; api.save()`, the key stays, and so does its use.
        let is_held_by_value = !self.family.is_member()
            && self.family.by_semantics(|it| it.typing == Typing::Structural)
            && meanings.iter().all(|it| it.is_on_value);
        let is_declared = meanings.iter().any(|it| matches!(it.referent, Referent::Declares(_)));
        let edit = match token.form {
            _ if is_held_by_value => return Decision::LEAVE,
            Form::Shorthand(_) if meanings.iter().any(|it| it.is_import) => Edit::Replace,
            Form::Shorthand(key) if self.family.is_member() || (self.is_pattern(token) && !is_declared) => {
                Edit::AddKey(key)
            }
            Form::Shorthand(_) => Edit::AddValue,
            _ => Edit::Replace,
        };
        let is_another = |node: Node| !self.family.has(node) && node.name() == self.family.name();
        let is_shared = meanings.iter().flat_map(|it| self.nodes(it)).any(is_another);
        Decision { edit: Some(edit), review: is_shared.then_some(Reason::Shared) }
    }

    /// Whether a shorthand takes its value out of a module, as in `const { save } = await import(…)`.
    fn is_pattern(&self, token: Token) -> bool {
        let rest = &self.source.text[token.start as usize..];
        rest.split_once('}').is_some_and(|(_, after)| after.trim_start().starts_with('='))
    }

    fn not_ours(&self, token: Token, meanings: &[&Meaning]) -> Decision {
        let is_known = |it: &&Meaning| it.referent != Referent::Unknown;
        let is_structural = self.family.is_member() && self.family.by_semantics(|it| it.typing == Typing::Structural);
        let is_alike =
            |it: &&Meaning| (is_structural && self.declares_lookalike(it)) || self.declares_possible_twin(it);
        if meanings.iter().any(is_alike) {
            return Decision::review(Reason::Lookalike);
        }
        match token.form {
            Form::Comment => self.in_comment(token),
            Form::Text | Form::ListedExport | Form::ClosingTag => self.in_text(token),
            Form::Unparsed => Decision::review(Reason::Unparsed),
            Form::Reassigned if self.family.is_member() || self.defines_ours() => Decision::review(Reason::Untyped),
            Form::Bare if self.repeats_own_name(token) => Decision::REPLACE,
            // Such as a loop's variable, or an import with the definition as its fallback.
            Form::Bare if self.rebinds_ours(token, meanings) => Decision::review(Reason::Untyped),
            // The variable may be known, and the key not.
            Form::Shorthand(_) if self.family.is_member() => {
                let has_known_key = meanings.iter().flat_map(|it| self.nodes(it)).any(is_member);
                if has_known_key { Decision::LEAVE } else { Decision::review(Reason::Untyped) }
            }
            Form::Key if is_structural && meanings.iter().all(|it| self.nodes(it).is_empty()) => {
                Decision::review(Reason::Untyped)
            }
            _ if meanings.iter().any(is_known) => Decision::LEAVE,
            Form::Signature if self.own_definition_at(token.line).is_some() => Decision::REPLACE,
            Form::Member => Decision::review(Reason::Untyped),
            Form::Key | Form::Signature if self.family.is_member() => Decision::review(Reason::Untyped),
            Form::Bare if self.is_parameter_property(token) || self.is_receiver_type(token) => Decision::REPLACE,
            Form::Bare if self.is_in_damaged_file() => Decision::review(Reason::Unparsed),
            // A bare name may be a member of what a class is mixed into, or of a receiver whose type is unknown.
            Form::Bare if !meanings.is_empty() && self.family.by_semantics(Semantics::has_implicit_receivers) => {
                Decision::review(Reason::Untyped)
            }
            // A name that no scope binds, as in a script that shares the page's globals.
            Form::Bare if !meanings.is_empty() && !self.family.is_member() && self.is_free_call(token) => {
                Decision::review(Reason::Untyped)
            }
            _ => Decision::LEAVE,
        }
    }

    fn defines_ours(&self) -> bool {
        self.family.nodes().iter().any(|node| node.file().id == self.source.file)
    }

    /// Where a name has no reference, and can only be ours.
    fn repeats_own_name(&self, token: Token) -> bool {
        let (before, after) = self.around(token);
        let owner = self.family.graph().file(self.source.file).owners()(token.line);
        let decorates_accessor = before.ends_with('@') && after.starts_with('.') && self.family.has(owner);
        let is_sibling_in_enum = owner.kind() == Kind::Enum && self.family.first().parent() == Some(owner);
        // `from shop import total as total`.
        let is_own_alias = before.strip_suffix(" as ").is_some_and(|it| it.ends_with(self.family.name()))
            && self.source.meanings.iter().filter(|it| it.line == token.line).any(|it| self.is_ours(it));
        let is_global = |other: &Token| {
            let start_of_line = self.around(*other).0.rsplit('\n').next().unwrap_or_default();
            owner.lines().contains(&other.line) && start_of_line.trim_start().starts_with("global ")
        };
        let is_declared_global = owner.kind().is_function()
            && !self.family.is_member()
            && self.defines_ours()
            && self.source.tokens.iter().any(is_global);
        decorates_accessor || is_sibling_in_enum || is_own_alias || is_declared_global
    }

    fn is_ours(&self, meaning: &Meaning) -> bool {
        self.nodes(meaning).iter().any(|&node| self.family.has(node))
    }

    /// In Python, whatever binds the name outside any function binds the module's own.
    fn rebinds_ours(&self, token: Token, meanings: &[&Meaning]) -> bool {
        let owner = self.family.graph().file(self.source.file).owners()(token.line);
        self.family.by_semantics(|it| it.modules == ModuleSystem::Submodules)
            && self.family.first().parent().is_none()
            && self.defines_ours()
            && owner.named_scope().is_none()
            && meanings.iter().all(|it| it.is_import || it.referent == Referent::Unknown)
    }

    fn is_in_damaged_file(&self) -> bool {
        self.family.graph().file(self.source.file).damage().is_some()
    }

    fn is_free_call(&self, token: Token) -> bool {
        let owner = self.family.graph().file(self.source.file).owners()(token.line);
        owner.unresolved_calls().any(|call| call.site == token.line && call.why == quorum_graph::Unresolved::Global)
    }

    fn own_definition_at(&self, line: u32) -> Option<Node<'g>> {
        let in_file = self.family.nodes().iter().filter(|node| node.file().id == self.source.file);
        in_file.copied().find(|node| node.lines().contains(&line))
    }

    /// Go's methods that follow each other share one block, and only the first has a reference to the type.
    fn is_receiver_type(&self, token: Token) -> bool {
        let (before, _) = self.around(token);
        let start_of_line = before.rsplit('\n').next().unwrap_or(before);
        let block = self.own_definition_at(token.line).filter(|node| node.kind() == Kind::Extension);
        block.is_some() && start_of_line.starts_with("func (") && !start_of_line.contains(')')
    }

    /// In `constructor(private total: number) { check(total) }`, the parameter is the field.
    fn is_parameter_property(&self, token: Token) -> bool {
        let owner = self.family.graph().file(self.source.file).owners()(token.line);
        let constructor = std::iter::once(owner).chain(owner.ancestors()).find(|it| it.kind() == Kind::Constructor);
        let Some(constructor) = constructor else { return false };
        let declares_ours = |parameter: &Token| {
            let here =
                self.source.meanings.iter().filter(|it| (it.line, it.column) == (parameter.line, parameter.column));
            here.flat_map(|it| self.nodes(it)).any(|node| self.family.has(node) && node.line() == parameter.line)
        };
        let parameters = self.source.tokens.iter().filter(|it| it.form == Form::Bare);
        self.family.by_semantics(|it| it.typing == Typing::Structural)
            && parameters.filter(|it| constructor.lines().contains(&it.line)).any(declares_ours)
    }

    /// Where types fit by their members, a type that shares half of its members with ours may be passed for it.
    fn declares_lookalike(&self, meaning: &Meaning) -> bool {
        let Referent::Declares(def) = meaning.referent else { return false };
        let other = self.family.node(self.source.file, def);
        if !is_member(other) {
            return false;
        }
        let Some(theirs) = other.parent().filter(|parent| parent.kind().is_type()) else { return true };
        let names = |holder: Node<'g>| holder.children().map(Node::name).collect::<FxHashSet<&str>>();
        self.family.nodes().iter().filter_map(|node| node.parent()).any(|ours| {
            let are_both_classes = ours.kind() == Kind::Class && theirs.kind() == Kind::Class;
            let ours = names(ours);
            let theirs = names(theirs);
            !are_both_classes && 2 * ours.intersection(&theirs).count() >= ours.len().min(theirs.len())
        })
    }

    fn in_comment(&self, token: Token) -> Decision {
        let (before, after) = self.around(token);
        let is_marked = before.ends_with(['`', '[']) && after.starts_with(['`', ']', '(']);
        // By Go's custom, a doc comment starts with the name.
        let is_first_word = before.trim_end().ends_with("//");
        let is_own_doc = self
            .family
            .nodes()
            .iter()
            .any(|node| node.file().id == self.source.file && node.doc().contains(&token.line));
        match (is_distinctive(self.family.name()) || is_marked, is_own_doc) {
            (is_plainly_code, true) if is_plainly_code || is_first_word => Decision::REPLACE,
            (true, false) => Decision::review(Reason::Prose),
            _ => Decision::LEAVE,
        }
    }

    fn in_text(&self, token: Token) -> Decision {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        let (before, after) = self.around(token);
        let is_whole = (before.ends_with(QUOTES) || before.ends_with(['.', ':'])) && after.starts_with(QUOTES);
        // As in `format!("{LIMIT}")`, `{{ .Total }}` and `"{:WIDTH$}"`.
        let is_filled_in = (before.ends_with(['{', '.']) && !before.ends_with("..")) || after.starts_with('$');
        let is_bound_in_vue = before.ends_with(" :") || before.ends_with("v-bind(");
        if is_distinctive(self.family.name()) || is_whole || is_filled_in || is_bound_in_vue {
            Decision::review(Reason::String)
        } else {
            Decision::LEAVE
        }
    }

    fn around(&self, token: Token) -> (&str, &str) {
        let (before, rest) = self.source.text.split_at(token.start as usize);
        (before, &rest[self.family.name().len()..])
    }
}

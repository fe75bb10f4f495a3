//! Methods that are declared apart from their type, and those that are reached by dereferencing a value.

use quorum_syntax::pack::Extensions;
use quorum_syntax::{DefId, Expr, ExprId, Kind, Name, Space};
use smallvec::{SmallVec, smallvec};

use super::Session;
use super::calls::Site;
use super::generics::Bindings;
use super::members::{Lookup, Lookups, has_member};
use super::value::{At, Env, ShapeRef, UNNAMED, Value, Values};
use crate::places;
use quorum_syntax::layout::Module;

const MAX_DEREFERENCES: usize = 5;

/// Which blocks of methods are searched.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Blocks {
    Of(ShapeRef),
    /// Those of a type that is not ours.
    Named(Name),
    /// The repository's that are for every type.
    General,
    /// The prelude's that are.
    Builtin,
}

impl<'a> Session<'a> {
    /// Those that may have a method, or with [`Name::TRAITS`], those that may implement a trait.
    fn blocks(&mut self, which: Blocks, method: Name) -> &'a [ShapeRef] {
        if let Some(known) = self.blocks.get(&(which, method)) {
            return known;
        }
        let mut offered: SmallVec<[At; 8]> = SmallVec::new();
        let (name, folder) = match which {
            Blocks::Of(shape) => {
                let facts = self.facts(shape.file);
                let is_type = |&def: &DefId| facts.definition(def).kind != Kind::Namespace;
                let Some(def) = facts.shape(shape.id).def.filter(is_type) else { return &[] };
                if self.can_see(shape.file) {
                    offered.extend(self.offered_by(shape.file, facts.blocks_beside(def)));
                }
                (Name::of(&facts.definition(def).name), places::split(self.path(shape.file)).0)
            }
            Blocks::Named(name) => (name, ""),
            Blocks::General | Blocks::Builtin => (Name::ANY_TYPE, ""),
        };
        let name = name.blocks_with(method);
        let mut files = if which == Blocks::Builtin { SmallVec::new() } else { self.offering(name, folder) };
        files.retain(|file| self.can_see(*file));
        files.extend((which != Blocks::General).then_some(self.prelude));
        for file in files {
            offered.extend(self.offered_by(file, name));
        }
        // The order of the files, whichever of them has the type.
        offered.sort_by_key(|at| at.file);
        let mut blocks: SmallVec<[ShapeRef; 8]> = SmallVec::new();
        for at in offered {
            if let Expr::Object(id) = self.facts(at.file).expr(at.expr) {
                blocks.push(ShapeRef { file: at.file, id });
            }
        }
        let blocks = self.keep(&blocks);
        self.blocks.insert((which, method), blocks);
        blocks
    }

    fn blocks_for(&self, object: Value<'a>) -> Option<Blocks> {
        match object {
            Value::Instance(shape, _) if self.semantics.has_blocks() => Some(Blocks::Of(shape)),
            Value::Outside(name) if name != UNNAMED && self.semantics.extensions == Extensions::Blocks => {
                Some(Blocks::Named(name))
            }
            _ => None,
        }
    }

    /// What a block's type parameters stand for, if it is for this value.
    fn applied(&mut self, block: ShapeRef, object: Value<'a>) -> Option<Env<'a>> {
        let this = self.facts(block.file).shape(block.id).this;
        let inferred = self.effort.inferred;
        let subject = self.value(At { file: block.file, expr: this });
        self.effort.inferred = inferred;
        let subject = subject.alternatives().iter().copied().find(|&subject| match subject {
            Value::Parameter(at) => self.is_within_bound(object, at),
            _ => subject.is_known() && could_be_same(subject, object, 3),
        })?;
        let mut bindings = Bindings::new();
        self.unify(subject, object, &mut bindings);
        Some(self.keep(&bindings))
    }

    /// A bound that is outside can't be checked.
    fn is_within_bound(&mut self, object: Value<'a>, parameter: At) -> bool {
        let bound = self.bound(parameter);
        let bounds = if let Value::Intersection(all) = bound { all } else { std::slice::from_ref(&bound) };
        bounds.iter().all(|&bound| match bound {
            // Nor can a conversion, as `Into<T>`, which the library derives from other impls.
            Value::Instance(shape, [_, ..]) if shape.file == self.prelude => true,
            Value::Instance(shape, _) if self.facts(shape.file).shape(shape.id).def.is_some() => {
                self.upcast(object, shape).is_some()
            }
            _ => true,
        })
    }

    /// The traits that a value's type implements.
    pub(super) fn traits_of(&mut self, object: Value<'a>) -> Values<'a> {
        let Some(which) = self.blocks_for(object) else { return Values::new() };
        let blocks = self.blocks(which, Name::TRAITS);
        blocks.iter().flat_map(|&block| self.traits_in(block, object)).collect()
    }

    fn traits_in(&mut self, block: ShapeRef, object: Value<'a>) -> Values<'a> {
        let traits = self.facts(block.file).shape(block.id).interfaces;
        let has_any = !self.facts(block.file).list(traits).is_empty();
        let Some(env) = has_any.then(|| self.applied(block, object)).flatten() else { return Values::new() };
        let traits = self.values_of(At { file: block.file, expr: ExprId::UNKNOWN }, traits);
        traits.into_iter().map(|declared| self.substitute(declared, env)).collect()
    }

    pub(super) fn find_extension(
        &mut self,
        object: Value<'a>,
        receiver: Value<'a>,
        name: Name,
        space: Space,
    ) -> Lookups<'a> {
        match self.blocks_for(object) {
            Some(which) if space == Space::Value => self.find_in_blocks(which, object, receiver, name),
            _ => Lookups::new(),
        }
    }

    /// A type's own methods, else those that it has for traits, else those that the traits provide.
    fn find_in_blocks(&mut self, which: Blocks, object: Value<'a>, receiver: Value<'a>, name: Name) -> Lookups<'a> {
        let mut own = Lookups::new();
        let mut for_traits = Lookups::new();
        let mut is_hidden = false;
        for &block in self.blocks(which, name) {
            let facts = self.facts(block.file);
            if let Some(member) = facts.member(block.id, name, Space::Value)
                && (matches!(facts.expr(member.value), Expr::Named { .. }) || self.is_in_scope(block))
                && let Some(env) = self.applied(block, object)
            {
                // A method that only calls its namesake shows that the outside type has one of its own.
                let is_forwarder = facts.member(block.id, name.within(Name::FORWARDS), Space::Value).is_some();
                if is_forwarder && !self.is_for_own_type(block) {
                    is_hidden = true;
                    continue;
                }
                let is_own = facts.list(facts.shape(block.id).interfaces).is_empty();
                if is_own { &mut own } else { &mut for_traits }
                    .push(Lookup::Member(At { file: block.file, expr: member.value }, env));
            }
        }
        if let Some(found) = [own, for_traits].into_iter().find(|found| !found.is_empty()) {
            return found;
        }
        if is_hidden {
            return Lookups::new();
        }
        for &block in self.blocks(which, Name::TRAITS) {
            for provider in self.traits_in(block, object) {
                let found = if let Value::Outside(_) = provider {
                    Lookups::new()
                } else {
                    self.find_for(provider, receiver, name, Space::Value)
                };
                if has_member(&found) && self.is_in_scope(block) {
                    return found;
                }
            }
        }
        Lookups::new()
    }

    /// What `Trait::function(…)` runs. The type is that of the first argument, or else the one that is expected of
    /// the call, which is given as a type argument with a keyword.
    pub(super) fn implementation_called(&mut self, callee: At, site: Site<'a>) -> Option<Value<'a>> {
        if self.semantics.extensions != Extensions::Blocks {
            return None;
        }
        let facts = self.facts(callee.file);
        let Expr::Member { object, name, space: Space::Static } = facts.expr(callee.expr) else { return None };
        let qualifier = self.value(callee.to(object));
        let wanted = self.named_trait(qualifier)?;
        // A closure's own type waits for the callee.
        if let [receiver, rest @ ..] = site.arguments
            && !matches!(facts.expr(*receiver), Expr::Function(_))
        {
            let receiver = self.value(callee.to(*receiver));
            if let Some(method) = self.implementation(receiver, wanted, name, rest.len()) {
                return Some(method);
            }
        }
        let &expected = facts.list(site.types).last().filter(|&&it| matches!(facts.expr(it), Expr::Keyword { .. }))?;
        let expected = self.value(callee.to(expected));
        self.implementation(expected, wanted, name, site.arguments.len())
    }

    /// Of an outside name, it is not known whether it is a trait's.
    fn named_trait(&mut self, qualifier: Value<'a>) -> Option<Value<'a>> {
        match qualifier {
            Value::Outside(name) if name != UNNAMED => Some(qualifier),
            Value::Class(&instance @ Value::Instance(shape, _)) => {
                let facts = self.facts(shape.file);
                (facts.definition(facts.shape(shape.id).def?).kind == Kind::Interface).then_some(instance)
            }
            _ => None,
        }
    }

    /// The functions of this name and number of parameters that a value's type has for a trait.
    fn implementation(&mut self, object: Value<'a>, wanted: Value<'a>, name: Name, arity: usize) -> Option<Value<'a>> {
        let mut found = Lookups::new();
        for &block in self.blocks(self.blocks_for(object)?, name) {
            let facts = self.facts(block.file);
            if let Some(member) = facts.member(block.id, name, Space::Value)
                && let Expr::Function(function) = facts.expr(member.value)
                && facts.parameters(facts.function(function)).len() == arity
                && self.traits_in(block, object).iter().any(|&it| it.is_known() && could_be_same(it, wanted, 1))
                && let Some(env) = self.applied(block, object)
            {
                found.push(Lookup::Member(At { file: block.file, expr: member.value }, env));
            }
        }
        (!found.is_empty()).then(|| self.contents(&found))
    }

    /// A block for every type, or for one whose own methods are unknown, would claim each call of its methods' names,
    /// were its trait not needed in scope.
    fn is_in_scope(&mut self, block: ShapeRef) -> bool {
        let shape = self.facts(block.file).shape(block.id);
        let at = At { file: block.file, expr: ExprId::UNKNOWN };
        if [self.file, self.prelude].contains(&block.file) || self.is_for_own_type(block) {
            return true;
        }
        self.values_of(at, shape.interfaces).into_iter().all(|implemented| {
            let Value::Instance(shape, _) = implemented else { return true };
            if shape.file == self.prelude {
                return true;
            }
            let facts = self.facts(shape.file);
            let Some(name) = facts.shape(shape.id).def.map(|def| Name::of(&facts.definition(def).name)) else {
                return true;
            };
            let renamed = name.within(Name::RENAMED);
            self.facts(self.file).references.iter().any(|reference| reference.name == Some(name))
                || [name, renamed]
                    .into_iter()
                    .any(|name| matches!(self.export(Module::File(self.file), name, Space::Type), Lookup::Member(..)))
        })
    }

    fn is_for_own_type(&mut self, block: ShapeRef) -> bool {
        let this = self.facts(block.file).shape(block.id).this;
        match self.value(At { file: block.file, expr: this }) {
            Value::Parameter(_) | Value::Outside(_) => false,
            Value::Instance(shape, _) => shape.file != self.prelude,
            _ => true,
        }
    }

    /// A member of a value, of what it dereferences to, or of every type.
    pub(super) fn find_through(&mut self, object: Value<'a>, name: Name, space: Space, target: Name) -> Lookups<'a> {
        // A tuple's fields are found by position.
        if space == Space::Field && matches!(object, Value::Tuple(_)) {
            return smallvec![Lookup::Missing];
        }
        let first = self.find_directly(object, name, space);
        let is_item = matches!(first[..], [Lookup::Value(Value::Module(_) | Value::Instance(..))]);
        let is_of_value =
            matches!(space, Space::Value | Space::Static | Space::Field) && !matches!(object, Value::Module(_));
        if has_member(&first) || is_item || !is_of_value || !object.is_known() {
            return first;
        }
        let mut current = if let Value::Class(&instance) = object { instance } else { object };
        let general = |session: &mut Self, which, object| {
            // What stands before an outside function's name may as well be a module.
            let is_outside_path = space == Space::Static && matches!(object, Value::Outside(_));
            let is_excluded = space == Space::Field || (is_outside_path && which == Blocks::General);
            if is_excluded {
                return None;
            }
            Some(session.find_in_blocks(which, object, object, name)).filter(|found| !found.is_empty())
        };
        if let Some(found) = general(self, Blocks::Builtin, current) {
            // The prelude also stands for other crates, one of which this repository may be.
            return general(self, Blocks::General, current).unwrap_or(found);
        }
        let mut chain: Values = smallvec![current];
        while chain.len() <= MAX_DEREFERENCES && space != Space::Static {
            let lent = self.find_directly(current, target, Space::Value);
            if !has_member(&lent) {
                break;
            }
            current = self.contents(&lent);
            let found = self.find_directly(current, name, space);
            if has_member(&found) || !current.is_known() {
                return found;
            }
            chain.push(current);
        }
        let is_bare_parameter = matches!(first[..], [Lookup::Value(Value::Unknown)]);
        // No field is derived.
        if space == Space::Field && matches!(first[..], [Lookup::Missing]) {
            return first;
        }
        // What is left was derived, or is an outside trait's.
        let outside = smallvec![Lookup::Value(if is_bare_parameter { Value::Unknown } else { Value::OUTSIDE })];
        chain.into_iter().find_map(|object| general(self, Blocks::General, object)).unwrap_or(outside)
    }
}

/// False only where two types plainly differ.
pub(super) fn could_be_same(a: Value, b: Value, depth: u8) -> bool {
    match (a, b) {
        _ if depth == 0 => true,
        (Value::Instance(a, a_env), Value::Instance(b, b_env)) => {
            a == b && a_env.iter().zip(b_env).all(|(a, b)| could_be_same(a.1, b.1, depth - 1))
        }
        (Value::Outside(a), Value::Outside(b)) => a == b || a == UNNAMED || b == UNNAMED,
        (Value::Instance(..), Value::Outside(_)) | (Value::Outside(_), Value::Instance(..)) => false,
        _ => true,
    }
}

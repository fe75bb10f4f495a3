//! Looking up a member: in an instance and its bases, a class, a union, a type parameter's bound.

use quorum_syntax::pack::{Attributes, ModuleSystem, Overloads, Statics};
use quorum_syntax::{Expr, Name, Space};
use smallvec::{SmallVec, smallvec};

use super::Session;
use super::value::{At, Env, ShapeRef, Value, Values};
use quorum_syntax::layout::Module;

const MAX_LINEAGE: usize = 64;
/// A table with more entries than this is data, not a choice among a few functions.
const MAX_TABLE: usize = 12;

/// Where a look-up ends.
#[derive(Clone, Copy)]
pub(super) enum Lookup<'a> {
    /// At a member, whose type parameters the receiver fills.
    Member(At, Env<'a>),
    /// At a value that no expression of ours holds.
    Value(Value<'a>),
    Missing,
}

pub(super) type Lookups<'a> = SmallVec<[Lookup<'a>; 2]>;

pub(super) fn has_member(lookups: &[Lookup]) -> bool {
    lookups.iter().any(|lookup| matches!(lookup, Lookup::Member(..)))
}

/// Whether a look-up ends at a member or at a module.
fn is_ours(lookups: &[Lookup]) -> bool {
    lookups.iter().any(|lookup| matches!(lookup, Lookup::Member(..) | Lookup::Value(Value::Module(_))))
}

impl<'a> Session<'a> {
    /// Where a name, an import or a member access leads.
    pub(super) fn lookups(&mut self, at: At) -> Lookups<'a> {
        match self.facts(at.file).expr(at.expr) {
            Expr::Member { object, name, space } => {
                let object = self.value(at.to(object));
                let own = self.find(object, name, space);
                let is_extensible = self.semantics.has_extension_functions() && space != Space::Type;
                if is_extensible { self.with_extensions(own, object, name, space) } else { own }
            }
            Expr::Imported { import, name, space } => smallvec![self.imported(at.file, import, name, space)],
            Expr::Free { name, space } => self.free(at.file, name, space),
            Expr::Scoped { holders, name, space: Space::Static } => self.before_constant(at, holders, name),
            Expr::Scoped { holders, name, space } => self.scoped(at, holders, name, space),
            Expr::Builtin(name) => smallvec![self.builtin(name, self.semantics.type_space)],
            _ => Lookups::new(),
        }
    }

    pub(super) fn contents(&mut self, lookups: &[Lookup<'a>]) -> Value<'a> {
        let content = |lookup: &Lookup<'a>| match *lookup {
            Lookup::Member(at, env) => {
                let declared = self.value(at);
                self.substitute(declared, env)
            }
            Lookup::Value(value) => value,
            Lookup::Missing => Value::Unknown,
        };
        let values: Values = lookups.iter().map(content).collect();
        let is_function = |value: &Value| matches!(value, Value::Function(..) | Value::Overloads(_));
        match values[..] {
            [only] => only,
            [_, ..] if self.semantics.has_overloads() && values.iter().all(is_function) => {
                Value::Overloads(self.keep(&values))
            }
            _ => self.union(&values),
        }
    }

    pub(super) fn member(&mut self, object: Value<'a>, name: Name, space: Space) -> Value<'a> {
        let lookups = self.find(object, name, space);
        self.contents(&lookups)
    }

    /// A member that some source declares.
    pub(super) fn own_member(&mut self, object: Value<'a>, name: Name) -> Option<Value<'a>> {
        let lookups = self.find(object, name, Space::Value);
        has_member(&lookups).then(|| self.contents(&lookups))
    }

    pub(super) fn find(&mut self, object: Value<'a>, name: Name, space: Space) -> Lookups<'a> {
        if space == Space::Callable {
            let function = self.find(object, name, Space::Value);
            let mut others = [Space::Type, Space::Field].into_iter();
            let other = |space| Some(self.find(object, name, space)).filter(|found| is_ours(found));
            return if has_member(&function) { function } else { others.find_map(other).unwrap_or(function) };
        }
        if space == Space::Field
            && self.semantics.attributes == Attributes::Accessors
            && !matches!(object, Value::Module(_))
        {
            let getter = self.find_directly(object, name.getter(), space);
            if has_member(&getter) {
                return getter;
            }
        }
        match (self.semantics.dereference, object) {
            (Some(_), Value::Union(all)) => all.iter().flat_map(|&one| self.find(one, name, space)).collect(),
            (Some(target), _) => self.find_through(object, name, space, target),
            (None, _) => self.find_directly(object, name, space),
        }
    }

    pub(super) fn find_directly(&mut self, object: Value<'a>, name: Name, space: Space) -> Lookups<'a> {
        self.find_for(object, object, name, space)
    }

    /// `receiver` is what `this` becomes in the member.
    pub(super) fn find_for(&mut self, object: Value<'a>, receiver: Value<'a>, name: Name, asked: Space) -> Lookups<'a> {
        let space = if asked == Space::Static && !self.semantics.has_statics_apart() { Space::Value } else { asked };
        let found = self.bounded(|session| match object {
            Value::Unknown | Value::Opaque | Value::Nothing => smallvec![Lookup::Value(object)],
            Value::Outside(_) => match session.find_extension(object, receiver, name, space) {
                found if !found.is_empty() => found,
                // Whatever outside path leads to it, a name of the prelude is taken to be the prelude's.
                _ if asked == Space::Type
                    && session.semantics.has_overloads()
                    && matches!(receiver, Value::Outside(_)) =>
                {
                    smallvec![session.builtin(name, space)]
                }
                _ if asked == Space::Static && session.semantics.statics == Statics::Paths => {
                    smallvec![session.builtin(name, space)]
                }
                _ => smallvec![Lookup::Value(Value::OUTSIDE)],
            },
            Value::Module(package @ (Module::Package(_) | Module::Folder(..)))
                if session.semantics.modules != ModuleSystem::Submodules =>
            {
                session.in_package(package, name, space)
            }
            Value::Module(module) => smallvec![session.export(module, name, space)],
            Value::Alias(_) if session.semantics.has_blocks() || session.semantics.has_overloads() => {
                let instance = session.instantiate(object, &[]);
                session.find_for(instance, instance, name, asked)
            }
            Value::Instance(shape, env)
                if session.semantics.overloads == Overloads::ByArguments && space == Space::Value =>
            {
                session.find_overloads(shape, env, 0, receiver, name)
            }
            Value::Super(shape) if session.semantics.overloads == Overloads::ByArguments && space == Space::Value => {
                let this = session.this_of(shape);
                let own_parts = 1 + session.other_parts(shape).len();
                session.find_overloads(shape, &[], own_parts, this, name)
            }
            Value::Instance(shape, env)
                if space == Space::Type
                    && let Some(whole) = session.facts(shape.file).shape(shape.id).whole_name =>
            {
                let nested = session.in_namespace(whole, name, space);
                session.or_else(nested, |session| session.find_in_bases(shape, env, receiver, name))
            }
            Value::Instance(shape, env) => {
                let found = session.find_inherited(shape, env, 0, receiver, name, space);
                let may_be_given = session.semantics.attributes == Attributes::Hooked
                    && shape.file != session.prelude
                    && !has_member(&found);
                may_be_given.then(|| session.accessor(shape, name)).flatten().map_or(found, |given| smallvec![given])
            }
            Value::Super(shape) => {
                let this = session.this_of(shape);
                let found = session.find_inherited(shape, &[], 1, this, name, space);
                session.or_else(found, |session| session.find_inherited(shape, &[], 1, this, name, Space::Static))
            }
            Value::Class(&instance) => {
                // `Shape::Circle { radius }` names a variant where a type would stand.
                let space = match session.semantics.statics {
                    Statics::Paths => Space::Value,
                    Statics::Shared => space,
                    Statics::Singleton if space == Space::Type => space,
                    Statics::Apart | Statics::Singleton => Space::Static,
                };
                let mut found = session.find_for(instance, instance, name, space);
                if session.semantics.statics == Statics::Singleton && space == Space::Static && !has_member(&found) {
                    return session.or_else(found, |session| session.find_in_singleton(instance, name));
                }
                let is_own_method =
                    |session: &mut Self, found: &Lookups<'a>| matches!(session.contents(found), Value::Function(..));
                if session.semantics.attributes == Attributes::Hooked
                    && let Some(customary) = session.customary_member(instance, name)
                    && !is_own_method(session, &found)
                {
                    found.retain(|lookup| matches!(lookup, Lookup::Member(..)));
                    found.push(customary);
                }
                found
            }
            Value::Parameter(_) | Value::Pending(..) => {
                let bound = session.at_least(object);
                session.find_for(bound, receiver, name, space)
            }
            Value::Tuple(items) => {
                let sequence = session.sequence_of(items);
                session.find(sequence, name, space)
            }
            Value::Union(all) => all.iter().flat_map(|&one| session.find(one, name, space)).collect(),
            Value::Intersection(parts) => parts.iter().fold(smallvec![Lookup::Missing], |found, &part| {
                session.or_else(found, |session| session.find_for(part, receiver, name, space))
            }),
            // Binding a function to a receiver changes nothing that we track.
            Value::Function(..) | Value::Overloads(_) if name == Name::of("bind") => {
                smallvec![Lookup::Value(Value::Opaque)]
            }
            Value::Function(..) | Value::Overloads(_) => smallvec![Lookup::Value(Value::OUTSIDE)],
            Value::Alias(_) => smallvec![Lookup::Missing],
        });
        found.unwrap_or_else(|| smallvec![Lookup::Value(Value::Unknown)])
    }

    /// The first look-up if it ends at something of ours, else the second, unless that says even less.
    fn or_else(&mut self, first: Lookups<'a>, second: impl FnOnce(&mut Self) -> Lookups<'a>) -> Lookups<'a> {
        if is_ours(&first) {
            return first;
        }
        let second = second(self);
        if matches!(second[..], [Lookup::Missing]) { first } else { second }
    }

    /// A type that is nested in a shape or in one of its bases, wherever that is declared.
    fn find_in_bases(&mut self, shape: ShapeRef, env: Env<'a>, receiver: Value<'a>, name: Name) -> Lookups<'a> {
        let mut found = self.find_inherited(shape, env, 0, receiver, name, Space::Type);
        for &ancestor in self.lineage(shape).iter().skip(1) {
            if let Value::Instance(base, _) = ancestor
                && let Some(whole) = self.facts(base.file).shape(base.id).whole_name
            {
                found = self.or_else(found, |session| session.in_namespace(whole, name, Space::Type));
            }
        }
        found
    }

    /// A method of a module that extends a class or, as a class often hands a call on, one of its instances.
    fn find_in_singleton(&mut self, instance: Value<'a>, name: Name) -> Lookups<'a> {
        let Value::Instance(shape, _) = self.at_least(instance) else { return smallvec![Lookup::Missing] };
        for &ancestor in self.lineage(shape) {
            let Value::Instance(holder, _) = ancestor else { continue };
            let modules = self.facts(holder.file).shape(holder.id).interfaces;
            for module in self.values_of(At { file: holder.file, expr: quorum_syntax::ExprId::UNKNOWN }, modules) {
                let found = self.find_for(module, self.class_of(instance), name, Space::Value);
                if has_member(&found) {
                    return found;
                }
            }
        }
        let mut found = self.find_for(instance, instance, name, Space::Value);
        found.retain(|lookup| matches!(lookup, Lookup::Member(at, _) if at.file != self.prelude));
        if found.is_empty() || self.facts(self.prelude).member_names().any(|known| known == name) {
            return smallvec![Lookup::Missing];
        }
        self.effort.inferred = true;
        found
    }

    /// Searches a shape's lineage from position `skip` on.
    fn find_inherited(
        &mut self,
        shape: ShapeRef,
        env: Env<'a>,
        skip: usize,
        receiver: Value<'a>,
        name: Name,
        space: Space,
    ) -> Lookups<'a> {
        // Most members are the shape's own, and then its bases need not be resolved.
        if let Some(own) = self.facts(shape.file).member(shape.id, name, space).filter(|own| skip == 0 && !own.implicit)
        {
            return smallvec![self.lookup(shape, own.value, env, receiver)];
        }
        let mut found: Lookups = smallvec![Lookup::Missing];
        for &ancestor in self.lineage(shape).iter().skip(skip) {
            let Value::Instance(holder, _) = ancestor else {
                let ancestor = self.substitute(ancestor, env);
                found = self.or_else(found, |session| session.find_for(ancestor, receiver, name, space));
                continue;
            };
            let Some(member) = self.facts(holder.file).member(holder.id, name, space) else {
                if self.semantics.has_blocks() {
                    let extended =
                        if holder == shape { Value::Instance(shape, env) } else { self.substitute(ancestor, env) };
                    let added = self.find_extension(extended, receiver, name, space);
                    if !added.is_empty() {
                        return added;
                    }
                }
                // The prelude declares only a few of each type's members.
                if holder.file == self.prelude && matches!(found[..], [Lookup::Missing]) {
                    found = smallvec![Lookup::Value(Value::OUTSIDE)];
                }
                continue;
            };
            let holder_env = match self.substitute(ancestor, env) {
                Value::Instance(_, inherited) if holder != shape => inherited,
                _ => env,
            };
            let lookup = self.lookup(holder, member.value, holder_env, receiver);
            let is_first = !matches!(found[..], [Lookup::Member(..)]);
            // A field that a subclass only assigns is the one that its base declares, if the base says more.
            if is_first
                || (!member.implicit && self.contents(&[lookup]).is_known() && self.is_declared(holder, member.value))
                || !self.contents(&found).is_known()
            {
                found = smallvec![lookup];
            }
            if !member.implicit {
                break;
            }
        }
        found
    }

    /// Every method of a name in a shape's lineage from position `skip` on, the nearest first.
    fn find_overloads(
        &mut self,
        shape: ShapeRef,
        env: Env<'a>,
        skip: usize,
        receiver: Value<'a>,
        name: Name,
    ) -> Lookups<'a> {
        let mut found = Lookups::new();
        let mut missing = Lookup::Missing;
        let is_inherited = name != self.semantics.constructor;
        for &ancestor in self.lineage(shape).iter().take(if is_inherited { usize::MAX } else { 1 }).skip(skip) {
            match ancestor {
                Value::Instance(holder, _)
                    if let Some(member) = self.facts(holder.file).member(holder.id, name, Space::Value) =>
                {
                    let holder_env = match self.substitute(ancestor, env) {
                        Value::Instance(_, inherited) if holder != shape => inherited,
                        _ => env,
                    };
                    let lookup = self.lookup(holder, member.value, holder_env, receiver);
                    // A field or a property hides all that is further up.
                    match self.are_functions(&[lookup]) {
                        true => found.push(lookup),
                        false if found.is_empty() => return smallvec![lookup],
                        false => {}
                    }
                }
                Value::Instance(holder, _) if holder.file != self.prelude => {}
                _ => missing = Lookup::Value(Value::OUTSIDE),
            }
        }
        if found.is_empty() { smallvec![missing] } else { found }
    }

    /// Whether a member is a method, a property or a field with an annotation.
    fn is_declared(&mut self, holder: ShapeRef, value: quorum_syntax::ExprId) -> bool {
        let facts = self.facts(holder.file);
        match facts.expr(value) {
            Expr::Named { def, value } if facts.definition(def).kind.is_data() => {
                matches!(facts.expr(value), Expr::Either(..) | Expr::Type { .. } | Expr::Descriptor(_))
            }
            _ => true,
        }
    }

    fn lookup(
        &mut self,
        holder: ShapeRef,
        value: quorum_syntax::ExprId,
        env: Env<'a>,
        receiver: Value<'a>,
    ) -> Lookup<'a> {
        let at = At { file: holder.file, expr: value };
        let this = at.to(self.facts(holder.file).shape(holder.id).this);
        let with_this = std::iter::once((this, receiver)).chain(env.iter().copied());
        Lookup::Member(at, self.keep(&with_this.collect::<SmallVec<[_; 4]>>()))
    }

    pub(super) fn this_of(&mut self, shape: ShapeRef) -> Value<'a> {
        Value::Parameter(At { file: shape.file, expr: self.facts(shape.file).shape(shape.id).this })
    }

    /// What a type parameter is known to be at least.
    pub(super) fn bound(&mut self, parameter: At) -> Value<'a> {
        match self.facts(parameter.file).expr(parameter.expr) {
            Expr::This(id) => Value::Instance(ShapeRef { file: parameter.file, id }, &[]),
            Expr::TypeParameter { bound, .. } => self.value(parameter.to(bound)),
            _ => Value::Unknown,
        }
    }

    pub(super) fn sequence_of(&mut self, items: &[Value<'a>]) -> Value<'a> {
        let sequence = self.builtin(self.semantics.sequence, self.semantics.type_space);
        let sequence = self.contents(&[sequence]);
        let element = self.union(items);
        self.instantiate(sequence, &[element])
    }

    /// A shape and all that it takes members from, in the order of look-up, in terms of its own type parameters.
    ///
    /// A base that is reached twice keeps its last place, which gives Python's order for diamonds.
    pub(super) fn lineage(&mut self, shape: ShapeRef) -> &'a [Value<'a>] {
        if let Some(known) = self.lineages.get(&shape) {
            return known;
        }
        // Stands in while the bases are resolved, which ends cyclic inheritance.
        self.lineages.insert(shape, self.keep(&[Value::Instance(shape, &[])]));
        let outer_inferred = self.effort.inferred;
        let (lineage, is_whole) = self.whole(|session| {
            let mut lineage = vec![Value::Instance(shape, &[])];
            let parts = session.other_parts(shape);
            lineage.extend(parts.iter().map(|&part| Value::Instance(part, &[])));
            for part in std::iter::once(shape).chain(parts) {
                let bases = session.facts(part.file).shape(part.id).bases;
                for &base in session.facts(part.file).list(bases) {
                    let base = session.value(At { file: part.file, expr: base });
                    session.bounded(|session| session.add_ancestors(base, shape, &mut lineage));
                }
            }
            session.keep(&lineage[..lineage.len().min(MAX_LINEAGE)])
        });
        self.effort.inferred = outer_inferred;
        if is_whole {
            self.lineages.insert(shape, lineage);
        } else {
            self.lineages.remove(&shape);
        }
        lineage
    }

    fn add_ancestors(&mut self, base: Value<'a>, heir: ShapeRef, lineage: &mut Vec<Value<'a>>) {
        match base {
            Value::Instance(shape, env) => {
                for &ancestor in self.lineage(shape) {
                    let ancestor = match ancestor {
                        Value::Instance(same, _) if same == shape => Value::Instance(shape, env),
                        _ => self.substitute(ancestor, env),
                    };
                    if let Value::Instance(added, _) = ancestor {
                        if added == heir {
                            continue;
                        }
                        lineage.retain(|earlier| !matches!(earlier, Value::Instance(earlier, _) if *earlier == added));
                    }
                    lineage.push(ancestor);
                }
            }
            Value::Union(parts) | Value::Intersection(parts) => {
                for &part in parts {
                    self.bounded(|session| session.add_ancestors(part, heir, lineage));
                }
            }
            Value::Nothing => {}
            other => lineage.push(other),
        }
    }

    /// The value seen as an instance of `wanted`, if it is one.
    pub(super) fn upcast(&mut self, value: Value<'a>, wanted: ShapeRef) -> Option<Env<'a>> {
        self.bounded(|session| match value {
            Value::Instance(shape, env) if shape == wanted => Some(env),
            Value::Instance(shape, env) => {
                let interfaces = session.facts(shape.file).shape(shape.id).interfaces;
                let at = At { file: shape.file, expr: quorum_syntax::ExprId::UNKNOWN };
                let is_wanted = |ancestor: &&Value| matches!(ancestor, Value::Instance(shape, _) if *shape == wanted);
                let supertypes = match session.lineage(shape).iter().find(is_wanted) {
                    Some(&ancestor) => smallvec![ancestor],
                    None if session.semantics.has_blocks() => session.traits_of(value),
                    None => session.values_of(at, interfaces),
                };
                supertypes.into_iter().find_map(|supertype| {
                    let supertype = session.substitute(supertype, env);
                    session.upcast(supertype, wanted)
                })
            }
            Value::Parameter(_) | Value::Pending(..) => {
                let bound = session.at_least(value);
                session.upcast(bound, wanted)
            }
            Value::Tuple(items) => {
                let sequence = session.sequence_of(items);
                session.upcast(sequence, wanted)
            }
            Value::Intersection(parts) => parts.iter().find_map(|&part| session.upcast(part, wanted)),
            Value::Outside(_) => session.traits_of(value).into_iter().find_map(|it| session.upcast(it, wanted)),
            _ => None,
        })?
    }

    /// What is left of a value that has turned out to be a `to`.
    pub(super) fn narrow(&mut self, value: Value<'a>, to: Value<'a>) -> Value<'a> {
        let Value::Instance(shape, _) = to else {
            let could_be_outside =
                !value.is_known() || value.alternatives().iter().any(|one| matches!(one, Value::Outside(_)));
            return if matches!(to, Value::Outside(_)) && !could_be_outside { value } else { to };
        };
        let fitting: Values =
            value.alternatives().iter().copied().filter(|&one| self.upcast(one, shape).is_some()).collect();
        if !fitting.is_empty() {
            return self.union(&fitting);
        }
        // `items: Sequence[Order] = []` says more about the elements than the list does.
        let is_container = |one: &Value| matches!(one, Value::Instance(declared, _) if declared.file == self.prelude);
        let declared = value.alternatives().iter().copied().find(is_container).filter(|_| shape.file == self.prelude);
        declared.unwrap_or_else(|| self.intersection(&[to, value]))
    }

    /// The alternatives that are left when a type test has failed.
    pub(super) fn without(&mut self, value: Value<'a>, excluded: Value<'a>) -> Value<'a> {
        let mut left: Values = value.alternatives().iter().copied().collect();
        for excluded in excluded.alternatives() {
            if let Value::Instance(shape, _) = *excluded {
                left.retain(|one| self.upcast(*one, shape).is_none());
            }
        }
        // Code may well test for more than its declared types allow.
        if left.is_empty() || left.len() == value.alternatives().len() { value } else { self.union(&left) }
    }

    /// `table[key]`, for a small object literal.
    pub(super) fn any_property(&mut self, object: Value<'a>) -> Value<'a> {
        let Value::Instance(shape, env) = object else { return Value::Unknown };
        let facts = self.facts(shape.file);
        let members = facts.members(shape.id);
        if facts.shape(shape.id).def.is_some() || members.is_empty() || members.len() > MAX_TABLE {
            return Value::Unknown;
        }
        self.effort.inferred = true;
        let lookups: Lookups =
            members.iter().map(|member| Lookup::Member(At { file: shape.file, expr: member.value }, env)).collect();
        self.contents(&lookups)
    }
}

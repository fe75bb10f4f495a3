//! An expression's value: memoised, safe against cycles, and bounded.

use quorum_syntax::pack::Typing;
use quorum_syntax::{Expr, ExprId, List, Name, ShapeId, Space};

use super::Session;
use super::value::{At, ShapeRef, Value, Values};
use quorum_syntax::layout::Module;

const MAX_DEPTH: u32 = 160;
/// The steps that one reference may take.
const FUEL: u32 = 6_000;

#[derive(Clone, Copy)]
pub(super) enum Memo<'a> {
    /// Is being evaluated, at this depth.
    Open(u32),
    Done {
        value: Value<'a>,
        inferred: bool,
    },
}

#[derive(Default)]
pub(super) struct Effort {
    depth: u32,
    fuel: u32,
    /// The shallowest evaluation that a cycle has run into. A bound counts as depth 0.
    cut_at: Option<u32>,
    /// Whether anything on the way was inferred rather than declared.
    pub(super) inferred: bool,
}

impl Effort {
    pub(super) fn for_one_reference() -> Effort {
        Effort { fuel: FUEL, ..Effort::default() }
    }

    fn cut(&mut self, depth: u32) {
        self.cut_at = Some(self.cut_at.map_or(depth, |earlier| earlier.min(depth)));
    }
}

impl<'a> Session<'a> {
    /// Takes one step deeper. Past a bound it gives None, and nothing on the way there is remembered.
    pub(super) fn bounded<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.effort.depth == MAX_DEPTH || self.effort.fuel == 0 {
            self.effort.cut(0);
            return None;
        }
        self.effort.fuel -= 1;
        self.effort.depth += 1;
        let result = step(self);
        self.effort.depth -= 1;
        Some(result)
    }

    /// A result, and whether it is whole: no bound and no cycle through an outer evaluation cut it short.
    pub(super) fn whole<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = self.effort.cut_at.take();
        let result = work(self);
        let cut = self.effort.cut_at.filter(|&depth| depth <= self.effort.depth);
        self.effort.cut_at = outer;
        if let Some(depth) = cut {
            self.effort.cut(depth);
        }
        (result, cut.is_none())
    }

    pub(super) fn value(&mut self, at: At) -> Value<'a> {
        match at.expr {
            ExprId::UNKNOWN => return Value::Unknown,
            ExprId::NOTHING => return Value::Nothing,
            ExprId::PRIMITIVE => return Value::OUTSIDE,
            _ => {}
        }
        match self.values.get(&at) {
            Some(&Memo::Done { value, inferred }) => {
                self.effort.inferred |= inferred;
                return value;
            }
            Some(&Memo::Open(depth)) => {
                self.effort.cut(depth);
                return Value::Nothing;
            }
            None => self.values.insert(at, Memo::Open(self.effort.depth + 1)),
        };
        let outer_inferred = std::mem::take(&mut self.effort.inferred);
        let (value, is_whole) =
            self.whole(|session| session.bounded(|session| session.compute(at)).unwrap_or(Value::Unknown));
        if is_whole {
            self.values.insert(at, Memo::Done { value, inferred: self.effort.inferred });
        } else {
            self.values.remove(&at);
        }
        self.effort.inferred |= outer_inferred;
        value
    }

    pub(super) fn values_of(&mut self, at: At, list: List) -> Values<'a> {
        self.facts(at.file).list(list).iter().map(|&item| self.value(at.to(item))).collect()
    }

    fn compute(&mut self, at: At) -> Value<'a> {
        let shape = |id| ShapeRef { file: at.file, id };
        match self.facts(at.file).expr(at.expr) {
            Expr::Unknown => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Primitive => Value::OUTSIDE,
            Expr::Foreign(name) => Value::Outside(name),
            Expr::Refined { value, by } => self.refined(at.to(value), at.to(by)),
            Expr::Same(value) | Expr::Named { value, .. } | Expr::Keyword { value, .. } => self.value(at.to(value)),
            Expr::Inferred(value) => {
                self.effort.inferred = true;
                self.value(at.to(value))
            }
            Expr::Free { .. }
            | Expr::Builtin(_)
            | Expr::Imported { .. }
            | Expr::Member { .. }
            | Expr::Scoped { .. } => {
                let lookups = self.lookups(at);
                self.contents(&lookups)
            }
            Expr::Module(import) => self.module(at.file, import),
            Expr::Namespace(name) => Value::Module(Module::Package(name)),
            Expr::Pointee(pointer) => {
                let pointer = self.value(at.to(pointer));
                self.each(pointer.alternatives(), Self::pointee)
            }
            Expr::Call { .. } | Expr::New { .. } => self.call(at),
            Expr::Guard(call) => self.guard(at.to(call)),
            Expr::Expected { call, position, result } => self.expected(at.to(call), position as usize, at.to(result)),
            Expr::Lookup { .. } | Expr::Conditional { .. } => self.operate(at, &[]),
            Expr::Ours(value) => Some(self.value(at.to(value)))
                .filter(|value| !matches!(value, Value::Outside(_)))
                .unwrap_or(Value::Unknown),
            Expr::ParameterOf { function, position } => {
                let function = self.value(at.to(function));
                self.parameter_of(function, position as usize)
            }
            Expr::Index { object, position } => {
                let object = self.value(at.to(object));
                self.each(object.alternatives(), |session, object| session.index(object, position))
            }
            Expr::Element(collection) => {
                let collection = self.value(at.to(collection));
                self.each(collection.alternatives(), Self::element)
            }
            Expr::Await(promise) => {
                let promise = self.value(at.to(promise));
                self.each(promise.alternatives(), Self::awaited)
            }
            Expr::Descriptor(attribute) => {
                let attribute = self.value(at.to(attribute));
                self.described(attribute).filter(|value| value.is_known()).unwrap_or(attribute)
            }
            Expr::This(_) | Expr::TypeParameter { .. } => Value::Parameter(at),
            Expr::Super(id) => Value::Super(shape(id)),
            Expr::ClassOf(instance) => {
                let instance = self.value(at.to(instance));
                self.class_of(instance)
            }
            Expr::Function(id) => Value::Function(at.file, id, &[]),
            Expr::Class(id) => self.class_of(Value::Instance(shape(id), &[])),
            Expr::Object(ShapeId::MODULE) => Value::Module(Module::File(at.file)),
            Expr::Object(id) => Value::Instance(shape(id), &[]),
            Expr::Alias { .. } => Value::Alias(at),
            Expr::Type { target, arguments } => {
                let target = self.value(at.to(target));
                let arguments = self.values_of(at, arguments);
                self.instantiate(target, &arguments)
            }
            Expr::Either(first, second) => self.either(at.to(first), at.to(second)),
            Expr::Narrowed { value, to } if let Expr::Not(excluded) = self.facts(at.file).expr(to) => {
                let (value, excluded) = (self.value(at.to(value)), self.value(at.to(excluded)));
                self.without(value, excluded)
            }
            Expr::Not(_) => Value::Unknown,
            Expr::Narrowed { value, to } => {
                let (value, to) = (self.value(at.to(value)), self.value(at.to(to)));
                if to.is_known() {
                    self.each(to.alternatives(), |session, to| session.narrow(value, to))
                } else {
                    value
                }
            }
            expr @ (Expr::Overloads(list) | Expr::Tuple(list) | Expr::Union(list) | Expr::Intersection(list)) => {
                let items = self.values_of(at, list);
                match expr {
                    Expr::Overloads(_) => Value::Overloads(self.keep(&items)),
                    Expr::Tuple(_) => Value::Tuple(self.keep(&items[..items.len().min(16)])),
                    Expr::Union(_) => {
                        // The alternatives that are known are then only a guess at the whole.
                        let union = self.union(&items);
                        self.effort.inferred |= union.is_known() && items.iter().any(|it| matches!(it, Value::Unknown));
                        union
                    }
                    _ => self.intersection(&items),
                }
            }
        }
    }

    fn either(&mut self, first: At, second: At) -> Value<'a> {
        match self.value(first) {
            known if known.is_known() => known,
            vague => match self.value(second) {
                Value::Unknown | Value::Nothing if !matches!(vague, Value::Nothing) => vague,
                better => better,
            },
        }
    }

    fn refined(&mut self, value: At, by: At) -> Value<'a> {
        let value = self.value(value);
        if self.is_settled(value, 3) {
            return value;
        }
        let by = self.value(by);
        self.filled(value, by, 3)
    }

    /// A type parameter of the prelude is one that a call could not bind, as that of `Vec::new()`.
    fn is_settled(&self, value: Value<'a>, depth: u8) -> bool {
        match value {
            Value::Parameter(at) => at.file != self.prelude,
            Value::Instance(_, env) => depth == 0 || env.iter().all(|&(_, inner)| self.is_settled(inner, depth - 1)),
            Value::Tuple(items) => depth == 0 || items.iter().all(|&inner| self.is_settled(inner, depth - 1)),
            _ => value.is_known(),
        }
    }

    pub(super) fn filled(&self, value: Value<'a>, by: Value<'a>, depth: u8) -> Value<'a> {
        // `collect()` is taken to give a list, whose elements are those of whichever collection was declared.
        let are_alike = |a: ShapeRef, b: ShapeRef| {
            a == b || (self.semantics.dereference.is_some() && a.file == self.prelude && b.file == self.prelude)
        };
        match (value, by) {
            (Value::Instance(shape, env), Value::Instance(other, more))
                if are_alike(shape, other) && env.len() == more.len() && depth > 0 =>
            {
                let pairs =
                    env.iter().zip(more).map(|(&(at, own), &(_, more))| (at, self.filled(own, more, depth - 1)));
                Value::Instance(shape, self.keep(&pairs.collect::<Vec<_>>()))
            }
            (Value::Tuple(items), Value::Tuple(more)) if items.len() == more.len() && depth > 0 => {
                Value::Tuple(self.keep(
                    &items.iter().zip(more).map(|(&own, &more)| self.filled(own, more, depth - 1)).collect::<Values>(),
                ))
            }
            _ if self.is_settled(value, 0) || !by.is_known() => value,
            _ => by,
        }
    }

    fn index(&mut self, object: Value<'a>, position: Option<u8>) -> Value<'a> {
        match (object, position) {
            (Value::Tuple(items), Some(position)) if usize::from(position) < items.len() => {
                items[usize::from(position)]
            }
            (Value::Tuple(items), _) => self.union(items),
            // One of the several results of an outside function.
            (Value::Outside(_), Some(_)) if self.semantics.typing == Typing::MethodSets => Value::OUTSIDE,
            // `Box[int]` in Python is still the class.
            (Value::Class(_) | Value::Nothing, _) => object,
            _ => match self.call_method(object, Name::INDEX) {
                // Any iterable can be unpacked, and any property of a plain object can be looked up.
                Value::Unknown | Value::Opaque if position.is_some() => self.element(object),
                Value::Unknown => self.any_property(object),
                item => item,
            },
        }
    }

    fn element(&mut self, collection: Value<'a>) -> Value<'a> {
        if let Value::Tuple(items) = collection {
            return self.union(items);
        }
        let mut iterator = collection;
        for round in 0..2 {
            if let Some(element) = self.own_member(iterator, Name::ELEMENT) {
                return element;
            }
            let methods = if round == 0 { self.semantics.iterate } else { self.semantics.advance };
            match methods.iter().map(|&method| self.call_method(iterator, method)).find(|result| result.is_known()) {
                Some(result) if round == 1 => return self.awaited(result),
                Some(result) => iterator = result,
                None => {}
            }
        }
        vague_result(collection)
    }

    /// The prelude's pointers and iterators have what they point to as their first type argument.
    fn pointee(&mut self, pointer: Value<'a>) -> Value<'a> {
        match pointer {
            Value::Instance(shape, [(_, target), ..]) if shape.file == self.prelude => *target,
            Value::Instance(..) => match self.call_method(pointer, Name::of("operator->")) {
                inner @ Value::Instance(..) => self.bounded(|session| session.pointee(inner)).unwrap_or(Value::Unknown),
                _ => self.call_method(pointer, Name::of("operator*")),
            },
            Value::Function(..) => pointer,
            _ => vague_result(pointer),
        }
    }

    pub(super) fn awaited(&mut self, promise: Value<'a>) -> Value<'a> {
        match promise {
            Value::Outside(_) if self.semantics.dereference.is_none() => Value::Opaque,
            _ => self.own_member(promise, Name::AWAITED).unwrap_or(promise),
        }
    }

    /// What an instance gets from a descriptor. By custom, that is the last overload of `__get__`.
    fn described(&mut self, descriptor: Value<'a>) -> Option<Value<'a>> {
        let getter = self.own_member(descriptor, Name::of("__get__"))?;
        let signature = *self.signatures(getter, false).last()?;
        Some(self.in_signature(signature, signature.function.returns))
    }

    fn call_method(&mut self, object: Value<'a>, name: Name) -> Value<'a> {
        let method = self.member(object, name, Space::Value);
        self.result_of(method)
    }
}

/// What comes out of a value whose workings are unknown.
pub(super) fn vague_result(source: Value<'_>) -> Value<'_> {
    match source {
        Value::Outside(_) | Value::Opaque => Value::Opaque,
        Value::Nothing => Value::Nothing,
        _ => Value::Unknown,
    }
}

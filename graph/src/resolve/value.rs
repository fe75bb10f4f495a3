//! What the resolver knows of a value.

use quorum_syntax::{ExprId, FunctionId, Name, ShapeId};
use smallvec::SmallVec;

use super::Session;
use crate::FileId;
use quorum_syntax::layout::Module;

const MAX_UNION: usize = 32;
pub(super) const UNNAMED: Name = Name(0);

/// An expression in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct At {
    pub(super) file: FileId,
    pub(super) expr: ExprId,
}

impl At {
    /// Another expression of the same file.
    pub(super) fn to(self, expr: ExprId) -> At {
        At { expr, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ShapeRef {
    pub(super) file: FileId,
    pub(super) id: ShapeId,
}

/// What type parameters stand for. A shape's `this` is one of them.
pub(super) type Env<'a> = &'a [(At, Value<'a>)];

pub(super) type Values<'a> = SmallVec<[Value<'a>; 4]>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Value<'a> {
    Unknown,
    /// Came out of outside code, which may have passed on something of ours.
    Opaque,
    Nothing,
    /// Of a type that is not ours, with that type's name where a language can use it.
    Outside(Name),
    Module(Module),
    Instance(ShapeRef, Env<'a>),
    /// The class of that instance.
    Class(&'a Value<'a>),
    /// The receiver, as the shape's bases see it.
    Super(ShapeRef),
    Function(FileId, FunctionId, Env<'a>),
    Overloads(&'a [Value<'a>]),
    /// A type alias that has not been given its arguments.
    Alias(At),
    /// A type parameter, or a shape's `this`, that nothing has been put in for.
    Parameter(At),
    /// A computed type that waits for a type parameter.
    Pending(At, Env<'a>),
    Tuple(&'a [Value<'a>]),
    Union(&'a [Value<'a>]),
    Intersection(&'a [Value<'a>]),
}

impl<'a> Value<'a> {
    pub(super) const OUTSIDE: Value<'a> = Value::Outside(UNNAMED);

    pub(super) fn is_known(self) -> bool {
        !matches!(self, Value::Unknown | Value::Opaque | Value::Nothing)
    }

    /// The members of a union, or the value alone.
    pub(super) fn alternatives(&self) -> &[Value<'a>] {
        match self {
            Value::Union(alternatives) => alternatives,
            other => std::slice::from_ref(other),
        }
    }

    /// Equality down to a depth. Values share their parts, so a full comparison could take exponential time.
    fn resembles(self, other: Value<'a>, depth: u8) -> bool {
        let all = |a: &[Value<'a>], b: &[Value<'a>]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.resembles(*b, depth - 1))
        };
        match (self, other) {
            _ if depth == 0 => true,
            (Value::Instance(a, a_env), Value::Instance(b, b_env)) => {
                a == b
                    && a_env.len() == b_env.len()
                    && a_env.iter().zip(b_env).all(|(a, b)| a.1.resembles(b.1, depth - 1))
            }
            (Value::Module(a), Value::Module(b)) => a == b,
            (Value::Class(a), Value::Class(b)) => a.resembles(*b, depth),
            (Value::Super(a), Value::Super(b)) => a == b,
            (Value::Outside(a), Value::Outside(b)) => a == b,
            (Value::Function(a_file, a, _), Value::Function(b_file, b, _)) => (a_file, a) == (b_file, b),
            (Value::Pending(a, _), Value::Pending(b, _))
            | (Value::Alias(a), Value::Alias(b))
            | (Value::Parameter(a), Value::Parameter(b)) => a == b,
            (Value::Overloads(a), Value::Overloads(b))
            | (Value::Tuple(a), Value::Tuple(b))
            | (Value::Union(a), Value::Union(b))
            | (Value::Intersection(a), Value::Intersection(b)) => all(a, b),
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }
}

impl<'a> Session<'a> {
    pub(super) fn keep<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    pub(super) fn class_of(&self, instance: Value<'a>) -> Value<'a> {
        match instance {
            Value::Union(all) => self.union(&all.iter().map(|&one| self.class_of(one)).collect::<Values>()),
            Value::Unknown | Value::Opaque | Value::Nothing | Value::Outside(_) => instance,
            _ => Value::Class(self.arena.alloc(instance)),
        }
    }

    /// Alternatives of which nothing is known drop out, unless none of ours is left.
    pub(super) fn union(&self, values: &[Value<'a>]) -> Value<'a> {
        let mut known = Values::new();
        let mut vague = Value::Nothing;
        for &value in values.iter().flat_map(Value::alternatives) {
            match value {
                Value::Nothing => {}
                Value::Unknown => vague = value,
                Value::Opaque if matches!(vague, Value::Unknown) => {}
                Value::Opaque => vague = value,
                _ if known.len() < MAX_UNION && !known.iter().any(|seen| seen.resembles(value, 3)) => known.push(value),
                _ => {}
            }
        }
        match (&known[..], vague) {
            ([], _) | ([Value::Outside(_)], Value::Unknown | Value::Opaque) => vague,
            (&[only], _) => only,
            _ => Value::Union(self.keep(&known)),
        }
    }

    pub(super) fn intersection(&self, values: &[Value<'a>]) -> Value<'a> {
        let mut parts = Values::new();
        for &value in values {
            match value {
                Value::Intersection(inner) => parts.extend_from_slice(inner),
                _ if value.is_known() => parts.push(value),
                _ => {}
            }
        }
        parts.truncate(MAX_UNION);
        match parts[..] {
            [] => Value::Unknown,
            [only] => only,
            _ => Value::Intersection(self.keep(&parts)),
        }
    }

    /// The union of what each alternative gives.
    pub(super) fn each(
        &mut self,
        values: &[Value<'a>],
        mut give: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let results: Values = values.iter().map(|&value| give(self, value)).collect();
        self.union(&results)
    }
}

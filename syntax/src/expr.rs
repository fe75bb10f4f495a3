//! The language-neutral expressions that the resolver evaluates.
//!
//! Values and types share one form: a type is an expression that evaluates to any value of that type.

use std::mem::replace;

use rkyv::{Archive, Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::{DefId, FunctionId, ImportId, Name, ShapeId};

/// An index into [`Facts::exprs`](crate::Facts::exprs).
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub u32);

impl ExprId {
    /// Every file's [`Expr::Unknown`].
    pub const UNKNOWN: ExprId = ExprId(0);
    /// Every file's [`Expr::Nothing`].
    pub const NOTHING: ExprId = ExprId(1);
    /// Every file's [`Expr::Primitive`].
    pub const PRIMITIVE: ExprId = ExprId(2);
}

/// A run of [`Facts::lists`](crate::Facts::lists).
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct List {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

/// One name may mean a different thing in each space.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    /// Variables, functions, and members of an instance.
    Value,
    /// Types, where a language keeps them apart.
    Type,
    /// What may stand before the dot in a type's name.
    Namespace,
    /// Members of a class itself.
    Static,
    /// Fields, where a language keeps them apart from methods.
    Field,
    /// Macros.
    Macro,
    /// Whatever may stand before arguments: a function, or else a type, or else a field. Only look-ups use it.
    Callable,
    /// What a file offers to others that don't name the file. Each such member is a tuple of all that it offers.
    Shared,
}

/// How a value comes about. Local names are already replaced by what they were bound to.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "a variant's comment covers its fields")]
pub enum Expr {
    /// Nothing can be said.
    Unknown,
    /// `null`, `None` and the like, which drop out of unions.
    Nothing,
    /// A string, number or other value that has none of the repository's members.
    Primitive,
    /// A value of a primitive or outside type that has this name.
    Foreign(Name),
    /// A name that the first of the holders to have it gives, or else the prelude.
    Scoped { holders: List, name: Name, space: Space },
    /// A name that no scope of the file binds: it is star-imported, global or built in.
    Free { name: Name, space: Space },
    /// A type of the language's prelude, whatever the file binds to that name.
    Builtin(Name),
    /// Another expression's value.
    Same(ExprId),
    /// Another expression's value, where the source doesn't promise it.
    Inferred(ExprId),
    /// A value that is known by a definition.
    Named { def: DefId, value: ExprId },
    /// An imported module.
    Module(ImportId),
    /// A namespace, by its whole name.
    Namespace(Name),
    /// A name that a module exports.
    Imported { import: ImportId, name: Name, space: Space },
    /// `object.name`.
    Member { object: ExprId, name: Name, space: Space },
    /// `callee<types>(arguments)`.
    Call { callee: ExprId, arguments: List, types: List },
    /// `new callee<types>(arguments)`.
    New { callee: ExprId, arguments: List, types: List },
    /// An argument passed by name.
    Keyword { name: Name, value: ExprId },
    /// `object[position]`, with no position unless it is a small literal.
    Index { object: ExprId, position: Option<u8> },
    /// What a loop over the value yields.
    Element(ExprId),
    /// What a pointer, or a class that acts as one, points to.
    Pointee(ExprId),
    /// `await value`.
    Await(ExprId),
    /// A class's attribute, which may be an object that stands for another value, as in Python's `__get__`.
    Descriptor(ExprId),
    /// The receiver in a shape's methods.
    This(ShapeId),
    /// The receiver, seen from the shape's bases.
    Super(ShapeId),
    /// The class of an instance.
    ClassOf(ExprId),
    /// A function or a function type.
    Function(FunctionId),
    /// Signatures of one function, tried in order.
    Overloads(List),
    /// A class or an interface.
    Class(ShapeId),
    /// An object literal, a type literal or a namespace.
    Object(ShapeId),
    /// A value for each position.
    Tuple(List),
    /// Any one of these.
    Union(List),
    /// All of these at once.
    Intersection(List),
    /// The first if anything is known of it, else the second.
    Either(ExprId, ExprId),
    /// A value that a test or an assignment has shown to be a `to`.
    Narrowed { value: ExprId, to: ExprId },
    /// A value whose unknown type arguments are those of another of its type.
    Refined { value: ExprId, by: ExprId },
    /// As the `to` of a narrowing: anything but this type.
    Not(ExprId),
    /// The type that a call proves its first argument to have, by returning true.
    Guard(ExprId),
    /// A value of the type `target<arguments>`.
    Type { target: ExprId, arguments: List },
    /// The type of a member, as in `Object["name"]`.
    Lookup { object: ExprId, name: Name },
    /// The type `checked extends pattern ? then : otherwise`. The pattern may bind type parameters for `then`.
    Conditional { checked: ExprId, pattern: ExprId, then: ExprId, otherwise: ExprId },
    /// A value if it is known to be of one of our types or the prelude's, else unknown.
    Ours(ExprId),
    /// A type alias.
    Alias { parameters: List, body: ExprId },
    /// A type parameter, identified by its place in the file.
    TypeParameter { bound: ExprId, default: ExprId },
    /// The type that a call expects of one of its arguments, given the `result` that is expected of the call.
    Expected { call: ExprId, position: u32, result: ExprId },
    /// The type of a function's parameter, or at [`Function::RECEIVER`](crate::Function::RECEIVER) of its receiver.
    ParameterOf { function: ExprId, position: u32 },
}

/// Something in the same file that an expression is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Expr(ExprId),
    List(List),
    Def(DefId),
    Function(FunctionId),
    Shape(ShapeId),
    Import(ImportId),
}

pub(crate) type Parts = SmallVec<[Part; 4]>;

impl Expr {
    /// The expression with its parts blanked, and those parts.
    pub(crate) fn split(mut self) -> (Expr, Parts) {
        let expr = |id: &mut ExprId| Part::Expr(replace(id, ExprId::UNKNOWN));
        let list = |list: &mut List| Part::List(replace(list, List { start: 0, ..*list }));
        let parts: Parts = match &mut self {
            Expr::Unknown
            | Expr::Nothing
            | Expr::Primitive
            | Expr::Free { .. }
            | Expr::Builtin(_)
            | Expr::Namespace(_)
            | Expr::Foreign(_) => smallvec![],
            // Its members are looked up by name, as those of any module are.
            Expr::Object(ShapeId::MODULE) => smallvec![],
            Expr::Same(only)
            | Expr::Inferred(only)
            | Expr::Member { object: only, .. }
            | Expr::Keyword { value: only, .. }
            | Expr::Index { object: only, .. }
            | Expr::Element(only)
            | Expr::Pointee(only)
            | Expr::Await(only)
            | Expr::Descriptor(only)
            | Expr::ClassOf(only)
            | Expr::Not(only)
            | Expr::Guard(only)
            | Expr::Lookup { object: only, .. }
            | Expr::Ours(only)
            | Expr::ParameterOf { function: only, .. } => smallvec![expr(only)],
            Expr::Either(first, second)
            | Expr::Refined { value: first, by: second }
            | Expr::Narrowed { value: first, to: second }
            | Expr::TypeParameter { bound: first, default: second }
            | Expr::Expected { call: first, result: second, .. } => smallvec![expr(first), expr(second)],
            Expr::Overloads(items)
            | Expr::Tuple(items)
            | Expr::Union(items)
            | Expr::Intersection(items)
            | Expr::Scoped { holders: items, .. } => {
                smallvec![list(items)]
            }
            Expr::Type { target: main, arguments: items } | Expr::Alias { body: main, parameters: items } => {
                smallvec![expr(main), list(items)]
            }
            Expr::Call { callee, arguments, types } | Expr::New { callee, arguments, types } => {
                smallvec![expr(callee), list(arguments), list(types)]
            }
            Expr::Conditional { checked, pattern, then, otherwise } => {
                [checked, pattern, then, otherwise].map(expr).into()
            }
            Expr::Named { def, value } => smallvec![Part::Def(replace(def, DefId(0))), expr(value)],
            Expr::Module(import) | Expr::Imported { import, .. } => {
                smallvec![Part::Import(replace(import, ImportId(0)))]
            }
            Expr::This(shape) | Expr::Super(shape) | Expr::Class(shape) | Expr::Object(shape) => {
                smallvec![Part::Shape(replace(shape, ShapeId(1)))]
            }
            Expr::Function(function) => smallvec![Part::Function(replace(function, FunctionId(0)))],
        };
        (self, parts)
    }
}

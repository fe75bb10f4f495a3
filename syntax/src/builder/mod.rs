//! The part of extraction that all languages share: it collects facts while a language walks its tree.

mod blocks;
mod declared;
mod definitions;
mod finish;
mod flow;
mod functions;
mod namespaces;
mod routes;
mod scopes;

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use flow::{Branch, Narrowing, Narrowings};
pub(crate) use functions::{Results, Signature};
pub(crate) use routes::Route;
pub(crate) use scopes::{BindingId, ScopeId, ScopeKind};

use crate::tree::{Node, Tree};
use crate::{DefId, Expr, ExprId, Facts, Import, ImportId, List, Name, Reference, Role, ShapeId, Space};

/// A few expressions, usually on the stack.
pub(crate) type Exprs = SmallVec<[ExprId; 4]>;

/// Past this many alternatives, the rest are one unknown value.
const MAX_ALTERNATIVES: usize = 32;

pub(crate) struct Builder<'t> {
    pub(crate) tree: &'t Tree<'t>,
    pub(crate) facts: Facts,
    /// The definition that references are attributed to.
    pub(crate) owner: Option<DefId>,
    /// The definition that qualifies new definitions.
    pub(crate) parent: Option<DefId>,
    pub(crate) in_handler: bool,
    /// Whether imports here are for the type checker alone.
    pub(crate) types_only: bool,
    /// Whether what is defined here is only for tests.
    pub(crate) in_test: bool,
    pub(crate) docstrings: Vec<Range<u32>>,
    pub(crate) import_statements: Vec<Range<u32>>,
    scopes: scopes::Scopes,
    flow: flow::Flow<'t>,
    bodies: Vec<functions::Body>,
    overloads: FxHashMap<BindingId, functions::Overloads>,
    import_ids: FxHashMap<String, ImportId>,
    stars: Vec<(ShapeId, ExprId)>,
    offers: Vec<(Name, ExprId)>,
    /// Each block of methods, with the name of its type.
    blocks: Vec<(Name, ShapeId)>,
    levels: Vec<namespaces::Level>,
    methods: Vec<(ShapeId, Name, ExprId)>,
}

impl<'t> Builder<'t> {
    /// `assignments_narrow` says whether assigning a subtype to a declared variable changes what it is known to be.
    pub(crate) fn new(tree: &'t Tree<'t>, assignments_narrow: bool) -> Builder<'t> {
        let exprs = vec![Expr::Unknown, Expr::Nothing, Expr::Primitive];
        let mut builder = Builder {
            tree,
            facts: Facts { exprs, damage: tree.damage, ..Facts::default() },
            owner: None,
            parent: None,
            in_handler: false,
            types_only: false,
            in_test: false,
            docstrings: Vec::new(),
            import_statements: Vec::new(),
            scopes: scopes::Scopes::new(),
            flow: flow::Flow::new(assignments_narrow),
            bodies: Vec::new(),
            overloads: FxHashMap::default(),
            import_ids: FxHashMap::default(),
            stars: Vec::new(),
            offers: Vec::new(),
            blocks: Vec::new(),
            levels: Vec::new(),
            methods: Vec::new(),
        };
        let module = builder.shape(None);
        debug_assert_eq!(module, ShapeId::MODULE);
        builder
    }

    pub(crate) fn line_at(&self, byte: u32) -> u32 {
        self.tree.lines.at(byte)
    }

    /// The comment that ends on the line before, with its own first line.
    pub(crate) fn comment_above(&self, line: u32) -> Option<(&'t str, u32)> {
        let comments = &self.tree.comments;
        let last = comments[..comments.partition_point(|comment| self.line_at(comment.end - 1) < line)].last()?;
        (self.line_at(last.end - 1) + 1 == line).then(|| (self.tree.text(last.clone()), self.line_at(last.start)))
    }

    pub(crate) fn add(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    /// Fills an expression that was added before its parts were known.
    pub(crate) fn set(&mut self, id: ExprId, expr: Expr) {
        self.facts.exprs[id.0 as usize] = expr;
    }

    /// Adds an expression made from `inner`, unless nothing is known of that.
    pub(crate) fn wrap(&mut self, inner: ExprId, make: impl FnOnce(ExprId) -> Expr) -> ExprId {
        if inner == ExprId::UNKNOWN { inner } else { self.add(make(inner)) }
    }

    pub(crate) fn list(&mut self, items: &[ExprId]) -> List {
        let start = self.facts.lists.len() as u32;
        self.facts.lists.extend_from_slice(items);
        List { start, len: items.len() as u32 }
    }

    pub(crate) fn union(&mut self, items: &[ExprId]) -> ExprId {
        let mut distinct = Exprs::new();
        for &item in items {
            let item = if distinct.len() < MAX_ALTERNATIVES { item } else { ExprId::UNKNOWN };
            if item != ExprId::NOTHING && !distinct.contains(&item) {
                distinct.push(item);
            }
        }
        match distinct[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.several(&distinct, Expr::Union),
        }
    }

    /// Adds a union, intersection, tuple or set of overloads with exactly these items.
    pub(crate) fn several(&mut self, items: &[ExprId], make: fn(List) -> Expr) -> ExprId {
        let list = self.list(items);
        self.add(make(list))
    }

    pub(crate) fn either(&mut self, first: ExprId, second: ExprId) -> ExprId {
        match (first, second) {
            (ExprId::UNKNOWN, only) | (only, ExprId::UNKNOWN | ExprId::NOTHING) => only,
            (ExprId::PRIMITIVE, _) => first,
            _ => self.add(Expr::Either(first, second)),
        }
    }

    pub(crate) fn inferred(&mut self, value: ExprId) -> ExprId {
        if value <= ExprId::PRIMITIVE { value } else { self.add(Expr::Inferred(value)) }
    }

    pub(crate) fn member(&mut self, object: ExprId, name: &str) -> ExprId {
        self.add(Expr::Member { object, name: Name::of(name), space: Space::Value })
    }

    pub(crate) fn index(&mut self, object: ExprId, position: Option<usize>) -> ExprId {
        self.wrap(object, |object| Expr::Index { object, position: position.and_then(|at| at.try_into().ok()) })
    }

    /// What calling a value with no arguments gives.
    pub(crate) fn result_of(&mut self, callee: ExprId) -> ExprId {
        self.wrap(callee, |callee| Expr::Call { callee, arguments: List::default(), types: List::default() })
    }

    pub(crate) fn parameter_of(&mut self, function: ExprId, position: usize) -> ExprId {
        self.wrap(function, |function| Expr::ParameterOf { function, position: position as u32 })
    }

    /// A value of the type that `target` names.
    pub(crate) fn instance(&mut self, target: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.wrap(target, |target| Expr::Type { target, arguments })
    }

    /// A value of one of the prelude's types.
    pub(crate) fn builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let target = self.add(Expr::Builtin(Name::of(name)));
        self.instance(target, arguments)
    }

    pub(crate) fn import(&mut self, specifier: &str, line: u32) -> ImportId {
        if let Some(&known) = self.import_ids.get(specifier) {
            return known;
        }
        let id = ImportId(self.facts.imports.len() as u32);
        self.facts.imports.push(Import { specifier: specifier.to_owned(), line });
        self.import_ids.insert(specifier.to_owned(), id);
        id
    }

    /// Records a use of `expr`, whose last name is `at`.
    pub(crate) fn refer(&mut self, role: Role, expr: ExprId, at: Node) {
        self.refer_as(role, expr, Some(Name::of(at.text())), at);
    }

    /// The same, where the name that is looked up is not the text of `at`.
    pub(crate) fn refer_as(&mut self, role: Role, expr: ExprId, name: Option<Name>, at: Node) {
        self.add_reference(role, expr, name, at.line(), at.column());
    }

    /// Records a use that no token of its own stands for.
    pub(crate) fn refer_at(&mut self, role: Role, expr: ExprId, name: Option<Name>, line: u32) {
        self.add_reference(role, expr, name, line, 0);
    }

    /// Records a use whose name starts at this byte, and is in no node.
    pub(crate) fn refer_to_byte(&mut self, role: Role, expr: ExprId, name: Name, byte: u32) {
        self.add_reference(role, expr, Some(name), self.line_at(byte), self.tree.lines.column(byte));
    }

    fn add_reference(&mut self, role: Role, expr: ExprId, name: Option<Name>, line: u32, column: u32) {
        // A call of an unknown value is still a call, which an answer must be able to count.
        if expr > ExprId::PRIMITIVE || role == Role::Call {
            let owner = self.owner;
            let in_handler = self.in_handler;
            let is_deferred = self.types_only || self.in_function();
            self.facts.references.push(Reference { role, owner, expr, name, line, column, in_handler, is_deferred });
        }
    }
}

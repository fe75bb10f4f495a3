//! For languages in which every variable has one declared type, and files see each other without imports.

use super::{Builder, Exprs};
use crate::{DefId, Expr, ExprId, List, Name, Parameter, ShapeId, Space};

impl Builder<'_> {
    /// The variable of that name, if one has been declared by here.
    pub(crate) fn local(&mut self, name: &str) -> Option<ExprId> {
        self.scopes.local(Name::of(name)).and_then(|id| self.binding(id).current())
    }

    /// Declares a variable in the current scope, which must be one of locals. It hides any earlier one of its name.
    pub(crate) fn declare_local(&mut self, name: &str, value: ExprId) {
        let binding = self.declare(self.scope(), Name::of(name), Space::Value);
        self.refine(binding, value);
    }

    /// Says more of a variable's type than its declaration did.
    pub(crate) fn refine_local(&mut self, name: &str, value: ExprId) {
        if let Some(id) = self.scopes.local(Name::of(name)) {
            self.refine(id, value);
        }
    }

    /// Binds a type parameter in the current scope. Its bound is set later, as that may name it.
    pub(crate) fn type_parameter(&mut self, name: &str, space: Space) -> ExprId {
        let parameter = self.add(Expr::TypeParameter { bound: ExprId::UNKNOWN, default: ExprId::UNKNOWN });
        self.bind_local(name, space, parameter);
        parameter
    }

    /// A value of all these types at once.
    pub(crate) fn all_of(&mut self, types: &[ExprId]) -> ExprId {
        match types {
            [] => ExprId::UNKNOWN,
            [only] => *only,
            _ => self.several(types, Expr::Intersection),
        }
    }

    /// The value of alternatives that all have one type, each of which may tell a part of it.
    pub(crate) fn either_of(&mut self, values: &[ExprId]) -> ExprId {
        let mut telling = values.iter().copied().filter(|&value| value != ExprId::NOTHING).take(4);
        let first = telling.next().unwrap_or(ExprId::NOTHING);
        telling.fold(first, |value, by| self.add(Expr::Refined { value, by }))
    }

    pub(crate) fn foreign(&mut self, name: &str) -> ExprId {
        self.add(Expr::Foreign(Name::of(name)))
    }

    pub(crate) fn member_in(&mut self, object: ExprId, name: &str, space: Space) -> ExprId {
        self.add(Expr::Member { object, name: Name::of(name), space })
    }

    /// A function that the language provides, and no source declares.
    pub(crate) fn implied_function(&mut self, parameters: &[Parameter], returns: ExprId) -> ExprId {
        self.function(super::Signature { parameters: parameters.into(), returns, ..super::Signature::new(None) })
    }

    /// Fills a call that was added before its arguments, which may need to know what it expects of them.
    pub(crate) fn set_call(&mut self, call: ExprId, callee: ExprId, arguments: &[ExprId], types: &[ExprId]) {
        let (arguments, types): (List, List) = (self.list(arguments), self.list(types));
        self.set(call, Expr::Call { callee, arguments, types });
    }

    /// Makes a call a construction.
    pub(crate) fn as_construction(&mut self, call: ExprId) -> ExprId {
        if let Expr::Call { callee, arguments, types } = self.facts.expr(call) {
            self.set(call, Expr::New { callee, arguments, types });
        }
        call
    }

    /// A call whose arguments need nothing from it.
    pub(crate) fn call(&mut self, callee: ExprId, arguments: &[ExprId], types: &[ExprId]) -> ExprId {
        let call = self.add(Expr::Unknown);
        self.set_call(call, callee, arguments, types);
        call
    }

    pub(crate) fn named(&mut self, def: DefId, value: ExprId) -> ExprId {
        self.add(Expr::Named { def, value })
    }

    /// Lets other files find a value by this name alone.
    pub(crate) fn offer(&mut self, name: Name, value: ExprId) {
        self.offers.push((name, value));
    }

    pub(super) fn list_offers(&mut self) {
        let mut offers = std::mem::take(&mut self.offers);
        offers.sort_by_key(|(name, _)| *name);
        for group in offers.chunk_by(|a, b| a.0 == b.0) {
            let values: Exprs = group.iter().map(|&(_, value)| value).collect();
            let all = self.several(&values, Expr::Tuple);
            self.bind_member(ShapeId::MODULE, group[0].0, Space::Shared, all);
        }
    }
}

impl Parameter {
    pub(crate) fn required(name: &str, declared: ExprId) -> Parameter {
        Parameter { name: Name::of(name), declared, optional: false, rest: false }
    }
}

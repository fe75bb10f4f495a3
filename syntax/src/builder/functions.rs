//! Functions: their signatures, their overloads, and what their bodies return.

use smallvec::SmallVec;

use super::flow::Mark;
use super::{BindingId, Builder, Exprs, ScopeKind};
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Function, FunctionId, Kind, Name, Parameter};

/// A function as it is declared.
#[derive(Clone)]
pub(crate) struct Signature {
    pub(crate) def: Option<DefId>,
    pub(crate) type_parameters: Exprs,
    pub(crate) parameters: SmallVec<[Parameter; 4]>,
    pub(crate) returns: ExprId,
    pub(crate) guard: ExprId,
    pub(crate) receiver: ExprId,
    pub(crate) body: Option<Name>,
}

impl Signature {
    pub(crate) fn new(def: Option<DefId>) -> Signature {
        let [returns, guard, receiver] = [ExprId::UNKNOWN; 3];
        Signature {
            def,
            type_parameters: Exprs::new(),
            parameters: SmallVec::new(),
            returns,
            guard,
            receiver,
            body: None,
        }
    }
}

/// A function that is being walked.
pub(super) struct Body {
    mark: Mark,
    returned: Exprs,
    yielded: Exprs,
}

/// What a body gives, as far as its own statements tell.
pub(crate) struct Results {
    pub(crate) returned: ExprId,
    /// None unless it is a generator.
    pub(crate) yielded: Option<ExprId>,
}

/// The signatures that were declared for a name before its body.
pub(super) struct Overloads {
    def: Option<DefId>,
    pub(super) expr: ExprId,
    pub(super) signatures: Exprs,
}

impl Builder<'_> {
    pub(crate) fn open_function(&mut self) {
        self.open_scope(ScopeKind::Function);
        self.bodies.push(Body { mark: self.mark(), returned: Exprs::new(), yielded: Exprs::new() });
    }

    pub(crate) fn in_function(&self) -> bool {
        !self.bodies.is_empty()
    }

    pub(crate) fn returns(&mut self, value: ExprId) {
        if let Some(body) = self.bodies.last_mut() {
            body.returned.push(value);
        }
    }

    pub(crate) fn yields(&mut self, value: ExprId) {
        if let Some(body) = self.bodies.last_mut() {
            body.yielded.push(value);
        }
    }

    pub(crate) fn close_function(&mut self) -> Results {
        self.close_scope();
        let Some(body) = self.bodies.pop() else { return Results { returned: ExprId::UNKNOWN, yielded: None } };
        self.end_body(body.mark);
        let mut inferred = |values: &[ExprId]| {
            let any = self.union(values);
            self.inferred(any)
        };
        Results {
            returned: inferred(&body.returned),
            yielded: (!body.yielded.is_empty()).then(|| inferred(&body.yielded)),
        }
    }

    pub(crate) fn function(&mut self, signature: Signature) -> ExprId {
        let Signature { def, type_parameters, parameters, returns, guard, receiver, body } = signature;
        let start = self.facts.parameters.len() as u32;
        self.facts.parameters.extend(parameters);
        let parameters = start..self.facts.parameters.len() as u32;
        let type_parameters = self.list(&type_parameters);
        self.facts.functions.push(Function { def, type_parameters, returns, guard, receiver, body, parameters });
        self.add(Expr::Function(FunctionId(self.facts.functions.len() as u32 - 1)))
    }

    /// Defines a function, or extends the definition that its overloads began.
    pub(crate) fn define_function(
        &mut self,
        binding: BindingId,
        kind: Kind,
        name: &str,
        at: Node,
        whole: Node,
    ) -> DefId {
        let Some(def) = self.overloads.get(&binding).and_then(|overloads| overloads.def) else {
            return self.define(kind, name, at, whole);
        };
        let definition = self.definition(def);
        definition.line = at.line();
        definition.end_line = whole.end_line();
        def
    }

    /// The value of a name that is declared with this function: all its overloads, if it has any.
    pub(crate) fn overloaded(&mut self, binding: BindingId, function: ExprId, has_body: bool) -> ExprId {
        if has_body {
            // Callers see the signatures, not the body's own. A further function of the name is a new definition.
            return self
                .overloads
                .get_mut(&binding)
                .and_then(|known| known.def.take().map(|_| known.expr))
                .unwrap_or(function);
        }
        let def = match self.facts.expr(function) {
            Expr::Function(id) => self.facts.function(id).def,
            _ => None,
        };
        let expr = self.overloads.get(&binding).map(|known| known.expr).unwrap_or_else(|| self.add(Expr::Unknown));
        let overloads = self.overloads.entry(binding).or_insert(Overloads { def, expr, signatures: Exprs::new() });
        overloads.signatures.push(function);
        expr
    }
}

//! What each name on some lines stands for. Edges say that for a line; a rename needs it for a column.

use bumpalo::Bump;
use quorum_syntax::pack::{Inheritance, Statics};
use quorum_syntax::{DefId, Expr, ExprId, Facts, Name, Reference, Role};
use typed_arena::Arena;

use super::Session;
use super::evaluate::Effort;
use super::members::Lookup;
use super::targets::Targets;
use super::value::{At, Value};
use crate::{FileId, Program};

/// Chains of local aliases are short.
const MAX_ALIASES: usize = 16;

/// One definition's name, or one use of a name.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// Its line.
    pub line: u32,
    /// Counted from 1, in bytes. It is 0 for a name in a comment, a string or markup.
    pub column: u32,
    /// The name that is looked up.
    pub name: Option<Name>,
    /// What it stands for.
    pub referent: Referent,
    /// Whether it is a member of an instance or of a literal, and not of a module or a type.
    pub is_on_value: bool,
    /// Whether it is an import or a re-export.
    pub is_import: bool,
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Referent {
    /// It is this definition's own name.
    Declares(DefId),
    /// Any of these, each in its file. There is at least one.
    Definitions(Vec<(FileId, DefId)>),
    /// Something of another package or of the language.
    Outside,
    /// A local variable, or a member that is no definition.
    Local,
    /// The types don't tell.
    Unknown,
}

/// `lines` are sorted.
pub fn meanings(program: &Program, file: FileId, lines: &[u32]) -> Vec<Meaning> {
    let arena = Bump::new();
    let held = Arena::new();
    let Some(mut session) = Session::new(program, &arena, &held, file) else {
        return Vec::new();
    };
    let facts = session.last_loaded.1;
    let mut meanings = Vec::new();
    for (definition, id) in facts.definitions.iter().zip((0..).map(DefId)) {
        if definition.column > 0 && lines.binary_search(&definition.line).is_ok() {
            meanings.push(Meaning {
                line: definition.line,
                column: definition.column,
                name: Some(Name::of(&definition.name)),
                referent: Referent::Declares(id),
                is_on_value: false,
                is_import: false,
            });
        }
    }
    for reference in &facts.references {
        if lines.binary_search(&reference.line).is_ok() {
            meanings.push(session.meaning(reference));
        }
    }
    meanings
}

impl Session<'_> {
    fn meaning(&mut self, reference: &Reference) -> Meaning {
        self.effort = Effort::for_one_reference();
        let written = At { file: self.file, expr: reference.expr };
        let is_overloaded_call = reference.role == Role::Call && self.semantics.has_overloads();
        let site = if is_overloaded_call { self.site(written) } else { None };
        let at = if site.is_some() { self.callee(written) } else { written };
        let mut targets = self.targets(at);
        if let Some((site, callee @ (Value::Function(..) | Value::Overloads(_)))) = site
            && targets.iter().all(|target| target.kind.is_function())
        {
            targets = self.overloads_called(callee, site);
        }
        if targets.is_empty() {
            targets = self.hidden_targets(at);
        }
        let facts = self.facts(self.file);
        let is_on_value = match facts.expr(at.expr) {
            Expr::Member { object, .. } => self.is_plain_value(at.to(object)),
            _ => false,
        };
        let referent =
            if is_local_copy(facts, reference, at.expr) { Referent::Local } else { self.referent(at, &targets) };
        let is_import = matches!(reference.role, Role::Import | Role::Reexport);
        Meaning {
            line: reference.line,
            column: reference.column,
            name: reference.name,
            referent,
            is_on_value,
            is_import,
        }
    }

    /// What a name stands for although no edge leads there: a field in a Rust pattern, or a type that Go embeds.
    fn hidden_targets(&mut self, at: At) -> Targets {
        match self.facts(at.file).expr(at.expr) {
            Expr::Either(_, of_struct) if self.semantics.statics == Statics::Paths => self.targets(at.to(of_struct)),
            Expr::Member { .. }
                if self.semantics.inheritance == Inheritance::Embedding
                    && let [Lookup::Member(field, _)] = self.lookups(at)[..]
                    && let Expr::Type { target, .. } = self.facts(field.file).expr(field.expr) =>
            {
                self.targets(field.to(target))
            }
            _ => Targets::new(),
        }
    }

    fn is_plain_value(&mut self, object: At) -> bool {
        let value = self.value(object);
        let is_namespace = self.targets(object).iter().any(|target| target.kind == crate::Kind::Namespace);
        !is_namespace && !matches!(value, Value::Module(_) | Value::Class(_))
    }

    fn referent(&mut self, at: At, targets: &Targets) -> Referent {
        let definitions: Vec<_> = targets.iter().filter_map(|it| Some((it.symbol.file, it.symbol.def?))).collect();
        if !definitions.is_empty() {
            return Referent::Definitions(definitions);
        }
        let lookups = self.lookups(at);
        let is_outside = |lookup: &Lookup| match lookup {
            Lookup::Member(at, _) => at.file == self.prelude,
            Lookup::Value(value) => matches!(value, Value::Outside(_)),
            Lookup::Missing => false,
        };
        if lookups.is_empty() {
            Referent::Unknown
        } else if lookups.iter().all(is_outside) {
            Referent::Outside
        } else if lookups.iter().all(|lookup| matches!(lookup, Lookup::Member(..) | Lookup::Value(Value::Module(_)))) {
            Referent::Local
        } else {
            Referent::Unknown
        }
    }
}

/// After `const { save } = store`, the name `save` is a variable's, although it leads to a method.
fn is_local_copy(facts: &Facts, reference: &Reference, mut expr: ExprId) -> bool {
    for _ in 0..MAX_ALIASES {
        match facts.expr(expr) {
            Expr::Same(inner) | Expr::Inferred(inner) | Expr::Narrowed { value: inner, .. } => expr = inner,
            Expr::Member { .. } => break,
            _ => return false,
        }
    }
    let first = facts.references.iter().find(|other| other.expr == expr);
    first.is_some_and(|first| {
        (first.line, first.column) != (reference.line, reference.column)
            && !matches!(first.role, Role::Import | Role::Reexport)
    })
}

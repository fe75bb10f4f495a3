//! Types that are computed from others, such as `T["id"]` and `T extends Box<infer U> ? U : never`.
//!
//! One whose operand is a type parameter stays pending until something is put in for that.

use quorum_syntax::{Expr, Space};

use super::Session;
use super::generics::Bindings;
use super::value::{At, Env, Value};

impl<'a> Session<'a> {
    pub(super) fn operate(&mut self, at: At, env: Env<'a>) -> Value<'a> {
        match self.operand(at, env) {
            Value::Parameter(_) | Value::Pending(..) => Value::Pending(at, env),
            operand => self.finish(at, env, operand),
        }
    }

    /// What a type parameter or a pending type is known to be at least. Any other value stays as it is.
    pub(super) fn at_least(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Parameter(at) => self.bound(at),
            Value::Pending(at, env) => {
                let operand = self.operand(at, env);
                let operand = self.bounded(|session| session.at_least(operand)).unwrap_or(Value::Unknown);
                self.finish(at, env, operand)
            }
            other => other,
        }
    }

    fn operand(&mut self, at: At, env: Env<'a>) -> Value<'a> {
        let (Expr::Lookup { object: operand, .. } | Expr::Conditional { checked: operand, .. }) =
            self.facts(at.file).expr(at.expr)
        else {
            return Value::Unknown;
        };
        self.within(at.to(operand), env)
    }

    fn within(&mut self, at: At, env: Env<'a>) -> Value<'a> {
        let value = self.value(at);
        self.bounded(|session| session.substitute(value, env)).unwrap_or(Value::Unknown)
    }

    fn finish(&mut self, at: At, env: Env<'a>, operand: Value<'a>) -> Value<'a> {
        match self.facts(at.file).expr(at.expr) {
            Expr::Lookup { name, .. } => self.member(operand, name, Space::Value),
            Expr::Conditional { pattern, then, otherwise, .. } => {
                let pattern = self.within(at.to(pattern), env);
                self.effort.inferred = true;
                self.each(operand.alternatives(), |session, checked| {
                    let mut bindings = Bindings::new();
                    session.unify(pattern, checked, &mut bindings);
                    let is_match = checked.is_known() && bindings.iter().any(|(_, bound)| bound.is_known());
                    bindings.extend_from_slice(env);
                    // Whether one type fits another is not worked out, so unless something was inferred, both may hold.
                    let then = session.within(at.to(then), session.keep(&bindings));
                    let otherwise = if is_match { Value::Nothing } else { session.within(at.to(otherwise), env) };
                    session.union(&[then, otherwise])
                })
            }
            _ => Value::Unknown,
        }
    }
}

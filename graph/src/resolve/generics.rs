//! Type parameters: putting values in for them, and finding those values from a call's arguments.

use quorum_syntax::pack::Overloads;
use quorum_syntax::{Expr, ExprId, List};
use smallvec::SmallVec;

use super::Session;
use super::value::{At, Env, ShapeRef, Value, Values};
use crate::FileId;

const MAX_ENV: usize = 16;
/// Types with more members than this are not compared member by member.
const MAX_COMPARED_MEMBERS: usize = 8;

pub(super) type Bindings<'a> = SmallVec<[(At, Value<'a>); 4]>;

impl<'a> Session<'a> {
    /// The distinct type parameters in a list.
    pub(super) fn parameters_in(&mut self, file: FileId, list: List) -> SmallVec<[At; 4]> {
        let mut parameters = SmallVec::new();
        for value in self.values_of(At { file, expr: ExprId::UNKNOWN }, list) {
            match value {
                Value::Parameter(at) if !parameters.contains(&at) => parameters.push(at),
                _ => {}
            }
        }
        parameters
    }

    /// Gives the parameters that are still unbound their defaults, or else their bounds.
    pub(super) fn complete(&mut self, file: FileId, parameters: List, bindings: &mut Bindings<'a>) {
        for parameter in self.parameters_in(file, parameters) {
            if let Expr::TypeParameter { bound, default } = self.facts(parameter.file).expr(parameter.expr)
                && !bindings.iter().any(|(bound, value)| *bound == parameter && value.is_known())
            {
                let fallback = self.value(parameter.to(if default == ExprId::UNKNOWN { bound } else { default }));
                let fallback = self.substitute(fallback, self.keep(bindings));
                match bindings.iter_mut().find(|(bound, _)| *bound == parameter) {
                    Some((_, vague)) if fallback.is_known() => *vague = fallback,
                    Some(_) => {}
                    None => bindings.push((parameter, fallback)),
                }
            }
        }
    }

    /// A value of the type `target<arguments>`.
    pub(super) fn instantiate(&mut self, target: Value<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        let bind = |session: &mut Self, file, parameters| {
            let mut bindings: Bindings =
                session.parameters_in(file, parameters).into_iter().zip(arguments.iter().copied()).collect();
            session.complete(file, parameters, &mut bindings);
            session.keep(&bindings)
        };
        match target {
            // An alias of a type that has its arguments already.
            Value::Class(&instance @ Value::Instance(_, [_, ..]))
                if arguments.is_empty() && self.semantics.overloads == Overloads::ByArguments =>
            {
                instance
            }
            Value::Class(&Value::Instance(shape, _)) => {
                let parameters = self.facts(shape.file).shape(shape.id).type_parameters;
                Value::Instance(shape, bind(self, shape.file, parameters))
            }
            Value::Class(&instance) => instance,
            Value::Module(module) if let Some(whole) = self.whole_module(module) => {
                let whole = self.value(whole);
                self.bounded(|session| session.instantiate(whole, arguments)).unwrap_or(Value::Unknown)
            }
            Value::Alias(at) => {
                let Expr::Alias { parameters, body } = self.facts(at.file).expr(at.expr) else { return Value::Unknown };
                let body = self.value(at.to(body));
                let env = bind(self, at.file, parameters);
                self.substitute(body, env)
            }
            Value::Union(all) | Value::Tuple(all) => self.each(all, |session, one| session.instantiate(one, arguments)),
            Value::Intersection(parts) => {
                let parts: Values = parts.iter().map(|&part| self.instantiate(part, arguments)).collect();
                self.intersection(&parts)
            }
            Value::Parameter(_) | Value::Outside(_) | Value::Opaque | Value::Nothing => target,
            // What `new` gives, for a JavaScript constructor function.
            _ => self.own_member(target, quorum_syntax::Name::of("prototype")).unwrap_or(Value::Unknown),
        }
    }

    /// Whether substitution could change the value. Functions and literals may use any parameter around them.
    pub(super) fn may_hold_parameters(&mut self, value: Value<'a>) -> bool {
        let found = self.bounded(|session| match value {
            Value::Parameter(_) | Value::Pending(..) | Value::Function(..) | Value::Overloads(_) => true,
            Value::Instance(shape, env) => {
                session.is_literal(shape) || env.iter().any(|&(_, bound)| session.may_hold_parameters(bound))
            }
            Value::Class(&instance) => session.may_hold_parameters(instance),
            Value::Tuple(all) | Value::Union(all) | Value::Intersection(all) => {
                all.iter().any(|&one| session.may_hold_parameters(one))
            }
            _ => false,
        });
        found.unwrap_or(false)
    }

    fn is_literal(&mut self, shape: ShapeRef) -> bool {
        self.facts(shape.file).shape(shape.id).def.is_none()
    }

    pub(super) fn substitute(&mut self, value: Value<'a>, env: Env<'a>) -> Value<'a> {
        match value {
            _ if env.is_empty() => value,
            Value::Parameter(at) => {
                env.iter().find(|(parameter, _)| *parameter == at).map_or(value, |(_, bound)| *bound)
            }
            Value::Instance(shape, own) => {
                let captures = self.is_literal(shape);
                Value::Instance(shape, self.compose(own, env, captures))
            }
            Value::Pending(at, own) => {
                let env = self.compose(own, env, true);
                self.bounded(|session| session.operate(at, env)).unwrap_or(Value::Unknown)
            }
            Value::Function(file, id, own) => Value::Function(file, id, self.compose(own, env, true)),
            Value::Class(&instance) => {
                let instance = self.substitute(instance, env);
                self.class_of(instance)
            }
            Value::Overloads(all) | Value::Tuple(all) | Value::Union(all) | Value::Intersection(all) => {
                let all =
                    self.bounded(|session| all.iter().map(|&one| session.substitute(one, env)).collect::<Values>());
                match (value, all) {
                    (_, None) => Value::Unknown,
                    (Value::Overloads(_), Some(all)) => Value::Overloads(self.keep(&all)),
                    (Value::Tuple(_), Some(all)) => Value::Tuple(self.keep(&all)),
                    (Value::Union(_), Some(all)) => self.union(&all),
                    (_, Some(all)) => self.intersection(&all),
                }
            }
            _ => value,
        }
    }

    /// `own` with `outer` put into it. What `captures` has its parts looked at later, and so needs `outer` too.
    fn compose(&mut self, own: Env<'a>, outer: Env<'a>, captures: bool) -> Env<'a> {
        if own.is_empty() {
            return if captures { outer } else { own };
        }
        let composed = self.bounded(|session| {
            let mut env: Bindings =
                own.iter().map(|&(parameter, value)| (parameter, session.substitute(value, outer))).collect();
            let is_new = |(parameter, _): &&(At, Value)| captures && !own.iter().any(|(known, _)| known == parameter);
            env.extend(outer.iter().filter(is_new).take(MAX_ENV.saturating_sub(own.len())).copied());
            session.keep(&env)
        });
        composed.unwrap_or(&[])
    }

    /// Binds the parameters in `declared` to the parts of `argument` that stand in their places.
    pub(super) fn unify(&mut self, declared: Value<'a>, argument: Value<'a>, bindings: &mut Bindings<'a>) {
        self.unify_within(declared, argument, bindings, 5);
    }

    fn unify_within(&mut self, declared: Value<'a>, argument: Value<'a>, bindings: &mut Bindings<'a>, levels: u8) {
        let Some(levels) = levels.checked_sub(1) else { return };
        self.bounded(|session| match (declared, argument) {
            (Value::Parameter(at), _) if matches!(session.facts(at.file).expr(at.expr), Expr::TypeParameter { .. }) => {
                match bindings.iter_mut().find(|(parameter, _)| *parameter == at) {
                    Some((_, earlier)) if !earlier.is_known() => *earlier = argument,
                    Some(_) => {}
                    None => bindings.push((at, argument)),
                }
            }
            (Value::Union(all), _) => {
                // `Promise<T> | T` takes T from inside a promise, and else as it is.
                let (bare, wrapped): (Values, Values) =
                    all.iter().copied().partition(|one| matches!(one, Value::Parameter(_)));
                let before = bindings.len();
                for one in wrapped {
                    session.unify_within(one, argument, bindings, levels + 1);
                }
                if let (Some(&bare), true) = (bare.first(), bindings.len() == before) {
                    session.unify_within(bare, argument, bindings, levels + 1);
                }
            }
            (Value::Intersection(parts), _) => {
                for &part in parts {
                    session.unify_within(part, argument, bindings, levels);
                }
            }
            (_, Value::Union(all)) => {
                for &one in all {
                    session.unify_within(declared, one, bindings, levels);
                }
            }
            (Value::Class(&declared), Value::Class(&argument)) => {
                session.unify_within(declared, argument, bindings, levels)
            }
            (Value::Tuple(declared), Value::Tuple(arguments)) => {
                for (&one, &argument) in declared.iter().zip(arguments) {
                    session.unify_within(one, argument, bindings, levels);
                }
            }
            // A lambda stands for an interface's one method.
            (Value::Instance(..), Value::Function(..) | Value::Overloads(_) | Value::Class(_))
                if session.semantics.has_overloads() =>
            {
                let method = session.member(declared, quorum_syntax::Name::CALL, quorum_syntax::Space::Value);
                let method = if let Value::Overloads(&[first, ..]) = method { first } else { method };
                session.unify_within(method, argument, bindings, levels);
            }
            (Value::Instance(shape, env), _) => match session.upcast(argument, shape) {
                Some(actual) => {
                    for &(parameter, inner) in env {
                        let actual = actual.iter().find(|(known, _)| *known == parameter);
                        if let Some(&(_, actual)) = actual {
                            session.unify_within(inner, actual, bindings, levels);
                        }
                    }
                }
                None => session.unify_members(shape, declared, argument, bindings, levels),
            },
            (Value::Function(..), _) => {
                let Some(&wanted) = session.signatures(declared, false).first() else { return };
                let wanted = session.in_signature(wanted, wanted.function.returns);
                if session.may_hold_parameters(wanted) {
                    let actual = match session.signatures(argument, false).first() {
                        Some(&given) if session.semantics.has_overloads() && !matches!(argument, Value::Class(_)) => {
                            session.in_signature(given, given.function.returns)
                        }
                        _ => session.result_of(argument),
                    };
                    session.unify_within(wanted, actual, bindings, levels);
                }
            }
            _ => {}
        });
    }

    /// A value may fit a protocol or an interface by its members, and not by descent.
    fn unify_members(
        &mut self,
        shape: ShapeRef,
        declared: Value<'a>,
        argument: Value<'a>,
        bindings: &mut Bindings<'a>,
        levels: u8,
    ) {
        let members = self.facts(shape.file).members(shape.id);
        let is_compared = match self.semantics.has_overloads() {
            // Types are nominal there, but for the literal that `Iterator<Item = T>` is made with.
            true => self.is_literal(shape),
            false => matches!(argument, Value::Instance(..) | Value::Class(_)) && shape.file != self.prelude,
        };
        if !is_compared || members.len() > MAX_COMPARED_MEMBERS {
            return;
        }
        for member in members {
            let Some(actual) = self.own_member(argument, member.name) else { continue };
            let wanted = self.member(declared, member.name, member.space);
            self.unify_within(wanted, actual, bindings, levels.min(2));
        }
    }
}

//! Calls: which signature one picks, what it gives, and what it expects of its arguments.

use quorum_syntax::pack::{Extensions, Typing};
use quorum_syntax::{Expr, ExprId, Function, List, Name, Parameter, Space};
use smallvec::SmallVec;

use super::Session;
use super::evaluate::vague_result;
use super::generics::Bindings;
use super::value::{At, Env, Value, Values};
use crate::FileId;

/// A call as it is written.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) at: At,
    pub(super) arguments: &'a [ExprId],
    pub(super) types: List,
    constructs: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Signature<'a> {
    pub(super) file: FileId,
    pub(super) function: &'a Function,
    pub(super) parameters: &'a [Parameter],
    pub(super) env: Env<'a>,
}

pub(super) type Signatures<'a> = SmallVec<[Signature<'a>; 2]>;

impl<'a> Session<'a> {
    /// The site of a call, and what it calls.
    pub(super) fn site(&mut self, at: At) -> Option<(Site<'a>, Value<'a>)> {
        let facts = self.facts(at.file);
        let expr = facts.expr(at.expr);
        let (Expr::Call { callee, arguments, types } | Expr::New { callee, arguments, types }) = expr else {
            return None;
        };
        let site = Site { at, arguments: facts.list(arguments), types, constructs: matches!(expr, Expr::New { .. }) };
        let implementation = self.implementation_called(at.to(callee), site);
        Some((site, implementation.unwrap_or_else(|| self.value(at.to(callee)))))
    }

    pub(super) fn call(&mut self, at: At) -> Value<'a> {
        let Some((site, callee)) = self.site(at) else { return Value::Unknown };
        match self.bound_function(at) {
            Some(function) => self.value(function),
            None => self.each(callee.alternatives(), |session, callee| session.apply(callee, site)),
        }
    }

    /// The `f` of `f.bind(…)`.
    pub(super) fn bound_function(&mut self, call: At) -> Option<At> {
        let Expr::Call { callee, .. } = self.facts(call.file).expr(call.expr) else { return None };
        self.function_behind(call.to(callee), &[Name::of("bind")])
    }

    /// The function whose built-in method of one of these names the expression is.
    pub(super) fn function_behind(&mut self, at: At, methods: &[Name]) -> Option<At> {
        let Expr::Member { object, name, .. } = self.facts(at.file).expr(at.expr) else { return None };
        (methods.contains(&name)
            && self.semantics.type_space == Space::Value
            && matches!(self.value(at.to(object)), Value::Function(..) | Value::Overloads(_)))
        .then(|| at.to(object))
    }

    /// What a call with no arguments gives.
    pub(super) fn result_of(&mut self, callee: Value<'a>) -> Value<'a> {
        let at = At { file: self.prelude, expr: ExprId::UNKNOWN };
        let site = Site { at, arguments: &[], types: List::default(), constructs: false };
        self.each(callee.alternatives(), |session, callee| session.apply(callee, site))
    }

    fn apply(&mut self, callee: Value<'a>, site: Site<'a>) -> Value<'a> {
        match callee {
            Value::Outside(_) if site.constructs => return callee,
            Value::Class(&instance) if self.own_static(callee, Name::CONSTRUCT).is_none() => {
                return self.construct(instance, site);
            }
            Value::Module(module) if let Some(whole) = self.whole_module(module) => {
                let whole = self.value(whole);
                return self.bounded(|session| session.apply(whole, site)).unwrap_or(Value::Unknown);
            }
            Value::Alias(_) => return self.instantiate(callee, &[]),
            Value::Outside(name) if name != super::value::UNNAMED => return callee,
            Value::Intersection(parts) => {
                // A class with a namespace or assigned members merged into it.
                if let Some(&class) = parts.iter().find(|part| matches!(part, Value::Class(_))) {
                    return self.apply(class, site);
                }
            }
            _ => {}
        }
        let Some(signature) = self.choose(callee, site) else {
            return self.looked_up(callee, site).unwrap_or_else(|| self.result_from_outside(callee, site));
        };
        if let Some(all) = self.awaited_together(signature, site) {
            return all;
        }
        let result = self.in_signature(signature, signature.function.returns);
        if !self.is_generic(signature) || !self.may_hold_parameters(result) {
            return result;
        }
        let bindings = self.infer(signature, signature.function.type_parameters, signature.file, site, None);
        self.substitute(result, self.keep(&bindings))
    }

    /// Outside Go code can give one of our types only as a type argument, and so only if it was handed one.
    fn result_from_outside(&mut self, callee: Value<'a>, site: Site<'a>) -> Value<'a> {
        let is_plain = self.semantics.typing == Typing::MethodSets
            && matches!(callee, Value::Outside(_))
            && self.facts(site.at.file).list(site.types).is_empty()
            && site
                .arguments
                .iter()
                .all(|&it| matches!(self.value(site.at.to(it)), Value::Outside(_) | Value::Nothing));
        if is_plain { Value::OUTSIDE } else { vague_result(callee) }
    }

    /// `Promise.all([a, b])` and `gather(a, b)` keep each result in its place, which no signature of a prelude can say.
    fn awaited_together(&mut self, signature: Signature<'a>, site: Site<'a>) -> Option<Value<'a>> {
        let def =
            signature.function.def.filter(|_| signature.file == self.prelude && !self.semantics.has_overloads())?;
        let (wrapper, promises): (_, Values) = match (&*self.facts(self.prelude).definition(def).name, site.arguments) {
            ("all", &[list]) => match self.value(site.at.to(list)) {
                Value::Tuple(promises) => ("Promise", promises.into()),
                _ => return None,
            },
            ("gather", all @ [_, _, ..]) => ("Awaitable", all.iter().map(|&one| self.value(site.at.to(one))).collect()),
            _ => return None,
        };
        let results: Values = promises.iter().map(|promise| self.each(promise.alternatives(), Self::awaited)).collect();
        let wrapper = self.builtin(Name::of(wrapper), Space::Value);
        let wrapper = self.contents(&[wrapper]);
        Some(self.instantiate(wrapper, &[Value::Tuple(self.keep(&results))]))
    }

    /// Outside code that is handed one of our classes, as in `container.get(Mailer)`, nearly always gives an instance.
    fn looked_up(&mut self, callee: Value<'a>, site: Site<'a>) -> Option<Value<'a>> {
        let &first = site.arguments.first().filter(|_| matches!(callee, Value::Outside(_) | Value::Opaque))?;
        let is_name = !self.semantics.has_blocks()
            && matches!(self.facts(site.at.file).expr(first), Expr::Same(_) | Expr::Class(_) | Expr::Imported { .. });
        let Value::Class(&instance @ Value::Instance(shape, _)) = is_name.then(|| self.value(site.at.to(first)))?
        else {
            return None;
        };
        self.effort.inferred = true;
        (shape.file != self.prelude).then(|| self.intersection(&[instance, Value::OUTSIDE]))
    }

    fn own_static(&mut self, class: Value<'a>, name: Name) -> Option<Value<'a>> {
        let Value::Class(&Value::Instance(shape, _)) = class else { return None };
        let member = self.facts(shape.file).member(shape.id, name, Space::Static)?;
        Some(self.value(At { file: shape.file, expr: member.value }))
    }

    fn construct(&mut self, instance: Value<'a>, site: Site<'a>) -> Value<'a> {
        let Value::Instance(shape, []) = instance else { return instance };
        let parameters = self.facts(shape.file).shape(shape.id).type_parameters;
        if self.facts(shape.file).list(parameters).is_empty() {
            return instance;
        }
        let bindings = match self.choose(self.class_of(instance), site) {
            Some(constructor) => self.infer(constructor, parameters, shape.file, site, None),
            None => self.explicit(parameters, shape.file, site),
        };
        let own = self.parameters_in(shape.file, parameters);
        let bound = |parameter: &At| {
            bindings.iter().find(|(bound, _)| bound == parameter).map_or(Value::Unknown, |(_, value)| *value)
        };
        self.instantiate(self.class_of(instance), &own.iter().map(bound).collect::<Values>())
    }

    /// Python's older type variables, and those of an `impl`, are not listed on the function that uses them.
    fn is_generic(&mut self, signature: Signature<'a>) -> bool {
        self.semantics.has_unlisted_parameters
            || !self.facts(signature.file).list(signature.function.type_parameters).is_empty()
    }

    pub(super) fn in_signature(&mut self, signature: Signature<'a>, expr: ExprId) -> Value<'a> {
        let declared = self.value(At { file: signature.file, expr });
        self.substitute(declared, signature.env)
    }

    pub(super) fn signatures(&mut self, callee: Value<'a>, constructs: bool) -> Signatures<'a> {
        let found = self.bounded(|session| {
            let inner = match callee {
                Value::Function(file, id, env) => {
                    let facts = session.facts(file);
                    let function = facts.function(id);
                    return [Signature { file, function, parameters: facts.parameters(function), env }]
                        .into_iter()
                        .collect();
                }
                Value::Overloads(all) | Value::Union(all) => {
                    return all.iter().flat_map(|&one| session.signatures(one, constructs)).collect();
                }
                Value::Intersection(parts) => {
                    match session.own_member(callee, Name::CONSTRUCT).filter(|_| constructs) {
                        Some(constructor) => constructor,
                        None => return parts.iter().flat_map(|&part| session.signatures(part, constructs)).collect(),
                    }
                }
                Value::Class(&instance) => match session.own_static(callee, Name::CONSTRUCT) {
                    Some(constructor) => constructor,
                    None => session.member(instance, session.semantics.constructor, Space::Value),
                },
                Value::Instance(..) => {
                    let constructor = constructs.then(|| session.own_member(callee, Name::CONSTRUCT)).flatten();
                    constructor.unwrap_or_else(|| session.member(callee, Name::CALL, Space::Value))
                }
                Value::Parameter(_) | Value::Pending(..) => session.at_least(callee),
                Value::Module(module) => {
                    session.whole_module(module).map_or(Value::Unknown, |whole| session.value(whole))
                }
                _ => return Signatures::new(),
            };
            session.signatures(inner, constructs)
        });
        found.unwrap_or_default()
    }

    /// The first overload that the arguments fit, else the first that takes as many, else the last.
    fn choose(&mut self, callee: Value<'a>, site: Site<'a>) -> Option<Signature<'a>> {
        let signatures = self.signatures(callee, site.constructs);
        if self.semantics.has_overloads() {
            return self.best_overloads(signatures, site).first().copied();
        }
        if signatures.len() < 2 {
            return signatures.first().copied();
        }
        let count = site.arguments.len();
        let takes_as_many = |signature: &&Signature| {
            let required = signature.parameters.iter().filter(|parameter| !parameter.optional).count();
            required <= count
                && (count <= signature.parameters.len() || signature.parameters.iter().any(|parameter| parameter.rest))
        };
        let candidates: Signatures = signatures.iter().filter(takes_as_many).copied().collect();
        if candidates.len() > 1 {
            self.effort.inferred = true;
            if let Some(&fitting) = candidates.iter().find(|&&signature| self.fits(signature, site)) {
                return Some(fitting);
            }
        }
        candidates.first().or(signatures.last()).copied()
    }

    fn fits(&mut self, signature: Signature<'a>, site: Site<'a>) -> bool {
        (0..site.arguments.len()).all(|position| {
            let Some(declared) = self.declared_for(signature, site, position) else { return false };
            let argument = self.value(site.at.to(site.arguments[position]));
            declared
                .alternatives()
                .iter()
                .any(|&declared| argument.alternatives().iter().any(|&argument| self.accepts(declared, argument)))
        })
    }

    /// False only where the two plainly differ.
    fn accepts(&mut self, declared: Value<'a>, argument: Value<'a>) -> bool {
        match (declared, argument) {
            (Value::Nothing, _) => !argument.is_known(),
            (Value::Parameter(at), Value::Function(..) | Value::Instance(..) | Value::Outside(_)) => {
                let bound = self.bound(at);
                matches!(bound, Value::Parameter(_) | Value::Union(_)) || self.accepts(bound, argument)
            }
            (Value::Function(..), Value::Instance(..)) | (Value::Instance(..), Value::Function(..)) => {
                !self.signatures(declared, false).is_empty() && !self.signatures(argument, false).is_empty()
            }
            (Value::Function(..), Value::Outside(_) | Value::Tuple(_))
            | (Value::Outside(_) | Value::Tuple(_), Value::Function(..)) => false,
            (Value::Instance(wanted, _), Value::Instance(..) | Value::Outside(_)) => {
                let facts = self.facts(wanted.file);
                let is_class = facts
                    .shape(wanted.id)
                    .def
                    .is_some_and(|def| facts.definition(def).kind == quorum_syntax::Kind::Class);
                !is_class || self.upcast(argument, wanted).is_some()
            }
            _ => true,
        }
    }

    /// The declared type of the parameter that an argument goes to.
    pub(super) fn declared_for(
        &mut self,
        signature: Signature<'a>,
        site: Site<'a>,
        position: usize,
    ) -> Option<Value<'a>> {
        let parameter = match site.arguments.get(position).map(|&argument| self.facts(site.at.file).expr(argument)) {
            Some(Expr::Keyword { name: Name::LAST, .. }) => signature.parameters.last(),
            Some(Expr::Keyword { name, .. }) => signature.parameters.iter().find(|parameter| parameter.name == name),
            _ => at_position(signature.parameters, position),
        };
        parameter.map(|parameter| self.in_signature(signature, parameter.declared))
    }

    fn explicit(&mut self, parameters: List, file: FileId, site: Site<'a>) -> Bindings<'a> {
        let facts = self.facts(site.at.file);
        let written = facts.list(site.types).iter().filter(|&&it| !matches!(facts.expr(it), Expr::Keyword { .. }));
        let types: Values = written.map(|&it| self.value(site.at.to(it))).collect();
        self.parameters_in(file, parameters).into_iter().zip(types).collect()
    }

    /// Binds type parameters from the arguments. For the sake of the argument at `asking`, it leaves out the
    /// functions from there on, whose own types wait for this answer, and uses the result that is expected instead.
    fn infer(
        &mut self,
        signature: Signature<'a>,
        parameters: List,
        file: FileId,
        site: Site<'a>,
        asking: Option<(usize, At)>,
    ) -> Bindings<'a> {
        let mut bindings = self.explicit(parameters, file, site);
        let (asking, result) = asking.unzip();
        if bindings.is_empty() {
            for position in (0..site.arguments.len()).filter(|&position| Some(position) != asking) {
                let Some(declared) = self.declared_for(signature, site, position) else { continue };
                let is_callback = declared.alternatives().iter().any(|one| matches!(one, Value::Function(..)))
                    || matches!(self.facts(site.at.file).expr(site.arguments[position]), Expr::Function(_) if self.semantics.has_overloads());
                if self.may_hold_parameters(declared)
                    && !(is_callback && asking.is_some_and(|asking| position > asking))
                {
                    let argument = self.value(site.at.to(site.arguments[position]));
                    self.unify(declared, argument, &mut bindings);
                }
            }
        }
        if let Some(result) = result.filter(|result| result.expr != ExprId::UNKNOWN) {
            let returns = self.in_signature(signature, signature.function.returns);
            let wanted = self.value(result);
            self.unify(returns, wanted, &mut bindings);
        }
        if self.semantics.extensions == Extensions::Blocks {
            self.fill_from_defaults(signature, &mut bindings);
        }
        self.complete(file, parameters, &mut bindings);
        bindings
    }

    /// A default may speak of the receiver, and then says what the `_` of `collect::<Vec<_>>()` is.
    fn fill_from_defaults(&mut self, signature: Signature<'a>, bindings: &mut Bindings<'a>) {
        for parameter in self.parameters_in(signature.file, signature.function.type_parameters) {
            if let Expr::TypeParameter { default, .. } = self.facts(parameter.file).expr(parameter.expr)
                && default != ExprId::UNKNOWN
            {
                let default = self.in_signature(signature, default);
                match bindings.iter_mut().find(|(bound, _)| *bound == parameter) {
                    Some((_, given)) => *given = self.filled(*given, default, 3),
                    None => bindings.push((parameter, default)),
                }
            }
        }
    }

    pub(super) fn expected(&mut self, call: At, position: usize, result: At) -> Value<'a> {
        let Some((site, callee)) = self.site(call) else { return Value::Unknown };
        let Some(signature) = self.choose(callee, site) else { return vague_result(callee) };
        let declared = self.declared_for(signature, site, position).unwrap_or(Value::Unknown);
        let (parameters, file) = match callee {
            Value::Class(&Value::Instance(shape, _)) => {
                (self.facts(shape.file).shape(shape.id).type_parameters, shape.file)
            }
            _ if self.is_generic(signature) => (signature.function.type_parameters, signature.file),
            _ => return declared,
        };
        if !self.may_hold_parameters(declared) {
            return declared;
        }
        // Whether the type arguments were inferred rarely matters to what is called on a callback's parameter.
        let outer_inferred = self.effort.inferred;
        let bindings = self.infer(signature, parameters, file, site, Some((position, result)));
        self.effort.inferred = outer_inferred;
        self.substitute(declared, self.keep(&bindings))
    }

    pub(super) fn parameter_of(&mut self, function: Value<'a>, position: usize) -> Value<'a> {
        let signatures = self.signatures(function, false);
        if position == Function::RECEIVER as usize {
            let receiver = signatures.first().map(|&it| {
                (it.function.receiver != ExprId::UNKNOWN).then(|| self.in_signature(it, it.function.receiver))
            });
            return receiver.map_or(vague_result(function), |receiver| receiver.unwrap_or(Value::Nothing));
        }
        let found =
            signatures.iter().find_map(|&signature| Some((signature, at_position(signature.parameters, position)?)));
        found.map_or(vague_result(function), |(signature, parameter)| self.in_signature(signature, parameter.declared))
    }

    pub(super) fn guard(&mut self, call: At) -> Value<'a> {
        let Some((site, callee)) = self.site(call) else { return Value::Unknown };
        self.choose(callee, site)
            .map_or(Value::Unknown, |signature| self.in_signature(signature, signature.function.guard))
    }
}

fn at_position(parameters: &[Parameter], position: usize) -> Option<&Parameter> {
    parameters.iter().take(position).find(|parameter| parameter.rest).or(parameters.get(position))
}

//! Turns each reference of a file into edges.

use quorum_syntax::pack::{Attributes, ModuleSystem, Overloads, Statics, Typing};
use quorum_syntax::{Expr, ExprId, ImportId, Kind, Name, Reference, Role, ShapeId, Space};

use super::calls::Signature;
use super::evaluate::Effort;
use super::members::Lookup;
use super::targets::{Target, Targets};
use super::value::{At, ShapeRef, Value};
use super::{Link, Resolution, Session, Symbol};
use crate::{Dispatch, EdgeKind, FileId, Provenance, Unresolved};
use quorum_syntax::layout::Linked;

/// A call of a value that may be any of more functions than this is a dispatch.
const MAX_SURE_CALLEES: usize = 4;
/// Of the overloads that fit a call equally well, so many are linked.
const MAX_RIVALS: usize = 8;

impl<'a> Session<'a> {
    pub(super) fn link_file(&mut self, file: FileId) -> Resolution {
        let facts = self.facts(file);
        let mut out = Resolution::default();
        for reference in &facts.references {
            self.effort = Effort::for_one_reference();
            let at = At { file, expr: reference.expr };
            match reference.role {
                Role::Call => self.link_call(reference, at, &mut out),
                Role::MayCall => self.link_unnamed_call(reference, at, &mut out),
                Role::Import | Role::Reexport | Role::ReexportAll => self.link_import(reference, at, &mut out),
                _ => self.link_use(reference, at, &mut out),
            }
            if self.semantics.attributes == Attributes::Hooked && matches!(reference.role, Role::Call | Role::Read) {
                self.link_attribute_hooks(reference, at, &mut out);
            }
        }
        for id in (1..facts.shapes.len() as u32).map(ShapeId) {
            self.link_overrides(ShapeRef { file, id }, &mut out);
            self.link_part(ShapeRef { file, id }, &mut out);
        }
        self.link_prototypes(&mut out);
        for (import, id) in facts.imports.iter().zip((0..).map(ImportId)) {
            match self.linked(file, id) {
                Linked::Module(_) if self.semantics.modules == ModuleSystem::Folders => {
                    self.link_package(file, id, &mut out)
                }
                Linked::Module(_) => {}
                linked => out.outside_imports.push((import.clone(), linked == Linked::Dangling)),
            }
        }
        if self.semantics.typing == Typing::Duck {
            self.add_untyped_uses(&mut out);
        }
        out.wires = self.link_wires(file);
        out.links.sort_unstable();
        out
    }

    pub(super) fn link(&self, reference: &Reference, to: Symbol, kind: EdgeKind) -> Link {
        let provenance = if self.effort.inferred { Provenance::Inferred } else { Provenance::Extracted };
        let Reference { owner: from, line: site, in_handler, is_deferred, .. } = *reference;
        Link {
            from,
            site,
            to,
            kind,
            provenance,
            in_handler,
            is_deferred: is_deferred && kind == EdgeKind::Imports,
            dispatch: Dispatch::Open,
        }
    }

    fn link_use(&mut self, reference: &Reference, at: At, out: &mut Resolution) {
        if let (Role::Write, Expr::Member { object, name, space }) = (reference.role, self.facts(at.file).expr(at.expr))
        {
            let object = self.value(at.to(object));
            let mut setters = Targets::new();
            let lookups = self.find(object, name.setter(), space);
            self.add_lookup_targets(&lookups, &mut setters);
            out.links.extend(setters.iter().map(|setter| self.link(reference, setter.symbol, EdgeKind::Calls)));
        }
        let targets = match (reference.role, self.facts(at.file).expr(at.expr)) {
            (Role::Conform, Expr::Type { target, .. }) => self.targets(at.to(target)),
            (Role::Conform, _) => Targets::new(),
            (Role::Inherit | Role::Extend | Role::Handle, _) => self.through_aliases(at).0,
            _ => self.targets(at),
        };
        for target in targets {
            let kind = match (reference.role, target.kind) {
                (Role::Read, Kind::Property) => EdgeKind::Calls,
                (Role::Read, Kind::Method)
                    if self.semantics.attributes == Attributes::Accessors
                        && matches!(self.facts(at.file).expr(at.expr), Expr::Member { space: Space::Field, .. }) =>
                {
                    EdgeKind::Calls
                }
                (Role::Inherit, _) => EdgeKind::Inherits,
                (Role::Extend, _) => EdgeKind::Extends,
                (Role::Handle, _) => EdgeKind::Handles,
                (Role::Inject, _) => EdgeKind::Injects,
                (Role::Override, _) => EdgeKind::Overrides,
                (Role::Conform, Kind::Interface | Kind::Type) => EdgeKind::Conforms,
                _ => EdgeKind::References,
            };
            let is_own = target.symbol == Symbol { file: at.file, def: reference.owner };
            if !is_own && target.kind != Kind::Namespace {
                out.links.push(self.link(reference, target.symbol, kind));
            }
        }
    }

    /// The targets once `const alias = original` is seen through, and the aliases on the way.
    pub(super) fn through_aliases(&mut self, at: At) -> (Targets, Targets) {
        let mut pending = self.targets(at);
        let mut ends = Targets::new();
        let mut aliases = Targets::new();
        while let Some(target) = pending.pop() {
            let holds = target.holds.filter(|_| target.kind.is_data() && aliases.len() < 8);
            let originals = holds.map(|value| self.targets(value)).unwrap_or_default();
            if originals.is_empty() { &mut ends } else { &mut aliases }.push(target);
            pending.extend(originals);
        }
        (ends, aliases)
    }

    pub(super) fn callee(&mut self, call: At) -> At {
        match self.facts(call.file).expr(call.expr) {
            Expr::Call { callee, .. } | Expr::New { callee, .. } => call.to(callee),
            _ => call,
        }
    }

    fn link_call(&mut self, reference: &Reference, written: At, out: &mut Resolution) {
        let site = self.site(written).filter(|_| self.semantics.has_overloads());
        let written = if site.is_some() { self.callee(written) } else { written };
        let at = self.function_behind(written, &[Name::of("call"), Name::of("apply")]).unwrap_or(written);
        let at = self.selected_member(at).unwrap_or(at);
        let (mut named, mut aliases) = self.through_aliases(at);
        if let Some((site, callee @ (Value::Function(..) | Value::Overloads(_)))) = site
            && named.iter().all(|target| target.kind.is_function())
        {
            named = self.overloads_called(callee, site);
            if named.is_empty() {
                return;
            }
            let rivals = self.rival_overloads(callee, site, &named);
            out.links.extend(rivals.iter().map(|rival| self.link(reference, rival.symbol, EdgeKind::Dispatches)));
        } else if self.semantics.overloads == Overloads::ByArguments && named.len() > 1 {
            named.truncate(1);
        }
        // An anonymous class implements an interface, and a variant is only data.
        let is_run = |target: &Target| match target.kind {
            // An alias before parentheses is a cast.
            Kind::Type => self.semantics.modules != ModuleSystem::Includes,
            Kind::Interface => !matches!(self.semantics.typing, Typing::Nominal | Typing::MethodSets),
            Kind::Field if self.semantics.statics == Statics::Paths => !matches!(site, Some((_, Value::Function(..)))),
            _ => true,
        };
        let (run, only_named): (Targets, Targets) = named.iter().copied().partition(is_run);
        if run.is_empty() && !only_named.is_empty() {
            return out.links.extend(only_named.iter().map(|it| self.link(reference, it.symbol, EdgeKind::References)));
        }
        // A field that was copied to a local variable is not what the call names.
        if !matches!(self.facts(at.file).expr(at.expr), Expr::Member { .. }) {
            named.retain(|target| target.kind != Kind::Field);
        }
        // In Go, such twins are for different builds.
        if self.semantics.modules != ModuleSystem::Folders {
            aliases.extend(self.split_off_twins(&mut named));
        }
        let dispatch = self.dispatch(at, &named);
        out.links.extend(aliases.iter().map(|alias| self.link(reference, alias.symbol, EdgeKind::References)));
        let calls = |session: &Self, targets: &[Target]| -> Vec<Link> {
            let link = |target: &Target| Link { dispatch, ..session.link(reference, target.symbol, EdgeKind::Calls) };
            targets.iter().map(link).collect()
        };
        out.links.extend(calls(self, &named));
        if !named.is_empty() && named.iter().all(|target| !target.kind.is_data() && target.kind != Kind::Property) {
            return;
        }

        // What is called is a value: see what it holds.
        let value = self.value(at);
        let mut held = Targets::new();
        self.add_callables(value, &mut held);
        held.retain(|target| named.iter().all(|known| known.symbol != target.symbol));
        self.effort.inferred |= !matches!(value, Value::Class(Value::Super(_)));
        for link in calls(self, &held) {
            let is_sure = held.len() <= MAX_SURE_CALLEES;
            out.links.push(if is_sure { link } else { Link { kind: EdgeKind::Dispatches, ..link } });
        }
        if held.is_empty() && named.is_empty() {
            out.unresolved.extend(self.why_unresolved(at, value).map(|why| (*reference, why)));
        } else if held.is_empty()
            && named.iter().all(|target| target.kind == Kind::Field)
            && !matches!(value, Value::Outside(_))
        {
            out.unresolved.push((*reference, Unresolved::Value));
        }
    }

    /// The `state.reset` of `useStore((state) => state.reset)`, if both give a function.
    fn selected_member(&mut self, at: At) -> Option<At> {
        let facts = self.facts(at.file);
        let inner = |&expr: &ExprId| match facts.expr(expr) {
            Expr::Same(inner) | Expr::Inferred(inner) => Some(inner),
            _ => None,
        };
        let plain = |expr| std::iter::successors(Some(expr), inner).take(8).last().unwrap_or(expr);
        let Expr::Call { callee, arguments, .. } = facts.expr(plain(at.expr)) else { return None };
        let ([selector], Typing::Structural) = (facts.list(arguments), self.semantics.typing) else { return None };
        let Expr::Function(selector) = facts.expr(plain(*selector)) else { return None };
        let member = at.to(plain(facts.function(selector).returns));
        let is_member = |expr| matches!(facts.expr(expr), Expr::Member { .. });
        let is_selection = is_member(member.expr) && !is_member(plain(callee));
        (is_selection && [at, member].iter().all(|&it| matches!(self.value(it), Value::Function(..)))).then_some(member)
    }

    /// A conversion of a value to its own type runs nothing.
    fn link_unnamed_call(&mut self, reference: &Reference, call: At, out: &mut Resolution) {
        let Some((site, callee @ (Value::Function(..) | Value::Overloads(_)))) = self.site(call) else { return };
        let given = self.value(call.to(site.arguments[0]));
        let result = self.value(call);
        if !matches!((given, result), (Value::Instance(given, _), Value::Instance(result, _)) if given == result) {
            let targets = self.overloads_called(callee, site);
            self.effort.inferred = true;
            out.links.extend(targets.iter().map(|target| self.link(reference, target.symbol, EdgeKind::Dispatches)));
        }
    }

    /// The definitions that a call's arguments pick.
    pub(super) fn overloads_called(&mut self, callee: Value<'a>, site: super::calls::Site<'a>) -> Targets {
        let signatures = self.signatures(callee, false);
        let best = self.best_overloads(signatures, site);
        let mut targets = Targets::new();
        let Some(&first) = best.first() else { return targets };
        let inferred = self.effort.inferred;
        let is_sure = best[1..].iter().all(|&other| self.take_the_same(first, other));
        self.effort.inferred = inferred || !is_sure;
        // The first overrides the others, unless they are for other configurations.
        let is_alternative = |other: &&Signature| match (self.semantics.overloads, self.semantics.modules) {
            (Overloads::ByArguments, ModuleSystem::Includes) => {
                is_sure
                    && [first, **other].iter().all(|it| {
                        it.function.def.is_some_and(|def| self.facts(it.file).definition(def).kind == Kind::Function)
                    })
            }
            (overloads, _) => overloads != Overloads::ByArguments,
        };
        let others: Vec<&Signature> = best[1..].iter().filter(is_alternative).collect();
        for signature in std::iter::once(&first).chain(others) {
            self.add_function(*signature, &mut targets);
        }
        targets
    }

    /// Where the arguments' types are not known well enough, the call may run another overload than the one picked.
    fn rival_overloads(&mut self, callee: Value<'a>, site: super::calls::Site<'a>, picked: &Targets) -> Targets {
        let mut rivals = Targets::new();
        if self.effort.inferred && self.semantics.overloads == Overloads::ByArguments {
            let signatures = self.signatures(callee, false);
            let best = self.best_overloads(signatures, site);
            for &other in best.iter().skip(1).take(MAX_RIVALS) {
                if !self.take_the_same(best[0], other) {
                    self.add_function(other, &mut rivals);
                }
            }
            rivals.retain(|rival| picked.iter().all(|it| it.symbol != rival.symbol));
        }
        rivals
    }

    /// A call on a union of interfaces names the same signature in each. It is a call of the one that is not optional.
    fn split_off_twins(&mut self, targets: &mut Targets) -> Targets {
        let mut signature = |target: &Target| {
            let facts = self.facts(target.symbol.file);
            let definition = facts.definition(target.symbol.def?);
            matches!(facts.definition(definition.parent?).kind, Kind::Interface | Kind::Type)
                .then_some(definition.optional)
        };
        let Some(optional) =
            targets.iter().map(&mut signature).collect::<Option<Vec<bool>>>().filter(|all| all.len() > 1)
        else {
            return Targets::new();
        };
        targets.swap(0, optional.iter().position(|optional| !optional).unwrap_or(0));
        targets.drain(1..).collect()
    }

    fn dispatch(&mut self, callee: At, targets: &[Target]) -> Dispatch<Symbol> {
        let (Expr::Member { object, .. }, [target]) = (self.facts(callee.file).expr(callee.expr), targets) else {
            return Dispatch::Open;
        };
        let receiver = self.value(callee.to(object));
        match self.at_least(receiver) {
            Value::Super(_) => Dispatch::Never,
            // `Base.method(self)` names the very method.
            Value::Class(Value::Instance(..))
                if self.semantics.statics != Statics::Paths
                    && matches!(self.targets(callee.to(object))[..], [Target { kind: Kind::Class, .. }]) =>
            {
                Dispatch::Never
            }
            Value::Instance(shape, _) if shape.file != self.prelude => {
                let receiver = Symbol { file: shape.file, def: self.facts(shape.file).shape(shape.id).def };
                let holder = target.symbol.def.and_then(|def| self.facts(target.symbol.file).definition(def).parent);
                let inherits = receiver.def.is_some() && receiver != Symbol { def: holder, ..target.symbol };
                if inherits { Dispatch::Within(receiver) } else { Dispatch::Open }
            }
            _ => Dispatch::Open,
        }
    }

    /// None if the call is known to leave the repository.
    fn why_unresolved(&mut self, callee: At, value: Value<'a>) -> Option<Unresolved> {
        match self.facts(callee.file).expr(callee.expr) {
            _ if self.semantics.is_outline() => Some(Unresolved::Global),
            Expr::Free { .. } => {
                // Scripts without imports or exports share one global scope.
                let facts = self.facts(callee.file);
                let is_script = self.semantics.modules == ModuleSystem::Exports
                    && facts.imports.is_empty()
                    && facts.members(ShapeId::MODULE).is_empty();
                is_script.then_some(Unresolved::Global)
            }
            Expr::Scoped { .. } => None,
            Expr::Member { .. } => {
                let lookups = self.lookups(callee);
                let why = |lookup: &Lookup| match *lookup {
                    Lookup::Value(Value::Unknown | Value::Nothing) => Some(Unresolved::Receiver),
                    Lookup::Value(Value::Opaque) => Some(Unresolved::OutsideResult),
                    Lookup::Value(_) => None,
                    Lookup::Missing => Some(Unresolved::Missing),
                    Lookup::Member(at, _) => {
                        (at.file != self.prelude && !matches!(value, Value::Outside(_))).then_some(Unresolved::Value)
                    }
                };
                lookups.iter().map(why).collect::<Option<Vec<_>>>()?.first().copied()
            }
            _ => match value {
                Value::Outside(_) => None,
                Value::Function(file, ..) | Value::Class(&Value::Instance(ShapeRef { file, .. }, _))
                    if file == self.prelude =>
                {
                    None
                }
                Value::Class(Value::Super(_)) => None,
                _ => Some(Unresolved::Value),
            },
        }
    }
}

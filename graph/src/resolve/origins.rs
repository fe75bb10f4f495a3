//! Where a value comes from: which packages made it, and which of our types it has to do with.
//!
//! The resolver's values forget both once they pass through outside code, so this follows the expressions instead.

use quorum_syntax::pack::ModuleSystem;
use quorum_syntax::{Expr, ExprId, Guard, ImportId, List, Name, ShapeId, Trust};
use smallvec::SmallVec;

use super::members::Lookup;
use super::value::{At, ShapeRef, Value};
use super::{Session, Symbol};
use crate::FileId;
use quorum_syntax::layout::Linked;

/// So many expressions are looked at for one value.
const MAX_STEPS: usize = 96;
const MAX_TYPES: usize = 4;
const MAX_ITEMS: usize = 3;

#[derive(Default)]
pub(super) struct Origin<'a> {
    /// The specifiers of outside modules.
    packages: SmallVec<[&'a str; 4]>,
    /// The names of Rust's crates, and of the prelude's types.
    names: SmallVec<[Name; 2]>,
    /// Our own classes and top-level variables on the way, the nearest first.
    pub(super) types: SmallVec<[Symbol; 4]>,
    seen: Vec<At>,
    /// Whether the way has passed a member of unknown type, so that types further on say nothing of the value.
    has_lost_type: bool,
}

impl Origin<'_> {
    fn is_from(&self, package: &str) -> bool {
        let is_inside = |specifier: &&str| {
            specifier.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.', '\\']))
        };
        self.packages.iter().any(is_inside) || self.names.contains(&Name::of(package))
    }

    fn add_type(&mut self, symbol: Symbol) {
        if symbol.def.is_some() && !self.has_lost_type && self.types.len() < MAX_TYPES && !self.types.contains(&symbol)
        {
            self.types.push(symbol);
        }
    }
}

impl<'a> Session<'a> {
    pub(super) fn passes(&mut self, guard: &Guard) -> bool {
        let callee = At { file: self.file, expr: guard.callee };
        let own = self.targets(callee).into_iter().find(|target| target.kind.is_function());
        let mut origin = Origin::default();
        match (own, self.facts(self.file).expr(guard.callee)) {
            (Some(target), _) if guard.packages.iter().any(|it| names_module(it, self.path(target.symbol.file))) => {
                return true;
            }
            // What counts for a method of ours is what its class extends.
            (Some(_), Expr::Member { object, .. }) => self.follow(callee.to(object), &mut origin),
            (Some(_), _) => return false,
            (None, _) => self.follow(callee, &mut origin),
        }
        let is_own_class = |symbol: &Symbol| guard.packages.iter().any(|it| names_module(it, self.path(symbol.file)));
        match guard.trust {
            _ if guard.packages.iter().any(|package| origin.is_from(package)) => true,
            _ if own.is_none() && origin.types.iter().any(is_own_class) => true,
            Trust::None => false,
            Trust::UnlessOther => own.is_none() && origin.packages.is_empty(),
            Trust::UnlessOwn => own.is_none(),
        }
    }

    /// The types of ours that a value is, holds or was made from.
    pub(super) fn types_behind(&mut self, at: At) -> SmallVec<[Symbol; 4]> {
        let mut origin = Origin::default();
        let value = self.value(at);
        self.add_types_in(value, &mut origin, 3);
        self.follow(at, &mut origin);
        origin.types
    }

    fn add_types_in(&mut self, value: Value<'a>, origin: &mut Origin<'a>, depth: u8) {
        match self.at_least(value) {
            _ if depth == 0 => {}
            Value::Instance(shape, env) => {
                self.add_shape(shape, origin);
                for &(_, argument) in env {
                    self.add_types_in(argument, origin, depth - 1);
                }
            }
            Value::Class(&instance) => self.add_types_in(instance, origin, depth),
            Value::Union(all) => {
                for &one in all {
                    self.add_types_in(one, origin, depth - 1);
                }
            }
            _ => {}
        }
    }

    fn add_shape(&mut self, shape: ShapeRef, origin: &mut Origin<'a>) {
        if shape.file != self.prelude {
            origin.add_type(Symbol { file: shape.file, def: self.facts(shape.file).shape(shape.id).def });
        }
    }

    fn follow(&mut self, at: At, origin: &mut Origin<'a>) {
        if at.expr <= ExprId::PRIMITIVE
            || at.file == self.prelude
            || origin.seen.len() == MAX_STEPS
            || origin.seen.contains(&at)
        {
            return;
        }
        origin.seen.push(at);
        let facts = self.facts(at.file);
        match facts.expr(at.expr) {
            Expr::Named { def, value } => {
                if facts.definition(def).kind == quorum_syntax::Kind::Variable {
                    origin.add_type(Symbol { file: at.file, def: Some(def) });
                }
                self.follow(at.to(value), origin);
            }
            Expr::Same(inner)
            | Expr::Inferred(inner)
            | Expr::Await(inner)
            | Expr::Pointee(inner)
            | Expr::Descriptor(inner)
            | Expr::ClassOf(inner)
            | Expr::Element(inner)
            | Expr::Ours(inner)
            | Expr::Keyword { value: inner, .. }
            | Expr::Index { object: inner, .. }
            | Expr::Narrowed { value: inner, .. }
            | Expr::Refined { value: inner, .. }
            | Expr::TypeParameter { bound: inner, .. }
            | Expr::Alias { body: inner, .. }
            | Expr::ParameterOf { function: inner, .. }
            | Expr::Expected { call: inner, .. } => self.follow(at.to(inner), origin),
            Expr::Either(first, second) => {
                for it in [first, second] {
                    self.follow(at.to(it), origin);
                }
            }
            Expr::Union(all) | Expr::Intersection(all) | Expr::Overloads(all) => self.follow_each(at, all, origin),
            Expr::Type { target, arguments } => {
                self.follow(at.to(target), origin);
                self.add_named_types(at, arguments, origin);
            }
            Expr::Call { callee, arguments, types } | Expr::New { callee, arguments, types } => {
                self.follow_callee(at.to(callee), origin);
                self.add_named_types(at, types, origin);
                // `session.query(Order)` gives orders.
                if self.targets(at.to(callee)).iter().all(|target| !target.kind.is_function()) {
                    self.add_named_types(at, arguments, origin);
                }
            }
            Expr::Function(id) => self.follow(at.to(facts.function(id).returns), origin),
            Expr::Class(id) | Expr::This(id) | Expr::Super(id) | Expr::Object(id) if id != ShapeId::MODULE => {
                self.add_shape(ShapeRef { file: at.file, id }, origin);
                self.follow_each(at, facts.shape(id).bases, origin);
            }
            Expr::Module(import) => self.add_package(at.file, import, origin),
            Expr::Imported { import, .. } => {
                self.add_package(at.file, import, origin);
                self.follow_lookups(at, origin);
            }
            Expr::Member { object, .. } if !self.follow_lookups(at, origin) => {
                let object = at.to(object);
                let holder = self.value(object);
                let is_of_instance =
                    matches!(self.at_least(holder), Value::Instance(shape, _) if shape.file != self.prelude);
                let had_lost_type = origin.has_lost_type;
                origin.has_lost_type |= is_of_instance;
                self.follow(object, origin);
                origin.has_lost_type = had_lost_type;
            }
            Expr::Scoped { holders, name, .. } if !self.follow_lookups(at, origin) => {
                origin.names.extend(super::members::has_member(&self.lookups(at)).then_some(name));
                let is_module = |holder: &&ExprId| matches!(facts.expr(**holder), Expr::Module(_));
                for &holder in facts.list(holders).iter().filter(is_module).take(MAX_STEPS / 2) {
                    self.follow(at.to(holder), origin);
                }
            }
            Expr::Free { name, .. }
                if !self.follow_lookups(at, origin) && self.semantics.modules == ModuleSystem::Tree =>
            {
                origin.names.push(name)
            }
            Expr::Builtin(name) => origin.names.push(name),
            _ => {}
        }
    }

    /// An outside method gives something like its receiver, as in `orders.filter(…)`.
    fn follow_callee(&mut self, callee: At, origin: &mut Origin<'a>) {
        match self.facts(callee.file).expr(callee.expr) {
            Expr::Member { object, .. } if !self.follow_lookups(callee, origin) => {
                self.follow(callee.to(object), origin)
            }
            _ => self.follow(callee, origin),
        }
    }

    fn follow_each(&mut self, at: At, list: List, origin: &mut Origin<'a>) {
        for &item in self.facts(at.file).list(list).iter().take(MAX_ITEMS) {
            self.follow(at.to(item), origin);
        }
    }

    /// Returns whether the name leads to anything of ours.
    fn follow_lookups(&mut self, at: At, origin: &mut Origin<'a>) -> bool {
        let mut is_ours = false;
        for lookup in self.lookups(at) {
            if let Lookup::Member(member, _) = lookup
                && member.file != self.prelude
            {
                is_ours = true;
                self.follow(member, origin);
            }
        }
        is_ours
    }

    /// The classes among type arguments, or among arguments. Go passes an empty value for its type.
    fn add_named_types(&mut self, at: At, list: List, origin: &mut Origin<'a>) {
        for &item in self.facts(at.file).list(list).iter().take(MAX_ITEMS) {
            let is_type = matches!(self.facts(at.file).expr(item), Expr::Type { .. });
            match self.value(at.to(item)) {
                value @ Value::Class(_) => self.add_types_in(value, origin, 1),
                value if is_type => self.add_types_in(value, origin, 2),
                _ => {}
            }
        }
    }

    fn add_package(&mut self, file: FileId, import: ImportId, origin: &mut Origin<'a>) {
        if matches!(self.linked(file, import), Linked::Outside | Linked::Prelude) {
            origin.packages.push(&self.facts(file).imports[import.0 as usize].specifier);
        }
    }
}

/// Whether `shop.bus`, `shop/bus` or `bus` is a file, or a folder around it.
fn names_module(module: &str, path: &str) -> bool {
    let module = module.replace('.', "/");
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    format!("/{stem}/").contains(&format!("/{}/", module.trim_matches('/')))
}

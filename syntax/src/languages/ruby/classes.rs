//! Classes and modules, which any file may reopen, and constants.

use super::{Place, Ruby, arguments};
use crate::builder::Exprs;
use crate::tree::Node;
use crate::{Expr, ExprId, Kind, Name, Role, ShapeId, Space, words};

pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    node.field("name").filter(|_| node.kind() == "scope_resolution").unwrap_or(node)
}

/// What a route calls a controller by, whose acronyms may be in capitals: `api/v1/oauth` is `API::V1::OAuth`.
pub(super) fn folded(whole_name: &str) -> Name {
    Name::of(&whole_name.replace(['/', '_'], "").to_lowercase())
}

/// The constants that a class's body mixes in with one of these methods, the last first, as they are searched.
pub(super) fn mixins<'t>(class: Node<'t>, methods: &[&str]) -> Vec<Node<'t>> {
    let mut calls: Vec<Node> = class
        .items("body")
        .filter(|it| {
            it.field("receiver").is_none() && it.field("method").is_some_and(|it| methods.contains(&it.text()))
        })
        .collect();
    calls.reverse();
    calls.into_iter().flat_map(arguments).collect()
}

impl<'t> Ruby<'t> {
    pub(super) fn class(&mut self, node: Node<'t>) {
        let Some(written) = node.field("name") else { return };
        // A module with nothing but constants in it is only a namespace.
        let has_behaviour = node.items("body").any(|it| !matches!(it.kind(), "class" | "module" | "assignment"));
        let kind = match node.kind() {
            "class" => Kind::Class,
            _ if has_behaviour || node.items("body").next().is_none() => Kind::Module,
            _ => Kind::Namespace,
        };
        self.class_with(kind, written, node, Some(node));
    }

    /// `body` has the superclass and the members.
    fn class_with(&mut self, kind: Kind, written: Node<'t>, whole: Node<'t>, body: Option<Node<'t>>) -> ShapeId {
        let name = last_name(written);
        let depth = self.path.len();
        self.optional(written.field("scope"));
        let mut whole_name = if written.text().starts_with("::") { Name::ROOT } else { self.place.whole_name };
        for part in written.text().split("::").filter(|part| !part.is_empty()) {
            whole_name = whole_name.with_path([part]);
            self.b.open_namespace(whole_name);
            self.path.push(part);
        }
        let def = self.b.define(kind, name.text(), name, whole);
        self.b.definition(def).exported = true;
        let shape = self.b.shape(Some(def));
        let class = if kind == Kind::Namespace {
            self.b.add(Expr::Namespace(whole_name))
        } else {
            self.b.add(Expr::Class(shape))
        };
        if kind != Kind::Namespace {
            self.b.offer(whole_name, class);
            self.b.offer(whole_name.within(Name::PARTS), class);
            self.b.shape_mut(shape).whole_name = Some(whole_name);
            if name.text().ends_with("Controller") {
                self.b.offer(folded(&self.path.concat()).within(Name::ROOT), class);
            }
        }
        // The prelude's names are found whatever module they are written with.
        if self.path.first() == Some(&"Prelude") {
            self.describe_builtin(name.text(), shape, class);
        }
        let outer = self.b.enter(Some(def));
        let superclass = body.and_then(|it| it.field("superclass")?.first()).map(|it| self.base(it, Role::Inherit));
        // A superclass is looked up outside the class, and a mixin inside, but not among what the class inherits.
        let lexical = self.b.add(Expr::Namespace(whole_name));
        let holders = self.b.add_holders(&[lexical]);
        let place = Place {
            whole_name,
            class: Some(shape),
            is_static: true,
            defines_static: false,
            is_private: false,
            method: None,
        };
        let outer_place = std::mem::replace(&mut self.place, place);
        let filters = std::mem::take(&mut self.filters);
        if let Some(body) = body {
            self.mix_in(body, shape, superclass);
            self.b.add_last_holder(class);
            self.b.open_function();
            self.optional(body.field("body"));
            self.b.close_function();
        }
        self.place = outer_place;
        self.filters = filters;
        self.b.drop_holders(holders);
        self.b.leave(outer);
        self.path.truncate(depth);
        shape
    }

    /// Ruby has no way to write an array's element, nor that a relation yields its model's rows.
    fn describe_builtin(&mut self, name: &str, shape: ShapeId, class: ExprId) {
        self.b.bind_member(ShapeId::MODULE, Name::of(name), Space::Type, class);
        if name == "Array" {
            let element = self.b.add(Expr::TypeParameter { bound: ExprId::UNKNOWN, default: ExprId::UNKNOWN });
            self.b.shape_mut(shape).type_parameters = self.b.list(&[element]);
            let getter = self.b.implied_function(&[], element);
            self.b.bind_member(shape, Name::ELEMENT, Space::Value, element);
            self.b.bind_member(shape, Name::INDEX, Space::Value, getter);
        } else {
            self.b.bind_member(shape, Name::ELEMENT, Space::Static, self.b.facts.shape(shape).this);
        }
    }

    fn mix_in(&mut self, node: Node<'t>, shape: ShapeId, superclass: Option<ExprId>) {
        let mut bases: Exprs =
            mixins(node, &["include", "prepend"]).into_iter().map(|it| self.base(it, Role::Inherit)).collect();
        bases.extend(superclass);
        let mut extending: Exprs = mixins(node, &["extend"])
            .into_iter()
            .filter(|it| it.text() != "ActiveSupport::Concern")
            .map(|it| self.base(it, Role::Mention))
            .collect();
        // With `module_function`, a module has its own methods, as it has with `extend self`.
        if node.items("body").any(|it| it.field("method").unwrap_or(it).text() == "module_function") {
            extending.push(self.instance());
        }
        // By custom, a module gives its includer's class the methods of its `ClassMethods`.
        if node.items("body").any(|it| it.field("name").is_some_and(|name| name.text() == "ClassMethods")) {
            let module = self.b.scoped(Name::of("ClassMethods"), Space::Type);
            extending.push(self.b.instance(module, &[]));
        }
        self.b.shape_mut(shape).bases = self.b.list(&bases);
        self.b.shape_mut(shape).interfaces = self.b.list(&extending);
    }

    fn base(&mut self, node: Node<'t>, role: Role) -> ExprId {
        match node.kind() {
            _ if node.text().ends_with("ActiveRecord::Base") => self.b.builtin("ActiveRecord", &[]),
            "self" => self.instance(),
            "constant" | "scope_resolution" => {
                let class = self.constant(node, role);
                self.b.instance(class, &[])
            }
            _ => {
                self.optional(Some(node));
                ExprId::PRIMITIVE
            }
        }
    }

    pub(super) fn constant(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let name = last_name(node);
        let value = match (node.kind(), node.field("scope")) {
            ("constant", _) => self.b.scoped(Name::of(name.text()), Space::Type),
            (_, scope) => {
                let holder = scope.map_or(self.b.add(Expr::Namespace(Name::ROOT)), |scope| self.expr(scope));
                self.b.member_in(holder, name.text(), Space::Type)
            }
        };
        self.b.refer(role, value, name);
        value
    }

    /// The class that a string such as `"Billing::Invoice"` names.
    pub(super) fn class_named(&mut self, text: &str) -> ExprId {
        let mut names = text.split("::").filter(|name| !name.is_empty());
        let first = self.b.scoped(Name::of(names.next().unwrap_or_default()), Space::Type);
        names.fold(first, |outer, name| self.b.member_in(outer, name, Space::Type))
    }

    /// `Error = Class.new(StandardError)` and `Point = Struct.new(:x) do … end` are classes.
    pub(super) fn define_constant(&mut self, name: Node<'t>, node: Node<'t>) -> ExprId {
        let value = node.field("right");
        let maker = value.and_then(|it| it.field("receiver")).map_or("", Node::text);
        if let Some(call) = value.filter(|it| {
            matches!(maker, "Class" | "Struct" | "Data")
                && it.field("method").is_some_and(|it| matches!(it.text(), "new" | "define"))
        }) {
            let shape = self.class_with(Kind::Class, name, node, call.field("block"));
            let outer = self.b.enter(self.b.facts.shape(shape).def);
            let base = arguments(call)
                .next()
                .filter(|_| maker == "Class")
                .map_or(ExprId::PRIMITIVE, |it| self.base(it, Role::Inherit));
            self.b.leave(outer);
            self.b.shape_mut(shape).bases = self.b.list(&[base]);
            return self.b.add(Expr::Class(shape));
        }
        let def =
            self.b.define(if self.b.owner.is_some() { Kind::Field } else { Kind::Variable }, name.text(), name, node);
        let outer = self.b.enter(Some(def));
        let value = self.optional(value);
        self.b.leave(outer);
        let named = self.b.named(def, value);
        self.b.offer(Name::of(name.text()).within(self.place.whole_name), named);
        named
    }

    /// What a variable or a method of this name is likely to give: `order`, `current_order` and `orders`.
    pub(super) fn by_its_name(&mut self, name: &str) -> ExprId {
        let name = name.trim_start_matches(['@', '_']);
        if name.len() < 3 || !name.ends_with(char::is_alphabetic) {
            return ExprId::UNKNOWN;
        }
        let singular = words::singular(name);
        let mut guess = ExprId::UNKNOWN;
        for noun in singular.rsplit_once('_').map(|(_, last)| last).into_iter().chain([&*singular]) {
            let class = self.b.scoped(Name::of(&words::pascal_case(noun)), Space::Type);
            let instance = self.b.instance(class, &[]);
            let ours = self.b.wrap(instance, Expr::Ours);
            guess = self.b.either(ours, guess);
        }
        let guess = if singular == name { guess } else { self.b.builtin("Array", &[guess]) };
        self.b.inferred(guess)
    }

    /// A value, or where nothing is known of that, what its name suggests.
    pub(super) fn or_by_its_name(&mut self, value: ExprId, name: &str) -> ExprId {
        let guess = self.by_its_name(name);
        self.b.either(value, guess)
    }
}

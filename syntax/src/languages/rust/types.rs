//! Types as they are written, and type parameters with their bounds.

use super::Rust;
use crate::builder::{Exprs, Signature};
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Parameter, Role, Space};

/// Every type has these, so they say nothing of one.
const MARKERS: [&str; 7] = ["Send", "Sync", "Sized", "Copy", "Clone", "Unpin", "Debug"];

/// A type without its references and pointers.
pub(super) fn bare(node: Node<'_>) -> Node<'_> {
    let inner =
        |node: &Node<'_>| matches!(node.kind(), "reference_type" | "pointer_type" | "higher_ranked_trait_bound");
    std::iter::successors(Some(node), |node| node.field("type").filter(|_| inner(node))).last().unwrap_or(node)
}

/// What the prelude calls `[T; N]` or `[T]`.
pub(super) fn sequence_name(array_type: Node<'_>) -> &'static str {
    if array_type.field("length").is_some() { "Array" } else { "Slice" }
}

impl<'t> Rust<'t> {
    pub(super) fn type_of(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.named_type(node, Role::Mention))
    }

    pub(super) fn named_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let node = bare(node);
        match node.kind() {
            _ if node.text() == "Self" => self.first_name(node, Space::Type),
            _ if node.text() == "_" => ExprId::UNKNOWN,
            "scoped_type_identifier" | "scoped_identifier" if self.is_projection(node) => self.projection(node),
            "generic_type"
                if node.field("type").is_some_and(|it| it.field("path").is_some() && self.is_projection(it)) =>
            {
                self.type_of(node.field("type"))
            }
            "type_identifier" | "identifier" | "scoped_type_identifier" | "scoped_identifier" => {
                let class = self.path(node, Space::Type, role);
                self.b.instance(class, &[])
            }
            "generic_type" | "generic_type_with_turbofish" => self.generic_type(node, role),
            "primitive_type" => self.b.foreign(node.text()),
            "array_type" => {
                let element = self.type_of(node.field("element"));
                self.b.builtin(sequence_name(node), &[element])
            }
            "tuple_type" => {
                let items: Exprs = node.children().map(|item| self.type_of(Some(item))).collect();
                // Parentheses around one type only group it.
                if let [only] = items[..] { only } else { self.b.several(&items, Expr::Tuple) }
            }
            "function_type" => {
                let mut signature = Signature::new(None);
                for written in node.items("parameters") {
                    let written = written.field("type").filter(|_| written.kind() == "parameter").unwrap_or(written);
                    signature.parameters.push(Parameter::required("", self.type_of(Some(written))));
                }
                signature.returns = self.type_of(node.field("return_type"));
                self.b.function(signature)
            }
            "abstract_type" | "dynamic_type" => {
                node.field("trait").map_or(ExprId::UNKNOWN, |it| self.named_type(it, role))
            }
            "bounded_type" => self.bounds(node, role),
            "bracketed_type" => self.type_of(node.first()),
            "qualified_type" => {
                let both = ["type", "alias"].map(|field| self.type_of(node.field(field)));
                self.b.all_of(&both)
            }
            "never_type" => ExprId::NOTHING,
            "unit_type" => ExprId::PRIMITIVE,
            _ => ExprId::UNKNOWN,
        }
    }

    /// `T::Item`, or `<T as Iterator>::Item`.
    fn projection(&mut self, node: Node<'t>) -> ExprId {
        let (Some(outer), Some(name)) = (node.field("path"), node.field("name")) else { return ExprId::UNKNOWN };
        if let Some(known) = self.b.lexical_type(node.text()) {
            return known;
        }
        let qualified = outer.first().filter(|it| it.kind() == "qualified_type");
        let object = self.type_of(qualified.and_then(|it| it.field("type")).or(Some(outer)));
        self.type_of(qualified.and_then(|it| it.field("alias")));
        self.b.wrap(object, |object| Expr::Lookup { object, name: Name::of(name.text()) })
    }

    /// `Trait<Item = T>` is the trait, and a literal that has that member.
    fn generic_type(&mut self, node: Node<'t>, role: Role) -> ExprId {
        let class = node.field("type").map_or(ExprId::UNKNOWN, |name| self.path(name, Space::Type, role));
        let arguments = self.type_arguments(node);
        let instance = self.b.instance(class, &arguments);
        let mut literal = None;
        for binding in node.items("type_arguments").filter(|argument| argument.kind() == "type_binding") {
            let shape = *literal.get_or_insert_with(|| self.b.shape(None));
            let value = self.type_of(binding.field("type"));
            self.b.bind_member(shape, Name::of(binding.field("name").map_or("", Node::text)), Space::Value, value);
        }
        literal
            .map(|shape| self.b.add(Expr::Object(shape)))
            .map_or(instance, |literal| self.b.all_of(&[literal, instance]))
    }

    pub(super) fn type_arguments(&mut self, node: Node<'t>) -> Exprs {
        let types = node
            .items("type_arguments")
            .filter(|it| !matches!(it.kind(), "lifetime" | "type_binding" | "trait_bounds"));
        types.map(|argument| self.type_of(Some(argument))).collect()
    }

    pub(super) fn each_bound(&mut self, written: impl Iterator<Item = Node<'t>>, role: Role) -> Exprs {
        let says_much = |it: &Node| !matches!(it.kind(), "lifetime" | "removed_trait_bound" | "use_bounds");
        let is_marker = |it: &Node| role != Role::Inherit && MARKERS.contains(&it.text());
        written.filter(|it| says_much(it) && !is_marker(it)).map(|bound| self.named_type(bound, role)).collect()
    }

    pub(super) fn bounds(&mut self, list: Node<'t>, role: Role) -> ExprId {
        let bounds = self.each_bound(list.children(), role);
        self.b.all_of(&bounds)
    }

    /// Binds them in the current scope.
    pub(super) fn type_parameters(&mut self, item: Node<'t>) -> Exprs {
        let is_type = |node: &Node| matches!(node.kind(), "type_parameter" | "const_parameter");
        let mut declared: Vec<Node> = item.items("type_parameters").filter(is_type).collect();
        let name = |node: Node<'t>| node.field("name").map_or("", Node::text);
        // One that is written twice is for different configurations, and takes one place.
        declared.dedup_by_key(|node| name(*node));
        let parameters: Exprs = declared.iter().map(|&node| self.b.type_parameter(name(node), Space::Type)).collect();
        let mut clauses: Vec<(&str, Exprs)> = Vec::new();
        for predicate in item.child("where_clause").into_iter().flat_map(Node::children) {
            let Some(subject) = predicate.field("left").map(bare) else { continue };
            let bounds = self.each_bound(predicate.items("bounds"), Role::Mention);
            if subject.kind() == "scoped_type_identifier" && self.is_projection(subject) {
                let projection = self.projection(subject);
                let narrowed = self.b.all_of(&[&[projection], &bounds[..]].concat());
                self.b.bind_local(subject.text(), Space::Type, narrowed);
            } else {
                clauses.push((subject.text(), bounds));
            }
        }
        for (&node, &parameter) in declared.iter().zip(&parameters) {
            let mut bounds = self.each_bound(node.items("bounds"), Role::Mention);
            bounds.extend(
                clauses.iter().filter(|(subject, _)| *subject == name(node)).flat_map(|(_, more)| more).copied(),
            );
            let bound = self.b.all_of(&bounds);
            let default = self.type_of(node.field("default_type"));
            self.b.set(parameter, Expr::TypeParameter { bound, default });
        }
        // A function may ask more of a parameter of its `impl`.
        for (subject, more) in clauses.iter().filter(|(subject, _)| declared.iter().all(|&node| name(node) != *subject))
        {
            if !more.is_empty() {
                self.add_bounds(subject, more);
            }
        }
        parameters
    }

    /// Narrows `Self` or an outer type parameter in the current scope.
    fn add_bounds(&mut self, subject: &str, bounds: &[ExprId]) {
        if subject == "Self" {
            if let Some((instance, class)) = self.own_type {
                self.own_type = Some((self.b.all_of(&[&[instance], bounds].concat()), class));
            }
            return;
        }
        let outer = self.b.find(subject, Space::Type).filter(|&id| !self.b.binding(id).notable);
        let Some(outer) = outer.and_then(|id| self.b.binding(id).current()) else { return };
        let narrowed = self.b.all_of(&[&[outer], bounds].concat());
        self.b.bind_local(subject, Space::Type, narrowed);
        // The fields of `self` have the narrower type too. Applying an alias puts it in.
        if let Some((instance, class)) = self.own_type {
            let parameters = self.b.list(&[outer]);
            let alias = self.b.add(Expr::Alias { parameters, body: instance });
            self.own_type = Some((self.b.instance(alias, &[narrowed]), class));
        }
    }
}

//! The members that Eloquent derives from a model's methods, and the listeners that Laravel and Symfony find by a type.

use super::Php;
use super::expressions::values;
use crate::builder::Signature;
use crate::pack::lists;
use crate::tree::Node;
use crate::{Expr, ExprId, Name, Operand, ShapeId, Space, Wire, WireKind, words};

const TO_ONE: &str = "belongsTo hasOne hasOneThrough morphOne";
const TO_MANY: &str = "belongsToMany hasMany hasManyThrough morphMany morphToMany morphedByMany";

impl<'t> Php<'t> {
    /// A relation is a property too, `scopeActive` is `active`, and `getFullNameAttribute` is `full_name`.
    pub(super) fn add_model_members(&mut self, node: Node<'t>, shape: ShapeId, signature: &mut Signature) {
        let (Some(def), name) = (signature.def, node.field("name").map_or("", Node::text)) else { return };
        let is_relation = |call: &Node| {
            call.kind() == "member_call_expression"
                && call.field("name").is_some_and(|it| lists(TO_ONE, it.text()) || lists(TO_MANY, it.text()))
        };
        let relation = node
            .items("body")
            .filter(|it| it.kind() == "return_statement")
            .flat_map(Node::descendants)
            .find(is_relation);
        let related = relation.and_then(|call| values(call.field("arguments")).next()?.first());
        let property = if let Some((call, related)) = relation.zip(related) {
            let class = self.resolved(related.text(), Space::Type, related.line());
            let row = self.b.instance(class, &[]);
            signature.returns = self.b.builtin("Builder", &[row]);
            let is_to_one = call.field("name").is_some_and(|it| lists(TO_ONE, it.text()));
            Some((name.to_owned(), if is_to_one { row } else { self.b.builtin("Collection", &[row]) }))
        } else if node.field("return_type").is_some_and(|it| it.text() == "Attribute") {
            Some((words::snake_case(name), ExprId::UNKNOWN))
        } else {
            name.strip_prefix("get")
                .and_then(|it| it.strip_suffix("Attribute"))
                .map(|it| (words::snake_case(it), signature.returns))
        };
        if let Some((name, value)) = property {
            let value = self.b.named(def, value);
            self.b.bind_member(shape, Name::of(&name).getter(), Space::Field, value);
        }
        if let Some(scope) = name.strip_prefix("scope").filter(|it| it.starts_with(char::is_uppercase)) {
            let returns = self.b.builtin("Builder", &[self.this()]);
            let method = self.b.function(Signature { returns, ..Signature::new(Some(def)) });
            self.b.bind_member(shape, Name::of(&words::decapitalised(scope)), Space::Value, method);
        }
    }

    /// In a class of listeners or handlers, such a method hears the type of its first parameter.
    pub(super) fn add_listener(&mut self, name: Node<'t>, signature: &Signature) {
        let is_among_listeners = ["Listener", "Subscriber", "Handler"].iter().any(|it| self.namespace.contains(it));
        let hears = name.text() == "__invoke" || name.text().starts_with("handle") || name.text().starts_with("on");
        let event = signature
            .parameters
            .first()
            .map(|it| it.declared)
            .filter(|&it| matches!(self.b.facts.expr(it), Expr::Type { .. } | Expr::Union(_)));
        if let Some(event) = event
            && is_among_listeners
            && hears
        {
            let wire = Wire::new(WireKind::Listen, name.line(), "event", "", signature.def);
            self.b.facts.wires.push(Wire { types: vec![Operand::value(event)], ..wire }.into());
        }
    }
}

//! The methods that Lombok writes for a field. A call of one is a use of the field.

use super::Java;
use super::classes::{Body, annotations};
use crate::builder::Signature;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Name, Parameter, ShapeId, Space};

/// What a class's annotations ask for.
#[derive(Clone, Copy)]
pub(super) struct Generated {
    getters: bool,
    setters: bool,
    builder: Option<ShapeId>,
}

impl<'t> Java<'t> {
    /// Adds `builder()` to the methods, if the class has one.
    pub(super) fn generated(
        &mut self,
        class: Node<'t>,
        shape: ShapeId,
        methods: &mut Vec<(Name, ExprId)>,
    ) -> Generated {
        let has = |names: &[&str]| annotations(class).any(|name| names.contains(&name));
        let builder = has(&["Builder", "SuperBuilder"]).then(|| self.b.shape(None));
        if let Some(builder) = builder {
            let [built, building] = [shape, builder].map(|shape| self.b.add(Expr::Object(shape)));
            let build = self.b.implied_function(&[], built);
            self.b.bind_member(builder, Name::of("build"), Space::Value, build);
            methods.push((Name::of("builder"), self.b.implied_function(&[], building)));
        }
        Generated { getters: has(&["Data", "Getter", "Value"]), setters: has(&["Data", "Setter"]), builder }
    }

    pub(super) fn add_accessors(&mut self, body: &mut Body, field: Node<'t>, def: DefId, declared: ExprId) {
        let name = self.b.definition(def).name.clone();
        let (first, rest) = name.split_at(name.ceil_char_boundary(1));
        let with = |prefix: &str| Name::of(&format!("{prefix}{}{rest}", first.to_uppercase()));
        let taking_value = |returns| Signature {
            parameters: [Parameter::required(&name, declared)].into_iter().collect(),
            returns,
            ..Signature::new(Some(def))
        };
        if body.generated.getters || annotations(field).any(|name| name == "Getter") {
            let is_flag = field.field("type").is_some_and(|it| it.text() == "boolean");
            let getter = self.b.function(Signature { returns: declared, ..Signature::new(Some(def)) });
            body.methods.push((with(if is_flag { "is" } else { "get" }), getter));
        }
        if body.generated.setters || annotations(field).any(|name| name == "Setter") {
            body.methods.push((with("set"), self.b.function(taking_value(ExprId::UNKNOWN))));
        }
        if let Some(builder) = body.generated.builder {
            let building = self.b.add(Expr::Object(builder));
            let step = self.b.function(taking_value(building));
            self.b.bind_member(builder, Name::of(&name), Space::Value, step);
        }
    }
}

//! What Rails derives from a class's body and from a view's calls: associations, scopes, callbacks, templates and links.

use super::{Ruby, arguments, literal, literals, option};
use crate::builder::Signature;
use crate::tree::Node;
use crate::{DefId, Expr, ExprId, Kind, Operand, Role, VERBS, Wire, WireKind, words};

/// The keywords whose symbols name methods.
const METHOD_OPTIONS: [&str; 3] = ["if", "unless", "with"];

/// The sorts of write that set a model's callback off.
fn signal(callback: &str, on: &str) -> Option<&'static str> {
    let says = |word: &str| callback.contains(word) || on.contains(word);
    Some(match () {
        _ if says("destroy") => "delete",
        _ if says("create") => "insert",
        _ if says("update") || says("touch") => "update",
        _ if says("save") || says("commit") || says("validat") => "save or update",
        _ => return None,
    })
}

impl<'t> Ruby<'t> {
    pub(super) fn call_of_rails(&mut self, node: Node<'t>, name: Node<'t>) -> Option<()> {
        let first = arguments(node).next();
        match name.text() {
            "belongs_to" | "has_one" => self.association(node, first?, false)?,
            "has_many" | "has_and_belongs_to_many" => self.association(node, first?, true)?,
            "scope" => self.scope(node, first?, arguments(node).nth(1)?)?,
            "class_methods" => {
                let outer = std::mem::replace(&mut self.place.defines_static, true);
                self.optional(node.field("block")?.field("body"));
                self.place.defines_static = outer;
            }
            "validate" | "helper_method" | "rescue_from" | "layout" => self.callback(node, name),
            text if ["before_", "after_", "around_", "prepend_", "skip_"].iter().any(|it| text.starts_with(it)) => {
                self.callback(node, name)
            }
            "validates" => self.methods_in_options(node),
            _ => return None,
        }
        Some(())
    }

    /// A relation is taken for its model's class, which has the same queries and scopes.
    fn association(&mut self, node: Node<'t>, symbol: Node<'t>, is_many: bool) -> Option<()> {
        let name = literal(symbol)?;
        let def = self.define(Kind::Property, name, symbol, node);
        let outer = self.b.enter(Some(def));
        let noun = option(node, "source").and_then(literal).unwrap_or(name);
        let by_default = words::pascal_case(&if is_many { words::singular(noun) } else { noun.to_owned() });
        let class = self.class_named(option(node, "class_name").and_then(literal).unwrap_or(&by_default));
        self.b.refer_at(Role::Mention, class, None, node.line());
        for scope in arguments(node).skip(1) {
            self.expr(scope);
        }
        self.b.leave(outer);
        let row = self.b.instance(class, &[]);
        let returns = self.b.wrap(if is_many { class } else { row }, Expr::Ours);
        self.add_method(name, false, Signature { returns, ..Signature::new(Some(def)) });
        for builder in
            [format!("{name}="), format!("build_{name}"), format!("create_{name}"), format!("create_{name}!")]
        {
            self.add_method(&builder, false, Signature { returns, ..Signature::new(Some(def)) });
        }
        Some(())
    }

    fn scope(&mut self, node: Node<'t>, symbol: Node<'t>, lambda: Node<'t>) -> Option<()> {
        let name = literal(symbol)?;
        let def = self.define(Kind::Method, name, symbol, node);
        let outer = self.b.enter(Some(def));
        let method = self.place.method.replace((name, def));
        self.expr(lambda);
        self.place.method = method;
        self.b.leave(outer);
        let returns = self.b.wrap(self.instance(), Expr::ClassOf);
        self.add_method(name, true, Signature { returns, ..Signature::new(Some(def)) });
        Some(())
    }

    /// `after_save :notify, if: :changed?`. Its blocks run on an instance.
    fn callback(&mut self, node: Node<'t>, name: Node<'t>) {
        let on = option(node, "on").map_or("", Node::text);
        let signal =
            signal(name.text(), on).filter(|_| !name.text().ends_with("_action") && !name.text().starts_with("skip_"));
        let was_static = std::mem::replace(&mut self.place.is_static, false);
        for argument in arguments(node) {
            let method = if literal(argument).is_some() {
                self.refer_by_symbol(Role::Mention, self.instance(), argument)
            } else {
                self.expr(argument)
            };
            if let Some(signal) = signal
                && literal(argument).is_some()
            {
                let types = vec![Operand::value(self.instance())];
                let target = Operand::value(method);
                self.b.facts.wires.push(
                    Wire { types, target, ..Wire::new(WireKind::Hook, node.line(), "", signal, self.b.owner) }.into(),
                );
            }
        }
        self.methods_in_options(node);
        node.field("block").map(|block| self.block(block, ExprId::UNKNOWN));
        self.place.is_static = was_static;
        if name.text().ends_with("_action") && !name.text().starts_with("skip_") {
            self.filters.push(node);
        }
    }

    fn methods_in_options(&mut self, node: Node<'t>) {
        let was_static = std::mem::replace(&mut self.place.is_static, false);
        for pair in node.items("arguments").filter(|it| it.kind() == "pair") {
            let names_methods = pair.field("key").and_then(literal).is_some_and(|key| METHOD_OPTIONS.contains(&key));
            for symbol in pair.field("value").filter(|_| names_methods).into_iter().flat_map(literals) {
                self.refer_by_symbol(Role::Mention, self.instance(), symbol);
            }
            self.expr(pair);
        }
        self.place.is_static = was_static;
    }

    /// An action runs after its controller's filters, and shows the view of its name.
    pub(super) fn link_action(&mut self, def: DefId, name: Node<'t>, method: Node<'t>) {
        let Some(folder) = self.folder_of_views() else { return };
        let outer = self.b.enter(Some(def));
        for filter in self.filters.clone() {
            let lists_it = |key: &str| {
                option(filter, key).map(|list| literals(list).into_iter().any(|it| literal(it) == Some(name.text())))
            };
            if lists_it("only") != Some(false) && lists_it("except") != Some(true) {
                for symbol in arguments(filter).filter_map(literal) {
                    let filter_method = self.b.member(self.instance(), symbol);
                    self.b.refer_at(Role::Inject, filter_method, None, filter.line());
                }
            }
        }
        self.b.leave(outer);
        let view = format!("{folder}/{}", name.text());
        self.b.facts.wires.push(Wire::new(WireKind::Render, method.line(), "", &view, Some(def)).into());
    }

    /// `Admin::UsersController` has its views in `admin/users`.
    fn folder_of_views(&self) -> Option<String> {
        let class = self.path.last().filter(|class| class.ends_with("Controller") || class.ends_with("Mailer"))?;
        let names = self.path[..self.path.len() - 1].iter().copied().chain([class.trim_end_matches("Controller")]);
        Some(names.map(words::snake_case).collect::<Vec<_>>().join("/"))
    }

    /// `render "form"` and `order_path(order)`. Sets the method of the addresses in the call, and returns the one before.
    pub(super) fn link_view(&mut self, node: Node<'t>, name: Node<'t>) -> &'t str {
        let outer = self.verb;
        let text = name.text();
        let given = option(node, "method").and_then(literal).unwrap_or(text);
        self.verb = match VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(given)) {
            Some(verb) => verb,
            None if matches!(text, "button_to" | "form_with" | "form_for" | "form_tag" | "button_link") => "POST",
            None if text == "link_to" => "GET",
            None if node.field("block").is_some() => "",
            None => outer,
        };
        let wire = if let Some(route) = text.strip_suffix("_path").or(text.strip_suffix("_url")) {
            Some((WireKind::Address, outer, route.to_owned()))
        } else if matches!(text, "render" | "render_to_string" | "partial!") {
            let written = ["partial", "template", "action"]
                .into_iter()
                .find_map(|key| option(node, key))
                .or(arguments(node).next());
            let folder = self.folder_of_views();
            written.and_then(literal).map(|view| {
                (
                    WireKind::Render,
                    "",
                    folder.filter(|_| !view.contains('/')).map_or(view.to_owned(), |it| format!("{it}/{view}")),
                )
            })
        } else {
            None
        };
        if let Some((kind, label, key)) = wire {
            self.b.facts.wires.push(Wire::new(kind, name.line(), label, &key, self.b.owner).into());
        }
        outer
    }
}

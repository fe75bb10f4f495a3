//! A Svelte, Vue or Astro component: its scripts at their true lines, and the code in its markup.
//!
//! The component is a function with no name, which the graph gives its file's. What runs on rendering belongs to it.

use std::ops::Range;

use super::components::{self, Component, Markup, Wrapper};
use super::{Hint, Script, TSX, TYPESCRIPT, masking};
use crate::builder::{ScopeKind, Signature};
use crate::tree::{Node, Tree};
use crate::{DefId, Definition, Expr, ExprId, Extraction, Kind, Name, Role, ShapeId, Space};

const AS_EXPRESSION: [&str; 2] = ["(", ")"];
const AS_STATEMENTS: [&str; 2] = ["{", "}"];
const AS_SPREAD: [&str; 2] = ["[", "]"];
const AS_PARAMETERS: [[&str; 2]; 2] = [["(", ")=>0"], ["", "=>0"]];

pub(super) fn read(wrapper: Wrapper, source: &str) -> (Tree<'_>, Extraction) {
    let component = components::read(wrapper, source);
    parse_component(source, &component).with(|tree| extract_component(tree, &component))
}

fn parse_component<'s>(source: &'s str, component: &Component) -> Tree<'s> {
    let mut scripts: Vec<u8> = source.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for range in component.scripts.iter().map(|range| range.start as usize..range.end as usize) {
        let text = source.get(range.clone()).unwrap_or_default();
        scripts[range.start..][..text.len()].copy_from_slice(&masking::masked(text));
        // Two scripts must not run into one statement.
        if let Some(after) = scripts.get_mut(range.end) {
            *after = b';';
        }
    }
    let mut tree = Tree::parse(if component.has_jsx { &TSX } else { &TYPESCRIPT }, source, &scripts);
    tree.damage = tree.damage.or(component.damage);
    for part in &component.markup {
        let mut graft_code = |range: &Range<u32>| tree.graft(range.clone(), &[AS_EXPRESSION, AS_STATEMENTS, AS_SPREAD]);
        match part {
            Markup::Expression(range) | Markup::Handler(range) => graft_code(range),
            Markup::Open { pattern, collection } => {
                collection.iter().for_each(graft_code);
                tree.graft(pattern.clone(), &AS_PARAMETERS);
            }
            Markup::Tag(_) | Markup::Close => {}
        }
    }
    tree
}

fn extract_component<'t>(tree: &'t Tree<'t>, component: &Component) -> Extraction {
    let mut script = Script::new(tree, true);
    let end_line = tree.lines.at(tree.source.len().saturating_sub(1) as u32);
    script.b.facts.definitions.push(Definition { end_line, ..Definition::new(String::new(), Kind::Function, 1) });
    script.b.owner = Some(DefId(0));
    tree.root().map(|root| script.statements(root));
    script.markup(&component.markup);
    let rendering = script.b.function(Signature::new(Some(DefId(0))));
    for space in [Space::Value, Space::Type] {
        script.b.bind_member(ShapeId::MODULE, Name::DEFAULT, space, rendering);
    }
    script.finish()
}

impl<'t> Script<'t> {
    fn markup(&mut self, parts: &[Markup]) {
        self.b.open_function();
        self.bind_options();
        for part in parts {
            match part {
                Markup::Expression(range) => _ = self.code(range, Role::Read),
                Markup::Handler(range) => _ = self.code(range, Role::Call),
                Markup::Tag(range) => self.tag(range),
                Markup::Open { pattern, collection } => {
                    let collection = collection.as_ref().map_or(ExprId::UNKNOWN, |range| self.code(range, Role::Read));
                    let mut value = self.b.wrap(collection, Expr::Element);
                    self.b.open_scope(ScopeKind::Block);
                    let function = self.b.tree.grafted(pattern.start).and_then(|root| root.first()?.first());
                    for parameter in function.into_iter().flat_map(|function| function.items("parameters")) {
                        let first_only = std::mem::replace(&mut value, ExprId::UNKNOWN);
                        self.bind_pattern(parameter.field("pattern").unwrap_or(parameter), first_only, self.b.scope());
                    }
                }
                Markup::Close => self.b.close_scope(),
            }
        }
        self.b.close_function();
    }

    /// The markup of a component in Vue's older style sees what its options list.
    fn bind_options(&mut self) {
        let lists = (1..self.b.facts.shapes.len() as u32).map(ShapeId).flat_map(|options| {
            ["methods", "computed", "components"]
                .map(|key| self.b.find_in(self.b.members_of(options), Name::of(key), Space::Value))
        });
        for list in lists.flatten().collect::<Vec<_>>() {
            let mut value = self.b.binding(list).current();
            while let Some(Expr::Named { value: inner, .. } | Expr::Same(inner)) = value.map(|it| self.b.facts.expr(it))
            {
                value = Some(inner);
            }
            if let Some(Expr::Object(shape)) = value.map(|value| self.b.facts.expr(value)) {
                self.b.bind_members_here(shape);
            }
        }
    }

    /// `role` is that of code that is only a name.
    fn code(&mut self, range: &Range<u32>, role: Role) -> ExprId {
        let Some(root) = self.b.tree.grafted(range.start) else { return ExprId::UNKNOWN };
        match root
            .first()
            .and_then(Node::first)
            .filter(|it| it.kind() == "parenthesized_expression")
            .and_then(Node::first)
        {
            Some(name) if matches!(name.kind(), "identifier" | "member_expression") => self.path(name, role),
            Some(expression) => self.expr(expression, Hint::NONE),
            None => {
                self.statements(root);
                ExprId::UNKNOWN
            }
        }
    }

    /// `<order-list>` is `<OrderList>`.
    fn tag(&mut self, range: &Range<u32>) {
        let written = self.b.tree.text(range.clone());
        let capitalised = |word: &str| {
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
        };
        let name =
            if written.contains('-') { written.split('-').map(capitalised).collect() } else { written.to_owned() };
        let mut names = name.split('.');
        let first = self.b.name(names.next().unwrap_or_default(), Space::Value).0;
        let component = names.fold(first, |holder, name| self.b.member(holder, name));
        let line = self.b.line_at(range.start);
        self.b.refer_at(Role::Call, component, name.rsplit('.').next().map(Name::of), line);
    }
}

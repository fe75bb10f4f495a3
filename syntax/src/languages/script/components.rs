//! Svelte, Vue and Astro: where a component's scripts are, and what code its markup holds.

use std::ops::Range;
use std::sync::LazyLock;

use crate::Damage;
use crate::tree::{Grammar, Node, Tree};

static SVELTE: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_svelte_ng::LANGUAGE.into(), &[], &[]));
static VUE: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(arborium_vue::language().into(), &[], &[]));
static ASTRO: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_astro_next::LANGUAGE.into(), &[], &[]));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    Svelte,
    Vue,
    Astro,
}

/// Ranges are of the file's bytes.
#[derive(Default)]
pub(super) struct Component {
    pub(super) scripts: Vec<Range<u32>>,
    pub(super) has_jsx: bool,
    /// In the order of the source.
    pub(super) markup: Vec<Markup>,
    pub(super) damage: Option<Damage>,
}

pub(super) enum Markup {
    Expression(Range<u32>),
    /// What runs on an event: a function, or statements.
    Handler(Range<u32>),
    /// The name of another component that is rendered.
    Tag(Range<u32>),
    /// Starts a part with variables of its own: those of a pattern, which may be of each element of a collection.
    Open {
        pattern: Range<u32>,
        collection: Option<Range<u32>>,
    },
    Close,
}

pub(super) fn read(wrapper: Wrapper, source: &str) -> Component {
    let grammar = match wrapper {
        Wrapper::Svelte => &SVELTE,
        Wrapper::Vue => &VUE,
        Wrapper::Astro => &ASTRO,
    };
    let tree = Tree::parse(grammar, source, source.as_bytes());
    let has_jsx = wrapper == Wrapper::Astro;
    let mut reader = Reader { wrapper, component: Component { has_jsx, damage: tree.damage, ..Component::default() } };
    if let Some(root) = tree.root() {
        reader.visit(root);
    }
    reader.component
}

struct Reader {
    wrapper: Wrapper,
    component: Component,
}

/// The range of a part of a node's text.
fn within(node: Node, part: Range<usize>) -> Range<u32> {
    node.range().start + part.start as u32..node.range().start + part.end as u32
}

fn value_of(attribute: Node<'_>) -> Option<Node<'_>> {
    attribute.descendants().find(|part| part.kind() == "attribute_value")
}

fn has_other_markup(template: Node) -> bool {
    let mut attributes = template.first().into_iter().flat_map(Node::children);
    attributes.any(|it| it.text().starts_with("lang=") && value_of(it).is_some_and(|value| value.text() != "html"))
}

impl Reader {
    fn add(&mut self, markup: impl IntoIterator<Item = Markup>) {
        self.component.markup.extend(markup);
    }

    fn visit(&mut self, node: Node) {
        let opened = self.opening(node);
        let is_open = opened.is_some();
        self.add(opened);
        match node.kind() {
            "script_element" => self.script(node),
            "template_element" if has_other_markup(node) => self.component.damage = Some(Damage::OtherMarkup),
            "frontmatter_js_block" => self.component.scripts.push(node.range()),
            "style_element" | "end_tag" | "each_start" | "snippet_start" | "then_start" | "catch_start" => {}
            "tag_name" => self.tag(node),
            "svelte_raw_text" | "attribute_js_expr" | "attribute_backtick_string" => self.expression(node),
            "interpolation" => {
                for inner in node.children() {
                    self.expression(inner);
                }
            }
            "directive_attribute" => self.directive(node),
            "attribute" if self.wrapper == Wrapper::Svelte => self.svelte_attribute(node),
            // Markup inside Astro's braces is JSX, and is read with the code around it.
            "html_interpolation" => self.add([Markup::Expression(within(node, 1..node.text().len().max(2) - 1))]),
            _ => {
                for child in node.children() {
                    self.visit(child);
                }
            }
        }
        self.add(is_open.then_some(Markup::Close));
    }

    fn script(&mut self, element: Node) {
        let attributes = element.first().into_iter().flat_map(Node::children);
        let values: Vec<&str> = attributes.filter_map(value_of).map(Node::text).collect();
        self.component.has_jsx |= values.iter().any(|value| matches!(*value, "tsx" | "jsx"));
        if !values.iter().any(|value| value.ends_with("json") || *value == "importmap") {
            self.component.scripts.extend(element.child("raw_text").map(Node::range));
        }
    }

    fn tag(&mut self, name: Node) {
        let is_component = name.text().starts_with(char::is_uppercase)
            || name.text().contains('.')
            || (self.wrapper == Wrapper::Vue && name.text().contains('-'));
        self.add(is_component.then(|| Markup::Tag(name.range())));
    }

    /// `{#await promise then value}` has its variable after the expression.
    fn expression(&mut self, node: Node) {
        let end = node.text().find(" then ").filter(|_| self.wrapper == Wrapper::Svelte);
        self.add([Markup::Expression(within(node, 0..end.unwrap_or(node.text().len())))]);
    }

    /// The variables that a node brings in.
    fn opening(&self, node: Node) -> Option<Markup> {
        let first = node.first()?;
        let (pattern, collection) = match first.kind() {
            "each_start" => {
                let collection = first.field("identifier")?;
                let parameter = first.field("parameter");
                // A key may follow, in parentheses.
                let pattern = parameter.map(|it| within(it, 0..it.text().find('(').unwrap_or(it.text().len())));
                (pattern.unwrap_or(0..0), Some(collection.range()))
            }
            "snippet_start" | "then_start" | "catch_start" => (first.child("svelte_raw_text")?.range(), None),
            "start_tag" | "self_closing_tag" if self.wrapper == Wrapper::Vue => {
                let named = |starts: &[&str]| {
                    first.children().find(|it| starts.iter().any(|start| it.text().starts_with(start)))
                };
                match named(&["v-for"]).and_then(value_of) {
                    Some(value) => {
                        let at = [" in ", " of "].iter().filter_map(|word| value.text().find(word)).min()?;
                        (within(value, 0..at), Some(within(value, at + " in ".len()..value.text().len())))
                    }
                    None => (named(&["v-slot", "#"]).and_then(value_of)?.range(), None),
                }
            }
            _ => return None,
        };
        Some(Markup::Open { pattern, collection })
    }

    fn directive(&mut self, node: Node) {
        let starts = |starts: &[&str]| starts.iter().any(|start| node.text().starts_with(start));
        let value = value_of(node).filter(|_| !starts(&["v-for", "v-slot", "#"])).map(Node::range);
        self.add(value.map(if starts(&["@", "v-on:"]) { Markup::Handler } else { Markup::Expression }));
    }

    fn svelte_attribute(&mut self, node: Node) {
        let Some(name) = node.first() else { return };
        // `use:tooltip` and `transition:fade` name functions that Svelte calls.
        if let Some(("use" | "transition" | "in" | "out" | "animate", rest)) = name.text().split_once(':') {
            let start = name.text().len() - rest.len();
            self.add([Markup::Handler(within(name, start..start + rest.find('|').unwrap_or(rest.len())))]);
        }
        match node.child("expression").and_then(Node::first) {
            Some(handler) if name.text().starts_with("on") => self.add([Markup::Handler(handler.range())]),
            _ => {
                for child in node.children() {
                    self.visit(child);
                }
            }
        }
    }
}

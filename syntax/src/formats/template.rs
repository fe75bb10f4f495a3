//! HTML with the tags of Django, Jinja, Twig, Blade, Go, Handlebars, Thymeleaf or Angular in it.
//!
//! An element that sends a request or calls code is a definition, which is named by the text that a user sees on it.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use crate::tree::Lines;
use crate::wiring::texts::without_format_verbs;
use crate::wiring::verb;
use crate::{Damage, DefId, Facts, Kind, WireKind};

const MAX_LABEL_BYTES: usize = 70;
/// An element that is never closed ends after so many lines.
const MAX_ELEMENT_LINES: u32 = 300;
const EMPTY_ELEMENTS: [&str; 6] = ["input", "img", "link", "meta", "br", "hr"];
const ADDRESS_ATTRIBUTES: [&str; 4] = ["href", "action", "formaction", "src"];
const NO_MEMBERS: &str = "as else false let null of this track true undefined typeof";

enum Piece {
    Open { name: Range<usize>, attributes: Vec<[Range<usize>; 2]> },
    Close(String),
    Text(Range<usize>),
}

struct Reader<'a> {
    source: &'a str,
    lines: Lines,
    facts: &'a mut Facts,
    /// The elements that are definitions and are not closed yet: each with its tag, and how many like tags are inside.
    open: Vec<(DefId, String, u32)>,
    /// Whether its expressions are those of a component, as Angular's are.
    has_component: bool,
}

pub(super) fn read(source: &str, facts: &mut Facts) {
    let (tags, unclosed) = tags_of(source);
    let is_of_server = ["@extends(", "@include(", "@if (", "@if(", "@section(", "{{ $", "@model "]
        .iter()
        .any(|it| source.contains(it))
        && !source.contains(") {");
    let has_component = !is_of_server && !source.contains("{%") && !source.contains("{{ .") && !source.contains("{{#");
    let mut reader = Reader { source, lines: Lines::of(source), facts, open: Vec::new(), has_component };
    reader.facts.damage = unclosed.map(|at| Damage::SyntaxError(reader.line(at)));
    for piece in pieces(&masked(source, &tags)) {
        match piece {
            Piece::Open { name, attributes } => reader.open_element(name, &attributes),
            Piece::Close(name) => reader.close_element(&name),
            Piece::Text(range) => reader.text(range),
        }
    }
    for tag in tags {
        reader.template_tag(tag);
    }
    reader.directives();
}

/// Each `{{ … }}` and `{% … %}`, and where one starts that has no end.
fn tags_of(source: &str) -> (Vec<Range<usize>>, Option<usize>) {
    let mut tags = Vec::new();
    let mut from = 0;
    while let Some(start) = source[from..].find('{').map(|at| from + at) {
        let closing = match source.as_bytes().get(start + 1) {
            Some(b'{') => "}}",
            Some(b'%') => "%}",
            _ => {
                from = start + 1;
                continue;
            }
        };
        let Some(length) = source[start + 2..].find(closing) else { return (tags, Some(start)) };
        from = start + length + 4;
        tags.push(start..from);
    }
    (tags, None)
}

/// The quotes and brackets in a tag would end the attribute around it.
fn masked(source: &str, tags: &[Range<usize>]) -> Vec<u8> {
    let mut bytes = source.as_bytes().to_vec();
    for tag in tags {
        for byte in bytes[tag.clone()].iter_mut().filter(|byte| b"\"'<>= \t".contains(byte)) {
            *byte = b'_';
        }
    }
    bytes
}

fn pieces(html: &[u8]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let note = |event: CallbackEvent<'_>, span: Span<usize>| -> Option<()> {
        let range = span.start..span.end;
        match (event, pieces.last_mut()) {
            (CallbackEvent::OpenStartTag { name }, _) => {
                let start = range.start + usize::from(html.get(range.start) == Some(&b'<'));
                pieces.push(Piece::Open { name: start..start + name.len(), attributes: Vec::new() });
            }
            (CallbackEvent::AttributeName { .. }, Some(Piece::Open { attributes, .. })) => {
                attributes.push([range, 0..0])
            }
            (CallbackEvent::AttributeValue { .. }, Some(Piece::Open { attributes, .. })) => {
                attributes.last_mut()?[1] = range
            }
            (CallbackEvent::EndTag { name }, _) => {
                pieces.push(Piece::Close(String::from_utf8_lossy(name).into_owned()))
            }
            (CallbackEvent::String { .. }, _) => pieces.push(Piece::Text(range)),
            _ => {}
        }
        None
    };
    Tokenizer::new_with_emitter(html, CallbackEmitter::new(note)).for_each(drop);
    pieces
}

/// The strings in quotes.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let quote = text.chars().find(|c| matches!(c, '"' | '\'')).unwrap_or('"');
    text.split(quote).skip(1).step_by(2)
}

/// The names that an expression starts its chains with, each with its offset and whether it is called.
fn first_names(expression: &str) -> Vec<(usize, &str, bool)> {
    let mut names = Vec::new();
    let mut start = None;
    let mut in_string = false;
    for (at, c) in expression.char_indices().chain([(expression.len(), ' ')]) {
        in_string ^= c == '\'';
        let is_in_name = (c.is_alphanumeric() || matches!(c, '_' | '$')) && !in_string;
        match (start, is_in_name) {
            (None, true) => start = Some(at),
            (Some(first), false) => {
                let before = expression[..first].trim_end_matches("this.");
                let name = &expression[first..at];
                let is_member =
                    before.ends_with('.') || (before.trim_end().ends_with('|') && !before.trim_end().ends_with("||"));
                if !is_member && name.starts_with(char::is_alphabetic) && !NO_MEMBERS.split(' ').any(|it| it == name) {
                    names.push((first, name, c == '('));
                }
                start = None;
            }
            _ => {}
        }
    }
    names
}

impl<'a> Reader<'a> {
    fn line(&self, byte: usize) -> u32 {
        self.lines.at(byte as u32)
    }

    fn at(&self, range: &Range<usize>) -> &'a str {
        self.source.get(range.clone()).unwrap_or_default()
    }

    fn open_element(&mut self, name: Range<usize>, attributes: &[[Range<usize>; 2]]) {
        let tag = self.at(&name).to_lowercase();
        let line = self.line(name.start);
        let value_of =
            |wanted: &str| attributes.iter().find(|[name, _]| self.at(name) == wanted).map(|[_, value]| self.at(value));
        let method = value_of("method").or(value_of("formmethod")).and_then(verb);
        let method = self.spoofed_method(&tag, name.end).or(method);
        let label = ["aria-label", "title", "value"].into_iter().find_map(value_of).filter(|_| tag != "form");
        // Razor names a controller's action.
        let controller = value_of("asp-controller");
        let action = value_of("asp-action").filter(|it| !it.starts_with('@'));
        let def = DefId(self.facts.definitions.len() as u32);
        let first_wire = self.facts.wires.len();
        let mut acts = false;
        for [name, value] in attributes {
            acts |= self.attribute(self.at(name), value, method, def);
        }
        if let Some(action) = action {
            let key = controller.map_or(action.to_owned(), |class| format!("{class}.{action}"));
            let method = method.unwrap_or(if tag == "form" { "POST" } else { "GET" });
            self.facts.add_wire(WireKind::Address, line, method, &key, Some(def));
            acts = true;
        }
        if let Some(component) = tag.strip_prefix("x-") {
            self.facts.add_wire(WireKind::Render, line, "view", &format!("components.{component}"), Some(def));
        } else if tag.contains('-') {
            self.facts.add_wire(WireKind::Render, line, "selector", &tag, Some(def));
        }
        let around = self.open.last().map(|&(def, ..)| def);
        if !acts {
            for claim in &mut self.facts.wires[first_wire..] {
                claim.wire.holder.scope = around;
                claim.wire.target.scope = around;
            }
            for (.., depth) in self.open.iter_mut().filter(|(_, open, _)| *open == tag) {
                *depth += 1;
            }
            // A form goes by its button.
            if let Some(form) =
                around.filter(|_| tag == "button").map(|def| &mut self.facts.definitions[def.0 as usize])
            {
                form.name.truncate(form.name.find(' ').unwrap_or(form.name.len()));
            }
            return;
        }
        let end_line = attributes.last().map_or(line, |[name, value]| self.line(name.end.max(value.end)));
        self.facts.define(Kind::Element, &format!("<{tag}>"), line..=end_line, None);
        self.add_label(def, label.unwrap_or_default());
        if !EMPTY_ELEMENTS.contains(&&*tag) {
            self.open.push((def, tag, 0));
        }
    }

    /// A form sends only GET and POST, so Blade's `@method("PUT")` in it says what it stands for.
    fn spoofed_method(&self, tag: &str, start: usize) -> Option<&'static str> {
        let form = self.source.get(start..).filter(|_| tag == "form")?.split("form>").next()?;
        let (_, rest) = form.split_once("@method(").or(form.split_once("method_field("))?;
        verb(quoted(rest).next()?)
    }

    fn close_element(&mut self, tag: &str) {
        match self.open.iter().rposition(|(_, open, _)| open == tag) {
            Some(at) if self.open[at].2 == 0 => self.open.truncate(at),
            Some(at) => self.open[at].2 -= 1,
            None => {}
        }
    }

    fn text(&mut self, range: Range<usize>) {
        let text = self.at(&range);
        let line = self.line(range.end);
        self.open.retain(|(def, ..)| line <= self.facts.definitions[def.0 as usize].line + MAX_ELEMENT_LINES);
        for (def, ..) in self.open.clone() {
            let definition = &mut self.facts.definitions[def.0 as usize];
            definition.end_line = definition.end_line.max(line);
            self.add_label(def, text);
        }
        // Angular's `@if (ready) {`.
        let has_component = self.has_component;
        if has_component {
            for (at, _) in text.match_indices('@') {
                let head = text[at..].lines().next().unwrap_or_default();
                if let (Some(open), Some(close)) = (head.find('('), head.rfind(')')) {
                    let owner = self.open.last().map(|it| it.0);
                    self.bind(range.start + at + open..range.start + at + close, "", owner);
                }
            }
        }
    }

    /// Of a tag, only its strings are seen, as in `{% trans "Save" %}`.
    fn add_label(&mut self, def: DefId, text: &str) {
        let name = &mut self.facts.definitions[def.0 as usize].name;
        let mut seen = Vec::new();
        let mut from = 0;
        for tag in tags_of(text).0 {
            seen.push(&text[from..tag.start]);
            seen.extend(quoted(&text[tag.clone()]).next());
            from = tag.end;
        }
        seen.push(&text[from..]);
        for word in
            seen.into_iter().flat_map(str::split_whitespace).filter(|word| word.starts_with(char::is_alphanumeric))
        {
            if name.len() + word.len() < MAX_LABEL_BYTES && !name.ends_with(word) {
                name.extend([" ", word]);
            }
        }
    }

    /// Returns whether it makes the element act.
    fn attribute(&mut self, name: &str, value: &Range<usize>, method: Option<&str>, def: DefId) -> bool {
        let is_event = name.starts_with(['(', '@'])
            || ["on", "ng-click", "ng-submit", "ng-change", "x-on:", "v-on:"]
                .iter()
                .any(|start| name.starts_with(start));
        if is_event {
            return self.bind(value.clone(), "event", Some(def));
        }
        if name.starts_with(['[', '*']) {
            self.bind(value.clone(), "", Some(def));
            return false;
        }
        let plain = name.trim_start_matches("th:");
        let method = match plain.strip_prefix("hx-") {
            Some(method) => verb(method),
            None if plain.ends_with("action") && !plain.starts_with("data-") => method.or(Some("GET")),
            None if ADDRESS_ATTRIBUTES.contains(&plain) => Some("GET"),
            None => plain.starts_with("data-").then_some("ANY"),
        };
        let Some((method, (kind, key))) = method.zip(address(self.at(value))) else { return false };
        let line = self.line(value.start);
        self.facts.add_wire(kind, line, method, &key, Some(def));
        if let Some(claim) = self.facts.wires.last_mut() {
            claim.wire.is_tentative = true;
        }
        if let Some(attribute) = plain.strip_prefix("data-") {
            self.facts.add_wire(WireKind::Attribute, line, "", attribute, Some(def));
        }
        true
    }

    /// Returns whether the expression calls anything.
    fn bind(&mut self, expression: Range<usize>, label: &str, scope: Option<DefId>) -> bool {
        let names = first_names(self.at(&expression));
        for &(at, name, is_called) in names.iter().filter(|it| self.has_component || (it.2 && !label.is_empty())) {
            let label = match (is_called, label) {
                (false, _) => "",
                (true, "") => "call",
                (true, label) => label,
            };
            self.facts.add_wire(WireKind::Binding, self.line(expression.start + at), label, name, scope);
        }
        names.iter().any(|&(.., is_called)| is_called)
    }

    /// Blade's `@include("parts.menu")` and its like.
    fn directives(&mut self) {
        for (at, _) in self.source.match_indices('@') {
            let Some((name, rest)) = self.source[at + 1..].lines().next().and_then(|line| line.split_once('(')) else {
                continue;
            };
            if let Some(view) = quoted(rest).next()
                && matches!(name, "include" | "includeIf" | "extends" | "component" | "each")
            {
                self.facts.add_wire(WireKind::Render, self.line(at), "view", view, None);
            }
        }
    }

    fn template_tag(&mut self, tag: Range<usize>) {
        let text = self.at(&tag);
        let line = self.line(tag.start);
        let inside = text.trim_matches(['{', '}', '%', '-', ' ', '~']);
        let name = quoted(inside).next().or(inside.strip_prefix('>').and_then(|rest| rest.split_whitespace().next()));
        match (inside.split(' ').next().unwrap_or_default(), name) {
            ("include" | "extends" | "template" | "import" | "from" | ">", Some(name)) => {
                self.facts.add_wire(WireKind::Render, line, "include", name, None);
            }
            ("define", Some(name)) => self.facts.add_wire(WireKind::Template, line, "", name, None),
            _ if self.has_component => _ = self.bind(tag, "", None),
            _ => {}
        }
    }
}

/// What an attribute's value asks for: a path, or a route by its name.
fn address(value: &str) -> Option<(WireKind, String)> {
    let value = value.trim().trim_start_matches("@{");
    let tags = tags_of(value).0;
    for tag in tags.iter().map(|tag| &value[tag.clone()]) {
        let is_by_name =
            ["url ", "url_for(", "url(", "route ", "route(", "path("].iter().any(|helper| tag.contains(helper));
        match quoted(tag).next() {
            Some(path) if path.starts_with('/') => return Some((WireKind::Request, without_format_verbs(path))),
            Some(name) if is_by_name => return Some((WireKind::Address, name.to_owned())),
            _ => {}
        }
    }
    let mut path = String::new();
    let mut from = 0;
    for tag in tags {
        path.extend([&value[from..tag.start], "{}"]);
        from = tag.end;
    }
    path.push_str(value[from..].split('(').next().unwrap_or_default());
    let is_own = path.trim_start_matches("{}").starts_with('/') && !path.starts_with("//");
    (is_own && path.contains(char::is_alphabetic)).then(|| {
        (WireKind::Request, path.trim_end_matches('}').to_owned() + if path.ends_with("{}") { "}" } else { "" })
    })
}

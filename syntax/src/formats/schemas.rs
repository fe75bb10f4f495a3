//! SQL files, Prisma's models and Protobuf's services.

use std::sync::LazyLock;

use crate::tree::{Grammar, Node, Tree};
use crate::wiring::sql;
use crate::{DefId, Facts, Kind, Operand, WireKind};

static PRISMA: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_prisma_io::LANGUAGE.into(), &[], &["string"]));
static PROTOBUF: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_proto::LANGUAGE.into(), &[], &["string"]));

/// A larger file is a dump of rows.
const MAX_SQL_BYTES: usize = 512 << 10;
const MAX_TABLE_LINES: usize = 500;

pub(super) fn sql(source: &str, facts: &mut Facts) {
    if source.len() > MAX_SQL_BYTES {
        facts.damage = Some(crate::Damage::TooLong);
    }
    let source = &source[..source.floor_char_boundary(MAX_SQL_BYTES)];
    let lines: Vec<&str> = source.lines().collect();
    for mut wire in sql::wires(source, 1, None) {
        if wire.kind == WireKind::Table && wire.label.is_empty() {
            let mut rest = lines.iter().skip(wire.line as usize - 1).take(MAX_TABLE_LINES);
            let length = rest.position(|line| line.trim_end().ends_with(';')).unwrap_or(0) as u32;
            wire.holder =
                Operand::of(Some(facts.define(Kind::Table, &wire.text, wire.line..=wire.line + length, None)));
        }
        facts.wires.push(wire.into());
    }
}

pub(super) fn define(facts: &mut Facts, kind: Kind, name: Node, whole: Node, parent: Option<DefId>) -> DefId {
    facts.define(kind, name.text(), name.line()..=whole.end_line(), parent)
}

fn unquoted(string: Node<'_>) -> &str {
    string.text().trim_matches(['"', '\''])
}

pub(super) fn prisma(source: &str, facts: &mut Facts) {
    let tree = Tree::parse(&PRISMA, source, source.as_bytes());
    facts.damage = tree.damage;
    for model in tree.nodes_from(0).filter(|node| matches!(node.kind(), "model_declaration" | "view_declaration")) {
        let Some(name) = model.child("identifier") else { continue };
        let def = define(facts, Kind::Table, name, model, None);
        facts.add_wire(WireKind::Table, name.line(), "model", name.text(), Some(def));
        for line in model.child("statement_block").into_iter().flat_map(Node::children) {
            if let ("column_declaration", Some(column)) = (line.kind(), line.first()) {
                define(facts, Kind::Field, column, line, Some(def));
            } else if line.text().starts_with("@@map")
                && let Some(table) = line.descendants().find(|it| it.kind() == "string")
            {
                facts.add_wire(WireKind::Table, line.line(), "", unquoted(table), Some(def));
            }
        }
    }
}

pub(super) fn protobuf(source: &str, facts: &mut Facts) {
    let tree = Tree::parse(&PROTOBUF, source, source.as_bytes());
    facts.damage = tree.damage;
    for node in tree.root().into_iter().flat_map(Node::children) {
        if let Some(name) = node.child("message_name") {
            let message = define(facts, Kind::Schema, name, node, None);
            for field in node.child("message_body").into_iter().flat_map(Node::children) {
                field.child("identifier").map(|name| define(facts, Kind::Field, name, field, Some(message)));
            }
        } else if let Some(name) = node.child("service_name") {
            let service = define(facts, Kind::Schema, name, node, None);
            for rpc in node.children().filter(|it| it.kind() == "rpc") {
                read_rpc(rpc, name.text(), service, facts);
            }
        }
    }
}

fn read_rpc(rpc: Node, service_name: &str, service: DefId, facts: &mut Facts) {
    let Some(name) = rpc.child("rpc_name") else { return };
    let def = define(facts, Kind::Operation, name, rpc, Some(service));
    facts.add_wire(WireKind::Operation, name.line(), "RPC", &format!("/{service_name}/{}", name.text()), Some(def));
    // A gateway serves it over HTTP too: `option (google.api.http) = { post: "/v1/users" }`.
    let parts: Vec<Node> = rpc.descendants().filter(|it| matches!(it.kind(), "identifier" | "string")).collect();
    for pair in parts.windows(2).filter(|pair| pair[1].kind() == "string") {
        if let Some(method) = crate::wiring::verb(pair[0].text()) {
            facts.add_wire(WireKind::Route, pair[1].line(), method, unquoted(pair[1]), Some(def));
        }
    }
}

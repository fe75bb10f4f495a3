//! MyBatis's XML, in which each statement is the body of a method.

use xmlparser::{ElementEnd, Token, Tokenizer};

use crate::tree::Lines;
use crate::wiring::sql;
use crate::{Claim, Damage, Facts, Kind, WireKind};

const STATEMENTS: [&str; 4] = ["select", "insert", "update", "delete"];

pub(super) fn read(source: &str, facts: &mut Facts) {
    let lines = Lines::of(source);
    let mut element = "";
    let mut class = "";
    // The statement that is being read, with its text so far. Its tags are blanked, and its lines kept.
    let mut open: Option<(crate::DefId, u32, String)> = None;
    for token in Tokenizer::from(source) {
        let token = match token {
            Ok(token) => token,
            Err(error) => return facts.damage = Some(Damage::SyntaxError(error.pos().row)),
        };
        let line = lines.at(token.span().start() as u32);
        match token {
            Token::ElementStart { local, .. } => element = local.as_str(),
            Token::Attribute { local, value, .. } if element == "mapper" && local == "namespace" => {
                class = value.as_str().rsplit('.').next().unwrap_or_default();
            }
            Token::Attribute { local, value, .. } if STATEMENTS.contains(&element) && local == "id" => {
                let def = facts.define(Kind::Operation, &value, line..=line, None);
                facts.add_wire(WireKind::Implements, line, "", &format!("{class}.{value}"), Some(def));
                open = Some((def, line, String::new()));
            }
            Token::Text { text } | Token::Cdata { text, .. } if let Some((_, first_line, body)) = &mut open => {
                let missing = (line - *first_line) as usize - body.matches('\n').count();
                body.extend(std::iter::repeat_n('\n', missing).chain([' ']));
                body.push_str(&text.replace('#', "$"));
            }
            Token::ElementEnd { end: ElementEnd::Open, .. }
                if element == "set"
                    && let Some((.., body)) = &mut open =>
            {
                body.push_str(" set ");
            }
            Token::ElementEnd { end: ElementEnd::Close(_, name), .. } if STATEMENTS.contains(&name.as_str()) => {
                if let Some((def, first_line, body)) = open.take() {
                    facts.extend_last(line);
                    facts.wires.extend(sql::wires(&body, first_line, Some(def)).into_iter().map(Claim::from));
                }
            }
            _ => {}
        }
    }
}

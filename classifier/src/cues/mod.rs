//! The cues: phrases that tell a class. They are tried group by group, and the first that fits decides.
//!
//! So the order of [`GROUPS`] is their precedence: "what breaks in other repos" is cross-repo before it is a blast
//! radius, and "when was the call from A to B deleted" is history before it is a path.

mod elsewhere;
mod graph;
mod plain;
mod symbols;

use crate::pattern::{self, Found};
use crate::tokens::Token;
use crate::{Class, Classification, Relation, SubQuery, literal, names};

/// Patterns that all mean the same.
struct Group {
    class: Class,
    relation: Relation,
    /// A leading `<` marks a pattern whose first capture is a path's end, and whose second is its start.
    patterns: &'static [&'static str],
}

const GROUPS: &[&[Group]] = &[
    plain::ORDERS,
    plain::TEXT_SEARCHES,
    graph::ROUTES,
    plain::MECHANISMS,
    elsewhere::OTHER_REPOSITORIES,
    graph::OWN_CHANGES,
    elsewhere::HISTORY,
    elsewhere::DOCUMENTS,
    graph::SHAPE,
    graph::IMPACT,
    graph::PATHS,
    symbols::ONE_HOP,
    graph::LOOSE_IMPACT,
    symbols::DEFINITIONS,
    elsewhere::LIBRARIES,
    plain::USES,
    plain::TOPICS,
];

pub(crate) fn strongest(tokens: &[Token], only: Option<Class>) -> Option<Classification> {
    let mut groups = GROUPS.iter().copied().flatten().filter(|group| only.is_none_or(|class| class == group.class));
    groups.find_map(|group| {
        group.patterns.iter().find_map(|pattern| {
            let (is_reversed, pattern) = pattern.strip_prefix("< ").map_or((false, *pattern), |rest| (true, rest));
            let found = pattern::find(pattern, tokens)?;
            let mut sub_query = sub_query(group, &found, tokens)?;
            if is_reversed {
                sub_query.names.reverse();
            }
            Some(Classification { class: group.class, reason: reason(&found, tokens), sub_query })
        })
    })
}

/// None where a cue needs a subject and the question has none, as in "who calls it".
fn sub_query(group: &Group, found: &Found, tokens: &[Token]) -> Option<SubQuery> {
    let mut slots = found.captures.iter().map(|capture| &tokens[capture.clone()]);
    let mut sub_query = SubQuery::new(group.relation);
    match (group.class, slots.len()) {
        (Class::Unknown | Class::Conceptual, _) => {}
        (Class::ArchitectureShape, _) => sub_query.names = names::parts(group.relation, tokens),
        (Class::Docs, _) => {
            sub_query.names.extend(tokens.iter().filter(|token| token.is_code()).map(|token| token.text.to_owned()))
        }
        (Class::Identifier, _) => {
            let slot = slots.next().unwrap_or(tokens);
            let text = slot
                .iter()
                .find(|token| token.is_code())
                .map(|token| token.text.to_owned())
                .or_else(|| names::in_slot(slot))?;
            let is_quoted = slot.iter().any(|token| token.shape == crate::tokens::Shape::Quoted);
            sub_query = literal::wanted(&if is_quoted { format!("`{text}`") } else { text });
        }
        (Class::PathQuery, 0) => sub_query.names = names::ends(tokens),
        (Class::PathQuery, _) => {
            // In "I'm in `save`. How does it reach `send`?", the start is named outside the cue.
            let outside = || names::subjects(None, &tokens[..found.span.start]).pop();
            let ends = slots.map(|slot| names::in_slot(names::before_waypoint(slot)).or_else(outside));
            sub_query.names = ends.collect::<Option<_>>()?;
            let waypoint =
                names::waypoint(tokens).filter(|name| sub_query.names.len() == 2 && !sub_query.names.contains(name));
            waypoint.into_iter().for_each(|name| sub_query.names.insert(1, name));
        }
        _ => sub_query.names = names::subjects(slots.next(), tokens),
    }
    (group.class != Class::TypedSymbol || !sub_query.names.is_empty()).then_some(sub_query)
}

fn reason(found: &Found, tokens: &[Token]) -> String {
    let is_captured = |index: &usize| found.captures.iter().any(|capture| capture.contains(index));
    let mut words: Vec<&str> =
        found.span.clone().map(|index| if is_captured(&index) { "…" } else { tokens[index].text }).collect();
    words.dedup();
    if words.len() > 8 {
        words.splice(4..words.len() - 3, ["…"]);
    }
    format!("has the cue \"{}\"", words.join(" "))
}

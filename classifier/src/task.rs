//! Tasks that are given to an agent. The model is fitted to questions, and takes many orders for look-ups or small talk.

const LEAD_INS: [&str; 18] = [
    "please", "can", "could", "would", "you", "i", "we", "i'd", "like", "want", "need", "to", "should", "let's",
    "lets", "help", "me", "now",
];
const BUILDING_VERBS: [&str; 21] = [
    "add",
    "build",
    "convert",
    "create",
    "delete",
    "design",
    "extend",
    "implement",
    "integrate",
    "introduce",
    "migrate",
    "port",
    "redesign",
    "refactor",
    "remove",
    "replace",
    "restructure",
    "rewrite",
    "split",
    "support",
    "upgrade",
];

/// Whether a text orders something to be built or rebuilt, as "please add dark mode" does.
pub fn is_order_to_build(text: &str) -> bool {
    let mut words = text.split_whitespace().map(|word| word.trim_end_matches([',', ':']).to_lowercase());
    let verb = words.find(|word| !LEAD_INS.contains(&word.as_str()));
    verb.is_some_and(|verb| BUILDING_VERBS.contains(&verb.as_str())) && words.next().is_some()
}

//! Cues of questions that need no graph: text searches, topics, and what is no search at all.

use super::Group;
use crate::{Class, Relation};

pub(super) const ORDERS: &[Group] = &[Group {
    class: Class::Unknown,
    relation: Relation::Topic,
    patterns: &[
        "^ can|could|would|will you please? help|fix|write|make|do|run|try|deploy|push|commit|finish|redo|undo|repeat .. %",
        "^ please? commit it|this|these|everything|and",
        "^ please? now? just? push|deploy|merge|ship|revert|undo|redo|rerun|run|fix|refactor|rewrite|delete|rename|format|clean|finish|apply|make it|this|that|these|them|everything|and !all",
        "^ please? now? write|compose|draft|generate|create|open|send|book|order|tell|give|sing me|us? a|an|some .. haiku|poem|story|song|joke|email|essay|letter|limerick|recipe|pr|pull|flight|pizza|tweet|summary",
        "^ please? now? run|rerun|execute the|all tests|build|linter|suite %",
        "^ please? push|deploy|merge|ship|commit to|into|my|the main|master|prod|production|staging|changes|branch",
        "^ what's|whats|what is? the weather|time|date|capital|meaning !of|zone|format|parser",
        "^ what's|whats|what is? the capital|meaning of !$",
        "^ what time|day is it",
        "^ what is|are ... times|plus|minus|divided .. %",
        "^ who|how|what are you",
        "^ who won",
        "^ translate this|that|it",
        "lorem ipsum",
    ],
}];

pub(super) const TEXT_SEARCHES: &[Group] = &[Group {
    class: Class::Identifier,
    relation: Relation::Mentions,
    patterns: &[
        "occurrences|occurrence|mentions|matches|hits of|for {}",
        "lines|files|places|code|comments|everything|anything that|which? containing|contain|contains|matching|mentioning|mention|mentions|cite|cites|citing {$}",
        "who|what cites|mentions {$}",
        "^ grep|rg for? {}",
        "string|literal|text|phrase|regex $code",
    ],
}];

/// Questions about a mechanism of the code, which may share its words with any other cue.
pub(super) const MECHANISMS: &[Group] = &[Group {
    class: Class::Conceptual,
    relation: Relation::Topic,
    patterns: &[
        "^ how|where is|are ... handled|stored|generated|computed|calculated|detected|parsed|rendered|cached|validated|tracked|persisted|serialized|serialised|prevented|recorded",
        "^ how|where do|does we|it|the .. detect|compute|calculate|parse|render|store|track|prevent|generate|handle|record|persist|eliminate|find",
        "^ where's|where|find|show is|me? the code|logic|function that|which !calls|imports|uses|depends|cites",
    ],
}];

pub(super) const USES: &[Group] = &[Group {
    class: Class::Identifier,
    relation: Relation::Mentions,
    patterns: &[
        "where is|are|does|do {$} get? used|referenced|mentioned|set|read|appear|occur|thrown|raised|logged|printed|emitted|assigned|written|show %",
        "where do we use|set|read|mention|reference|log|print {$} %",
        "^ where does|is {$} come|coming from",
        "^ find|search|locate|look for? all|every? {$} %",
        "^ search the? repo|codebase|code for {$}",
        "^ env|environment|config var|variable|key {$} %",
    ],
}];

pub(super) const TOPICS: &[Group] = &[Group {
    class: Class::Conceptual,
    relation: Relation::Topic,
    patterns: &["^ explain? how !to|about|come|so|now ... $lib", "^ where|why|what|which ... $lib"],
}];

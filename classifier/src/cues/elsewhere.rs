//! Cues of questions whose answer lies outside today's source: other repositories, history, documentation.

use super::Group;
use crate::{Class, Relation};

pub(super) const OTHER_REPOSITORIES: &[Group] = &[Group {
    class: Class::CrossRepoImpact,
    relation: Relation::Impact,
    patterns: &[
        "cross-repo*|multi-repo*|cross-service|cross-project|org-wide|organization-wide|organisation-wide|company-wide|fleet-wide",
        "cross|multi repo|repository|service",
        "repos|codebases|microservices",
        "which|what|all|other|our|across|many|any|sibling|downstream|both|every|those|these .. repositories",
        "other|another|sibling|downstream|external|dependent|consuming|consumer|separate|every|each our? repo|repository|codebase|projects|project|services|service|teams|team|apps|applications",
        "which|what|any of? our|the? services|projects|teams|apps .. use|uses|call|calls|consume|depend|import|rely|need|break|would|will|read|subscribe|still|pin|are|listen",
        "across|throughout .. services|projects|org|organization|organisation|company|teams|workspace",
        "outside|beyond of? this|the|our repo|repository|codebase|project|service",
        "consumers|clients|users|customers of our|this .. sdk|api|library|package|crate|client|lib",
        "external|downstream|third-party|outside consumers|clients|users",
        "who consumes ... api|endpoint|package|library|sdk|topic|event",
        "!this|the|our .. repo|service break|depend|rely|use|need|still|import|call",
        "in|from the !whole|entire|current|same .. repo ... break*|affect*|uses|use|call*|depend*",
        "depend|depends on anything in",
    ],
}];

pub(super) const HISTORY: &[Group] = &[Group {
    class: Class::History,
    relation: Relation::History,
    patterns: &[
        "^ git log|blame|show|diff|bisect|history|shortlog",
        "^ blame|bisect",
        "git|commit|change|revision|version|file history|log|blame of|for|on",
        "^ show? me? the? history of|for",
        "when was|were|did ... add|added|introduce|introduced|remove|removed|delete|deleted|change|changed|rename|renamed|create|created|land|merged|written|deprecated|modified|touched|updated|moved|switch|start|stop|break|become|appear|drop|dropped|migrate|last|first|fixed|ship|shipped|go|get",
        "when did we|you|they|this|that",
        "since when",
        "who last|originally|first|recently? wrote|added|changed|introduced|removed|deleted|modified|touched|authored|committed|created|edited|renamed|broke|reverted|refactored|merged|worked|made|updated|implemented|rewrote",
        "who has|have|is? been? working|worked|contributed|contributes|maintains|committing",
        "why was|were ... added|introduced|removed|deleted|changed|renamed|deprecated|reverted|dropped|moved|rewritten|replaced|disabled|made|split|created|bumped|switched",
        "why did we|they|you|someone",
        "which|what|the|last|latest|first|recent|find|list|show|in .. commit|commits|pr|prs that|which|where? introduced|added|removed|changed|broke|touched|touching|modified|deleted|fixed|renamed|did|was|made|to|for|on|by|from|since|in",
        "^ the? commit|commits|pr|prs that|which|where|touching|by|from|since|mentioning|between|for|about",
        "which pull request",
        "recent|latest|last commits|changes|edits|modifications|commit",
        "what|what's|which|anything .. changed|modified|added|removed|landed|merged|happened|different ... since|between|last|recently|yesterday|today|lately|ago|week|month|sprint|release",
        "^ what|what's has? changed",
        "how has|have|did ... changed|evolved|change|evolve",
        "diff|changes|differences between ... and|vs",
        "changes|diff|commits ... since",
        "has|have|was|were|did ... always been|be|like|return*|use*|had",
        "look|looked like before|in|last|originally|at",
        "used to be|return|take|call|have|do|work|look|live",
        "was|were ... renamed|moved from",
        "previous|earlier|old|older|original version|versions|implementation|name of !our",
        "first|which|what version|release that? shipped|added|introduced|removed|dropped|included",
        "the revert of",
        "was ... reverted",
        "last modified|changed|touched|edited|updated by|date|time|when",
        "churn|most-changed",
        "changed|change|modified most often|frequently",
        "how old is",
    ],
}];

const fn docs(patterns: &'static [&'static str]) -> Group {
    Group { class: Class::Docs, relation: Relation::Topic, patterns }
}

pub(super) const DOCUMENTS: &[Group] = &[docs(&[
    "readme|documentation|documented|tutorial|handbook|runbook|wiki|cheatsheet|quickstart|faq|manpage",
    "docs|doc|guide|guides|guidelines|manual for|on|about|of|say|says|to|page|explaining|describing",
    "docs|guide|guidelines|manual|changelog|instructions %",
    "the|our|official|any|in docs|changelog",
    "api|language|cli|config|configuration reference",
    "release|upgrade|migration notes|guide",
    "design|decision|architecture doc|docs|document|documents|record|records",
    "adr|adrs|rfc for|on|about|that|explains|covers|says",
    "what does $ say",
    "getting started",
    "^ any|list|show|find|search|my|our|what? me? the|my|our? notes on|about|for|mentioning|tagged",
])];

pub(super) const LIBRARIES: &[Group] = &[docs(&[
    "how do|can|should|would i|you|one ... $lib",
    "how to ... $lib",
    "$lib ... how to|do|can",
    "how do|can|should i|you use|configure|install|set|enable|disable|mock|write|upgrade|migrate",
    "^ how to use|configure|install|set|enable|disable|mock|write|upgrade|migrate",
    "recommended|correct|idiomatic|proper|right|best|canonical|official way|practice|practices|approach|pattern",
    "^ does|do|can|is $lib",
    "out of the box",
    "what|which .. options|arguments|parameters|flags|props|values does|do|can ... accept|take|support",
    "difference|differences between ... $lib",
    "$lib ... difference|vs|versus|syntax|usage|example|examples",
    "syntax|example|examples for|of ... $lib",
    "syntax|usage|example|examples %",
    "what's|what is? new in",
    "^ what|what's ... in $lib %",
])];

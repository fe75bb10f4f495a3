//! Tells the blast radius of a name from that of the asker's own changes, and from a choice of tests.

use crate::tokens::Token;
use crate::{Class, Relation, SubQuery, names, pattern};

const OWN_CHANGES: [&str; 6] = [
    "my|our|these|uncommitted|unstaged|staged|pending|local|current .. changes|change|edits|diff|patch|pr|branch|work|modifications",
    "this|the diff|patch|pr|branch|changeset",
    "working tree|copy|directory",
    "did|have i|we break|broken anything? %",
    LAST_COMMIT,
    "what|anything i|we|i've|we've have? just? changed|edited|touched|broke|broken",
];
const TESTS: [&str; 3] = [
    "which|what|any .. tests|specs|test",
    "tests|specs .. run|rerun|re-run|affected|impacted|cover|covers|covering|exercise|reach|for",
    "is|are ... tested|covered",
];
const OBJECT: &str = "change|changing|edit|editing|remove|removing|rename|renaming|modify|touch|use|uses|call|calls|import|imports|consume|consumes|on|cover|covers|exercise|reach|for {}";
const LAST_COMMIT: &str = "last|latest|previous commit";
const BRANCH: &str = "my|our|this|the|current .. branch|pr";

pub(crate) fn refine(class: Class, sub_query: &mut SubQuery, tokens: &[Token]) {
    let has = |patterns: &[&str]| patterns.iter().any(|it| pattern::find(it, tokens).is_some());
    let is_base =
        |pair: &&[Token]| matches!(&*pair[0].word, "against" | "since" | "vs" | "versus" | "to" | "with" | "from");
    let could_be_revision = |pair: &&[Token]| {
        let is_usual =
            matches!(&*pair[1].word, "main" | "master" | "develop" | "trunk") || pair[1].word.starts_with("head");
        is_usual
            || pair[1].is_version()
            || (pair[1].ends_clause && matches!(&*pair[0].word, "against" | "vs" | "versus"))
            || (pair[1].is_code() && pair[0].word == "since")
    };
    let revision = tokens.windows(2).filter(is_base).find(could_be_revision).map(|pair| pair[1].text);
    let names_code = tokens.iter().any(|token| token.is_code() && Some(token.text) != revision);
    let is_of_tests = has(&TESTS);
    // With no token that is plainly code, the words around the cue would pass for the name.
    if !names_code && (is_of_tests || class == Class::CrossRepoImpact) {
        let object = pattern::find(OBJECT, tokens).and_then(|found| names::in_slot(&tokens[found.captures[0].clone()]));
        object.into_iter().for_each(|name| sub_query.names = vec![name]);
    }
    let is_idle = |name: &String| {
        name.split(' ').all(|word| matches!(word, "run" | "rerun" | "re-run" | "need" | "now" | "first" | "next"))
    };
    let is_own = !names_code && (has(&OWN_CHANGES) || (is_of_tests && sub_query.names.iter().all(is_idle)));
    if is_own {
        sub_query.names.clear();
        sub_query.relation = Relation::Changes;
        sub_query.revision = revision
            .or(has(&[BRANCH]).then_some("origin/HEAD"))
            .or(has(&[LAST_COMMIT]).then_some("HEAD~1"))
            .map(str::to_owned);
    }
    if is_of_tests {
        sub_query.relation = Relation::Tests;
    }
}

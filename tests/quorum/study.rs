//! Ten questions on which a plain code graph lost to grep, or could not be asked. `fixtures/harness` holds their traps.

use serde_json::{Value, json};

use crate::support::{Project, expert, hits, hops, named_by, says, sites};

fn ask(question: &str) -> Value {
    Project::fixture("harness").ask(question)
}

#[test]
fn a_definition_has_its_whole_range_and_its_kind() {
    let answer = ask("Where is `SearchRouter` defined?");
    let best = &hits(&answer)[0];
    assert_eq!(
        json!([best["path"], best["line"], best["end_line"], best["kind"]]),
        json!(["src/search/router.ts", 7, 27, "class"])
    );
}

#[test]
fn a_union_type_has_every_importer_with_its_line() {
    assert_eq!(
        sites(&ask("Who imports `ExpertId`?")),
        ["src/index.ts:3", "src/search/router.ts:4", "src/search/weights.ts:1", "src/store/receipts.ts:2"]
    );
}

#[test]
fn a_vague_question_finds_the_deadline_wrapper_without_the_graph() {
    let answer = ask("How does expert fan-out handle timeouts?");
    assert_eq!(hits(&answer)[0]["name"], "withDeadline");
    assert_eq!(expert(&answer, "graph")["status"], "gated");
}

#[test]
fn the_uses_of_a_name_are_exactly_the_lines_that_hold_it() {
    assert_eq!(
        sites(&ask("Where is `emitSearchReceipt` used?")),
        [
            "docs/adr/0009-search-receipts.md:5",
            "src/search/router.ts:2",
            "src/search/router.ts:24",
            "src/store/receipts.ts:11"
        ]
    );
}

#[test]
fn ends_in_words_are_joined_by_the_real_chain_and_not_by_a_shared_import() {
    let answer = ask("How does the harness router reach the verify ladder?");
    assert_eq!(hops(&answer), ["HarnessRouter.route", "runTask", "checkPatch", "climb"]);
    says(&answer["summary"], "as HarnessRouter (src/harness/router.ts:6)");
    says(&answer["summary"], "as src/verify/ladder.ts");
    assert_eq!(answer["paths"][1]["hops"][1]["detail"], "only after an error");

    let to_a_type = ask("How does HarnessRouter reach LadderResult?");
    assert_eq!(hops(&to_a_type), ["HarnessRouter.route", "runTask", "checkPatch", "LadderResult.passed"]);
}

#[test]
fn changing_a_type_breaks_its_uses_and_then_theirs() {
    let answer = ask("What breaks if I change `ExpertId`?");
    let at_depth = |depth: u32| -> Vec<&str> {
        let ring = hits(&answer).iter().filter(|hit| hit["depth"] == depth);
        let mut names: Vec<&str> = ring.filter_map(|hit| hit["qualified"].as_str()).collect();
        names.sort_unstable();
        names
    };
    assert_eq!(at_depth(1), ["Expert", "Outcome", "SearchRouter.search", "merge", "weightOf"]);
    assert!(["HarnessRouter.route", "TextExpert", "emitSearchReceipt"].iter().all(|name| at_depth(2).contains(name)));
    assert_eq!(at_depth(3), ["main"]);
    says(&answer["summary"], "Public: it is exported at src/index.ts:3");
}

#[test]
fn hubs_are_ranked_and_located_and_may_be_types() {
    let answer = ask("What are the biggest architectural hubs?");
    assert_eq!(named_by(&answer, "graph")[..3], ["Finding", "Db", "Expert"]);
    assert_eq!(json!([hits(&answer)[1]["path"], hits(&answer)[1]["line"]]), json!(["src/store/db.ts", 1]));
}

#[test]
fn a_decision_record_comes_with_every_citation_in_any_padding() {
    for question in ["Which code cites ADR-009?", "what cites ADR 9", "adr-0009"] {
        let answer = ask(question);
        assert_eq!(hits(&answer)[0]["path"], "docs/adr/0009-search-receipts.md");
        assert_eq!(
            sites(&answer),
            [
                "docs/adr/0009-search-receipts.md:1",
                "src/search/router.ts:23",
                "src/store/receipts.ts:10",
                "tests/router.test.ts:7"
            ]
        );
    }
}

#[test]
fn an_interface_has_its_five_classes_and_nothing_else() {
    let answer = ask("What implements the `Expert` interface?");
    let mut names: Vec<&str> = hits(&answer).iter().map(|hit| hit["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["CommitExpert", "ManualExpert", "SymbolExpert", "TextExpert", "VectorExpert"]);
}

#[test]
fn the_extractor_says_what_it_is_unsure_of() {
    let answer = ask("Which edges is the extractor unsure of?");
    let report = &answer["report"];
    assert_eq!(json!([report["by_provenance"]["AMBIGUOUS"], report["self_edges"]]), json!([2, 0]));
    assert!(report["collapsed_edges"].as_u64() > Some(0));
    assert_eq!(report["dangling_imports"][0]["specifier"], "./generated/names.js");
    let review = report["review"].as_array().unwrap().iter().take(3);
    assert_eq!(
        json!(review.map(|edge| json!([edge["provenance"], edge["to"]])).collect::<Vec<_>>()),
        json!([
            ["AMBIGUOUS", "src/harness/plugins.ts:Slack.flush"],
            ["AMBIGUOUS", "src/harness/plugins.ts:Pager.flush"],
            ["INFERRED", "src/harness/plugins.ts:Pager.escalateToOnCall"]
        ])
    );
}

//! Classes, and what each question is taken to name.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quorum_classifier::{Class, LookUp, Presence, Question, Relation, Text, classify};

#[test]
fn each_class_is_told_from_its_neighbours() {
    let cases: [(Class, &[&str]); 10] = [
        (
            Class::TypedSymbol,
            &["wehre is Cart defined", "callers of `find`", "Cart.total return type", "what implements Gateway"],
        ),
        (
            Class::Identifier,
            &[
                "blast_radius",
                "Cart total Money",
                "ValueError: no path to the hub",
                "where is MAX_ITEMS used",
                "\"who calls it\"",
            ],
        ),
        (
            Class::Conceptual,
            &["how is the edit history stored", "code that breaks a text into pages", "price impact of a large order"],
        ),
        (Class::Docs, &["how do I mock a timer in vitest", "is the release process documented"]),
        (Class::History, &["when was the call from pay to refund removed", "who wrote the parser", "9fe31ab2"]),
        (
            Class::CrossRepoImpact,
            &["which other services break if I rename Order", "does the billing service use this endpoint"],
        ),
        (
            Class::PathQuery,
            &["I'm lost. How dose checkout get to charge?", "does pay ever call refund, directly or indirectly"],
        ),
        (Class::BlastRadius, &["can I drop Cart.total safely", "if I touch Money, what has to be retested"]),
        (Class::ArchitectureShape, &["any import cycles?", "what holds this code base together", "unused exports"]),
        (Class::Unknown, &["thanks!", "who calls it", "???", "please fix it"]),
    ];
    for (class, questions) in cases {
        for question in questions {
            assert_eq!(classify(question).class, class, "{question}: {}", classify(question).reason);
        }
    }
}

#[test]
fn a_sub_query_has_the_relation_and_the_names() {
    let cases: [(&str, Relation, &[&str]); 12] = [
        ("who calls of", Relation::Callers, &["of"]),
        ("what does Cart.total() call", Relation::Callees, &["Cart.total"]),
        ("I want to edit flush. Where is it declared?", Relation::Definition, &["flush"]),
        ("show the method total in class Cart", Relation::Definition, &["Cart.total"]),
        ("who calls save in store.py", Relation::Callers, &["store.py:save"]),
        ("signature of (*Server).Start", Relation::Definition, &["Server.Start"]),
        ("how is charge reached from `checkout`?", Relation::Path, &["checkout", "charge"]),
        ("checkout->charge", Relation::Path, &["checkout", "charge"]),
        ("how does the mail queue reach the retry policy", Relation::Path, &["mail queue", "retry policy"]),
        ("what breaks if I change the `strict` parameter of parseFile", Relation::Impact, &["parseFile"]),
        ("blast radius of Cart and Money", Relation::Impact, &["Cart", "Money"]),
        ("most imported files", Relation::FileHubs, &[]),
    ];
    for (question, relation, names) in cases {
        let read = classify(question).sub_query;
        assert_eq!(
            (read.relation, read.names.iter().map(String::as_str).collect::<Vec<_>>()),
            (relation, names.to_vec()),
            "{question}"
        );
    }
}

#[test]
fn patterns_are_told_from_literal_text() {
    let text = |question| classify(question).sub_query.text;
    assert_eq!(text(r"def\s+test_.*"), Some(Text::Regex(r"def\s+test_.*".into())));
    assert_eq!(text("/a b/"), Some(Text::Regex("a b".into())));
    assert_eq!(text("src/**/*.ts"), Some(Text::Glob("src/**/*.ts".into())));
    assert_eq!(text("\"a.*b\""), Some(Text::Literal("a.*b".into())));
    assert_eq!(text("items[0]"), Some(Text::Literal("items[0]".into())));
}

#[test]
fn depths_and_counts_are_read() {
    assert_eq!(classify("callers of pay and their callers, two levels up").sub_query.depth, Some(2));
    assert_eq!(classify("top 5 hubs").sub_query.count, Some(5));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_can_be_read_as_any_class(
        question in r#"((who|calls|from|to|of|in|how|does|reach|if|I|change|é|Ünï_c|->|“|谁|。|「|```|Error:|[`"'(*/.:?\\|-])[ \n]?){0,12}"#,
        class in proptest::sample::select(Class::ALL),
    ) {
        prop_assert!(!classify(&question).reason.is_empty());
        prop_assert_eq!(Question::new(&question).reading_as(class, None).class, class);
    }
}

#[test]
fn own_changes_are_asked_about_in_many_ways() {
    for (question, relation, revision) in [
        ("what tests do I need to run", Relation::Tests, None),
        ("what did I break", Relation::Changes, None),
        ("did I break anything?", Relation::Changes, None),
        ("review my changes", Relation::Changes, None),
        ("what did my last commit break", Relation::Changes, Some("HEAD~1")),
    ] {
        let read = classify(question).sub_query;
        assert_eq!((read.relation, read.revision.as_deref(), read.names.len()), (relation, revision, 0), "{question}");
    }
}

/// An index that has just these functions.
struct Functions(&'static [&'static str]);

impl LookUp for Functions {
    fn presence(&self, names: &[&str]) -> Vec<Presence> {
        names.iter().map(|name| if self.0.contains(name) { Presence::Defined } else { Presence::Absent }).collect()
    }
}

#[test]
fn the_index_tells_a_name_from_a_word() {
    let subjects = |defined| {
        let readings = Question::new("I looked at flush and at drain. Who calls that function?")
            .readings(Some(&Functions(defined)));
        readings[0].sub_query.names.clone()
    };
    assert_eq!(subjects(&["flush"]), ["flush"]);
    assert_eq!(subjects(&["drain"]), ["drain"]);
}

#[test]
fn readings_fall_in_confidence_and_add_up_to_at_most_one() {
    let readings = Question::new("is save_all used by anything important").readings(None);
    assert!(readings.len() > 1);
    assert!(readings[1..].is_sorted_by(|a, b| a.confidence >= b.confidence));
    assert!(readings.iter().map(|reading| reading.confidence).sum::<f32>() <= 1.001);
}

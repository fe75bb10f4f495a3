//! The vendor `embedding`, with the real model.

use serde_json::{Value, json};

use crate::support::{Project, example, expert, hits, says};

/// It shares no word with its answer.
pub(super) const REWORDED: &str = "where is the penalty for overdue items worked out";

#[test]
fn a_model_that_is_not_there_is_an_error_and_words_do_not_stand_in() {
    let project = Project::fixture("lending");
    project.configure(json!({"experts": {"semantic": {"vendor": "embedding", "options": {"folder": "nowhere"}}}}));
    let answer = project.ask("how are late books fined");
    assert_eq!(expert(&answer, "semantic")["status"], "error");
    says(&answer["warnings"], "Check `folder`");
    project.run(&["index"]).refuses(1, &["semantic (embedding)", "tokenizer.json"]);
}

#[test]
#[ignore = "needs the model all-MiniLM-L6-v2, which it downloads"]
fn the_real_model_finds_by_meaning_and_embeds_each_passage_once() {
    let project = Project::copy_of("lending");
    project.configure(example("embedding.json"));
    says(&project.ask(REWORDED)["warnings"], "Not yet embedded");
    project.text(&["index"]);
    let answer = project.ask(REWORDED);
    assert_eq!((&hits(&answer)[0]["path"], &answer["warnings"]), (&json!("src/lending/fines.py"), &Value::Null));

    let cache = project.home.join("vectors").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let cache = rusqlite::Connection::open(cache.min().unwrap()).unwrap();
    let passages = || cache.query_row("SELECT count(*) FROM passages", [], |row| row.get::<_, u32>(0)).unwrap();
    let before = passages();
    let moved = std::fs::read_to_string(project.repo.join("src/lending/notices.py")).unwrap();
    project
        .write("src/lending/notices.py", format!("\n\n{moved}\ndef brew_espresso(beans):\n    return grind(beans)\n"));
    let answer = project.ask("where is a cup of coffee made");
    assert_eq!((&hits(&answer)[0]["name"], &answer["warnings"]), (&json!("brew_espresso"), &Value::Null));
    assert_eq!(passages(), before + 1);

    // An `index` that was stopped has passages, and not yet all its files.
    cache.execute("DELETE FROM files", []).unwrap();
    let folder = project.home.join("models/Xenova/all-MiniLM-L6-v2");
    project.configure(json!({"experts": {"semantic": {"vendor": "embedding", "options": {"folder": folder}}}}));
    project.text(&["index"]);
    assert_eq!((passages(), &project.ask(REWORDED)["warnings"]), (before + 1, &Value::Null));
}

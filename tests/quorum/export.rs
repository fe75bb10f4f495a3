//! The graph in other programs' formats. `tests/outside` reads the diagrams back with Graphviz and Mermaid.

use std::fs;
use std::path::Path;

use expect_test::expect;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::Project;

#[test]
fn sqlite_opens_with_the_views_and_is_not_written_over_unasked() {
    let project = Project::fixture("lending");
    let file = project.scratch.path().join("new/graph.db");
    let export = ["export", "--format", "sqlite", "--output", file.to_str().unwrap()];
    project.text(&export);
    let callee = || -> String {
        let sql = "SELECT to_path FROM edges WHERE to_name = 'days_late' AND kind = 'calls'";
        rusqlite::Connection::open(&file).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
    };
    assert_eq!(callee(), "src/lending/models.py");
    fs::write(&file, "mine").unwrap();
    project.run(&export).refuses(2, &["exists", "--force"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
    project.text(&[&export[..], &["--force"]].concat());
    assert_eq!(callee(), "src/lending/models.py");
}

#[test]
fn a_diagram_has_a_level_and_a_scope() {
    let project = Project::with(&[
        ("app/a.py", "from app.b import g\ndef f(): g()\n"),
        ("app/b.py", "def g(): ...\n"),
        ("other.py", "import app.a\n"),
    ]);
    expect![[r#"
        flowchart LR
          n0["app/a.py"]
          n1["app/b.py"]
          n0 --> n1
          classDef hub stroke-width:3px
    "#]]
    .assert_eq(&project.text(&["export", "--format", "mermaid", "--scope", "app"]));
    expect![[r#"
        digraph quorum {
          rankdir=LR;
          node [shape=box, style=rounded, fontname="sans-serif"];
          n0 [label="f", tooltip="app/a.py"];
          n1 [label="g", tooltip="app/b.py"];
          n0 -> n1 [weight=1];
        }
    "#]]
    .assert_eq(&project.text(&["export", "--format", "dot", "--level", "symbols"]));
    project.run(&["export", "--scope", "absent"]).refuses(2, &["no file is in that scope"]);
    project.run(&["export", "--level", "files"]).refuses(2, &["is for diagrams"]);
}

#[test]
fn mermaid_gets_communities_where_it_could_not_draw_the_files() {
    let project = Project::with(&[("base.py", "")]);
    for at in 0..501 {
        project.write(&format!("user{at}.py"), "import base\n");
    }
    let ran = project.run(&["export", "--format", "mermaid"]);
    assert!(ran.stderr.contains("these are communities") && ran.stdout.lines().count() < 10, "{}", ran.stdout);
}

fn pages_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { pages_in(&path) } else { vec![path] }).collect()
}

#[cfg(unix)]
#[test]
fn every_link_of_a_vault_leads_to_a_page_and_a_block() {
    let project = Project::with(&[
        ("app/[id]/a|b#<img>.ts", "import { g } from '../../.lib/Kit';\nexport function f() { g() }\n"),
        (".lib/Kit.ts", "import { h } from './kit';\nexport function g() { h() }\n"),
        (".lib/kit.ts", "export function h() {}\n"),
        ("README.md", "# A ]] <b>title</b>\n\nSee `h()` in `.lib/kit.ts`.\n"),
    ]);
    let vault = project.scratch.path().join("vault");
    project.text(&["export", "--format", "obsidian", "--output", vault.to_str().unwrap()]);
    let pages = pages_in(&vault);
    let mut blocks = 0;
    for page in &pages {
        let text = fs::read_to_string(page).unwrap();
        for event in Parser::new_ext(&text, Options::ENABLE_WIKILINKS) {
            assert!(!matches!(event, Event::Html(_) | Event::InlineHtml(_)), "{text}");
            let Event::Start(Tag::Link { dest_url, .. }) = event else { continue };
            let (target, block) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            assert!(fs::read_to_string(vault.join(format!("{target}.md"))).unwrap().contains(&format!("{block}\n")));
            blocks += usize::from(!block.is_empty());
        }
    }
    let names: std::collections::HashSet<String> = pages.iter().map(|it| it.to_str().unwrap().to_lowercase()).collect();
    assert!(blocks >= 4 && names.len() == pages.len(), "{blocks} links to blocks in {pages:?}");
    assert!(pages.iter().all(|page| !page.strip_prefix(&vault).unwrap().to_str().unwrap().contains("/.")));
}

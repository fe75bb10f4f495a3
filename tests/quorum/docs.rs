//! The manual's examples run, its configs load, and its links lead somewhere.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::support::{Project, ran};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// These need an outside program's output, or run until they are stopped.
const NOT_RUN: [&str; 2] = ["examples/", "quorum ui"];
/// The id that the manual gives a note.
const NOTE: &str = r#"{"id": "3f2a", "text": "Rounds.", "anchors": [{"path": "README.md"}]}"#;
/// And an item of the worklog.
const ITEM: &str = r#"{"id": "7c1e", "title": "Round", "kind": "bug", "updated": "2024-01-01T00:00:00Z", "statuses": [{"id": "1", "text": "open", "created": "2024-01-01T00:00:00Z"}]}"#;

fn pages() -> Vec<PathBuf> {
    let manual = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    manual.filter(|path| path.is_file()).chain([Path::new(ROOT).join("README.md")]).collect()
}

/// The text inside each element that is wanted.
fn texts(page: &Path, is_wanted: impl Fn(&Tag) -> bool) -> Vec<String> {
    let source = fs::read_to_string(page).unwrap();
    let mut found = Vec::new();
    let mut open = None::<(TagEnd, String)>;
    for event in Parser::new(&source) {
        match (event, &mut open) {
            (Event::Start(tag), None) if is_wanted(&tag) => open = Some((tag.to_end(), String::new())),
            (Event::Text(text) | Event::Code(text), Some((_, all))) => all.push_str(&text),
            (Event::End(end), Some((wanted, _))) if end == *wanted => found.extend(open.take().map(|it| it.1)),
            _ => {}
        }
    }
    found
}

fn blocks(page: &Path, language: &str) -> Vec<String> {
    texts(page, |tag| matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(named)) if **named == *language))
}

/// A checkout of the fixture `lending`, with this repository's fixtures beside it.
fn workplace() -> Project {
    let project = Project::copy_of("lending");
    project.write(".gitignore", "/fixtures\n");
    project.commit("Author", "2024-01-01", "Start");
    project.tool(&["git", "branch", "--move", "main"]);
    project.tool(&["ln", "-s", &format!("{ROOT}/fixtures"), "fixtures"]);
    project.write("note.jsonl", NOTE);
    project.text(&["note", "import", project.repo.join("note.jsonl").to_str().unwrap()]);
    project.write("item.jsonl", ITEM);
    project.text(&["work", "import", project.repo.join("item.jsonl").to_str().unwrap()]);
    project.ask("Desk");
    project
}

fn run(project: &Project, line: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_quorum")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).current_dir(&project.repo).env("PATH", format!("{programs}:{}", env!("PATH")));
    // The manual's `setup --user` must not find the developer's own clients.
    for name in ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"] {
        shell.env_remove(name);
    }
    let ran = ran(shell.env("HOME", project.scratch.path()).env("QUORUM_HOME", &project.home));
    assert_eq!(ran.code, Some(0), "{line}: {}", ran.stderr);
    ran.stdout
}

/// The manual's port may be taken, so a free one stands in for it.
fn starts_serving(project: &Project, line: &str) {
    let words = line.split_whitespace().skip(1).take_while(|word| *word != "#");
    let arguments: Vec<&str> = words.map(|word| if word.parse::<u16>().is_ok() { "0" } else { word }).collect();
    let mut command = project.command(&arguments);
    let mut server = command.env("QUORUM_TOKEN", "a-token-for-tests").stdout(Stdio::piped()).spawn().unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(url.is_some_and(|url| url.unwrap().starts_with("http://127.0.0.1:")), "{line}");
}

#[test]
fn every_command_runs_with_its_page_s_config_and_prints_what_is_shown() {
    let mut count = 0;
    for page in pages() {
        let project = workplace();
        let configs = blocks(&page, "json")
            .into_iter()
            .filter(|json| json.contains("\"groups\"") || json.contains("\"queries\""));
        for json in configs {
            fs::write(project.home.join("config.json"), json.replace("../", &format!("{ROOT}/fixtures/shop/")))
                .unwrap();
        }
        for line in blocks(&page, "sh").iter().flat_map(|block| block.lines()) {
            let line = line.replace("cargo run --release --", "quorum");
            if line.starts_with("quorum mcp --http ") {
                starts_serving(&project, &line);
            } else if line.starts_with("quorum ") && !NOT_RUN.iter().any(|sign| line.contains(sign)) {
                run(&project, &line);
                count += 1;
            }
        }
        for session in blocks(&page, "console") {
            let (line, shown) = session.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
            let without_id = |text: &str| text.split("· receipt ").next().unwrap().to_owned();
            assert_eq!(without_id(&run(&project, line)), without_id(shown), "{}", page.display());
        }
    }
    assert!(count > 30, "only {count} commands were found");
}

#[test]
fn every_config_loads() {
    let keys = ["\"experts\"", "\"index\"", "\"groups\"", "\"queries\""];
    let all: Vec<String> = pages().iter().flat_map(|page| blocks(page, "json")).collect();
    let configs: Vec<&String> = all.iter().filter(|json| keys.iter().any(|key| json.contains(key))).collect();
    for json in &configs {
        let project = Project::with(&[]);
        project.configure(serde_json::from_str(json).unwrap());
        project.text(&["config"]);
    }
    assert!(configs.len() >= keys.len());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let slug = |heading: &String| {
        heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                || texts(&target, |tag| matches!(tag, Tag::Heading { .. })).iter().any(|it| slug(it) == anchor);
            let is_good = file.starts_with("https://") || (target.exists() && (anchor.is_empty() || has_heading()));
            assert!(is_good, "{} links to {dest_url}", page.display());
        }
    }
}

#[test]
fn every_example_question_has_the_class_of_its_row() {
    let manual = fs::read_to_string(Path::new(ROOT).join("docs/asking.md")).unwrap().replace("\\|", "¦");
    let rows =
        manual.lines().skip_while(|line| !line.starts_with("| Class |")).skip(2).take_while(|line| !line.is_empty());
    let quoted = |cell: &str| cell.split('`').skip(1).step_by(2).map(|text| text.replace('¦', "|")).collect::<Vec<_>>();
    let mut count = 0;
    for cells in rows.map(|row| row.split('|').map(quoted).collect::<Vec<_>>()) {
        for question in &cells[2] {
            assert_eq!(quorum_classifier::classify(question).class.as_str(), cells[1][0], "{question}");
            count += 1;
        }
    }
    assert!(count > 20);
}

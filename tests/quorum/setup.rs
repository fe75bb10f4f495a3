//! Quorum's entry in each client's config, and its help in other forms.

use std::fs;

use expect_test::expect;

use crate::support::{Project, Ran, ran};

const CLIENTS: [(&str, &str); 6] = [
    ("claude-code", ".mcp.json"),
    ("codex", ".codex/config.toml"),
    ("cursor", ".cursor/mcp.json"),
    ("gemini", ".gemini/settings.json"),
    ("opencode", "opencode.json"),
    ("vscode", ".vscode/mcp.json"),
];

/// As an installed Quorum is run: by its name, in a project, with its state in the usual place.
fn setup(project: &Project, arguments: &[&str]) -> Ran {
    let mut command = project.bare_command();
    command.env("PATH", std::path::Path::new(env!("CARGO_BIN_EXE_quorum")).parent().unwrap()).env_remove("QUORUM_HOME");
    ran(command.current_dir(&project.repo).arg("setup").args(arguments))
}

#[test]
fn each_entry_is_printed_then_written_then_removed() {
    let (project, mut printed) = (Project::with(&[]), String::new());
    for (client, file) in CLIENTS {
        let entry = setup(&project, &[client]).stdout;
        assert_eq!(project.repo.read_dir().unwrap().count(), 0);
        setup(&project, &[client, "--write"]);
        assert_eq!(fs::read_to_string(project.repo.join(file)).unwrap().trim(), entry.trim());
        assert!(setup(&project, &[client, "--write"]).stdout.contains("already"));
        assert!(setup(&project, &[client, "--remove"]).stdout.starts_with("Removed"));
        printed += &format!("{}\n", entry.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    assert_eq!(project.repo.read_dir().unwrap().count(), 0);
    expect![[r#"
        { "mcpServers": { "quorum": { "command": "quorum", "args": ["mcp"] } } }
        [mcp_servers.quorum] command = "quorum" args = ["mcp"]
        { "mcpServers": { "quorum": { "command": "quorum", "args": ["mcp", "--repo", "${workspaceFolder}"] } } }
        { "mcpServers": { "quorum": { "command": "quorum", "args": ["mcp"] } } }
        { "mcp": { "quorum": { "type": "local", "command": ["quorum", "mcp"] } } }
        { "servers": { "quorum": { "type": "stdio", "command": "quorum", "args": ["mcp", "--repo", "${workspaceFolder}"] } } }
    "#]].assert_eq(&printed);
}

#[test]
fn the_user_is_told_what_the_client_wants_approved() {
    let project = Project::with(&[]);
    for (client, in_project, of_user) in
        [("claude-code", true, true), ("codex", true, false), ("gemini", true, true), ("opencode", false, false)]
    {
        let tells = |flags: &[&str]| setup(&project, &[&[client], flags].concat()).stdout.contains("trust the folder");
        assert_eq!((tells(&["--write"]), tells(&["--user", "--write"])), (in_project, of_user), "{client}");
        assert_eq!(tells(&["--write"]), in_project, "whoever runs it again is looking for the cause");
        assert!(!tells(&["--remove"]));
        assert_eq!(setup(&project, &[client]).stderr.contains("trust the folder"), in_project);
        assert_eq!(project.json(&["setup", client])["approval"].is_string(), in_project);
    }
}

#[test]
fn the_rest_of_a_file_is_kept_to_the_byte() {
    let originals = [
        (
            "vscode",
            "\u{feff}{\r\n\t// Mine.\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"é\"},\r\n\t},\r\n}\r\n",
        ),
        ("gemini", "{\n    \"theme\": \"dark\",\n    \"big\": 12345678901234567890123\n}"),
        ("codex", "# Mine.\r\nmodel = 'x'  # why\r\n\r\n[mcp_servers.other]\r\ncommand = \"é\"\r\n"),
    ];
    for (client, original) in originals {
        let file = CLIENTS.iter().find(|it| it.0 == client).unwrap().1;
        let project = Project::with(&[(file, original)]);
        let read = || fs::read_to_string(project.repo.join(file)).unwrap();
        setup(&project, &[client, "--write"]);
        assert!(
            read().contains("quorum")
                && read().matches('\n').count() * usize::from(original.contains('\r')) == read().matches('\r').count()
        );
        setup(&project, &[client, "--remove"]);
        assert_eq!(read(), original);
    }
}

#[test]
fn an_entry_keeps_its_other_keys_and_gets_this_run_s_options() {
    let project = Project::with(&[(".mcp.json", r#"{"mcpServers": {"quorum": {"args": [], "env": {"A": "1"}}}}"#)]);
    project.text(&["setup", "claude-code", "--write"]);
    let written: serde_json::Value =
        serde_json::from_slice(&fs::read(project.repo.join(".mcp.json")).unwrap()).unwrap();
    let (args, env) =
        (["mcp", "--repo", project.repo.to_str().unwrap()], serde_json::json!({"A": "1", "QUORUM_HOME": project.home}));
    assert_eq!(
        written["mcpServers"]["quorum"],
        serde_json::json!({"command": env!("CARGO_BIN_EXE_quorum"), "args": args, "env": env})
    );
}

#[test]
fn a_file_that_is_not_understood_is_left_alone() {
    for (client, file, text, cause) in [
        ("claude-code", ".mcp.json", "{\"a\": ", "not valid JSON"),
        ("claude-code", ".mcp.json", "{\"mcpServers\": []}", "`mcpServers` is not an object"),
        ("codex", ".codex/config.toml", "model =", "not valid TOML"),
    ] {
        let project = Project::with(&[(file, text)]);
        setup(&project, &[client, "--write"]).refuses(1, &[cause]);
        assert_eq!(fs::read_to_string(project.repo.join(file)).unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn only_the_user_s_own_link_is_followed_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::with(&[]);
    let real = project.scratch.path().join("dotfile.json");
    fs::write(&real, "{}").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, project.repo.join(".mcp.json")).unwrap();
    setup(&project, &["claude-code", "--write"]).refuses(1, &["behind a link"]);
    symlink(&real, project.scratch.path().join(".claude.json")).unwrap();
    setup(&project, &["claude-code", "--user", "--write"]);
    assert!(fs::read_to_string(&real).unwrap().contains("quorum"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command_and_each_has_a_man_page() {
    let project = Project::with(&[]);
    project.write("completions", project.text(&["completions", "bash"]));
    let script = r#"source completions; COMP_WORDS=(quorum setup cu); COMP_CWORD=2; _quorum quorum cu setup; echo "${COMPREPLY[@]}""#;
    assert_eq!(project.tool(&["bash", "-c", script]), "cursor\n");
    project.text(&["man", project.repo.join("man1").to_str().unwrap()]);
    assert!(fs::read_to_string(project.repo.join("man1/quorum-search.1")).unwrap().contains(r"\-\-budget"));
}

#[test]
fn an_earlier_entry_is_shown_and_comments_around_it_stay() {
    let original = "model = 'x'\n\n# Of the old server.\n\n[mcp_servers.quorum]\n# Pinned.\ncommand = 'q' # Why.\n";
    let project = Project::with(&[(".codex/config.toml", original)]);
    let read = || fs::read_to_string(project.repo.join(".codex/config.toml")).unwrap();
    assert!(setup(&project, &["codex", "--write"]).stdout.contains("It had:\ncommand = 'q'"));
    assert_eq!(read(), original.replace("'q'", "\"quorum\"") + "args = [\"mcp\"]\n");
    setup(&project, &["codex", "--remove"]);
    assert_eq!(read(), "model = 'x'\n\n# Of the old server.\n\n");
}

#[test]
fn an_entry_for_a_url_names_the_token_s_variable_and_replaces_a_command() {
    let (project, mut written) = (Project::with(&[]), String::new());
    for (client, file) in CLIENTS {
        let read = || fs::read_to_string(project.repo.join(file)).unwrap().replace(char::is_whitespace, "");
        project.text(&["setup", client, "--write"]);
        let mut with_url = project.command(&["setup", client, "--write", "--url", "https://q.example.com/mcp"]);
        assert_eq!(ran(with_url.env("QUORUM_TOKEN", "its-value")).code, Some(0));
        written += &format!("{}\n", read());

        setup(&project, &[client, "--write", "--url", "http://127.0.0.1:7868/mcp", "--no-token"]);
        assert!(read().contains("7868") && !read().contains("QUORUM_TOKEN"), "{}", read());
        setup(&project, &[client, "--write"]);
        assert_eq!(read(), setup(&project, &[client]).stdout.replace(char::is_whitespace, ""));
    }
    expect![[r#"
        {"mcpServers":{"quorum":{"type":"http","url":"https://q.example.com/mcp","headers":{"Authorization":"Bearer${QUORUM_TOKEN}"}}}}
        [mcp_servers.quorum]url="https://q.example.com/mcp"bearer_token_env_var="QUORUM_TOKEN"
        {"mcpServers":{"quorum":{"url":"https://q.example.com/mcp","headers":{"Authorization":"Bearer${env:QUORUM_TOKEN}"}}}}
        {"mcpServers":{"quorum":{"httpUrl":"https://q.example.com/mcp","headers":{"Authorization":"Bearer${QUORUM_TOKEN}"}}}}
        {"mcp":{"quorum":{"type":"remote","url":"https://q.example.com/mcp","headers":{"Authorization":"Bearer{env:QUORUM_TOKEN}"}}}}
        {"servers":{"quorum":{"type":"http","url":"https://q.example.com/mcp","headers":{"Authorization":"Bearer${env:QUORUM_TOKEN}"}}}}
    "#]].assert_eq(&written);
}

#[test]
fn a_url_must_be_whole_and_hold_no_password() {
    let project = Project::with(&[]);
    for url in ["q.example.com/mcp", "q.example.com:7868", "ftp://q.example.com", "http://:1/", ""] {
        setup(&project, &["cursor", "--url", url]).refuses(2, &["whole URL"]);
    }
    let refused = setup(&project, &["cursor", "--url", "https://me:its-value@q.example.com/mcp"]);
    refused.refuses(2, &["QUORUM_TOKEN"]);
    assert!(!refused.stderr.contains("its-value"));
}

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// A repository, and a home of its own for Quorum.
pub(crate) struct Project {
    pub(crate) repo: PathBuf,
    pub(crate) home: PathBuf,
    pub(crate) scratch: TempDir,
}

pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Project {
    pub(crate) fn fixture(name: &str) -> Project {
        Project { repo: Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name), ..Project::with(&[]) }
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Project {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let project = Project { repo: root.join("repo"), home: root.join("home"), scratch };
        fs::create_dir(&project.repo).unwrap();
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.repo.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// A fixture that can be changed.
    pub(crate) fn copy_of(name: &str) -> Project {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in from.read_dir().unwrap().map(Result::unwrap) {
                let from = entry.path();
                let to = to.join(entry.file_name());
                if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
            }
        }
        let project = Project::with(&[]);
        copy(&Project::fixture(name).repo, &project.repo);
        project
    }

    /// Runs a program that must succeed, in the repository and with none of the developer's own settings.
    pub(crate) fn tool(&self, command: &[&str]) -> String {
        let mut tool = Command::new(command[0]);
        tool.args(&command[1..]).current_dir(&self.repo).env("HOME", self.scratch.path()).env_remove("XDG_CONFIG_HOME");
        let ran = ran(tool.envs([("GIT_COMMITTER_NAME", "Test"), ("GIT_COMMITTER_EMAIL", "test@example.com")]));
        assert_eq!(ran.code, Some(0), "{command:?}: {}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    pub(crate) fn commit(&self, author: &str, day: &str, message: &str) {
        self.tool(&["git", "init", "--quiet"]);
        self.tool(&["git", "add", "--all"]);
        let author = format!("--author={author} <{author}@example.com>");
        let date = format!("--date={day}T12:00:00Z");
        let committed = format!("GIT_COMMITTER_DATE={day}T12:00:00Z");
        self.tool(&["env", &committed, "git", "commit", "--quiet", &author, &date, "--message", message]);
    }

    /// Sets the user's own config.
    pub(crate) fn configure(&self, config: Value) {
        fs::create_dir_all(&self.home).unwrap();
        fs::write(self.home.join("config.json"), format!("{config:#}")).unwrap();
    }

    /// The binary, with no `--repo`, and with none of the developer's own settings.
    pub(crate) fn bare_command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quorum"));
        command.env("QUORUM_HOME", &self.home).env("HOME", self.scratch.path()).stdin(Stdio::null());
        for name in ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        for name in ["CODEX_HOME", "GEMINI_CLI_HOME", "QUORUM_TOKEN", "HF_TOKEN"] {
            command.env_remove(name);
        }
        command
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.bare_command();
        command.arg("--repo").arg(&self.repo).args(arguments);
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Ran {
        ran(&mut self.command(arguments))
    }

    /// What a command that must succeed prints, with a receipt's id masked.
    pub(crate) fn text(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(0), "{arguments:?}: {}", ran.stderr);
        ran.stdout.rsplit_once("· receipt ").map_or(ran.stdout.clone(), |(before, _)| format!("{before}· receipt ID\n"))
    }

    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[&["--json"], arguments].concat())).unwrap()
    }

    pub(crate) fn ask(&self, question: &str) -> Value {
        self.json(&["search", "--", question])
    }

    pub(crate) fn sql(&self, query: &str) -> Value {
        self.json(&["receipts", "--sql", query])
    }
}

pub(crate) fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code(), stdout, stderr }
}

impl Ran {
    #[track_caller]
    pub(crate) fn refuses(&self, code: i32, causes: &[&str]) {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        for cause in causes {
            assert!(self.stderr.contains(cause), "no {cause:?} in {:?}", self.stderr);
        }
    }
}

pub(crate) fn hits(answer: &Value) -> &[Value] {
    answer["hits"].as_array().unwrap()
}

/// The qualified names of the hits that an expert gave, or their paths where they have none.
pub(crate) fn named_by<'a>(answer: &'a Value, expert: &str) -> Vec<&'a str> {
    let given = hits(answer).iter().filter(|hit| hit["experts"].as_array().unwrap().contains(&expert.into()));
    given.map(|hit| hit["qualified"].as_str().or(hit["path"].as_str()).unwrap()).collect()
}

/// Every matching line of every hit, as `path:line`, sorted.
pub(crate) fn sites(answer: &Value) -> Vec<String> {
    let of_hit = |hit: &Value| {
        hit["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| format!("{}:{line}", hit["path"].as_str().unwrap()))
            .collect::<Vec<_>>()
    };
    let mut sites: Vec<String> = hits(answer).iter().flat_map(of_hit).collect();
    sites.sort();
    sites
}

pub(crate) fn hops(answer: &Value) -> Vec<&str> {
    let hops = answer["paths"][0]["hops"].as_array().into_iter().flatten();
    hops.map(|hop| hop["qualified"].as_str().or(hop["path"].as_str()).unwrap()).collect()
}

pub(crate) fn expert<'a>(answer: &'a Value, id: &str) -> &'a Value {
    answer["receipt"]["experts"].as_array().unwrap().iter().find(|expert| expert["id"] == id).unwrap()
}

#[track_caller]
pub(crate) fn says(text: &Value, words: &str) {
    assert!(text.to_string().contains(words), "no {words:?} in {text}");
}

/// Waits for something that another process does. The limit only keeps a failure from hanging.
#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A program that starts a child, notes the child's id in a file, and never answers.
#[cfg(unix)]
pub(crate) struct Sleeper(PathBuf);

#[cfg(unix)]
impl Sleeper {
    pub(crate) fn in_slot(project: &Project, slot: &str, deadline_ms: u32) -> Sleeper {
        let script = "sleep 600 & echo $! > child.tmp; mv child.tmp child; wait";
        let options = serde_json::json!({"command": ["sh", "-c", script]});
        project.configure(serde_json::json!({"experts": {slot: {"vendor": "command", "deadline_ms": deadline_ms, "options": options}}}));
        Sleeper(project.home.join("child"))
    }

    pub(crate) fn wait_for_start(&self) {
        eventually("the program has started", || self.0.exists());
    }

    pub(crate) fn wait_for_end(&self) {
        let child = fs::read_to_string(&self.0).unwrap();
        eventually("the program's child has ended", || {
            let state = ran(Command::new("ps").args(["-o", "stat=", "-p", child.trim()])).stdout;
            state.trim().is_empty() || state.trim().starts_with('Z')
        });
    }
}

/// A ready config, as `examples/` has it.
pub(crate) fn example(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

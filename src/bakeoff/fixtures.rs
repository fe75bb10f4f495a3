//! Questions with their right answers, as JSON Lines. All lines are checked before anything runs.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::router::MAX_QUESTION_BYTES;
use crate::{Class, Error};

const MAX_BYTES: u64 = 64 << 20;
/// How many hits are asked for where a whole list is expected.
pub(super) const LIST_LIMIT: usize = 500;
const MAX_FAULTS: usize = 20;

pub(crate) struct Fixtures {
    pub(super) files: Vec<PathBuf>,
    pub(super) scored: Vec<Fixture>,
    /// The questions of the lines that nobody has confirmed yet.
    pub(super) drafts: Vec<String>,
}

pub(super) struct Fixture {
    pub(super) id: String,
    pub(super) class: Option<Class>,
    pub(super) question: String,
    pub(super) repo: PathBuf,
    pub(super) expect: Expect,
    /// What `expect` names, and the repository lacks.
    pub(super) missing_files: Vec<String>,
}

pub(super) enum Expect {
    /// The first hit is one of these.
    First(Vec<Wanted>),
    List {
        wanted: Vec<Wanted>,
        tolerated: Vec<Wanted>,
        is_blast: bool,
    },
    Path {
        from: Wanted,
        to: Wanted,
        is_of_calls: bool,
        through: Vec<String>,
        never: Vec<String>,
    },
    NoPath {
        from: Wanted,
        to: Wanted,
    },
    Hubs {
        wanted: Vec<Wanted>,
        tolerated: Vec<Wanted>,
    },
    Files(Vec<String>),
}

/// A definition, a file or a commit.
#[derive(Deserialize)]
#[serde(expecting = r#"an object such as {"path": "src/cart.ts", "name": "total"}"#)]
pub(super) struct Wanted {
    pub(super) path: Option<String>,
    pub(super) name: Option<String>,
    pub(super) line: Option<u32>,
    pub(super) commit: Option<String>,
    /// For a hub, how many call it.
    pub(super) fan_in: Option<u32>,
    /// Other names in that file that count as this one.
    #[serde(default)]
    pub(super) or: Vec<Option<String>>,
}

/// Other keys are the author's own.
#[derive(Deserialize)]
#[serde(expecting = "an object with `question` and `expect`")]
struct Line {
    id: Option<Value>,
    class: Option<Class>,
    form: Option<String>,
    question: String,
    repo: Option<PathBuf>,
    #[serde(default)]
    draft: bool,
    expect: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Written {
    hits: Option<Vec<Wanted>>,
    symbols: Option<Vec<Wanted>>,
    hubs: Option<Vec<Wanted>>,
    #[serde(default)]
    tolerated: Vec<Wanted>,
    files: Option<Vec<String>>,
    #[serde(default)]
    secondary: Vec<String>,
    from: Option<Wanted>,
    to: Option<Wanted>,
    /// Null says that there is no path.
    #[serde(default, deserialize_with = "present")]
    hops: Option<Option<u32>>,
    #[serde(default)]
    through: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<u32>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl Fixtures {
    /// `default_repo` is asked only if a line names no `repo`.
    pub(crate) fn read(
        files: &[PathBuf],
        default_repo: &dyn Fn() -> Result<PathBuf, Error>,
    ) -> Result<Fixtures, Error> {
        let mut fixtures = Fixtures { files: files.to_vec(), scored: Vec::new(), drafts: Vec::new() };
        let mut faults = Vec::new();
        let mut ids = std::collections::HashSet::new();
        for file in files {
            for (text, number) in text_of(file)?.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
                let place = format!("{}:{number}", file.display());
                let added = parse(text).and_then(|line| {
                    if line.draft {
                        fixtures.drafts.push(line.question);
                        return Ok(());
                    }
                    let repo = match &line.repo {
                        Some(repo) => file.with_file_name(repo),
                        None => default_repo().map_err(|error| error.to_string())?,
                    };
                    let fixture = Fixture::of(line, &place, repo)?;
                    if !ids.insert((file, fixture.id.clone())) {
                        return Err(format!("an earlier line has the id `{}` too", fixture.id));
                    }
                    fixtures.scored.push(fixture);
                    Ok(())
                });
                faults.extend(added.err().map(|fault| format!("{place}: {fault}")));
            }
        }
        if faults.is_empty() {
            return Ok(fixtures);
        }
        let more = faults.len().saturating_sub(MAX_FAULTS);
        faults.truncate(MAX_FAULTS);
        faults.extend((more > 0).then(|| format!("… and {more} more.")));
        Err(Error::Usage(format!("nothing was run. Mend these lines:\n{}", faults.join("\n"))))
    }

    pub(crate) fn check_any_scored(&self) -> Result<(), Error> {
        match (self.scored.len(), self.drafts.len()) {
            (0, 0) => {
                Err(Error::Usage("the fixtures hold no question. `quorum bakeoff harvest` drafts some.".to_owned()))
            }
            (0, _) => Err(Error::Usage(
                "every question is a draft. Check its `expect`, then remove its \"draft\": true.".to_owned(),
            )),
            _ => Ok(()),
        }
    }
}

fn text_of(file: &Path) -> Result<String, Error> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::Usage(format!("cannot read the fixtures {}: {cause}", file.display()));
    let mut bytes = Vec::new();
    std::fs::File::open(file)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| failed(&cause))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(failed(&"it is over the limit of 64 MB"));
    }
    Ok(quorum_index::decode(&bytes).into_owned())
}

fn parse(text: &str) -> Result<Line, String> {
    match serde_json::from_str(text)
        .map_err(|error| format!("not valid JSON, at column {}. Each question is one line.", error.column()))?
    {
        object @ Value::Object(_) => serde_path_to_error::deserialize(object).map_err(|error| error.to_string()),
        _ => Err("expected an object with `question` and `expect`".to_owned()),
    }
}

impl Fixture {
    fn of(line: Line, place: &str, repo: PathBuf) -> Result<Fixture, String> {
        let Line { id, class, form, question, expect, .. } = line;
        if question.trim().is_empty() || question.len() > MAX_QUESTION_BYTES {
            return Err(format!("`question` is empty, or over {} KB", MAX_QUESTION_BYTES >> 10));
        }
        let repo = dunce::canonicalize(&repo).map_err(|error| format!("cannot search {}: {error}", repo.display()))?;
        let mut expect = expect.ok_or("it has no `expect`. Give one, or mark it \"draft\": true")?;
        let mut missing_files = Vec::new();
        check_entries(&mut expect, &mut missing_files)?;
        missing_files.retain(|path| !repo.join(path).is_file());
        let written = serde_path_to_error::deserialize(expect).map_err(|error| format!("expect: {error}"))?;
        let is_blast =
            form.as_deref() == Some("blast") || matches!(class, Some(Class::BlastRadius | Class::CrossRepoImpact));
        let id = id.map_or_else(|| place.to_owned(), |id| id.as_str().map_or_else(|| id.to_string(), str::to_owned));
        Ok(Fixture { id, class, question, repo, missing_files, expect: Expect::of(written, is_blast)? })
    }
}

/// Collects the paths of entries, without any `./`. An entry may have keys of its author's own, but no misspelt ones.
fn check_entries(json: &mut Value, paths: &mut Vec<String>) -> Result<(), String> {
    let entries: Vec<&mut Value> = match json {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => {
            for key in ["path", "name", "line"].into_iter().filter(|key| !fields.contains_key(*key)) {
                if let Some(near) = fields.keys().find(|given| strsim::osa_distance(given, key) == 1) {
                    return Err(format!("expect: `{near}` is no key of an entry. Did you mean `{key}`?"));
                }
            }
            if let Some(Value::String(path)) = fields.get_mut("path") {
                *path = path.trim_start_matches("./").to_owned();
                paths.push(path.clone());
            }
            fields.values_mut().collect()
        }
        _ => Vec::new(),
    };
    entries.into_iter().try_for_each(|entry| check_entries(entry, paths))
}

impl Expect {
    fn of(written: Written, is_blast: bool) -> Result<Expect, String> {
        let Written { hits, symbols, hubs, tolerated, files, secondary, from, to, hops, through, never } = written;
        let all = [&hits, &symbols, &hubs].into_iter().flatten().flatten().chain(&tolerated).chain(&from).chain(&to);
        if { all }.any(|wanted| wanted.path.is_none() && wanted.commit.is_none()) {
            return Err("expect: an entry has no `path`".to_owned());
        }
        let has_route = !through.is_empty() || !never.is_empty();
        Ok(match (hits, symbols, hubs, files, from, to) {
            (None, None, None, None, Some(_), Some(_)) if hops == Some(None) && has_route => {
                return Err("expect: `\"hops\": null` says that there is no path, so it has no `through` or `never`".to_owned());
            }
            (None, None, None, None, Some(from), Some(to)) if hops == Some(None) => Expect::NoPath { from, to },
            (None, None, None, None, Some(from), Some(to)) => Expect::Path { from, to, is_of_calls: hops.is_some(), through, never },
            _ if has_route || hops.is_some() => return Err("expect: a path needs `from` and `to`, and no other kind of answer".to_owned()),
            (Some(hits), None, None, None, None, None) if !hits.is_empty() => Expect::First(hits),
            (None, Some(wanted), None, None, None, None) => Expect::List { wanted, tolerated, is_blast },
            (None, None, Some(wanted), None, None, None) if !wanted.is_empty() => Expect::Hubs { wanted, tolerated },
            (None, None, None, Some(files), None, None) if !files.is_empty() => Expect::Files([files, secondary].concat()),
            _ => return Err("expect: give just one of `hits`, `symbols`, `hubs`, `files`, or `from` with `to`. Only `symbols` may be empty".to_owned()),
        })
    }

    /// How many hits to ask for.
    pub(super) fn limit(&self) -> usize {
        match self {
            Expect::Files(_) => 10,
            Expect::Hubs { wanted, .. } => 10 * wanted.len(),
            _ => LIST_LIMIT,
        }
    }
}

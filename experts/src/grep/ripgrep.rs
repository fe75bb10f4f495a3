//! The vendor `ripgrep`: ripgrep's crates, in process, over every text file that git would not ignore.

use std::sync::atomic::Ordering;

use async_trait::async_trait;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use quorum_classifier::{Relation, Text};
use quorum_graph::{Language, Record, is_auxiliary, locale_of};
use tokio_util::sync::CancellationToken;

use super::lines::{Haystack, Manner, Straw, matcher};
use super::words::is_comment;
use super::{keywords, message};
use crate::expert::off_thread;
use crate::findings::{Caution, Doubt, Finding, Sought, TextMatches};
use crate::structure::TEXT_TIER;
use crate::{Candidate, Expert, ExpertError, Reply, Request, Scope};

/// More lines than this are counted, but not listed, unless the limit asks for them.
const MAX_LINES: usize = 50_000;
const WORDS: Manner = Manner { any_case: false, whole_words: true };
const ANYWHERE: Manner = Manner { any_case: false, whole_words: false };
const ANY_CASE: Manner = Manner { any_case: true, whole_words: false };

pub(crate) struct Ripgrep;

#[async_trait]
impl Expert for Ripgrep {
    fn serves_groups(&self) -> bool {
        true
    }

    async fn call(&self, request: Request, cancel: CancellationToken) -> Result<Reply, ExpertError> {
        off_thread(move || {
            let listed;
            let index = request.context.index.as_deref();
            let mut files: Vec<Straw> = match index {
                Some(index) => index.graph().files().map(|file| (file.path(), Some(file.id))).collect(),
                None => {
                    listed = request.context.repository.list_files();
                    listed.iter().map(|path| (path.as_str(), None)).collect()
                }
            };
            files.retain(|(path, _)| request.is_in_scope(path));
            let cancelled = || cancel.is_cancelled();
            let haystack = Haystack::new(&request.repo, index, files, &cancelled);
            let mut reply = Search { haystack: &haystack, request: &request }.answer()?;
            let files = haystack.unreadable.load(Ordering::Relaxed);
            if files > 0 {
                reply.cautions.push(Caution::Unreadable { files });
                if reply.statement.is_negative() {
                    reply.statement.doubts.push(Doubt::Unreadable(files));
                }
            }
            Ok(reply)
        })
        .await
    }
}

struct Search<'a> {
    haystack: &'a Haystack<'a>,
    request: &'a Request,
}

/// What a matching line is worth.
#[derive(Clone, Copy, PartialEq)]
enum Worth {
    Nothing,
    Mention,
    /// It looks like the very use that was asked about.
    Use,
}

/// A file's matching lines.
#[derive(Default)]
struct Matches {
    uses: Vec<u32>,
    mentions: Vec<u32>,
    count: usize,
}

impl<'a> Search<'a> {
    fn answer(&self) -> Result<Reply, ExpertError> {
        let sub_query = &self.request.sub_query;
        match (&sub_query.text, sub_query.relation) {
            (_, Relation::Changes | Relation::Tests) => Ok(Reply::default()),
            (Some(Text::Regex(regex)), _) => {
                self.lines(std::slice::from_ref(regex), ANYWHERE, Sought::Regex(regex.clone()))
            }
            (Some(Text::Glob(glob)), _) => self.glob(glob),
            (Some(Text::Literal(text)), _) => self.literal(text),
            (Some(Text::Message(text)), _) => message::answer(self.haystack, text),
            (_, Relation::Mentions) => self.mentions(&sub_query.names),
            (_, Relation::Topic | Relation::History) if sub_query.names.iter().all(|name| name.contains(' ')) => {
                self.topic()
            }
            _ if sub_query.names.is_empty() => self.topic(),
            _ => self.loose(&sub_query.names),
        }
    }

    fn topic(&self) -> Result<Reply, ExpertError> {
        let sub_query = &self.request.sub_query;
        let words = sub_query.report.as_ref().map_or(&sub_query.words, |report| &report.title);
        keywords::topic(self.haystack, words, self.request.limit).map(Reply::new)
    }

    fn lines(&self, patterns: &[String], manner: Manner, sought: Sought) -> Result<Reply, ExpertError> {
        Ok(self.lines_in(&self.haystack.paths(), &matcher(patterns, manner)?, |_| Worth::Mention, sought))
    }

    /// Every matching line that is worth anything: the product's code first, then its documents and data, then its tests.
    fn lines_in(
        &self,
        paths: &[&'a str],
        quick: &RegexMatcher,
        worth: impl Fn(&[u8]) -> Worth + Sync,
        sought: Sought,
    ) -> Reply {
        let most = MAX_LINES.max(self.request.limit);
        let mut files = self.haystack.search(paths, quick, |matches: &mut Matches, number, line| {
            let list = match worth(line) {
                Worth::Nothing => return,
                Worth::Mention => &mut matches.mentions,
                Worth::Use => &mut matches.uses,
            };
            list.extend((matches.count < most).then_some(number));
            matches.count += 1;
        });
        files.retain(|(_, matches)| matches.count > 0);
        let total: usize = files.iter().map(|(_, matches)| matches.count).sum();
        let matches =
            TextMatches { sought, lines: total, files: files.len(), is_loose: false, named_files: 0, key_uses: None };
        let mut reply = Reply::of(Finding::Text(matches), Vec::new());
        let mut kept = 0;
        let mut lists = Vec::new();
        for (path, Matches { uses, mentions, .. }) in files {
            lists.extend([(path, Worth::Use, uses), (path, Worth::Mention, mentions)]);
        }
        lists.retain(|(.., lines)| !lines.is_empty());
        lists.sort_by_cached_key(|(path, worth, _)| {
            (is_auxiliary(path), *worth != Worth::Use, Language::of_path(path).and_then(Language::family).is_none())
        });
        for (path, _, lines) in lists {
            if kept < most {
                kept += lines.len();
                reply.hits.push(Candidate {
                    path: Some(path.to_owned()),
                    lines,
                    tier: Some(TEXT_TIER),
                    ..Candidate::default()
                });
            }
        }
        if kept < total {
            reply.cautions.push(Caution::LinesCut { kept, total });
        }
        reply
    }

    /// The lines that match in a looser manner, if there are any and the strict one found none.
    fn or_any_case(&self, strict: Reply, patterns: &[String], sought: Sought) -> Result<Reply, ExpertError> {
        if !strict.hits.is_empty() {
            return Ok(strict);
        }
        let mut loose = self.lines(patterns, ANY_CASE, sought)?;
        if let Some(matches) = matches_of(&mut loose) {
            matches.is_loose = true;
        }
        Ok(if loose.hits.is_empty() { strict } else { loose })
    }

    fn literal(&self, text: &str) -> Result<Reply, ExpertError> {
        let patterns: Vec<String> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).map(regex::escape).collect();
        if patterns.len() > 1 {
            return self.passage(text, &patterns);
        }
        let mut strict = self.lines(&patterns, ANYWHERE, Sought::Literal(text.to_owned()))?;
        if strict.hits.iter().any(|hit| hit.path.as_deref().and_then(locale_of).is_some()) {
            let (hits, key_uses) = message::uses_of_text(self.haystack, text)?;
            strict.hits.extend(hits);
            if let Some(matches) = matches_of(&mut strict) {
                matches.key_uses = key_uses;
            }
        }
        self.or_any_case(strict, &patterns, Sought::Literal(text.to_owned()))
    }

    /// Where several lines stand together, or else wherever any of them does.
    fn passage(&self, text: &str, patterns: &[String]) -> Result<Reply, ExpertError> {
        let mut reply = self.lines(patterns, ANYWHERE, Sought::Passage { is_together: false })?;
        let offsets: Vec<u32> =
            text.lines().zip(0..).filter(|(line, _)| !line.trim().is_empty()).map(|it| it.1).collect();
        let together = |hit: &Candidate| {
            let is_start =
                |start: &&u32| offsets.iter().all(|offset| hit.lines.binary_search(&(*start + offset)).is_ok());
            let starts = hit.lines.iter().filter(is_start);
            let lines: Vec<u32> = starts.flat_map(|start| offsets.iter().map(move |offset| start + offset)).collect();
            (!lines.is_empty()).then(|| Candidate { lines, ..hit.clone() })
        };
        let whole: Vec<Candidate> = reply.hits.iter().filter_map(together).collect();
        if let Some(matches) = matches_of(&mut reply)
            && !whole.is_empty()
        {
            matches.sought = Sought::Passage { is_together: true };
            matches.files = whole.len();
            reply.hits = whole;
        }
        Ok(reply)
    }

    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Candidate> {
        let file = |path: &&str| Candidate {
            path: Some((*path).to_owned()),
            brief: true,
            tier: Some(TEXT_TIER - 1),
            ..Candidate::default()
        };
        self.haystack.paths().iter().filter(|path| is_wanted(path)).map(file).collect()
    }

    fn glob(&self, glob: &str) -> Result<Reply, ExpertError> {
        let scope = Scope::new(glob, &self.request.context.repository).map_err(|error| {
            ExpertError::new(
                ExpertError::BAD_QUESTION,
                format!("the glob {glob} is not valid: {}. Mend it, or put it in double quotes.", error.kind()),
            )
        })?;
        let hits = self.files(|path| scope.holds(path));
        let sought = Sought::Glob(glob.to_owned());
        let matches =
            TextMatches { sought, lines: 0, files: 0, is_loose: false, named_files: hits.len(), key_uses: None };
        Ok(Reply::of(Finding::Text(matches), hits))
    }

    /// The lines that hold names, and the files that have them as paths.
    fn mentions(&self, names: &[String]) -> Result<Reply, ExpertError> {
        let patterns: Vec<String> =
            names.iter().map(|name| Record::parse(name).map_or_else(|| regex::escape(name), Record::regex)).collect();
        let is_named = |path: &str| {
            let ends_path = |name: &String| {
                path.strip_suffix(name.replace('\\', "/").trim_start_matches("./"))
                    .is_some_and(|before| before.is_empty() || before.ends_with('/'))
            };
            names.iter().any(ends_path)
        };
        let files = self.files(is_named);
        // A record may be spelt in several ways, so it has no words that a file must hold.
        let words: Vec<&str> = names.iter().map(|name| if Record::parse(name).is_some() { "" } else { name }).collect();
        let sought = Sought::Names(names.to_vec());
        let paths = self.haystack.with_any(&words);
        let mut reply = self.lines_in(&paths, &matcher(&patterns, WORDS)?, |_| Worth::Mention, sought.clone());
        if files.is_empty() {
            return self.or_any_case(reply, &patterns, sought);
        }
        if let Some(matches) = matches_of(&mut reply) {
            matches.named_files = files.len();
        }
        reply.hits.splice(..0, files);
        Ok(reply)
    }

    /// Beside an exact answer, and in its place for a language with no graph: the lines that look like what is wanted.
    fn loose(&self, names: &[String]) -> Result<Reply, ExpertError> {
        const DECLARES: &str = r"\b(class|def|enum|fn|fun|func|function|interface|module|struct|trait|type|const|let|var)\s+(\([^)]*\)\s*)?";
        const EXTENDS: &str = r"(\b(extends|implements|impl)\b[^={;]*|^\s*class\s+\w+\s*[(:<].*)";
        const IMPORTS: &str = r"^\s*(import|from|use|require|include|using)\b.*";
        let plain: Vec<&str> = names.iter().filter_map(|name| plain_name(name)).collect();
        let befores: &[&str] = match self.request.sub_query.relation {
            _ if plain.is_empty() => &[],
            Relation::Definition | Relation::Explanation => &[DECLARES, ""],
            Relation::Implementations => &[EXTENDS],
            Relation::Importers => &[IMPORTS],
            Relation::Members | Relation::Callees | Relation::Imports | Relation::Bases => &[],
            _ => &[""],
        };
        let mut reply = Reply::default();
        let paths = self.haystack.with_any(&plain);
        let wants_calls = self.request.sub_query.relation == Relation::Callers;
        for before in befores {
            if reply.hits.is_empty() {
                let pattern =
                    |name| format!(r"(?-u:{before}\b{{start-half}}){}(?-u:\b{{end-half}})", regex::escape(name));
                // The name alone is found many times faster than the pattern around it.
                let quick = matcher(&plain.iter().copied().map(regex::escape).collect::<Vec<_>>(), ANYWHERE)?;
                let strict = matcher(&plain.iter().copied().map(pattern).collect::<Vec<_>>(), ANYWHERE)?;
                let worth = |line: &[u8]| match strict.is_match(line) {
                    Ok(true) if wants_calls => worth_as_call(&String::from_utf8_lossy(line), &plain),
                    Ok(true) => Worth::Mention,
                    _ => Worth::Nothing,
                };
                reply = self.lines_in(
                    &paths,
                    &quick,
                    worth,
                    Sought::Names(plain.iter().map(|&name| name.to_owned()).collect()),
                );
            }
        }
        // A sentence with "implements" or "import" in it declares nothing.
        if matches!(self.request.sub_query.relation, Relation::Implementations | Relation::Importers) {
            reply
                .hits
                .retain(|hit| hit.path.as_deref().and_then(Language::of_path).is_none_or(|it| it.family().is_some()));
        }
        for hit in &mut reply.hits {
            hit.tier = None;
        }
        if reply.hits.is_empty() {
            reply.statement.finding = None;
        }
        Ok(reply)
    }
}

fn matches_of(reply: &mut Reply) -> Option<&mut TextMatches> {
    match &mut reply.statement.finding {
        Some(Finding::Text(matches)) => Some(matches),
        _ => None,
    }
}

fn worth_as_call(line: &str, names: &[&str]) -> Worth {
    let is_applied = |name: &&str| line.split(*name).skip(1).any(|after| after.starts_with(['(', '.']));
    if ["import ", "from ", "use "].iter().any(|start| line.trim_start().starts_with(start)) {
        Worth::Nothing
    } else if names.iter().any(is_applied) && !is_comment(line) {
        Worth::Use
    } else {
        Worth::Mention
    }
}

/// The `save` of `store.py:Store.save`. A file, a line or a few words have none.
pub(crate) fn plain_name(name: &str) -> Option<&str> {
    let last = name.trim_end_matches("()").rsplit([':', '.', '#']).next()?;
    let is_extension = name.contains('.') && Language::from_extension(last).is_some();
    (!is_extension && !last.contains([' ', '/']) && last.contains(char::is_alphabetic)).then_some(last)
}

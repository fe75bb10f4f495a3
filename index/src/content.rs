//! What the index makes of one file's bytes.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::path::Path;

use quorum_syntax::{Extraction, Format, Language};
use rkyv::{Archive, Deserialize, Serialize};

use crate::terms::{self, Terms};
use crate::words::FileWords;
use crate::{Settings, spellings};

/// A larger file is only searched as text.
pub(crate) const MAX_INDEXED_BYTES: u64 = 8 << 20;
/// People write far fewer statements and calls on an average line. Length alone would catch embedded images.
const MINIFIED_MARKS_A_LINE: usize = 30;
const MINIFIED_FROM_BYTES: usize = 4 << 10;

const MAX_SHEBANG_BYTES: usize = 200;

/// Prose that has no grammar here, and whose words are still worth indexing.
const OTHER_PROSE: [&str; 3] = ["adoc", "org", "txt"];

/// Bytes as text: a byte-order mark is honoured, and what is not valid is replaced. Lines that all end in a bare CR get LF.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\n') || !text.contains('\r') { text } else { text.replace('\r', "\n").into() }
}

/// A file's bytes, if it is a plain file under the root, with no link on the way, and of a size that is indexed.
pub fn read_inside(root: &Path, path: &str) -> Option<Vec<u8>> {
    // On Windows a long path keeps its `\\?\`, so the root must have it too. Neither path leaves this function.
    let root = if cfg!(windows) { &root.canonicalize().ok()? } else { root };
    let file = root.join(path);
    let is_inside = file.canonicalize().ok()? == file && file.starts_with(root);
    let metadata = file.metadata().ok().filter(|_| is_inside)?;
    (metadata.is_file() && metadata.len() <= MAX_INDEXED_BYTES).then(|| std::fs::read(file).ok())?
}

/// The language of source that has no grammar here, going by its name. Only its words are indexed.
pub fn language_without_grammar(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1 {
        "clj" => "Clojure",
        "erl" => "Erlang",
        "fs" => "F#",
        "graphql" => "GraphQL",
        "groovy" => "Groovy",
        "hs" => "Haskell",
        "jl" => "Julia",
        "ml" => "OCaml",
        "nim" => "Nim",
        "pl" => "Perl",
        "prisma" => "Prisma",
        "proto" => "Protocol Buffers",
        "ps1" => "PowerShell",
        "pyx" => "Cython",
        "r" => "R",
        "sql" => "SQL",
        "tf" => "Terraform",
        _ => return None,
    })
}

/// Why something is not in the index.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "`reason` explains each")]
pub enum Skip {
    Ignored,
    Link,
    Installed,
    Unnamed,
    Unreadable,
    TooDeep,
    TooLarge,
    Minified,
    Binary,
}

impl Skip {
    /// In a user's words.
    pub fn reason(self) -> &'static str {
        match self {
            Skip::Ignored => "ignored",
            Skip::Link => "a link, which is never followed",
            Skip::Installed => "installed packages",
            Skip::Unnamed => "its name is not UTF-8",
            Skip::Unreadable => "could not be read",
            Skip::TooDeep => "over 200 folders deep",
            Skip::TooLarge => "over 8 MB, so searched only as text",
            Skip::Minified => "minified, so searched only as text",
            Skip::Binary => "not text",
        }
    }
}

/// What is done with a file, going by its name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Treatment {
    Parse(Language),
    /// A template, a schema or the like. Its words are indexed only if it is source, as SQL is.
    Read(Format, bool),
    Words,
    /// It has no extension, and is parsed if its first line names a language.
    MaybeScript,
    /// Only grep and module rules read it. The index knows at most how its words are spelt.
    Listed,
}

impl Treatment {
    pub(crate) fn of(path: &str, settings: &Settings) -> Treatment {
        let name = path.rsplit('/').next().unwrap_or(path);
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            Some(extension) if let Some(&language) = settings.extensions.get(extension) => Treatment::Parse(language),
            _ if let Some(format) = Format::of_path(path) => {
                Treatment::Read(format, language_without_grammar(name).is_some())
            }
            Some(extension) if OTHER_PROSE.contains(&extension) || language_without_grammar(name).is_some() => {
                Treatment::Words
            }
            Some(extension) => Language::from_extension(extension).map_or(Treatment::Listed, Treatment::Parse),
            None if matches!(name, "README" | "CONTRIBUTING" | "CHANGELOG") => Treatment::Words,
            None => Treatment::MaybeScript,
        }
    }

    /// The same, once the file's bytes are known.
    pub(crate) fn given(self, path: &str, bytes: &[u8]) -> Treatment {
        if self.language().is_some() && self.language() == Language::of_path(path) {
            let taker = Language::contesting(path).find(|(_, takes)| takes(&decode(bytes)));
            return taker.map_or(self, |(language, _)| Treatment::Parse(language));
        }
        if self != Treatment::MaybeScript {
            return self;
        }
        let start = decode(&bytes[..bytes.len().min(MAX_SHEBANG_BYTES)]);
        Language::of_shebang(start.lines().next().unwrap_or_default()).map_or(Treatment::Listed, Treatment::Parse)
    }

    pub(crate) fn is_indexed(self) -> bool {
        matches!(self, Treatment::Parse(_) | Treatment::Read(..) | Treatment::Words)
    }

    pub(crate) fn language(self) -> Option<Language> {
        if let Treatment::Parse(language) = self { Some(language) } else { None }
    }

    /// Differs wherever the same bytes would give other facts.
    pub(crate) fn seed(self, settings: &Settings) -> u64 {
        match self {
            Treatment::Parse(language) => {
                rustc_hash::FxBuildHasher.hash_one((1, language, settings.rules_for(language)))
            }
            Treatment::Read(format, has_words) => rustc_hash::FxBuildHasher.hash_one((2, format, has_words)),
            _ => 0,
        }
    }
}

/// Names a file's bytes, as read in one language.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ContentHash(pub(crate) [u64; 2]);

impl ContentHash {
    pub(crate) fn of(bytes: &[u8], seed: u64) -> ContentHash {
        let hash = xxhash_rust::xxh3::xxh3_128_with_seed(bytes, seed);
        ContentHash([(hash >> 64) as u64, hash as u64])
    }
}

/// A file's text, if it is worth indexing.
pub(crate) struct Content<'b> {
    text: Cow<'b, str>,
    treatment: Treatment,
    pub(crate) lines: u32,
}

impl Content<'_> {
    pub(crate) fn of(bytes: &[u8], treatment: Treatment) -> Result<Content<'_>, Skip> {
        let text = decode(bytes);
        let language = treatment.language();
        if memchr::memchr(0, text.as_bytes()).is_some() {
            return Err(Skip::Binary);
        }
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.ends_with('\n'));
        let is_script = language.and_then(Language::family).is_some_and(|it| it.conventions().may_be_minified());
        let marks = || memchr::memchr2_iter(b';', b'(', text.as_bytes()).count();
        if is_script
            && text.len() > MINIFIED_FROM_BYTES.max(lines * 2 * MINIFIED_MARKS_A_LINE)
            && marks() > lines * MINIFIED_MARKS_A_LINE
        {
            return Err(Skip::Minified);
        }
        Ok(Content { text, treatment, lines: lines as u32 })
    }

    pub(crate) fn has_facts(&self) -> bool {
        matches!(self.treatment, Treatment::Parse(_) | Treatment::Read(..))
    }

    pub(crate) fn extract(&self, settings: &Settings) -> Extraction {
        match self.treatment {
            Treatment::Parse(language) => {
                quorum_syntax::extract_with(language, &self.text, settings.rules_for(language))
            }
            Treatment::Read(format, _) => Extraction { facts: format.extract(&self.text), ..Extraction::default() },
            _ => Extraction::default(),
        }
    }

    pub(crate) fn words(&self, path: &str, extraction: &Extraction) -> FileWords {
        let terms = match self.treatment {
            Treatment::Read(_, false) => Terms::default(),
            Treatment::Parse(language) if let Some(code) = language.unwrapped(&self.text) => {
                Terms::of(&code, extraction, self.lines)
            }
            _ => Terms::of(&self.text, extraction, self.lines),
        };
        let path = if terms.chunks.is_empty() { Vec::new() } else { terms::of_path(path) };
        FileWords { terms, path, spellings: Some(spellings::of_text(&self.text)) }
    }
}

//! Handles into the registry. They can be compared and asked, and not written down.

use std::sync::LazyLock;

use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;

use super::{Conventions, Pack, Read, Reader, Semantics};
use crate::languages::{PACKS, PROSE};
use crate::{Facts, Name};

/// A language that has a grammar here.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Language {
    /// Prose comes after the packs.
    pack: u8,
    reader: u8,
}

/// Languages to which the same rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Family(u8);

/// Languages whose files can use each other's definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Realm(pub(crate) Name);

fn readers_of(pack: u8) -> &'static [Reader] {
    PACKS.get(usize::from(pack)).map_or(PROSE, |pack| pack.readers)
}

impl Language {
    /// Every language.
    pub fn all() -> impl Iterator<Item = Language> {
        let of_pack = |pack: u8| (0..readers_of(pack).len() as u8).map(move |reader| Language { pack, reader });
        (0..=PACKS.len() as u8).flat_map(of_pack)
    }

    /// By a path's extension.
    pub fn of_path(path: &str) -> Option<Language> {
        Language::from_extension(path.rsplit_once('.')?.1).filter(|_| crate::Format::of_path(path).is_none())
    }

    /// The language of files with this extension, given without its dot.
    pub fn from_extension(extension: &str) -> Option<Language> {
        static BY_EXTENSION: LazyLock<FxHashMap<&str, Language>> = LazyLock::new(|| {
            let pairs = |language: Language| language.reader().extensions.iter().map(move |&it| (it, language));
            Language::all().flat_map(pairs).collect()
        });
        BY_EXTENSION.get(extension).copied()
    }

    /// The languages that share this path's extension with its usual one, each with its test of a file's text.
    pub fn contesting(path: &str) -> impl Iterator<Item = (Language, fn(&str) -> bool)> {
        let extension = path.rsplit_once('.').map(|(_, extension)| extension);
        Language::all().filter_map(move |language| {
            let (contested, test) = language.reader().contests?;
            (Some(contested) == extension).then_some((language, test))
        })
    }

    /// The language of a script, by its first line.
    pub fn of_shebang(line: &str) -> Option<Language> {
        let mut programs =
            line.strip_prefix("#!")?.split([' ', '/']).map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()));
        programs.find_map(|program| Language::all().find(|it| it.reader().interpreters.contains(&program)))
    }

    pub(crate) fn reader(self) -> &'static Reader {
        &readers_of(self.pack)[usize::from(self.reader)]
    }

    /// Its usual name.
    pub fn as_str(self) -> &'static str {
        self.reader().name
    }

    /// Its family, unless it is prose.
    pub fn family(self) -> Option<Family> {
        (usize::from(self.pack) < PACKS.len()).then_some(Family(self.pack))
    }

    /// Whom it sees.
    pub fn realm(self) -> Realm {
        Realm(Name::of(self.reader().realm))
    }

    /// Whether a compiler checks that a receiver has the type which it seems to have.
    pub fn is_checked(self) -> bool {
        self.reader().is_checked
    }

    /// Whether its code lies inside a container such as JSON, where a patch can't reach it.
    pub fn is_wrapped(self) -> bool {
        matches!(self.reader().read, Read::Wrapped(..))
    }

    /// That code, with each line where the file has it.
    pub fn unwrapped(self, source: &str) -> Option<String> {
        match self.reader().read {
            Read::Wrapped(unwrap, _) => Some(unwrap(source)),
            _ => None,
        }
    }
}

impl Family {
    /// Every family, in the order of [`Family::index`].
    pub fn all() -> impl ExactSizeIterator<Item = Family> {
        (0..PACKS.len() as u8).map(Family)
    }

    /// That of a path's extension.
    pub fn of_path(path: &str) -> Option<Family> {
        Language::of_path(path)?.family()
    }

    /// Its place among all.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub(crate) fn pack(self) -> &'static Pack {
        PACKS[self.index()]
    }

    /// The first of its languages.
    pub fn language(self) -> Language {
        Language { pack: self.0, reader: 0 }
    }

    /// What the resolver must know of it.
    pub fn semantics(self) -> &'static Semantics {
        &self.pack().semantics
    }

    /// What its programmers and their tools take for granted.
    pub fn conventions(self) -> &'static dyn Conventions {
        self.pack().conventions
    }

    /// The declarations of its standard containers.
    pub fn prelude(self) -> Facts {
        match self.pack().prelude {
            "" => Facts::default(),
            prelude => crate::extract(self.language(), prelude).facts,
        }
    }
}

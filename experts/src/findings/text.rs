//! Findings of a search for text.

use super::Site;

#[derive(Clone, Debug)]
pub struct TextMatches {
    pub sought: Sought,
    pub lines: usize,
    pub files: usize,
    /// Whether they match only in other capitals or, for names, inside longer words.
    pub is_loose: bool,
    /// How many files match by their paths.
    pub named_files: usize,
    /// For a translation.
    pub key_uses: Option<KeyUses>,
}

#[derive(Clone, Debug)]
pub enum Sought {
    Regex(String),
    Literal(String),
    Names(Vec<String>),
    Glob(String),
    /// Several lines, which were found together or else only one by one.
    Passage {
        is_together: bool,
    },
}

/// The keys that a text goes by, and how many lines use them.
#[derive(Clone, Debug)]
pub struct KeyUses {
    pub keys: Vec<String>,
    pub lines: usize,
}

/// A pasted error, log line or text from a screen.
#[derive(Clone, Debug)]
pub struct Message {
    /// How many of its frames are in this repository.
    pub frames: usize,
    pub source: MessageSource,
    pub key_uses: Option<KeyUses>,
}

#[derive(Clone, Debug)]
pub enum MessageSource {
    Nowhere,
    /// Only parts of it, on so many lines.
    Parts(usize),
    /// Only in a test, a comment or a document.
    Quoted(Site),
    Code(Vec<Site>),
    Data(Site),
}

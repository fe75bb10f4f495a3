//! A JavaScript client that cuts a string may leave half an emoji in it. JSON allows that, and Rust's strings don't.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

/// Whole pairs and other escapes are matched too, so that no match starts inside one.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|(?<lone>\\u(?i:d[89a-f][0-9a-f]{2}))|\\.";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A message in which each lone surrogate is the replacement character.
pub(super) fn replaced(message: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memmem::find(message, br"\u").is_none() {
        return Cow::Borrowed(message);
    }
    ESCAPE.replace_all(message, |escape: &Captures| match escape.name("lone") {
        Some(_) => br"\ufffd".to_vec(),
        None => escape[0].to_vec(),
    })
}

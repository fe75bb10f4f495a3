//! `KEY=value`, as in `.env` and `.properties`. Only the keys are kept, as values may be secret.

use crate::{Facts, WireKind};

pub(super) fn read(source: &str, facts: &mut Facts) {
    for (text, line) in source.lines().map(str::trim).zip(1..) {
        // An example lists its optional settings in comments.
        let text = text.trim_start_matches(['#', ' ']).trim_start_matches("export ");
        if let Some(key) = key_of(text) {
            facts.add_wire(WireKind::Default, line, label_of(key), key, None);
        }
    }
}

/// The `KEY` of `KEY=value`.
pub(super) fn key_of(text: &str) -> Option<&str> {
    let key = text.split_once('=')?.0.trim_end();
    let is_key = key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    (is_key && key.len() < 120).then_some(key)
}

pub(super) fn label_of(key: &str) -> &'static str {
    if key.contains(char::is_lowercase) { "setting" } else { "environment" }
}

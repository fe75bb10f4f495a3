//! What a question about the asker's own changes compares them with.

use crate::tokens::Token;

const USUAL_BRANCHES: [&str; 4] = ["main", "master", "develop", "trunk"];

/// None for `HEAD`.
pub(crate) fn revision(tokens: &[Token]) -> Option<String> {
    if let Some(named) = named_revision(tokens) {
        return Some(named.to_owned());
    }
    let has_phrase = |firsts: &[&str], seconds: &[&str]| {
        let is_first = |at: usize| tokens[at].is_one_of(firsts);
        let follows = |at: usize| tokens[at + 1..].iter().take(2).any(|token| seconds.contains(&&*token.word));
        (0..tokens.len()).any(|at| is_first(at) && follows(at))
    };
    if has_phrase(&["my", "our", "this", "the", "current"], &["branch", "pr"]) {
        return Some("origin/HEAD".to_owned());
    }
    let is_base = has_phrase(&["since", "against"], &["last", "latest"]);
    (has_phrase(&["last", "latest", "previous"], &["commit"]) && !is_base).then(|| "HEAD~1".to_owned())
}

/// The `main` of "against main".
pub(crate) fn named_revision<'q>(tokens: &[Token<'q>]) -> Option<&'q str> {
    let names_revision = |pair: &&[Token]| {
        let link = &pair[0];
        let name = &pair[1];
        let is_usual = USUAL_BRANCHES.contains(&&*name.word) || name.word.starts_with("head") || name.is_version();
        (is_usual && link.is_one_of(&["against", "since", "vs", "versus", "to", "with", "from"]))
            || (name.ends_clause && link.is_one_of(&["against", "vs", "versus"]))
            || (name.is_code() && link.is_one_of(&["since"]))
    };
    tokens.windows(2).find(names_revision).map(|pair| pair[1].text)
}

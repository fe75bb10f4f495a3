//! The words inside identifiers.

/// With its first letter in upper case.
pub fn capitalised(word: &str) -> String {
    let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
    initial.to_uppercase() + rest
}

/// With its first letter in lower case.
pub fn decapitalised(word: &str) -> String {
    let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
    initial.to_lowercase() + rest
}

/// `order_line` is `OrderLine`.
pub(crate) fn pascal_case(name: &str) -> String {
    parts(name).map(capitalised).collect()
}

/// `OrderLine` is `order_line`.
pub fn snake_case(name: &str) -> String {
    parts(name).map(str::to_lowercase).collect::<Vec<_>>().join("_")
}

/// Whether two names differ only in case and in what stands between their words.
pub fn are_alike(a: &str, b: &str) -> bool {
    let letters = |name| str::chars(name).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    letters(a).eq(letters(b))
}

/// A regular English noun in the singular.
pub fn singular(noun: &str) -> String {
    match noun.strip_suffix('s') {
        _ if let Some(stem) = noun.strip_suffix("ies") => format!("{stem}y"),
        _ if ["sses", "xes", "ches", "shes", "tuses"].iter().any(|end| noun.ends_with(end)) => {
            noun[..noun.len() - 2].to_owned()
        }
        Some(stem) if !stem.ends_with(['s', 'u']) => stem.to_owned(),
        _ => noun.to_owned(),
    }
}

/// A name in snake_case, camelCase and PascalCase. None for one word.
pub fn cases(name: &str) -> Option<[String; 3]> {
    let words: Vec<String> = parts(name).map(str::to_lowercase).collect();
    let (first, rest) = words.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let rest: String = rest.iter().map(|word| capitalised(word)).collect();
    Some([words.join("_"), format!("{first}{rest}"), capitalised(first) + &rest])
}

/// Splits at whatever is no letter or digit, and at changes of case: `parseHTTPBody_v2` is `parse HTTP Body v2`.
pub fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut characters = rest.char_indices().peekable();
        let mut before = characters.next()?.1;
        let mut end = rest.len();
        while let Some((at, character)) = characters.next() {
            let starts_word =
                || !before.is_uppercase() || characters.peek().is_some_and(|(_, next)| next.is_lowercase());
            if !character.is_alphanumeric() || (character.is_uppercase() && { starts_word }()) {
                end = at;
                break;
            }
            before = character;
        }
        let (part, after) = rest.split_at(end);
        rest = after;
        Some(part)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn splits_at_case_and_punctuation() {
        let parts: Vec<_> = super::parts("__parseHTTPBody_v2 src/größeX.ts").collect();
        assert_eq!(parts, ["parse", "HTTP", "Body", "v2", "src", "größe", "X", "ts"]);
    }
}

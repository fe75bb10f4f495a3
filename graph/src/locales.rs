//! Which files are one catalogue of texts in different languages, going by their paths.

const FOLDERS: [&str; 10] =
    ["locale", "locales", "i18n", "l10n", "intl", "lang", "langs", "languages", "translations", "messages"];
const EXTENSIONS: [&str; 8] = ["po", "xlf", "xliff", "arb", "ftl", "strings", "resx", "properties"];
/// What may stand before a locale in one name, as in Android's `values-de` and Java's `messages_de`.
const PREFIXES: [&str; 4] = ["values-", "messages_", "app_", "intl_"];

/// A file of translations.
pub struct Locale {
    /// Its path with `*` for the locale, which its siblings share.
    pub catalogue: String,
    /// Whether its locale is English.
    pub is_english: bool,
}

/// None for a path that names no locale.
pub fn locale_of(path: &str) -> Option<Locale> {
    let (stem, extension) = path.rsplit_once('.')?;
    let mut is_catalogue = EXTENSIONS.contains(&extension);
    let mut found = None;
    let mut start = 0;
    let mut follows_folder = false;
    for part in stem.split(['/', '.']) {
        let prefix = PREFIXES.iter().find(|prefix| part.starts_with(**prefix)).map_or(0, |prefix| prefix.len());
        if (is_catalogue || prefix > 0) && is_locale(&part[prefix..], follows_folder) {
            found = Some(start + prefix..start + part.len());
        }
        follows_folder = FOLDERS.contains(&part);
        is_catalogue |= follows_folder;
        start += part.len() + 1;
    }
    let found = found?;
    let catalogue = format!("{}*{}", &path[..found.start], &path[found.end..]);
    Some(Locale { catalogue, is_english: path[found].split(['-', '_']).next() == Some("en") })
}

/// `de`, `pt_BR` or `zh-Hans`. Three letters alone are too often a word, unless their folder says otherwise.
fn is_locale(name: &str, follows_folder: bool) -> bool {
    let (language, region) = name.split_once(['-', '_', '@']).unwrap_or((name, ""));
    let has_region = region.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit());
    let is_language = language.len() == 2 || (language.len() == 3 && (follows_folder || has_region));
    is_language
        && language.bytes().all(|byte| byte.is_ascii_lowercase())
        && (region.len() <= 4 || has_region || region == "informal" || region == "formal")
        && region.len() <= 16
}

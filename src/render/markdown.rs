//! Markdown in which users' text stays text.

use super::plain;

pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => " ".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    plain(text).chars().map(escape).collect()
}

pub(crate) fn table(headings: &[String], rows: &[Vec<String>]) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule =
        (0..headings.len()).map(|column| if super::table::is_numeric(rows, column) { "--:" } else { "---" }.to_owned());
    let row = |cells: &[String]| line(cells.iter().map(|cell| escaped(cell)).collect());
    [row(headings), line(rule.collect())].into_iter().chain(rows.iter().map(|cells| row(cells))).collect()
}

//! Markdown in which users' text stays text.

use super::plain;

pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\n' => " ".to_owned(),
        // Else it would notify whoever has that name.
        '@' => "@\u{200b}".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '!' => format!("\\{c}"),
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

/// More backticks than any run in the text has.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

pub(crate) fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", plain(text).replace('\n', " "))
}

pub(crate) fn fenced(text: &str, language: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n", plain(text))
}

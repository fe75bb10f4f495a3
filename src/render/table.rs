//! Tables for a terminal.

use comfy_table::{CellAlignment, presets};

use super::Ink;

/// Columns of numbers are aligned to the right.
pub(crate) fn table(ink: Ink, headings: &[impl AsRef<str>], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(|cell| ink.plain(cell)).collect()).collect();
    let mut table = comfy_table::Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.iter().map(|heading| ink.plain(heading.as_ref())))
        .add_rows(&rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if is_numeric(&rows, index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let text = table.trim_fmt();
    let (head, body) = text.split_once('\n').unwrap_or((&text, ""));
    format!("{}\n{body}{}", ink.strong(head), if body.is_empty() { "" } else { "\n" })
}

/// What an SQL query gave.
pub(crate) fn result_table(ink: Ink, result: &quorum_sqlite::Table) -> String {
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    table(ink, &result.columns, result.rows.iter().map(|row| row.iter().map(text).collect()))
}

pub(super) fn is_numeric(rows: &[Vec<String>], column: usize) -> bool {
    rows.iter().all(|row| row[column].is_empty() || row[column].trim_end_matches('%').parse::<f64>().is_ok())
}

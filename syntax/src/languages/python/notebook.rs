//! A notebook's code, with each line where the file has it.

/// Jupyter writes each line of a cell on a line of its own. Magics and all that is no code become blank lines.
pub(super) fn code(notebook: &str) -> String {
    let mut code = String::new();
    let mut in_code_cell = false;
    let mut in_source = false;
    for line in notebook.lines().map(str::trim) {
        if line.starts_with("\"cell_type\"") {
            in_code_cell = line.contains("\"code\"");
        } else if line.starts_with("\"source\"") {
            in_source = line.ends_with('[');
        } else if line.starts_with(']') {
            in_source = false;
        } else if in_code_cell && in_source {
            let text: String = serde_json::from_str(line.trim_end_matches(',')).unwrap_or_default();
            if !text.trim_start().starts_with(['%', '!']) {
                code.push_str(&text.trim_end().replace('\n', " "));
            }
        }
        code.push('\n');
    }
    code
}

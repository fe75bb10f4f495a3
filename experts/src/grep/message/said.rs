//! What a pasted error or log line says, without its frames and its JSON.

use serde_json::Value;

use crate::grep::traces;

pub(super) fn of(pasted: &str) -> String {
    let mut said = Vec::new();
    let mut follows_frame = false;
    for line in pasted.lines() {
        // Python prints a line of source under each frame.
        let is_source = follows_frame && line.starts_with("    ");
        follows_frame = line.trim_start().starts_with("File \"");
        if is_source || traces::is_frame(line) || line.trim_start().starts_with("Traceback (most") {
            continue;
        }
        let json = line.find('{').and_then(|start| Some((start, serde_json::from_str(&line[start..]).ok()?)));
        match json {
            Some((start, value)) => {
                said.push(line[..start].to_owned());
                add_strings(&value, &mut said);
            }
            None => said.push(line.replace("\\n", "\n").replace("\\\"", "\"")),
        }
    }
    said.join("\n").trim().to_owned()
}

fn add_strings(value: &Value, said: &mut Vec<String>) {
    let inner: Vec<&Value> = match value {
        Value::String(text) => return said.push(text.clone()),
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => return,
    };
    for value in inner {
        add_strings(value, said);
    }
}

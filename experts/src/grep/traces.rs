//! Pasted stack traces, as Python, Node and most other runtimes print them.

const MAX_FRAMES: usize = 30;

/// What the error says, without its class. Python prints that last, and most others first.
pub(super) fn message(trace: &str) -> &str {
    let mut lines = trace.lines().map(str::trim).filter(|line| !line.is_empty() && frame(line).is_none());
    let line = if is_python(trace) { lines.next_back() } else { lines.next() }.unwrap_or(trace.trim());
    line.split_once(": ").map(|(_, said)| said).filter(|said| said.contains(' ')).unwrap_or(line).trim_end_matches('.')
}

/// The frames that are in these files, the innermost first.
pub(super) fn frames<'p>(trace: &str, paths: &[&'p str]) -> Vec<(&'p str, u32)> {
    let locate = |(written, line): (&str, u32)| {
        let written = written.replace('\\', "/");
        let is_end = |path: &&&str| {
            written.strip_suffix(**path).is_some_and(|before| before.is_empty() || before.ends_with('/'))
        };
        let is_installed =
            written.contains("node_modules/") || written.contains("/lib/python") && !written.contains("site-packages/");
        paths.iter().filter(is_end).max_by_key(|path| path.len()).filter(|_| !is_installed).map(|&path| (path, line))
    };
    let mut frames: Vec<_> = trace.lines().filter_map(frame).collect();
    if is_python(trace) {
        frames.reverse();
    }
    frames.into_iter().filter_map(locate).take(MAX_FRAMES).collect()
}

fn is_python(trace: &str) -> bool {
    trace.contains("File \"")
}

/// `File "a.py", line 3`, or `at f (a.js:3:9)`.
fn frame(line: &str) -> Option<(&str, u32)> {
    let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    if let Some((path, rest)) = line.split_once("File \"").and_then(|(_, rest)| rest.split_once("\", line ")) {
        return Some((path, number(rest)?));
    }
    let place = line.trim().strip_prefix("at ")?.rsplit([' ', '(']).next()?;
    place.match_indices(':').find_map(|(at, _)| Some((&place[..at], number(&place[at + 1..])?)))
}

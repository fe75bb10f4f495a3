//! The frames of a pasted stack trace, as Python, Node, Java, Go, Rust, .NET, PHP and most other runtimes print them.

const MAX_FRAMES: usize = 30;
/// A longer line is data.
const MAX_FRAME_BYTES: usize = 2_000;
/// Where runtimes keep their own code and that of other people's packages.
const INSTALLED: [&str; 6] = ["node_modules/", "/lib/python", "/pkg/mod/", "/local/go/src/", "/.cargo/", "/rustc/"];

/// A frame that is in this repository.
pub(crate) struct Frame<'p, 't> {
    pub(crate) path: &'p str,
    pub(crate) line: u32,
    /// The part of its line that may name its function.
    pub(crate) beside: &'t str,
}

/// A frame as it is written. Nothing marks where its path starts, which may have spaces and brackets.
struct Written<'t> {
    up_to_path_end: &'t str,
    line: u32,
    beside: &'t str,
}

/// The frames that are in these files, the innermost first.
pub(crate) fn frames<'p, 't>(trace: &'t str, paths: &[&'p str]) -> Vec<Frame<'p, 't>> {
    let mut written: Vec<Written> = trace.lines().filter_map(written).collect();
    if trace.contains("File \"") {
        written.reverse();
    }
    let located =
        |frame: Written<'t>| Some(Frame { path: locate(&frame, paths)?, line: frame.line, beside: frame.beside });
    let mut frames: Vec<Frame> = Vec::new();
    // Deep recursion repeats its frames, and the look-up of each visits every path.
    written.dedup_by_key(|frame| (frame.up_to_path_end, frame.line));
    for frame in written.into_iter().take(10 * MAX_FRAMES).filter_map(located) {
        if frames.len() < MAX_FRAMES && frames.iter().all(|known| (known.path, known.line) != (frame.path, frame.line))
        {
            frames.push(frame);
        }
    }
    frames
}

/// Whether a line is only a frame, and no part of what the error says.
pub(super) fn is_frame(line: &str) -> bool {
    let line = line.trim_start();
    let is_place = ["File \"", "at ", "/"].iter().any(|start| line.starts_with(start)) && written(line).is_some();
    is_place || line.starts_with("goroutine ")
}

/// Whether a line is the place of one of Go's frames, whose function stands on the line above.
pub(super) fn is_go_place(line: &str) -> bool {
    line.starts_with([' ', '\t']) && written(line).is_some_and(|frame| frame.up_to_path_end.ends_with(".go"))
}

/// `File "a.py", line 3, in f`, `A.cs:line 3`, `a.php(3):`, or any `a.js:3`.
fn written(line: &str) -> Option<Written<'_>> {
    let line = &line[..line.floor_char_boundary(MAX_FRAME_BYTES)];
    let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
    if let Some((path, rest)) = line.split_once("File \"").and_then(|(_, rest)| rest.split_once("\", line ")) {
        return Some(Written { up_to_path_end: path, line: number(rest)?, beside: rest });
    }
    line.match_indices([':', '(']).find_map(|(at, _)| {
        let (_, extension) = line[..at].rsplit_once('.')?;
        let is_extension = (1..=6).contains(&extension.len()) && extension.chars().all(|c| c.is_ascii_lowercase());
        let beside = line.split_once('(').map_or("", |(before, _)| before);
        let after = line[at + 1..].trim_start_matches("line ");
        // Else `a.get(3)` would be a frame.
        let is_place = line[at..].starts_with(':') || after.trim_start_matches(char::is_numeric).starts_with("):");
        (is_extension && is_place).then_some(Written { up_to_path_end: &line[..at], line: number(after)?, beside })
    })
}

/// The file whose path shares the longest end with the frame's.
fn locate<'p>(frame: &Written, paths: &[&'p str]) -> Option<&'p str> {
    let written = with_package(frame).unwrap_or_else(|| frame.up_to_path_end.replace('\\', "/"));
    // An installed copy of this very project has the whole of its path from the package on.
    if let Some((_, in_package)) = written.rsplit_once(".egg/").or_else(|| written.rsplit_once("-packages/")) {
        let is_copy = |path: &&str| path.strip_suffix(in_package).is_some_and(|it| it.is_empty() || it.ends_with('/'));
        return paths.iter().copied().filter(is_copy).min_by_key(|path| path.len());
    }
    let is_installed = INSTALLED.iter().any(|folder| written.contains(folder));
    let name = written.rsplit(['/', ' ', '(']).next()?;
    let namesakes = || paths.iter().copied().filter(|path| path.ends_with(name) && !is_installed);
    let is_its_end = |path: &&str| {
        written
            .strip_suffix(*path)
            .is_some_and(|before| before.is_empty() || before.ends_with(['/', ' ', '(', '@', '=']))
    };
    if let Some(path) = namesakes().filter(is_its_end).max_by_key(|path| path.len()) {
        return Some(path);
    }
    // Once it is deployed, `src/shop/cart.py` is `…/shop/cart.py`. A file's name alone is too little.
    let shared = |path: &str| path.rsplit('/').zip(written.rsplit(['/', ' ', '('])).take_while(|(a, b)| a == b).count();
    namesakes().filter(|path| shared(path) >= 2).max_by_key(|path| shared(path))
}

/// Java's `at com.shop.Cart.total(Cart.java:3)` is in `com/shop/Cart.java`.
fn with_package(frame: &Written) -> Option<String> {
    let (method, file) = frame.up_to_path_end.trim_start().strip_prefix("at ")?.split_once('(')?;
    let package: Vec<&str> =
        method.rsplit('/').next()?.split('.').take_while(|part| part.starts_with(char::is_lowercase)).collect();
    (!file.contains('/') && !method.ends_with(' ')).then(|| format!("{}/{file}", package.join("/")))
}

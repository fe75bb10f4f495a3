//! Tells the asker's own prose from what was pasted into it: code, log lines and stack traces.

use crate::{literal, tokens};

/// A question's lines, by who wrote them.
pub(crate) struct Layout {
    /// The lines that the asker wrote.
    pub(crate) prose: String,
    pub(crate) has_several_lines: bool,
    /// Whether any line is not prose.
    pub(crate) has_paste: bool,
    /// Whether any is an error, a log line or a frame.
    pub(crate) has_error: bool,
}

impl Layout {
    pub(crate) fn of(question: &str) -> Layout {
        let lines: Vec<&str> = question.lines().filter(|line| !line.trim().is_empty()).collect();
        if lines.len() < 2 {
            let has_error = is_logged(question) || quotes_exception(question);
            return Layout { prose: question.to_owned(), has_several_lines: false, has_paste: false, has_error };
        }
        let mut layout = Layout { prose: String::new(), has_several_lines: true, has_paste: false, has_error: false };
        let mut is_fenced = false;
        let mut follows_frame = false;
        for line in lines {
            let is_fence = line.trim_start().starts_with("```");
            is_fenced ^= is_fence;
            let is_error = is_frame(line) || is_logged(line) || literal::is_error(line.trim());
            let is_frame_source = follows_frame && line.starts_with([' ', '\t']);
            follows_frame = is_frame(line);
            layout.has_error |= is_error;
            if is_fence || is_fenced || is_error || is_frame_source || !is_prose(line) {
                layout.has_paste = true;
            } else {
                layout.prose.extend([line.trim(), "\n"]);
            }
        }
        layout
    }

    pub(crate) fn prose_words(&self) -> usize {
        // Chinese and Japanese have no spaces, and about two letters to a word.
        let unspaced_letters = self.prose.chars().filter(|&c| tokens::is_unspaced_letter(c)).count();
        self.prose.split_whitespace().count() + unspaced_letters / 2
    }
}

fn is_prose(line: &str) -> bool {
    let is_word = |chunk: &&str| {
        let word = chunk.trim_matches(|c: char| ".,;:?!()\"'*".contains(c));
        !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || "'’-_.`".contains(c))
    };
    let chunks: Vec<&str> = line.split_whitespace().collect();
    let words = chunks.iter().copied().filter(is_word).count();
    let has_syntax = [" -> ", " => ", " = ", "):", ");", ") {"].iter().any(|sign| line.contains(sign));
    let is_import = matches!(chunks[..], ["import", _] | ["import", _, "as" | "from", _] | ["from", _, "import", ..]);
    let is_sentence = words >= 12 || (words * 3 >= chunks.len() * 2 && !has_syntax);
    is_sentence && !is_import
}

/// A line of a stack trace, as Python, Node, Java, Go and Rust print them.
fn is_frame(line: &str) -> bool {
    const CHAINING: [&str; 3] = ["During handling of the above", "The above exception was", "goroutine "];
    let line = line.trim();
    let has_line_number = line.split(':').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    (line.starts_with("File \"") && line.contains(", line "))
        || (line.starts_with("at ") && (has_line_number || line.ends_with(')')))
        || (line.starts_with('/') && has_line_number)
        || CHAINING.iter().any(|start| line.starts_with(start))
}

/// Such as "The log has: shop.PayError: the card was declined".
fn quotes_exception(line: &str) -> bool {
    let said = ["Error: ", "Exception: "].iter().find_map(|label| line.split_once(label));
    said.is_some_and(|(_, said)| said.split(' ').count() > 2)
}

/// A line as a logger writes it: as JSON, as `key=value` pairs, or after a time of day and a level.
pub(crate) fn is_logged(line: &str) -> bool {
    const LEVELS: [&str; 9] = ["ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FATAL", "CRITICAL", "SEVERE", "TRACE"];
    let line = line.trim();
    let start = &line[..line.floor_char_boundary(80)];
    let has_time = start.as_bytes().windows(8).any(|run| {
        run.iter().enumerate().all(|(at, byte)| if at % 3 == 2 { *byte == b':' } else { byte.is_ascii_digit() })
    });
    let has_level = start.split(|c: char| !c.is_alphabetic()).any(|word| LEVELS.contains(&word));
    let starts_with_prose = line.split(' ').take(2).all(|word| word.chars().all(char::is_alphabetic)) && !has_level;
    let is_json = line.starts_with("{\"") && line.ends_with('}');
    let has_pairs = line.contains("level=") && line.contains("msg=");
    is_json || (!starts_with_prose && (has_pairs || has_time && (has_level || !line.starts_with(char::is_alphabetic))))
}

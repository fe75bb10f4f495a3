//! Joins a long run of comments into one line for the parser. At each comment, the grammar's scanner looks ahead
//! over all that follow it, which is quadratic.
//!
//! Only line ends are blanked. So every position stays right, and a run that is really inside a string is still there.

use std::borrow::Cow;
use std::ops::Range;

/// A shorter run costs next to nothing.
const LONG_RUN: usize = 32;

/// Comments that each have a line of their own, with nothing but blank lines between them.
struct Run {
    bytes: Range<usize>,
    indent: usize,
    comments: usize,
}

pub(super) fn with_comments_joined(source: &str) -> Cow<'_, [u8]> {
    let mut masked = Cow::Borrowed(source.as_bytes());
    for run in long_runs(source) {
        for byte in &mut masked.to_mut()[run.bytes] {
            if matches!(*byte, b'\r' | b'\n') {
                *byte = b' ';
            }
        }
    }
    masked
}

fn long_runs(source: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut open = None::<Run>;
    let is_long = |run: &Run| run.comments >= LONG_RUN;
    for line in lines(source, 0..source.len()) {
        if !source[line.clone()].starts_with('#') {
            runs.extend(open.take().filter(is_long));
            continue;
        }
        let indent = line.start - source[..line.start].trim_end_matches([' ', '\t']).len();
        match &mut open {
            // A comment that is indented less may end a block.
            Some(run) if indent >= run.indent => {
                run.bytes.end = line.end;
                run.comments += 1;
            }
            _ => runs.extend(open.replace(Run { bytes: line, indent, comments: 1 }).filter(is_long)),
        }
    }
    runs.extend(open.filter(is_long));
    runs
}

/// The comments as they are written, from those that the parser saw.
pub(super) fn comments_apart(source: &str, joined: &[Range<u32>]) -> Vec<Range<u32>> {
    let each = joined.iter().flat_map(|comment| lines(source, comment.start as usize..comment.end as usize));
    each.map(|line| line.start as u32..line.end as u32).collect()
}

/// The lines of a part of the source that are not blank, without their indents and their `\n`.
fn lines(source: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = part.start;
    source.get(part).unwrap_or_default().split('\n').filter_map(move |line| {
        let end = start + line.len();
        let text = line.trim_start_matches([' ', '\t']);
        start = end + 1;
        (!matches!(text, "" | "\r")).then_some(end - text.len()..end)
    })
}

#[cfg(test)]
mod tests {
    use super::super::{GRAMMAR, extract, read};
    use super::*;
    use crate::tree::Tree;

    #[test]
    fn a_long_run_is_one_line_for_the_parser_and_reads_as_before() {
        let run = |indent: &str| format!("{indent}# é\n\n{indent}  # b\n").repeat(LONG_RUN);
        let outer = run("");
        let inner = run("    ");
        let in_string = format!("    '''\n{inner}    # '''; a()\n    # c\n");
        let source = format!("def a():\n    pass\n{inner}{outer}def b():\n{in_string}    a()\n{outer}");
        for source in [source.replace('\n', "\r\n"), source] {
            let masked = with_comments_joined(&source);
            assert!(masked.iter().filter(|&&byte| byte == b'\n').count() < 12);

            let joined = read(&source).1;
            let plain = Tree::parse(&GRAMMAR, &source, source.as_bytes()).with(extract).1;
            assert_eq!(joined.comments, plain.comments);
            assert_eq!(joined.facts, plain.facts);
        }
    }
}

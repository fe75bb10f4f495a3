//! An answer as Markdown, such as for a pull request's comment.

use super::markdown::{code, escaped, fenced, table};
use super::wording::run_lines;
use crate::{Answer, Hit};

pub(super) fn render(answer: &Answer) -> String {
    // The commands get a block of their own.
    let prose = answer.summary.replace(&run_lines(&answer.commands), "");
    let mut lines: Vec<&str> = prose.lines().collect();
    let verdict = if lines.is_empty() { "" } else { lines.remove(0) };
    let point = |line: &&str| format!("{}- {}\n", if line.starts_with(' ') { "  " } else { "" }, escaped(line.trim()));
    let mut blocks = vec![format!("**{}**\n", escaped(verdict)), lines.iter().map(point).collect()];
    if !answer.commands.is_empty() {
        blocks.push(fenced(&answer.commands.join("\n"), "sh"));
    }
    for path in &answer.paths {
        let row = |hop: &crate::Hop| {
            let via = hop.via.map_or("", crate::Via::as_str).to_owned();
            vec![format!("{}:{}", hop.path, hop.line), hop.qualified.clone().unwrap_or_default(), via]
        };
        blocks.push(table(
            &["Where", "What", "Reached by"].map(str::to_owned),
            &path.hops.iter().map(row).collect::<Vec<_>>(),
        ));
    }
    for section in answer.hits.chunk_by(|a, b| a.group == b.group) {
        blocks.extend(section[0].group.as_ref().map(|heading| format!("#### {}\n", escaped(heading))));
        blocks.push(section.iter().map(point_for).collect());
    }
    blocks.extend((answer.omitted > 0).then(|| format!("… and {} more.\n", answer.omitted)));
    blocks.extend(answer.warnings.iter().map(|warning| format!("> {}\n", escaped(warning))));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn point_for(hit: &Hit) -> String {
    let (first, line) = (hit.excerpt.lines.first(), hit.lines.first().copied().or(hit.line));
    let place = hit
        .commit
        .clone()
        .or(hit.url.clone())
        .or(hit.path.as_ref().map(|path| format!("{path}:{}", line.unwrap_or(1))));
    let source =
        hit.excerpt.lines.iter().find(|(number, _)| Some(*number) == line).or(first).map(|(_, text)| text.trim());
    let parts = [
        place.map(|place| code(&place)),
        hit.qualified.as_ref().or(hit.subject.as_ref()).map(|name| format!("in {}", code(name))),
        source.map(|source| format!("· {}", code(source))),
        (hit.lines.len() > 1).then(|| format!("and {} more", hit.lines.len() - 1)),
        hit.detail.as_ref().map(|detail| format!("({})", escaped(detail))),
    ];
    let notes =
        hit.notes.iter().map(|note| format!("  - Note by {}: {}\n", escaped(&note.author), escaped(&note.text)));
    let work = hit.work.iter().map(|item| format!("  - Open {}: {}\n", item.kind, escaped(&item.title)));
    let below: String = notes.chain(work).collect();
    format!("- {}\n{below}", parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

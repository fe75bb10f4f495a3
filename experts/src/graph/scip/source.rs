//! What SCIP leaves out, and only the text around a name can tell: whether it is called, and whether it is imported.

use quorum_graph::Kind;
use scip::types::{Document, PositionEncoding};

const IMPORT_STARTS: [&str; 7] = ["import ", "from ", "export *", "export {", "export type {", "use ", "pub use "];

/// Lines and columns, counted from 0.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: (u32, u32),
    pub(super) end: (u32, u32),
}

impl Span {
    pub(super) fn of(numbers: &[i32]) -> Option<Span> {
        let numbers: Vec<u32> = numbers.iter().map(|&number| number.try_into().ok()).collect::<Option<_>>()?;
        match numbers[..] {
            [line, from, to] => Some(Span { start: (line, from), end: (line, to) }),
            [line, from, end_line, to] => Some(Span { start: (line, from), end: (end_line, to) }),
            _ => None,
        }
    }

    /// Its first and last, counted from 1.
    pub(super) fn lines(self) -> [u32; 2] {
        [self.start.0 + 1, self.end.0 + 1]
    }
}

pub(super) struct Source {
    lines: Vec<String>,
    /// For each line of an import statement, the statement's first.
    imports: Vec<Option<u32>>,
    /// How many columns a character takes.
    width: fn(char) -> usize,
}

impl Source {
    pub(super) fn new(document: &Document, on_disk: Option<Vec<u8>>) -> Source {
        let on_disk = on_disk.unwrap_or_default();
        let text =
            if document.text.is_empty() { quorum_index::decode(&on_disk) } else { document.text.as_str().into() };
        let lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let mut statement = None;
        let mut open = 0;
        let import_of = |(line, number): (&String, u32)| {
            if open <= 0 {
                statement = IMPORT_STARTS.iter().any(|start| line.trim_start().starts_with(start)).then_some(number);
                open = 0;
            }
            let count = |marks: [char; 2]| line.matches(marks).count() as isize;
            open += if statement.is_some() { count(['(', '{']) - count([')', '}']) } else { 0 };
            statement
        };
        let imports = lines.iter().zip(1..).map(import_of).collect();
        let width = match document.position_encoding.enum_value_or_default() {
            PositionEncoding::UTF8CodeUnitOffsetFromLineStart => char::len_utf8,
            PositionEncoding::UTF32CodeUnitOffsetFromLineStart => |_| 1,
            // The indexers that don't say are written in JavaScript.
            _ => char::len_utf16,
        };
        Source { lines, imports, width }
    }

    /// The line before the span, the span, and the rest of the line.
    fn around(&self, at: Span) -> Option<[&str; 3]> {
        let line = self.lines.get(at.start.0 as usize).filter(|_| at.start.0 == at.end.0)?;
        let offset = |column: u32| {
            let mut columns = 0;
            let mut past = line.char_indices().skip_while(|&(_, character)| {
                columns += (self.width)(character);
                columns <= column as usize
            });
            past.next().map_or(line.len(), |(offset, _)| offset)
        };
        let start = offset(at.start.1);
        let end = offset(at.end.1);
        Some([&line[..start], line.get(start..end)?, &line[end..]])
    }

    pub(super) fn name(&self, at: Span) -> Option<&str> {
        let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$#".contains(c));
        self.around(at).map(|[_, name, _]| name).filter(is_name)
    }

    pub(super) fn import_at(&self, at: Span) -> Option<u32> {
        *self.imports.get(at.start.0 as usize)?
    }

    pub(super) fn kind_of_type(&self, at: Span) -> Kind {
        match self.around(at).and_then(|[before, ..]| before.split_whitespace().last()) {
            Some("interface" | "trait" | "protocol") => Kind::Interface,
            Some("type") => Kind::Type,
            Some("enum") => Kind::Enum,
            _ => Kind::Class,
        }
    }

    /// For a type on the first line of another. Indexers leave some bases out of their relationships.
    pub(super) fn is_base(&self, at: Span) -> bool {
        self.around(at).is_some_and(|[before, ..]| {
            let is_type_argument = before.matches(['[', '<']).count() > before.matches([']', '>']).count();
            !is_type_argument
                && !before.contains(['=', '{'])
                && ["(", " extends ", " implements "].iter().any(|sign| before.contains(sign))
        })
    }

    pub(super) fn is_called(&self, at: Span, kind: Kind) -> bool {
        let Some([before, _, after]) = self.around(at).filter(|_| !matches!(kind, Kind::Interface | Kind::Type)) else {
            return false;
        };
        let after = after.strip_prefix("?.").or(after.strip_prefix('!')).unwrap_or(after);
        let is_decorator = before.trim_start().starts_with('@') && !before.contains('(') && !after.starts_with('.');
        let is_tag = kind == Kind::Function && before.ends_with('<');
        let has_type_arguments = after.starts_with('<') && (kind.is_function() || after.contains(">("));
        let is_made = before.trim_end().ends_with("new") && !after.starts_with('.');
        after.starts_with(['(', '`'])
            || is_decorator
            || is_tag
            || is_made
            || (has_type_arguments && !before.ends_with("typeof "))
    }
}

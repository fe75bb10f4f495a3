//! The stretch of history that a question names: by dates, versions or commits.

use crate::literal;
use crate::tokens::Token;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const STARTS: [&str; 4] = ["since", "after", "from", "between"];
const ENDS: [&str; 5] = ["before", "until", "till", "to", "and"];
const SPANS: [&str; 3] = ["in", "on", "during"];

/// One end of a period.
#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    /// Such as `2024-03-01 00:00`.
    Time(String),
    /// A version or a commit.
    Name(String),
    /// The release before this one.
    ReleaseBefore(String),
}

/// A stretch of history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Period {
    /// After this, commits count.
    pub since: Option<Point>,
    /// Up to this, they do.
    pub until: Option<Point>,
    /// As it was asked, such as " in March 2024".
    pub words: String,
    /// A time that was named too loosely to be used.
    pub unread: Option<String>,
}

fn month(token: &Token) -> Option<u32> {
    MONTHS.iter().position(|month| *month == token.word).map(|index| index as u32 + 1)
}

/// The first and last moment of a day, a month or a year, written in digits.
fn moments(text: &str, named_month: Option<u32>) -> Option<[Point; 2]> {
    let parts: Vec<u32> = text.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let year = *parts.first().filter(|year| (1970..2100).contains(*year))?;
    let start = |year: u32, month: u32| format!("{year}-{month:02}-01 00:00");
    let ends = match (parts.get(1).copied().or(named_month), parts.get(2)) {
        (None, _) => [start(year, 1), start(year + 1, 1)],
        (Some(month @ 1..=12), None) => [start(year, month), start(year + month / 12, month % 12 + 1)],
        (Some(1..=12), Some(1..=31)) => [format!("{text} 00:00"), format!("{text} 23:59:59")],
        _ => return None,
    };
    Some(ends.map(Point::Time))
}

/// The period, and the positions of the tokens that name it.
pub(crate) fn read(tokens: &[Token]) -> (Period, Vec<usize>) {
    let mut period = Period::default();
    let mut used = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let named_month = at.checked_sub(1).and_then(|before| month(&tokens[before]));
        let first = at - usize::from(named_month.is_some());
        let mut before = tokens[..first].iter().rev().map(|token| &*token.word);
        let link = before.find(|word| !matches!(*word, "version" | "release" | "tag" | "commit")).unwrap_or("");
        let is_linked = [&STARTS[..], &ENDS, &SPANS].concat().contains(&link);
        let name = || [(); 2].map(|()| Point::Name(token.text.to_owned()));
        let is_name = token.is_version() || literal::is_commit(token.text);
        let [start, end] = match moments(token.text, named_month) {
            Some(moments) if is_linked || token.text.contains('-') => moments,
            _ if is_name && (is_linked || token.is_version()) => name(),
            _ => {
                let has_year = tokens.get(at + 1).is_some_and(|next| moments(next.text, None).is_some());
                let is_loose = is_linked && month(token).is_some() && !has_year;
                period.unread = period.unread.or(is_loose.then(|| token.text.to_owned()));
                continue;
            }
        };
        let mut link = if is_linked { link } else { "in" };
        match (link, start) {
            ("before", start) => period.until = Some(start),
            ("after", _) => period.since = Some(end),
            (_, start) if STARTS.contains(&link) => period.since = Some(start),
            _ if ENDS.contains(&link) || period.since.is_some() => period.until = Some(end),
            (_, Point::Name(_)) if !token.is_version() => continue,
            (_, Point::Name(version)) => {
                period.since = Some(Point::ReleaseBefore(version));
                period.until = Some(end);
            }
            (_, start) => (period.since, period.until) = (Some(start), Some(end)),
        }
        if link == "to" && period.words.is_empty() {
            link = "up to";
        }
        period.words.extend([" ", link]);
        for token in &tokens[first..=at] {
            period.words.extend([" ", token.text]);
        }
        used.extend(first..=at);
    }
    (period, used)
}

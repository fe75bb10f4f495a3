//! Which items to list.

use jiff::civil::Date;
use quorum_notes::work::{Entry, Item, Kind};

use super::kind_named;
use crate::Error;
use crate::render::wording::day;

pub(crate) struct Filter {
    kinds: Vec<Kind>,
    /// In lower case.
    status: Option<String>,
    since: Option<String>,
    until: Option<String>,
}

impl Filter {
    pub(crate) fn new(
        kinds: &[String],
        status: Option<&str>,
        since: Option<&str>,
        until: Option<&str>,
    ) -> Result<Filter, Error> {
        Ok(Filter {
            kinds: kinds.iter().map(|name| kind_named(name)).collect::<Result<_, _>>()?,
            status: status.map(|status| status.trim().to_lowercase()),
            since: since.map(checked_day).transpose()?,
            until: until.map(checked_day).transpose()?,
        })
    }

    pub(super) fn holds(&self, item: &Item) -> bool {
        let has_status = match self.status.as_deref() {
            None => true,
            Some("open") => item.is_open(),
            Some("closed") => !item.is_open(),
            Some(start) => item.status().to_lowercase().starts_with(start),
        };
        let has_kind = self.kinds.is_empty() || self.kinds.contains(&item.kind);
        has_status && has_kind && item.entries().any(|entry| self.is_in_period(entry))
    }

    fn is_in_period(&self, entry: &Entry) -> bool {
        self.has_day(day(&entry.created))
    }

    pub(super) fn has_day(&self, day: &str) -> bool {
        self.since.as_deref().is_none_or(|since| since <= day) && self.until.as_deref().is_none_or(|until| day <= until)
    }
}

fn checked_day(text: &str) -> Result<String, Error> {
    match text.parse::<Date>() {
        Ok(date) => Ok(date.to_string()),
        Err(_) => Err(Error::Usage(format!("`{text}` is not a date. Write one as 2025-01-31."))),
    }
}

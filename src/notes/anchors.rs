//! What a note or an item of the worklog is on: from a name to an anchor, and from an anchor to where it is now.

use quorum_experts::notes::{Location, Notebook, State};
use quorum_graph::Node;
use quorum_graph::query::look_up;
use quorum_notes::Anchor;
use serde::Serialize;

use crate::render::Ink;
use crate::render::wording::listed;
use crate::{Error, Match};

pub(crate) fn anchors_on(notebook: &Notebook, names: &[String]) -> Result<Vec<Anchor>, Error> {
    let mut anchors = Vec::new();
    for name in names {
        let anchor = anchor(notebook, name)?;
        if !anchors.contains(&anchor) {
            anchors.push(anchor);
        }
    }
    Ok(anchors)
}

/// Nothing is ever put on a guess.
fn anchor(notebook: &Notebook, name: &str) -> Result<Anchor, Error> {
    let reading = look_up(
        notebook.index.graph(),
        name.strip_prefix(&format!("{}/", notebook.repository.root().display())).unwrap_or(name),
    );
    let place = |node: &Node| {
        if node.is_file() {
            node.path().to_owned()
        } else {
            format!("{}:{} ({})", node.path(), node.line(), node.qualified())
        }
    };
    let candidates = listed(reading.candidates.iter().map(place), 8);
    match reading.matched {
        Match::Exact => Ok(notebook.anchor(reading.candidates[0])),
        Match::Several => Err(Error::Usage(format!("{name} may mean {candidates}. Give one as path:line."))),
        _ if candidates.is_empty() => {
            Err(Error::Usage(format!("nothing is named {name}. Give a symbol, a file or path:line.")))
        }
        _ => Err(Error::Usage(format!("nothing is named {name}. Close to it: {candidates}."))),
    }
}

/// The anchors in repositories that are not searched now, which no command here may touch.
pub(crate) fn elsewhere(anchors: &[Anchor], locations: &[Location]) -> Vec<Anchor> {
    let others = anchors.iter().enumerate().filter(|(at, _)| locations.iter().all(|location| location.anchor != *at));
    others.map(|(_, anchor)| anchor.clone()).collect()
}

/// The anchors in those that are, each with the path where its symbol is now.
pub(crate) fn exported(anchors: &[Anchor], locations: &[Location]) -> Vec<Anchor> {
    locations
        .iter()
        .map(|location| Anchor { path: path_now(location).to_owned(), ..anchors[location.anchor].clone() })
        .collect()
}

fn path_now<'s>(location: &'s Location) -> &'s str {
    location.node.map_or(&location.path, |node| node.path())
}

/// An anchor, as commands show it.
#[derive(Serialize)]
pub(crate) struct Place {
    path: String,
    pub(crate) qualified: Option<String>,
    line: Option<u32>,
    pub(crate) state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_from: Option<String>,
}

impl Place {
    pub(crate) fn of(anchors: &[Anchor], location: &Location) -> Place {
        let path = path_now(location).to_owned();
        Place {
            moved_from: (path != location.path).then(|| location.path.clone()),
            path,
            qualified: anchors[location.anchor].symbol.clone(),
            line: location.node.map(|node| node.line()),
            state: location.state,
        }
    }

    /// Its path, and a symbol's line.
    pub(crate) fn location(&self) -> String {
        match (self.line, &self.qualified) {
            (Some(line), Some(_)) => format!("{}:{line}", self.path),
            _ => self.path.clone(),
        }
    }

    pub(crate) fn text(&self, ink: Ink) -> String {
        let state = match self.state {
            State::Current => "",
            State::Changed => "  [changed since]",
            State::Orphaned => "  [orphaned: it is gone]",
        };
        let name = self.qualified.as_ref().map(|name| format!("  {}", ink.name(name))).unwrap_or_default();
        let moved = self.moved_from.as_ref().map(|from| format!("  [moved from {from}]")).unwrap_or_default();
        format!("{}{name}{}", ink.place(self.location()), ink.warning(moved + state))
    }
}

//! The places that offer or want a key.

use rkyv::{Archive, Deserialize, Serialize};

use super::{ArchivedLinkRecord, Graph, LinkRecord, Node, native};

/// What sort of key something is. Keys of two spaces never meet.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    /// The address of a request. Routes are [`Graph::entries`].
    Request,
    /// An event, a signal, a task, a job or a channel.
    Message,
    /// A table, or its model.
    Table,
    /// A setting or a variable of the environment.
    Setting,
    /// An option of the command line.
    Flag,
}

/// What a place does with a key.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Declares it, or gives it a value.
    Defines,
    /// Writes a table, or sends a message or a request.
    Writes,
    /// Reads a table or a setting.
    Reads,
    /// Runs on a message, or on a write of a table.
    Listens,
}

/// One such place.
#[derive(Clone, Copy)]
pub struct Link<'g> {
    /// The sort of its key.
    pub space: Space,
    /// The same for every spelling of one key.
    pub key: &'g str,
    /// The key as this place spells it.
    pub name: &'g str,
    /// What it does with it.
    pub part: Part,
    /// Says more: an HTTP method, the sort of message, or the sort of write.
    pub label: &'g str,
    /// The code that it is in.
    pub node: Node<'g>,
    /// Its line.
    pub line: u32,
    /// The last line of its call.
    pub end_line: u32,
    /// A listener's handler, or what a request or a job reaches.
    pub target: Option<Node<'g>>,
}

impl Graph {
    /// Those of one space, in the order of their keys, then of their parts, then of their files.
    pub fn links(&self, space: Space) -> impl Iterator<Item = Link<'_>> + Clone {
        let space_of = |record: &ArchivedLinkRecord| native::<Space>(&record.space);
        let first = self.links.partition_point(|record| space_of(record) < space);
        let end = self.links.partition_point(|record| space_of(record) <= space);
        self.links[first..end].iter().map(|record| self.link(record))
    }

    /// Those of one key.
    pub fn links_of<'g>(&'g self, space: Space, key: &str) -> impl Iterator<Item = Link<'g>> + Clone + use<'g> {
        let order = |record: &'g ArchivedLinkRecord| (native::<Space>(&record.space), self.text(&record.key));
        let first = self
            .links
            .partition_point(|record| (native::<Space>(&record.space), self.text(&record.key)) < (space, key));
        let count = self.links[first..].iter().take_while(|record| order(record) == (space, key)).count();
        self.links[first..first + count].iter().map(|record| self.link(record))
    }

    fn link<'g>(&'g self, record: &'g ArchivedLinkRecord) -> Link<'g> {
        let LinkRecord { space, part, node, line, end_line, target, .. } = native(record);
        Link {
            space,
            key: self.text(&record.key),
            name: self.text(&record.name),
            part,
            label: self.text(&record.label),
            node: self.node(node),
            line,
            end_line,
            target: target.map(|id| self.node(id)),
        }
    }
}

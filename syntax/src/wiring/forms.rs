//! How a grammar spells the things that rows match. One that has no forms of its own uses the kinds in `calls.rs`.

use super::Call;
use crate::tree::Node;

type Halves = for<'t> fn(Node<'t>) -> Option<(Node<'t>, Node<'t>)>;
pub(crate) type Path<'t> = (Option<Node<'t>>, Node<'t>);

/// Each function gives None for a node that is no such thing.
pub(crate) struct Forms {
    /// A call, a construction or a decorator, or with [`Form::Member`](super::Form::Member) a look-up by a key.
    pub(crate) call: for<'t> fn(Node<'t>) -> Option<Call<'t>>,
    /// A name or a member: its receiver, and its last name.
    pub(crate) path: for<'t> fn(Node<'t>) -> Option<Path<'t>>,
    /// A keyword and its value.
    pub(crate) pair: Halves,
    /// What is inside a wrapper that adds nothing, such as parentheses or an argument.
    pub(crate) inner: for<'t> fn(Node<'t>) -> Option<Node<'t>>,
    /// What is assigned to, and the value.
    pub(crate) assignment: Halves,
    /// What a class extends, implements or mixes in.
    pub(crate) bases: for<'t> fn(Node<'t>) -> Option<Vec<Node<'t>>>,
    /// The kinds of a single name.
    pub(crate) names: &'static [&'static str],
    pub(crate) strings: &'static [&'static str],
    pub(crate) lists: &'static [&'static str],
    pub(crate) functions: &'static [&'static str],
}

//! What the languages with `#if` share: their directives are blanked, so that the grammar reads every branch as plain code.

mod conditionals;
pub(crate) mod lexer;

use std::ops::Range;

pub(crate) use conditionals::Branches;

use crate::Damage;
use crate::tree::{Grammar, Tree};

pub(crate) fn blank(bytes: &mut [u8], range: Range<usize>) {
    for byte in bytes[range].iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}

/// `mask` may hide more from the grammar.
pub(crate) fn parse<'s>(
    grammar: &'static Grammar,
    source: &'s str,
    mask: impl FnOnce(&Branches<'s>, &mut [u8]),
) -> (Tree<'s>, Branches<'s>) {
    let branches = conditionals::branches(&lexer::tokens(source));
    let mut masked = source.as_bytes().to_vec();
    for range in &branches.hidden {
        blank(&mut masked, range.clone());
    }
    mask(&branches, &mut masked);
    let mut tree = Tree::parse(grammar, source, &masked);
    tree.damage = tree.damage.or(branches.first_cut.map(|at| Damage::OtherBranch(tree.lines.at(at as u32))));
    (tree, branches)
}

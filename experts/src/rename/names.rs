//! Whether a definition may have the new name.

use quorum_graph::pack::{ModuleSystem, NameFault};
use quorum_graph::{Form, Kind, Node, Referent, Token};
use quorum_index::Occurrences;

use super::Refusal;
use super::family::{Family, folder, hierarchy, neighbours};
use super::patch::Edited;
use crate::findings::Site;

/// What the graph alone can tell.
pub(super) fn check(family: &Family, new_name: &str) -> Result<(), Refusal> {
    let Some(language) = family.first().family() else { return Err(Refusal::Unsupported(family.first().kind())) };
    let customs = language.conventions();
    if new_name == family.name() {
        return Err(Refusal::Unchanged);
    }
    if !customs.is_identifier(family.name()) || family.nodes().iter().any(|node| customs.has_fixed_name(node.symbol()))
    {
        return Err(Refusal::Fixed);
    }
    if !customs.is_identifier(new_name) {
        return Err(Refusal::Invalid);
    }
    match customs.name_fault(family.name(), new_name, family.is_member()) {
        Some(NameFault::Invalid) => return Err(Refusal::Invalid),
        Some(NameFault::Keyword) => return Err(Refusal::Keyword),
        None => {}
    }
    for &node in family.nodes() {
        let mut rivals = neighbours(node);
        if let Some(holder) = node.parent().filter(|parent| parent.kind().is_type()) {
            rivals.extend(hierarchy(holder.extended()).into_iter().flat_map(Node::members));
        }
        // Languages with overloads keep fields apart from methods.
        let clashes = |rival: &Node| {
            !language.semantics().has_overloads() || (rival.kind() == Kind::Field) == (node.kind() == Kind::Field)
        };
        if let Some(rival) = rivals.into_iter().filter(clashes).find(|rival| rival.name() == new_name) {
            return Err(Refusal::Taken(Site::new(rival.path(), rival.line())));
        }
    }
    Ok(())
}

/// `rivals` are the places at which the edited files hold the new name already.
pub(super) fn check_in_files(
    family: &Family,
    edited: &[Edited],
    rivals: &[Occurrences],
    new_name: &str,
) -> Result<(), Refusal> {
    let becomes_private = family.first().by_convention(|customs, _| customs.hides(new_name));
    for (edited, rivals) in edited.iter().zip(rivals) {
        let path = edited.file.path();
        if becomes_private && folder(path) != folder(family.first().path()) {
            return Err(Refusal::Hidden(Site::new(path, edited.edits[0].0.line)));
        }
        let is_scoped = |token: &Token| matches!(token.form, Form::Bare | Form::Shorthand(_) | Form::Signature);
        let is_found_by_scope = !family.is_member() || family.by_semantics(|it| it.modules == ModuleSystem::Namespaces);
        let own: Vec<Token> = edited.edits.iter().map(|(token, _)| *token).filter(is_scoped).collect();
        if own.is_empty() || !is_found_by_scope {
            continue;
        }
        let owners = edited.file.owners();
        let function_at = |line| {
            let owner = owners(line);
            std::iter::once(owner).chain(owner.ancestors()).filter(|it| it.kind().is_function()).last()
        };
        for rival in rivals.tokens.iter().filter(|token| is_scoped(token)) {
            let mut meanings = rivals.meanings.iter().filter(|it| (it.line, it.column) == (rival.line, rival.column));
            let is_of_whole_file = meanings.any(|meaning| match meaning.referent {
                Referent::Declares(def) => family.node(rivals.file, def).parent().is_none(),
                Referent::Outside | Referent::Definitions(_) => !meaning.is_on_value && !family.is_member(),
                Referent::Local | Referent::Unknown => meaning.is_import,
            });
            let function = function_at(rival.line).filter(|_| rival.form != Form::Signature);
            let may_shadow = function.is_some_and(|function| {
                own.iter().any(|token| function.lines().contains(&token.line) && token.form != Form::Signature)
            });
            if is_of_whole_file || may_shadow {
                return Err(Refusal::Taken(Site::new(path, rival.line)));
            }
        }
    }
    Ok(())
}

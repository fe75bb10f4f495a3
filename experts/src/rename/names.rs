//! Whether a definition may have the new name.

use quorum_graph::{Family as Language, Form, Kind, Node, Referent, Token};
use quorum_index::Occurrences;

use super::Refusal;
use super::family::{Family, folder, hierarchy, neighbours};
use super::patch::Edited;
use crate::findings::Site;

/// What the graph alone can tell.
pub(super) fn check(family: &Family, new_name: &str) -> Result<(), Refusal> {
    let Some(language) = family.language() else { return Err(Refusal::Unsupported(family.first().kind())) };
    if new_name == family.name() {
        return Err(Refusal::Unchanged);
    }
    if !is_identifier(family.name(), language) || family.nodes().iter().any(|&node| is_fixed(node, language)) {
        return Err(Refusal::Fixed);
    }
    if !is_identifier(new_name, language) || new_name.starts_with('#') != family.name().starts_with('#') {
        return Err(Refusal::Invalid);
    }
    // Python would give it another name in each class.
    if language == Language::Python
        && family.is_member()
        && new_name.starts_with("__")
        && !family.name().starts_with("__")
    {
        return Err(Refusal::Invalid);
    }
    let takes_keywords = language == Language::Script && family.is_member();
    if !takes_keywords && language.dialect().keywords.split(' ').any(|keyword| keyword == new_name) {
        return Err(Refusal::Keyword);
    }
    for &node in family.nodes() {
        let mut rivals = neighbours(node);
        if let Some(holder) = node.parent().filter(|parent| parent.kind().is_type()) {
            rivals.extend(hierarchy(holder.extended()).into_iter().flat_map(Node::members));
        }
        // Rust and Java keep fields apart from methods.
        let clashes = |rival: &Node| {
            !language.dialect().has_overloads || (rival.kind() == Kind::Field) == (node.kind() == Kind::Field)
        };
        if let Some(rival) = rivals.into_iter().filter(clashes).find(|rival| rival.name() == new_name) {
            return Err(Refusal::Taken(Site::new(rival.path(), rival.line())));
        }
    }
    Ok(())
}

fn is_identifier(name: &str, language: Language) -> bool {
    let has_dollar = matches!(language, Language::Script | Language::Java);
    let is_letter = |c: char| c.is_alphabetic() || c == '_' || (c == '$' && has_dollar);
    let name = if language == Language::Script { name.strip_prefix('#').unwrap_or(name) } else { name };
    name.starts_with(is_letter) && name.chars().all(|c| is_letter(c) || c.is_ascii_digit())
}

fn is_fixed(node: Node, language: Language) -> bool {
    let name = node.name();
    match language {
        Language::Python => name.starts_with("__") && name.ends_with("__"),
        Language::Script => name == "default",
        Language::Go => node.kind() == Kind::Function && matches!(name, "main" | "init"),
        Language::Java => node.kind() == Kind::Method && name == "main",
        Language::Rust => match node.parent() {
            Some(block) => block.kind() == Kind::Extension && block.has_outside_supertype(),
            None => name == "main",
        },
    }
}

/// `rivals` are the places at which the edited files hold the new name already.
pub(super) fn check_in_files(
    family: &Family,
    edited: &[Edited],
    rivals: &[Occurrences],
    new_name: &str,
) -> Result<(), Refusal> {
    let becomes_private = family.language() == Some(Language::Go) && !new_name.starts_with(char::is_uppercase);
    for (edited, rivals) in edited.iter().zip(rivals) {
        let path = edited.file.path();
        if becomes_private && folder(path) != folder(family.first().path()) {
            return Err(Refusal::Hidden(Site::new(path, edited.edits[0].0.line)));
        }
        let is_scoped = |token: &Token| matches!(token.form, Form::Bare | Form::Shorthand(_) | Form::Signature);
        let is_found_by_scope = !family.is_member() || family.language() == Some(Language::Java);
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

//! A `using` names a namespace, wherever its files are. A project may import some for all of its files.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::Name;
use crate::layout::{Layout, Linked, Loader, Module, ModuleRules, ReadKey, places};

/// The `<Using>` items of each project, by its folder.
#[derive(Hash)]
struct Projects<'a>(BTreeMap<&'a str, Vec<Name>>);

pub(super) fn read<'a>(layout: Arc<Layout<'a>>, loader: &dyn Loader) -> Box<dyn ModuleRules + 'a> {
    let projects = layout.sources.iter().filter(|source| source.path.ends_with(".csproj"));
    let usings = projects
        .map(|source| (places::split(source.path).0, usings(&loader.text(source.id, source.path).unwrap_or_default())));
    Box::new(Projects(usings.collect()))
}

fn usings(project: &str) -> Vec<Name> {
    let mut element = "";
    let mut all = Vec::new();
    for token in xmlparser::Tokenizer::from(project).map_while(Result::ok) {
        match token {
            xmlparser::Token::ElementStart { local, .. } => element = local.as_str(),
            xmlparser::Token::Attribute { local, value, .. } if element == "Using" && local == "Include" => {
                all.push(Name::ROOT.with_path(value.as_str().split('.')));
            }
            _ => {}
        }
    }
    all
}

impl ModuleRules for Projects<'_> {
    fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }

    fn link(&self, _: &str, specifier: &str, _: &mut Vec<ReadKey>) -> Linked {
        Linked::Module(Module::Package(Name::ROOT.with_path(specifier.split('.'))))
    }

    fn implied_imports(&self, path: &str) -> Vec<Name> {
        places::ancestors(path).find_map(|folder| self.0.get(folder)).cloned().unwrap_or_default()
    }
}

//! The names that Nuxt imports unasked.

use quorum_syntax::{Facts, Name, ShapeId};

use super::Layout;
use crate::{places, words};

/// Those of a file's exports, or the one that its place gives a component: `components/hive/Card.vue` is `HiveCard`.
pub(super) fn names_offered(path: &str, facts: &Facts) -> Vec<Name> {
    let (folder, file) = places::split(path);
    if let Some((_, inside)) = format!("/{path}").rsplit_once("/components/").filter(|_| file.ends_with(".vue")) {
        let mut parts: Vec<String> = words::parts(inside.trim_end_matches(".vue")).map(words::capitalised).collect();
        parts.pop_if(|last| last == "Index");
        parts.dedup();
        return vec![Name::of(&parts.concat())];
    }
    if !matches!(places::split(folder).1, "composables" | "utils" | "stores") {
        return Vec::new();
    }
    let stem = Name::of(file.split('.').next().unwrap_or(file));
    facts.members(ShapeId::MODULE).iter().map(|it| if it.name == Name::DEFAULT { stem } else { it.name }).collect()
}

impl<'a> Layout<'a> {
    /// The folder of the Nuxt project that a file is in.
    pub(crate) fn nuxt_project(&self, path: &'a str) -> Option<&'a str> {
        let projects = &self.manifests.nuxt_projects;
        places::ancestors(path).take_while(|_| !projects.is_empty()).find(|folder| projects.contains(folder))
    }
}

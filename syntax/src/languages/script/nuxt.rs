//! The names that Nuxt imports unasked.

use crate::layout::places;
use crate::{Facts, Name, ShapeId, words};

/// Those of a file's exports, or the one that its place gives a component: `components/hive/Card.vue` is `HiveCard`.
pub(super) fn names_offered(path: &str, facts: &Facts) -> Vec<Name> {
    let (folder, file) = places::split(path);
    if let Some((_, inside)) = format!("/{path}").rsplit_once("/components/")
        && file.ends_with(".vue")
    {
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

//! Several repositories as one. They share an index whose root is the folder that holds them all, so imports and
//! requests cross between them as they do within one.

use std::path::PathBuf;
use std::sync::Arc;

use quorum_experts::EachMember;
use quorum_index::{Repository, Settings};

use crate::{Answer, Config, Error, Expert, Home, Vendors};

/// With a sentence for each folder that can't be searched. At least one must be.
pub(super) fn open(folders: &[PathBuf], config: &Config, home: &Home) -> Result<(Repository, Vec<String>), Error> {
    let mut roots = Vec::new();
    let mut missing = Vec::new();
    for folder in folders {
        match Repository::open(folder, &home.cache, config.index.clone()) {
            Ok(only) if folders.len() == 1 => return Ok((only, missing)),
            Ok(repository) => roots.push(repository.root().to_owned()),
            Err(quorum_index::Error::Root { path, cause }) if folders.len() > 1 => {
                missing.push(format!("{} was not searched: {cause}.", path.display()));
            }
            Err(error) => return Err(error.into()),
        }
    }
    let first = roots.first().ok_or_else(|| Error::Usage(format!("{} Give folders that exist.", missing.join(" "))))?;
    let apart = || Error::Usage("the repositories of a group must be on one drive.".to_owned());
    let top = first.ancestors().find(|top| roots.iter().all(|root| root.starts_with(top))).ok_or_else(apart)?;
    let relative = |root: &PathBuf| {
        root.strip_prefix(top).unwrap_or(root).iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
    };
    let mut members: Vec<String> = roots.iter().map(relative).collect();
    members.sort();
    members.dedup();
    Ok((Repository::open(top, &home.cache, Settings { members, ..config.index.clone() })?, missing))
}

/// Each slot's expert.
pub(super) fn experts(
    group: &Repository,
    config: &Config,
    vendors: &Vendors,
    home: &Home,
) -> Result<Vec<Arc<dyn Expert>>, Error> {
    let mut experts = config.experts(vendors, group.root(), home)?;
    let mut apart: Vec<EachMember> = experts.iter().map(|_| EachMember(Vec::new())).collect();
    if group.members().len() > 1 {
        for (root, prefix) in group.roots() {
            let repository = Arc::new(Repository::open(&root, &home.cache, config.index.clone())?);
            for (slot, expert) in apart.iter_mut().zip(config.experts(vendors, &root, home)?) {
                slot.0.push((prefix.clone(), Arc::clone(&repository), expert));
            }
        }
    }
    for (expert, each) in
        experts.iter_mut().zip(apart).filter(|(expert, each)| !expert.serves_groups() && !each.0.is_empty())
    {
        *expert = Arc::new(each);
    }
    Ok(experts)
}

/// The repositories that have gone since the group was opened.
pub(super) fn gone(group: &Repository) -> impl Iterator<Item = String> {
    let roots = group.roots().into_iter().filter(|(root, _)| !root.is_dir());
    roots.map(|(root, _)| format!("{} was not searched: it is gone.", root.display()))
}

/// Gives each place its repository, and its path from there.
pub(super) fn split(answer: &mut Answer, group: &Repository) {
    for (repo, path) in answer.places() {
        if let Some((member, inner)) = group.member_of(path) {
            let root: PathBuf = group.root().join(member).components().collect();
            *repo = Some(root.display().to_string());
            *path = inner.to_owned();
        }
    }
}

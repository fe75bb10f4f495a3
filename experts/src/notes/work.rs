//! Which items of the worklog belong to what is searched, and where their symbols are now.

use std::collections::BTreeSet;

use quorum_notes::work::Item;
use quorum_notes::{Anchor, Store};

use super::homes::Home;
use super::{Location, Notebook};
use crate::ExpertError;

/// An item, with those of its anchors that are in the repositories which are searched.
pub struct PlacedItem<'g> {
    /// As it is stored.
    pub item: Item,
    /// There may be none.
    pub locations: Vec<Location<'g>>,
}

impl<'g> Notebook<'g> {
    /// `is_wanted` comes first, so that git is asked nothing where no item is of interest.
    pub async fn work(&self, is_wanted: impl Fn(&Item) -> bool) -> Result<Vec<PlacedItem<'g>>, ExpertError> {
        let mut items = Store::read_work(self.file).map_err(|error| ExpertError::new("notes", error.to_string()))?;
        items.retain(is_wanted);
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let anchors = items.iter().flat_map(|item| item.anchors.iter().chain([&item.home]));
        let commits = anchors.filter_map(|anchor| anchor.first_commit.as_deref()).collect();
        let homes = Home::all(self.repository, &commits).await?;
        let mut placed = Vec::new();
        for item in items {
            let locations = self.locations(&homes, &item.anchors);
            if !locations.is_empty() || homes.iter().any(|home| home.holds(&item.home)) {
                placed.push(PlacedItem { item, locations });
            }
        }
        Ok(placed)
    }

    /// An anchor on the root that is searched, or on the first of a group's.
    pub async fn home(&self) -> Result<Anchor, ExpertError> {
        let homes = Home::all(self.repository, &BTreeSet::new()).await?;
        let home = homes.first().ok_or_else(|| ExpertError::new("notes", "there is no repository"))?;
        Ok(home.root_anchor().await)
    }
}

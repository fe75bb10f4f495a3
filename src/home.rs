//! Where Quorum keeps its state. None of it is in a searched repository.

use std::path::{Path, PathBuf};

use crate::Error;

/// The folders for the index, the receipts, the notes and the user's config.
#[derive(Clone, Debug)]
pub struct Home {
    pub(crate) cache: PathBuf,
    data: PathBuf,
    config: PathBuf,
}

impl Home {
    /// Everything in one folder.
    pub fn at(folder: impl AsRef<Path>) -> Home {
        let folder = folder.as_ref().to_owned();
        Home { cache: folder.clone(), data: folder.clone(), config: folder }
    }

    /// The folder that `QUORUM_HOME` names, or else the platform's cache, data and config folders.
    pub fn from_environment() -> Result<Home, Error> {
        if let Some(folder) = Home::given() {
            return Ok(Home::at(folder));
        }
        let own = |folder: Option<PathBuf>| {
            let missing = || {
                Error::Usage("this user has no home folder. Set QUORUM_HOME to a folder for Quorum's state.".to_owned())
            };
            folder.map(|folder| folder.join("quorum")).ok_or_else(missing)
        };
        Ok(Home {
            cache: own(dirs::cache_dir())?,
            data: own(dirs::data_local_dir())?,
            config: own(dirs::config_dir())?,
        })
    }

    pub(crate) fn given() -> Option<PathBuf> {
        std::env::var_os("QUORUM_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }

    pub(crate) fn receipts(&self) -> PathBuf {
        self.data.join("receipts.db")
    }

    pub(crate) fn notes(&self) -> PathBuf {
        self.data.join("notes.db")
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.config.join("config.json")
    }
}

//! Linux's queue of events. It is read only when a question comes, so an idle server does nothing.

use std::io::{self, ErrorKind};
use std::path::Path;

use inotify::{EventMask, Inotify, WatchDescriptor, WatchMask};
use rustc_hash::FxHashMap;

use super::Event;

/// ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS and bcachefs. On a network or in a virtual machine's share, another
/// kernel may write, and this one hears nothing.
const LOCAL_FILE_SYSTEMS: [u32; 8] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0x2fc1_2fc1, 0xf2f5_2010, 0xca45_1a4e];
const OF_LISTING: WatchMask =
    WatchMask::CREATE.union(WatchMask::DELETE).union(WatchMask::MOVED_FROM).union(WatchMask::MOVED_TO);
/// A write through a mapping is heard only when the file is closed.
const OF_CONTENT: WatchMask = WatchMask::MODIFY.union(WatchMask::ATTRIB).union(WatchMask::CLOSE_WRITE);
const OF_ITSELF: WatchMask = WatchMask::MOVE_SELF.union(WatchMask::DELETE_SELF);
const BUFFER_BYTES: usize = 64 << 10;
/// With more events than this, to stat everything costs no more. It also ends a drain that a busy writer keeps feeding.
const MAX_EVENTS: usize = 50_000;

pub(super) struct Queue {
    inotify: Inotify,
    folders: FxHashMap<WatchDescriptor, String>,
    buffer: Vec<u8>,
}

/// Editors need watches too.
fn half_of_the_limit() -> usize {
    let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").unwrap_or_default();
    limit.trim().parse().map_or(usize::MAX, |limit: usize| limit / 2)
}

impl Queue {
    pub(super) fn new() -> io::Result<Queue> {
        Ok(Queue { inotify: Inotify::init()?, folders: FxHashMap::default(), buffer: vec![0; BUFFER_BYTES] })
    }

    /// Watches just these folders. False if one of them was gone.
    pub(super) fn watch(&mut self, root: &Path, folders: &[&str], most: Option<usize>) -> io::Result<bool> {
        if folders.len() > most.unwrap_or_else(half_of_the_limit) {
            return Err(io::Error::other("the folders would take over half of fs.inotify.max_user_watches"));
        }
        let before = std::mem::take(&mut self.folders);
        let mut is_whole = true;
        for &folder in folders {
            match self.add(&root.join(folder)) {
                // One folder that is mounted in two places has one watch.
                Ok(watch) => is_whole &= self.folders.insert(watch, folder.to_owned()).is_none(),
                Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    is_whole = false
                }
                // It can't be listed either, and the folder around it hears when that changes.
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {}
                Err(cause) => return Err(cause),
            }
        }
        for watch in before.into_keys().filter(|watch| !self.folders.contains_key(watch)) {
            _ = self.inotify.watches().remove(watch);
        }
        Ok(is_whole)
    }

    fn add(&self, folder: &Path) -> io::Result<WatchDescriptor> {
        if !LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::statfs(folder)?.f_type as u32)) {
            return Err(io::Error::other(format!("{} may be written from another machine", folder.display())));
        }
        let only_folders = WatchMask::ONLYDIR | WatchMask::DONT_FOLLOW | WatchMask::EXCL_UNLINK;
        self.inotify.watches().add(folder, OF_LISTING | OF_CONTENT | OF_ITSELF | only_folders)
    }

    /// All that has happened since the last call. None if events were lost, or a folder came, went or moved.
    pub(super) fn drain(&mut self) -> Option<Vec<Event>> {
        let mut events = Vec::new();
        let mut is_whole = true;
        while events.len() < MAX_EVENTS {
            let read = match self.inotify.read_events(&mut self.buffer) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => return is_whole.then_some(events),
                read => read.ok()?,
            };
            for event in read {
                is_whole &= !event.mask.contains(EventMask::Q_OVERFLOW);
                let Some(folder) = self.folders.get(&event.wd) else { continue };
                is_whole &= event.name.is_some() && !event.mask.contains(EventMask::ISDIR);
                events.push(Event {
                    folder: folder.clone(),
                    name: event.name.unwrap_or_default().to_string_lossy().into_owned(),
                    is_of_listing: event.mask.bits() & OF_LISTING.bits() != 0,
                });
            }
        }
        None
    }
}

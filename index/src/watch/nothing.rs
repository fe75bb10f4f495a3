//! Only Linux promises that an event is queued before its write returns, so elsewhere nothing is watched.

use std::io;
use std::path::Path;

use super::Event;

pub(super) enum Queue {}

impl Queue {
    pub(super) fn new() -> io::Result<Queue> {
        Err(io::Error::other("this system's events may come late"))
    }

    pub(super) fn watch(&mut self, _: &Path, _: &[&str], _: Option<usize>) -> io::Result<bool> {
        match *self {}
    }

    pub(super) fn drain(&mut self) -> Option<Vec<Event>> {
        match *self {}
    }
}

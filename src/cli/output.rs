//! Results go to stdout, and all else to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use crate::Error;
use crate::render::{Ink, plain};

#[derive(Clone, Copy)]
pub(super) struct Output {
    pub(super) is_json: bool,
    ink: Ink,
}

impl Output {
    pub(super) fn new(is_json: bool) -> Output {
        Output {
            is_json,
            ink: if AutoStream::choice(&io::stdout()) == ColorChoice::Never { Ink::NONE } else { Ink::COLOUR },
        }
    }

    pub(super) fn report(self, data: &impl Serialize, text: impl FnOnce(Ink) -> String) -> Result<(), Error> {
        write(|out| match self.is_json {
            true => serde_json::to_writer(&mut *out, data).map_err(io::Error::from).and_then(|()| out.write_all(b"\n")),
            false => out.write_all(text(self.ink).as_bytes()),
        })
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub(super) fn write(content: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn pretty(json: &serde_json::Value) -> Result<(), Error> {
    write(|out| writeln!(out, "{}", plain(&format!("{json:#}"))))
}

pub(super) fn complain(error: &impl Display) {
    // With stderr closed there is nobody left to tell.
    _ = writeln!(io::stderr(), "quorum: {}", plain(&error.to_string()));
}

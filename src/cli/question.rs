//! The question of `quorum search`: its words, or stdin.

use std::io::{IsTerminal, Read};

use crate::Error;
use crate::router::MAX_QUESTION_BYTES;

/// Stdin as text, with a byte-order mark honoured and what is not valid replaced.
pub(super) fn stdin() -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(std::io::stdin())
}

/// With no words, or only `-`, it is read from stdin.
pub(super) fn read(words: &[String]) -> Result<String, Error> {
    match words {
        [] if std::io::stdin().is_terminal() => {
            let way_out = "Give one, such as quorum search \"who calls charge\", or pipe one in.";
            return Err(Error::Usage(format!("there is no question. {way_out}")));
        }
        [] => {}
        [only] if only == "-" => {}
        _ => return Ok(words.join(" ")),
    }
    // One byte more is enough for the router to refuse it.
    let mut bytes = Vec::new();
    let read = stdin().take(MAX_QUESTION_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Error::Usage(format!("cannot read the question from stdin: {error}.")))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

//! A local HTTP server, for services that tests can't reach.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

pub(super) struct Asked {
    /// In lower case.
    pub(super) head: String,
    pub(super) body: String,
}

pub(super) struct Reply {
    pub(super) status: u16,
    /// Its one header, beside those that frame it.
    pub(super) header: String,
    pub(super) body: String,
}

/// Returns its address. It replies with a status and JSON, until the tests end.
pub(super) fn serve(reply: impl Fn(Asked) -> (u16, String) + Send + 'static) -> String {
    serve_with_header(move |asked| {
        let (status, body) = reply(asked);
        Reply { status, header: "content-type: application/json".to_owned(), body }
    })
}

pub(super) fn serve_with_header(reply: impl Fn(Asked) -> Reply + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let mut body = String::new();
            _ = reader.take(length.unwrap_or(0)).read_to_string(&mut body);
            let Reply { status, header, body } = reply(Asked { head, body });
            let head = format!("HTTP/1.1 {status} -\r\n{header}\r\nconnection: close");
            _ = write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        }
    });
    address
}

//! What the web server gives and refuses, as raw HTTP. `tests/outside` drives the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::Project;

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn of(project: &Project) -> Server {
        let mut child = project.command(&["ui", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Server { child, host: url.strip_prefix("http://").unwrap().trim_end_matches('/').to_owned() }
    }

    /// The status, and the whole response.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length = body.len();
        write!(
            stream,
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(&format!("GET {path}"), &format!("Host: {}", self.host), "")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn only_its_own_page_on_loopback_is_answered() {
    let project = Project::fixture("lending");
    let server = Server::of(&project);
    assert!(server.host.starts_with("127.0.0.1:"));
    let search = |headers: String| {
        server
            .send(
                "POST /api/search",
                &format!("Content-Type: application/json\r\n{headers}"),
                r#"{"question": "Desk"}"#,
            )
            .0
    };
    let own = format!("Host: {}", server.host);
    for foreign in [
        "Host: other.example".to_owned(),
        "Host: localhost.other.example".to_owned(),
        format!("{own}\r\nOrigin: http://other.example"),
        format!("{own}\r\nOrigin: http://127.0.0.1:1"),
        format!("{own}\r\nOrigin: null"),
        format!("{own}\r\nSec-Fetch-Site: cross-site"),
    ] {
        assert_eq!(search(foreign.clone()), 403, "{foreign}");
    }
    assert_eq!(search(format!("{own}\r\nOrigin: http://{}", server.host)), 200);
    assert_eq!(project.sql("SELECT door FROM runs"), json!([{"door": "web"}]));
    assert!(server.get("/").1.contains("script-src 'self';"));
    let port = server.host.rsplit(':').next().unwrap();
    project.run(&["ui", "--port", port]).refuses(1, &["Give another --port"]);
}

#[cfg(unix)]
#[test]
fn only_indexed_source_is_served() {
    let project = Project::with(&[
        ("a.py", "seen = 1\n"),
        (".gitignore", ".env\n"),
        (".env", "secret"),
        (".git/config", "secret"),
    ]);
    let outside = project.scratch.path().join("outside.py");
    std::fs::write(&outside, "secret").unwrap();
    std::os::unix::fs::symlink(&outside, project.repo.join("link.py")).unwrap();
    let server = Server::of(&project);
    assert!(server.get("/api/source?path=a.py").1.contains("seen = 1"));
    for path in [".env", ".git/config", "link.py", "../outside.py", "..%2Foutside.py", outside.to_str().unwrap()] {
        let (status, response) = server.get(&format!("/api/source?path={path}"));
        assert!(status == 404 && !response.contains("secret"), "{path}");
    }
    assert_eq!([server.get("/a.py").0, server.get("/page/../../outside.py").0], [404, 404]);
}

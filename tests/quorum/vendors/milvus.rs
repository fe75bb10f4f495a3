//! The vendor `milvus`, against a real milvus-lite on loopback.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::embedding::REWORDED;
use crate::support::{Project, eventually, example, expert, named_by, says};

/// A program of ours that is ended when the test is.
struct Started(std::process::Child);

impl Drop for Started {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs milvus-lite, which .ci/run installs"]
fn clones_share_one_index_that_follows_edits_and_keeps_repositories_apart() {
    let first = Project::copy_of("lending");
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut server = Command::new("milvus-lite");
    server
        .args(["server", "--host=127.0.0.1", &format!("--port={}", address.port()), "--data-dir"])
        .arg(first.scratch.path().join("milvus"));
    let server = Started(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually("milvus-lite listens", || TcpStream::connect(address).is_ok());
    let mut config = example("milvus.json");
    config["experts"]["semantic"]["options"]["url"] = format!("http://{address}").into();
    config["experts"]["semantic"]["deadline_ms"] = 20_000.into();
    let join = |project: &Project, origin: &str| {
        project.commit("Ada", "2024-01-01", "Start");
        project.tool(&["git", "remote", "add", "origin", origin]);
        project.configure(config.clone());
    };
    join(&first, "git@git.example:town/lending.git");
    first.run(&["search", REWORDED]).refuses(1, &["no finished index of git.example/town/lending"]);
    first.text(&["index"]);

    let (clone, other) = (Project::copy_of("lending"), Project::with(&[("src/lending/fines.py", "def toll(): ...\n")]));
    join(&clone, "https://ada:password@git.example/town/lending");
    join(&other, "https://git.example/town/bridge");
    other.text(&["index"]);
    let answer = clone.ask("how much does a late book cost");
    assert_eq!((named_by(&answer, "semantic")[0], &answer["warnings"]), ("fine_for", &Value::Null));

    first.write("src/lending/fines.py", "def brew_espresso(beans):\n    return grind(beans)\n");
    says(&first.ask(REWORDED)["warnings"], "another version of this code");
    first.text(&["index"]);
    assert_eq!(named_by(&first.ask("where is a cup of coffee made"), "semantic")[0], "brew_espresso");
    assert!(
        !named_by(&clone.ask("how much does a late book cost"), "semantic").contains(&"fine_for"),
        "its row is deleted"
    );
    assert_eq!(named_by(&other.ask("how is the toll handled"), "semantic"), ["toll"]);

    drop(server);
    assert_eq!(expert(&first.ask("how are late books fined"), "semantic")["status"], json!("error"));
}

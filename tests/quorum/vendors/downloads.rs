//! A model's download, from a stand-in for the hub.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::stand_in::{Reply, serve_with_header};
use crate::support::{Project, Ran, example, ran};

const TOKEN: &str = "hf_made_up_for_tests";
/// It is kept, and then fails to load.
const CONTENT: &str = "{}";
const PAGE: &str = "\u{feff}\n<!DOCTYPE html><title>Log in</title>";

struct Hub {
    address: String,
    heads: Receiver<String>,
}

impl Hub {
    /// It gives the replies in turn, and then the last one again.
    fn replying(replies: &[(u16, &str, &str)]) -> Hub {
        let replies: Vec<_> =
            replies.iter().map(|&(status, header, body)| (status, header.to_owned(), body.to_owned())).collect();
        let (turn, (sender, heads)) = (std::cell::Cell::new(0), channel());
        let address = serve_with_header(move |asked| {
            sender.send(asked.head).unwrap();
            let (status, header, body) = replies[turn.get().min(replies.len() - 1)].clone();
            turn.set(turn.get() + 1);
            Reply { status, header, body }
        });
        Hub { address, heads }
    }

    /// For each request since the last call, whether it had the token.
    fn saw_token(&self) -> Vec<bool> {
        self.heads.try_iter().map(|head| head.contains(&format!("authorization: bearer {TOKEN}"))).collect()
    }

    fn request_count(&self) -> usize {
        self.heads.try_iter().count()
    }
}

const BINARY: &str = "content-type: application/octet-stream";
const FILE: (u16, &str, &str) = (200, BINARY, CONTENT);

fn project() -> Project {
    let project = Project::fixture("lending");
    project.configure(example("embedding.json"));
    project
}

fn index(project: &Project, hub: &Hub, token: &str) -> Ran {
    ran(project.command(&["index", "-vv"]).env("HF_ENDPOINT", &hub.address).env("HF_TOKEN", token))
}

fn tokenizer(project: &Project) -> PathBuf {
    project.home.join("models/Xenova/all-MiniLM-L6-v2/tokenizer.json")
}

#[test]
fn a_refusal_names_the_way_out_and_never_the_token() {
    for (status, token, way_out) in [
        (404, "", "give that as `folder`"),
        (401, "", "a private or gated one needs HF_TOKEN"),
        (403, TOKEN, "that HF_TOKEN is valid"),
    ] {
        let hub = Hub::replying(&[(status, BINARY, TOKEN)]);
        let refused = index(&project(), &hub, token);
        refused.refuses(1, &[&status.to_string(), way_out]);
        assert!(!refused.stderr.contains(TOKEN) && !refused.stdout.contains(TOKEN));
        assert_eq!(hub.heads.recv().unwrap().contains("authorization"), !token.is_empty());
    }
    let refused = index(&project(), &Hub::replying(&[FILE]), &format!("{TOKEN}\nmore"));
    refused.refuses(1, &["HF_TOKEN holds a control character"]);
    assert!(!refused.stderr.contains(TOKEN));
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_where_that_redirects() {
    let store = Hub::replying(&[(302, "location: /again", ""), FILE]);
    let hub = Hub::replying(&[(307, "location: /moved", ""), (302, &format!("location: {}/file", store.address), "")]);
    let project = project();
    assert!(!index(&project, &hub, &format!("{TOKEN}\n")).stderr.contains(TOKEN));
    assert_eq!((hub.saw_token(), store.saw_token()), (vec![true; 3], vec![false; 3]));
    assert_eq!(fs::read_to_string(tokenizer(&project)).unwrap(), CONTENT);
}

#[test]
fn a_429_is_tried_again_after_the_wait_that_it_asks_for() {
    let hub = Hub::replying(&[(429, BINARY, ""), (429, "retry-after: 3", ""), FILE]);
    let (project, started) = (project(), Instant::now());
    index(&project, &hub, "");
    assert!(started.elapsed() >= Duration::from_secs(1 + 3));
    assert_eq!(fs::read_to_string(tokenizer(&project)).unwrap(), CONTENT);
}

#[test]
fn a_429_is_given_up_after_five_tries_or_at_a_long_wait() {
    for (header, tries, cause) in [("retry-after: 0", 5, "HF_TOKEN"), ("retry-after: 3600", 1, "3600 seconds")] {
        let hub = Hub::replying(&[(429, header, "")]);
        index(&project(), &hub, "").refuses(1, &["429", cause]);
        assert_eq!(hub.request_count(), tries);
    }
}

#[test]
fn what_is_not_the_file_is_not_kept() {
    for (reply, cause) in [
        ((200, "content-type: Text/HTML; charset=utf-8", "Log in"), "a web page"),
        ((200, BINARY, PAGE), "a web page"),
        ((200, BINARY, ""), "empty"),
        ((302, BINARY, "Moved, but not said where"), "302"),
        ((302, "location: /again", ""), "redirected more than 10 times"),
    ] {
        let project = project();
        index(&project, &Hub::replying(&[reply]), "").refuses(1, &[cause]);
        assert_eq!(tokenizer(&project).parent().unwrap().read_dir().into_iter().flatten().count(), 0);
    }
}

#[test]
fn a_file_is_downloaded_again_only_if_a_web_page_has_its_place() {
    let (project, hub) = (project(), Hub::replying(&[FILE]));
    let downloads = || {
        index(&project, &hub, "");
        hub.request_count()
    };
    assert_eq!([downloads(), downloads()], [2, 0]);
    fs::write(tokenizer(&project), PAGE).unwrap();
    assert_eq!(downloads(), 1);
    assert_eq!(fs::read_to_string(tokenizer(&project)).unwrap(), CONTENT);
}

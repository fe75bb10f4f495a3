//! Downloading a model's files from Hugging Face, or from the mirror that `HF_ENDPOINT` names.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::{Client, Response, StatusCode, Url};

use crate::expert::with_causes;

const DEFAULT_HUB: &str = "https://huggingface.co";
const MAX_DOWNLOAD_BYTES: usize = 2 << 30;
const SILENCE: Duration = Duration::from_secs(60);
const MAX_REDIRECTS: u32 = 10;
const MAX_RETRIES: u32 = 4;
const MAX_WAIT_SECONDS: u64 = 60;
/// How much of a file's start tells whether it is a web page.
const SNIFFED_BYTES: u64 = 1024;
const WEB_PAGE: &str = "a web page came in its place. A proxy or a network's login page may be in the way";

/// A web page that was kept under the file's name does not count.
pub(super) fn is_downloaded(file: &Path) -> bool {
    file.is_file() && !is_web_page(file).unwrap_or(false)
}

/// The file appears whole or not at all.
pub(super) async fn download(model: &str, file: &str, to: &Path) -> Result<(), String> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| DEFAULT_HUB.to_owned());
    let url = Url::parse(&format!("{}/{model}/resolve/main/{file}", hub.trim_end_matches('/')))
        .map_err(|error| format!("HF_ENDPOINT is no address: {error}"))?;
    let response = get(&url).await?;
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if content_type.is_some_and(|content_type| content_type.to_ascii_lowercase().starts_with("text/html")) {
        return Err(WEB_PAGE.to_owned());
    }
    store(response, to).await
}

async fn get(url: &Url) -> Result<Response, String> {
    let client =
        crate::http::client(|builder| builder.read_timeout(SILENCE).redirect(reqwest::redirect::Policy::none()))
            .map_err(|error| error.to_string())?;
    // A mirror's own user and password go in the same header.
    let authorization = if url.username().is_empty() { authorization()? } else { None };
    let mut retries = 0;
    loop {
        let response = follow_redirects(&client, url, authorization.as_ref()).await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        if status != StatusCode::TOO_MANY_REQUESTS || retries == MAX_RETRIES {
            return Err(refusal(status, authorization.is_some()));
        }
        let seconds = seconds_to_wait(&response).unwrap_or(1 << retries);
        if seconds > MAX_WAIT_SECONDS {
            return Err(format!("the hub answered {status}, and asks for a wait of {seconds} seconds"));
        }
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        retries += 1;
    }
}

/// Only the hub gets the token. reqwest's own redirects give it to another host that redirects to itself.
async fn follow_redirects(
    client: &Client,
    start: &Url,
    authorization: Option<&HeaderValue>,
) -> Result<Response, String> {
    let mut url = start.clone();
    for _ in 0..=MAX_REDIRECTS {
        let mut request = client.get(url.clone());
        if let Some(authorization) = authorization
            && url.origin() == start.origin()
        {
            request = request.header(AUTHORIZATION, authorization);
        }
        let response = request.send().await.map_err(lost)?;
        let location = response.headers().get(LOCATION).and_then(|value| url.join(value.to_str().ok()?).ok());
        match location {
            Some(location) if response.status().is_redirection() => url = location,
            _ => return Ok(response),
        }
    }
    Err(format!("it was redirected more than {MAX_REDIRECTS} times"))
}

fn authorization() -> Result<Option<HeaderValue>, String> {
    let token = std::env::var_os("HF_TOKEN").unwrap_or_default();
    let token = token.as_encoded_bytes().trim_ascii();
    if token.is_empty() {
        return Ok(None);
    }
    let mut value = HeaderValue::from_bytes(&[b"Bearer ", token].concat())
        .map_err(|_| "HF_TOKEN holds a control character. Set it to the token alone")?;
    value.set_sensitive(true);
    Ok(Some(value))
}

fn seconds_to_wait(response: &Response) -> Option<u64> {
    response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()
}

fn refusal(status: StatusCode, has_token: bool) -> String {
    let advice = match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN if has_token => {
            ". Check `model`, and that HF_TOKEN is valid and may read it"
        }
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => ". Check `model`; a private or gated one needs HF_TOKEN",
        StatusCode::TOO_MANY_REQUESTS if !has_token => ". Setting HF_TOKEN may raise its limit",
        _ => "",
    };
    format!("the hub answered {status}{advice}")
}

async fn store(mut response: Response, to: &Path) -> Result<(), String> {
    let folder = to.parent().unwrap_or(to);
    let unwritable = |error: io::Error| format!("{}: {error}", folder.display());
    let mut draft =
        std::fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder)).map_err(unwritable)?;
    let mut size = 0;
    while let Some(bytes) = response.chunk().await.map_err(lost)? {
        size += bytes.len();
        if size > MAX_DOWNLOAD_BYTES {
            return Err("it is over the limit of 2 GB".to_owned());
        }
        draft.write_all(&bytes).map_err(unwritable)?;
    }
    if size == 0 {
        return Err("it came empty".to_owned());
    }
    if is_web_page(draft.path()).map_err(unwritable)? {
        return Err(WEB_PAGE.to_owned());
    }
    draft.persist(to).map(drop).map_err(|error| unwritable(error.error))
}

/// Neither JSON nor ONNX can start with `<`.
fn is_web_page(file: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(file)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    Ok(text.trim_ascii_start().starts_with(b"<"))
}

/// The address is left out: after a redirect it may be signed.
fn lost(error: reqwest::Error) -> String {
    with_causes(&error.without_url())
}

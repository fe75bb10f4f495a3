//! The page's files, which are part of a release binary. A debug build reads them from the checkout.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "src/web/page"]
#[prefix = "page/"]
struct Page;

#[derive(Embed)]
#[folder = "src/web/vendor"]
#[prefix = "vendor/"]
struct Bundles;

pub(super) async fn file(uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("page/index.html");
    let Some(file) = Page::get(path).or_else(|| Bundles::get(path)) else {
        return (StatusCode::NOT_FOUND, "There is no such page. Quorum's is at /.").into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], file.data).into_response()
}

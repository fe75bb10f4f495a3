//! The page's files, which are part of the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { &[$(($path, include_bytes!($path))),*] };
}

const FILES: &[(&str, &[u8])] = embedded![
    "page/index.html",
    "page/icon.svg",
    "page/style.css",
    "page/main.js",
    "page/api.js",
    "page/bakeoffs.js",
    "page/charts.js",
    "page/code.js",
    "page/dashboard.js",
    "page/diagram.js",
    "page/dom.js",
    "page/format.js",
    "page/map.js",
    "page/receipt.js",
    "page/search.js",
    "page/source.js",
    "page/theme.js",
    "vendor/chart.umd.min.js",
    "vendor/cytoscape.min.js",
    "vendor/cytoscape-dagre.min.js",
    "vendor/highlight.min.js",
    "vendor/LICENSES.txt",
];

pub(super) async fn file(uri: Uri) -> Response {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("page/index.html");
    let Some((_, bytes)) = FILES.iter().find(|(name, _)| *name == path) else {
        return (StatusCode::NOT_FOUND, "There is no such page. Quorum's is at /.").into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *bytes).into_response()
}

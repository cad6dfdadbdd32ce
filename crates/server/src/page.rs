//! The page, which is built into the binary.

use axum::http::header::{
    CACHE_CONTROL, CONNECTION, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};

macro_rules! files {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "index.html",
    "style.css",
    "icon.svg",
    "main.js",
    "dom.js",
    "link.js",
    "frame.js",
    "timeline.js",
    "memory.js",
    "draw/viewport.js",
    "draw/gl.js",
    "draw/sea.js",
    "draw/shoal.js",
    "draw/water.js",
    "draw/cabinet.js",
    "draw/agents.js",
    "draw/town.js",
    "ocean.js",
    "steering.js",
    "observatory.js",
    "panning.js",
    "claw.js",
    "claw-hand.js",
    "horde.js",
    "horde-frame.js",
];

/// Nothing but the page's own files can run or load, whatever a name holds.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) async fn serve(uri: Uri) -> Response {
    let name = uri.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    let Some(&(_, text)) = FILES.iter().find(|file| file.0 == name) else {
        let message = "Not found. The page is at /, and the sockets are /v1/ocean, /v1/observatory, /v1/horde and /v1/claw.\n";
        return (StatusCode::NOT_FOUND, [(CONNECTION, "close")], message).into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    // A connection has a deadline, which must not fall in the middle of some later request.
    let headers = [
        (CONTENT_TYPE, kind),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
        (CONNECTION, "close"),
    ];
    (headers, text).into_response()
}

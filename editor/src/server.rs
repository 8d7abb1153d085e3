//! The routes, and who may use them.

use crate::desk::Desk;
use crate::document::MOST_RECIPE_BYTES;
use crate::socket;
use crate::token::Token;
use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Path, Request, State, WebSocketUpgrade};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{any, get, put};
use include_dir::{Dir, include_dir};
use std::sync::Arc;

static PAGE: Dir = include_dir!("$OUT_DIR/page");

/// A whole recipe fits, however it is escaped.
const MOST_MESSAGE_BYTES: usize = 4 * MOST_RECIPE_BYTES;
const MOST_UPLOAD_BYTES: usize = 1 << 30;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; font-src 'self' data:; \
    style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The answer to any request without the token. A browser that has been here before goes on from it by itself.
const GATE: &str = include_str!("gate.html");
const GATE_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; frame-ancestors 'none'";

/// Every path starts with the token. A cookie would not do: browsers send it to any port of the same host.
pub fn routes(desk: Arc<Desk>, port: u16, token: Token) -> Router {
    Router::new()
        .route("/{token}/socket", any(connect))
        .route("/{token}/files/{name}", put(upload))
        .fallback(get(page))
        .layer(from_fn_with_state((port, token), guard))
        .with_state(desk)
}

/// Another site can reach loopback through the user's browser, but cannot forge these two headers.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |scheme: &str, value: &HeaderValue| {
        let port = if port == 80 { String::new() } else { format!(":{port}") };
        ["127.0.0.1", "localhost"].iter().any(|host| {
            value.as_bytes().eq_ignore_ascii_case(format!("{scheme}{host}{port}").as_bytes())
        })
    };
    headers.contains_key(header::HOST)
        && headers.get_all(header::HOST).iter().all(|host| is_own("", host))
        && headers.get_all(header::ORIGIN).iter().all(|origin| is_own("http://", origin))
}

/// The first part of a path, and what follows its slash.
fn split(uri: &Uri) -> (&str, Option<&str>) {
    let path = uri.path().strip_prefix('/').unwrap_or_default();
    path.split_once('/').map_or((path, None), |(first, rest)| (first, Some(rest)))
}

async fn guard(
    State((port, token)): State<(u16, Token)>,
    request: Request,
    next: Next,
) -> Response {
    if !is_own(request.headers(), port) {
        let reason = format!("The editor answers only its own page, at http://127.0.0.1:{port}/\n");
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let is_admitted = token.is(split(request.uri()).0);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, if is_admitted { POLICY } else { GATE_POLICY }),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    if !is_admitted {
        return (StatusCode::FORBIDDEN, headers, Html(GATE)).into_response();
    }
    (headers, next.run(request).await).into_response()
}

async fn page(uri: Uri) -> Response {
    let name = match split(&uri) {
        // The page names its files from its own folder.
        (token, None) => return Redirect::temporary(&format!("/{token}/")).into_response(),
        (_, Some("")) => "index.html",
        (_, Some(name)) => name,
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("jpg") => "image/jpeg",
        _ => "text/plain; charset=utf-8",
    };
    match PAGE.get_file(name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.contents()).into_response(),
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

async fn connect(State(desk): State<Arc<Desk>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade
        .max_message_size(MOST_MESSAGE_BYTES)
        .max_frame_size(MOST_MESSAGE_BYTES)
        .on_upgrade(|socket| socket::talk(socket, desk))
}

/// Answers with the file's path from the recipe's folder.
async fn upload(
    State(desk): State<Arc<Desk>>,
    Path((_, name)): Path<(String, String)>,
    request: Request,
) -> (StatusCode, String) {
    let too_large = || {
        (
            StatusCode::PAYLOAD_TOO_LARGE,
            format!(
                "A dropped file may have {} MiB. Copy a larger one into the recipe's folder.",
                MOST_UPLOAD_BYTES >> 20
            ),
        )
    };
    let stated = request
        .headers()
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if stated.is_some_and(|bytes| bytes > MOST_UPLOAD_BYTES as u64) {
        return too_large();
    }
    let Ok(bytes) = to_bytes(request.into_body(), MOST_UPLOAD_BYTES).await else {
        return too_large();
    };
    match tokio::task::spawn_blocking(move || desk.folder.receive(&name, &bytes)).await {
        Ok(Ok(path)) => (StatusCode::OK, path),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, error.to_string()),
        Err(fault) => (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string()),
    }
}

//! Keeps other web sites, open in the same browser, from using the workbench.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The page loads nothing from elsewhere, runs no script but its own, and stands in no frame.
const POLICY: &str = "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match is_ours(request.headers(), port) {
        true => next.run(request).await,
        false => {
            let why = format!("The workbench answers only its own page, at http://127.0.0.1:{port}/");
            (StatusCode::FORBIDDEN, why).into_response()
        }
    };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    ]);
    response
}

/// A foreign `Host` is a site whose name was pointed at this machine, and a foreign `Origin` is
/// one that calls our address outright.
fn is_ours(headers: &HeaderMap, port: u16) -> bool {
    let hosts: Vec<_> = headers.get_all(header::HOST).iter().map(HeaderValue::to_str).collect();
    let [Ok(host)] = hosts[..] else { return false };
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    let local = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let own = format!("http://{host}");
    let mut origins = headers.get_all(header::ORIGIN).iter();
    local
        && given == port.to_string()
        && origins.all(|origin| origin.as_bytes().eq_ignore_ascii_case(own.as_bytes()))
}

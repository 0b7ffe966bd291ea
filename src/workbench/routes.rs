//! The page's questions over HTTP. Each is a POST of JSON, which no plain link or form can send.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answers::{QUESTIONS, Reply, answer, most_bytes};
use super::files::Root;
use super::jobs::Jobs;
use super::view::View;
use super::{assets, guard};

struct Bench {
    root: Root,
    jobs: Jobs,
}

/// The page names its jobs, so that a newer one can replace an older.
#[derive(Deserialize)]
struct Named {
    job: Option<String>,
}

pub fn all(root: Root, port: u16) -> Router {
    let progress = async |State(bench): State<Arc<Bench>>, Json(Named { job })| {
        Json(json!({ "done": job.and_then(|job| bench.jobs.progress(&job)) }))
    };
    let mut routes = Router::new().route("/api/progress", post(progress));
    for (name, answerer) in QUESTIONS {
        let handler = move |State(bench): State<Arc<Bench>>,
                            Query(Named { job }),
                            Json(body): Json<Value>| async move {
            let root = bench.root.clone();
            let reply = bench.jobs.run(job, move |runner| Ok(answer(answerer, &root, &body, runner))).await;
            let Reply { status, body } =
                reply.unwrap_or_else(|error| Reply::refusing(&error, &View::default()));
            (StatusCode::from_u16(status).unwrap_or_default(), Json(body))
        };
        routes = routes
            .route(&format!("/api/{name}"), post(handler).layer(DefaultBodyLimit::max(most_bytes(name))));
    }
    routes
        .fallback_service(get(assets::asset))
        .layer(middleware::from_fn_with_state(port, guard::guard))
        .with_state(Arc::new(Bench { root, jobs: Jobs::new() }))
}

//! The server on this machine.

use std::io;
use std::net::Ipv4Addr;
use std::path::Path;

use tokio::net::TcpListener;

use super::{disk, routes};
use crate::error::{Diagnostic, Error, Result};
use crate::limits::STACK_BYTES;

/// A browser keeps unsaved work by address, so the same port is tried each time.
const USUAL_PORT: u16 = 7378;

/// Serves a folder until the process ends. `ready` is given the address once it can be opened.
pub fn serve(folder: &Path, port: Option<u16>, ready: impl FnOnce(&str)) -> Result<()> {
    let root = disk::root(folder)?;
    let broken =
        |error: io::Error| Error::system(Diagnostic::error(format!("the workbench stopped: {error}")));
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(1).thread_stack_size(STACK_BYTES).enable_all().build();
    runtime.map_err(broken)?.block_on(async {
        let listener = listen(port).await?;
        let address = listener.local_addr().map_err(broken)?;
        ready(&format!("http://{address}/"));
        let routes = routes::all(root, address.port());
        // Small answers must not wait to be sent along with a later one.
        let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, routes).await.map_err(broken)
    })
}

async fn listen(port: Option<u16>) -> Result<TcpListener, Diagnostic> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let wanted = port.unwrap_or(USUAL_PORT);
    let bound = match bind(wanted).await {
        Err(_) if port.is_none() => bind(0).await,
        bound => bound,
    };
    bound.map_err(|error| {
        Diagnostic::error(format!("the workbench cannot use port {wanted}: {error}"))
            .hint("choose another with `--port`, or leave that out to be given a free one")
    })
}

//! MCP over stdin and stdout, one message a line.

use std::io;

use rmcp::{ServiceExt, model::CacheScope, service::ServerInitializeError};

use crate::{Backend, Handler, Runner, calling::Calling};

/// Answers the host until it closes stdin. Nothing else in the process may write to stdout.
///
/// With a runner, the tools that call skills are offered too.
pub fn serve_stdio(backend: impl Backend, runner: Option<impl Runner>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // The answers depend on this user's sites and secrets.
    let handler = Handler::new(backend, CacheScope::Private).with_calling(runner.map(Calling::new));
    let outcome = runtime.block_on(async {
        match handler.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A query that still waits for a site has no one left to answer.
    runtime.shutdown_background();
    outcome
}

//! The parts from which another server is put together, so that it has the same limits on
//! connections, the same graceful stop, the same problem documents and the same log writer.

use std::{borrow::Cow, net::SocketAddr, time::Duration};

use hyper::{Response, StatusCode};
use skillsite_model::{Problem, registry::RegistryError};
use tokio::{net::TcpListener, runtime::Runtime};

use crate::{
    descriptors::Budget,
    error::Error,
    http::{self, Audience, Body, Reply, query},
    net,
    options::Options,
    server::{Signal, stop_signal},
};
pub use crate::{
    http::read_body,
    log::JsonLog,
    net::Handler,
    site::{deprecation_header, sunset_header},
};

/// A bound socket. It brings its own runtime, so use it from plain threads.
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    connections: usize,
    signal: Signal,
    runtime: Runtime,
}

impl Listener {
    /// Binds the address. Handlers may have so many blocking tasks at once.
    pub fn bind(address: SocketAddr, blocking_threads: usize) -> Result<Self, Error> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder.max_blocking_threads(blocking_threads).enable_all();
        let runtime = builder.build().map_err(Error::System)?;
        let _inside = runtime.enter();
        let refused = |cause| Error::Listen { address, cause };
        let socket = net::listen(address).map_err(refused)?;
        Ok(Self {
            address: socket.local_addr().map_err(refused)?,
            socket,
            connections: Budget::claim().connections,
            signal: stop_signal(&Options::default()).map_err(Error::System)?,
            runtime,
        })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until SIGINT or SIGTERM, and then gives the answers under way the time of `grace`.
    /// A client may stall for `timeout`.
    pub fn run(self, handler: impl Handler, timeout: Duration, grace: Duration) {
        let Self { socket, connections, signal, runtime, .. } = self;
        let stop = async move {
            signal.await;
            grace
        };
        let serving = net::serve(socket, connections, timeout, handler, stop);
        let _ = runtime.block_on(runtime.spawn(serving));
        runtime.shutdown_background();
    }
}

/// An answer in JSON that no cache may keep and no other web site may read. With an error's
/// status, it is labelled as a problem document.
pub fn private_json(status: StatusCode, json: impl Into<Body>) -> Response<Body> {
    let media_type = if status.is_success() { http::JSON } else { http::PROBLEM };
    let head = Reply::uncached(status, media_type, Vec::new()).finish(Audience::Author, false);
    head.map(|_| json.into())
}

/// The `version` parameter, read as people type it. A slip in its name is a problem.
pub fn version_parameter(query: Option<&str>) -> Result<Option<Cow<'_, str>>, Box<Problem>> {
    let values = query::parameters(query, ["version"], "version=^1.2");
    let [range] = values.map_err(RegistryError::into_problem)?;
    Ok(range)
}

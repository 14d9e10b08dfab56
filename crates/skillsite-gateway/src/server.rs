//! A gateway on a socket.

use std::{
    net::{IpAddr, SocketAddr},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use hyper::{Request, Response};
use skillsite_serve::{
    Body, RequestBody,
    parts::{Handler, Listener},
};

use crate::{
    catalog::READS, error::Error, gateway::Gateway, routes::CLIENT_TIMEOUT, state::PLACES,
};

/// How long calls under way may take once the gateway stops: a call's default total timeout.
const GRACE: Duration = Duration::from_mins(1);
/// How often the operator's files are looked at.
const TICK: Duration = Duration::from_millis(100);

/// A gateway and a bound socket. It brings its own runtime, so use it from plain threads.
pub struct Server {
    gateway: Gateway,
    listener: Listener,
}

impl Server {
    /// Binds the address; port 0 picks a free one.
    pub fn bind(gateway: Gateway, address: SocketAddr) -> Result<Self, Error> {
        Ok(Self { gateway, listener: Listener::bind(address, PLACES + READS.running)? })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    /// Serves, and takes up changes to the operator's files, until SIGINT or SIGTERM.
    pub fn run(self) {
        let Self { gateway, listener } = self;
        let (running, stopped) = mpsc::channel::<()>();
        let watched = gateway.clone();
        let watcher = thread::spawn(move || {
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                watched.reload();
            }
        });
        listener.run(gateway.clone(), CLIENT_TIMEOUT, GRACE);
        drop(running);
        let _ = watcher.join();
        gateway.tidy_up();
    }
}

impl Handler for Gateway {
    const IS_SLOW: bool = true;

    fn answer(
        &self,
        request: Request<impl RequestBody>,
        _peer: IpAddr,
    ) -> impl Future<Output = Response<Body>> + Send {
        self.handle(request)
    }
}

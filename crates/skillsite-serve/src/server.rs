//! A server's life: bind, run, stop.

use std::{
    io,
    net::SocketAddr,
    path::Path,
    pin::Pin,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use tokio::{net::TcpListener, runtime::Runtime, sync::Notify};

use crate::{
    Error, Event, EventHandler, Options, Service,
    descriptors::Budget,
    hosting::{Audiences, Hosting, Mount},
    net,
    scheduler::{SLOW_ANSWERS, SLOW_SEARCHES},
    watch::watch,
};

/// For slow answers, as many again for the files that are being streamed, and for slow searches.
const BLOCKING_THREADS: usize = 2 * SLOW_ANSWERS + SLOW_SEARCHES;
/// How long answers under way may take once the server stops.
const GRACE: Duration = Duration::from_secs(10);

pub(crate) type Signal = Pin<Box<dyn Future<Output = ()> + Send>>;

/// A loaded dist and a bound socket. It brings its own runtime, so use it from plain threads.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    hosting: Hosting,
    is_preview: bool,
    connections: usize,
    timeout: Duration,
    stopper: Stopper,
    signal: Signal,
    runtime: Runtime,
}

/// Stops a server from another thread, as SIGTERM does.
#[derive(Clone, Default)]
pub struct Stopper(Arc<Notify>);

impl Stopper {
    /// Has the server finish the answers under way and return from `run`.
    pub fn stop(&self) {
        self.0.notify_one();
    }
}

impl Server {
    /// Loads and checks dist, then binds. `report` is called from other threads once it runs.
    pub fn bind(
        dist: &Path,
        options: &Options,
        report: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let report: EventHandler = Arc::new(report);
        let budget = Budget::claim();
        let service = Service::open(dist, options, budget.streamed_files, &report)?;
        Self::listen(Hosting::One(service), options, budget.connections)
    }

    /// The same for several dists, each under its name and behind its own tokens.
    pub fn bind_audiences(
        mounts: &[Mount],
        options: &Options,
        report: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let report: EventHandler = Arc::new(report);
        let budget = Budget::claim();
        let audiences = Audiences::open(mounts, options, budget.streamed_files, &report)?;
        Self::listen(Hosting::Several(Arc::new(audiences)), options, budget.connections)
    }

    fn listen(hosting: Hosting, options: &Options, connections: usize) -> Result<Self, Error> {
        let blocking_threads = BLOCKING_THREADS * hosting.services().len().max(1);
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.max_blocking_threads(blocking_threads).enable_all().build();
        let runtime = runtime.map_err(Error::System)?;
        let _inside = runtime.enter();
        let refused = |cause| Error::Listen { address: options.listen, cause };
        let listener = net::listen(options.listen).map_err(refused)?;
        Ok(Self {
            address: listener.local_addr().map_err(refused)?,
            listener,
            hosting,
            is_preview: options.is_preview,
            connections,
            timeout: options.timeout,
            stopper: Stopper::default(),
            signal: stop_signal(options).map_err(Error::System)?,
            runtime,
        })
    }

    /// The address that was bound.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What answers its requests: one for each dist, in the order given.
    pub fn services(&self) -> Vec<Service> {
        self.hosting.services()
    }

    /// A way to stop it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Serves, and takes up rebuilds, until SIGINT, SIGTERM or the [`Stopper`].
    pub fn run(self) {
        let Self {
            listener,
            hosting,
            is_preview,
            connections,
            timeout,
            stopper,
            signal,
            runtime,
            ..
        } = self;
        let services = hosting.services();
        // A preview's pages always have a request waiting.
        let grace = if is_preview { Duration::ZERO } else { GRACE };
        let stop = async move {
            tokio::select! { () = signal => grace, () = stopper.0.notified() => grace }
        };
        thread::scope(|scope| {
            // Each watcher ends when its sender is dropped.
            let mut running = Vec::new();
            for service in services.iter().filter(|_| !is_preview) {
                let (sender, stopped) = mpsc::channel();
                running.push(sender);
                scope.spawn(move || watch(&service.0, &stopped));
            }
            // On a worker, accepting a connection and serving it need no other thread.
            let serving = net::serve(listener, connections, timeout, hosting, stop);
            let _ = runtime.block_on(runtime.spawn(serving));
        });
        runtime.shutdown_background();
        // The sites share one log.
        if let Some(log) = services.iter().find_map(|service| service.0.log.as_ref()) {
            log.flush();
        }
    }
}

/// Listens from now on, so that a signal sent as soon as the URL is out is not missed.
/// A preview also ends in good order when its terminal closes, since it has files to remove.
#[cfg(unix)]
pub(crate) fn stop_signal(options: &Options) -> io::Result<Signal> {
    use std::task::Poll;

    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [SignalKind::interrupt(), SignalKind::terminate()];
    let kinds = kinds.into_iter().chain(options.is_preview.then(SignalKind::hangup));
    let mut signals = kinds.map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(Box::pin(std::future::poll_fn(move |cx| {
        let mut polls = signals.iter_mut().map(|signal| signal.poll_recv(cx).map(drop));
        polls.find(Poll::is_ready).unwrap_or(Poll::Pending)
    })))
}

#[cfg(windows)]
pub(crate) fn stop_signal(_options: &Options) -> io::Result<Signal> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(Box::pin(async move {
        interrupt.recv().await;
    }))
}

//! The adapter from sockets to requests: HTTP/1.1 and h2c on hyper, and a short way for simple `GET`s.

mod connections;
mod handler;
mod simple;
mod socket;
mod streams;
mod target;
mod unread_body;

use std::{
    convert::Infallible,
    future::poll_fn,
    io,
    net::{IpAddr, SocketAddr},
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

pub use handler::Handler;
use hyper::{Request, Response, service::service_fn};
use hyper_util::{rt::TokioIo, server::conn::auto::Builder};
pub use target::TargetFixer;
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    time,
};

use self::{
    connections::{Activity, Connections, Work},
    simple::End,
    socket::Socket,
    streams::Streams,
};
use crate::{
    hosting::Hosting,
    http::{Body, RequestBody},
};

const MAX_HEAD_BYTES: u32 = 32 << 10;
const MAX_STREAMS: u32 = 32;
const BACKLOG: u32 = 4096;
const PAUSE: Duration = Duration::from_millis(10);

impl Handler for Hosting {
    const IS_SLOW: bool = false;

    fn answer(
        &self,
        request: Request<impl RequestBody>,
        peer: IpAddr,
    ) -> impl Future<Output = Response<Body>> + Send {
        self.handle(request, peer)
    }
}

pub(crate) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Answers requests until `stop` resolves, then gives those under way as long as it says.
pub(crate) async fn serve<H: Handler>(
    listener: TcpListener,
    capacity: usize,
    timeout: Duration,
    service: H,
    stop: impl Future<Output = Duration>,
) {
    let mut connections = Connections::new(capacity, timeout);
    let mut sweeps = time::interval((timeout / 4).clamp(PAUSE, Duration::from_secs(1)));
    let mut stop = pin!(stop);
    let grace = loop {
        tokio::select! {
            grace = &mut stop => break grace,
            _ = sweeps.tick() => connections.sweep(),
            accepted = listener.accept() => match accepted {
                Ok((stream, peer)) => {
                    // A stream that refuses the option is only slower.
                    let _ = stream.set_nodelay(true);
                    let (activity, peer) = (Arc::<Activity>::default(), peer.ip().to_canonical());
                    let task = converse(stream, activity.clone(), service.clone(), peer, timeout);
                    connections.add(tokio::spawn(task), activity);
                }
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(_) => {
                    connections.make_room();
                    time::sleep(PAUSE).await;
                }
            },
        }
    };
    drop(listener);
    let deadline = Instant::now() + grace;
    while !connections.is_empty() && Instant::now() < deadline {
        connections.ask_to_close();
        time::sleep(PAUSE).await;
        connections.sweep();
    }
}

fn protocols(timeout: Duration) -> Builder<Streams> {
    let mut builder = Builder::new(Streams { timeout });
    builder.http1().half_close(true).header_read_timeout(None);
    builder.http1().max_buf_size(MAX_HEAD_BYTES as usize);
    builder.http2().max_concurrent_streams(MAX_STREAMS).max_header_list_size(MAX_HEAD_BYTES);
    builder.http2().max_send_buf_size(MAX_HEAD_BYTES as usize);
    builder
}

async fn converse<H: Handler>(
    stream: TcpStream,
    activity: Arc<Activity>,
    service: H,
    peer: IpAddr,
    timeout: Duration,
) {
    let mut socket = Socket::new(stream, activity.clone());
    let mut may_be_http2 = false;
    if !H::IS_SLOW {
        match simple::answer_all(&mut socket, &activity, &service, peer).await {
            Ok(End::OtherRequest { is_first }) => may_be_http2 = is_first,
            // A broken connection is its client's affair, here and below.
            Ok(End::Closed) | Err(_) => return,
        }
    }
    let protocols = if may_be_http2 { protocols(timeout) } else { protocols(timeout).http1_only() };
    let service = service_fn(|request| {
        let service = service.clone();
        let work = H::IS_SLOW.then(|| Work::begin(activity.clone()));
        async move {
            let response = unread_body::answer(&service, request, peer).await;
            drop(work);
            Ok::<_, Infallible>(response)
        }
    });
    let mut connection = pin!(protocols.serve_connection(TokioIo::new(socket), service));
    let mut is_closing = false;
    let _ = poll_fn(|cx| {
        if !is_closing && activity.watch_for_closing(cx.waker()) {
            is_closing = true;
            connection.as_mut().graceful_shutdown();
        }
        connection.as_mut().poll(cx)
    })
    .await;
}

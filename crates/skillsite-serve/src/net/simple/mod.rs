//! Answers a connection's requests for as long as each is a simple `GET`.
//!
//! Nearly all are, and hyper's general state machine costs as much as the answer does. This loop
//! judges no request: at the first that is any different, valid or not, hyper gets the connection
//! with all its unanswered bytes. Both call the same [`Handler`].

mod request;
mod response;

use std::{future::poll_fn, io, net::IpAddr, task::Poll};

use tokio::io::AsyncWriteExt;

use self::response::{Persistence, ResponseWriter};
use super::{connections::Activity, handler::Handler, socket::Socket};

/// A longer head is left to hyper.
const READ_BYTES: usize = 4 << 10;

/// Why the loop ended.
pub(super) enum End {
    /// The client or the server is closing the connection.
    Closed,
    /// The socket's next bytes start a request that is not simple.
    OtherRequest { is_first: bool },
}

pub(super) async fn answer_all(
    socket: &mut Socket,
    activity: &Activity,
    handler: &impl Handler,
    peer: IpAddr,
) -> io::Result<End> {
    let mut buffer = vec![0; READ_BYTES];
    let mut writer = ResponseWriter::default();
    let mut is_first = true;
    loop {
        let length = read(socket, activity, &mut buffer).await?;
        if length == 0 {
            return Ok(End::Closed);
        }
        let Some(request) = request::parse(&buffer[..length]) else {
            socket.put_back(&buffer[..length]);
            return Ok(End::OtherRequest { is_first });
        };
        is_first = false;
        activity.note_waiting();
        let response = handler.answer(request, peer).await;
        if activity.is_closing() {
            writer.write(socket, response, Persistence::Close).await?;
            socket.shutdown().await?;
            return Ok(End::Closed);
        }
        writer.write(socket, response, Persistence::KeepAlive).await?;
    }
}

/// Reads nothing if the client has closed, or if it is silent while the server stops.
async fn read(socket: &mut Socket, activity: &Activity, buffer: &mut [u8]) -> io::Result<usize> {
    poll_fn(|cx| match socket.poll_read_unfixed(cx, buffer) {
        Poll::Pending if activity.watch_for_closing(cx.waker()) => Poll::Ready(Ok(0)),
        read => read,
    })
    .await
}

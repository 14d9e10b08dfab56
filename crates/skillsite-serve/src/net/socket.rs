//! A client's TCP stream with request targets fixed and progress noted.

use std::{
    borrow::Cow,
    io::{self, IoSlice},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

use super::{TargetFixer, connections::Activity};

pub(super) struct Socket {
    stream: TcpStream,
    activity: Arc<Activity>,
    fixer: TargetFixer,
    /// Fixed bytes that hyper has not taken yet. Fixing makes them longer than what was read.
    backlog: Bytes,
    is_shut_down: bool,
}

impl Socket {
    pub(super) fn new(stream: TcpStream, activity: Arc<Activity>) -> Self {
        let fixer = TargetFixer::default();
        Self { stream, activity, fixer, backlog: Bytes::new(), is_shut_down: false }
    }

    /// Reads the bytes as they come. The caller either takes whole requests, or puts the bytes back.
    pub(super) fn poll_read_unfixed(
        &mut self,
        cx: &mut Context,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(buffer);
        ready!(Pin::new(&mut self.stream).poll_read(cx, &mut buffer))?;
        Poll::Ready(Ok(buffer.filled().len()))
    }

    /// Makes these the next bytes to be read.
    pub(super) fn put_back(&mut self, unfixed: &[u8]) {
        self.backlog = self.take_in(unfixed).into_owned().into();
    }

    /// Notes that these bytes have come, and fixes them.
    fn take_in<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let fixed = self.fixer.fix(bytes);
        // Most of what an HTTP/2 client sends needs no answer, and its streams are timed apart.
        if !self.fixer.is_http2() {
            self.activity.note_waiting();
        }
        fixed
    }

    fn write(&mut self, cx: &mut Context, pieces: &[IoSlice]) -> Poll<io::Result<usize>> {
        let stream = Pin::new(&mut self.stream);
        let written = match pieces {
            // This one is a cheaper system call.
            [whole] => stream.poll_write(cx, whole),
            _ => stream.poll_write_vectored(cx, pieces),
        };
        if written.is_ready() {
            self.activity.note_progress();
        } else {
            self.activity.note_waiting();
        }
        written
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let socket = self.get_mut();
        if socket.backlog.is_empty() {
            let start = buffer.filled().len();
            ready!(Pin::new(&mut socket.stream).poll_read(cx, buffer))?;
            let fixed = socket.take_in(&buffer.filled()[start..]);
            let Cow::Owned(fixed) = fixed else { return Poll::Ready(Ok(())) };
            socket.backlog = fixed.into();
            buffer.set_filled(start);
        }
        buffer.put_slice(&socket.backlog.split_to(socket.backlog.len().min(buffer.remaining())));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.write(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        pieces: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.write(cx, pieces)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// Closing on unread bytes, or on a client that is still sending, resets the connection, and the
    /// answer that was just written would be lost. So the rest is thrown away, until the timeout.
    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        if !self.is_shut_down {
            ready!(Pin::new(&mut self.stream).poll_shutdown(cx))?;
            self.is_shut_down = true;
        }
        loop {
            self.activity.note_waiting();
            let mut scrap = [0; 8192];
            let mut scrap = ReadBuf::new(&mut scrap);
            match self.as_mut().poll_read(cx, &mut scrap)? {
                Poll::Pending if self.fixer.is_mid_request() => return Poll::Pending,
                Poll::Ready(()) if !scrap.filled().is_empty() => {}
                _ => return Poll::Ready(Ok(())),
            }
        }
    }
}

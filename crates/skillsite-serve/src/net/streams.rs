//! The tasks of HTTP/2 streams.
//!
//! A client can keep a connection lively while it takes no more of one answer, which would hold
//! that answer's file or memory for ever. So each stream has a timeout of its own.

use std::{future::poll_fn, pin::pin, task::Poll, time::Duration};

use hyper::rt::Executor;
use tokio::time::{self, Instant};

#[derive(Clone)]
pub(super) struct Streams {
    pub(super) timeout: Duration,
}

impl<F: Future<Output = ()> + Send + 'static> Executor<F> for Streams {
    fn execute(&self, stream: F) {
        tokio::spawn(until_stalled(stream, self.timeout));
    }
}

/// Runs the stream until it ends, or nothing has woken it for that long. Dropping it resets it.
async fn until_stalled(stream: impl Future<Output = ()>, timeout: Duration) {
    let (mut stream, mut alarm) = (pin!(stream), pin!(time::sleep(timeout)));
    poll_fn(|cx| {
        if stream.as_mut().poll(cx).is_ready() || alarm.is_elapsed() {
            return Poll::Ready(());
        }
        alarm.as_mut().reset(Instant::now() + timeout);
        alarm.as_mut().poll(cx)
    })
    .await;
}

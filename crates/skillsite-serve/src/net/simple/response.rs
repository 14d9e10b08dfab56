//! Writes the answer to a simple request. Every [`Body`] knows its length, so none is sent in chunks.

use std::{io, time::SystemTime};

use bytes::{Buf, Bytes};
use http_body_util::BodyExt;
use hyper::{Response, StatusCode, body::Body as _, header::CONTENT_LENGTH};
use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::http::Body;

/// What becomes of the connection after an answer.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Persistence {
    KeepAlive,
    Close,
}

/// What one connection's answers share.
#[derive(Default)]
pub(super) struct ResponseWriter {
    head: Vec<u8>,
    /// The value of `Date`, and the second that it stands for.
    date: (String, u64),
}

impl ResponseWriter {
    pub(super) async fn write(
        &mut self,
        socket: &mut (impl AsyncWrite + Unpin),
        response: Response<Body>,
        persistence: Persistence,
    ) -> io::Result<()> {
        self.make_head(&response, persistence);
        let mut body = response.into_body();
        if body.is_end_stream() {
            return socket.write_all(&self.head).await;
        }
        // The head leaves together with the first piece, which is usually the only one.
        let mut unsent_head = self.head.as_slice();
        while let Some(frame) = body.frame().await {
            let piece: Bytes = frame?.into_data().unwrap_or_default();
            socket.write_all_buf(&mut Buf::chain(&mut unsent_head, piece)).await?;
        }
        Ok(())
    }

    fn make_head(&mut self, response: &Response<Body>, persistence: Persistence) {
        self.update_date();
        let head = &mut self.head;
        let status = response.status();
        head.clear();
        for part in ["HTTP/1.1 ", status.as_str(), " ", status.canonical_reason().unwrap_or("")] {
            head.extend_from_slice(part.as_bytes());
        }
        let mut add = |name: &str, value: &[u8]| {
            head.extend_from_slice(b"\r\n");
            head.extend_from_slice(name.as_bytes());
            head.extend_from_slice(b": ");
            head.extend_from_slice(value);
        };
        for (name, value) in response.headers() {
            add(name.as_str(), value.as_bytes());
        }
        if persistence == Persistence::Close {
            add("connection", b"close");
        }
        let has_body = status != StatusCode::NOT_MODIFIED && status != StatusCode::NO_CONTENT;
        if has_body && !response.headers().contains_key(CONTENT_LENGTH) {
            let length = response.body().size_hint().lower();
            add("content-length", itoa::Buffer::new().format(length).as_bytes());
        }
        add("date", self.date.0.as_bytes());
        head.extend_from_slice(b"\r\n\r\n");
    }

    fn update_date(&mut self) {
        let now = SystemTime::now();
        let second = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        if second != self.date.1 {
            self.date = (httpdate::fmt_http_date(now), second);
        }
    }
}

//! The body of an answer: bytes in memory, or a stream.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use http_body_util::{BodyExt, combinators::UnsyncBoxBody};
use hyper::body::{Frame, SizeHint};
use skillsite_model::{ManifestEntry, Sha256Writer};
use tokio::io::{AsyncRead, ReadBuf};

use crate::store::disk;

const CHUNK_BYTES: u64 = 64 << 10;

type Next = Poll<Option<io::Result<Frame<Bytes>>>>;

/// The body of an answer.
pub struct Body(Source);

enum Source {
    Memory(Bytes),
    Stream(UnsyncBoxBody<Bytes, io::Error>),
}

impl Body {
    /// A body that is sent as it comes. One that stays silent for long is cut off.
    pub fn stream(
        body: impl hyper::body::Body<Data = Bytes, Error = io::Error> + Send + 'static,
    ) -> Self {
        Self(Source::Stream(body.boxed_unsync()))
    }

    /// The whole body.
    pub async fn into_bytes(self) -> io::Result<Bytes> {
        Ok(self.collect().await?.to_bytes())
    }

    pub(crate) fn file(file: std::fs::File, entry: ManifestEntry) -> Self {
        let hash = Sha256Writer::default();
        Self::stream(FileBody { file: file.into(), left: entry.size, entry, hash })
    }
}

impl Default for Body {
    fn default() -> Self {
        Bytes::new().into()
    }
}

impl From<Bytes> for Body {
    fn from(bytes: Bytes) -> Self {
        Self(Source::Memory(bytes))
    }
}

impl From<Vec<u8>> for Body {
    fn from(bytes: Vec<u8>) -> Self {
        Bytes::from(bytes).into()
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(self: Pin<&mut Self>, cx: &mut Context) -> Next {
        match &mut self.get_mut().0 {
            Source::Memory(bytes) if bytes.is_empty() => Poll::Ready(None),
            Source::Memory(bytes) => Poll::Ready(Some(Ok(Frame::data(std::mem::take(bytes))))),
            Source::Stream(stream) => Pin::new(stream).poll_frame(cx),
        }
    }

    fn is_end_stream(&self) -> bool {
        match &self.0 {
            Source::Memory(bytes) => bytes.is_empty(),
            Source::Stream(stream) => stream.is_end_stream(),
        }
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            Source::Memory(bytes) => SizeHint::with_exact(bytes.len() as u64),
            Source::Stream(stream) => stream.size_hint(),
        }
    }
}

/// A file that is hashed as it is sent. If it was overwritten meanwhile, its last chunk is held
/// back, so no client ends up with a whole body that disagrees with its ETag.
struct FileBody {
    file: tokio::fs::File,
    entry: ManifestEntry,
    left: u64,
    hash: Sha256Writer,
}

impl hyper::body::Body for FileBody {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context) -> Next {
        if self.left == 0 {
            return Poll::Ready(None);
        }
        let mut chunk = vec![0; self.left.min(CHUNK_BYTES) as usize];
        let mut buffer = ReadBuf::new(&mut chunk);
        ready!(Pin::new(&mut self.file).poll_read(cx, &mut buffer))?;
        let read = buffer.filled().len();
        chunk.truncate(read);
        self.hash.update(&chunk);
        self.left -= read as u64;
        if self.left == 0 || read == 0 {
            disk::expect_hash(std::mem::take(&mut self.hash).finish(), &self.entry)?;
        }
        Poll::Ready(Some(Ok(Frame::data(chunk.into()))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left)
    }
}

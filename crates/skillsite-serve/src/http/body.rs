//! The body of an answer: bytes in memory, or a file that is streamed.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Frame, SizeHint};
use skillsite_model::{ManifestEntry, Problem, ProblemCode, Sha256Writer};
use tokio::{
    io::{AsyncRead, ReadBuf},
    sync::OwnedSemaphorePermit,
};

use crate::store::{Streamed, disk};

/// A body is handed over in pieces, so that a stream which stalls on a large one is seen to.
const CHUNK_BYTES: usize = 64 << 10;

type Next = Poll<Option<io::Result<Frame<Bytes>>>>;

/// The body of a response: bytes in memory, or a file that is read as it is sent.
pub struct Body(Source);

enum Source {
    Memory(Bytes),
    File(Box<FileBody>),
}

impl From<Streamed> for Body {
    fn from(Streamed { file, entry, place }: Streamed) -> Self {
        let (file, left, hash) = (file.into(), entry.size, Sha256Writer::default());
        Self(Source::File(Box::new(FileBody { file, entry, left, hash, _place: place })))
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
            Source::Memory(bytes) => {
                Poll::Ready(Some(Ok(Frame::data(bytes.split_to(bytes.len().min(CHUNK_BYTES))))))
            }
            Source::File(file) => file.poll_chunk(cx),
        }
    }

    fn is_end_stream(&self) -> bool {
        match &self.0 {
            Source::Memory(bytes) => bytes.is_empty(),
            Source::File(file) => file.left == 0,
        }
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            Source::Memory(bytes) => SizeHint::with_exact(bytes.len() as u64),
            Source::File(file) => SizeHint::with_exact(file.left),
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
    _place: OwnedSemaphorePermit,
}

impl FileBody {
    fn poll_chunk(&mut self, cx: &mut Context) -> Next {
        if self.left == 0 {
            return Poll::Ready(None);
        }
        let mut chunk = vec![0; self.left.min(CHUNK_BYTES as u64) as usize];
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
}

/// Any HTTP body whose error can be boxed: hyper's own, or one in memory such as a `String`.
pub trait RequestBody:
    hyper::body::Body<Data: Send, Error: Into<Box<dyn std::error::Error + Send + Sync>>> + Send
{
}

impl<B> RequestBody for B where
    B: hyper::body::Body<Data: Send, Error: Into<Box<dyn std::error::Error + Send + Sync>>> + Send
{
}

/// The whole body of a request, if it has at most `limit` bytes and comes in time.
pub async fn read_body(
    body: impl RequestBody,
    limit: usize,
    timeout: Duration,
    hint: &str,
) -> Result<Bytes, Box<Problem>> {
    let whole = Limited::new(body, limit).collect();
    let (code, detail) = match tokio::time::timeout(timeout, whole).await {
        Ok(Ok(whole)) => return Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            (ProblemCode::MessageTooLarge, format!("The message is over {limit} bytes."))
        }
        Ok(Err(_)) => (ProblemCode::InvalidBody, "The message is cut short.".to_owned()),
        Err(_) => (ProblemCode::Timeout, "The message took too long to arrive.".to_owned()),
    };
    Err(Box::new(Problem::new(code, detail, hint)))
}

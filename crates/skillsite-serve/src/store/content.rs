//! A body held in memory, with its ETags and its compressed forms, each made once.

use std::{
    io::{self, Write},
    sync::OnceLock,
};

use bytes::Bytes;
use hyper::header::HeaderValue;
use skillsite_model::Sha256;

use crate::attempt::{Attempt, Thread};

/// Beyond these levels a few percent cost several times the work, and the first client waits.
const BROTLI_QUALITY: u32 = 5;
const GZIP_LEVEL: u32 = 6;
const ETAG_DIGITS: usize = 32;

/// A content coding.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Identity,
    Gzip,
    Brotli,
}

impl Encoding {
    pub(crate) const ALL: [Self; 3] = [Self::Identity, Self::Gzip, Self::Brotli];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Gzip => "gzip",
            Self::Brotli => "br",
        }
    }

    fn etag_ending(self) -> &'static [u8] {
        match self {
            Self::Identity => b"",
            Self::Gzip => b"-gzip",
            Self::Brotli => b"-br",
        }
    }

    fn apply(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Identity => Ok(bytes.to_vec()),
            Self::Gzip => {
                let level = flate2::Compression::new(GZIP_LEVEL);
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), level);
                encoder.write_all(bytes)?;
                encoder.finish()
            }
            Self::Brotli => {
                // Below 17 bits the encoder falls back to a table that takes a millisecond to clear.
                // Above 20 it needs tens of megabytes, and gains little.
                let window = (bytes.len().max(1).ilog2() + 1).clamp(17, 20);
                let mut encoder =
                    brotli::CompressorWriter::new(Vec::new(), 4096, BROTLI_QUALITY, window);
                encoder.write_all(bytes)?;
                Ok(encoder.into_inner())
            }
        }
    }
}

/// The ETag of a body in each coding. Those are different bytes, so each has its own.
///
/// They share these digits, which lie in the body's own record, so a 304 follows no further pointer.
pub(crate) struct Etags([u8; ETAG_DIGITS]);

impl Etags {
    pub(crate) fn new(hash: &Sha256) -> Self {
        let mut digits = [0; ETAG_DIGITS];
        digits.copy_from_slice(hash.etag().as_bytes());
        Self(digits)
    }

    pub(crate) fn of(&self, encoding: Encoding) -> HeaderValue {
        let etag = [b"\"", &self.0[..], encoding.etag_ending(), b"\""].concat();
        HeaderValue::try_from(etag).expect("hex digits are valid in a header")
    }

    /// The coding that an ETag without its quotes stands for, if it is one of these.
    pub(crate) fn coding_of(&self, bare: &str) -> Option<Encoding> {
        let ending = bare.as_bytes().strip_prefix(&self.0)?;
        Encoding::ALL.into_iter().find(|encoding| encoding.etag_ending() == ending)
    }
}

pub(crate) struct Content {
    pub(crate) bytes: Bytes,
    pub(crate) etags: Etags,
    gzip: OnceLock<Bytes>,
    brotli: OnceLock<Bytes>,
    is_text: OnceLock<bool>,
}

impl Content {
    pub(crate) fn new(bytes: impl Into<Bytes>, hash: &Sha256) -> Self {
        Self {
            bytes: bytes.into(),
            etags: Etags::new(hash),
            gzip: OnceLock::new(),
            brotli: OnceLock::new(),
            is_text: OnceLock::new(),
        }
    }

    /// Whether it is UTF-8 without a NUL.
    pub(crate) fn is_text(&self) -> bool {
        let is_text = || str::from_utf8(&self.bytes).is_ok_and(|text| !text.contains('\0'));
        *self.is_text.get_or_init(is_text)
    }

    pub(crate) fn encoded(&self, encoding: Encoding, thread: Thread) -> Attempt<Bytes> {
        let kept = match encoding {
            Encoding::Identity => return Ok(self.bytes.clone()),
            Encoding::Gzip => &self.gzip,
            Encoding::Brotli => &self.brotli,
        };
        if kept.get().is_none() {
            thread.may_process(self.bytes.len())?;
        }
        let compress = || encoding.apply(&self.bytes).expect("writing to memory succeeds");
        Ok(kept.get_or_init(|| Bytes::copy_from_slice(&compress())).clone())
    }
}

//! The files of a site, from a folder or over HTTP. Only here do the kinds of site differ.
//!
//! A body enters the cache only after its reader has accepted it.

use std::{
    collections::HashMap,
    io::{self, Read},
    path::Path,
    sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError},
    time::Duration,
};

use skillsite_model::layout;

use super::{
    Address, Options,
    cache::Cache,
    remote::{OnOutage, Remote, Request},
};
use crate::{Error, Result, http::Answer};

/// The limit for an index, a manifest or a bundled file.
pub(super) const MAX_FILE: u64 = 256 << 20;

pub(super) struct Store {
    address: Address,
    remote: Option<Remote>,
    cache: Option<Cache>,
    /// Why the cache stood in for the site. Once it is set, a cached file is not asked for again.
    outage: OnceLock<String>,
    /// Only once, or each new answer would make the one before it stale.
    expired_cache: Once,
    /// Files that have come inside another, by path.
    preloaded: Mutex<HashMap<String, Vec<u8>>>,
}

/// One JSON file to read.
pub(super) struct Wanted<'a> {
    /// The path in dist, which for JSON needs no escapes, with any query.
    pub(super) target: &'a str,
    pub(super) limit: u64,
    /// How old a cached copy may be and still be used without asking.
    pub(super) max_age: Duration,
}

impl Store {
    pub(super) fn new(address: Address, options: &Options) -> Self {
        let remote = address.url().map(|url| Remote::new(url, options));
        let cache = (address.url().zip(options.cache.as_deref()))
            .map(|(url, root)| Cache::new(root, url, options.credentials.secret_for(url, url)));
        Self {
            address,
            remote,
            cache,
            outage: OnceLock::new(),
            expired_cache: Once::new(),
            preloaded: Mutex::default(),
        }
    }

    pub(super) fn address(&self) -> &Address {
        &self.address
    }

    pub(super) fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref()
    }

    pub(super) fn outage(&self) -> Option<&str> {
        self.outage.get().map(String::as_str)
    }

    pub(super) fn counts_loads(&self) -> bool {
        self.remote.as_ref().is_some_and(Remote::counts_loads)
    }

    /// Takes a JSON file as if the site had just sent it. If its reader does not accept it, it is
    /// fetched after all.
    pub(super) fn preload(&self, path: String, body: Vec<u8>) {
        self.preloaded().insert(path, body);
    }

    fn preloaded(&self) -> MutexGuard<'_, HashMap<String, Vec<u8>>> {
        self.preloaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file, never from the cache.
    pub(super) fn bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        let Some(remote) = &self.remote else {
            return read_file(Path::new(&self.address.locate(path)), limit);
        };
        let target = &layout::url_path(path);
        Ok(remote.get(&Request { target, etag: None, limit, on_outage: OnOutage::Retry })?.body)
    }

    /// What `accept` makes of a JSON file. It is also given the file's location, for its errors.
    pub(super) fn json<T>(
        &self,
        wanted: Wanted,
        accept: impl Fn(&[u8], &str) -> Result<T>,
    ) -> Result<T> {
        let Wanted { target, limit, max_age } = wanted;
        let location = self.address.locate(target.split_once('?').map_or(target, |it| it.0));
        let accept = |body: &[u8]| {
            // Some static hosts answer a missing path with 200 and their home page.
            if is_web_page(body) {
                return Err(Error::WebPage { location: location.clone() });
            }
            accept(body, &location)
        };
        let Some(remote) = &self.remote else { return accept(&self.bytes(target, limit)?) };

        let preloaded = self.preloaded().get(target).cloned();
        if let Some(Ok(value)) = preloaded.map(|body| self.keep(&wanted, None, &body, accept)) {
            return Ok(value);
        }
        let keep = |answer: Answer| self.keep(&wanted, answer.header("etag"), &answer.body, accept);
        let kept = self.cache().and_then(|cache| cache.get(target));
        let kept = kept.and_then(|entry| Some((accept(&entry.body).ok()?, entry)));
        let kept = match kept {
            Some((value, entry)) if entry.age < max_age || self.outage().is_some() => {
                return Ok(value);
            }
            stale => stale,
        };
        let etag = kept.as_ref().and_then(|(_, entry)| entry.etag.as_deref());
        let on_outage = if kept.is_some() { OnOutage::Fail } else { OnOutage::Retry };
        let fetched = remote.get(&Request { target, etag, limit, on_outage });
        let Some((kept_value, entry)) = kept else { return keep(fetched?) };
        let error = match fetched {
            Ok(answer) if answer.status == 304 => {
                // Writing it again makes it fresh.
                if let Some(cache) = self.cache() {
                    cache.put(target, entry.etag, &entry.body);
                }
                return Ok(kept_value);
            }
            Ok(answer) => match keep(answer) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            },
            Err(error) => error,
        };
        if !is_outage(remote, &error) {
            return Err(error);
        }
        self.note_outage(&error);
        Ok(kept_value)
    }

    /// What `accept` makes of a body, which then enters the cache.
    fn keep<T>(
        &self,
        wanted: &Wanted,
        etag: Option<&str>,
        body: &[u8],
        accept: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let value = accept(body)?;
        if let Some(cache) = self.cache() {
            // An install or a refresh may bring news that there is nothing to compare with.
            let earlier = cache.get(wanted.target);
            if earlier.map_or(wanted.max_age.is_zero(), |earlier| earlier.body != body) {
                self.expired_cache.call_once(|| cache.expire());
            }
            cache.put(wanted.target, etag.map(str::to_owned), body);
        }
        Ok(value)
    }

    pub(super) fn note_outage(&self, error: &Error) {
        self.outage.get_or_init(|| error.to_string());
    }
}

fn is_web_page(body: &[u8]) -> bool {
    let body = body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(body);
    body.trim_ascii_start().starts_with(b"<")
}

/// Whether an error says that the site is out of reach, rather than something about one file.
/// A captive portal gives its page, or a redirect to it, even in place of the index.
fn is_outage(remote: &Remote, error: &Error) -> bool {
    match error {
        Error::Unavailable { .. } => true,
        Error::WebPage { .. } | Error::Redirected { .. } => {
            let on_outage = OnOutage::Fail;
            let index = Request { target: layout::INDEX, etag: None, limit: MAX_FILE, on_outage };
            match remote.get(&index) {
                Ok(answer) => is_web_page(&answer.body),
                Err(error) => matches!(error, Error::Redirected { .. } | Error::Unavailable { .. }),
            }
        }
        _ => false,
    }
}

fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let location = path.display().to_string();
    let size = match fs_err::metadata(path) {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Ok(_) => return Err(Error::invalid(location, "it is not a file")),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                return Err(Error::Missing { location });
            }
            _ => return Err(error.into()),
        },
    };
    if size > limit {
        return Err(Error::TooLarge { location, limit });
    }
    let mut bytes = Vec::with_capacity(size as usize);
    fs_err::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

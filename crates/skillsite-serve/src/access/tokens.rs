//! Bearer tokens. Only their hashes are kept, and no message quotes one.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use arc_swap::ArcSwap;
use base64::{Engine, prelude::BASE64_STANDARD};
use hyper::{HeaderMap, header::AUTHORIZATION};
use skillsite_fs::Stamp;
use skillsite_model::{
    Sha256,
    token_file::{self, Entry},
};
use subtle::ConstantTimeEq;

use crate::Error;

/// The tokens of one file.
pub struct Tokens {
    path: PathBuf,
    loaded: ArcSwap<Loaded>,
}

#[derive(Default)]
struct Loaded {
    stamp: Option<Stamp>,
    holders: Vec<(Sha256, TokenHolder)>,
}

/// Whoever sent a valid token.
#[derive(Debug, Clone)]
pub struct TokenHolder {
    /// The name that the file gives the token.
    pub name: Option<Arc<str>>,
}

impl Tokens {
    /// Reads a file, which must hold a token.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (loaded, mistake) = load(path);
        if let Some(cause) = mistake {
            return Err(Error::file(path, cause));
        }
        if loaded.holders.is_empty() {
            return Err(Error::file(path, io::Error::other("it holds no token")));
        }
        Ok(Self { path: path.to_owned(), loaded: ArcSwap::from_pointee(loaded) })
    }

    /// The name of each token, in the order of the file.
    pub fn names(&self) -> Vec<Option<Arc<str>>> {
        self.loaded.load().holders.iter().map(|(_, holder)| holder.name.clone()).collect()
    }

    /// Whether a token is in both files.
    pub fn overlaps(&self, other: &Self) -> bool {
        let theirs: HashSet<Sha256> = other.loaded.load().holders.iter().map(|it| it.0).collect();
        self.loaded.load().holders.iter().any(|(hash, _)| theirs.contains(hash))
    }

    /// Tokens that admit nobody, and take as long about it as others.
    pub(super) fn none() -> Self {
        Self { path: PathBuf::new(), loaded: ArcSwap::default() }
    }

    /// Reads the file again if it has changed, and says how many tokens it now has.
    ///
    /// Only what the file now says counts, even on an error: to delete a token but not its name, or
    /// the whole file, is how some people revoke one.
    pub fn refresh(&self) -> Result<Option<usize>, Error> {
        if Stamp::at(&self.path) == self.loaded.load().stamp {
            return Ok(None);
        }
        let (loaded, mistake) = load(&self.path);
        let count = loaded.holders.len();
        self.loaded.store(Arc::new(loaded));
        match mistake {
            Some(cause) => Err(Error::file(&self.path, cause)),
            None => Ok(Some(count)),
        }
    }

    /// Who sent the request, if it carries a valid token. Comparing hashes hides even a token's
    /// length, and every one is compared.
    pub fn holder(&self, headers: &HeaderMap) -> Option<TokenHolder> {
        let given = token_hash(headers)?;
        let loaded = self.loaded.load();
        let mut found = None;
        for (hash, holder) in &loaded.holders {
            if hash.as_bytes().ct_eq(given.as_bytes()).into() {
                found = found.or(Some(holder));
            }
        }
        found.cloned()
    }
}

/// A browser cannot send a bearer token, so there it is the password, with any user name.
fn token_hash(headers: &HeaderMap) -> Option<Sha256> {
    let (scheme, credentials) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("basic") {
        let pair = BASE64_STANDARD.decode(credentials.trim()).ok()?;
        return Some(Sha256::of(pair.splitn(2, |&byte| byte == b':').nth(1)?.trim_ascii()));
    }
    scheme.eq_ignore_ascii_case("bearer").then(|| Sha256::of(credentials.trim().as_bytes()))
}

/// The tokens on the file's well-formed lines, and its first mistake.
fn load(path: &Path) -> (Loaded, Option<io::Error>) {
    let stamp = Stamp::at(path);
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(cause) => return (Loaded::default(), Some(cause)),
    };
    let mut mistake = None;
    let mut holders = Vec::new();
    for Entry { line, name, token } in token_file::entries(&encoding_rs::UTF_8.decode(&bytes).0) {
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            let cause = format!(
                "line {line} is not `TOKEN` or `NAME: TOKEN`, with a token of printable ASCII \
                 without spaces"
            );
            mistake.get_or_insert(io::Error::other(cause));
            continue;
        }
        holders.push((Sha256::of(token.as_bytes()), TokenHolder { name: name.map(Arc::from) }));
    }
    (Loaded { stamp, holders }, mistake)
}

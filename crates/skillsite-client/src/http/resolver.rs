//! Remembers the addresses of a host for a while. ureq looks them up before every request, even on
//! an open connection.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use ureq::{
    config::Config,
    http::{Uri, uri::Authority},
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::NextTimeout,
    },
};

/// A process that runs for weeks must follow a host that moves.
const MAX_AGE: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub(super) struct CachingResolver(
    Mutex<HashMap<Option<Authority>, (Instant, ResolvedSocketAddrs)>>,
);

impl Resolver for CachingResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let host = uri.authority().cloned();
        if let Some((resolved, addresses)) = known().get(&host)
            && resolved.elapsed() < MAX_AGE
        {
            return Ok(addresses.clone());
        }
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        known().insert(host, (Instant::now(), addresses.clone()));
        Ok(addresses)
    }
}

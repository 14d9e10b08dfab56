//! How a server is set up, and what it tells its owner while it runs.

use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use ipnet::IpNet;
use skillsite_search::Embedder;

use crate::{Error, http::Audience};

/// Where the access log goes.
#[derive(Debug, Clone)]
pub enum LogTarget {
    /// Standard output.
    Stdout,
    /// The end of a file, which is made anew if it is moved away.
    File(PathBuf),
}

/// Gives the model, or `None` if that failed. The server answers meanwhile, so it may take long.
pub type ModelLoader = Arc<dyn Fn() -> Option<Arc<dyn Embedder>> + Send + Sync>;

/// How a server is set up. The default is an open site on loopback.
#[derive(Clone)]
pub struct Options {
    /// The address to listen on; port 0 picks a free one.
    pub listen: SocketAddr,
    /// A file of bearer tokens, one a line. With one, the site is private.
    pub token_file: Option<PathBuf>,
    /// Requests a minute for each `X-Agent-Id`, on the API and MCP.
    pub agent_rate: Option<NonZeroU32>,
    /// Requests a minute for each client address, on every path but the health check.
    pub address_rate: Option<NonZeroU32>,
    /// The peers whose `X-Forwarded-For` and `Host` are believed.
    pub trusted_proxies: Vec<IpNet>,
    /// Host names under which MCP and a preview answer, besides `localhost`.
    pub allowed_hosts: Vec<String>,
    /// Web origins that may use MCP, besides those on loopback.
    pub allowed_origins: Vec<String>,
    /// Where to write one line a request.
    pub access_log: Option<LogTarget>,
    /// How long a client may take to send a request, or go without reading an answer.
    /// An idle connection stays four times as long.
    pub timeout: Duration,
    /// Whether this is an author's preview. Its pages then reload themselves, nothing is cached,
    /// other web sites cannot read it, and it changes only on [`Service::reload`](crate::Service).
    pub is_preview: bool,
    /// A model, to search by meaning as well. Until it has embedded the skills, words alone count.
    pub model: Option<ModelLoader>,
    /// The time by which versions retire.
    pub clock: fn() -> SystemTime,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            token_file: None,
            agent_rate: NonZeroU32::new(60),
            address_rate: None,
            trusted_proxies: Vec::new(),
            allowed_hosts: Vec::new(),
            allowed_origins: Vec::new(),
            access_log: None,
            timeout: Duration::from_secs(20),
            is_preview: false,
            model: None,
            clock: SystemTime::now,
        }
    }
}

impl Options {
    pub(crate) fn audience(&self) -> Audience {
        match self.token_file {
            _ if self.is_preview => Audience::Author,
            Some(_) => Audience::TokenHolders,
            None => Audience::Anyone,
        }
    }
}

/// Something that a running server's owner should hear of.
#[derive(Debug)]
pub enum Event {
    /// A rebuild was taken up; the site now has so many skills.
    Reloaded(usize),
    /// The model has embedded so many skills, and searches now use it.
    Embedded(usize),
    /// `words.json` could not be read, so nothing is embedded until the next rebuild.
    EmbeddingFailed,
    /// A rebuild could not be loaded, and the last good site stays.
    ReloadFailed(Error),
    /// The token file changed; it now has so many tokens.
    TokensReloaded(usize),
    /// The token file, or a line of it, could not be read and admits nobody.
    TokensFailed(Error),
    /// The access log cannot be written, and records are lost until it can.
    LogFailed(Error),
    /// Something happened to the site of the audience with this name.
    Of(String, Box<Self>),
}

pub(crate) type EventHandler = Arc<dyn Fn(Event) + Send + Sync>;

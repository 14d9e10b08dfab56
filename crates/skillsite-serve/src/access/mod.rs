//! Who may ask, and how often. No refusal made here depends on what the site holds.

mod guard;
mod rate;
mod refusal;
mod tokens;

use std::{net::IpAddr, sync::Arc, time::Instant};

use hyper::{HeaderMap, header::HeaderName, http::request::Parts};
use ipnet::IpNet;
pub use tokens::{TokenHolder, Tokens};

use self::{guard::Guard, rate::RateLimit};
use crate::{
    Error, Options,
    attempt::Attempt,
    http::{Reply, negotiate},
    visit::Visit,
};

pub(crate) const AGENT_ID: HeaderName = HeaderName::from_static("x-agent-id");
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

pub(crate) struct Gate {
    pub(crate) tokens: Option<Tokens>,
    agents: Option<RateLimit>,
    /// One for all the sites of a server.
    addresses: Option<Arc<RateLimit>>,
    proxies: Vec<IpNet>,
    guard: Guard,
}

impl Gate {
    pub(crate) fn new(options: &Options) -> Result<Self, Error> {
        Ok(Self {
            tokens: options.token_file.as_deref().map(Tokens::open).transpose()?,
            agents: options.agent_rate.map(RateLimit::new),
            addresses: options.address_rate.map(RateLimit::new).map(Arc::new),
            proxies: options.trusted_proxies.clone(),
            guard: Guard::new(options),
        })
    }

    /// A gate that refuses every token.
    pub(crate) fn closed(options: &Options) -> Result<Self, Error> {
        Ok(Self { tokens: Some(Tokens::none()), ..Self::new(options)? })
    }

    /// Another site's gate, which counts requests by address together with this one.
    pub(crate) fn beside(&self, options: &Options) -> Result<Self, Error> {
        Ok(Self { addresses: self.addresses.clone(), ..Self::new(options)? })
    }

    /// The refusal, if there is one. The limit by address comes first, so that it slows guessing.
    pub(crate) fn refusal(
        &self,
        headers: &HeaderMap,
        peer: IpAddr,
        audience: Option<&str>,
        visit: &mut Visit,
    ) -> Option<Reply> {
        if let Some(limit) = &self.addresses
            && let Err(wait) = limit.take(network(self.client(headers, peer)), Instant::now())
        {
            return Some(refusal::too_fast(headers, "address", limit, wait));
        }
        if let Some(tokens) = &self.tokens {
            let Some(holder) = tokens.holder(headers) else {
                return Some(refusal::unauthorized(headers, audience));
            };
            visit.note_token(holder.name.as_deref());
        }
        None
    }

    /// The limit on the API and MCP. It comes after [`Self::refusal`], so that a stranger cannot use
    /// up an agent's requests.
    pub(crate) fn refusal_of_agent(&self, headers: &HeaderMap) -> Option<Reply> {
        let limit = self.agents.as_ref()?;
        let agent = headers.get(AGENT_ID).filter(|agent| !agent.is_empty())?;
        let wait = limit.take(agent.as_bytes(), Instant::now()).err()?;
        Some(refusal::too_fast(headers, "agent", limit, wait))
    }

    /// Refuses a request that a strange web page sent.
    pub(crate) fn check_origin(&self, request: &Parts) -> Attempt<()> {
        self.guard.check_origin(request)
    }

    /// Refuses a request to a strange name that points at this machine.
    pub(crate) fn check_host(&self, request: &Parts, peer: IpAddr) -> Attempt<()> {
        // A trusted proxy has checked the host already.
        if self.is_proxy(peer) { Ok(()) } else { self.guard.check_host(request) }
    }

    fn is_proxy(&self, address: IpAddr) -> bool {
        self.proxies.iter().any(|proxies| proxies.contains(&address))
    }

    /// The last address on the way here that is no trusted proxy. The client wrote the earlier ones.
    fn client(&self, headers: &HeaderMap, peer: IpAddr) -> IpAddr {
        let mut hops = negotiate::list(headers, FORWARDED_FOR).rev().map_while(|hop| {
            hop.parse().or_else(|_| hop.parse().map(|it: std::net::SocketAddr| it.ip())).ok()
        });
        let mut client = peer;
        while self.is_proxy(client)
            && let Some(hop) = hops.next()
        {
            client = IpAddr::to_canonical(&hop);
        }
        client
    }
}

/// One IPv6 subscriber has a whole /64.
fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => IpAddr::V6((address.to_bits() >> 64 << 64).into()),
    }
}

//! `skillsite serve`.

use std::{
    ffi::c_long,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    num::NonZeroU32,
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use skillsite_model::text::count;
use skillsite_serve::{Error, Event, IpNet, LogTarget, ModelLoader, Mount, Options, Server, Uri};

use super::model::ModelArgs;
use crate::{
    console,
    failure::{Failure, Outcome},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The built site
    #[arg(default_value = "dist")]
    dist: PathBuf,
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", value_parser = listen_address)]
    #[arg(default_value_t = Options::default().listen)]
    listen: SocketAddr,
    /// Require one of the bearer tokens in this file, one a line
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Serve DIST under /NAME/ to the holders of these tokens; repeat it for each audience
    #[arg(long, num_args = 3, value_names = ["NAME", "DIST", "TOKEN_FILE"])]
    #[arg(conflicts_with_all = ["dist", "token_file"])]
    audience: Vec<PathBuf>,
    /// The same for an audience that needs no token
    #[arg(long, num_args = 2, value_names = ["NAME", "DIST"])]
    #[arg(conflicts_with_all = ["dist", "token_file"])]
    open_audience: Vec<PathBuf>,
    /// Requests a minute for each X-Agent-Id on /api and /mcp; 0 for no limit
    #[arg(long, value_name = "N")]
    #[arg(default_value_t = Options::default().agent_rate.map_or(0, NonZeroU32::get))]
    agent_rate: u32,
    /// Requests a minute for each client address; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 0)]
    address_rate: u32,
    /// Believe the X-Forwarded-For and Host of this proxy, an address or a CIDR block
    #[arg(long, value_name = "ADDRESS", value_delimiter = ',', value_parser = network)]
    trusted_proxy: Vec<IpNet>,
    /// Answer MCP under this host name
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = host)]
    allow_host: Vec<String>,
    /// Let web pages of this origin use MCP, such as `https://app.example.com`
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<String>,
    /// Append one JSON line a request to this file, or `-` for stdout
    #[arg(long, value_name = "FILE")]
    access_log: Option<PathBuf>,
    /// How long a client may stall in a request or an answer
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    #[arg(default_value_t = Options::default().timeout.as_secs())]
    timeout: u64,
    #[command(flatten)]
    model: ModelArgs,
    /// Where a model and its vectors are kept [default: skillsite in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "SKILLSITE_CACHE_DIR")]
    cache_dir: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    give_memory_back_early();
    let mounts = mounts(&args);
    let model =
        args.model.wanted(args.cache_dir.or_else(skillsite_client::default_cache_folder))?;
    let options = Options {
        listen: args.listen,
        token_file: args.token_file,
        agent_rate: NonZeroU32::new(args.agent_rate),
        address_rate: NonZeroU32::new(args.address_rate),
        trusted_proxies: args.trusted_proxy,
        allowed_hosts: args.allow_host,
        allowed_origins: args.allow_origin,
        access_log: args.access_log.map(log_target),
        timeout: Duration::from_secs(args.timeout),
        model: model.map(|model| Arc::new(move || model.load_or_warn()) as ModelLoader),
        ..Options::default()
    };
    let server = if mounts.is_empty() {
        Server::bind(&args.dist, &options, |event| report("", event))
    } else {
        Server::bind_audiences(&mounts, &options, |event| report("", event))
    };
    let server = server.map_err(explain)?;
    for (position, service) in server.services().iter().enumerate() {
        let skills = count(service.skill_count(), "skill");
        let (place, token_file) = match mounts.get(position) {
            Some(Mount { name, dist, token_file }) => {
                (format!("{} under /{name}/", dist.display()), token_file)
            }
            None => (args.dist.display().to_string(), &options.token_file),
        };
        let readers = match (token_file, options.listen.ip().is_loopback()) {
            (Some(_), _) => "holders of a token",
            (None, true) => "this machine",
            (None, false) => "anyone who can reach this address",
        };
        console::note(format!("Serving {skills} from {place} to {readers}"));
    }
    print_url(server.address(), options.access_log.as_ref())?;
    server.run();
    Ok(())
}

pub(crate) fn log_target(path: PathBuf) -> LogTarget {
    if path.as_os_str() == "-" { LogTarget::Stdout } else { LogTarget::File(path) }
}

pub(crate) fn print_url(address: SocketAddr, log: Option<&LogTarget>) -> Outcome {
    let url = format!("http://{address}/");
    match log {
        // Whatever reads the log expects JSON on every line.
        Some(LogTarget::Stdout) => console::note(url),
        _ => console::data(url)?,
    }
    Ok(())
}

fn mounts(args: &Args) -> Vec<Mount> {
    let mut mounts = Vec::new();
    for values in args.audience.chunks(3).chain(args.open_audience.chunks(2)) {
        mounts.push(Mount {
            name: values[0].to_string_lossy().into_owned(),
            dist: values[1].clone(),
            token_file: values.get(2).cloned(),
        });
    }
    mounts
}

/// The allocator keeps freed memory for reuse, which for a large site is tens of MB. It may keep
/// only blocks as small as a compressor's tables, and those only while they are in demand.
fn give_memory_back_early() {
    const KEPT_BELOW_KIB: c_long = 2048;
    const KEPT_FOR_MS: c_long = 10;
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, KEPT_BELOW_KIB);
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, KEPT_FOR_MS);
}

/// `prefix` names the audience, where there are several.
fn report(prefix: &str, event: Event) {
    let note = |text: String| console::note(format!("{prefix}{text}"));
    let warn = |text: String| console::warning(format!("{prefix}{text}"));
    match event {
        Event::Of(name, event) => report(&format!("{name}: "), *event),
        Event::Reloaded(skills) => {
            // The site before has left many small blocks, which nothing will need.
            mimalloc::collect(true);
            note(format!("Reloaded {}", count(skills, "skill")));
        }
        Event::Embedded(skills) => {
            note(format!("Searching {} by meaning", count(skills, "skill")));
        }
        Event::EmbeddingFailed => {
            warn("words.json cannot be read; the model is unused until dist is rebuilt".to_owned());
        }
        Event::TokensReloaded(tokens) => note(format!("Read {}", count(tokens, "token"))),
        Event::ReloadFailed(error) => warn(format!("{error}; the last good site stays")),
        Event::TokensFailed(error) => {
            warn(format!("{error}; only tokens that can be read are admitted"))
        }
        Event::LogFailed(error) => warn(format!("{error}; log records are being lost")),
    }
}

/// Why a server did not start, and what to do about it.
pub(crate) fn explain(error: Error) -> Failure {
    let hint = match error {
        Error::NotBuilt(_) | Error::Damaged { .. } | Error::Several(_) => "run `skillsite build`",
        Error::Listen { .. } => "choose another address with --listen; port 0 picks a free one",
        _ => return error.into(),
    };
    Failure::new(error).hint(hint)
}

/// `HOST:PORT`, or a bare port on loopback.
pub(crate) fn listen_address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok(SocketAddr::new(Options::default().listen.ip(), port));
    }
    let found = text.to_socket_addrs().into_iter().flatten().min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| "expected HOST:PORT, such as 127.0.0.1:8080 or 0.0.0.0:8080".to_owned())
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    (text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)))
        .map_err(|_| "expected an address or a block, such as 10.0.0.7 or 10.0.0.0/8")
}

pub(crate) fn host(text: &str) -> Result<String, &'static str> {
    let host = text.parse().ok().and_then(|uri: Uri| uri.host().map(str::to_owned));
    host.filter(|host| !host.contains('*')).ok_or("expected a name, such as skills.example.com")
}

/// The origin as a browser sends it: no path, and no port where that is the scheme's own.
fn origin(text: &str) -> Result<String, &'static str> {
    let uri = text.parse::<Uri>().ok().filter(|_| !text.contains('*'));
    let parts = uri.as_ref().and_then(|uri| Some((uri.scheme_str()?, uri.host()?, uri.port_u16())));
    match parts.ok_or("expected an origin, such as `https://app.example.com`")? {
        (scheme @ "https", host, Some(443))
        | (scheme @ "http", host, Some(80))
        | (scheme, host, None) => Ok(format!("{scheme}://{host}")),
        (scheme, host, Some(port)) => Ok(format!("{scheme}://{host}:{port}")),
    }
}

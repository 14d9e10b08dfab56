//! A read-only HTTP and MCP server for a built skill site.
//!
//! It knows only dist. It never writes there and never runs a skill, and a document that it sends
//! is the very bytes of a file in dist, so it agrees with any static host of the same folder.
//!
//! ```no_run
//! use skillsite_serve::{Options, Server};
//!
//! let server = Server::bind("dist".as_ref(), &Options::default(), |event| eprintln!("{event:?}"))?;
//! println!("http://{}", server.address());
//! server.run();
//! # Ok::<(), skillsite_serve::Error>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `net`, `descriptors` | Sockets, timeouts and hyper |
//! | `hosting` | Which audience's site a request is for |
//! | `service` | One request: `access`, then `routes` or `mcp`, then `metrics` and `log` |
//! | `http` | Validators, codings, caching and parameters |
//! | `parts` | What another server can reuse |
//! | `preview` | Pages that reload themselves and show findings, for an author |
//! | `snapshot` | The site as a `Registry`, for one attempt at one request |
//! | `attempt`, `scheduler` | Which thread an attempt runs on |
//! | `library`, `watch` | Which site is being served, and reloading |
//! | `site` | One dist on one day, with its documents in memory |
//! | `store` | The other files, verified and cached |

mod access;
mod attempt;
mod descriptors;
mod embedding;
mod error;
mod hosting;
mod http;
mod library;
mod log;
mod mcp;
mod metrics;
mod net;
mod options;
pub mod parts;
mod preview;
mod routes;
mod scheduler;
mod server;
mod service;
mod site;
mod snapshot;
mod store;
mod visit;
mod watch;

pub use access::{TokenHolder, Tokens};
pub use error::Error;
pub use hosting::Mount;
pub use http::{Body, RequestBody};
pub use hyper::Uri;
pub use ipnet::IpNet;
pub use net::TargetFixer;
use options::EventHandler;
pub use options::{Event, LogTarget, ModelLoader, Options};
pub use preview::{PreviewReport, PreviewWarning};
pub use server::{Server, Stopper};
pub use service::Service;
pub use site::{FileMaker, PreviewExtras, UnreleasedMark};

//! Calls the skills of a site for a team's agents, so that the agents never hold the APIs' keys.
//!
//! How a skill is called is the engine's affair (`skillsite_run::call`). This crate decides who may
//! call it, when and how often, and keeps the record. All that it remembers belongs to one skill
//! and is reached under `/skills/{id}/`, so several gateways can share the skills out by that id.
//!
//! | Module | Job |
//! |---|---|
//! | `server`, `gateway` | A socket, and the function from request to response behind it |
//! | `routes`, `answer` | One request |
//! | `settings`, `access` | The operator's files, and who is asking |
//! | `catalog` | The site's skills, prepared once and kept current |
//! | `approvals`, `quota`, `queue` | Whether a call may go ahead |
//! | `trial`, `window` | Which version it gets, and how long it may take |
//! | `audit` | The log |

mod access;
mod answer;
mod approvals;
mod audit;
mod catalog;
mod error;
mod gateway;
mod options;
mod queue;
mod quota;
mod routes;
mod server;
mod settings;
mod state;
mod sync;
mod trial;
mod window;

pub use error::Error;
pub use gateway::Gateway;
pub use options::{Clock, Event, Options};
pub use server::Server;

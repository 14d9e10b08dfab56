//! From a `GET` to its answer: a plain function of the request and the loaded site.

mod catalogue;
mod files;
mod get;
mod listing;
mod skills;

use std::borrow::Cow;

use hyper::http::request::Parts;
use percent_encoding::percent_decode_str;
use skillsite_log::Route;
use skillsite_model::layout::{self, FOLDER_PAGE};

use self::get::Get;
use crate::{
    attempt::Attempt,
    http::{Audience, Exchange, Reply},
    snapshot::Snapshot,
    visit::Visit,
};

/// What a path asks for. Those that the server answers itself come before any file.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    Root,
    Index,
    Search,
    Mcp,
    Health,
    Metrics,
    /// What follows `api/skills/` or `skills/`.
    Skill(&'a str),
    File(&'a str),
}

/// The path of a request, decoded and without its first `/`.
pub(crate) fn path_of(request: &Parts) -> Cow<'_, str> {
    let path = request.uri.path();
    let path = path.strip_prefix('/').unwrap_or(path);
    if path.contains('%') { percent_decode_str(path).decode_utf8_lossy() } else { path.into() }
}

impl<'a> Target<'a> {
    pub(crate) fn of(path: &'a str) -> Self {
        match path.strip_suffix('/').unwrap_or(path) {
            "" | "api" => Self::Root,
            "api/skills" | layout::SKILLS => Self::Index,
            "api/search" => Self::Search,
            "mcp" => Self::Mcp,
            "healthz" => Self::Health,
            "metrics" => Self::Metrics,
            _ => layout::within(layout::SKILLS, path.strip_prefix("api/").unwrap_or(path))
                .map_or(Self::File(path), Self::Skill),
        }
    }

    /// The kind of request, as far as the path alone tells.
    pub(crate) fn route(self) -> Route {
        match self {
            Self::Root => Route::Root,
            Self::Index => Route::Index,
            Self::Search => Route::Search,
            Self::Mcp => Route::Mcp,
            Self::Health => Route::Health,
            Self::Metrics => Route::Metrics,
            Self::Skill(_) => Route::Skill,
            Self::File(_) => Route::Other,
        }
    }
}

pub(crate) fn answer(
    snapshot: Snapshot,
    visit: &mut Visit,
    request: &Parts,
    target: Target,
    audience: Audience,
) -> Attempt<Reply> {
    let exchange = Exchange { headers: &request.headers, audience, thread: snapshot.thread };
    let mut get = Get { request, exchange, snapshot, visit };
    match target {
        Target::Index => get.index(),
        Target::Search => get.search(),
        Target::Skill(rest) => get.skill(rest),
        Target::File(path) if is_in_catalogue(path) => get.catalogue(path),
        Target::File(path) => get.file(path),
        Target::Root | Target::Mcp | Target::Health | Target::Metrics => get.root(),
    }
}

/// Whether the path lies in the catalogue.
fn is_in_catalogue(path: &str) -> bool {
    path == FOLDER_PAGE || path.split('/').next() == Some(layout::BROWSE)
}

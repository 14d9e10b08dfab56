//! What a preview adds to a site: pages that reload after a rebuild, and show its findings.
//!
//! A page asks for the state, and is kept waiting for as long as that is the one it has seen.

mod page;
mod report;

use std::time::Duration;

use hyper::{StatusCode, http::request::Parts};
pub(crate) use page::dress;
pub use report::{PreviewReport, PreviewWarning};
use serde_json::json;
use skillsite_model::{Sha256, to_json};
use tokio::sync::watch;

use crate::{
    http::{JSON, Reply},
    library::Library,
};

/// No path of dist starts so.
pub(crate) const FOLDER: &str = "_preview/";
/// Well within the time that a connection may stall, and that `live.js` waits for an answer.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Preview {
    report: watch::Sender<PreviewReport>,
}

impl Preview {
    /// Sets the report, and has the waiting pages look at the site again.
    pub(crate) fn announce(&self, report: PreviewReport) {
        self.report.send_replace(report);
    }

    /// The answer for a path in [`FOLDER`]: an asset, `state`, or `state/ID` for a skill's pages.
    pub(crate) async fn answer(&self, request: &Parts, library: &Library) -> Reply {
        let name = request.uri.path().split_once(FOLDER).map_or("", |(_, name)| name);
        let (media_type, body) = match name {
            "live.js" => ("text/javascript; charset=utf-8", include_str!("live.js").into()),
            "live.css" => ("text/css; charset=utf-8", include_str!("live.css").into()),
            _ => {
                let skill = name.strip_prefix("state/");
                (JSON, self.next_state(skill, request.uri.query(), library).await)
            }
        };
        Reply::uncached(StatusCode::OK, media_type, body)
    }

    async fn next_state(
        &self,
        skill: Option<&str>,
        seen: Option<&str>,
        library: &Library,
    ) -> Vec<u8> {
        let mut announcements = self.report.subscribe();
        if seen == self.state(skill, library)["seen"].as_str() {
            let _ = tokio::time::timeout(LONGEST_WAIT, announcements.changed()).await;
        }
        to_json(&self.state(skill, library))
    }

    fn state(&self, skill: Option<&str>, library: &Library) -> serde_json::Value {
        let report = self.report.borrow();
        let mut state = json!({
            "site": library.revision(),
            "headline": report.headline,
            "errors": report.errors,
            "warnings": report.warnings_for(skill),
        });
        state["seen"] = Sha256::of(&to_json(&state)).etag().into();
        state
    }
}

//! How to talk to sites.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use skillsite_model::{Date, SkillId, Version};
use url::Url;

use super::{Address, Credentials, Ranking};
use crate::{Result, trust};

/// Gives the version of a site's skill that the user has locked, if any.
pub type LockedVersions = Arc<dyn Fn(&Address, &SkillId) -> Result<Option<Version>> + Send + Sync>;

/// How to talk to sites. The default has no cache, no secrets and no agent id.
#[derive(Clone)]
pub struct Options {
    /// The folder that keeps answers, such as [`super::default_cache_folder`].
    pub cache: Option<PathBuf>,
    /// How long a cached answer is used without asking the site.
    pub max_age: Duration,
    /// How long a site may stay silent.
    pub timeout: Duration,
    /// The secrets, each tied to where it may go.
    pub credentials: Credentials,
    /// The `X-Agent-Id` header.
    pub agent_id: Option<String>,
    /// Whether other sites are asked for the same skills, so that this one may well lack them.
    pub is_one_of_several: bool,
    /// The day by which sunsets are judged.
    pub today: Date,
    /// The keys that sites are held to.
    pub trust: trust::Settings,
    /// Which version a request without a range means. By default none is locked.
    pub locked_versions: LockedVersions,
    /// Hears how many files of a download have come, and of how many. It is called on any thread.
    pub on_download: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
    /// The model, if any, and the ranker. Sites that are opened one after another can share them.
    pub ranking: Arc<Ranking>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cache: None,
            max_age: Duration::from_mins(10),
            timeout: Duration::from_secs(15),
            credentials: Credentials::default(),
            agent_id: None,
            is_one_of_several: false,
            today: Date::at(SystemTime::now()),
            trust: trust::Settings::default(),
            locked_versions: Arc::new(|_, _| Ok(None)),
            on_download: None,
            ranking: Arc::default(),
        }
    }
}

impl Options {
    /// The headers that say who is asking, for a request to `url` on behalf of that site.
    pub fn headers_for(&self, site: &Url, url: &Url) -> Vec<(&'static str, String)> {
        let mut headers = Vec::new();
        if let Some(secret) = self.credentials.secret_for(site, url) {
            headers.push(("authorization", secret.authorization()));
        }
        if let Some(id) = &self.agent_id {
            headers.push(("x-agent-id", id.clone()));
        }
        headers
    }
}

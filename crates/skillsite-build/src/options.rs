//! What shapes dist besides the skills.

use std::sync::Arc;

use serde::Deserialize;
use skillsite_model::Date;
use skillsite_sign::Signer;

use crate::{BaseUrl, MarketplaceName};

/// The settings of a build.
#[derive(Debug, Clone)]
pub struct Options {
    /// The day for which statuses are worked out.
    pub date: Date,
    /// Where the site will be published, for the clients that need absolute links.
    pub base_url: Option<BaseUrl>,
    /// The name of Claude Code's marketplace, in place of one made from the base URL.
    pub marketplace_name: Option<MarketplaceName>,
    /// The site's name.
    pub title: String,
    /// One line on what the site is for.
    pub description: String,
    /// Which optional outputs are written.
    pub outputs: Outputs,
    /// Whether this is a preview, which only a browser and the API read. Its build leaves some
    /// files to [`preview_file`](crate::preview_file).
    pub is_preview: bool,
    /// The audience to which the catalog was narrowed, if any.
    pub audience: Option<String>,
    /// Signs the version lists and the listings that the client reads.
    pub signer: Option<Arc<Signer>>,
}

/// The outputs that can be turned off. All are on by default.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outputs {
    /// `llms.txt` and `llms-full.txt`.
    pub llms: bool,
    /// The catalogue for people: `index.html` and `browse/`.
    pub browse: bool,
    /// In the catalogue, the pages of bundled Markdown, of other versions and of diffs.
    pub extra_pages: bool,
    /// In the catalogue, the Atom feed.
    pub feed: bool,
    /// Discovery 0.2.0, for `npx skills`: its index, the pinned indexes and the zips.
    pub discovery: bool,
    /// Discovery 0.1.0, for OpenCode and Hermes: `.well-known/skills/`.
    pub legacy_discovery: bool,
    /// `marketplace.json`, for Claude Code. Written only when there is a base URL.
    pub marketplace: bool,
    /// `openapi.json` and `schema/`.
    pub schemas: bool,
    /// `_headers`, `.nojekyll`, `404.html`, and spare copies of the files that hosts leave out.
    pub host_files: bool,
}

impl Outputs {
    /// What a preview has of these: always the catalogue, and nothing for installers or hosts.
    #[must_use]
    pub fn for_preview(self) -> Self {
        Self {
            browse: true,
            discovery: false,
            legacy_discovery: false,
            marketplace: false,
            host_files: false,
            ..self
        }
    }
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            llms: true,
            browse: true,
            extra_pages: true,
            feed: true,
            discovery: true,
            legacy_discovery: true,
            marketplace: true,
            schemas: true,
            host_files: true,
        }
    }
}

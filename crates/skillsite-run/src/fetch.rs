//! Brings a skill's files from its site to where the sandbox can run them.

use std::io;

use skillsite_client::Site;
use skillsite_model::Document;

use crate::sandbox::SkillFolder;

/// A private copy of the version's files, each verified against the document.
pub fn fetch_skill(site: &Site, skill: &Document) -> skillsite_client::Result<SkillFolder> {
    let folder = SkillFolder::new().map_err(io::Error::other)?;
    site.fetch_files(&[skill], |_, file, bytes| {
        Ok(folder.add(file, bytes).map_err(io::Error::other)?)
    })?;
    Ok(folder)
}

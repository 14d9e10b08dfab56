//! Sites that have a name, in a project's `skillsite.toml` or in the user's `sites.toml`.
//!
//! Neither file holds a secret or says where one goes: only the user's [`Keyring`] does.

mod keyring;
mod netrc;
mod toml_file;

use std::{
    collections::BTreeMap,
    fmt, io,
    path::{Component, Path, PathBuf},
    str::FromStr,
};

use etcetera::BaseStrategy;
use serde::Deserialize;
use serde_with::DeserializeFromStr;
use skillsite_fs::Readers;
use skillsite_model::SkillId;
use toml_edit::{Item, Table, value};

use crate::{Address, Result, install::LOCK_FILE, trust::PublicKey};
pub use keyring::{Keyring, Login, TokenSource, first_token};
pub use netrc::add_netrc;
pub use toml_file::parse_toml;

const PROJECT_FILE: &str = "skillsite.toml";
const USER_FILE: &str = "sites.toml";

/// The name of a site. It is spelled like a skill's id, so it is never a URL or a path with a `/`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, DeserializeFromStr)]
pub struct SiteName(SkillId);

/// Whose site it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Owner {
    /// The project's, and so chosen by whoever wrote the repository.
    Project,
    /// The user's, in every project.
    User,
}

/// One named site.
#[derive(Debug, Clone)]
pub struct NamedSite {
    /// Its name.
    pub name: SiteName,
    /// Where it is. A folder is absolute, or relative to the working folder.
    pub address: Address,
    /// The key that it must be signed with.
    pub key: Option<PublicKey>,
    /// Which file names it.
    pub owner: Owner,
}

/// The sites of the project around the working folder, and those of the user.
pub struct NamedSites {
    /// The project's come first.
    sites: Vec<NamedSite>,
    /// Relative to the working folder, and empty if it is that folder.
    project_folder: PathBuf,
}

/// The part of either file that is about sites.
#[derive(Default, Deserialize)]
struct SitesFile {
    #[serde(default)]
    sites: BTreeMap<SiteName, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    url: Address,
    key: Option<PublicKey>,
}

impl NamedSites {
    /// Reads both files. Either may be missing.
    pub fn load() -> Result<Self> {
        let mut named = Self { sites: Vec::new(), project_folder: project_folder()? };
        for owner in [Owner::Project, Owner::User] {
            let Ok(path) = named.file(owner) else { continue };
            let file: SitesFile = toml_file::read(&path)?;
            for (name, entry) in file.sites {
                let address = match (entry.url, path.parent()) {
                    (Address::Folder(folder), Some(base)) => Address::Folder(base.join(folder)),
                    (address, _) => address,
                };
                named.sites.push(NamedSite { name, address, key: entry.key, owner });
            }
        }
        Ok(named)
    }

    /// Every site in either file, also those of the user that the project's hide.
    pub fn all(&self) -> &[NamedSite] {
        &self.sites
    }

    /// The site that a name means: the project's, or else the user's.
    pub fn get(&self, name: &str) -> Option<&NamedSite> {
        self.sites.iter().find(|site| site.name.as_str() == name)
    }

    /// The sites that a command without SITE reads. One with two names counts once.
    pub fn in_use(&self) -> Vec<&NamedSite> {
        let mut used: Vec<&NamedSite> = Vec::new();
        for site in &self.sites {
            if !used.iter().any(|it| it.name == site.name || it.address.is_same(&site.address)) {
                used.push(site);
            }
        }
        used
    }

    /// The file that holds that owner's sites, whether or not it exists.
    pub fn file(&self, owner: Owner) -> Result<PathBuf> {
        match owner {
            Owner::Project => Ok(self.project_folder.join(PROJECT_FILE)),
            Owner::User => Ok(user_folder()?.join(USER_FILE)),
        }
    }

    /// Writes a site into its file. The rest of the file stays, and so does an earlier key if the
    /// site has none.
    pub fn add(&self, site: &NamedSite) -> Result<()> {
        let address = match (&site.address, site.owner) {
            (Address::Folder(folder), Owner::User) => {
                Address::Folder(fs_err::canonicalize(folder)?)
            }
            (Address::Folder(folder), Owner::Project) if folder.is_relative() => {
                Address::Folder(self.relative_to_project(folder)?)
            }
            (address, _) => address.clone(),
        };
        toml_file::edit(&self.file(site.owner)?, Readers::Anyone, |document| {
            let mut parent = Table::new();
            parent.set_implicit(true);
            let sites = document.entry("sites").or_insert(Item::Table(parent));
            let entry = sites[site.name.as_str()].or_insert(toml_edit::table());
            entry["url"] = value(address.to_string());
            if let Some(key) = site.key {
                entry["key"] = value(key.to_string());
            }
        })
    }

    /// Takes a site out of its file.
    pub fn remove(&self, site: &NamedSite) -> Result<()> {
        toml_file::edit(&self.file(site.owner)?, Readers::Anyone, |document| {
            if let Some(sites) = document.get_mut("sites").and_then(Item::as_table_like_mut) {
                sites.remove(site.name.as_str());
            }
        })
    }

    /// A path from the working folder, as one from the project's folder.
    fn relative_to_project(&self, path: &Path) -> io::Result<PathBuf> {
        let depth = self.project_folder.components().count();
        let here = std::env::current_dir()?;
        let mut relative: PathBuf = here.iter().skip(here.iter().count() - depth).collect();
        for part in path.components() {
            if part == Component::ParentDir && relative.file_name().is_some() {
                relative.pop();
            } else if part != Component::CurDir {
                relative.push(part);
            }
        }
        Ok(if relative == Path::new("") { ".".into() } else { relative })
    }
}

/// The nearest folder with settings, or else with a lock, within the git repository if there is
/// one. With neither, it is the working folder.
fn project_folder() -> io::Result<PathBuf> {
    let mut with_lock = None;
    let mut relative = PathBuf::new();
    for folder in std::env::current_dir()?.ancestors() {
        if folder.join(PROJECT_FILE).is_file() {
            return Ok(relative);
        }
        if with_lock.is_none() && folder.join(LOCK_FILE).is_file() {
            with_lock = Some(relative.clone());
        }
        if folder.join(".git").exists() {
            break;
        }
        relative.push("..");
    }
    Ok(with_lock.unwrap_or_default())
}

/// `skillsite` in the user's folder of settings.
fn user_folder() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(folders.config_dir().join("skillsite"))
}

impl SiteName {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for SiteName {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let rule = "a site's name has lowercase letters, digits and hyphens, such as `team`";
        text.parse().map(Self).map_err(|_| rule)
    }
}

impl fmt::Display for SiteName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

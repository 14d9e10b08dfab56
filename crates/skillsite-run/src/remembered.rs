//! Consent that the user has given for a time, to exact files.
//!
//! It is kept in the user's state folder and never in a project, where someone else could commit
//! it. The file names variables and holds none of their values.

use std::{
    io,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use jiff::{Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use skillsite_client::{Address, trust::default_state_folder};
use skillsite_fs::{FolderLock, Readers};
use skillsite_model::{Document, RelativePath, Sha256, SkillId, Version, to_json};

use crate::call::Consent;

const FORMAT: u32 = 1;
const MAX_LIFETIME: Duration = Duration::from_hours(90 * 24);

/// What a grant is for. It is for nothing that differs from this in any way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// The site's URL, or its folder's absolute path.
    pub site: Address,
    /// The skill.
    pub skill: SkillId,
    /// Its version.
    pub version: Version,
    /// The hash of what the version declares, and of its files' hashes. The document's own digest
    /// would not do, as it is only the site's word.
    pub contents: Sha256,
    /// The script that may be run, or `None` for calls of the endpoint or the command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<RelativePath>,
}

impl Subject {
    /// Calls of this version of a skill, or runs of one of its scripts.
    pub fn new(site: &Address, skill: &Document, script: Option<&RelativePath>) -> Self {
        let site = match site {
            Address::Folder(path) => Address::Folder(path.canonicalize().unwrap_or(path.clone())),
            Address::Url(_) => site.clone(),
        };
        Self {
            site,
            skill: skill.id.clone(),
            version: skill.version.clone(),
            contents: Sha256::of(&to_json(&(&skill.definition, &skill.files))),
            script: script.cloned(),
        }
    }
}

/// One remembered consent.
#[serde_as]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    /// What it is for.
    #[serde(flatten)]
    pub subject: Subject,
    /// What it allows.
    pub allows: Consent,
    /// When it ends.
    #[serde_as(as = "DisplayFromStr")]
    pub expires: Timestamp,
}

/// How long a grant lasts, written like `30m`, `8h` or `7d`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lifetime(pub Duration);

impl FromStr for Lifetime {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected a time with its unit, such as 30m, 8h or 7d, of up to 90d";
        let span: Span = text.parse().or(Err(EXPECTED))?;
        let signed = span.to_duration(SpanRelativeTo::days_are_24_hours()).or(Err(EXPECTED))?;
        match Duration::try_from(signed) {
            Ok(time) if !time.is_zero() && time <= MAX_LIFETIME => Ok(Self(time)),
            _ => Err(EXPECTED),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    grants: Vec<Grant>,
}

/// The user's file of grants.
pub struct GrantFile {
    folder: PathBuf,
}

impl GrantFile {
    /// The current user's, if there is a home to hold one.
    pub fn of_user() -> Option<Self> {
        Some(Self { folder: default_state_folder()? })
    }

    /// The grants that have not expired, oldest first.
    pub fn list(&self) -> io::Result<Vec<Grant>> {
        let json = match fs_err::read(self.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            json => json?,
        };
        let mut grants = parse(&json).map_err(|cause| {
            io::Error::other(format!("{} cannot be read: {cause}", self.path().display()))
        })?;
        let now = Timestamp::now();
        grants.retain(|grant| grant.expires > now);
        Ok(grants)
    }

    /// All that the subject's grants allow together.
    pub fn recall(&self, subject: &Subject) -> io::Result<Consent> {
        let mut consent = Consent::default();
        for grant in self.list()?.iter().filter(|grant| grant.subject == *subject) {
            consent.add(&grant.allows);
        }
        consent.sandbox.read.retain(|path| still_leads_to_itself(path));
        consent.sandbox.write.retain(|path| still_leads_to_itself(path));
        Ok(consent)
    }

    /// Adds a grant, whose paths must be resolved. One that allows the same is replaced.
    pub fn remember(
        &self,
        subject: &Subject,
        allows: &Consent,
        lifetime: Lifetime,
    ) -> io::Result<Grant> {
        let end = Timestamp::now().checked_add(lifetime.0).map_err(io::Error::other)?;
        let expires = Timestamp::from_second(end.as_second()).map_err(io::Error::other)?;
        let grant = Grant { subject: subject.clone(), allows: allows.clone(), expires };

        let _lock = self.lock()?;
        let mut grants = self.list()?;
        grants.retain(|old| (&old.subject, &old.allows) != (subject, allows));
        grants.push(grant.clone());
        self.write(grants)?;
        Ok(grant)
    }

    /// Removes the grants of every version of a skill, on any site, and says how many there were.
    pub fn forget(&self, skill: &SkillId) -> io::Result<usize> {
        let _lock = self.lock()?;
        let (forgotten, kept): (Vec<Grant>, _) =
            self.list()?.into_iter().partition(|grant| grant.subject.skill == *skill);
        self.write(kept)?;
        Ok(forgotten.len())
    }

    /// Removes every grant, even if the file cannot be read.
    pub fn forget_all(&self) -> io::Result<()> {
        let _lock = self.lock()?;
        self.write(Vec::new())
    }

    fn path(&self) -> PathBuf {
        self.folder.join("grants.json")
    }

    fn lock(&self) -> io::Result<FolderLock> {
        fs_err::create_dir_all(&self.folder)?;
        FolderLock::acquire_through(&self.folder.join("grants.lock"))
    }

    fn write(&self, grants: Vec<Grant>) -> io::Result<()> {
        let mut json = serde_json::to_vec_pretty(&Stored { format: FORMAT, grants })?;
        json.push(b'\n');
        skillsite_fs::replace(&self.path(), &json, Readers::Owner)
    }
}

fn parse(json: &[u8]) -> Result<Vec<Grant>, String> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let Header { format } = serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
    if format > FORMAT {
        return Err(format!("it has format {format}, which is newer than this skillsite reads"));
    }
    let stored: Stored = serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
    Ok(stored.grants)
}

/// A link that has since been put at a granted path must not move the grant to where it leads.
fn still_leads_to_itself(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|resolved| resolved == path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lifetime_needs_a_unit_and_has_an_end() {
        for (text, minutes) in [("30m", 30), ("1h 30min", 90), ("2 days", 2880), ("90d", 129_600)] {
            assert_eq!(text.parse(), Ok(Lifetime(Duration::from_mins(minutes))));
        }
        for text in ["", "8", "0s", "-1h", "90d 1s", "1 year", "forever"] {
            assert!(text.parse::<Lifetime>().is_err(), "{text}");
        }
    }
}

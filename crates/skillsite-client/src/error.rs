//! What can go wrong between a site and the disk. Each message names the URL or the file.

use std::{io, path::PathBuf};

use skillsite_model::{Problem, SkillId, Version};

/// The result of anything that reads a site.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure to read a site or to install from it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// The skill is unknown, no version is in the range, or the version is retired.
    #[error("{0}")]
    Problem(Box<Problem>),
    /// Nothing is published at the address: it answers 404, or the folder holds no dist.
    #[error("no skill site is published at {site}")]
    NoSite { site: String },
    #[error("{location} does not exist")]
    Missing { location: String },
    #[error("{location} is a web page, where a skill site has JSON")]
    WebPage { location: String },
    /// The site is down or busy, which the cache can stand in for.
    #[error("cannot fetch {location}: {cause}")]
    Unavailable { location: String, cause: String },
    #[error("{location} answered {status}{detail}")]
    Refused { location: String, status: u16, detail: String, advice: Option<String> },
    #[error("{location} redirects to another origin, {target}")]
    Redirected { location: String, target: String },
    #[error("{location} is larger than the {limit} bytes allowed")]
    TooLarge { location: String, limit: u64 },
    #[error("{location} does not match the digest that the site gives for it")]
    Mismatch { location: String },
    #[error("{location} is not valid: {cause}")]
    Invalid { location: String, cause: String },
    #[error("{location} has format {format}, which is newer than this skillsite reads")]
    NewerFormat { location: String, format: u32 },
    #[error("no single version of {id} will do: {demands}")]
    Conflict { id: SkillId, demands: String },
    #[error("the dependencies around {id} do not settle within {limit} steps")]
    TooDeep { id: SkillId, limit: usize },
    #[error("{id} {version} on {site} does not have the {what} that skillsite.lock records")]
    LockMismatch { id: SkillId, version: Version, site: String, what: &'static str },
    #[error("{} has local edits: {files}", folder.display())]
    Edited { folder: PathBuf, files: String },
    #[error("skillsite.lock has no {what}")]
    NotLocked { what: String },
    #[error("skillsite.lock names {folder}, which is outside this project")]
    OutsideProject { folder: String },
    #[error("{folder} is inside .git, where git would run what is installed")]
    InsideGit { folder: String },
    #[error("{folder} leads to a folder that this install already covers")]
    SameFolder { folder: String },
    /// Its message names the path.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// What to do next, where there is something to say.
    pub fn hint(&self) -> Option<&str> {
        Some(match self {
            Self::Problem(problem) => &problem.hint,
            Self::NoSite { .. } | Self::WebPage { .. } => {
                "a site is the folder or the URL that holds index.json; start a URL with http:// \
                 or https://"
            }
            Self::Refused { advice, .. } => advice.as_deref()?,
            Self::Redirected { .. } => "if you trust that origin, name it as the site",
            Self::Mismatch { .. } => "the site may be in the middle of a deployment; try again",
            Self::NewerFormat { .. } => "upgrade skillsite",
            Self::Conflict { .. } => {
                "a folder holds one version of a skill; change a range, or use another --dir"
            }
            Self::LockMismatch { .. } => "if you trust the change, `install --update` accepts it",
            Self::Edited { .. } => "nothing was changed; move the edits away, or pass --force",
            Self::NotLocked { .. } => "add skills with `skillsite install SITE ID`",
            Self::OutsideProject { .. } => "name that folder with --dir to install there",
            Self::SameFolder { .. } => "name only one of the two with --dir",
            _ => return None,
        })
    }

    /// The error as a problem document, for a program to read.
    pub fn to_problem(&self) -> Problem {
        let (status, code) = match self {
            Self::Problem(problem) => return (**problem).clone(),
            Self::Unavailable { .. } => (503, "site_unavailable"),
            Self::Refused { status, .. } => (*status, "site_refused"),
            _ => (502, "site_error"),
        };
        Problem::new(status, code, self.to_string(), self.hint().unwrap_or("Tell the user."))
    }

    pub(crate) fn invalid(location: impl ToString, cause: impl ToString) -> Self {
        Self::Invalid { location: location.to_string(), cause: cause.to_string() }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Problem(Box::new(problem))
    }
}

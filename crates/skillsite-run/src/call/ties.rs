//! Which origins the user lets see which environment variables.
//!
//! A skill names both a variable and a host, so it could otherwise take any secret anywhere. Ties
//! therefore come only from the user: their own configuration folder, or an argument.

use std::{
    collections::BTreeMap,
    fmt, io,
    path::{Path, PathBuf},
    str::FromStr,
};

use etcetera::BaseStrategy;
use serde::Deserialize;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use skillsite_client::read_text;
use url::{Origin, Url};

/// The user's leave to send one variable's value to one origin, written `VARIABLE=ORIGIN`.
#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct KeyTie {
    variable: String,
    origin: Origin,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an origin, or a list of origins")]
enum Origins {
    One(String),
    Many(Vec<String>),
}

impl KeyTie {
    /// The user's file of ties. It is never in a project, where someone else could commit it.
    pub fn user_file() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("skillsite/keys.toml"))
    }

    /// Reads lines such as `PETS_KEY = "https://api.example.com"`. No file means no ties.
    pub fn read_all(path: &Path) -> io::Result<Vec<Self>> {
        let invalid =
            |cause: &str| io::Error::other(format!("{} is not valid: {cause}", path.display()));
        let text = match read_text(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            text => text?,
        };
        let table: BTreeMap<String, Origins> = toml::from_str(&text).map_err(|error| {
            // The line's number and not its text: someone may have put the key itself there.
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = before.split(|&byte| byte == b'\n').count();
            invalid(&format!("line {line}: {}", error.message()))
        })?;
        let mut ties = Vec::new();
        for (variable, origins) in table {
            let origins = match origins {
                Origins::One(origin) => vec![origin],
                Origins::Many(origins) => origins,
            };
            for origin in origins {
                let tie = Self::new(&variable, &origin);
                ties.push(tie.map_err(|cause| invalid(&cause))?);
            }
        }
        Ok(ties)
    }

    fn new(variable: &str, origin: &str) -> Result<Self, String> {
        // A path would read as a limit, which it could not be.
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && &url[url::Position::BeforePath..] == "/"
                && url.username().is_empty()
        };
        match Url::parse(origin).ok().filter(is_origin) {
            Some(url) => Ok(Self { variable: variable.to_owned(), origin: url.origin() }),
            None => Err(format!("{variable} needs an origin, such as https://api.example.com")),
        }
    }

    pub(super) fn to_origin_of(variable: &str, url: &Url) -> Self {
        Self { variable: variable.to_owned(), origin: url.origin() }
    }

    /// The name of the variable.
    pub fn variable(&self) -> &str {
        &self.variable
    }

    /// The origin that may see it.
    pub fn origin(&self) -> String {
        self.origin.ascii_serialization()
    }

    pub(super) fn allows(&self, variable: &str, url: &Url) -> bool {
        self.variable == variable && self.origin == url.origin()
    }
}

impl fmt::Display for KeyTie {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.variable, self.origin())
    }
}

impl FromStr for KeyTie {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (variable, origin) = text.split_once('=').ok_or("expected VARIABLE=ORIGIN")?;
        Self::new(variable, origin)
    }
}

//! Where a site is.

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use skillsite_model::layout;
use url::Url;

use super::Secret;

/// The URL of a server or a static host, or the path of a dist folder. It holds no secret.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Address {
    /// Its path ends with `/`, so that dist's paths can be joined to it.
    Url(Url),
    /// The path as it was given.
    Folder(PathBuf),
}

impl Address {
    /// The URL, unless this is a folder.
    pub fn url(&self) -> Option<&Url> {
        match self {
            Self::Url(url) => Some(url),
            Self::Folder(_) => None,
        }
    }

    /// Reads an address as it was typed, and takes out of it any `user:password@`.
    pub fn with_secret(text: &str) -> Result<(Self, Option<Secret>), String> {
        let has_login = |url: &Url| !url.username().is_empty() || url.password().is_some();
        let Some(mut url) = Url::parse(text).ok().filter(has_login) else {
            return Ok((text.parse()?, None));
        };
        let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let username = Some(decode(url.username()));
        let secret = Secret { username, token: decode(url.password().unwrap_or_default()) };
        // These fail only for a URL that cannot have a user.
        let _ = (url.set_password(None), url.set_username(""));
        Ok((url.as_str().parse()?, Some(secret)))
    }

    /// Whether the two are one site, however a folder is spelled.
    pub fn is_same(&self, other: &Self) -> bool {
        if let (Self::Folder(ours), Self::Folder(theirs)) = (self, other)
            && let (Ok(ours), Ok(theirs)) = (ours.canonicalize(), theirs.canonicalize())
        {
            return ours == theirs;
        }
        self == other
    }

    fn folder(path: &Path) -> Self {
        let folder = path.parent().filter(|_| path.ends_with(layout::INDEX)).unwrap_or(path);
        Self::Folder(if folder == "" { ".".into() } else { folder.components().collect() })
    }

    /// One of the site's files, as messages name it.
    pub(crate) fn locate(&self, path: &str) -> String {
        match self {
            Self::Url(url) => format!("{url}{}", layout::url_path(path)),
            Self::Folder(folder) => folder.join(path).display().to_string(),
        }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains("://") {
            return Ok(Self::folder(Path::new(text)));
        }
        let mut url = Url::parse(text).map_err(|error| error.to_string())?;
        if let ("file", Ok(path)) = (url.scheme(), url.to_file_path()) {
            // An address is stored as text, which must lead to the same folder.
            let path = path.to_str().ok_or("the path in a file URL must be UTF-8")?;
            return Ok(Self::folder(Path::new(path)));
        }
        if !matches!(url.scheme(), "http" | "https") {
            return Err("a site is an http or https URL, or the path of a folder".to_owned());
        }
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err("a site's URL has no user, password or query".to_owned());
        }
        let folder = url
            .path()
            .strip_suffix(&format!("/{}", skillsite_model::layout::INDEX))
            .unwrap_or(url.path());
        url.set_path(&format!("{}/", folder.trim_end_matches('/')));
        url.set_fragment(None);
        Ok(Self::Url(url))
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Url(url) => url.fmt(f),
            Self::Folder(path) => {
                f.write_str(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_site_has_one_spelling() {
        for (typed, address) in [
            ("https://Example.com", Some("https://example.com/")),
            ("https://example.com/team/skills", Some("https://example.com/team/skills/")),
            ("https://example.com/team/index.json#top", Some("https://example.com/team/")),
            ("build//dist/", Some("build/dist")),
            ("dist/index.json", Some("dist")),
            #[cfg(unix)]
            ("file:///srv/my%20site/", Some("/srv/my site")),
            ("https://me:secret@example.com", None),
            #[cfg(unix)]
            ("file:///srv/caf%E9", None),
            ("ftp://example.com", None),
        ] {
            let read = typed.parse::<Address>().ok().map(String::from);
            assert_eq!(read.as_deref(), address, "{typed}");
        }
    }
}

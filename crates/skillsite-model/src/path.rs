//! Paths that cannot leave the folder they are joined to.

use std::{
    borrow::Borrow,
    fmt,
    path::{Component, Path},
    str::FromStr,
    sync::Arc,
};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::ParseError;

/// A `/`-separated path with no empty, `.` or `..` part, no backslash and no control character.
///
/// Paths in a manifest, a document or a ledger are parsed into this type, so whatever those files
/// say, joining one to a folder stays inside that folder.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct RelativePath(Arc<str>);

impl RelativePath {
    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RelativePath {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let is_name = |part: &[u8]| !matches!(part, b"" | b"." | b"..");
        let has_odd_byte =
            text.bytes().fold(false, |any, b| any | (b == b'\\') | b.is_ascii_control());
        // On Windows a part such as `C:` would restart the path.
        let is_plain =
            |part| matches!(Path::new(part).components().next(), Some(Component::Normal(_)));
        if !has_odd_byte
            && text.as_bytes().split(|&byte| byte == b'/').all(is_name)
            && (cfg!(unix) || text.split('/').all(is_plain))
        {
            Ok(Self(text.into()))
        } else {
            Err(ParseError::new(&text, "a path that stays inside its folder"))
        }
    }
}

impl FromStr for RelativePath {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for RelativePath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Borrow<str> for RelativePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<Path> for RelativePath {
    fn as_ref(&self) -> &Path {
        Path::new(self.as_str())
    }
}

string_schema!(RelativePath, { "type": "string", "description": "A relative path, with `/`" });

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leaves_its_folder() {
        for path in ["", "/etc/passwd", "a/../b", "..", "./a", "a//b", "a/", "a\\b", "a\nb"] {
            assert!(path.parse::<RelativePath>().is_err(), "{path:?}");
        }
        for path in ["a", ".well-known/x", "a..b.md", "参考/a b#c.md"] {
            assert!(path.parse::<RelativePath>().is_ok(), "{path:?}");
        }
    }
}

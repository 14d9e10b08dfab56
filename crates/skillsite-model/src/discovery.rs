//! What other people's installers ask of a listed skill. They drop the rest without a word, so the
//! linter, the build and the server all go by these rules.

use crate::{Document, FileEntry, layout};

/// The most bytes that `npx skills` unpacks from one zip.
pub const MAX_ARCHIVE_BYTES: u64 = 50 << 20;
/// The most files that `npx skills` unpacks from one zip.
pub const MAX_ARCHIVE_FILES: usize = 1000;

/// The version as OpenCode and Claude Code are told it. They fetch a skill again only when this
/// text changes, so it changes with every edit.
pub fn revision(document: &Document) -> String {
    format!("{}+{}", document.version, &document.digest.0.etag()[..12])
}

/// What keeps a path out of discovery 0.1.0, if anything does. Its clients put a path into a URL
/// without escaping it, and one refuses a whole index for a single `..`.
pub fn legacy_obstacle(file: &FileEntry) -> Option<&'static str> {
    let path = file.path.as_str();
    let top = path.split('/').next().unwrap_or(path);
    let obstacles = [
        (path.contains(".."), "`..`"),
        (path.contains('#'), "`#`"),
        (path.contains('?'), "`?`"),
        (path.contains('%'), "`%`"),
        (top.contains(':'), "`:`"),
        (path.starts_with(' ') || path.ends_with(' '), "a space at one end"),
    ];
    obstacles.into_iter().find_map(|(is_there, name)| is_there.then_some(name))
}

/// Whether a bundled file stands where its version's own discovery index would, on any file system.
pub fn displaces_pinned_index(file: &FileEntry) -> bool {
    let mut parts = file.path.as_str().split('/').zip(layout::DISCOVERY_INDEX.split('/'));
    parts.all(|(theirs, ours)| theirs.eq_ignore_ascii_case(ours))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sha256;

    fn file(path: &str) -> FileEntry {
        let (path, sha256) = (path.parse().unwrap(), Sha256::of(b""));
        FileEntry { path, size: 0, sha256, executable: false }
    }

    #[test]
    fn a_legacy_path_means_the_same_file_as_a_url() {
        for path in ["a b/c+d.md", "参考/图.png", ".env.example", "logs/12:00.txt"] {
            assert_eq!(legacy_obstacle(&file(path)), None, "{path}");
        }
        for path in ["a..b.md", "c#.md", "why?.md", "a%20b.md", "https:example.com", "a.md "] {
            assert!(legacy_obstacle(&file(path)).is_some(), "{path}");
        }
    }

    #[test]
    fn the_pinned_index_is_displaced_by_a_file_on_its_way_or_under_it() {
        for (path, displaces) in [
            (".well-known", true),
            (".Well-Known/agent-skills/index.json", true),
            (".well-known/agent-skills/index.json/a", true),
            (".well-known/agent-skills/other.json", false),
            (".well-known/security.txt", false),
        ] {
            assert_eq!(displaces_pinned_index(&file(path)), displaces, "{path}");
        }
    }
}

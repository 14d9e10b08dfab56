//! Names that are never published unless the author keeps them by exact path.

const VERSION_CONTROL: &[&str] = &[".git", ".hg", ".svn", ".jj", super::LEDGER_FOLDER];

const GENERATED: &[&str] = &[
    "node_modules",
    "target",
    "__pycache__",
    ".venv",
    ".tox",
    ".cache",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".ipynb_checkpoints",
    ".terraform",
    "__macosx",
    ".ds_store",
    "thumbs.db",
    "desktop.ini",
    ".history",
    ".idea",
    ".vscode",
    ".vs",
    ".fleet",
    ".zed",
    ".obsidian",
    ".trash",
    "nohup.out",
];
const GENERATED_ENDINGS: &[&str] = &[
    ".pyc",
    ".swp",
    ".swo",
    "~",
    ".bak",
    ".backup",
    ".old",
    ".orig",
    ".rej",
    ".save",
    ".tmp",
    ".kate-swp",
    ".sublime-workspace",
    "___jb_tmp___",
    "___jb_old___",
    ":zone.identifier",
    crate::disk::NEW_FILE_ENDING,
];
const GENERATED_BEGINNINGS: &[&str] = &["._", ".#", "~$", ".~lock."];

/// What Dropbox, Nextcloud and Syncthing put in the name of the loser of a conflict.
const CONFLICT_MARKS: &[&str] = &["conflicted copy", ".sync-conflict-"];

/// What people and file managers add to a name, before any number and the extension.
const COPY_MARKS: &[&str] = &[" - copy", " copy", " (copy", ".bak", ".backup", ".old", ".orig"];

/// The same for `git mergetool`.
const MERGE_MARKS: &[&str] = &["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"];

/// One person's notes for an agent, and their conversations with it.
const PERSONAL: &[&str] = &[
    "claude.local.md",
    "agents.local.md",
    ".aider.chat.history.md",
    ".aider.input.history",
    ".specstory",
];

const SECRET: &[&str] = &[
    ".ssh",
    ".aws",
    ".azure",
    ".gnupg",
    ".kube",
    ".docker",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".git-credentials",
    ".dev.vars",
    ".bash_history",
    ".zsh_history",
    "settings.local.json",
    "credentials.json",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
];
const SECRET_ENDINGS: &[&str] = &[
    ".env",
    ".pem",
    ".key",
    ".p8",
    ".p12",
    ".pfx",
    ".ppk",
    ".jks",
    ".keystore",
    ".kdbx",
    ".tfstate",
    ".tfstate.backup",
];

/// The usual names of a `.env` without its values. Like any file, they are scanned for credentials.
const ENV_TEMPLATES: &[&str] = &[".env.example", ".env.sample", ".env.template"];

/// Why a file or folder with this name is left out, if it is.
pub(super) fn reason(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let name = name.as_str();
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if VERSION_CONTROL.contains(&name) {
        Some("it holds version history")
    } else if SECRET.contains(&name)
        || ends_with_any(SECRET_ENDINGS)
        || (name.starts_with(".env") && !ENV_TEMPLATES.contains(&name))
    {
        Some("a file with such a name usually holds secrets")
    } else if PERSONAL.contains(&name) {
        Some("it holds one person's notes or history")
    } else if is_generated(name) {
        Some("it is a cache, a backup or a build product")
    } else {
        None
    }
}

/// Whether the name is that of a cache, a backup or a build product.
pub(crate) fn is_generated(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    GENERATED.contains(&name.as_str())
        || CONFLICT_MARKS.iter().any(|mark| name.contains(mark))
        || GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || GENERATED_BEGINNINGS.iter().any(|beginning| name.starts_with(beginning))
        || is_editor_copy(&name)
}

/// Whether a tool fills what has this name. A Python environment may be called anything, but its
/// packages are in `site-packages`.
pub(super) fn belongs_to_a_tool(name: &str) -> bool {
    VERSION_CONTROL.contains(&name) || GENERATED.contains(&name) || name == "site-packages"
}

/// Like [`reason`], beside the settings, where the manual keeps the token file and the logs.
pub(super) fn reason_in_project(name: &str) -> Option<&'static str> {
    if name == "tokens" || name.starts_with("access.jsonl") || name.starts_with("calls.jsonl") {
        Some("it is the project's token file, or one of its logs")
    } else {
        reason(name)
    }
}

/// Emacs's `#NAME#`, Vim's `.NAME.swn`, and numbered copies such as `NAME.save.1` and `NAME.bak2`.
fn is_editor_copy(name: &str) -> bool {
    let is_autosave = name.starts_with('#') && name.ends_with('#');
    let is_swap = name.starts_with('.')
        && name
            .rsplit_once(".sw")
            .is_some_and(|(_, last)| matches!(last.as_bytes(), [b'a'..=b'p']));
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_".contains(c));
    let is_numbered =
        [".bak", ".backup", ".orig", ".save"].iter().any(|it| unnumbered.ends_with(it));
    is_autosave || is_swap || is_numbered
}

/// The name that this one would be a copy of. Many a file is called `ad copy.md` in its own right,
/// so it counts as a copy only beside the original.
pub(super) fn original_of(name: &str) -> Option<String> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit() || " ()-_.".contains(c));
    let lowercase = unnumbered.to_ascii_lowercase();
    let without_digits = stem.trim_end_matches(|c: char| c.is_ascii_digit());

    let original = if let Some(mark) = COPY_MARKS.iter().find(|mark| lowercase.ends_with(*mark)) {
        &stem[..unnumbered.len() - mark.len()]
    } else if lowercase == "skill" && stem[unnumbered.len()..].starts_with(' ') {
        // Only for the main file is a number enough: `figure (2).png` may be another figure.
        unnumbered
    } else {
        MERGE_MARKS.iter().find_map(|mark| without_digits.strip_suffix(mark))?
    };
    Some([original, extension].concat())
}

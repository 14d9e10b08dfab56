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
];
const GENERATED_ENDINGS: &[&str] = &[".pyc", ".swp", ".swo", "~", crate::disk::NEW_FILE_ENDING];
const GENERATED_BEGINNINGS: &[&str] = &["._", ".#", "~$"];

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

/// Why a file or folder with this name is left out, if it is.
pub(super) fn reason(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let name = name.as_str();
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if VERSION_CONTROL.contains(&name) {
        Some("it holds version history")
    } else if SECRET.contains(&name)
        || ends_with_any(SECRET_ENDINGS)
        || (name.starts_with(".env") && name != ".env.example")
    {
        Some("a file with such a name usually holds secrets")
    } else if GENERATED.contains(&name)
        || ends_with_any(GENERATED_ENDINGS)
        || GENERATED_BEGINNINGS.iter().any(|beginning| name.starts_with(beginning))
    {
        Some("it is a cache, a backup or a build product")
    } else {
        None
    }
}

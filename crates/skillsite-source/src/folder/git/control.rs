//! Git's own files that decide how the source is read.

use std::{
    env, io,
    path::{Path, PathBuf},
};

use super::{command::ask, top_of};

/// Those of the repository around `root` and those of the user, whether they exist or not.
pub(in crate::folder) fn files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let Some(top) = top_of(root) else { return Ok(Vec::new()) };
    let mut args = vec!["rev-parse"];
    for name in ["index", "config", "info/exclude", "info/attributes"] {
        args.extend(["--git-path", name]);
    }
    let mut files: Vec<PathBuf> = ask(root, &args)?.lines().map(|line| root.join(line)).collect();

    for key in ["core.excludesFile", "core.attributesFile"] {
        files.extend(ask(root, &["config", "--path", key])?.lines().map(|line| top.join(line)));
    }
    let home = env::home_dir();
    let config_home = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    let config_home = config_home.map(PathBuf::from).or(home.as_ref().map(|it| it.join(".config")));
    if let Some(folder) = config_home {
        files.extend(["config", "ignore", "attributes"].map(|name| folder.join("git").join(name)));
    }
    files.extend(home.map(|home| home.join(".gitconfig")));
    Ok(files)
}

//! Which plugin a skill belongs to. Skills of different plugins are never versions of each other.
//!
//! A plugin is a folder that has a manifest, holds a `skills` folder, or lies in a `plugins`
//! folder. The innermost one counts, and the source itself is the outermost.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::Path,
};

use rayon::prelude::*;
use skillsite_model::SkillId;

use crate::{
    Diagnostic, SourceFile,
    folder::{Tree, ancestors, join_path, split_path},
    plugin_manifest::MANIFESTS,
    rules,
};

const MAX_MANIFEST_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub(super) struct Plugin {
    /// Its path in the source; empty for the source itself.
    pub(super) folder: String,
    /// The name in its manifest, or else its folder's. The source's own folder gives none, as
    /// that differs between checkouts.
    pub(super) name: Option<SkillId>,
}

/// The plugins of some skills.
pub(super) struct Plugins {
    /// For each folder above those skills that has a manifest.
    manifest_names: HashMap<String, SkillId>,
}

impl Plugins {
    /// Looks for a manifest once in each folder above these main files, on all cores.
    pub(super) fn above<'a>(
        tree: &Tree,
        main_files: impl Iterator<Item = &'a str>,
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut folders: HashSet<&str> = main_files.flat_map(ancestors).collect();
        // Each manifest lies in a hidden folder, which few skills have.
        let holders = tree.folders_with_hidden_names();
        folders.retain(|folder| holders.contains(folder));
        let read = |folder: &'a str| Some((folder, manifest_of(&tree.root, folder)?));
        let manifests: BTreeMap<&str, Manifest> =
            folders.into_par_iter().filter_map(read).collect();

        let mut manifest_names = HashMap::new();
        for (folder, manifest) in manifests {
            match manifest {
                Manifest::Named(name) => {
                    manifest_names.insert(folder.to_owned(), name);
                }
                Manifest::TooLarge { path } => {
                    // A draft and a finished skill may share the plugin.
                    let error = too_large(&path);
                    if !found.contains(&error) {
                        found.push(error);
                    }
                }
            }
        }
        Self { manifest_names }
    }

    /// The plugin of the skill with that main file.
    pub(super) fn of(&self, main_file: &str) -> Plugin {
        let (mut folder, _) = split_path(main_file);
        let mut child = "";
        loop {
            let (parent, folder_name) = split_path(folder);
            let declared = self.manifest_names.get(folder).cloned();
            // `plugins/NAME/SKILL.md` is a plugin of one skill only if a manifest says so.
            let is_in_plugins = !child.is_empty() && split_path(parent).1 == "plugins";
            if declared.is_some() || child == "skills" || is_in_plugins || folder.is_empty() {
                let name = declared.or_else(|| SkillId::slug(folder_name));
                return Plugin { folder: folder.to_owned(), name };
            }
            child = folder_name;
            folder = parent;
        }
    }
}

enum Manifest {
    Named(SkillId),
    TooLarge { path: String },
}

/// The first of a folder's manifests that gives a name, or may give one.
fn manifest_of(root: &Path, folder: &str) -> Option<Manifest> {
    let folder_on_disk = root.join(folder);
    for manifest in MANIFESTS {
        let on_disk = folder_on_disk.join(manifest);
        let Ok(metadata) = fs::symlink_metadata(&on_disk) else { continue };
        if !metadata.is_file() {
            continue;
        }
        if metadata.len() > MAX_MANIFEST_BYTES {
            return Some(Manifest::TooLarge { path: join_path(folder, manifest) });
        }
        if let Some(name) = name_in(&on_disk) {
            return Some(Manifest::Named(name));
        }
    }
    None
}

/// The error belongs to no one skill, and so cannot be skipped: any id may depend on the name.
fn too_large(path: &str) -> Diagnostic {
    let message = format!("the plugin's manifest is larger than {MAX_MANIFEST_BYTES} bytes");
    rules::LIMIT.on(path, message).with_fix("make it smaller; its `name` decides ids")
}

fn name_in(manifest: &Path) -> Option<SkillId> {
    let (file, _) = SourceFile::decode("", &fs::read(manifest).ok()?);
    let json: serde_json::Value = serde_json::from_str(&file.text).ok()?;
    SkillId::slug(json["name"].as_str()?)
}

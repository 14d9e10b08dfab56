//! Where a plugin keeps the manifest that names it.

/// From the plugin's folder. The first that gives a name counts.
pub(crate) const MANIFESTS: [&str; 3] =
    [".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json"];

/// Whether the file at that path is the manifest of the plugin around it.
pub fn is_plugin_manifest(path: &str) -> bool {
    let mut folders = MANIFESTS.iter().filter_map(|manifest| path.strip_suffix(manifest));
    folders.any(|folder| folder.is_empty() || folder.ends_with('/'))
}

//! What `init` and `new` need to know about skills. The files that they write are the binary's.

use std::{
    io,
    path::{Path, PathBuf},
};

use skillsite_model::{SkillId, Version};

use crate::{
    Options, Skill,
    folder::{self, KnownTexts, LEDGER_FOLDER, Tree},
    yaml,
};

/// Stands for the id in a template.
const ID_MARK: &str = "SKILL_ID";

/// A template with the id filled in, quoted where YAML would take it for a number or a boolean.
pub fn fill(template: &str, id: &SkillId) -> String {
    let (header, body) = template.split_once("\n---").unwrap_or((template, ""));
    [header.replace(ID_MARK, &yaml::scalar(id.as_str())), body.replace(ID_MARK, id.as_str())]
        .join("\n---")
}

/// The innermost folder under `root` that holds all of its skills, if it has any. In a marketplace
/// that is the folder of plugins, so that the next plugin is published too.
pub fn folder_of_skills(root: &Path) -> io::Result<Option<PathBuf>> {
    let options = Options { include_withheld: true, ..Options::default() };
    let tree = Tree::list(root, &options, &mut Vec::new())?;
    let (mains, _) = folder::discover(&tree, &options, &KnownTexts::new(), &mut Vec::new());
    let paths: Vec<String> =
        mains.into_iter().map(|main| main.folder.unwrap_or(main.file.path)).collect();
    let holders = paths.iter().map(|path| Path::new(path).parent().unwrap_or(Path::new("")));
    let common = holders.reduce(|common, holder| {
        common.ancestors().find(|above| holder.starts_with(above)).unwrap_or(common)
    });
    let common = common.map(|common| folder_of_plugins(root, common).unwrap_or(common));
    Ok(common.map(|common| if common == "" { ".".into() } else { common.to_owned() }))
}

/// The folder in which more plugins would be put, if `skills` is the folder of one plugin's skills.
fn folder_of_plugins<'a>(root: &Path, skills: &'a Path) -> Option<&'a Path> {
    let plugin = skills.parent().filter(|_| skills.ends_with("skills"))?;
    let holder = plugin.parent()?;
    let is_listed = root.join(".claude-plugin/marketplace.json").is_file()
        && root.join(plugin).join(".claude-plugin").is_dir();
    (holder.ends_with("plugins") || is_listed).then_some(holder)
}

/// The innermost folder under `root` that holds `folder`, and all that the links in it lead to.
pub fn with_link_targets(root: &Path, folder: &Path) -> io::Result<PathBuf> {
    let tree = Tree::list(root, &Options::default(), &mut Vec::new())?;
    let mut common = folder.to_string_lossy().replace('\\', "/");
    // A wider folder may have links of its own.
    while let Some(target) =
        tree.link_targets(&common).into_iter().find(|it| !Path::new(it).starts_with(&common))
    {
        let wider =
            Path::new(&common).ancestors().find(|above| Path::new(&target).starts_with(above));
        common = wider.unwrap_or(Path::new("")).to_string_lossy().into_owned();
    }
    Ok(if common.is_empty() { ".".into() } else { common.into() })
}

/// Whether git tracks anything in a folder.
pub fn is_committed(folder: &Path) -> io::Result<bool> {
    Ok(folder.is_dir() && folder::git::tracks(folder)?)
}

/// Whether a source folder has a ledger, even a damaged one.
pub fn has_ledger(root: &Path) -> bool {
    root.join(LEDGER_FOLDER).exists()
}

/// Whether a skill's first release would write a new version into its file.
pub fn is_renumbered_by_release(skill: &Skill) -> bool {
    skill.declared_version == Some(Version::new(0, 0, 0))
}

//! Writes a starter skill.

use std::{io, path::PathBuf};

use skillsite_model::{SkillId, layout::SKILL_FILE};
use skillsite_source::{Progress, ReadError, starter};

use crate::{
    new_file,
    project::{self, Project, Purpose, Selection},
    settings::Settings,
};

const AGENT_SKILL: &str = include_str!("../starter/templates/agent-skill.md");
const STRUCTURED: &str = include_str!("../starter/templates/structured.md");

/// Which kind of skill to start from.
#[derive(Debug, Clone, Copy)]
pub enum Template {
    /// A name, a description and instructions.
    AgentSkill,
    /// With inputs, outputs, steps and failure modes.
    Structured,
}

/// Why no skill was written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The working folder is inside a project, where a second source folder would go unnoticed.
    #[error("there is no folder {} here", .root.display())]
    InsideProject {
        /// The source folder that is missing.
        root: PathBuf,
        /// The top of the project.
        top: PathBuf,
    },
    /// The id belongs to the skill in that file.
    #[error("`{}` exists already, in {}", .0, .1.display())]
    Taken(SkillId, PathBuf),
    /// The settings or the source folder cannot be used.
    #[error(transparent)]
    Project(#[from] project::Error),
    /// The source folder cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A file cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes a skill into `source`, or the folder in the settings, and gives the path of its main file.
pub fn create(
    id: &SkillId,
    template: Template,
    source: Option<PathBuf>,
    progress: &dyn Progress,
) -> Result<PathBuf, Error> {
    let root = match source {
        Some(root) => root,
        None => usual_source()?,
    };
    fs_err::create_dir_all(&root)?;
    // A draft holds its id too, and only a preview reads drafts.
    let project =
        Project::open(Selection { source: Some(root), date: None }, Purpose::ReadWithDrafts)?;
    let skills = project.read(progress)?.skills;
    if let Some(skill) = skills.iter().find(|skill| skill.id == *id) {
        return Err(Error::Taken(id.clone(), project.root.join(&skill.file.path)));
    }
    let text = match template {
        Template::AgentSkill => AGENT_SKILL,
        Template::Structured => STRUCTURED,
    };
    let path = project.root.join(id.as_str()).join(SKILL_FILE);
    if !new_file::create(&path, starter::fill(text, id).as_bytes())? {
        return Err(Error::Taken(id.clone(), path));
    }
    Ok(path)
}

pub(crate) fn usual_source() -> Result<PathBuf, Error> {
    let root = Settings::load().map_err(project::Error::from)?.source;
    match project::project_above() {
        Some(top) if !root.exists() => Err(Error::InsideProject { root, top }),
        _ => Ok(root),
    }
}

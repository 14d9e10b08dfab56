//! Reads a text again that was accepted once, whatever the rules and limits are today.

use std::{io, sync::Arc};

use skillsite_model::{SkillId, Version};

use super::assemble::{self, Naming};
use crate::{
    BundledFile, Diagnostic, Edit, Limits, Skill, SourceFile, WorkingSkill, header::Header,
};

/// Reads the stored text of a release of the skill `id`.
pub fn read_released(
    id: &SkillId,
    file: SourceFile,
    files: Vec<BundledFile>,
) -> Result<Option<Skill>, Box<Diagnostic>> {
    let header = Header::read(&file, &Limits::NONE)?;
    let working = assemble::skill(file, header, files, Naming::Released(id), &mut Vec::new());
    Ok(working.map(|working| Arc::unwrap_or_clone(working.skill)))
}

impl WorkingSkill {
    /// The skill as it is once [`WorkingSkill::write_version`] has changed its file.
    pub fn with_version(&self, version: &Version) -> io::Result<Arc<Skill>> {
        let Some(edit) = self.version_edit(version) else { return Ok(self.skill.clone()) };
        match self.edited(&self.id, &[edit]) {
            Some(edited) if edited.declared_version.as_ref() == Some(version) => Ok(edited.skill),
            _ => Err(io::Error::other(format!(
                "{}: cannot rewrite the version; declare {version} there",
                self.file.path
            ))),
        }
    }

    /// The skill under that id, with edits to its text. `None` if they spoil its header.
    pub(crate) fn edited(&self, id: &SkillId, edits: &[Edit]) -> Option<Self> {
        let text = Edit::apply(&self.file.text, edits).into_owned();
        let file = SourceFile::new(self.file.path.clone(), text);
        let header = Header::read(&file, &Limits::NONE).ok()?;
        assemble::skill(file, header, self.files.clone(), Naming::Settled(id), &mut Vec::new())
    }
}

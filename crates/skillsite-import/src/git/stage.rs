//! Puts an upstream skill through the project's checks, before any of it is written there.

use std::{collections::HashSet, io, path::Path};

use skillsite_model::{SkillId, layout::SKILL_FILE};
use skillsite_source::{Diagnostic, Options, ReleasedIds, Source};

use super::{error::Error, gather::Gathered, write};

/// The project that skills are imported into.
pub struct Destination<'a> {
    /// The source folder.
    pub root: &'a Path,
    /// How it is read.
    pub options: &'a Options,
    /// The ids of the skills and drafts in it.
    pub ids: HashSet<SkillId>,
    /// Runs the lints, and gives each finding the level that the project's settings ask for.
    pub judge: &'a (dyn Fn(&mut Source) + Sync),
}

impl Destination<'_> {
    /// Checks a skill as if it stood in that folder of the source, and gives its warnings. The
    /// files that a build would leave out are dropped, since nothing has scanned them.
    pub(super) fn check(
        &self,
        folder: &str,
        gathered: &mut Gathered,
        arriving: &HashSet<SkillId>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let temporary = tempfile::tempdir()?;
        write::new_folder(&temporary.path().join(folder), &gathered.files)?;
        let mut options = Options { skip: None, nested_skills: false, ..self.options.clone() };
        // A path that is kept must exist, and those of other skills are not here.
        options.keep.retain(|kept| temporary.path().join(kept).exists());
        let mut source = Source::read(temporary.path(), &options, &ReleasedIds::default(), &())
            .map_err(io::Error::other)?;
        (self.judge)(&mut source);
        let has_error = source.diagnostics.iter().any(Diagnostic::is_error);
        let Some(skill) = source.skills.first().filter(|_| !has_error) else {
            return Err(Error::Checks(source.diagnostics));
        };
        for need in skill.definition.dependencies() {
            if !self.ids.contains(&need.id) && !arriving.contains(&need.id) {
                return Err(Error::MissingDependency { id: skill.id.clone(), needs: need.id });
            }
        }
        let published: HashSet<&str> =
            skill.files.iter().map(|it| it.entry.path.as_str()).collect();
        gathered.files.retain(|path, _| path == SKILL_FILE || published.contains(path.as_str()));
        Ok(source.diagnostics)
    }
}

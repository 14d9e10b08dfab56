//! What changed between two versions of a skill, and how far that moves the version.

mod command;
mod endpoint;
mod list;
pub(crate) mod passages;
mod powers;
mod prose;
mod references;
mod schema;
pub(crate) mod trace;

use std::collections::{BTreeMap, BTreeSet};

use skillsite_model::{Bump, Definition};

pub(crate) use list::Changes;
pub use powers::HOST_FILES;
use schema::Role;
use skillsite_source::{BundledFile, Skill};

impl Changes {
    pub(crate) fn between(old: &Skill, new: &Skill) -> Self {
        let mut changes = Self::default();
        let (before, after) = (&old.definition, &new.definition);
        changes.compare_schemas(Role::Input, before.inputs.as_ref(), after.inputs.as_ref());
        changes.compare_schemas(Role::Output, before.outputs.as_ref(), after.outputs.as_ref());
        changes.compare_referenced(old, new);
        changes.compare_endpoints(old, new);
        changes.compare_commands(before, after);
        changes.compare_capabilities(old, new);
        changes.compare_parts(before, after);
        changes.compare_files(&old.files, &new.files);
        if old.intent != new.intent {
            changes.add(Bump::Patch, "the description changed");
        }
        changes.compare_bodies(old.body(), new.body());
        changes.compare_error_codes(before, after);
        changes.compare_failure_modes(before, after);
        if changes.0.is_empty() {
            for script in new.mended_scripts(old) {
                changes.add(
                    Bump::Patch,
                    format!("the line ends of `{}` were mended", script.entry.path),
                );
            }
        }
        if changes.0.is_empty() {
            changes.add(Bump::Patch, "the frontmatter changed");
        }
        changes.mask_credentials(old, new);
        changes.0.sort_by_key(|(bump, _)| std::cmp::Reverse(*bump));
        changes
    }

    fn compare_parts(&mut self, old: &Definition, new: &Definition) {
        if new.steps.len() > old.steps.len() {
            self.add(Bump::Minor, "a step was added");
        } else if new.steps != old.steps {
            self.add(Bump::Patch, "the steps changed");
        }
        let needed = |definition: &Definition| {
            definition.dependencies().map(|need| need.id).collect::<BTreeSet<_>>()
        };
        for id in needed(new).difference(&needed(old)) {
            self.add(Bump::Minor, format!("it now depends on `{id}`"));
        }
        for (id, range) in
            old.depends_on.iter().filter(|(id, range)| new.depends_on.get(*id) != Some(range))
        {
            self.add(Bump::Patch, format!("it no longer depends on `{id}@{range}`"));
        }
    }

    fn compare_files(&mut self, old: &[BundledFile], new: &[BundledFile]) {
        let mut gone: BTreeMap<&str, &BundledFile> =
            old.iter().map(|file| (file.entry.path.as_str(), file)).collect();
        for file in new {
            let path = file.entry.path.as_str();
            match gone.remove(path) {
                None => self.add(Bump::Minor, format!("the file `{path}` was added")),
                Some(old) if old.entry.executable && !file.entry.executable => {
                    self.add(Bump::Major, format!("the script `{path}` is no longer executable"));
                }
                Some(old)
                    if (old.text_hash, old.entry.executable)
                        != (file.text_hash, file.entry.executable) =>
                {
                    self.add(Bump::Patch, format!("the file `{path}` changed"));
                }
                Some(_) => {}
            }
        }
        for (path, file) in gone {
            if file.is_script() {
                self.add(Bump::Major, format!("the script `{path}` was removed or renamed"));
            } else {
                self.add(Bump::Patch, format!("the file `{path}` was removed"));
            }
        }
    }
}

fn file_at<'a>(skill: &'a Skill, path: &str) -> Option<&'a BundledFile> {
    skill.files.iter().find(|file| file.entry.path.as_str() == path)
}

//! The paths of dist. A path is only ever looked up in the manifest, never on disk.

use std::time::Duration;

use hyper::header;
use skillsite_log::Route;
use skillsite_model::{
    Problem, ProblemCode, Range,
    layout::{self, DistPath, SkillPart},
};

use super::Get;
use crate::{
    attempt::Attempt,
    http::{BRIEFLY, Reply},
    site::{Release, Skill, start_of},
    snapshot::Snapshot,
    store::Stored,
};

/// How long the files of a released version may be cached. Any version can be purged.
const ONE_DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A bundled page gets an origin of its own, and can run and fetch nothing.
const SANDBOX: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

impl<'site> Get<'_, 'site> {
    pub(super) fn file(&mut self, path: &str) -> Attempt<Reply> {
        let site = self.snapshot.site;
        let owner = DistPath::parse(path)
            .skill()
            .and_then(|(id, place)| Some((site.skills.get(id)?, place)));
        let Some((skill, place)) = owner else { return self.file_of_site(path) };
        self.visit.note_skill(skill.list.id.as_str());
        self.visit.route = match place {
            SkillPart::Versions => Route::Versions,
            SkillPart::File { .. }
            | SkillPart::Archive { .. }
            | SkillPart::Spare { .. }
            | SkillPart::Examples
            | SkillPart::LegacyFile(_)
            | SkillPart::Page(_) => Route::File,
            _ => Route::Skill,
        };
        let Some(release) = self.release_at(skill, place)? else {
            return self.send(path, BRIEFLY);
        };
        self.visit.note_version(release.entry);
        let max_age = match place {
            SkillPart::File { .. } | SkillPart::Archive { .. } | SkillPart::Spare { .. } => {
                self.max_age(release)
            }
            SkillPart::Examples | SkillPart::LegacyFile(_) => BRIEFLY,
            _ => return self.whole_document(release),
        };
        if !site.has(path) {
            return Err(release.unknown_file().into());
        }
        Ok(self.describe(self.send(path, max_age)?, release))
    }

    /// Whether the path is that of a retired version's zip, which is listed no more.
    pub(super) fn is_retired(&self, path: &str) -> bool {
        let Some((
            id,
            SkillPart::File { version, .. }
            | SkillPart::Archive { version, .. }
            | SkillPart::Spare { version, .. },
        )) = DistPath::parse(path).skill()
        else {
            return false;
        };
        let release = self.snapshot.site.skills.get(id).and_then(|skill| skill.release(version));
        release.is_some_and(|release| release.is_retired())
    }

    /// The version that a place belongs to, if to any; 410 if that is retired.
    fn release_at(
        &mut self,
        skill: &'site Skill,
        place: SkillPart,
    ) -> Attempt<Option<Release<'site>>> {
        match place {
            SkillPart::Versions | SkillPart::Page(_) => Ok(None),
            SkillPart::Latest | SkillPart::Examples | SkillPart::LegacyFile(_) => {
                self.resolve(skill, None, None).map(Some)
            }
            SkillPart::MajorPin(major) => {
                self.resolve(skill, Some(Range::major(major).as_str()), None).map(Some)
            }
            SkillPart::Document(version)
            | SkillPart::File { version, .. }
            | SkillPart::Archive { version, .. }
            | SkillPart::Spare { version, .. } => {
                let Some(release) = skill.release(version) else { return Ok(None) };
                self.refuse_retired(release)?;
                Ok(Some(release))
            }
        }
    }

    fn max_age(&self, release: Release) -> u64 {
        if !self.snapshot.site.manifest.ledger || release.entry.released.is_none() {
            return BRIEFLY;
        }
        let left = |day| start_of(day).duration_since((self.snapshot.clock)()).unwrap_or_default();
        release.entry.sunset.map_or(ONE_DAY, left).min(ONE_DAY).as_secs()
    }

    /// A path that belongs to no skill.
    fn file_of_site(&mut self, path: &str) -> Attempt<Reply> {
        let site = self.snapshot.site;
        if path == layout::MANIFEST {
            self.visit.route = Route::File;
            return self.exchange.json(&site.manifest_file);
        }
        if site.has(path) {
            self.visit.route = if path == layout::INDEX { Route::Index } else { Route::File };
            return self.send(path, BRIEFLY);
        }
        if let Some((id, _)) = DistPath::parse(path).skill() {
            self.find_skill(id)?;
        }
        // The last part of a wrong path is often the skill that was meant.
        let last = path.trim_end_matches('/').rsplit('/').next().unwrap_or(path);
        let mut problem = unknown_path();
        problem.nearest =
            self.snapshot.unknown_skill(last.split('.').next().unwrap_or(last))?.nearest;
        if let Some(id) = problem.nearest.first() {
            problem.hint = format!("Did you mean api/skills/{id}? {}", problem.hint);
        }
        Err(problem.into())
    }

    fn send(&self, path: &str, max_age: u64) -> Attempt<Reply> {
        let reply = self.exchange.file(path, self.stored(path)?, max_age)?;
        if layout::is_among_bundled_files(path) {
            return Ok(reply.with_static(header::CONTENT_SECURITY_POLICY, SANDBOX));
        }
        Ok(reply)
    }

    /// The file at a path, or 404 if the manifest lists none.
    pub(super) fn stored(&self, path: &str) -> Attempt<Stored> {
        let Snapshot { site, store, thread, .. } = self.snapshot;
        if site.makes(path) {
            thread.may_block()?;
            return Ok(Stored::Memory(store.keep(site.make(path)?.ok_or_else(unknown_path)?)?));
        }
        let entry = site.manifest.files.get(path).ok_or_else(unknown_path)?;
        match site.resident(path) {
            Some(content) => Ok(Stored::Memory(content.clone())),
            None => store.file(&site.folder, path, entry, thread),
        }
    }
}

fn unknown_path() -> Problem {
    let hint = "The root of the site lists what it offers.";
    Problem::new(ProblemCode::UnknownPath, "There is nothing at this path.", hint)
}

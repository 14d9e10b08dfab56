//! A number is never used twice, and a notice is never lost. A ledger that went back in time, as
//! after `git revert`, or was merged late looks sound by itself, but the dist that it is built into
//! still shows what was published.

use rayon::prelude::*;
use skillsite_ledger::Catalog;
use skillsite_model::{
    Date, SkillId, VersionList,
    layout::{self, DistPath, SkillPart},
};
use skillsite_sign::Signer;

use super::dist::Dist;
use crate::error::RefusedOutput;

impl Dist {
    /// Refuses to put other skills into an audience's site, whose server would hand them out at once.
    pub(crate) fn check_audience(&self, audience: Option<&str>) -> Result<(), RefusedOutput> {
        match &self.owned.audience {
            Some(owner) if Some(owner.as_str()) != audience => {
                Err(RefusedOutput::OtherAudience(self.root.clone(), owner.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Refuses to drop or swap the key of a signed site, which would lock out all its clients.
    pub(crate) fn check_key(&self, signer: Option<&Signer>) -> Result<(), RefusedOutput> {
        // A missing or damaged index names no key, and a build is how it is mended.
        let index = fs_err::read(self.root.join(layout::INDEX)).unwrap_or_default();
        let Ok(Some(seal)) = skillsite_sign::verify(layout::INDEX, &index) else {
            return Ok(());
        };
        if signer.is_some_and(|signer| signer.is_accepted_under(seal.key)) {
            return Ok(());
        }
        Err(RefusedOutput::OtherKey(self.root.clone(), seal.key.fingerprint()))
    }

    /// Refuses to replace a released version, to drop one and so free its number, or to undo its
    /// deprecation or retirement.
    pub(crate) fn check_releases(
        &self,
        catalog: &Catalog,
        today: Date,
    ) -> Result<(), RefusedOutput> {
        if !self.owned.is_released {
            return Ok(());
        }
        let mut ids: Vec<SkillId> = catalog.skills().map(|skill| skill[0].id.clone()).collect();
        if catalog.has_ledger {
            // A skill that the ledger still has may be left out of one site.
            ids.extend(self.built_ids().filter(|id| !catalog.states.contains_key(id)));
        }
        ids.par_iter().find_map_first(|id| self.breach(id, catalog, today)).map_or(Ok(()), Err)
    }

    fn built_ids(&self) -> impl Iterator<Item = SkillId> {
        self.owned.manifest.keys().filter_map(|path| match DistPath::parse(path.as_str()) {
            DistPath::Skill(id, SkillPart::Versions) => id.parse().ok(),
            _ => None,
        })
    }

    fn breach(&self, id: &SkillId, catalog: &Catalog, today: Date) -> Option<RefusedOutput> {
        // A list that is missing or damaged promises nothing, and the build mends it.
        let json = std::fs::read(self.root.join(layout::versions(id))).ok()?;
        let list: VersionList = serde_json::from_slice(&json).ok()?;
        let versions = catalog.versions_of(id);
        for entry in list.versions.iter().filter(|entry| !entry.version.is_draft()) {
            let withheld = || catalog.withheld.get(&(id.clone(), entry.version.clone()));
            let refusal = match versions.binary_search_by(|own| entry.version.cmp(&own.version)) {
                Err(_) if withheld() == Some(&entry.digest) => continue,
                Err(_) => RefusedOutput::DropsRelease,
                Ok(at) if versions[at].digest != entry.digest => RefusedOutput::ReplacesRelease,
                Ok(at) if versions[at].undoes(entry, today) => RefusedOutput::UndoesNotice,
                Ok(_) => continue,
            };
            return Some(refusal(self.root.clone(), format!("{id} {}", entry.version)));
        }
        None
    }
}

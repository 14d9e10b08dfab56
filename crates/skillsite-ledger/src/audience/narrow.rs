//! Makes the cut, and takes out of what stays all that speaks of the rest.

use std::collections::{BTreeSet, HashSet};

use skillsite_model::{Change, Date, SkillId, SkillRef, text};

use super::{
    members::{self, Audience},
    mentions::{Names, Side},
};
use crate::{
    catalog::{Catalog, dependencies::Graph},
    release::{Dependant, suggestion},
    version::{self, CatalogVersion},
};

/// Stands for the changes that cannot be shown, and says only whether they break.
const HIDDEN_CHANGES: &str = "some details are not shown on this site";
const MAX_NAMED: usize = 10;

/// Why an audience has no site.
#[derive(Debug, thiserror::Error)]
pub enum AudienceError {
    /// It asks for nothing.
    #[error("it has neither `tags` nor `skills`")]
    Empty,
    /// It names a skill that the catalog lacks.
    #[error("there is no skill `{id}` to publish{}", suggestion(nearest.as_deref()))]
    UnknownSkill {
        /// The id given.
        id: SkillId,
        /// An id like it.
        nearest: Option<String>,
    },
    /// It names a tag that brings in nothing.
    #[error("no skill has the tag `{tag}` in its newest version{}", suggestion(nearest.as_deref()))]
    UnknownTag {
        /// The tag given.
        tag: String,
        /// A tag like it.
        nearest: Option<String>,
    },
    /// This setting, which its site would show, names a skill outside it.
    #[error("the site's `{0}` names a skill that is outside it")]
    Discloses(&'static str),
    /// These versions need what it lacks.
    #[error("its skills need others that are outside it:{}", list(.0))]
    Needs(Vec<Dependant>),
}

impl Catalog {
    /// Keeps only the versions that belong to the audience. `shared_texts` are the settings, by key,
    /// that its site would show though they were not written for it.
    pub fn for_audience(
        mut self,
        audience: &Audience,
        shared_texts: &[(&'static str, String)],
        today: Date,
    ) -> Result<Self, AudienceError> {
        self.check_choice(audience)?;
        let mut inside = Vec::new();
        let mut withheld = Vec::new();
        let mut names = Names::default();
        let mut outside_notes = HashSet::new();
        for versions in self.skills() {
            let admitted = audience.admits(versions);
            let side = if admitted.contains(&true) { Side::Inside } else { Side::Outside };
            for (version, belongs) in versions.iter().zip(admitted) {
                names.add(version, side);
                if belongs {
                    inside.push(version.clone());
                } else {
                    withheld.push(((version.id.clone(), version.version.clone()), version.digest));
                    outside_notes.extend(&version.note);
                }
            }
        }
        // One `release` gives its note to every changed skill, and it may be about any of them.
        for version in &mut inside {
            if version.note.as_ref().is_some_and(|note| outside_notes.contains(note)) {
                version.note = None;
            }
        }
        check_needs(&inside, &self.versions, today)?;
        if let Some((key, _)) = shared_texts.iter().find(|(_, text)| names.has_outsider(text)) {
            return Err(AudienceError::Discloses(key));
        }

        self.versions = inside.iter().map(|version| redacted(version, &inside, &names)).collect();
        self.withheld.extend(withheld);
        Ok(self)
    }

    /// A slip in the settings must not pass for a choice.
    fn check_choice(&self, audience: &Audience) -> Result<(), AudienceError> {
        if audience.skills.is_empty() && audience.tags.is_empty() {
            return Err(AudienceError::Empty);
        }
        if let Some(id) = audience.skills.iter().find(|id| self.versions_of(id).is_empty()) {
            let ids = self.skills().map(|versions| versions[0].id.as_str());
            let nearest = text::nearest(id.as_str(), ids, 1).pop().map(str::to_owned);
            return Err(AudienceError::UnknownSkill { id: id.clone(), nearest });
        }
        let skills: Vec<_> = self.skills().filter_map(members::newest).collect();
        for tag in &audience.tags {
            if !skills.iter().any(|skill| members::has_tag(skill, tag)) {
                let tags = skills.iter().flat_map(|skill| &skill.definition.tags);
                let tags: BTreeSet<&str> = tags.map(String::as_str).collect();
                let nearest = text::nearest(tag, tags, 1).pop().map(str::to_owned);
                return Err(AudienceError::UnknownTag { tag: tag.clone(), nearest });
            }
        }
        Ok(())
    }
}

/// What a served version can get from the whole catalog, it must get from the audience's.
fn check_needs(
    inside: &[CatalogVersion],
    whole: &[CatalogVersion],
    today: Date,
) -> Result<(), AudienceError> {
    let narrow = Graph::new(inside, today);
    let wide = Graph::new(whole, today);
    let mut unmet = Vec::new();
    for version in inside.iter().filter(|version| narrow.is_served(version)) {
        for need in &version.needs {
            if narrow.resolve(need).is_none() && wide.resolve(need).is_some() {
                unmet.push(Dependant {
                    id: version.id.clone(),
                    version: version.version.clone(),
                    need: need.clone(),
                });
            }
        }
    }
    if unmet.is_empty() { Ok(()) } else { Err(AudienceError::Needs(unmet)) }
}

/// The version without what the ledger says of skills and versions outside. Its own files are
/// released bytes, and stay as they are.
fn redacted(version: &CatalogVersion, inside: &[CatalogVersion], names: &Names) -> CatalogVersion {
    let mut version = version.clone();
    version.note.take_if(|note| names.has_outsider(note));
    if let Some(notice) = &mut version.lifecycle.deprecation {
        notice.reason.take_if(|reason| names.has_outsider(reason));
        notice.successor.take_if(|successor| !holds(inside, successor));
    }

    // A list of changes quotes the release that it starts from.
    let starts_outside = (version.compared_with.as_ref())
        .is_some_and(|earlier| version::find(inside, &version.id, earlier).is_none());
    let is_hidden = |change: &mut Change| starts_outside || names.has_outsider(&change.summary);
    let hidden: Vec<Change> = version.changes.extract_if(.., is_hidden).collect();
    if !hidden.is_empty() {
        let breaking = hidden.iter().any(|change| change.breaking);
        version.changes.push(Change { summary: HIDDEN_CHANGES.to_owned(), breaking });
    }
    version
}

fn holds(versions: &[CatalogVersion], wanted: &SkillRef) -> bool {
    let own = version::of_skill(versions, &wanted.id);
    own.iter().any(|version| wanted.range.contains(&version.version))
}

fn list(dependants: &[Dependant]) -> String {
    let (named, others) = dependants.split_at(dependants.len().min(MAX_NAMED));
    let mut lines = String::new();
    for dependant in named {
        lines += &format!("\n  {dependant}");
    }
    if !others.is_empty() {
        lines += &format!("\n  and {} more", others.len());
    }
    lines
}

//! The skills of one upstream revision, found by the rules of any source.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use skillsite_model::{SkillId, layout::SKILL_FILE};
use skillsite_source::{
    Diagnostic, Limits, Options, ReleasedIds, Source, WorkingSkill, is_plugin_manifest,
};

use super::{
    error::Error,
    files::{Files, are_alike},
    location::Location,
    paths,
    record::Record,
    snapshot::{Entry, Snapshot, Target, is_safe},
    write,
};

pub(super) const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";

pub(super) struct Upstream<'a> {
    pub(super) snapshot: Snapshot<'a>,
    pub(super) limits: Limits,
    /// Of several versions of one skill, only the newest.
    pub(super) skills: Vec<Arc<WorkingSkill>>,
    /// The errors of the skills that cannot be read at all.
    pub(super) unreadable: Vec<Diagnostic>,
    /// Positions in `skills`.
    by_place: HashMap<String, usize>,
    /// The position of the first skill with each id.
    by_id: foldhash::HashMap<SkillId, usize>,
}

impl<'a> Upstream<'a> {
    pub(super) fn read(
        snapshot: Snapshot<'a>,
        location: &Location,
        limits: Limits,
    ) -> Result<Self, Error> {
        let temporary = tempfile::tempdir()?;
        let name = SkillId::slug(&location.name());
        let root = temporary.path().join(name.as_ref().map_or("skill", SkillId::as_str));
        write::new_folder(&root, &deciding_files(&snapshot, &limits)?)?;
        let options = Options { limits, ..Options::default() };
        let source = Source::read(&root, &options, &ReleasedIds::default(), &())
            .map_err(std::io::Error::other)?;

        // Without its plugin's name, a skill could be taken for another.
        let of_manifests = source
            .diagnostics
            .iter()
            .filter(|it| it.is_error() && it.skill.is_none() && is_plugin_manifest(&it.path));
        let errors: Vec<_> = of_manifests.cloned().collect();
        if !errors.is_empty() {
            return Err(Error::Checks(errors));
        }

        let mut skills = source.skills;
        let read: HashSet<&str> = skills.iter().map(|skill| skill.file.path.as_str()).collect();
        let mut unreadable = source.diagnostics;
        unreadable.retain(|finding| finding.is_error() && !read.contains(finding.path.as_str()));
        unreadable.retain(|finding| finding.skill.as_ref() == Some(&finding.path));
        skills
            .dedup_by(|old, new| old.id == new.id && old.declared_version != new.declared_version);
        let places = skills.iter().map(|skill| place(skill).to_owned());
        let by_place = places.zip(0..).collect();
        let by_id = skills.iter().enumerate().rev().map(|(at, it)| (it.id.clone(), at)).collect();
        Ok(Self { snapshot, limits, skills, unreadable, by_place, by_id })
    }

    /// The skills with that id.
    pub(super) fn with_id(&self, id: &str) -> Vec<&WorkingSkill> {
        let Some(&first) = self.by_id.get(id) else { return Vec::new() };
        let following = self.skills[first..].iter().map(Arc::as_ref);
        following.take_while(|skill| skill.id.as_str() == id).collect()
    }

    /// The skill whose folder or main file this is.
    pub(super) fn skill_at(&self, path: &str) -> Option<&WorkingSkill> {
        Some(&self.skills[*self.by_place.get(place_of(path))?])
    }

    /// The one skill with that id, or else with that path or name.
    pub(super) fn named(&self, name: &str) -> Result<&WorkingSkill, Error> {
        let id = SkillId::normalize(name);
        let path = name.trim_end_matches('/');
        let mut found = id.map(|id| self.with_id(id.as_str())).unwrap_or_default();
        if found.is_empty() {
            found.extend(self.skill_at(path));
        }
        if found.is_empty() {
            found = self.matching(|it| it.name == name || paths::split(place(it)).1 == path);
        }
        let name = name.to_owned();
        match found[..] {
            [skill] => Ok(skill),
            [] => {
                let is_meant = |place: &str| place == path || paths::split(place).1 == path;
                self.require_readable(is_meant)?;
                if let Some(submodule) = self.snapshot.submodules().find(|it| is_meant(it)) {
                    return Err(Error::Submodule(submodule.to_owned()));
                }
                let available = self.skills.iter().map(|skill| skill.id.to_string()).collect();
                Err(Error::UnknownSkill { name, available })
            }
            _ => {
                let paths = found.iter().map(|skill| place(skill).to_owned()).collect();
                Err(Error::Ambiguous { name, paths })
            }
        }
    }

    /// Fails if a skill at one of the wanted places cannot be read.
    pub(super) fn require_readable(&self, is_wanted: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut errors = self.unreadable.clone();
        errors.retain(|error| is_wanted(place_of(&error.path)));
        if errors.is_empty() { Ok(()) } else { Err(Error::Checks(errors)) }
    }

    /// What has become of an imported skill. It may have moved, been renamed, or both.
    pub(super) fn successor(&self, record: &Record) -> Option<&WorkingSkill> {
        let in_place = self.skill_at(&record.path);
        if in_place.is_some_and(|skill| skill.id == record.upstream_id) {
            return in_place;
        }
        if let [moved] = self.with_id(record.upstream_id.as_str())[..] {
            return Some(moved);
        }
        if in_place.is_some() {
            return in_place;
        }
        let base = record.files.get(SKILL_FILE)?.text.as_deref()?;
        let old = super::header::read_skill(&record.id, base)?;
        match self.matching(|new| new.intent == old.intent && are_alike(old.body(), new.body()))[..]
        {
            [renamed] => Some(renamed),
            _ => None,
        }
    }

    /// The folder that `${CLAUDE_PLUGIN_ROOT}` stands for in a skill.
    pub(super) fn plugin_of<'s>(&self, skill: &'s WorkingSkill) -> &'s str {
        let above = || paths::ancestors(&skill.file.path);
        let has_manifest = |folder: &&str| {
            self.snapshot.entries.contains_key(&paths::join(folder, PLUGIN_MANIFEST))
        };
        let holder = above().map(paths::split).find(|(_, name)| *name == "skills");
        let holder = holder.map_or("", |(holder, _)| holder);
        above().find(has_manifest).filter(|plugin| plugin.len() >= holder.len()).unwrap_or(holder)
    }

    fn matching(&self, is_match: impl Fn(&WorkingSkill) -> bool) -> Vec<&WorkingSkill> {
        self.skills.iter().map(Arc::as_ref).filter(|skill| is_match(skill)).collect()
    }
}

/// A skill's folder, or its one file if it has no folder.
pub(super) fn place(skill: &WorkingSkill) -> &str {
    place_of(&skill.file.path)
}

fn place_of(main_file: &str) -> &str {
    let (folder, name) = paths::split(main_file);
    if name.eq_ignore_ascii_case(SKILL_FILE) { folder } else { main_file }
}

/// The files that decide which skills there are and what their ids are.
fn deciding_files(snapshot: &Snapshot, limits: &Limits) -> Result<Files, Error> {
    let is_in_skill = |path: &str| {
        let mut folders = paths::ancestors(path).filter(|folder| !folder.is_empty());
        folders.any(|folder| snapshot.entries.contains_key(&paths::join(folder, SKILL_FILE)))
    };
    let mut files = Files::new();
    for path in snapshot.entries.keys().filter(|path| is_safe(path)) {
        let is_main = place_of(path) != path;
        let may_be_loose = paths::is_markdown(path) && !is_in_skill(path);
        let is_setting = is_plugin_manifest(path) || path.ends_with(".skillignore");
        if !(is_main || may_be_loose || is_setting) {
            continue;
        }
        let Target::File(real) = snapshot.resolve(path) else { continue };
        let is_second_name = real != *path && place_of(&real) != real;
        let is_small = matches!(snapshot.entries[&real], Entry::File { size, .. } if size <= limits.skill_bytes);
        // A main file or a manifest that is too large is read too, so that the checks name it.
        if !is_second_name && (is_small || is_main || is_plugin_manifest(path)) {
            files.insert(path.clone(), snapshot.read(&real, limits.file_bytes)?);
        }
    }
    Ok(files)
}

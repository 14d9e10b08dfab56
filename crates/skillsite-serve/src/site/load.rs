//! Reading a dist and checking it against its manifest.
//!
//! Documents and indexes are read and hashed. The other files are hashed too while that is quick;
//! in a large site they are checked for their size now, and for their hash when first sent.
//! What the previous site had with the same hash is neither read nor checked again.

use std::{fs, io, path::Path, sync::Arc};

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, de::DeserializeOwned};
use skillsite_model::{
    DIST_FORMAT, Date, Manifest, ManifestEntry, Sha256, VersionEntry, VersionList,
    layout::{self, DistPath, SkillPart},
};

use super::{LISTINGS, ResolvedTargets, Site, Skill};
use crate::{
    Error,
    store::{Content, disk},
};

/// New files are all hashed at once if together they are no larger.
const HASHED_AT_LOAD: u64 = 128 << 20;

/// How closely a file that stays on disk is held against the manifest.
#[derive(Clone, Copy)]
enum Depth {
    Size,
    Hash,
}

struct Loader<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    previous: Option<&'a Site>,
}

impl Site {
    pub(crate) fn load(folder: &Path, previous: Option<&Self>, today: Date) -> Result<Self, Error> {
        let (manifest, manifest_file) = read_manifest(folder)?;
        let resident = Loader { folder, manifest: &manifest, previous }.check_files()?;
        let site = Self::assemble(folder, manifest, manifest_file, resident, previous, today)?;
        Ok(site.with_overlays(today)?.resolved_on(today))
    }

    /// Makes a site of files that have been checked.
    pub(super) fn assemble(
        folder: &Path,
        manifest: Manifest,
        manifest_file: Vec<u8>,
        resident: Resident,
        previous: Option<&Self>,
        today: Date,
    ) -> Result<Self, Error> {
        let loader = Loader { folder, manifest: &manifest, previous };
        let skills = loader.skills(&resident)?;
        let hash = Sha256::of(&manifest_file);
        let index = loader.content(&resident, layout::INDEX)?;
        Ok(Self {
            folder: folder.to_owned(),
            manifest_file: Arc::new(Content::new(manifest_file.into_boxed_slice(), &hash)),
            revision: hash.etag(),
            is_signed: skillsite_sign::is_signed(&index.bytes),
            index,
            skills: skills.into_iter().map(|skill| (skill.list.id.clone(), skill)).collect(),
            manifest,
            today,
            resident,
            preview: None,
            resolved: ResolvedTargets::default(),
            next_sunset: None,
            ranker: Arc::default(),
        })
    }
}

fn read_manifest(folder: &Path) -> Result<(Manifest, Vec<u8>), Error> {
    let path = folder.join(layout::MANIFEST);
    let bytes = fs::read(&path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::NotBuilt(folder.to_owned()),
        _ => Error::file(&path, cause),
    })?;
    Ok((parse_manifest(&path, &bytes)?, bytes))
}

fn parse_manifest(path: &Path, bytes: &[u8]) -> Result<Manifest, Error> {
    #[derive(Deserialize)]
    struct AnyFormat {
        format: u32,
    }

    let parsed = parse::<Manifest>(path, bytes);
    let format = match &parsed {
        Ok(manifest) => manifest.format,
        Err(_) => parse::<AnyFormat>(path, bytes)?.format,
    };
    if format > DIST_FORMAT {
        return Err(Error::Format { path: path.to_owned(), format });
    }
    let mut manifest = parsed?;
    if !manifest.files.keys().is_sorted() {
        manifest.files.sort_unstable_keys();
    }
    Ok(manifest)
}

fn parse<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(bytes).map_err(|cause| Error::damaged(path, cause))
}

type Resident = HashMap<Sha256, Arc<Content>>;

impl Loader<'_> {
    /// Checks every new file, and returns those that stay in memory.
    fn check_files(&self) -> Result<Resident, Error> {
        let depth = if self.new_bytes() <= HASHED_AT_LOAD { Depth::Hash } else { Depth::Size };
        let outcomes: Vec<_> = self
            .files()
            .filter_map(|(path, entry)| self.check_file(path, entry, depth).transpose())
            .collect();
        let mut resident = Resident::default();
        let mut faults = Vec::new();
        for outcome in outcomes {
            match outcome {
                Ok((hash, content)) => {
                    resident.insert(hash, content);
                }
                Err(fault) => faults.push(fault),
            }
        }
        match faults.len() {
            0 => Ok(resident),
            1 => Err(faults.remove(0)),
            _ => Err(Error::Several(faults)),
        }
    }

    /// The size of all the files that the previous site did not have.
    fn new_bytes(&self) -> u64 {
        let mut bytes: u64 = 0;
        for (path, entry) in &self.manifest.files {
            if self.is_new(path.as_str(), entry) {
                bytes = bytes.saturating_add(entry.size);
            }
        }
        bytes
    }

    /// Gives the file's hash and content if it stays in memory.
    fn check_file(
        &self,
        path: &str,
        entry: &ManifestEntry,
        depth: Depth,
    ) -> Result<Option<(Sha256, Arc<Content>)>, Error> {
        if stays_in_memory(path) {
            let content = self.read(path, entry).map_err(|cause| self.fault(path, cause))?;
            return Ok(Some((entry.sha256, content)));
        }
        if self.is_new(path, entry) {
            self.check(path, entry, depth).map_err(|cause| self.fault(path, cause))?;
        }
        Ok(None)
    }

    fn files(&self) -> impl ParallelIterator<Item = (&str, &ManifestEntry)> {
        let files = &self.manifest.files;
        let entries = (0..files.len()).into_par_iter().filter_map(|at| files.get_index(at));
        entries.map(|(path, entry)| (path.as_str(), entry))
    }

    fn is_new(&self, path: &str, entry: &ManifestEntry) -> bool {
        self.previous.is_none_or(|site| site.manifest.files.get(path) != Some(entry))
    }

    fn read(&self, path: &str, entry: &ManifestEntry) -> io::Result<Arc<Content>> {
        if let Some(content) = self.previous.and_then(|site| site.resident.get(&entry.sha256)) {
            return Ok(content.clone());
        }
        let bytes = disk::read(&self.folder.join(path), entry)?;
        Ok(Arc::new(Content::new(bytes, &entry.sha256)))
    }

    fn check(&self, path: &str, entry: &ManifestEntry, depth: Depth) -> io::Result<()> {
        let path = self.folder.join(path);
        match depth {
            Depth::Hash => disk::verify(&disk::open(&path, entry)?.0, entry),
            Depth::Size => disk::check_size(&path, entry),
        }
    }

    fn fault(&self, path: &str, cause: io::Error) -> Error {
        let path = self.folder.join(path);
        match cause.kind() {
            io::ErrorKind::NotFound => Error::damaged(path, "it is missing"),
            io::ErrorKind::InvalidData => Error::damaged(path, cause),
            _ => Error::file(path, cause),
        }
    }

    /// Every skill, by id.
    fn skills(&self, resident: &Resident) -> Result<Vec<Arc<Skill>>, Error> {
        let skills = self.files().filter_map(|(path, _)| match DistPath::parse(path).skill()? {
            (id, SkillPart::Versions) => Some(self.skill(resident, id, path)),
            _ => None,
        });
        let mut skills = skills.collect::<Result<Vec<_>, _>>()?;
        skills.sort_by(|a, b| a.list.id.cmp(&b.list.id));
        Ok(skills)
    }

    fn skill(&self, resident: &Resident, id: &str, path: &str) -> Result<Arc<Skill>, Error> {
        // The list has the ETag of each document, so the same list means the same skill.
        let unchanged = self.previous.filter(|_| !self.is_new(path, &self.manifest.files[path]));
        if let Some(skill) = unchanged.and_then(|site| site.skills.get(id)) {
            return Ok(skill.clone());
        }
        let content = self.content(resident, path)?;
        let list: VersionList = parse(&self.folder.join(path), &content.bytes)?;
        let document = |entry: &VersionEntry| {
            self.content(resident, &layout::document(&list.id, &entry.version))
        };
        let documents = list.versions.iter().map(document).collect::<Result<_, _>>()?;
        Ok(Arc::new(Skill::new(list, documents)))
    }

    fn content(&self, resident: &Resident, path: &str) -> Result<Arc<Content>, Error> {
        let content = self.manifest.files.get(path).and_then(|entry| resident.get(&entry.sha256));
        content.cloned().ok_or_else(|| {
            Error::damaged(self.folder.join(layout::MANIFEST), format!("it does not list {path}"))
        })
    }
}

fn stays_in_memory(path: &str) -> bool {
    match DistPath::parse(path).skill() {
        Some((_, place)) => matches!(place, SkillPart::Versions | SkillPart::Document(_)),
        None => LISTINGS.contains(&path),
    }
}

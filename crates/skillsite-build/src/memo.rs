//! What the last build made of each skill, so that the next can skip the skills that did not change.
//!
//! The memo lies outside dist and only saves time. It counts for nothing unless the program, the
//! options, the day, the set of ids and the manifest on disk are the very ones that it was made with.

use std::{io::Write, path::PathBuf};

use serde::{Deserialize, Serialize};
use skillsite_model::{Sha256, Sha256Writer, to_json};
use skillsite_source::CatalogVersion;

use crate::{
    emit::Site,
    writer::{Dist, Part, Stamp},
};

/// How many memos are kept. Two output folders that share one only make each other slower.
const SLOTS: u8 = 16;

/// A smaller site is built whole in a few milliseconds.
const MIN_VERSIONS: usize = 100;

#[derive(Serialize, Deserialize)]
struct Stored {
    seal: Sha256,
    skills: Skills,
}

/// In the order of the catalog, each with the positions of its files in the manifest.
type Skills = Vec<(Built, Vec<usize>)>;

/// One skill's build.
#[derive(Serialize, Deserialize)]
pub(crate) struct Built {
    pub(crate) inputs: Sha256,
    /// The cost of its latest document, which listings need and only a full build can tell.
    pub(crate) tokens: u64,
}

pub(crate) struct Memo<'a> {
    site: Site<'a>,
    dist: &'a Dist,
    path: Option<PathBuf>,
    earlier: Option<(Stamp, Skills)>,
}

impl<'a> Memo<'a> {
    pub(crate) fn open(site: Site<'a>, dist: &'a Dist) -> Self {
        let is_large = site.catalog.versions.len() >= MIN_VERSIONS;
        let folder = site.options.memo_folder.as_ref().filter(|_| is_large);
        let path = folder.zip(dist.written_folder()).map(|(folder, out)| {
            let slot = Sha256::of(out.as_os_str().as_encoded_bytes()).as_bytes()[0] % SLOTS;
            folder.join(format!("{slot}.json"))
        });
        let mut memo = Self { site, dist, path, earlier: None };
        memo.earlier = memo.read();
        memo
    }

    /// The files and the cost of the skill at this position, if all of that can stay as it is.
    pub(crate) fn recall(&self, position: usize, inputs: Sha256) -> Option<(Part, u64)> {
        let (manifest, skills) = self.earlier.as_ref()?;
        let (built, files) = skills.get(position).filter(|(built, _)| built.inputs == inputs)?;
        Some((self.dist.keep(files, *manifest)?, built.tokens))
    }

    /// A memo that cannot be written, or is cut short, costs the next build only time.
    pub(crate) fn save(&self, skills: Skills) -> Option<()> {
        let path = self.path.as_ref()?;
        let seal = self.seal(self.dist.manifest_stamp()?)?;
        std::fs::create_dir_all(path.parent()?).ok()?;
        std::fs::write(path, to_json(&Stored { seal, skills })).ok()
    }

    fn read(&self) -> Option<(Stamp, Skills)> {
        let manifest = self.dist.manifest_stamp()?;
        let stored: Stored =
            serde_json::from_slice(&std::fs::read(self.path.as_ref()?).ok()?).ok()?;
        (stored.seal == self.seal(manifest)?).then_some((manifest, stored.skills))
    }

    fn seal(&self, manifest: Stamp) -> Option<Sha256> {
        let program = Stamp::of(&std::env::current_exe().ok()?.canonicalize().ok()?)?;
        let (out, options) = (self.dist.written_folder(), self.site.options);
        let mut hash = Sha256Writer::default();
        write!(hash, "{program:?} {out:?} {manifest:?} {options:?}").ok()?;
        for versions in self.site.catalog.skills() {
            write!(hash, " {}", versions[0].id).ok()?;
        }
        Some(hash.finish())
    }
}

/// The hash of all that a skill's own files are made from.
pub(crate) fn inputs(versions: &[CatalogVersion]) -> Sha256 {
    let mut hash = Sha256Writer::default();
    for CatalogVersion { version, digest, lifecycle, changes, skill, .. } in versions {
        hash.update(format!("{version} {lifecycle:?} {changes:?} {}", skill.is_some()).as_bytes());
        hash.update(digest.0.as_bytes());
        // The digest overlooks line ends, which bundled files keep.
        for file in skill.iter().flat_map(|skill| &skill.files) {
            hash.update(file.entry.sha256.as_bytes());
        }
    }
    hash.finish()
}

//! `packages.json`.

use std::{io, sync::Arc};

use rayon::prelude::*;
use skillsite_model::{DIST_FORMAT, Document, Package, VersionList, layout};

use super::{Emitter, Gathered, Listed, Site};
use crate::writer::Output;

pub(super) struct Packages<'a> {
    site: Site<'a>,
    skills: Gathered<(VersionList, Arc<Document>)>,
}

impl<'a> Packages<'a> {
    pub(super) fn new(site: Site<'a>) -> Self {
        Self { site, skills: Gathered::default() }
    }

    fn package(&self, (list, latest): (VersionList, Arc<Document>)) -> Option<Package> {
        let entry = list.versions.iter().find(|entry| entry.version == latest.version)?;
        let versions = String::from_utf8(self.site.version_list_file(&list)).ok()?;
        Some(Package { versions, etag: entry.etag.clone(), latest })
    }
}

impl Emitter for Packages<'_> {
    fn list(&self, &Listed { document, versions, .. }: &Listed) {
        // With these, every sunset would change the file, and so need all listings made again.
        if versions.versions.iter().any(|entry| entry.sunset.is_some()) {
            return;
        }
        self.skills.add(&document.id, (versions.clone(), Arc::clone(document)));
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        let skills = self.skills.take().into_par_iter().filter_map(|it| self.package(it)).collect();
        let packages = skillsite_model::Packages { format: DIST_FORMAT, skills };
        self.site.put_listing(output, layout::PACKAGES, &packages)
    }
}

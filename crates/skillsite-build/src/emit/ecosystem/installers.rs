//! The zips, and the two listings that link to them. One emitter, so that each zip is made once.

use std::io;

use super::{archive, discovery::Discovery, marketplace::Marketplace};
use crate::{Options, emit::Emitter, published::PublishedVersion, writer::Output};

pub(super) struct Installers<'a> {
    discovery: Option<Discovery>,
    marketplace: Option<Marketplace<'a>>,
}

impl<'a> Installers<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let discovery = options.outputs.discovery.then(Discovery::default);
        Self { discovery, marketplace: Marketplace::new(options) }
    }
}

impl Emitter for Installers<'_> {
    fn version(&self, version: &PublishedVersion, output: &Output) -> io::Result<()> {
        let marketplace = self.marketplace.as_ref().filter(|_| version.is_latest);
        let discovery_needs_zip = self.discovery.is_some() && Discovery::needs_archive(version);
        let needs_zip = discovery_needs_zip || marketplace.is_some();
        let archive = if needs_zip { archive::put(version, output)? } else { None };
        if let (Some(marketplace), Some(archive)) = (marketplace, &archive) {
            marketplace.add(version, archive);
        }
        self.discovery.iter().try_for_each(|it| it.add(version, archive.as_ref(), output))
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        self.discovery.iter().try_for_each(|discovery| discovery.finish(output))?;
        self.marketplace.iter().try_for_each(|marketplace| marketplace.finish(output))
    }
}

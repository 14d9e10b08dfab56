//! What other people's clients and hosts need.

mod archive;
mod discovery;
mod host_files;
mod host_limits;
mod installers;
mod legacy_discovery;
pub(super) mod marketplace;
pub(super) mod marketplace_names;
mod schemas;
mod spare_copies;

pub(crate) use archive::AllArchives;
pub use marketplace_names::MarketplaceName;
use skillsite_model::ManifestFiles;

use super::{Emitters, Site};
use crate::Options;

pub(super) fn emitters(site: Site<'_>) -> Emitters<'_> {
    let outputs = site.options.outputs;
    let mut emitters = Emitters::new();
    if outputs.schemas {
        emitters.push(Box::new(schemas::JsonSchemas));
        emitters.push(Box::new(schemas::OpenApi(site.options)));
    }
    emitters.push(Box::new(installers::Installers::new(site)));
    if outputs.legacy_discovery {
        emitters.push(Box::<legacy_discovery::LegacyDiscovery>::default());
    }
    if outputs.host_files {
        emitters.push(Box::new(host_files::HostFiles(site)));
        emitters.push(Box::new(spare_copies::SpareCopies));
    }
    emitters
}

/// What a common host or client will not take of a site with these files.
pub(crate) fn warnings(options: &Options, files: &ManifestFiles) -> Vec<String> {
    let of_hosts = options.outputs.host_files.then(|| host_limits::warnings(files));
    of_hosts.into_iter().flatten().chain(marketplace::warning(options)).collect()
}

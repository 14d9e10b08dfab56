//! The outputs of dist, one emitter each. A new output is a new emitter and a line in [`all`].
//!
//! Files take their places in the order in which they were put, so an emitter puts a file before
//! any that links to it.

mod browse;
mod documents;
pub(crate) mod ecosystem;
mod emitter;
mod index;
mod llms;
mod packages;
mod signing;

pub(crate) use browse::skill_pages;
pub(crate) use emitter::{Emitter, Emitters, Gathered, Listed, Site};

pub(crate) fn all(site: Site<'_>) -> Emitters<'_> {
    let outputs = site.options.outputs;
    let mut emitters: Emitters =
        vec![Box::new(documents::Documents(site)), Box::new(index::Index::new(site))];
    if !site.options.is_preview {
        emitters.push(Box::new(packages::Packages::new(site)));
    }
    if outputs.llms {
        emitters.push(Box::new(llms::Summary(site)));
    }
    if outputs.llms && !site.options.is_preview {
        emitters.extend(full_text(site));
    }
    emitters.extend(ecosystem::emitters(site));
    if outputs.browse {
        emitters.extend(browse::emitters(site));
    }
    if outputs.browse && !site.options.is_preview {
        emitters.extend(skill_pages(site));
    }
    emitters
}

/// The emitter of `llms-full.txt`.
pub(crate) fn full_text(site: Site<'_>) -> Emitters<'_> {
    vec![Box::new(llms::FullText(site))]
}

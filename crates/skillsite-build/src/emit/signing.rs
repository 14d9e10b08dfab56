//! Putting the files that a signed site signs. All else that the client reads hangs on these by hash.

use std::io;

use serde::Serialize;
use skillsite_model::{VersionList, layout, to_json};

use super::Site;
use crate::writer::Output;

impl Site<'_> {
    /// Puts one of [`layout::SIGNED_LISTINGS`].
    pub(super) fn put_listing(
        &self,
        output: &Output,
        path: &str,
        listing: &impl Serialize,
    ) -> io::Result<()> {
        debug_assert!(layout::SIGNED_LISTINGS.contains(&path));
        match self.options.signer {
            Some(_) => self.put_listing_bytes(output, path, to_json(listing)),
            None => output.put_json(path.to_owned(), listing),
        }
    }

    /// The same for one that is JSON already.
    pub(super) fn put_listing_bytes(
        &self,
        output: &Output,
        path: &str,
        mut json: Vec<u8>,
    ) -> io::Result<()> {
        if let Some(signer) = &self.options.signer {
            json = signer.sign(path, self.catalog.state(), json);
        }
        output.put(path.to_owned(), &json)
    }

    /// Each skill is signed on its own, so verifying one costs the same on a site of any size.
    pub(super) fn put_version_list(&self, output: &Output, list: &VersionList) -> io::Result<()> {
        output.put(layout::versions(&list.id), &self.version_list_file(list))
    }

    /// The bytes of a skill's `versions.json`.
    pub(super) fn version_list_file(&self, list: &VersionList) -> Vec<u8> {
        let path = layout::versions(&list.id);
        match &self.options.signer {
            Some(signer) => signer.sign(&path, self.catalog.state_of(&list.id), to_json(list)),
            None => to_json(list),
        }
    }
}

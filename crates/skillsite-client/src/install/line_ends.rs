//! Git and editors convert the line ends of an installed file, which is no edit.
//!
//! A file with one kind of line end can be converted back and compared with its published hash. One
//! that mixes both cannot, so the lock also holds the hash that it has with LF alone.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use skillsite_model::Sha256;

/// For the published hash of each file that mixes line ends, its hash with LF alone.
pub(super) type MixedFiles = BTreeMap<Sha256, Sha256>;

/// Gathers the mixed files among those that are staged, on any thread.
#[derive(Default)]
pub(super) struct MixedFileLog(Mutex<MixedFiles>);

impl MixedFileLog {
    pub(super) fn note(&self, published: Sha256, bytes: &[u8]) {
        if !bytes.contains(&b'\r') || !is_text(bytes) {
            return;
        }
        let [lf, crlf] = converted_hashes(bytes);
        if lf != published && crlf != published {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(published, lf);
        }
    }

    pub(super) fn finish(self) -> MixedFiles {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Those of the published hashes that a file has, line ends aside.
pub(super) fn matching(bytes: &[u8], published: &[Sha256], mixed: &MixedFiles) -> Vec<Sha256> {
    // A file that is exactly one version's is not another's: a release may only mend line ends.
    let exact = Sha256::of(bytes);
    if published.contains(&exact) {
        return vec![exact];
    }
    if !is_text(bytes) {
        return Vec::new();
    }
    let [lf, crlf] = converted_hashes(bytes);
    let matches = |hash: &Sha256| [lf, crlf].contains(hash) || mixed.get(hash) == Some(&lf);
    published.iter().copied().filter(matches).collect()
}

/// As git judges it.
fn is_text(bytes: &[u8]) -> bool {
    !bytes.contains(&0)
}

/// The hashes of a text with LF alone, and with CRLF alone.
fn converted_hashes(text: &[u8]) -> [Sha256; 2] {
    [&b"\n"[..], b"\r\n"].map(|end| {
        let mut converted = Vec::with_capacity(text.len());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")) {
                Some(line) => converted.extend(line.iter().chain(end)),
                None => converted.extend(line),
            }
        }
        Sha256::of(&converted)
    })
}

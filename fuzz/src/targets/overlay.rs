//! Whatever an overlay holds, a server whose clock is past its day refuses the site or loads it,
//! and gives the same answer the next time.

use std::{
    fs,
    path::Path,
    sync::Once,
    time::{Duration, SystemTime},
};

use skillsite_model::{Manifest, ManifestEntry, to_json};
use skillsite_serve::{Options, Service};

use crate::files;

const DIST: &str = "tests/fixtures/signed-1/dist";
const FILES: [&str; 2] = ["overlays/2099-01-01.json", "overlays/2099-01-01.bin"];

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::numbered(FILES.map(original))
}

pub(super) fn check(input: &[u8]) {
    static COPY: Once = Once::new();
    COPY.call_once(|| files::copy(DIST, "dist"));
    let Some((path, content)) = files::choose(&FILES, input) else { return };
    let original = original(path);
    replace(path, content);

    let options = Options { clock: in_2100, ..Options::default() };
    match Service::new(Path::new("dist"), &options, drop) {
        Ok(service) => {
            // The new bytes are held to their hashes, so they cannot be others.
            assert!(path.ends_with(".json") || content.starts_with(&original));
            service.reload().unwrap();
        }
        Err(_) => assert_ne!(content, original),
    }
    replace(path, &original);
}

fn original(path: &str) -> Vec<u8> {
    files::read(&format!("{DIST}/{path}"))
}

/// Mends the manifest too, or the file would be refused before it is parsed.
fn replace(path: &str, content: &[u8]) {
    files::write(format!("dist/{path}"), content);
    let manifest = fs::read("dist/manifest.json").unwrap();
    let mut manifest: Manifest = serde_json::from_slice(&manifest).unwrap();
    manifest.files[path] = ManifestEntry::of(content);
    files::write("dist/manifest.json", to_json(&manifest));
}

fn in_2100() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(4_102_444_800)
}

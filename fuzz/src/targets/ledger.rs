//! Whatever stands in one file of a ledger, it is reported or gives only the files that were released.

#![no_main]

use std::{fs, path::PathBuf, sync::LazyLock};

use skillsite_ledger::{Calendar, Catalog, Ledger, Unreleased};
use skillsite_model::{Digest, Sha256};
use skillsite_source::{Options, Policy, Source};

struct Sample {
    folder: tempfile::TempDir,
    /// The ledger's files, with the history first.
    files: Vec<PathBuf>,
    released: Vec<Digest>,
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/format-1/skills");
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Vec::new());
    for entry in walkdir::WalkDir::new(fixture).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(fixture).unwrap();
        let copy = folder.path().join(path);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), &copy).unwrap();
            files.extend(path.starts_with(".releases").then_some(copy));
        }
    }
    files.sort_by(|a, b| b.cmp(a));
    let released = digests(&folder);
    Sample { folder, files, released }
});

fn digests(folder: &tempfile::TempDir) -> Vec<Digest> {
    let (root, options) = (folder.path(), Options::default());
    let calendar = Calendar { today: "2027-03-02".parse().unwrap(), retire_after_days: Some(30) };
    let policy = Policy::default();
    let ledger = Ledger::load(root, calendar, &());
    let released = ledger.as_ref().map(Ledger::released_ids).unwrap_or_default();
    let mut source = Source::read(root, &options, &released, &()).unwrap();
    source.judge(&policy);
    let catalog = Catalog::assemble(source, ledger, &policy, calendar, Unreleased::AsDraft);
    catalog.diagnostics.iter().for_each(|finding| drop(finding.render(root)));
    catalog.versions.iter().filter_map(|version| Some(version.skill.as_ref()?.digest)).collect()
}

/// No mutation would guess a checksum, and what lies behind it must be reached too.
fn with_checksums(history: &str) -> String {
    let sum = |json| Sha256::of(format!("notes {json}").as_bytes()).etag();
    history.lines().map(|json| format!("{json} {}\n", &sum(json)[..12])).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let (path, content) = match SAMPLE.files.get(usize::from(choice)) {
        Some(path) => (path, bytes.to_vec()),
        None => (&SAMPLE.files[0], with_checksums(&String::from_utf8_lossy(bytes)).into_bytes()),
    };
    let original = fs::read(path).unwrap();
    fs::write(path, content).unwrap();
    assert!(digests(&SAMPLE.folder).iter().all(|digest| SAMPLE.released.contains(digest)));
    fs::write(path, original).unwrap();
});

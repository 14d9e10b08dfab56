//! Any bundled file, however it is packed or encoded, is scanned within the limits, and gives
//! findings that render.

#![no_main]

use std::sync::LazyLock;

use skillsite_source::{Options, ReleasedIds, Source};

const SKILL: &str = "---\nname: a\ndescription: Use when asked.\n---\nRead `data`.\n";

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root = FOLDER.path();
    std::fs::write(root.join("SKILL.md"), SKILL).unwrap();
    std::fs::write(root.join("data"), bytes).unwrap();
    let source = Source::read(root, &Options::default(), &ReleasedIds::new(), &()).unwrap();
    for finding in &source.diagnostics {
        finding.render(root);
    }
});

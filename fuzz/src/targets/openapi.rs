//! Any API description is refused, or gives skills that read without an error and that a second
//! import leaves as they are.

#![no_main]

use std::collections::HashSet;

use skillsite_import::openapi::{Document, Import, Options, Outcome};
use skillsite_source::{Limits, ReleasedIds, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(document) = Document::parse(bytes) else { return };
    let folder = tempfile::tempdir().unwrap();
    let import = Import {
        document: &document,
        file: "api.yaml",
        options: &Options { server: Some("https://example.com".into()), ..Options::default() },
        root: folder.path(),
        taken: &HashSet::new(),
        limits: &Limits::default(),
    };
    if import.run().is_err() {
        return;
    }
    let source = Source::read(folder.path(), &Default::default(), &ReleasedIds::new(), &()).unwrap();
    assert!(!source.diagnostics.iter().any(|it| it.is_error()), "{:?}", source.diagnostics);
    let again = import.run().unwrap();
    assert!(again.vanished.is_empty());
    for (route, outcome) in again.operations {
        assert!(!matches!(outcome, Outcome::Added(..) | Outcome::Updated(..)), "{route}");
    }
});

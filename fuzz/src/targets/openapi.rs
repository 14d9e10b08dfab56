//! Any API description is refused, or gives skills that read without an error and that a second
//! import leaves as they are.

use std::{collections::HashSet, path::Path};

use skillsite_import::openapi::{Document, Error, Import, Options, Outcome, Report};
use skillsite_source::Limits;

use crate::files;

pub(super) const DESCRIPTION: &str = "tests/e2e/openapi/pets.yaml";

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let yaml = files::read(DESCRIPTION);
    let tree: serde_yaml::Value = serde_yaml::from_slice(&yaml).unwrap();
    vec![serde_json::to_vec(&tree).unwrap(), yaml]
}

pub(super) fn check(input: &[u8]) {
    let Ok(document) = Document::parse(input) else { return };
    let options = Options { server: Some("https://example.com".into()), ..Options::default() };
    files::remove("skills");
    if import(&document, &options).is_err() || !Path::new("skills").exists() {
        return;
    }
    let findings = files::source("skills").diagnostics;
    assert!(!findings.iter().any(|finding| finding.is_error()), "{findings:?}");
    assert_settled(&document, &options);
}

pub(super) fn import(document: &Document, options: &Options) -> Result<Report, Error> {
    let import = Import {
        document,
        file: "pets.yaml",
        options,
        root: Path::new("skills"),
        taken: &HashSet::new(),
        limits: &Limits::default(),
    };
    import.run()
}

/// Imports again, which must change nothing.
pub(super) fn assert_settled(document: &Document, options: &Options) {
    for (route, outcome) in import(document, options).unwrap().operations {
        assert!(!matches!(outcome, Outcome::Added(..) | Outcome::Updated(..)), "{route}");
    }
}

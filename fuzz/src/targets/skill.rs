//! Any SKILL.md is either refused with messages that render, or built into every output with a
//! header that another YAML reader takes for the same skill.

#![no_main]

use std::sync::LazyLock;

use skillsite_build::{Mode, Outputs};
use skillsite_ledger::{Calendar, Catalog, Unreleased};
use skillsite_frontmatter as frontmatter;
use skillsite_source::{Options, Policy, ReleasedIds, Source};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (root, options) = (FOLDER.path(), Options::default());
    std::fs::write(root.join("SKILL.md"), bytes).unwrap();
    let policy = Policy::default();
    let mut source = Source::read(root, &options, &ReleasedIds::new(), &()).unwrap();
    let advice = skillsite_lint::check(&source.skills, &Default::default(), &policy);
    source.diagnostics.extend(advice);
    source.judge(&policy);
    source.diagnostics.iter().for_each(|finding| drop(finding.render(root)));

    for skill in &source.skills {
        let text = skill.published_text(&skill.version());
        let header = &text[frontmatter::split(&text).unwrap().header];
        assert!(frontmatter::to_json(&text).is_some(), "{text}");
        let is_authors = |error: &serde_yaml::Error| {
            let line = error.location().and_then(|at| header.lines().nth(at.line() - 1));
            line.is_none_or(|line| skill.file.text.contains(line))
        };
        let header: serde_yaml::Value = match serde_yaml::from_str(header) {
            // That reader knows YAML 1.1, and an author's valid YAML 1.2 is published as it is.
            Err(error) if is_authors(&error) => continue,
            read => read.expect(header),
        };
        assert_eq!(header["name"].as_str(), Some(skill.id.as_str()), "{text}");
        assert!(header["description"].is_string(), "{text}");
    }

    let today = "2027-01-01".parse().unwrap();
    let calendar = Calendar { today, retire_after_days: Some(30) };
    let catalog = Catalog::assemble(source, None, &policy, calendar, Unreleased::Refused);
    let options = skillsite_build::Options {
        date: today,
        base_url: None,
        marketplace_name: None,
        title: String::new(),
        description: String::new(),
        outputs: Outputs { schemas: false, ..Outputs::default() },
        is_preview: false,
    };
    skillsite_build::build(&catalog, &options, &root.join("dist"), Mode::Check, &()).unwrap();
});

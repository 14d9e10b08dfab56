//! Any SKILL.md is either refused with messages that render, or built into every output with a
//! header that another YAML reader takes for the same skill.

use std::path::Path;

use skillsite_build::{Mode, Options, Outputs};
use skillsite_frontmatter as frontmatter;
use skillsite_ledger::{Calendar, Catalog, Unreleased};
use skillsite_source::{
    Policy, WorkingSkill,
    conflict::{LOCAL_LABEL, UPSTREAM_LABEL},
};

use crate::files;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = files::read_all("tests/fixtures/format-1-dialects/skills", ".md");
    seeds.extend(files::read_all("skills", "SKILL.md"));
    for (before, ours, theirs) in [
        ("", "HEAD", "main"),
        ("- ~~~~ diff\n<<<<<<< taught\n~~~~\n", "SEARCH", "REPLACE"),
        ("```\n", LOCAL_LABEL, UPSTREAM_LABEL),
    ] {
        let header = "---\nname: a\ndescription: Do work.\n---\n";
        let conflict = format!("<<<<<<< {ours}\none\n=======\ntwo\n>>>>>>> {theirs}\n");
        seeds.push([header, before, &conflict].concat().into_bytes());
    }
    seeds
}

pub(super) fn check(input: &[u8]) {
    files::write("skills/a/SKILL.md", input);
    let policy = Policy::default();
    let mut source = files::source("skills");
    let advice = skillsite_lint::check(&source.skills, &Default::default(), &policy);
    source.diagnostics.extend(advice);
    source.judge(&policy);
    for finding in &source.diagnostics {
        finding.render(&source.root);
    }
    for skill in &source.skills {
        check_published_header(skill);
    }

    let today = "2027-01-01".parse().unwrap();
    let calendar = Calendar { today, retire_after_days: Some(30) };
    let catalog = Catalog::assemble(source, None, &policy, calendar, Unreleased::Refused);
    let options = Options {
        date: today,
        base_url: None,
        marketplace_name: None,
        title: String::new(),
        description: String::new(),
        outputs: Outputs { schemas: false, ..Outputs::default() },
        is_preview: false,
        audience: None,
        signer: None,
    };
    skillsite_build::build(&catalog, &options, Path::new("dist"), Mode::Check, &()).unwrap();
}

fn check_published_header(skill: &WorkingSkill) {
    let text = skill.published_text(&skill.version());
    let header = &text[frontmatter::split(&text).unwrap().header];
    assert!(frontmatter::to_json(&text).is_some(), "{text}");
    let is_authors = |error: &serde_yaml::Error| {
        let line = error.location().and_then(|at| header.lines().nth(at.line() - 1));
        line.is_none_or(|line| skill.file.text.contains(line))
    };
    let header: serde_yaml::Value = match serde_yaml::from_str(header) {
        // That reader knows YAML 1.1, and an author's valid YAML 1.2 is published as it is.
        Err(error) if is_authors(&error) => return,
        read => read.expect(header),
    };
    assert_eq!(header["name"].as_str(), Some(skill.id.as_str()), "{text}");
    assert!(header["description"].is_string(), "{text}");
}

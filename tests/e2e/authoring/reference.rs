//! `docs/rules.md`, which is generated from the rule table.

use std::collections::HashSet;

use skillsite_lint as lint;
use skillsite_source::{Level, Rule};

use crate::harness::assert_current;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated: SKILLSITE_BLESS=1 cargo test --test e2e rule_reference -->

`skillsite check --explain RULE` prints the same. The [settings](settings.md#rules) can change a rule's
level, or allow it in some files. The warnings for structured fields leave plain Agent Skills alone.
";

/// The sections of the page, in order.
const HEADINGS: [&str; 6] = [
    "Errors that cannot be allowed",
    "Other errors",
    "Warnings",
    "Warnings for structured fields",
    "Notes",
    "Off by default",
];

fn heading(rule: &Rule) -> &'static str {
    let [fixed_errors, errors, warnings, structured_warnings, notes, off] = HEADINGS;
    match rule.level {
        Level::Error if rule.adjustable => errors,
        Level::Error => fixed_errors,
        Level::Warning if lint::is_only_for_tools(rule) => structured_warnings,
        Level::Warning => warnings,
        Level::Note => notes,
        Level::Off => off,
    }
}

#[test]
fn the_rule_reference_is_current() {
    let mut page = INTRODUCTION.to_owned();
    for section in HEADINGS {
        page += &format!("\n## {section}\n\n");
        for rule in lint::all_rules() {
            if heading(rule) == section {
                let Rule { name, explanation, fix, .. } = rule;
                page += &format!("- `{name}`: {explanation} *Fix:* {fix}.\n");
            }
        }
    }
    assert_current("docs/rules.md", &page);
}

#[test]
fn no_two_rules_share_a_name() {
    let mut names = HashSet::new();
    lint::all_rules()
        .into_iter()
        .for_each(|rule| assert!(names.insert(rule.name), "{}", rule.name));
}

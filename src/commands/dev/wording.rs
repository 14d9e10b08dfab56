//! What the pages of a preview say of a rebuild.

use std::path::Path;

use skillsite::preview::{Effect, Rebuild};
use skillsite_ledger::release::{DraftVersion, Released};
use skillsite_model::{SkillId, text::count};
use skillsite_serve::{PreviewReport, PreviewWarning, UnreleasedMark};
use skillsite_source::{Diagnostic, Level, Mask, rules};

use crate::commands::{ledger, release, source};

/// How many errors a page shows. The terminal has them all.
const MAX_ERRORS: usize = 20;
const LAST_GOOD: &str = "This is the last good page, without your latest edits.";

/// Whether there is nothing to show, and no error to account for that.
pub(super) fn has_no_skills(rebuild: &Rebuild) -> bool {
    rebuild.site.is_empty() && !all_findings(rebuild).any(Diagnostic::is_error)
}

pub(super) fn report(rebuild: &Rebuild) -> PreviewReport {
    PreviewReport {
        headline: headline(rebuild),
        errors: errors(rebuild),
        warnings: warnings(rebuild),
    }
}

/// For a source that could not be read at all. A failure may quote a line of the settings.
pub(super) fn report_of_failure(failure: &str) -> PreviewReport {
    let errors = Mask::default().apply(failure);
    PreviewReport { headline: LAST_GOOD.to_owned(), errors, warnings: Vec::new() }
}

/// The drafts, and then what `release` would record.
pub(super) fn marks(rebuild: &Rebuild) -> Vec<UnreleasedMark> {
    let drafts = rebuild.drafts.iter().map(mark_of_draft);
    drafts.chain(rebuild.summary.released.iter().map(mark_of_release)).collect()
}

fn mark_of_draft(DraftVersion { id, version, key, .. }: &DraftVersion) -> UnreleasedMark {
    let condition = match key {
        Some(key) => format!("`{key}` is set"),
        None => "it has a template's description".to_owned(),
    };
    let text =
        format!("A release leaves it out while {condition}. Once finished, it is {version}.");
    UnreleasedMark { id: id.clone(), version: version.clone(), label: "Draft", text }
}

fn mark_of_release(released: &Released) -> UnreleasedMark {
    let Released { id, previous, version, needs_consent, .. } = released;
    let text = match previous {
        Some(previous) if *needs_consent => format!(
            "It breaks {previous}, so it becomes {version} only with \
             `skillsite release --only {id} --major`."
        ),
        // Other prereleases may lie between the two.
        Some(previous) if version.is_prerelease() => {
            format!("A release would make it {version}, with its changes counted from {previous}.")
        }
        Some(previous) => format!("A release would make it {version}, after {previous}."),
        None => format!("A release would make it {version}."),
    };
    UnreleasedMark { id: id.clone(), version: version.clone(), label: "Unreleased", text }
}

fn all_findings(rebuild: &Rebuild) -> impl Iterator<Item = &Diagnostic> {
    rebuild.findings.iter().chain(&rebuild.draft_findings)
}

fn headline(rebuild: &Rebuild) -> String {
    if has_no_skills(rebuild) {
        return format!("There are no skills yet: {}.", source::NO_SKILL_HINT);
    }
    let errors_in = |found: &[Diagnostic]| found.iter().filter(|it| it.is_error()).count();
    let cause = match (errors_in(&rebuild.findings), errors_in(&rebuild.draft_findings)) {
        (0, 0) => return String::new(),
        (0, errors) => {
            format!("Drafts have {}, which would stop no release.", count(errors, "error"))
        }
        (errors, _) => format!("{} would stop a release.", count(errors, "error")),
    };
    match rebuild.effect {
        Effect::HeldBack => format!("{LAST_GOOD} {cause}"),
        Effect::Unchanged | Effect::Changed => format!("What has an error is not shown. {cause}"),
    }
}

fn errors(rebuild: &Rebuild) -> String {
    let errors: Vec<&Diagnostic> = all_findings(rebuild).filter(|it| it.is_error()).collect();
    let mut shown: Vec<String> =
        errors.iter().take(MAX_ERRORS).map(|error| error.render(&rebuild.root)).collect();
    if errors.len() > MAX_ERRORS {
        shown.push(format!("The terminal shows {} more.", errors.len() - MAX_ERRORS));
    }
    anstream::adapter::strip_str(&shown.join("\n\n")).to_string()
}

/// All that `release` would warn of: first what follows from the new versions, then the findings.
fn warnings(rebuild: &Rebuild) -> Vec<PreviewWarning> {
    let mut warnings = Vec::new();
    for released in &rebuild.summary.released {
        for (warning, hint) in release::warnings(released) {
            let hint = hint.map(|hint| format!("\n  hint: {hint}")).unwrap_or_default();
            warnings.push(about(&released.id, format!("warning: {warning}{hint}")));
        }
    }
    for (id, warning) in ledger::warnings(&rebuild.summary.consequences) {
        warnings.push(about(id, format!("warning: {warning}")));
    }
    for finding in all_findings(rebuild) {
        // The mark on a template's page says as much.
        if finding.level == Level::Warning && finding.rule != &rules::TEMPLATE {
            let skill = finding.skill.as_ref().and_then(|path| rebuild.ids.get(path)).cloned();
            warnings.push(PreviewWarning { skill, text: in_brief(finding, &rebuild.root) });
        }
    }
    warnings
}

fn about(id: &SkillId, text: String) -> PreviewWarning {
    PreviewWarning { skill: Some(id.clone()), text }
}

/// Without the excerpt, which is slow to lay out for thousands of warnings on each save.
fn in_brief(finding: &Diagnostic, root: &Path) -> String {
    let Diagnostic { rule, location, message, fix, .. } = finding;
    let line = location.as_ref().map(|at| format!(":{}", at.line)).unwrap_or_default();
    let path = finding.path_from(root);
    format!("warning[{}]: {path}{line}: {message}\n  fix: {fix}", rule.name)
}

//! What the pages of a preview say of the last reading of the source. All of it is plain text.

use serde::Serialize;
use skillsite_model::SkillId;

/// How many warnings one page shows.
const MAX_WARNINGS: usize = 20;

/// The findings of one rebuild.
#[derive(Debug, Clone, Default)]
pub struct PreviewReport {
    /// What the errors mean for the page, or what to do next; empty if there is nothing to say.
    pub headline: String,
    /// The errors, which every page shows.
    pub errors: String,
    /// The warnings. A skill's pages leave out those of other skills.
    pub warnings: Vec<PreviewWarning>,
}

/// One warning.
#[derive(Debug, Clone)]
pub struct PreviewWarning {
    /// The skill that it is about, if it is about one.
    pub skill: Option<SkillId>,
    /// The place, the message and what to do.
    pub text: String,
}

/// The warnings of one page.
#[derive(Serialize)]
pub(super) struct PageWarnings<'a> {
    first: Vec<&'a str>,
    total: usize,
}

impl PreviewReport {
    /// For the pages of a skill or, with `None`, for those that list them all.
    pub(super) fn warnings_for(&self, skill: Option<&str>) -> PageWarnings<'_> {
        let mut warnings = PageWarnings { first: Vec::new(), total: 0 };
        for warning in &self.warnings {
            if let (Some(shown), Some(about)) = (skill, &warning.skill)
                && about.as_str() != shown
            {
                continue;
            }
            warnings.total += 1;
            if warnings.first.len() < MAX_WARNINGS {
                warnings.first.push(&warning.text);
            }
        }
        warnings
    }
}

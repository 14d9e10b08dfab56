//! What the commands that change the ledger share: their target, their reports and their hints.

use std::path::{Path, PathBuf};

use skillsite::project::{Project, Purpose};
use skillsite_ledger::release::{Consequences, Error};
use skillsite_model::{Date, ParseError, Range, SkillId, SkillRef};
use skillsite_source::LEDGER_FOLDER;

use super::source::SourceArgs;
use crate::{
    console,
    failure::{Failure, Outcome},
    findings,
};

/// Some released versions of one skill.
#[derive(clap::Args)]
pub(super) struct Target {
    /// Some versions of a skill or, without a range, the skill as a whole
    #[arg(value_name = "ID[@RANGE]", value_parser = id_and_range)]
    pub(super) skill: (SkillId, Option<Range>),

    /// The folder of skills [default: skills]
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,

    /// The day to record [default: today in UTC]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<Date>,
}

impl Target {
    pub(super) fn open(&self) -> Outcome<Project> {
        SourceArgs { source: self.source.clone(), date: self.date }.open(Purpose::Read)
    }
}

/// To npm an empty range means every version, but `id@$UNSET` must not retire them all.
fn id_and_range(text: &str) -> Result<(SkillId, Option<Range>), String> {
    if text.trim_end().ends_with('@') {
        return Err("a version or a range must follow the `@`".to_owned());
    }
    let SkillRef { id, range } = text.parse().map_err(|error: ParseError| error.to_string())?;
    Ok((id, text.contains('@').then_some(range)))
}

pub(super) fn report(consequences: &Consequences) {
    for (_, warning) in warnings(consequences) {
        console::warning(warning);
    }
}

/// Each consequence in words, with the skill that it befalls.
pub(super) fn warnings(consequences: &Consequences) -> Vec<(&SkillId, String)> {
    let mut warnings = Vec::new();
    for (id, version, day) in &consequences.sunsets {
        warnings.push((id, format!("{id} {version} and earlier now retire on {day}")));
    }
    for (id, day) in &consequences.left_empty {
        let left = match consequences.prereleases_left.get(id) {
            Some(newest) => format!("only prereleases left (the newest is {newest})"),
            None => "no version left".to_owned(),
        };
        let warning = match day {
            Some(day) => format!("{id} will have {left} from {day}"),
            None => format!("{id} has {left}"),
        };
        warnings.push((id, warning));
    }
    warnings
}

pub(super) fn ask_to_publish(project: &Project) {
    let ledger = project.root.join(LEDGER_FOLDER);
    console::note(format!("Commit {}, and build to publish this", ledger.display()));
}

/// Prints the errors behind a refusal to change the ledger.
pub(super) fn failure(error: Error, root: &Path, consequence: &str) -> Failure {
    let hint = match &error {
        Error::Invalid(found) => return findings::failure(found, root, consequence),
        Error::Io(_) => "nothing is lost; run the command again to finish",
        Error::NoLedger => {
            "run `skillsite release` first, or write `deprecated` or `retired` in the frontmatter"
        }
        Error::SunsetPassed(_) => "`skillsite retire` stops serving a version at once",
        Error::Needed(_) => "retire those first, or pass --force",
        Error::Purged(..) => "release its text again, under a new number",
        Error::NotMerged(_) => "merge that branch, then run the command again",
        _ => return error.into(),
    };
    Failure::new(error).hint(hint)
}

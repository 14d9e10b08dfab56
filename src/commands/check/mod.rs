//! `skillsite check`.

mod explain;
mod formats;
mod published;

use std::path::Path;

use skillsite::{check::Check, project::Purpose};
use skillsite_model::text::count;
use skillsite_source::{Diagnostic, Level};

use super::source::{NO_SKILL_HINT, SourceArgs, strictness};
use crate::{
    console,
    failure::{Failure, Outcome},
    progress::Bar,
};
use formats::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,

    /// Make the repairs that are safe, and report what is left
    #[arg(long)]
    fix: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// Say what a rule finds and why, or list the rules
    #[arg(long, value_name = "RULE", conflicts_with_all = ["fix", "against", "format"])]
    explain: Option<Option<String>>,

    /// Also fail if the ledger rewrites this branch's, or adds a release whose text has changed since
    #[arg(long, value_name = "BRANCH", conflicts_with = "explain")]
    base: Option<String>,

    /// Also check the site of this audience, which is then what --against compares
    #[arg(long, value_name = "NAME", conflicts_with = "explain")]
    audience: Option<String>,

    #[command(flatten)]
    published: published::Args,
}

pub(crate) fn run(args: Args) -> Outcome {
    if let Some(rule) = args.explain {
        return explain::run(rule.as_deref());
    }
    let project = args.source.open(Purpose::Check { audience: args.audience })?;
    let root = &project.root;
    if args.fix {
        for (path, repairs) in project.repair(&Bar::new())? {
            console::note(format!(
                "Made {} in {}",
                count(repairs, "repair"),
                root.join(path).display()
            ));
        }
    }
    let mut check = Check::read(&project, &Bar::new())?;
    if let Some(base) = &args.base {
        check.compare_with_base(base)?;
    }
    // The findings about the source are printed even if the site cannot be read.
    let comparison = match check.narrow_to_audience() {
        Ok(()) => args.published.compare(&project, &mut check),
        Err(error) => Err(error.into()),
    };
    let checked = check.finish(strictness(args.strict));
    console::data(args.format.write(&checked.findings, root)?)?;

    let verdict = sum_up(&checked.findings, checked.skills, root);
    comparison.and(verdict)
}

fn sum_up(found: &[Diagnostic], skills: usize, root: &Path) -> Outcome {
    let at = |level| found.iter().filter(|finding| finding.level == level).count();
    let (errors, warnings, notes) = (at(Level::Error), at(Level::Warning), at(Level::Note));
    if skills == 0 && errors == 0 {
        let failure = Failure::new(format!("{} holds no skill to check", root.display()));
        return Err(failure.hint(NO_SKILL_HINT));
    }
    let counts = [(errors, "error"), (warnings, "warning"), (notes, "note")];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(*number, noun))
        .collect();
    let tally = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    // A skill with an error is not in the catalog, so then their number would mislead.
    let checked =
        if errors == 0 { count(skills, "skill") } else { format!("the folder {}", root.display()) };
    console::note(format!("Checked {checked}: {tally}"));

    let repairable = found.iter().filter(|finding| !finding.edits.is_empty()).count();
    if repairable > 0 {
        console::hint(format!("--fix repairs {repairable} of these"));
    }
    if let Some(gravest) = found.iter().rev().max_by_key(|finding| finding.level) {
        console::hint(format!(
            "`skillsite check --explain {}` says more about a rule",
            gravest.rule.name
        ));
    }
    if errors == 0 { Ok(()) } else { Err(Failure::REPORTED) }
}

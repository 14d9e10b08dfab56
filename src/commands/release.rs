//! `skillsite release`.

use skillsite::project::Purpose;
use skillsite_ledger::release::{Heritage, Reconciled, Released, Request};
use skillsite_model::{
    Bump, SkillId, Version,
    text::{count, one_line},
};
use skillsite_source::rules;

use super::{ledger, source::SourceArgs};
use crate::{console, failure::Outcome, findings, progress::Bar};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("bump"))]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Release only this skill; may be repeated
    #[arg(long, value_name = "ID", value_parser = typed_id)]
    only: Vec<SkillId>,

    /// Give each changed skill a new major version, which deprecates the old one
    #[arg(long, group = "bump")]
    major: bool,

    /// Give each changed skill a new minor version
    #[arg(long, group = "bump")]
    minor: bool,

    /// Give each changed skill a new patch version, and refuse a larger change
    #[arg(long, group = "bump")]
    patch: bool,

    /// A note on each new version, which its list of versions shows
    #[arg(long, short, value_name = "TEXT")]
    message: Option<String>,

    /// After a merge or a review: keep this published branch's releases, and release on top of them
    #[arg(long, value_name = "BRANCH")]
    reconcile: Option<String>,

    /// Say what would be released, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn typed_id(text: &str) -> Result<SkillId, &'static str> {
    SkillId::normalize(text).ok_or("expected a skill id, such as file-read")
}

pub(crate) fn run(args: Args) -> Outcome {
    let project = args.source.open(Purpose::Read)?;
    let root = &project.root;
    let flags = [(args.major, Bump::Major), (args.minor, Bump::Minor), (args.patch, Bump::Patch)];
    let mut request = Request {
        only: args.only,
        bump: flags.into_iter().find_map(|(is_set, bump)| is_set.then_some(bump)),
        note: args.message.map(|note| note.trim().to_owned()).filter(|note| !note.is_empty()),
        reconciled: None,
        dry_run: args.dry_run,
    };
    let outcome = match &args.reconcile {
        Some(branch) => project.reconcile(branch, &mut request, &Bar::new()),
        None => project.release(&request, &Bar::new()),
    };
    let summary = outcome.map_err(|error| ledger::failure(error, root, "nothing was released"))?;

    findings::sum_up(&summary.diagnostics, root);
    if let Some((branch, reconciled)) = args.reconcile.zip(request.reconciled.as_ref()) {
        report_merge(&branch, reconciled);
    }
    console::data(summary.released.iter().map(describe).collect::<String>())?;
    summary.released.iter().for_each(warn_of);
    ledger::report(&summary.consequences);

    let has_templates = summary.diagnostics.iter().any(|it| it.rule == &rules::TEMPLATE);
    let versions = count(summary.released.len(), "version");
    console::note(match (summary.released.is_empty(), args.dry_run) {
        (true, _) if has_templates => {
            "Nothing else has changed, so nothing was released".to_owned()
        }
        (true, false) if request.reconciled.is_some() => {
            format!("Nothing is left to release; commit {} as it is now", root.display())
        }
        (true, _) => "Nothing has changed since the last release".to_owned(),
        (false, true) => format!("Would release {versions}; nothing was written"),
        (false, false) => {
            format!("Released {versions}; commit {} with its .releases folder", root.display())
        }
    });
    Ok(())
}

fn report_merge(branch: &str, reconciled: &Reconciled) {
    for (id, dropped) in &reconciled.dropped {
        let numbers: Vec<String> = dropped.iter().map(Version::to_string).collect();
        let mut line = format!("{id} now continues its history on {branch}");
        if !numbers.is_empty() {
            line += &format!(", without the other branch's {}", numbers.join(", "));
        }
        console::note(line);
    }
    for id in &reconciled.not_restored {
        console::warning(format!(
            "the other branch restored {id} while {branch} withdrew it; it stays withdrawn"
        ));
    }
}

fn warn_of(released: &Released) {
    for (warning, hint) in warnings(released) {
        console::warning(warning);
        if let Some(hint) = hint {
            console::hint(hint);
        }
    }
}

/// What its author should know of a new version, each with what to do about it, if anything.
pub(super) fn warnings(released: &Released) -> Vec<(String, Option<String>)> {
    let Released { id, version, status, heritage, left_behind, .. } = released;
    let mut warnings = Vec::new();
    match heritage {
        Some(Heritage::General) => warnings.push((
            format!("{id} is {status}, and so is {version}"),
            Some(format!("`skillsite restore {id}` makes it active again")),
        )),
        Some(Heritage::TextOf(old)) => warnings.push((
            format!("{id} {version} is {status}: it still has the text of {old}"),
            Some(format!("mend that text, or run `skillsite restore {id}@{version}`")),
        )),
        Some(Heritage::PartOf(old)) => warnings.push((
            format!("{id} {version} is served, and keeps some of the text of the retired {old}"),
            None,
        )),
        None => {}
    }
    for dependant in left_behind {
        let warning = format!(
            "{id} {version} leaves behind {dependant}; the old major stays while it is needed"
        );
        warnings.push((warning, None));
    }
    warnings
}

pub(super) fn describe(released: &Released) -> String {
    let Released { id, previous, version, files, changes, deprecates, .. } = released;
    let mut lines = vec![match previous {
        Some(previous) => format!("{id} {previous} -> {version}"),
        None => format!("{id} {version} (first release)"),
    }];
    if previous.is_none() {
        lines.extend(files.iter().map(|path| format!("  includes {}", one_line(path.as_str()))));
    }
    for change in changes {
        lines.push(format!(
            "  {}{}",
            if change.breaking { "breaking: " } else { "" },
            one_line(&change.summary)
        ));
    }
    lines.extend(deprecates.as_ref().map(|(old, sunset)| match sunset {
        Some(day) => format!("  {old} and earlier are deprecated, and retire on {day}"),
        None => format!("  {old} and earlier are deprecated, with no sunset for now"),
    }));
    lines.join("\n") + "\n"
}

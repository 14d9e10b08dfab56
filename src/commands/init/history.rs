//! `skillsite init --history`.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use skillsite::{
    history::{self, Error},
    omissions::is_omission,
    project::Project,
};
use skillsite_ledger::release::{self, Backfill, Backfilled};
use skillsite_model::{
    Date, RelativePath, SkillId,
    text::{count, one_line},
};
use skillsite_source::{
    LEDGER_FOLDER,
    past::{self, Revision, Skipped},
};

use crate::{
    console,
    failure::{Failure, Outcome},
    findings,
    progress::Bar,
};

/// Enough to tell the commits of a large repository apart.
const HASH_DIGITS: usize = 10;

pub(super) fn plan_and_show(project: &Project) -> Outcome<Backfill> {
    let root = &project.root;
    let planned = history::plan(project, &Bar::new());
    let mut planned = planned.map_err(|error| failure(error, root))?;
    let today = project.calendar.today;
    console::data(describe_all(&planned.released, today))?;

    planned.diagnostics.retain(is_omission);
    findings::sum_up(&planned.diagnostics, root);
    for skipped in &planned.past.skipped {
        console::warning(describe_skipped(skipped, root));
    }
    for folder in &planned.past.earlier_sources {
        console::note(format!("Followed skills back to ./{} of the repository", one_line(folder)));
    }
    for (skill, version) in &planned.renumbered {
        console::note(format!(
            "The version in {} becomes {version}, where its history ends",
            one_line(&root.join(&skill.file.path).to_string_lossy())
        ));
    }
    if let Some(day) = planned.sunset {
        console::note(format!("Older majors are deprecated, and none retires before {day}"));
    }
    Ok(planned)
}

pub(super) fn save(project: &Project, planned: &mut Backfill) -> Outcome {
    let saved = history::save(project, planned, &Bar::new());
    saved.map_err(|error| failure(error, &project.root))?;
    console::note(format!(
        "Released {} into the ledger, {}; the next build publishes them all",
        count(planned.released.len(), "version"),
        project.root.join(LEDGER_FOLDER).display(),
    ));
    Ok(())
}

/// Each release, oldest first. A file that the skill no longer has is named where it first appears,
/// because it may have been deleted for a reason.
fn describe_all(releases: &[Backfilled], today: Date) -> String {
    let newest: HashMap<&SkillId, &Backfilled> = releases.iter().map(|it| (&it.id, it)).collect();
    let mut known: HashSet<(&SkillId, &RelativePath)> = HashSet::new();
    for (id, release) in newest {
        known.extend(release.files.iter().map(|path| (id, path)));
    }
    let mut text = String::new();
    for release in releases {
        text += &describe(release, today);
        for path in &release.files {
            if known.insert((&release.id, path)) {
                text += &format!("  publishes {}, since deleted\n", one_line(path.as_str()));
            }
        }
    }
    text
}

fn describe(release: &Backfilled, today: Date) -> String {
    let Backfilled { id, version, reason, revision, .. } = release;
    let (date, origin) = match revision {
        Some(revision) => (revision.date, name(revision)),
        None => (today, "work tree".to_owned()),
    };
    let reason = one_line(reason.as_deref().unwrap_or("first release"));
    format!("{date}  {origin:HASH_DIGITS$}  {id} {version}: {reason}\n")
}

fn describe_skipped(skipped: &Skipped, root: &Path) -> String {
    match skipped {
        Skipped::Invalid(revision, error) => format!(
            "skipped {} of {}: {}: {} [{}]",
            name(revision),
            revision.date,
            error.path_from(root),
            one_line(&error.message),
            error.rule.name
        ),
        Skipped::Deleted(revision, id) => format!(
            "skipped what {id} was before {}, which deleted it; it came back with another text",
            name(revision)
        ),
        Skipped::Outside(revision, id) => {
            format!("skipped what {id} was outside the source, up to {}", name(revision))
        }
        Skipped::Private { id, path, place } => format!(
            "skipped {} of {id}, which is kept unpublished as ./{} of the repository",
            one_line(path.as_str()),
            one_line(place)
        ),
        Skipped::Renamed { revision, id, old_id } => {
            format!("skipped what {id} was up to {}, when its id was {old_id}", name(revision))
        }
    }
}

fn name(revision: &Revision) -> String {
    match &revision.tag {
        Some(tag) => one_line(tag).into_owned(),
        None => revision.commit.chars().take(HASH_DIGITS).collect(),
    }
}

fn failure(error: Error, root: &Path) -> Failure {
    let hint = match &error {
        Error::Release(release::Error::Invalid(found)) => {
            return findings::failure(found, root, "nothing was written");
        }
        Error::HasLedger(_) => format!(
            "if none of it was ever published, remove {} and try again",
            root.join(LEDGER_FOLDER).display()
        ),
        Error::Past(past::Error::Shallow) => "run `git fetch --unshallow --tags`".to_owned(),
        Error::Past(past::Error::NotInGit | past::Error::NoCommits) => {
            "leave out --history".to_owned()
        }
        _ => return error.into(),
    };
    Failure::new(error).hint(hint)
}

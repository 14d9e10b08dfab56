//! `skillsite build`.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use skillsite::{
    build::{Build, Error, InvalidSkills},
    project::{BuildOverrides, Project, Purpose},
};
use skillsite_build::{BaseUrl, Mode, RefusedOutput, Report};
use skillsite_ledger::{AudienceError, Catalog, Unreleased};
use skillsite_model::{
    RelativePath,
    text::{count, shell_word},
};
use skillsite_sign::Signer;

use super::source::{NO_SKILL_HINT, SourceArgs, strictness};
use crate::{
    console,
    failure::{Failure, Outcome},
    findings,
    progress::Bar,
    signing,
};

/// How many stale paths `--check` names.
const MAX_NAMED: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Where to write the site [default: dist]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Where the site will be published, for clients that need absolute links
    #[arg(long, value_name = "URL")]
    base_url: Option<BaseUrl>,

    /// Publish only the skills of this audience from the settings
    #[arg(long, value_name = "NAME")]
    audience: Option<String>,

    /// Write nothing, and exit with 1 if the site is out of date
    #[arg(long)]
    check: bool,

    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,

    /// Publish unreleased changes as prereleases
    #[arg(long)]
    drafts: bool,

    /// Leave out the skills that have errors, and publish the rest
    #[arg(long)]
    skip_invalid: bool,

    /// Sign the site with this OpenSSH Ed25519 key [default: the key in SKILLSITE_SIGNING_KEY]
    #[arg(long, value_name = "KEY")]
    sign: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let started = Instant::now();
    let strictness = strictness(args.strict);
    let overrides = BuildOverrides {
        out: args.out,
        base_url: args.base_url,
        audience: args.audience,
        strictness,
    };
    let project = args.source.open(Purpose::Build(overrides))?;
    let signer = signing::signer(args.sign.as_deref(), &project.root)?;
    let key = signer.as_ref().map(Signer::public_key);
    let project = project.signed_by(signer);
    let unreleased = if args.drafts { Unreleased::AsDraft } else { Unreleased::Refused };
    let invalid = if args.skip_invalid { InvalidSkills::Skip } else { InvalidSkills::Refuse };
    let mode = if args.check { Mode::Check } else { Mode::Write };

    let prepared = Build::prepare(&project, unreleased, invalid, &Bar::new());
    let build = prepared.map_err(|error| failure(error, &project))?;
    let warnings = print_findings(&build, &project.root);
    let finished = build.finish(mode, &Bar::new());
    let report = finished.map_err(|error| failure(error, &project))?;

    report.warnings.iter().for_each(console::warning);
    if args.check {
        return print_stale_files(&report, &project.out);
    }
    console::note(format!(
        "Built {} ({}) into {} in {:.2} s: the index costs about {} tokens; {}; {} of {} written",
        count(report.skills, "skill"),
        count(report.versions, "version"),
        project.out.display(),
        started.elapsed().as_secs_f64(),
        report.index_tokens,
        count(warnings + report.warnings.len(), "warning"),
        report.written.len(),
        count(report.files, "file"),
    ));
    if let Some(key) = key {
        console::note(format!("Signed with {}", key.fingerprint()));
    }
    print_advice(&build.catalog, &project.root);
    Ok(())
}

/// Tells of the versions that no index lists, and of a missing ledger.
fn print_advice(catalog: &Catalog, root: &Path) {
    for draft in catalog.versions.iter().filter(|it| it.version.is_draft()) {
        console::note(format!("{}@{} is a draft, and in no index", draft.id, draft.version));
    }
    for versions in catalog.skills() {
        let newest = &versions[0];
        if !newest.version.is_draft() && versions.iter().all(|it| it.version.is_prerelease()) {
            console::note(format!(
                "{}@{} is a prerelease, and the skill is in no index until it has a version without one",
                newest.id, newest.version
            ));
        }
    }
    if !catalog.has_ledger {
        let root = root.to_string_lossy();
        console::hint(format!(
            "to keep every version that you publish, run `skillsite release {}`",
            shell_word(&root)
        ));
    }
}

fn failure(error: Error, project: &Project) -> Failure {
    let untouched = format!("{} is as it was", project.out.display());
    match error {
        Error::Invalid(found) => findings::failure(&found, &project.root, &untouched),
        Error::NoSkills => {
            let root = project.root.display();
            Failure::new(format!("{root} holds no skill to publish; {untouched}"))
                .hint(NO_SKILL_HINT)
        }
        Error::Audience(_, AudienceError::Needs(_)) => Failure::new(error).hint(
            "add what they need to the audience's `skills`, or retire the versions that need it",
        ),
        Error::Audience(_, AudienceError::UnknownTag { .. }) => Failure::new(error).hint(
            "add it to `tags` in a skill's header and release that, or list ids under the \
             audience's `skills`",
        ),
        Error::Audience(ref name, AudienceError::Discloses(key)) => {
            let hint = format!("give [audiences.{name}] a `{key}` of its own");
            Failure::new(error).hint(hint)
        }
        Error::Output(skillsite_build::Error::Refused(refused)) => refusal(refused),
        error => error.into(),
    }
}

fn refusal(refused: RefusedOutput) -> Failure {
    let hint = match refused {
        RefusedOutput::OverSources(..) => "choose another folder with --out",
        RefusedOutput::NotADist(_) => "choose another folder with --out, or empty it",
        RefusedOutput::OtherAudience(..) => {
            "name that audience with --audience, choose another folder with --out, or remove this one"
        }
        RefusedOutput::OtherKey(..) => {
            "pass that key as --sign, or name its successor with `skillsite hand-over`; \
             if the key is lost or the site was never published, remove its folder"
        }
        RefusedOutput::InTheWay(_) => "move it, or turn that output off under [outputs]",
        RefusedOutput::ReplacesRelease(..) | RefusedOutput::DropsRelease(..) => {
            "take .releases back from the commit that was published, and release again; \
             if this site was never published, remove its folder"
        }
        RefusedOutput::UndoesNotice(..) => {
            "run `skillsite release --reconcile COMMIT` with the commit that was published; \
             if this site was never published, remove its folder"
        }
        _ => return refused.into(),
    };
    Failure::new(refused).hint(hint)
}

/// Prints the findings, and gives the number of warnings.
fn print_findings(build: &Build, root: &Path) -> usize {
    let found = &build.catalog.diagnostics;
    findings::print_errors(found, root);
    let warnings = findings::sum_up(found, root);
    for path in &build.skipped {
        console::warning(format!("left out {}, which has an error", root.join(path).display()));
    }
    warnings
}

fn print_stale_files(report: &Report, out: &Path) -> Outcome {
    let mut stale: Vec<(&RelativePath, &str)> =
        report.written.iter().map(|path| (path, "differs or is missing")).collect();
    stale.extend(report.removed.iter().map(|path| (path, "is left over")));
    if stale.is_empty() {
        console::note(format!("{} is up to date", out.display()));
        return Ok(());
    }
    stale.sort_unstable();
    for (path, fault) in stale.iter().take(MAX_NAMED) {
        console::note(format!("{} {fault}", out.join(path).display()));
    }
    let failure =
        Failure::new(format!("{} is out of date in {}", out.display(), count(stale.len(), "file")));
    Err(failure.hint("run the same command without --check"))
}

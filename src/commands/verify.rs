//! `skillsite verify`.

use std::path::PathBuf;

use skillsite::{
    build,
    project::{BuildOverrides, Project, Purpose},
    settings::Settings,
};
use skillsite_client::{Audit, Site};
use skillsite_ledger::{Catalog, Unreleased};
use skillsite_model::text::count;

use super::{
    site::{self, Access, Operand, hide_cache_flag},
    source::SourceArgs,
};
use crate::{
    console,
    failure::{Failure, Outcome},
    progress::Bar,
};

/// How many faults are named.
const MAX_NAMED: usize = 50;

#[derive(clap::Args)]
#[command(mut_args = hide_cache_flag)]
pub(crate) struct Args {
    /// A site's name, the URL of a server or a static host, or a dist folder
    site: Operand,

    /// The folder of skills whose ledger the site must match [default: skills, if it has a ledger]
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,

    /// The audience that the site was built for
    #[arg(long, value_name = "NAME", conflicts_with = "no_ledger")]
    audience: Option<String>,

    /// Do not compare with a ledger: the site is not this project's
    #[arg(long, conflicts_with = "source")]
    no_ledger: bool,

    #[command(flatten)]
    access: Access,
}

pub(crate) fn run(mut args: Args) -> Outcome {
    args.access.identify_by_default_as(skillsite_log::VERIFY_AGENT);
    let ledger = if args.no_ledger { None } else { open_ledger(args.source, args.audience)? };
    let (_, audit) = args.access.read(&args.site, Site::audit)?;
    let Audit { key, lists, sent, faults } = audit;

    let mut faults: Vec<String> = faults.iter().map(ToString::to_string).collect();
    if let Some((project, catalog)) = &ledger {
        let options = &project.build_options;
        let differences = skillsite_build::differences(catalog, options, &lists, &sent)?;
        faults.extend(differences.iter().map(ToString::to_string));
    }
    if !faults.is_empty() {
        for fault in faults.iter().take(MAX_NAMED) {
            console::error(site::quoted(fault));
        }
        let failure = Failure::new(format!("{} has {}", args.site, count(faults.len(), "fault")));
        let expected_all_skills = ledger.is_some_and(|(project, _)| project.audience.is_none());
        if expected_all_skills && Settings::load()?.has_audiences() {
            return Err(failure.hint("if it is the site of an audience, name that with --audience"));
        }
        return Err(failure);
    }

    let signature = match key {
        Some(key) => format!("signed by {}", key.fingerprint()),
        None => "not signed".to_owned(),
    };
    let comparison = match &ledger {
        Some(_) => "matches the ledger",
        None => "was compared with no ledger",
    };
    console::note(format!(
        "Verified {} of {} at {}: it is {signature}, and {comparison}",
        count(sent.len(), "file"),
        count(lists.len(), "skill"),
        args.site,
    ));
    Ok(())
}

/// The project with its ledger. Without `source`, that of the working folder, if there is one.
fn open_ledger(
    source: Option<PathBuf>,
    audience: Option<String>,
) -> Outcome<Option<(Project, Catalog)>> {
    let is_named = source.is_some() || audience.is_some();
    if !is_named && !Settings::load()?.source.is_dir() {
        return Ok(None);
    }
    let purpose = Purpose::Build(BuildOverrides { audience, ..BuildOverrides::default() });
    let project = SourceArgs { source, date: None }.open(purpose)?;
    // Unreleased work is no fault of the site, and may be on it as a draft.
    let catalog = project.catalog(Unreleased::AsDraft, &Bar::new())?;
    if catalog.has_ledger {
        let catalog = build::for_audience(&project, catalog)?;
        Ok(Some((project, catalog)))
    } else if is_named {
        Err(Failure::new(format!("{} has no ledger", project.root.display())))
    } else {
        Ok(None)
    }
}

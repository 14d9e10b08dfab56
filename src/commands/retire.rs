//! `skillsite retire`.

use skillsite_build::BaseUrl;
use skillsite_model::{SkillId, Version, layout};
use skillsite_source::release::Action;

use super::deprecate::TargetArgs;
use crate::{console, failure::Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: TargetArgs,

    /// Also remove their files from the ledger, leaving only the tombstones
    #[arg(long)]
    purge: bool,

    /// Retire them although other skills depend on them
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    let state = if args.purge { "retired and purged" } else { "retired" };
    let (project, id, withdrawn) =
        args.target.withdraw(Action::Retire { purge: args.purge, force: args.force }, state)?;
    if withdrawn.purged.is_empty() {
        return Ok(());
    }
    for (id, version, paths) in &withdrawn.still_held {
        console::warning(format!(
            "{id} {version} holds the same {}; purge it too if that must go",
            paths.join(", ")
        ));
    }
    let base = project.settings.base_url.as_ref().map_or("/", BaseUrl::as_str);
    let urls: Vec<String> =
        cached_paths(&id, &withdrawn.purged).iter().map(|path| format!("  {base}{path}")).collect();
    console::note(format!("After you deploy, drop these from your CDN:\n{}", urls.join("\n")));
    console::note(
        "Git history still has the purged files, and your working files may too. Revoke any secret in them.",
    );
    Ok(())
}

/// Every URL path that may have held some of the purged text.
fn cached_paths(id: &SkillId, purged: &[(Version, Vec<String>)]) -> Vec<String> {
    let mut paths = vec![layout::latest(id), layout::examples(id), format!("api/skills/{id}*")];
    for (version, files) in purged {
        paths.extend([layout::document(id, version), layout::major_pin(id, version.major())]);
        paths.extend(
            files
                .iter()
                .map(|file| layout::url_path(&layout::file(id, version, file)).into_owned()),
        );
        paths.extend([
            layout::file(id, version, layout::DISCOVERY_INDEX),
            format!("skills/{id}/{version}.*.zip"),
        ]);
    }
    paths.extend(
        [layout::LEGACY_DISCOVERY, layout::BROWSE].map(|folder| format!("{folder}/{id}/*")),
    );
    paths.extend([layout::INDEX, layout::LLMS, layout::LLMS_FULL].map(str::to_owned));
    paths.sort_unstable();
    paths.dedup();
    paths
}

//! `skillsite grants`.

use serde_json::json;
use skillsite_model::{SkillId, text, to_json};
use skillsite_run::remembered::{Grant, Lifetime, Subject};

use super::{
    consent::{self, CallArgs, ReachArgs},
    run::find_script,
    site::{self, Output, SiteArgs, SkillOperand},
};
use crate::{
    console,
    failure::{Failure, Outcome},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Allow one version of a skill something for a time, without calling it
    Add(Box<Add>),
    /// List the grants that have not expired
    List(Output),
    /// Take back the grants of a skill
    Forget(Forget),
}

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
struct Add {
    /// How long the grant lasts, such as 30m, 8h or 7d
    #[arg(long = "for", value_name = "TIME")]
    lifetime: Lifetime,
    /// Make the grant for running this script, and not for calls
    #[arg(long, value_name = "PATH", conflicts_with_all = ["yes", "allow_host", "allow_key"])]
    script: Option<String>,
    #[command(flatten)]
    call: CallArgs,
    #[command(flatten)]
    reach: ReachArgs,
    #[command(flatten)]
    site: SiteArgs,
    /// The skill, and an npm range of versions [default: the locked version, or else the latest]
    #[arg(value_name = "ID[@RANGE]", help_heading = None)]
    skill: SkillOperand,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Forget {
    /// The skill, in all its versions and on any site
    #[arg(value_name = "ID")]
    skill: Option<String>,
    /// Take back every grant
    #[arg(long)]
    all: bool,
}

pub(crate) fn run(args: Args) -> Outcome {
    match args.action {
        Action::Add(args) => add(&args),
        Action::List(output) => list(&output),
        Action::Forget(Forget { skill: Some(name), .. }) => forget(&name),
        Action::Forget(_) => Ok(consent::grant_file()?.forget_all()?),
    }
}

fn add(args: &Add) -> Outcome {
    let given = args.call.consent(&args.reach.grants())?;
    let sites = args.site.open()?;
    let (site, document) = args.skill.fetch(&sites, |_| {})?;
    let skill = &document;
    let script = match &args.script {
        Some(typed) => Some(find_script(skill, typed)?),
        None if skill.definition.is_callable() => None,
        None => {
            return Err(Failure::new(format!("{} declares no endpoint and no command", skill.id))
                .hint("to grant one of its scripts something, name that with --script"));
        }
    };
    consent::remember(&Subject::new(site.address(), skill, script), &given, args.lifetime)
}

fn list(output: &Output) -> Outcome {
    let grants = consent::grant_file()?.list().map_err(|error| {
        Failure::new(error).hint("`skillsite grants forget --all` starts the file anew")
    })?;
    if !output.is_table() {
        return site::print_json(to_json(&json!({ "grants": grants })));
    }
    if grants.is_empty() {
        console::note("There are no grants.");
    }
    // A table would cut the paths short, and they are what matters here.
    for Grant { subject, allows, expires } in &grants {
        let Subject { site, skill, version, script, .. } = subject;
        let script = script.as_ref().map(|path| format!(" {path}")).unwrap_or_default();
        let heading = format!("{skill} {version}{script} from {site}, until {expires}");
        let flags = consent::flags(allows).join(" ");
        console::data(format!("{}\n  {}", text::one_line(&heading), text::one_line(&flags)))?;
    }
    Ok(())
}

fn forget(name: &str) -> Outcome {
    let forgotten = match SkillId::normalize(name).or_else(|| SkillId::slug(name)) {
        Some(id) => consent::grant_file()?.forget(&id)?,
        None => 0,
    };
    if forgotten == 0 {
        return Err(Failure::new(format!("{name} has no grants"))
            .hint("`skillsite grants list` shows the ids of those that have"));
    }
    console::note(format!("Forgot {}.", text::count(forgotten, "grant")));
    Ok(())
}

//! Calls and runs skills for an MCP host, with only what the person has agreed to.

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use serde_json::{Value, json};
use skillsite_client::{Site, Sites};
use skillsite_mcp::{Access, CallSkill, Order, Outcome, Plan, Question, RunScript, Runner};
use skillsite_model::{
    Document, Problem, ProblemCode,
    text::{self, shell_word},
};
use skillsite_run::{
    call::{self, Callable, Code, Consent, Options},
    fetch_skill, question,
    remembered::{Lifetime, Subject},
    sandbox::{self, Denial, Grants, Limits, Streams},
};

use super::problems::{to_problem, unusable_settings};
use crate::commands::{
    consent,
    run::find_script,
    site::{self, SiteArgs, SkillOperand},
};

/// What a script prints goes into a model's context.
const SCRIPT_LIMITS: Limits = Limits { output_bytes: 1 << 20, ..Limits::DEFAULT };

/// The sites and the grants are read anew for each order, so a grant that is forgotten is gone at once.
pub(super) struct SiteRunner(pub(super) SiteArgs);

impl Runner for SiteRunner {
    fn plan(&self, order: Order) -> Result<Plan, Value> {
        let (Order::Call(CallSkill { id, version, .. })
        | Order::Script(RunScript { id, version, .. })) = &order;
        let (sites, name) = self.open(id)?;
        let (site, skill) = find(&sites, name, version.as_deref())?;
        match order {
            Order::Call(order) => plan_call(site, skill, order),
            Order::Script(order) => plan_script(site, &skill, order),
        }
    }
}

impl SiteRunner {
    /// The sites that `ID` or `SITE/ID` can mean, and the rest of the name.
    fn open<'a>(&self, name: &'a str) -> Result<(Sites, &'a str), Value> {
        let mut selection = self.0.select().map_err(settings_error)?;
        let mut rest = name;
        if let Some((site, id)) = name.split_once('/')
            && selection.members.iter().any(|(member, _)| member == site)
        {
            selection.members.retain(|(member, _)| member == site);
            rest = id;
        }
        Ok((selection.open().map_err(settings_error)?, rest))
    }
}

fn find<'s>(
    sites: &'s Sites,
    name: &str,
    version: Option<&str>,
) -> Result<(&'s Site, Document), Value> {
    let typed = match version {
        Some(range) => format!("{name}@{range}"),
        None => name.to_owned(),
    };
    let wanted: SkillOperand = typed.parse().map_err(wrong_argument)?;
    let (site, skill) = wanted.find(sites).map_err(site_error)?;
    site::warn_if_deprecated(&skill.id, &skill.version, skill.deprecated.as_ref());
    Ok((site, skill))
}

fn plan_call(site: &Site, skill: Document, order: CallSkill) -> Result<Plan, Value> {
    let subject = Subject::new(site.address(), &skill, None);
    let standing = consent::standing(&subject, &skill).map_err(settings_error)?;
    let sandbox = match skill.definition.command {
        Some(_) => lacking_access(order.access, &standing)?,
        None => Grants::default(),
    };
    let input = order.input.unwrap_or_else(|| json!({}));
    let cancelled = Arc::<AtomicBool>::default();
    let options = Options {
        working_folder: env::current_dir().ok(),
        cancelled: Some(cancelled.clone()),
        ..Options::default()
    };
    let callable = Callable::prepare(site, skill).map_err(call_error)?;
    let call = callable.check_parsed(&input, options).map_err(call_error)?;

    let wanted = Consent { sandbox, ..call.missing(&standing) };
    let action = json!(call.action());
    let work = move |consent: &Consent| call.send(consent).map_err(call_error);
    plan(subject, standing, wanted, &action, cancelled, work)
}

fn plan_script(site: &Site, skill: &Document, order: RunScript) -> Result<Plan, Value> {
    let RunScript { script, arguments, stdin, access, .. } = order;
    let script = find_script(skill, &script).map_err(wrong_argument)?.clone();
    let subject = Subject::new(site.address(), skill, Some(&script));
    let standing = consent::standing(&subject, skill).map_err(settings_error)?;
    let wanted = Consent { sandbox: lacking_access(access, &standing)?, ..Consent::default() };
    let folder = fetch_skill(site, skill).map_err(site_error)?;

    let action = json!({"script": script, "arguments": arguments, "stdin": stdin});
    let cancelled = Arc::<AtomicBool>::default();
    plan(subject, standing, wanted, &action, cancelled.clone(), move |consent| {
        let arguments: Vec<OsString> = arguments.into_iter().map(OsString::from).collect();
        run_script(&sandbox::Request {
            skill: &folder,
            script: &script,
            arguments: &arguments,
            working_folder: env::current_dir().ok().as_deref(),
            streams: Streams::Captured(stdin.as_bytes()),
            grants: &consent.sandbox,
            limits: SCRIPT_LIMITS,
            cancelled: Some(&cancelled),
        })
    })
}

fn run_script(request: &sandbox::Request) -> Outcome {
    let output = call::run_script(request).map_err(call_error)?;
    let mut answer = json!(output);
    if let Some(denial) = &output.denial {
        answer["hint"] = denial_hint(denial).into();
    }
    if output.exit_code == 0 { Ok(answer.to_string()) } else { Err(answer) }
}

/// A plan that asks for what is `wanted`, and then does the work with that and the standing consent.
fn plan(
    subject: Subject,
    mut standing: Consent,
    wanted: Consent,
    action: &Value,
    cancelled: Arc<AtomicBool>,
    work: impl FnOnce(&Consent) -> Outcome + Send + 'static,
) -> Result<Plan, Value> {
    let question = if wanted.is_empty() {
        None
    } else {
        Some(ask(&subject, &wanted, &standing.sandbox, action)?)
    };
    let run = move |remember: Option<Duration>| {
        standing.add(&wanted);
        // While the person read the question, a path in it may have been replaced by a link.
        if standing.sandbox.resolved().map_err(wrong_argument)? != standing.sandbox {
            return Err(wrong_argument("a path now leads elsewhere than the user was shown."));
        }
        if let Some(time) = remember {
            consent::remember(&subject, &wanted, Lifetime(time)).map_err(settings_error)?;
        }
        work(&standing)
    };
    Ok(Plan { question, run: Box::new(run), cancelled })
}

fn ask(
    subject: &Subject,
    wanted: &Consent,
    granted: &Grants,
    action: &Value,
) -> Result<Question, Value> {
    let Subject { site, skill, version, script, .. } = subject;
    let mut flags = consent::flags(wanted);
    flags.extend(script.iter().map(|path| format!("--script {}", shell_word(path.as_str()))));
    let alternative = format!(
        "Tell the user that they can allow it in their own terminal, and do not run this \
         yourself: skillsite grants add {} {skill}@{version} --for 1h {}",
        shell_word(&site.to_string()),
        flags.join(" "),
    );
    match question::ask(subject, wanted, granted, action) {
        Some(text) => Ok(Question { text, alternative }),
        None => {
            let detail = format!(
                "This needs the user's consent, and is over the {} characters that can be shown.",
                question::MAX_CHARACTERS
            );
            Err(json!({"code": Code::NotConfirmed, "detail": detail, "hint": alternative}))
        }
    }
}

/// What the model asks for and does not have yet. The paths are resolved, so that the person sees
/// where they really lead.
fn lacking_access(access: Access, standing: &Consent) -> Result<Grants, Value> {
    let Access { read, write, network, variables } = access;
    let asked = Grants { read, write, network, variables }.resolved().map_err(wrong_argument)?;
    Ok(standing.lacks(asked))
}

fn denial_hint(denial: &Denial) -> String {
    let access = match denial {
        Denial::Read(path) => json!({"read": [path.to_string_lossy()]}),
        Denial::Write(path) => json!({"write": [path.to_string_lossy()]}),
        Denial::Network => json!({"network": true}),
        Denial::Variable(name) => json!({"variables": [name]}),
    };
    format!(
        "The sandbox seems to have refused it something. To ask the user, add {access} to `access`."
    )
}

fn call_error(failure: call::Failure) -> Value {
    match failure.denial.as_ref().map(denial_hint) {
        Some(hint) => json!(failure.with_hint(&hint)),
        None => json!(failure),
    }
}

fn site_error(error: skillsite_client::Error) -> Value {
    json!(to_problem(&error))
}

fn settings_error(failure: impl Display) -> Value {
    json!(unusable_settings(failure))
}

fn wrong_argument(cause: impl Display) -> Value {
    let detail = format!("An argument is wrong: {}", text::one_line(&cause.to_string()));
    json!(Problem::new(ProblemCode::InvalidParameter, detail, "Correct it and call again."))
}

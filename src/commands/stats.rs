//! `skillsite stats`.

use std::path::{Path, PathBuf};

use skillsite::settings::Settings;
use skillsite_client::Address;
use skillsite_log::{
    Record,
    stats::{Arm, Calls, Feedback, Summary, Tally},
};
use skillsite_model::{Date, SkillId, layout, registry, text::count, to_json};

use super::site::{
    self, Access, Operand,
    table::{Layout, optional, row},
};
use crate::{
    console,
    failure::{Failure, Outcome},
    json_lines,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Logs from `serve --access-log`, `call --log` and `gateway`, in any order; - for stdin
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// The named site, dist folder or URL whose unused skills to list [default: dist, if it is there]
    #[arg(long, visible_alias = "dist")]
    site: Option<Operand>,
    /// Leave out the records before this day, in UTC
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<Date>,
    /// Count only the requests to this audience's site
    #[arg(long, value_name = "NAME")]
    audience: Option<String>,
    #[command(flatten)]
    layout: Layout,
    #[command(flatten)]
    access: Access,
}

pub(crate) fn run(args: Args) -> Outcome {
    let since = args.since.map(|day| day.to_string()).unwrap_or_default();
    let is_wanted = |record: &Record| {
        let audience = match record {
            Record::Access(request) => request.audience.as_ref(),
            Record::Call(_) | Record::Event(_) => None,
        };
        record.time() >= since.as_str()
            && args.audience.as_ref().is_none_or(|it| audience == Some(it))
    };
    let mut tally = Tally::default();
    for path in &args.logs {
        read_log(path, &is_wanted, &mut tally)?;
    }
    // Call logs alone say nothing of what was loaded.
    let published = if tally.has_only_calls() { None } else { published(&args)? };
    let report = tally.report(published);
    if args.layout.is_json() {
        site::print_json(to_json(&report))
    } else {
        Ok(console::data(tables(&report, &args.layout))?)
    }
}

/// A log may be cut off or have other output mixed in, so only one without any record is an error.
fn read_log(path: &Path, is_wanted: &dyn Fn(&Record) -> bool, tally: &mut Tally) -> Outcome {
    let (mut records, mut skipped, mut first_skipped) = (0, 0, None);
    json_lines::read(path, |number, line| {
        let Some(record) = Record::parse(line) else {
            skipped += 1;
            first_skipped.get_or_insert(number);
            return Ok(());
        };
        records += 1;
        if is_wanted(&record) {
            tally.add(record);
        }
        Ok(())
    })?;
    let path = path.display();
    match first_skipped {
        Some(_) if records == 0 => {
            let hint = "`serve --access-log FILE`, `call --log FILE` and `gateway` write such \
                        logs; unpack a compressed one into `stats -`";
            return Err(Failure::new(format!("{path} holds no access or call record")).hint(hint));
        }
        Some(first) => console::warning(format!(
            "{path}: skipped {} without a record, the first at line {first}",
            count(skipped, "line")
        )),
        None => {}
    }
    Ok(())
}

fn published(args: &Args) -> Outcome<Option<Vec<SkillId>>> {
    let site = match &args.site {
        Some(site) => site.clone(),
        None => {
            let out = Settings::load()?.out;
            if !out.join(layout::INDEX).is_file() {
                console::hint("to see which skills were never loaded, pass --site");
                return Ok(None);
            }
            Address::Folder(out).into()
        }
    };
    let (_, index) = args.access.read(&site, |site| registry::index(site, &[]))?;
    Ok(Some(index.skills.into_iter().map(|skill| skill.id).collect()))
}

fn tables(report: &Summary, layout: &Layout) -> String {
    let agent = |id: &Option<String>| id.clone().unwrap_or_else(|| "(no id)".to_owned());
    let loaded = (report.loaded.iter()).map(|it| row![it.skill, it.loads, it.files, it.agents]);
    let never_loaded = report.never_loaded.iter().flatten().map(|id| row![id]);
    let deprecated = report.deprecated.iter().map(|it| {
        row![agent(&it.agent), it.skill, it.version, optional(it.sunset), it.requests, it.last_seen]
    });
    let refused = (report.refused.iter()).map(|it| {
        row![it.skill, optional(it.range.as_ref()), it.status, agent(&it.agent), it.requests]
    });
    let searches = report.empty_searches.iter().map(|it| row![it.query, it.requests]);
    let limited = report.limited.iter().map(|it| row![agent(&it.agent), it.requests, it.last_seen]);
    let tokens = (report.tokens.iter())
        .map(|it| row![it.token, optional(it.audience.as_ref()), it.requests, it.last_seen]);
    [
        summary(report),
        layout.section("Most loaded", ["skill", "loads", "files", "agents"], loaded),
        layout.section("Never loaded", ["skill"], never_loaded),
        layout.section(
            "Deprecated versions in use",
            ["agent", "skill", "version", "retires", "requests", "last seen"],
            deprecated,
        ),
        layout.section("Refused", ["skill", "range", "status", "agent", "requests"], refused),
        layout.section("Searches that found nothing", ["query", "requests"], searches),
        layout.section("Agents that hit the limit", ["agent", "requests", "last seen"], limited),
        layout.section("Tokens", ["token", "audience", "requests", "last seen"], tokens),
        call_tables(report, layout),
    ]
    .concat()
}

fn call_tables(report: &Summary, layout: &Layout) -> String {
    let failing =
        report.failing.iter().map(|it| row![it.skill, it.failures, it.calls, it.most_often]);
    let no_advice =
        report.no_advice.iter().map(|it| row![it.skill, it.version, it.failure, it.calls]);
    let arms = report.trials.iter().flat_map(|it| {
        [arm_row(&it.skill, "control", &it.control), arm_row(&it.skill, "trial", &it.candidate)]
    });
    let denied = report.denied.iter().map(|it| row![it.skill, it.code, it.agent, it.requests]);
    [
        layout.section(
            "Skills that fail most",
            ["skill", "failures", "calls", "most often"],
            failing,
        ),
        layout.section(
            "Calls",
            ["skill", "version", "calls", "failed", "p95 ms", "failures"],
            report.calls.iter().map(calls_row),
        ),
        layout.section(
            "Failures without advice",
            ["skill", "version", "failure", "calls"],
            no_advice,
        ),
        layout.section(
            "Trials",
            ["skill", "arm", "version", "agents", "calls", "failed", "95% interval"],
            arms,
        ),
        layout.section("Denied by the gateway", ["skill", "code", "agent", "requests"], denied),
        layout.entries("Feedback", report.feedback.iter().map(feedback_entry)),
    ]
    .concat()
}

fn arm_row(skill: &str, name: &str, arm: &Arm) -> [String; 7] {
    let failed = optional(arm.failure_rate.map(percent));
    let interval = arm.interval.map(|[low, high]| format!("{} to {}", percent(low), percent(high)));
    row![skill, name, arm.version, arm.agents, arm.calls, failed, optional(interval)]
}

fn feedback_entry(feedback: &Feedback) -> (String, &str) {
    let Feedback { time, skill, version, agent, helpful, text } = feedback;
    let verdict = match helpful {
        Some(true) => ": helpful",
        Some(false) => ": not helpful",
        None => "",
    };
    let version = optional(version.as_ref());
    (format!("{skill} {version} by {agent} at {time}{verdict}"), text)
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn summary(report: &Summary) -> String {
    let calls: u64 = report.calls.iter().map(|it| it.calls).sum();
    let counts = [(report.requests, "request"), (calls, "call")];
    let counts = counts.map(|(number, noun)| count(number as usize, noun)).join(" and ");
    let period = report.from.as_ref().zip(report.to.as_ref());
    let period = period.map(|(from, to)| format!(", from {from} to {to}")).unwrap_or_default();
    format!("{counts}{period}\n")
}

fn calls_row(calls: &Calls) -> [String; 6] {
    let failed = percent(calls.failure_rate);
    let p95 = optional(calls.p95_ms.map(|ms| format!("{ms:.0}")));
    let failures: Vec<_> = calls.failures.iter().map(|(name, n)| format!("{name}: {n}")).collect();
    row![calls.skill, calls.version, calls.calls, failed, p95, failures.join(", ")]
}

//! `skillsite get`.

use std::{
    convert::Infallible,
    io::{self, IsTerminal, Write},
};

use serde_json::Value;
use skillsite_client::{Site, install::Named};
use skillsite_model::{
    Document, JsonObject, Problem,
    registry::{self, Registry, Release},
    text, to_json,
};

use super::site::{
    self, Output, SiteArgs,
    table::{self, optional, row},
};
use crate::{
    console,
    failure::{Failure, Outcome},
};

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub(crate) struct Args {
    /// Print only these fields, besides `id` and `version`
    #[arg(long, value_name = "A,B", value_delimiter = ',', group = "part")]
    #[arg(value_parser = |name: &str| Ok::<_, Infallible>(name.trim().to_owned()))]
    fields: Vec<String>,
    /// Print one of the version's files, such as SKILL.md
    #[arg(long, value_name = "PATH", group = "part")]
    file: Option<String>,
    /// Print every version of the skill, and where it stands
    #[arg(long, group = "part")]
    versions: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    site: SiteArgs,
    /// The skill, and an npm range of versions [default: the latest]
    #[arg(value_name = "ID[@RANGE]", help_heading = None)]
    skill: Named,
}

pub(crate) fn run(mut args: Args) -> Outcome {
    if args.versions {
        return print_versions(&args);
    }
    if args.file.is_some() {
        // A file always comes from the site, so a cached document may have another one's hash.
        args.site.access.refresh();
    }
    let sites = args.site.open()?;
    let (site, release) = site::read_owner(&sites, &args.skill.name, |site, id| {
        let list = site.versions(id)?;
        registry::load(site, &list, Some(args.skill.range.as_str())).map(Release::into_owned)
    })?;
    if args.skill.range.is_latest() {
        note_other_locked_version(site, &release);
    }
    let document = release.parse::<Document, Problem>()?;
    site::warn_if_deprecated(&document.id, &document.version, document.deprecated.as_ref());
    if let Some(path) = &args.file {
        return print_file(site, &release, path);
    }
    let json = if args.fields.is_empty() {
        release.json.into_owned()
    } else {
        select_fields(&release, &args.fields)?
    };
    if args.output.is_table() {
        Ok(console::data(for_people(serde_json::from_slice(&json)?))?)
    } else {
        site::print_json(json)
    }
}

/// `run` and `call` would take another version than the one that is being read.
fn note_other_locked_version(site: &Site, release: &Release) {
    let (id, version) = (&release.id, &release.entry.version);
    if let Ok(Some(locked)) = site.locked_version(id)
        && locked != *version
    {
        console::note(format!("This is {id} {version}; your lock has {id}@{locked}"));
    }
}

fn select_fields(release: &Release, names: &[String]) -> Outcome<Vec<u8>> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let fields = registry::identified_fields::<Problem>(release, Some(&names))?;
    for absent in names.iter().filter(|name| !fields.contains_key(*name)) {
        console::warning(format!("{} has no field `{absent}`", release.id));
    }
    Ok(to_json(&fields))
}

fn print_versions(args: &Args) -> Outcome {
    let sites = args.site.open()?;
    let (_, list) = site::read_owner(&sites, &args.skill.name, |site, id| site.versions(id))?;
    let mut list = list.into_owned();
    let range = &args.skill.range;
    list.versions.retain(|entry| range.is_latest() || range.contains(&entry.version));
    if list.versions.is_empty() {
        let failure = Failure::new(format!("{} has no version in {range}", list.id));
        return Err(failure.hint("without a range, --versions lists them all"));
    }
    if !args.output.is_table() {
        return site::print_json(to_json(&list));
    }
    let rows = list.versions.into_iter().map(|it| {
        row![
            it.version,
            it.status,
            optional(it.released),
            optional(it.sunset),
            optional(it.successor)
        ]
    });
    Ok(console::data(table::table(["version", "status", "released", "sunset", "successor"], rows))?)
}

fn print_file(site: &Site, release: &Release, path: &str) -> Outcome {
    let path = path.trim_start_matches("./");
    let version = &release.entry.version;
    let Ok(file) = release.file::<Problem>(path) else {
        let failure = Failure::new(format!("{} {version} has no file {path}", release.id));
        return Err(failure.hint("`--fields files` lists its files"));
    };
    let bytes = site.file(&release.id, version, &file).map_err(site::explain)?;
    if io::stdout().is_terminal() {
        return Ok(console::data(inert(&String::from_utf8_lossy(&bytes)))?);
    }
    // `console::data` would add a line break to a file that lacks one.
    match io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// One field a line, or an item a line for a list, and then the body.
fn for_people(mut fields: JsonObject) -> String {
    let detail = fields.shift_remove("detail");
    let width = fields.keys().map(String::len).max().unwrap_or(0);
    let mut output = String::new();
    for (name, value) in &fields {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for (position, item) in items.iter().enumerate() {
            let plain = item.as_str().or_else(|| item["path"].as_str().filter(|_| name == "files"));
            let item = plain.map_or_else(|| item.to_string(), str::to_owned);
            let label = if position == 0 { name } else { "" };
            output += &format!("{label:width$}  {}\n", text::one_line(&item));
        }
    }
    output.extend(detail.as_ref().and_then(Value::as_str).map(|detail| format!("\n{detail}")));
    inert(&output)
}

fn inert(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    text.replace(|c| !matches!(c, '\n' | '\t') && text::steers_terminal(c), "\u{FFFD}")
}

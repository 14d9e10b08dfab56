//! `skillsite diff`.

use anstyle::{AnsiColor, Style};
use skillsite_client::install::{self, Comparison, Diff, Error, FileDiff, Named};
use skillsite_model::{Range, text};

use super::{
    install::{Folders, hints, sites},
    site::{self, Access, Operand},
};
use crate::{
    console,
    failure::{Failure, Outcome},
    progress,
};

const HEADING: Style = Style::new().bold();

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The skill
    id: String,
    /// The older version or range [default: the locked version, or else nothing]
    from: Option<Range>,
    /// The newer one [default: what an update would bring, or else the latest]
    to: Option<Range>,
    /// The name, URL or dist folder that has the skill [default: the locked site]
    #[arg(long)]
    site: Option<Operand>,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    access: Access,
}

pub(crate) fn run(args: Args) -> Outcome {
    if args.id.contains('@') {
        let failure = Failure::usage("`diff` takes its versions as separate arguments");
        return Err(failure.hint("write `skillsite diff ID FROM TO`, such as `diff notes 1.0.0 2`"));
    }
    let mut selection = args.access.select(args.site.as_ref())?;
    selection.options.on_download = Some(progress::downloads());
    let target = args.folders.target();
    let site = args.site.as_ref().and(selection.only().cloned());
    let mut comparison = Comparison { target, site, skill: args.id, from: args.from, to: args.to };
    let mut outcome = install::diff(&comparison, &selection.options);
    // A skill that is not installed is looked for on the named sites, as `install` would.
    if matches!(outcome, Err(Error::NotLocked { .. })) && !selection.members.is_empty() {
        let skill = Named { name: comparison.skill.clone(), range: Range::LATEST };
        let found = sites::find(vec![skill], &selection, &comparison.target)?.pop();
        comparison.site = found.map(|(site, _)| site);
        outcome = install::diff(&comparison, &selection.options);
    }
    let diff = outcome.map_err(|error| match error {
        Error::NotLocked { .. } => {
            Failure::new(error).hint("to see a skill that is not installed, name its --site")
        }
        error => hints::explain(error),
    })?;
    diff.outages.iter().for_each(|cause| site::warn_of_outage(cause));
    if let Some(from) = &diff.from
        && diff.files.is_empty()
        && diff.contract.as_deref().is_none_or(str::is_empty)
    {
        console::note(format!("{} {from} and {} have the same files", diff.id, diff.to));
        return Ok(());
    }
    Ok(console::styled_data(&render(&diff))?)
}

fn render(diff: &Diff) -> String {
    let mut out = String::new();
    let from = diff.from.as_ref().map_or("(not installed)".to_owned(), ToString::to_string);
    push_line(&mut out, HEADING, &format!("{} {from} -> {}", diff.id, diff.to));
    for (version, change) in &diff.summary {
        let summary = text::one_line(&change.summary);
        if change.breaking {
            push_line(
                &mut out,
                colour(AnsiColor::Red),
                &format!("  {version} breaking: {summary}"),
            );
        } else {
            push_line(&mut out, Style::new(), &format!("  {version} {summary}"));
        }
    }
    for (version, note) in &diff.notes {
        push_line(&mut out, Style::new(), &format!("  {version} note: {}", text::one_line(note)));
    }
    match diff.contract.as_deref() {
        Some("") if diff.from.is_none() => {}
        Some("") => out += "\nIts declared inputs, outputs and permissions are unchanged.\n",
        Some(hunks) => {
            out.push('\n');
            push_line(&mut out, HEADING, "The contract:");
            push_hunks(&mut out, hunks);
        }
        None => {
            out += "\nThe site no longer has the older contract; SKILL.md shows what changed.\n"
        }
    }
    for file in &diff.files {
        out.push('\n');
        push_file(&mut out, file);
    }
    out
}

fn push_file(out: &mut String, file: &FileDiff) {
    let name = |side: &str, is_there: bool| {
        if is_there { format!("{side}/{}", file.path) } else { "/dev/null".to_owned() }
    };
    push_line(out, HEADING, &format!("--- {}", name("a", file.is_in_old)));
    push_line(out, HEADING, &format!("+++ {}", name("b", file.is_in_new)));
    match &file.hunks {
        Some(hunks) => push_hunks(out, hunks),
        None => *out += "It is not text.\n",
    }
    match file.executable {
        Some(true) => *out += "It is now executable.\n",
        Some(false) => *out += "It is no longer executable.\n",
        None => {}
    }
}

fn push_hunks(out: &mut String, hunks: &str) {
    for line in hunks.split_terminator('\n') {
        let style = match line.chars().next() {
            Some('+') => colour(AnsiColor::Green),
            Some('-') => colour(AnsiColor::Red),
            Some('@') => colour(AnsiColor::Cyan),
            _ => Style::new(),
        };
        push_line(out, style, line);
    }
}

/// A review must see every character, so those that would steer a terminal or show as nothing are
/// spelled out.
fn push_line(out: &mut String, style: Style, line: &str) {
    *out += &style.render().to_string();
    for character in line.chars() {
        let is_hidden = matches!(character, '\u{200B}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}');
        if is_hidden || (character != '\t' && text::steers_terminal(character)) {
            out.extend(character.escape_default());
        } else {
            out.push(character);
        }
    }
    *out += &format!("{style:#}\n");
}

fn colour(colour: AnsiColor) -> Style {
    Style::new().fg_color(Some(colour.into()))
}

//! `skillsite man`: one page for every command, so that one file installs it.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use crate::{cli::Cli, console, failure::Outcome};

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

#[derive(clap::Args)]
#[command(after_help = "\
Read it with `skillsite man | man -l -`, or install it:
  skillsite man > ~/.local/share/man/man1/skillsite.1")]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Outcome {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let top = Man::new(cli.clone());
    let mut page = Vec::new();
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    for command in cli.get_subcommands() {
        writeln!(page, ".SS {}", command.get_name())?;
        let man = Man::new(command.clone());
        let sections: [Section; 4] = [
            Man::render_synopsis_section,
            Man::render_description_section,
            Man::render_options_section,
            Man::render_extra_section,
        ];
        sections.into_iter().try_for_each(|section| write_untitled(&man, section, &mut page))?;
    }
    writeln!(page, ".SH \"EXIT STATUS\"")?;
    write_untitled(&top, Man::render_extra_section, &mut page)?;
    Ok(console::data(page)?)
}

/// Writes a section as a paragraph of the one that is open.
fn write_untitled(man: &Man, section: Section, page: &mut Vec<u8>) -> io::Result<()> {
    let mut roff = Vec::new();
    section(man, &mut roff)?;
    let roff = String::from_utf8_lossy(&roff);
    let mut from_title = roff.lines().skip_while(|line| !line.starts_with(".SH"));
    from_title.try_for_each(|line| {
        writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })
    })
}

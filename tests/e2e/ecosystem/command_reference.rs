//! `docs/commands.md`, which is generated from the help of each command.

use crate::harness::{Project, Run, assert_current};

const PREFACE: &str = "# Commands

<!-- Generated: SKILLSITE_BLESS=1 cargo test --test e2e command_reference -->

`skillsite help COMMAND` prints the same. A command exits with 0 when it is done, 1 if the input or
the answer has a problem, and 2 on wrong usage. Data goes to stdout, and everything else to stderr.
";

/// An option that so many commands have is described once, at the end of the page.
const SHARED_BY: usize = 3;

/// One command's help, taken apart.
struct Command {
    name: String,
    about: String,
    usage: String,
    parameters: Vec<Parameter>,
    /// What follows the options, such as examples.
    epilogue: String,
}

/// An argument or an option.
#[derive(PartialEq)]
struct Parameter {
    /// As it is typed, such as `--out <DIR>`.
    syntax: String,
    description: String,
}

pub(super) fn help(project: &Project, command: &str) -> String {
    let mut help = project.command(&["help"]);
    // Help shows the values of environment variables, and wraps to `COLUMNS`.
    let help = Run::of(help.args(command.split_whitespace()).env_clear()).ok().stdout;
    help.lines().map(|line| line.trim_end().replace("skillsite.exe", "skillsite") + "\n").collect()
}

pub(super) fn subcommands(help: &str) -> Vec<String> {
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

/// The commands under this one, each followed by its own.
fn commands_under(project: &Project, parent: &str) -> Vec<Command> {
    let mut commands = Vec::new();
    for name in subcommands(&help(project, parent)) {
        let name = format!("{parent} {name}").trim().to_owned();
        commands.push(parse(&name, &help(project, &name)));
        commands.extend(commands_under(project, &name));
    }
    commands
}

fn parse(name: &str, help: &str) -> Command {
    let (about, rest) = help.split_once("\n\nUsage: ").unwrap();
    let (usage, rest) = rest.split_once("\n\n").unwrap();
    let mut parameters: Vec<Parameter> = Vec::new();
    let mut epilogue = String::new();
    let mut heading = "";
    for line in rest.lines().filter(|line| !line.is_empty()) {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        if indent == 0 {
            heading = line;
        } else if heading == "Commands:" {
            // Each has a section of its own.
        } else if indent <= 6 && text.starts_with(['-', '<', '[']) {
            let (syntax, description) = text.split_once("  ").unwrap_or((text, ""));
            parameters.push(Parameter { syntax: syntax.into(), description: description.into() });
        } else if indent > 6 {
            parameters.last_mut().unwrap().description += &format!(" {text}");
        } else if epilogue.is_empty() {
            epilogue = format!("\n{heading}\n\n    {text}\n");
        } else {
            epilogue += &format!("    {text}\n");
        }
    }
    parameters.retain(|parameter| parameter.syntax != "-h, --help");
    for parameter in &mut parameters {
        parameter.description = as_markdown(&parameter.description);
    }
    let usage = usage.replace("\n       ", "\n");
    Command { name: name.to_owned(), about: about.to_owned(), usage, parameters, epilogue }
}

/// A description on one line, with its possible values as a list below.
fn as_markdown(description: &str) -> String {
    let line = description.split_whitespace().collect::<Vec<_>>().join(" ").replace("=]", "]");
    match line.split_once(" Possible values:") {
        Some((summary, values)) => format!("{summary}:{}", values.replace(" - ", "\n  - ")),
        None => line,
    }
}

/// The options to describe once. Of two with the same name, only the first can be.
fn shared_options(commands: &[Command]) -> Vec<&Parameter> {
    let mut shared: Vec<&Parameter> = Vec::new();
    for parameter in commands.iter().flat_map(|command| &command.parameters) {
        let users = commands.iter().filter(|command| command.parameters.contains(parameter));
        let is_taken = shared.iter().any(|other| other.name() == parameter.name());
        if parameter.syntax.starts_with('-') && users.count() >= SHARED_BY && !is_taken {
            shared.push(parameter);
        }
    }
    shared.sort_by(|a, b| a.name().cmp(b.name()));
    shared
}

impl Parameter {
    /// The long flag, or the whole of an argument.
    fn name(&self) -> &str {
        self.syntax.split(' ').find(|word| word.starts_with("--")).unwrap_or(&self.syntax)
    }

    fn list_item(&self) -> String {
        format!("- `{}`: {}\n", self.syntax, self.description)
    }
}

impl Command {
    fn section(&self, shared: &[&Parameter]) -> String {
        let Self { name, about, usage, parameters, epilogue } = self;
        let mut section = format!("\n## {name}\n\n{about}.\n\n```text\n{usage}\n```\n");
        let mut list = String::new();
        let mut shared_names = Vec::new();
        for parameter in parameters {
            if shared.contains(&parameter) {
                shared_names.push(format!("`{}`", parameter.name()));
            } else {
                list += &parameter.list_item();
            }
        }
        if !shared_names.is_empty() {
            list += &format!("- [Shared](#shared-options): {}\n", shared_names.join(", "));
        }
        if !list.is_empty() {
            section += &format!("\n{list}");
        }
        section + epilogue
    }
}

#[test]
fn the_command_reference_is_current() {
    let commands = commands_under(&Project::new(), "");
    let shared = shared_options(&commands);
    let mut page = PREFACE.to_owned();
    for command in &commands {
        page += &command.section(&shared);
    }
    page += "\n## Shared options\n\n";
    for parameter in shared {
        page += &parameter.list_item();
    }
    assert_current("docs/commands.md", &page);
}

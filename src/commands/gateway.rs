//! `skillsite gateway`.

use std::{io, net::SocketAddr, path::PathBuf, sync::Arc, time::SystemTime};

use skillsite_gateway::{Error, Event, Gateway, Options, Server};

use super::{
    serve,
    site::{self, Access, Operand},
};
use crate::{
    console,
    failure::{Failure, Outcome},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A site's name, the URL of a server or a static host, or a dist folder
    site: Operand,
    /// The file of tokens, grants, keys and limits
    #[arg(long, value_name = "FILE", default_value = "gateway.toml")]
    settings: PathBuf,
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", value_parser = serve::listen_address)]
    #[arg(default_value = "127.0.0.1:8090")]
    listen: SocketAddr,
    /// Append each call, refusal, approval and feedback to this file, or `-` for stdout
    #[arg(long, value_name = "FILE", default_value = "audit.jsonl")]
    audit_log: PathBuf,
    #[command(flatten)]
    access: Access,
}

pub(crate) fn run(args: Args) -> Outcome {
    let (site, client) = args.access.resolve(&args.site)?;
    let options = Options {
        site,
        client,
        settings: args.settings,
        audit_log: serve::log_target(args.audit_log),
        clock: Arc::new(SystemTime::now),
    };
    let gateway = Gateway::open(&options, report).map_err(explain)?;
    let server = Server::bind(gateway, args.listen).map_err(explain)?;
    console::note(format!("Calling the skills of {} for the holders of a token", args.site));
    serve::print_url(server.address(), Some(&options.audit_log))?;
    server.run();
    Ok(())
}

fn report(event: Event) {
    match event {
        Event::Reloaded => console::note("Read the settings and the tokens again"),
        Event::ReloadFailed(error) => {
            console::warning(format!("{error}; mend it for it to take effect"))
        }
        Event::UnknownAgent(name) => {
            console::warning(format!("a grant names {name}, who has no token"))
        }
        Event::UnknownSkill(id) => {
            console::warning(format!("the settings name {id}, which the site does not list"));
        }
        // Such a name may be the key itself, put there by a shell that expanded `$NAME`.
        Event::UnsetVariable(name) if name.contains(char::is_lowercase) => {
            console::warning("the settings name a variable that is not set");
        }
        Event::UnsetVariable(name) => {
            let name = site::quoted(&name);
            console::warning(format!("the settings name the variable {name}, which is not set"));
        }
        Event::IdleTrial(id, version) => {
            console::warning(format!(
                "the site does not serve {id} {version}, so its trial is off"
            ));
        }
        Event::SiteFailed(cause) => {
            console::warning(format!("{}; skills that are prepared go on", site::quoted(&cause)));
        }
        Event::LogFailed(error) => {
            console::warning(format!("{error}; audit records are being lost"))
        }
        Event::LogBehind => console::warning("the audit log fell behind, and records were lost"),
    }
}

fn explain(error: Error) -> Failure {
    match error {
        Error::Site(error) => site::explain(error),
        Error::Server(error) => serve::explain(error),
        Error::Unreadable(error) if error.kind() == io::ErrorKind::NotFound => Failure::new(error)
            .hint(
                "write it, or name it with --settings. The least that it needs, with a line \
             `NAME: TOKEN` for each agent in agents.txt:\n  \
             agent_tokens = \"agents.txt\"\n  \
             [[grants]]\n  \
             agents = [\"NAME\"]\n  \
             skills = [\"SKILL\"]\n  \
             expires = YYYY-MM-DD",
            ),
        error => error.into(),
    }
}

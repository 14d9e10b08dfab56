//! `skillsite dev`: builds into a scratch folder on every save, and serves that.

mod wording;

use std::{net::SocketAddr, sync::Arc, thread, time::Instant};

use skillsite::preview::{Effect, Error, Preview, PreviewSite, Rebuild};
use skillsite_model::text::count;
use skillsite_serve::{Options, PreviewExtras, Server, Service};
use skillsite_source::Diagnostic;

use super::{
    serve,
    source::{self, SourceArgs},
};
use crate::{
    console,
    failure::{Failure, Outcome},
    findings,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// The address to listen on; port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", value_parser = serve::listen_address)]
    #[arg(default_value_t = Options::default().listen)]
    listen: SocketAddr,
    /// Answer under this host name too, as a tunnel or a proxy needs
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = serve::host)]
    allow_host: Vec<String>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let scratch = tempfile::Builder::new().prefix("skillsite-dev-").tempdir()?;
    let out = scratch.path().join("site");
    let (mut preview, first, watching) =
        Preview::start(args.source.selection(), &out).map_err(failure)?;

    let options = Options {
        listen: args.listen,
        allowed_hosts: args.allow_host,
        is_preview: true,
        ..Options::default()
    };
    let server = Server::bind(&out, &options, drop).map_err(serve::explain)?;
    let service = server.services().remove(0);
    let mut reporter = Reporter { service: &service, served: None, printed: None };
    let root = first.root.display().to_string();
    reporter.show(&first)?;
    reporter.print(first);
    let skills = count(service.skill_count(), "skill");
    console::note(format!("Previewing {skills} from {root}; each save rebuilds, and Ctrl-C stops"));
    console::data(format!("http://{}/", server.address()))?;

    thread::scope(|scope| {
        scope.spawn(move || {
            while preview.wait_for_change() {
                if let Err(failure) = reporter.rebuild(&mut preview) {
                    reporter.fail(&failure);
                }
            }
        });
        server.run();
        drop(watching);
    });
    Ok(())
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Project(error) => source::explain(error),
        error => error.into(),
    }
}

/// What the terminal was last told, so that a save which changes none of it does not repeat it.
#[derive(PartialEq)]
enum Printed {
    Findings(Vec<Diagnostic>),
    NoSkills,
    Failure(String),
}

impl Printed {
    fn has_errors(&self) -> bool {
        match self {
            Self::Findings(found) => found.iter().any(Diagnostic::is_error),
            Self::NoSkills => false,
            Self::Failure(_) => true,
        }
    }
}

/// Keeps the server, the open pages and the terminal up to date.
struct Reporter<'a> {
    service: &'a Service,
    /// Held here too, so that the old site is freed only after the pages were told of the new one.
    served: Option<Arc<PreviewSite>>,
    printed: Option<Printed>,
}

impl Reporter<'_> {
    fn rebuild(&mut self, preview: &mut Preview) -> Outcome {
        let started = Instant::now();
        let rebuild = preview.rebuild().map_err(failure)?;
        self.show(&rebuild)?;
        let is_news = match rebuild.effect {
            Effect::HeldBack => false,
            Effect::Unchanged => self.printed.as_ref().is_some_and(Printed::has_errors),
            Effect::Changed => true,
        };
        if is_news {
            let skills = count(self.service.skill_count(), "skill");
            console::note(format!("Rebuilt {skills} in {} ms", started.elapsed().as_millis()));
        }
        self.print(rebuild);
        Ok(())
    }

    /// Serves the new site, unless it is held back, and tells the pages.
    fn show(&mut self, rebuild: &Rebuild) -> Outcome {
        if rebuild.effect == Effect::HeldBack {
            self.service.announce(wording::report(rebuild));
            return Ok(());
        }
        let site = rebuild.site.clone();
        self.service.reload_preview(PreviewExtras {
            make_file: Box::new(move |path: &str| site.make_file(path)),
            marks: wording::marks(rebuild),
        })?;
        self.service.announce(wording::report(rebuild));
        self.served = Some(rebuild.site.clone());
        Ok(())
    }

    fn print(&mut self, rebuild: Rebuild) {
        let is_empty = wording::has_no_skills(&rebuild);
        let Rebuild { root, findings: mut found, draft_findings, effect, .. } = rebuild;
        found.extend(draft_findings);
        let now = if is_empty { Printed::NoSkills } else { Printed::Findings(found.clone()) };
        if self.printed.as_ref() == Some(&now) {
            return;
        }
        if now.has_errors() {
            let consequence = match effect {
                Effect::HeldBack => "the preview stays as it is",
                Effect::Unchanged | Effect::Changed => "the preview leaves out what has one",
            };
            findings::failure(&found, &root, consequence).report();
        } else {
            findings::sum_up(&found, &root);
        }
        if is_empty {
            console::hint(source::NO_SKILL_HINT);
        }
        self.printed = Some(now);
    }

    fn fail(&mut self, failure: &Failure) {
        let text = failure.to_string().trim_end().to_owned();
        self.service.announce(wording::report_of_failure(&text));
        let now = Printed::Failure(text.clone());
        if self.printed.as_ref() != Some(&now) {
            console::note(text);
            self.printed = Some(now);
        }
    }
}

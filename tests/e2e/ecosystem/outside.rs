//! Runs outside programs: pinned by `tests/clients/install`, with no telemetry and no network.

use std::{
    env,
    fs::File,
    net::TcpStream,
    process::{Child, Command},
};

use crate::harness::{Connection, Project, Response, Run, eventually, repository};

const IS_ISOLATED: &str = "SKILLSITE_TEST_IS_ISOLATED";

/// Runs a test again in namespaces of its own. There it can reach only loopback, every port is
/// free, and no process outlives it.
pub(super) fn isolated(test: impl FnOnce()) {
    if env::var_os(IS_ISOLATED).is_some() {
        return test();
    }
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]);
    command.args(["sh", "-c", r#"ip link set lo up && timeout 600 "$@""#, "sh"]);
    command.arg(env::current_exe().unwrap()).args(["--ignored", "--exact"]);
    command.arg(std::thread::current().name().unwrap()).env(IS_ISOLATED, "1");
    Run::of(&mut command).ok().prints(" 1 passed");
}

/// A program under `tests/clients`.
pub(super) fn client(project: &Project, path: &str) -> Command {
    assert!(env::var_os(IS_ISOLATED).is_some(), "outside programs run only in `isolated`");
    let mut command = project.program(repository("tests/clients").join(path));
    // They act on what the environment says of the user's agents and accounts.
    command.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("NO_COLOR", "1");
    command.env("HOME", project.path(".home")).env("TMPDIR", project.path(""));
    command.env("DISABLE_TELEMETRY", "1").env("DO_NOT_TRACK", "1").env("CI", "1");
    command
}

/// A program of the Python validators.
pub(super) fn validator(project: &Project, name: &str) -> Command {
    client(project, &format!("validators/.venv/bin/{name}"))
}

/// Someone else's web server.
pub(super) struct Host {
    process: Child,
}

impl Host {
    pub(super) const PORT: &str = "8080";
    pub(super) const ADDRESS: &str = "127.0.0.1:8080";

    /// Starts a command that is to listen on [`Self::ADDRESS`], and fails if it ends instead.
    fn start(project: &Project, command: &mut Command) -> Self {
        let log = File::create(project.path(".host.log")).unwrap();
        let process = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let mut host = Self { process };
        eventually("the host listens", || {
            let ended = host.process.try_wait().unwrap();
            assert!(ended.is_none(), "the host did not start: {}", project.read(".host.log"));
            TcpStream::connect(Self::ADDRESS).is_ok()
        });
        host
    }

    /// Starts nginx on the recipe under a heading of the deployment page, with these replacements.
    pub(super) fn nginx(project: &Project, heading: &str, replacements: &[(&str, &str)]) -> Self {
        Self::nginx_from_page(project, "docs/deployment.md", heading, replacements)
    }

    /// The same for a recipe on any page.
    pub(super) fn nginx_from_page(
        project: &Project,
        page: &str,
        heading: &str,
        replacements: &[(&str, &str)],
    ) -> Self {
        let page = std::fs::read_to_string(repository(page)).unwrap();
        let section = page.split_once(&format!("\n## {heading}\n")).unwrap().1;
        let recipe = section.split_once("```nginx\n").unwrap().1.split_once("```").unwrap().0;
        let listen = format!("listen {};", Self::ADDRESS);
        let replacements = replacements.iter().copied().chain([("listen 80;", listen.as_str())]);
        let recipe = replacements.fold(recipe.to_owned(), |recipe, (old, new)| {
            assert!(recipe.contains(old), "the recipe lacks {old}");
            recipe.replace(old, new)
        });
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path .nginx-{kind};"))
            .concat();
        let main = "user root; daemon off; pid .nginx.pid; events { worker_connections 2048; }";
        project
            .write("nginx.conf", format!("{main} http {{ access_log off; {scratch} {recipe} }}"));
        let mut nginx = project.program("nginx");
        Self::start(
            project,
            nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(project.path("")),
        )
    }

    /// nginx with dist under `/team/`.
    pub(super) fn nginx_under_a_sub_path(project: &Project) -> Self {
        Self::nginx(
            project,
            "nginx",
            &[("/srv/skills/dist", project.path("dist").to_str().unwrap())],
        )
    }

    pub(super) fn cloudflare_pages(project: &Project) -> Self {
        let mut wrangler = client(project, "wrangler/node_modules/.bin/wrangler");
        wrangler.args(["pages", "dev", "dist", "--compatibility-date=2026-01-01"]);
        wrangler.args(["--ip", "127.0.0.1", "--port", Self::PORT]).envs([
            ("WRANGLER_SEND_METRICS", "false"),
            ("WRANGLER_SEND_ERROR_REPORTS", "false"),
            ("WRANGLER_HIDE_BANNER", "true"),
            ("CLOUDFLARE_CF_FETCH_ENABLED", "false"),
        ]);
        let host = Self::start(project, &mut wrangler);
        eventually("wrangler is ready", || project.read(".host.log").contains("Ready on"));
        host
    }

    /// A mock that validates each request by an API description, and logs its verdict.
    pub(super) fn prism(project: &Project, description: &std::path::Path) -> Self {
        let mut prism = client(project, "openapi/node_modules/.bin/prism");
        prism.args(["mock", "--multiprocess=false", "--host=127.0.0.1", "--port", Self::PORT]);
        Self::start(project, prism.arg(description))
    }

    pub(super) fn get(&self, target: &str, headers: &[(&str, &str)]) -> Response {
        Connection::open(Self::ADDRESS).request("GET", target, headers, b"")
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

//! A new team's first day, from a repository of skills to a script that runs.
//!
//! The journey reads nothing of this checkout, and takes the binary as an argument, so that
//! `installing` can take an installed one through it.

use std::path::Path;

use serde_json::json;

use crate::{
    agent::{host::Host, signing::write_key, stdio::Session},
    harness::{Project, Server, eventually, fixtures::PETS_API, skill},
};

const BUILT: &str = env!("CARGO_BIN_EXE_skillsite");
const AUDIENCES: &str = "
[audiences.sales]
tags = ['sales']

[audiences.support]
skills = ['acme-pdf', 'list-pets']
";
const SCRIPT: &str = "skills/write-quote/scripts/total.sh";
/// The folder that the static host serves is the support team's site.
const BUILDS: [&str; 2] = [
    "build --audience sales --out sales --sign sales-key",
    "build --audience support --out dist --sign support-key",
];

#[test]
fn a_team_publishes_installs_and_updates() {
    take_without_sandbox(Path::new(BUILT));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn a_team_goes_on_to_run_a_script() {
    take_all(Path::new(BUILT));
}

pub(super) fn take_all(binary: &Path) {
    let team = take_without_sandbox(binary);
    let run = |skill: &str| team.developer.run(&format!("run {skill} -- scripts/total.sh")).ok();
    assert_eq!(run("write-quote").stdout, "42\n");

    team.release_script("echo 43");
    assert_eq!(run("write-quote --refresh").stdout, "42\n", "the lock decides what runs");
    assert_eq!(run("write-quote@latest --refresh").stdout, "43\n");
}

fn take_without_sandbox(binary: &Path) -> Team {
    start_from_nothing(binary);
    let publisher = adopt_repository(binary);
    import_skills(&publisher, binary);
    let team = Team::publish(publisher, binary);
    team.install();
    team.release_script("echo 42");
    team.review_and_update();
    team.search_through_mcp();
    team
}

/// The starter skill and the templates are embedded in the binary.
fn start_from_nothing(binary: &Path) {
    let author = Project::with_binary(binary);
    author.ok("init").ok("check --strict").ok("release").ok("build").ok("new notes");
    assert!(author.has("dist/skills/write-skill/1.0.0/references/checklist.md"));
    assert!(author.has("skills/notes/SKILL.md"));
}

/// Its past has a new script, an edit and a renamed skill.
fn adopt_repository(binary: &Path) -> Project {
    let publisher = Project::with_binary(binary);
    commit(publisher.skill("write-quote", "tags: [sales]").skill("books", ""));
    commit(publisher.write(SCRIPT, "#!/bin/sh\necho 40\n"));
    commit(publisher.edit(SCRIPT, "40", "41"));
    commit(publisher.remove("skills/books").skill("close-books", ""));

    let adopted = publisher.run("init --history").ok();
    adopted.prints("write-quote 1.1.1").prints("close-books 1.0.0").says("Released 4 versions");
    commit(&publisher);
    publisher
}

fn import_skills(publisher: &Project, binary: &Path) {
    let vendor = Project::with_binary(binary);
    commit(vendor.write("skills/pdf/SKILL.md", skill("pdf", "license: MIT")));
    let source = vendor.path("").display().to_string();
    publisher.run_args(&["import", "git", &source, "--skill", "pdf", "--prefix", "acme"]).ok();
    publisher.write("pets.yaml", PETS_API).ok("import openapi pets.yaml");
    publisher.run("release").ok().prints("acme-pdf 1.0.0").prints("list-pets 1.0.0");
}

fn commit(repository: &Project) {
    for args in ["init", "add --all", "commit --message Edit"] {
        repository.git(args).ok();
    }
}

/// Two signed sites behind tokens, one of them on a static host too, and a developer who uses both.
struct Team {
    server: Server,
    static_host: Host,
    publisher: Project,
    developer: Project,
}

impl Team {
    fn publish(publisher: Project, binary: &Path) -> Self {
        let developer = Project::with_binary(binary);
        publisher.write("skillsite.toml", publisher.read("skillsite.toml") + AUDIENCES);
        publisher.write(".gitignore", publisher.read(".gitignore") + "*-key\n*.tokens\n");
        for audience in ["sales", "support"] {
            let (tokens, key) = (format!("{audience}.tokens"), format!("{audience}-key"));
            write_key(&publisher, &key);
            publisher.write(&tokens, format!("token-of-{audience}\n"));
            for handed_out in [tokens, format!("{key}.pub")] {
                developer.write(&handed_out, publisher.read(&handed_out));
            }
        }
        for build in BUILDS {
            publisher.ok(build);
        }
        publisher.holds_nowhere("sales", "close-books");
        publisher.holds_nowhere("dist", "write-quote");

        let server = publisher
            .serve("--audience sales sales sales.tokens --audience support dist support.tokens");
        let team = Self { server, static_host: Host::start(&publisher), publisher, developer };
        team.verify();
        team
    }

    fn sales_url(&self) -> String {
        format!("{}/sales", self.server.url())
    }

    fn verify(&self) {
        let private = format!("verify {} --audience sales --key sales-key.pub", self.sales_url());
        self.publisher.run(&format!("{private} --token-file support.tokens")).fails().says("401");
        self.publisher.ok(&format!("{private} --token-file sales.tokens"));

        let public = format!("verify {} --key support-key.pub", self.static_host.url());
        self.publisher.run(&public).fails().says("name that with --audience");
        self.publisher.ok(&format!("{public} --audience support"));
        assert!(self.publisher.has("dist/browse/site.css"));
    }

    fn install(&self) {
        let (sales, support) = (self.sales_url(), self.static_host.url());
        self.developer
            .ok(&format!("site add sales {sales} --key sales-key.pub --token-file sales.tokens"))
            .ok(&format!("site add support {support} --key support-key.pub"))
            .ok("install write-quote@^1 acme-pdf");
        self.assert_installed(SCRIPT);
        self.assert_installed("skills/acme-pdf/SKILL.md");
        self.developer.run("install close-books").fails().says("skillsite search");
    }

    #[track_caller]
    fn assert_installed(&self, path: &str) {
        assert_eq!(self.developer.read(&format!(".agents/{path}")), self.publisher.read(path));
    }

    fn release_script(&self, line: &str) {
        self.publisher.write(SCRIPT, format!("#!/bin/sh\n{line}\n"));
        self.publisher.run_args(&["release", "-m", "Adds the tax."]).ok();
        for build in BUILDS {
            self.publisher.ok(build);
        }
        let list = self.publisher.json("sales/skills/write-quote/versions.json");
        eventually("the server has the release", || {
            let served = self.developer.run("get write-quote --refresh");
            served.code == Some(0) && served.json()["version"] == list["latest"]
        });
    }

    fn review_and_update(&self) {
        let outdated = self.developer.run("outdated").ok().json();
        assert_eq!(outdated["skills"][0]["wanted"], "1.1.2");
        let diff = self.developer.run("diff write-quote").ok();
        diff.prints("1.1.2 note: Adds the tax.").prints("-echo 41\n+echo 42\n");

        self.developer.run("update").exits(2).says("install --update");
        self.developer.ok("install --update").ok("install --check");
        self.assert_installed(SCRIPT);
    }

    fn search_through_mcp(&self) {
        let mut session = Session::start(&self.developer, &[]);
        for (query, id) in [("write a quote", "write-quote"), ("pets in the shop", "list-pets")] {
            let hits = session.call("search_skills", json!({"query": query, "limit": 1}));
            assert!(hits.contains(&format!(r#""id":"{id}""#)), "{hits}");
        }
    }
}

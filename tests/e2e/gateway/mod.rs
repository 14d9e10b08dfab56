//! `gateway`. Every API is a loopback server that the test made.

mod access;
mod approvals;
mod clock;
mod limits;
mod reports;
mod settings;
mod versions;
mod whole;

use serde_json::Value;

use crate::{
    agent::host::{Host, Reply},
    harness::{Connection, Project, Response, Server, eventually, fixtures::add_version},
};

/// The API's key, which only the gateway has.
pub(crate) const KEY: &str = "open-sesame-42";

/// A site with `weather`, which reads, and `send-mail`, which writes, and the API behind both. The
/// agents `ada` and `bob` have a grant for every skill, and `pat` is a person.
pub(crate) struct Team {
    pub(crate) project: Project,
    pub(crate) api: Host,
}

impl Team {
    pub(crate) fn new() -> Self {
        let project = Project::new();
        let team = Self { api: Host::start(&project), project };
        team.add_skill("weather", "1.0.0", "method: GET", "");
        team.add_skill("send-mail", "1.0.0", "method: POST", "");
        team.project.ok("build");
        team.api.script("/run/weather", [Reply::ok(r#"{"celsius":21}"#)]);
        team.api.script("/run/send-mail", [Reply::ok(r#"{"sent":true}"#)]);
        team.project.write("agents.txt", "ada: ada-token\nbob: bob-token\n");
        team.project.write("people.txt", "pat: pat-token\n");
        team.configure("");
        team
    }

    /// A version whose endpoint is the API's `/run/NAME`. The site must then be built.
    pub(crate) fn add_skill(&self, name: &str, version: &str, endpoint: &str, more: &str) {
        let url = format!("http://{}/run/{name}", self.api.address);
        let auth = "{type: bearer, env: API_KEY}";
        let fields =
            format!("endpoint: {{url: '{url}', auth: {auth}, retries: 0, {endpoint}}}\n{more}");
        add_version(&self.project, name, version, &fields);
    }

    /// Writes the settings, with `more` at their end.
    pub(crate) fn configure(&self, more: &str) -> &Self {
        let api = &self.api.address;
        let settings = format!(
            "agent_tokens = 'agents.txt'\nperson_tokens = 'people.txt'\nrefresh_seconds = 0\n\
             allow_hosts = ['{api}']\nallow_keys = ['API_KEY=http://{api}']\n\
             [[grants]]\nagents = ['ada', 'bob']\nskills = ['*']\nexpires = 2999-01-01\n{more}"
        );
        self.project.write("gateway.toml", settings);
        self
    }

    pub(crate) fn start(&self) -> Server {
        self.start_on("dist")
    }

    /// `arguments` are the site and any flags, separated by spaces.
    pub(crate) fn start_on(&self, arguments: &str) -> Server {
        let mut command = self.project.command(&["gateway", "--listen", "127.0.0.1:0"]);
        Server::start(&self.project, command.args(arguments.split(' ')).env("API_KEY", KEY))
    }

    /// The records of the audit log, once it has so many.
    fn audit(&self, count: usize) -> Vec<Value> {
        let read = || self.project.read("audit.jsonl");
        eventually("all is logged", || read().matches('\n').count() >= count);
        read().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The holder of the token `NAME-token`, talking to the gateway at an address.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'a>(pub(crate) &'a str, pub(crate) &'a str);

impl Holder<'_> {
    fn send(self, method: &str, target: &str, more: &[(&str, &str)], body: &str) -> Response {
        let Self(name, address) = self;
        let token = format!("Bearer {name}-token");
        let headers = [&[("authorization", token.as_str())], more].concat();
        let response = Connection::open(address).request(method, target, &headers, body.as_bytes());
        assert!(!format!("{:?}{}", response.headers, response.text()).contains(KEY));
        response
    }

    pub(crate) fn get(self, target: &str) -> Response {
        self.send("GET", target, &[], "")
    }

    pub(crate) fn post(self, target: &str, body: &str) -> Response {
        self.send("POST", target, &[], body)
    }

    pub(crate) fn invoke(self, skill: &str, input: &str) -> Response {
        self.post(&format!("/skills/{skill}/invoke"), input)
    }

    /// Invokes a skill that writes, and gives the path of the approval that it needs.
    #[track_caller]
    pub(crate) fn ask(self, skill: &str, input: &str) -> String {
        let problem = refused(self.invoke(skill, input), 403, "approval_required");
        problem["approval"]["url"].as_str().unwrap().to_owned()
    }

    /// Invokes a skill with the approval at that path.
    pub(crate) fn invoke_with(self, approval: &str, skill: &str, input: &str) -> Response {
        let id = approval.rsplit('/').next().unwrap();
        self.send("POST", &format!("/skills/{skill}/invoke"), &[("approval", id)], input)
    }
}

/// The answer must be this problem, which is returned.
#[track_caller]
pub(crate) fn refused(response: Response, status: u16, code: &str) -> Value {
    let response = response.is(status);
    assert!(response.header("content-type").unwrap().starts_with("application/problem+json"));
    let problem = response.json();
    assert_eq!((&problem["code"], &problem["status"]), (&code.into(), &status.into()), "{problem}");
    problem
}

//! What depends on time, with a gateway in this process whose clock the test sets.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use http_body_util::BodyExt;
use hyper::Request;
use serde_json::Value;
use skillsite_client::Address;
use skillsite_gateway::{Gateway, Options};
use skillsite_model::Date;
use skillsite_serve::LogTarget;
use tokio::runtime::{Builder, Runtime};

use super::Team;

const MINUTE: u64 = 60;
const DAY: u64 = 24 * 60 * MINUTE;

struct Timed {
    gateway: Gateway,
    runtime: Runtime,
    now: Arc<Mutex<SystemTime>>,
    team: Team,
}

impl Timed {
    /// The clock starts at the beginning of 2990-01-01, and `weather` retires two days later.
    fn new(settings: &str) -> Self {
        let team = Team::new();
        team.add_skill("weather", "1.0.0", "method: GET", "sunset: 2990-01-03");
        // This process has no key, and cannot be given one.
        for skill in ["weather", "send-mail"] {
            let path = format!("skills/{skill}-1.0.0/SKILL.md");
            team.project.edit(&path, "auth: {type: bearer, env: API_KEY}, ", "");
        }
        team.configure(settings).project.ok("build");

        let start = "2990-01-01".parse::<Date>().unwrap().unix_seconds().unsigned_abs();
        let now = Arc::new(Mutex::new(SystemTime::UNIX_EPOCH + Duration::from_secs(start)));
        let clock = now.clone();
        let options = Options {
            site: Address::Folder(team.project.path("dist")),
            client: skillsite_client::Options::default(),
            settings: team.project.path("gateway.toml"),
            audit_log: LogTarget::File(team.project.path("audit.jsonl")),
            clock: Arc::new(move || *clock.lock().unwrap()),
        };
        let runtime = Builder::new_current_thread().enable_time().build().unwrap();
        Self { gateway: Gateway::open(&options, drop).unwrap(), runtime, now, team }
    }

    fn wait(&self, seconds: u64) {
        *self.now.lock().unwrap() += Duration::from_secs(seconds);
    }

    fn post(&self, name: &str, target: &str, approval: Option<&str>) -> Value {
        let mut request =
            Request::post(target).header("authorization", format!("Bearer {name}-token"));
        if let Some(id) = approval {
            request = request.header("approval", id);
        }
        let body = self.runtime.block_on(async {
            let response = self.gateway.handle(request.body(String::new()).unwrap()).await;
            response.into_body().collect().await.unwrap().to_bytes()
        });
        serde_json::from_slice(&body).unwrap()
    }

    fn forecast(&self, name: &str) -> Value {
        self.post(name, "/skills/weather/invoke", None)
    }

    fn send_mail(&self, approval: &str) -> Value {
        self.post("ada", "/skills/send-mail/invoke", Some(approval))
    }

    fn ask(&self) -> String {
        let answer = self.post("ada", "/skills/send-mail/invoke", None);
        answer["approval"]["id"].as_str().unwrap().to_owned()
    }

    fn approve(&self, id: &str) -> Value {
        self.post("pat", &format!("/skills/send-mail/approvals/{id}"), None)
    }
}

#[test]
fn an_approval_is_good_for_five_minutes_from_the_persons_word() {
    let timed = Timed::new("");
    let in_time = timed.ask();
    timed.wait(14 * MINUTE);
    timed.approve(&in_time);
    timed.wait(5 * MINUTE - 1);
    assert_eq!(timed.send_mail(&in_time)["result"]["sent"], true);

    let late = timed.ask();
    timed.approve(&late);
    timed.wait(4 * MINUTE);
    assert_eq!(timed.approve(&late)["code"], "already_decided");
    timed.wait(MINUTE);
    assert_eq!(timed.send_mail(&late)["code"], "unknown_approval");

    let unheard = timed.ask();
    timed.wait(15 * MINUTE);
    assert_eq!(timed.approve(&unheard)["code"], "unknown_approval");
}

#[test]
fn a_quota_says_when_it_has_room_and_spends_no_approval_until_then() {
    let timed = Timed::new("[defaults]\nquota = '1/minute'");
    let first = timed.ask();
    timed.approve(&first);
    assert_eq!(timed.send_mail(&first)["result"]["sent"], true);

    let second = timed.ask();
    timed.approve(&second);
    timed.wait(20);
    assert_eq!(timed.send_mail(&second)["retry_after"], 40);
    timed.wait(39);
    assert_eq!(timed.send_mail(&second)["retry_after"], 1);
    timed.wait(1);
    assert_eq!(timed.send_mail(&second)["result"]["sent"], true);
}

#[test]
fn a_grant_expires_and_a_version_retires_while_the_gateway_runs() {
    let timed =
        Timed::new("[[grants]]\nagents = ['cy']\nskills = ['weather']\nexpires = 2990-01-02");
    timed.team.project.write("agents.txt", "ada: ada-token\ncy: cy-token\n");
    timed.gateway.reload();
    timed.wait(DAY - 1);
    assert_eq!(timed.forecast("cy")["result"]["celsius"], 21);
    timed.wait(1);
    assert_eq!(timed.forecast("cy")["code"], "grant_expired");

    timed.wait(DAY - 1);
    assert_eq!(timed.forecast("ada")["result"]["celsius"], 21);
    timed.wait(1);
    assert_eq!(timed.forecast("ada")["code"], "version_retired");
}

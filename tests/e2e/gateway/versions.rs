//! Ranges, releases and retirements, and a site that is down.

use super::{Holder, Host, Reply, Team, refused};
use crate::harness::eventually;

#[test]
fn a_release_a_deprecation_and_a_retirement_are_noticed() {
    let team = Team::new();
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let pinned = || ada.post("/skills/weather/invoke?version=^1", "{}");
    assert!(pinned().is(200).json().get("warning").is_none());
    refused(ada.post("/skills/weather/invoke?version=^2", "{}"), 409, "no_matching_version");
    refused(ada.post("/skills/weather/invoke?version=soon", "{}"), 400, "invalid_range");
    refused(ada.post("/skills/weather/invoke?verison=1", "{}"), 400, "invalid_parameter");

    team.add_skill("weather", "1.0.0", "method: GET", "sunset: 2999-01-01");
    team.add_skill("weather", "2.0.0", "method: GET", "");
    team.project.ok("build");
    eventually("2.0.0 is called", || ada.invoke("weather", "{}").json()["version"] == "2.0.0");
    let answer = pinned().is(200);
    let warning = answer.json()["warning"].as_str().unwrap().to_owned();
    assert!(warning.starts_with("weather 1.0.0 is deprecated and retires on "), "{warning}");
    assert!(answer.header("deprecation").is_some() && answer.header("sunset").is_some());
    assert_eq!(answer.header("skill-version"), Some("1.0.0"));

    team.add_skill("weather", "1.0.0", "method: GET", "retired: true");
    team.project.remove("skills/send-mail-1.0.0");
    ada.get("/skills/send-mail").is(200);
    team.project.ok("build");
    eventually("1.0.0 is retired", || pinned().status == 410);
    eventually("send-mail is gone", || ada.invoke("send-mail", "{}").status == 404);
    eventually("it is not listed", || !ada.get("/skills").text().contains("send-mail"));
}

#[test]
fn prepared_skills_outlive_the_site() {
    for outage in [Reply::status(404), Reply::status(401), Reply::status(503), Reply::HANG] {
        let team = Team::new();
        let site = Host::start(&team.project);
        let gateway = team.start_on(&format!("{} --no-cache", site.url()));
        let ada = Holder("ada", &gateway.address);
        ada.invoke("weather", "{}").is(200);

        site.script("*", [outage]);
        for _ in 0..3 {
            ada.invoke("weather", "{}").is(200);
        }
        assert!(ada.get("/skills").is(200).text().contains("weather"));
    }
}

#[test]
fn a_skill_that_the_site_could_not_give_is_tried_again() {
    let team = Team::new();
    let site = Host::start(&team.project);
    let gateway = team.start_on(&site.url());
    let ada = Holder("ada", &gateway.address);
    site.script("*", [Reply::status(401)]);
    refused(ada.invoke("weather", "{}"), 502, "site_refused");
    assert!(gateway.stderr().contains("answered 401"));
    site.mend();
    ada.invoke("weather", "{}").is(200);
}

#[test]
fn a_skill_of_instructions_can_be_read_but_not_invoked() {
    let team = Team::new();
    team.project.skill("notes", "").ok("build");
    let gateway = team.start();
    let ada = Holder("ada", &gateway.address);
    let document = ada.get("/skills/notes").is(200).json();
    assert_eq!(document["detail"], "The body of notes.");
    assert!(document["gateway"]["invoke"].is_null());
    refused(ada.invoke("notes", "{}"), 409, "not_callable");
}

//! The operator's file, as people type it.

use std::fs;

use super::{Holder, Team};
use crate::harness::{Server, repository};

/// An address that cannot be bound, so that a gateway which takes a mistake still ends.
fn start_fails(team: &Team) -> crate::harness::Run {
    team.project.run(&format!("gateway dist --listen {}", team.api.address)).fails()
}

#[test]
fn a_mistake_is_told_with_its_file_line_and_cause() {
    let team = Team::new();
    for (old, new, message) in [
        ("allow_hosts", "allow_host", "line 4: unknown field `allow_host`"),
        ("2999-01-01", "2999-02-30", "line 9: "),
        ("2999-01-01", "'01/02/2999'", "line 9: expected a day such as 2027-06-30"),
        ("2999-01-01", "2999-01-01T10:00:00", "line 9: expected a day"),
        ("expires = 2999-01-01", "", "line 6: missing field `expires`"),
        ("['*']", "['weather@^1']", "line 8: "),
        ("['127.", "['http://127.", "line 4: expected one host"),
        ("API_KEY=", "sesame==", "line 5: expected a variable and an origin"),
        (
            "allow_keys = [",
            "allow_keys = 'K=sesame' # ",
            "line 5: expected a variable and an origin",
        ),
        ("#end", "[defaults]\nquota = 100", "line 11: expected a quota such as"),
        ("#end", "[defaults]\nquota = '0/day'", "line 11: expected a quota such as"),
        ("#end", "[skills.weather]\nconcurrency = 0", "line 11: expected a whole number from 1"),
        ("#end", "[skills.a]\nconcurrency = 129", "line 11: expected a whole number from 1 to 128"),
        ("#end", "[skills.a]\nqueue = 385", "line 11: expected a whole number from 0 to 384"),
        ("#end", "[skills.weather]\nqouta = '1/day'", "line 11: unknown field `qouta`"),
        ("#end", "[skills.a]\ntrial = {version = '2.0.0', percent = 0.1}", "line 11: a trial's"),
        ("#end", "[skills.a]\nallow_read = ['absent']", "[skills.a]: cannot grant absent"),
        ("#end", "[skills.a]\nallow_env = ['K=sesame']", "[skills.a]: a variable is granted by"),
    ] {
        team.configure("#end").project.edit("gateway.toml", old, new);
        start_fails(&team)
            .says(&format!("gateway.toml is not valid: {message}"))
            .never_says("sesame");
    }
    team.project.remove("gateway.toml");
    start_fails(&team).says("gateway.toml").says("agent_tokens = ");
}

#[test]
fn every_token_needs_a_name_and_one_role() {
    let team = Team::new();
    team.project.write("people.txt", "pat: ada-token");
    start_fails(&team)
        .says("people.txt is not valid: it holds an agent's token")
        .never_says("ada-");
    team.project.write("agents.txt", "bob: bob-token\nada-token");
    start_fails(&team).says("agents.txt is not valid: token 2 has no name").never_says("ada-");
}

#[test]
fn no_command_may_read_the_tokens_or_change_the_settings() {
    let team = Team::new();
    for (grant, cause) in [
        ("allow_read = '.'", "read agents.txt"),
        ("allow_read = 'dist/../people.txt'", "read people.txt"),
        ("allow_write = 'people.txt'", "read people.txt"),
        ("allow_write = 'gateway.toml'", "change gateway.toml"),
    ] {
        team.configure(&format!("[skills.weather]\n{grant}"));
        start_fails(&team).says(&format!("[skills.weather]: its command could {cause}"));
    }
}

#[test]
fn a_variable_that_is_not_set_is_reported_at_the_start() {
    let team = Team::new();
    let gateway = team.configure("[skills.weather]\nallow_env = ['NO_KEY', 'sesame']").start();
    let warnings = gateway.stderr();
    assert!(warnings.contains("the variable NO_KEY, which is not set"), "{warnings}");
    assert!(!warnings.contains("API_KEY") && !warnings.contains("sesame"), "{warnings}");
}

#[test]
fn a_file_from_windows_in_another_folder_finds_its_tokens() {
    let team = Team::new();
    team.configure("[skills.wether]\nquota = '1/day'");
    let text = format!("\u{FEFF}{}", team.project.read("gateway.toml").replace('\n', "\r\n"));
    team.project.write("etc/team.toml", text.replace("2999-01-01", "\"2999/1/1\""));
    team.project.write("etc/agents.txt", "bob: cy-token\r\n").write("etc/people.txt", "pat: x");
    let gateway = team.start_on("dist --settings etc/team.toml");
    Holder("cy", &gateway.address).invoke("weather", "{}").is(200);
    assert!(gateway.stderr().contains("the settings name wether, which the site does not list"));
}

#[test]
fn a_list_of_one_needs_no_brackets() {
    let team = Team::new();
    team.project.edit("gateway.toml", "[[grants]]", "[grants]");
    team.project.edit("gateway.toml", "['ada', 'bob']", "'ada'").edit(
        "gateway.toml",
        "['*']",
        "'*'",
    );
    let gateway = team.start();
    Holder("ada", &gateway.address).invoke("weather", "{}").is(200);
    Holder("bob", &gateway.address).invoke("weather", "{}").is(403);
}

#[test]
fn a_trial_of_a_version_that_is_not_served_is_reported_once() {
    let team = Team::new();
    let gateway =
        team.configure("[skills.weather]\ntrial = {version = '1.1.0', percent = 100}").start();
    for _ in 0..2 {
        assert_eq!(
            Holder("ada", &gateway.address).invoke("weather", "{}").json()["version"],
            "1.0.0"
        );
    }
    assert_eq!(gateway.stderr().matches("does not serve weather 1.1.0").count(), 1);
}

#[test]
fn the_manuals_settings_are_valid() {
    let page = fs::read_to_string(repository("docs/gateway.md")).unwrap();
    let settings = page.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0;
    let team = Team::new();
    team.project.write("gateway.toml", settings);
    let mut command = team.project.command(&["gateway", "dist", "--listen", "127.0.0.1:0"]);
    Server::start(&team.project, &mut command).get("/").is(200);
}

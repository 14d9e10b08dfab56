//! The preview in headless Chromium. Each scenario is in `tests/clients/browser/preview.mjs`.

use crate::harness::{Project, Run, repository};

fn drive(scenario: &str) {
    let project = Project::new();
    let mut node = project.program("node");
    node.arg(repository("tests/clients/browser/preview.mjs"));
    Run::of(node.args([scenario, env!("CARGO_BIN_EXE_skillsite")])).ok();
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_prerelease_shows_its_own_text() {
    drive("prerelease");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn dependencies_get_the_verdict_of_release() {
    drive("dependencies");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_page_shows_its_own_warnings() {
    drive("warnings");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn drafts_and_unreleased_edits_are_marked() {
    drive("marks");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn the_errors_can_be_closed_and_hide_nothing() {
    drive("overlay");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_page_says_when_dev_has_stopped_and_until_when() {
    drive("stopped");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_slow_save_keeps_the_scroll_position() {
    drive("scroll");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn a_skillignore_beside_the_settings_is_followed() {
    drive("skillignore");
}

#[test]
#[ignore = "needs Chromium, Node 22 and tests/clients/install"]
fn an_empty_project_says_how_to_start() {
    drive("empty");
}

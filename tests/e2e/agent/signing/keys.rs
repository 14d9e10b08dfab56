//! Trust on first use, `--key`, and handing a site over to a new key.

use super::{client_of, clone_of, on, refused, release_chart, signed_site, write_key};
use crate::{agent::Host, harness::Project};

fn public_key(project: &Project, name: &str) -> String {
    project.read(name).replace(" a comment\n", "")
}

#[test]
fn the_lock_pins_the_key_and_a_restore_leaves_it_as_it_is() {
    let (project, host) = signed_site();
    let client = client_of(&host);
    let lock = client.read("skillsite.lock");
    assert!(lock.contains(&public_key(&project, "key.pub")), "{lock}");

    release_chart(&project, "1.1.0");
    assert_eq!(clone_of(&client).ok("install").read("skillsite.lock"), lock);
}

#[test]
fn a_site_that_starts_to_sign_is_pinned_by_the_next_install() {
    let (project, host) = signed_site();
    project.remove("dist").ok("build");
    let client = client_of(&host);
    project.ok("build --sign key");
    client.ok("install");
    project.remove("dist").ok("build");
    refused(&clone_of(&client), &host, "install", "it is not signed");
}

#[test]
fn every_command_that_reads_a_site_takes_a_key() {
    let (project, host) = signed_site();
    for command in [
        "list SITE",
        "search SITE chart",
        "get SITE chart",
        "get dist chart",
        "install SITE chart",
        "verify SITE",
        "check --against SITE",
    ] {
        on(&project, &host, &format!("{command} --key other.pub")).fails().says("the key given");
        on(&project, &host, &format!("{command} --key key.pub")).ok();
    }
    let call = on(&project, &host, "call SITE chart --input {} --key other.pub").fails();
    assert!(format!("{call:?}").contains("the key given"), "{call:?}");
}

#[test]
fn a_given_key_replaces_one_taken_on_trust_but_not_the_locks() {
    let (project, host) = signed_site();
    let locked = client_of(&host);
    let reader = Project::new();
    on(&reader, &host, "get SITE chart").ok();
    project.remove("dist").ok("build --sign other");
    for client in [&locked, &reader] {
        client.write("other.pub", project.read("other.pub"));
    }

    refused(&locked, &host, "install --key other.pub", "key in skillsite.lock");
    refused(&reader, &host, "get SITE chart --refresh", "signed with before");
    on(&reader, &host, "get SITE chart --key other.pub").ok();
    on(&reader, &host, "get SITE report").ok();
}

#[test]
fn a_site_can_be_handed_over_32_times() {
    let project = Project::new();
    project.skill("chart", "");
    for number in 0..=33 {
        write_key(&project, &format!("key{number}"));
    }
    for number in 0..32 {
        project.ok(&format!("hand-over key{}.pub --sign key{number}", number + 1));
    }
    project.run("hand-over key33.pub --sign key32").fails().says("more than 32 handovers");
    project.ok("build --sign key32").ok("get dist chart --key key0.pub");
}

#[test]
fn clients_follow_a_chain_of_handovers_and_then_refuse_the_old_key() {
    let (project, host) = signed_site();
    let client = client_of(&host);
    project.copy(&project.path("dist"), "old");
    write_key(&project, "third");
    project.ok("hand-over other.pub --sign key");
    project.run("build --sign key").fails().says("not the signing key");
    project.run("hand-over third.pub --sign key").fails().says("not the signing key");
    project.ok("hand-over third.pub --sign other").ok("build --sign third");

    client.run("install").ok().says("has handed over");
    assert!(client.read("skillsite.lock").contains(&public_key(&project, "third.pub")));
    project.ok("verify dist --key key.pub");

    project.remove("dist").copy(&project.path("old"), "dist");
    client.write("key.pub", project.read("key.pub"));
    refused(&clone_of(&client), &host, "install", "it is signed by");
    refused(&client, &host, "get SITE report --key key.pub", "has handed over to another");
    // What the new key has vouched for can still be had while a CDN catches up.
    client.remove(".agents").ok("install");
}

#[test]
fn a_stranger_cannot_hand_the_site_over() {
    let (project, host) = signed_site();
    let client = client_of(&host);
    write_key(&project, "third");
    project.ok("hand-over third.pub --sign other").remove("dist").ok("build --sign third");
    refused(&client, &host, "install", "it is signed by");
}

#[test]
fn a_home_that_cannot_be_written_only_warns_and_a_damaged_key_is_an_error() {
    let (_project, host) = signed_site();
    let client = Project::new();
    client.write(".home/.local", "in the way");
    on(&client, &host, "get SITE chart").ok().says("cannot be remembered");

    on(client.remove(".home"), &host, "get SITE chart").ok();
    client.write(&remembered_key(&client), "{");
    on(&client, &host, "get SITE chart").fails().says("key.json is not valid");
}

fn remembered_key(client: &Project) -> String {
    client.files("").into_keys().find(|path| path.ends_with("/key.json")).unwrap()
}

#[test]
fn what_the_first_signing_skillsite_stored_still_opens() {
    let project = Project::new();
    project.copy(&crate::harness::repository("tests/fixtures/signed-1"), "");
    let host = Host::start(&project);
    on(&project, &host, "verify SITE --key first.pub --no-ledger").ok().says("signed by");
    project.write(&remembered_key(&project), project.read("key.json"));
    on(&project, &host, "install SITE notes").ok().never_says("trusted from now on");

    write_key(&project, "key");
    project.run("build --sign key").fails().says("it hands the site over to");

    // Its clients would refuse a lower state.
    project.remove("skills/.handovers").ok("build --sign key --out fresh");
    for path in ["index.json", "skills/notes/versions.json"] {
        let state = |site: &str| project.json(&format!("{site}/{path}"))["state"].as_u64().unwrap();
        assert!(state("fresh") >= state("dist"), "{path}");
    }
}

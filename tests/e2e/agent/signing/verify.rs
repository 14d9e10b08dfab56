//! `verify`, and the part of it that `check --against` shares.

use super::{forge_consistently, on, release_chart, signed_site};
use crate::{agent::Reply, harness::Project};

#[test]
fn a_sound_site_passes_on_a_host_on_a_server_and_in_a_folder() {
    let (project, host) = signed_site();
    release_chart(&project, "2.0.0");
    project.write("skills/chart/.hidden/_notes.md", "Notes.");
    release_chart(&project, "3.0.0");
    project.ok("retire chart@1.0.0").ok("retire report").remove("skills/report");
    project.skill("plain", "").ok("release");
    for (build, signature) in [
        ("build", "not signed"),
        ("build --base-url https://skills.example", "not signed"),
        ("build --sign key", "signed by"),
    ] {
        project.remove("dist").ok(build);
        let server = project.serve("");
        for site in ["dist".to_owned(), host.url(), server.url()] {
            project.run(&format!("verify {site}")).ok().says(signature).says("matches the ledger");
        }
    }
    on(&Project::new(), &host, "verify SITE").ok().says("no ledger");
    project.skill("unreleased", "").ok("verify dist");
}

#[test]
fn any_file_that_the_host_alters_or_drops_is_named() {
    let (project, host) = signed_site();
    let outsider = Project::new();
    let mut files = project.files("dist");
    files.retain(|path, _| path.contains("chart") || ["llms.txt", "cues.json"].contains(&&**path));
    for (position, (path, bytes)) in files.into_iter().enumerate() {
        let altered = Reply::ok([&bytes[..], b" "].concat());
        host.mend();
        host.script(&path, [if position % 4 == 3 { Reply::status(404) } else { altered }]);
        on(&outsider, &host, "verify SITE").fails().says(&path);
    }
}

#[test]
fn a_swapped_skill_file_on_an_unsigned_site_is_caught_by_the_ledger() {
    let (project, host) = signed_site();
    project.remove("dist").ok("build");
    forge_consistently(&project);
    // Nothing on the site itself betrays it.
    on(&project, &host, "verify SITE --no-ledger").ok();
    on(&project, &host, "verify SITE").fails().says("1.0.0/SKILL.md is not what was released");
    on(&project, &host, "check --against SITE").fails().prints("files that are not its own");
}

#[test]
fn packages_that_differ_from_the_skills_own_files_are_caught() {
    let (project, host) = signed_site();
    let hash = || skillsite_model::Sha256::of(project.read("dist/packages.json").as_bytes());
    project.remove("dist").ok("build");
    let before = hash();
    project.edit("dist/packages.json", "notes.md", "other.md");
    project.edit("dist/manifest.json", &before.to_string(), &hash().to_string());
    on(&project, &host, "verify SITE").fails().says("differs from the files of chart");
}

#[test]
fn a_site_that_is_ahead_of_the_ledger_or_behind_it_is_reported() {
    let (project, host) = signed_site();
    project.copy(&project.path("skills"), "earlier");
    release_chart(&project, "1.1.0");
    let planted = on(&project, &host, "verify SITE --source earlier").fails();
    planted.says("chart 1.1.0 is on the site, and not in the ledger");

    project.skill("chart", "version: 1.2.0").ok("release").ok("retire chart@1.0.0");
    let behind = on(&project, &host, "verify SITE").fails();
    behind.says("chart 1.2.0 is in the ledger, and not on the site").says("1.0.0 is active on");
}

#[test]
fn an_unsigned_index_is_held_to_the_documents() {
    let (project, host) = signed_site();
    project.remove("dist").ok("build").edit("dist/index.json", "Do chart", "Do other");
    on(&project, &host, "verify SITE")
        .fails()
        .says("does not describe the latest version of chart");
}

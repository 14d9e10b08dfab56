//! Several sites from one ledger, none of which tells of another.

mod building;
mod serving;

use std::io::{Cursor, Read};

use crate::harness::Project;

/// What only the audience `finance` may ever see.
const SECRETS: [&str; 4] = ["payroll", "zebra", "quokka", "wages"];

const SETTINGS: &str = r#"
base_url = "https://zebra.example.com"
marketplace_name = "quokka"
[audiences.sales]
base_url = "https://sales.example.com"
tags = ["Sales"]
skills = ["chart"]
[audiences.finance]
tags = ["finance"]
"#;

/// A ledger that ties the skills of `sales` to `payroll` in every way that it can.
fn company() -> Project {
    let project = Project::new();
    project.write("skillsite.toml", SETTINGS);
    project.skill("payroll", "tags: [finance, wages]").skill("chart", "");
    project.skill("old-pitch", "tags: [sales]").skill("older-pitch", "tags: [sales]");
    // `pitch` starts outside the audience, and `zebra` leaves it.
    project.skill("pitch", "depends_on: {payroll: ^1}").write("skills/pitch/quokka.md", "Quokka.");
    project.skill("zebra", "tags: [sales]").ok("release");

    project
        .skill("pitch", "tags: [sales]\ndepends_on: {chart: ^1}")
        .remove("skills/pitch/quokka.md");
    project.skill("zebra", "tags: [finance]").write("skills/chart/colours.md", "Red.");
    project.run_args(&["release", "-m", "Split from Payroll"]).ok();
    project.ok("deprecate old-pitch --successor payroll --reason use_payroll --sunset 2999-01-01");
    project.ok("retire older-pitch --successor zebra --reason outdated");
    project
}

/// Looks through the bytes, and through each file in them if they are an archive.
#[track_caller]
fn assert_keeps_secrets(place: &str, bytes: &[u8]) {
    let text = format!("{place} {}", String::from_utf8_lossy(bytes)).to_lowercase();
    for secret in SECRETS {
        assert!(!text.contains(secret), "{place} tells of {secret}");
    }
    if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) {
        for position in 0..archive.len() {
            let mut file = Vec::new();
            archive.by_index(position).unwrap().read_to_end(&mut file).unwrap();
            assert_keeps_secrets(place, &file);
        }
    }
}

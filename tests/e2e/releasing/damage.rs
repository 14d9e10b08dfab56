//! A ledger that was altered, or lacks a file.

use super::three_releases;

const HISTORY: &str = "skills/.releases/skills/notes.txt";

#[test]
fn any_altered_or_missing_file_fails_the_build_and_is_named() {
    let project = three_releases();
    let mut ledger = project.files("skills/.releases");
    ledger.remove(".gitattributes");
    assert_eq!(ledger.len(), 10);
    for (name, bytes) in ledger {
        let path = format!("skills/.releases/{name}");
        let mut altered = bytes.clone();
        altered[bytes.len() / 2] ^= 1;
        project.write(&path, altered).run("build --skip-invalid").fails().says(&path);
        project.remove(&path).run("build").fails().says(&path);
        project.run("release").fails().says(&path);
        project.write(&path, bytes);
    }
    project.ok("build");
}

#[test]
fn a_deleted_line_is_noticed() {
    let project = three_releases();
    let history = project.read(HISTORY);
    for (line, version) in history.split_inclusive('\n').zip(["1.0.0", "1.0.1", "2.0.0"]) {
        project.write(HISTORY, history.replace(line, ""));
        project.run("build").fails().says(HISTORY).says(&format!("notes {version} was released"));
    }
}

#[test]
fn a_history_that_an_editor_saved_again_still_opens() {
    let project = three_releases();
    let resaved = format!("\u{FEFF}{}\r\n", project.read(HISTORY).replace('\n', "\r\n"));
    project.write(HISTORY, resaved).ok("build");
}

#[test]
fn a_ledger_of_a_later_format_is_refused() {
    let project = three_releases();
    project.write("skills/.releases/format", "skillsite ledger 2\n");
    project.run("release").fails().says("upgrade skillsite");
}

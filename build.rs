//! Embeds the starter skills that `skillsite init` writes: every file under `starter/skills`.

use std::{env, error::Error, fmt::Write, fs, path::Path};

const FOLDER: &str = "starter/skills";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut table = String::from("&[\n");
    for entry in walkdir::WalkDir::new(FOLDER).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(FOLDER)?.to_string_lossy().replace('\\', "/");
            // Relative to the manifest, so that the table holds wherever the package is unpacked.
            let file = format!("/{FOLDER}/{path}");
            writeln!(
                table,
                r#"({path:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), {file:?}))),"#
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("starter_skills.rs"), table + "]")?)
}

//! What each crate's package must hold.

/// Each crate has a link to the licence, which `cargo package` follows. A checkout on Windows may
/// hold no links.
#[cfg(unix)]
#[test]
fn every_crate_ships_the_licence() {
    use std::{fs, path::Path};

    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let licence = fs::read(root.join("LICENSE")).unwrap();
    for krate in crate::workspace::crates().iter().filter(|krate| krate.name != "skillsite") {
        let own = fs::read(root.join("crates").join(&krate.name).join("LICENSE"));
        assert!(
            own.is_ok_and(|own| own == licence),
            "link {}/LICENSE to ../../LICENSE",
            krate.name
        );
    }
}

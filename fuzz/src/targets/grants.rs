//! Any file of remembered grants is refused, or has the same grants after it is written again.

use skillsite_run::remembered::{GrantFile, Lifetime};

use crate::files;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let seed = files::read("tests/fixtures/grants-1/grants.json");
    assert!(!with_content(&seed).list().unwrap().is_empty());
    vec![seed, b"1h 30min".to_vec()]
}

pub(super) fn check(input: &[u8]) {
    if let Ok(Lifetime(time)) = String::from_utf8_lossy(input).parse() {
        assert!(time.as_secs() <= 90 * 24 * 3600);
    }
    let file = with_content(input);
    let Ok(before) = file.list() else { return };
    if file.forget(&"no-such-skill".parse().unwrap()).unwrap() == 0 {
        assert_eq!(file.list().unwrap(), before);
    }
}

fn with_content(content: &[u8]) -> GrantFile {
    files::write(".local/state/skillsite/grants.json", content);
    GrantFile::of_user().unwrap()
}

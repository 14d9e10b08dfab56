//! Whatever a site sends as a version's zip, the client hands on exactly the listed files.

use std::sync::{Mutex, Once};

use skillsite_client::{Options, Site};
use skillsite_model::Sha256;

use crate::files;

const DIST: &str = "tests/fixtures/format-2/dist";
const ZIP: &str = "dist/skills/notes/2.0.0.325149c835469e7f.zip";

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::read_all(DIST, ".zip")
}

pub(super) fn check(input: &[u8]) {
    static COPY: Once = Once::new();
    COPY.call_once(|| files::copy(DIST, "dist"));
    files::write(ZIP, input);

    let options = Options { today: "2027-03-20".parse().unwrap(), ..Options::default() };
    let site = Site::new("dist".parse().unwrap(), options);
    let document = site.skill(&"notes@2.0.0".parse().unwrap()).unwrap().document;
    let received = Mutex::new(Vec::new());
    site.fetch_files(&[&document], |_, file, bytes| {
        assert_eq!(Sha256::of(bytes), file.sha256);
        received.lock().unwrap().push(file.path.clone());
        Ok(())
    })
    .unwrap();

    let mut received = received.into_inner().unwrap();
    let mut listed: Vec<_> = document.files.iter().map(|file| file.path.clone()).collect();
    received.sort();
    listed.sort();
    assert_eq!(received, listed);
}

//! Whatever stands in one file of a ledger of either format, it is reported or gives only the files
//! that were released. A ledger that reads without a problem is the same after it is saved, which
//! for format 1 is its migration.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use skillsite_ledger::{Calendar, Catalog, Ledger};
use skillsite_model::{Digest, Sha256};

use crate::files;

const FIXTURES: [&str; 2] =
    ["tests/fixtures/format-1/skills/.releases", "tests/fixtures/format-2/skills/.releases"];
const ROOT: &str = "skills";
const COPY: &str = "skills/.releases";

/// One file of a fixture, and how an input becomes its content.
struct Slot {
    fixture: &'static str,
    path: PathBuf,
    checksums: Checksums,
}

/// No mutation would guess a checksum, and what lies behind it must be reached too.
#[derive(Clone, Copy, PartialEq)]
enum Checksums {
    AsGiven,
    /// Format 1: each covers the skill's id and its line.
    Separate,
    /// Format 2: each covers the one before.
    Chained,
}

static SLOTS: LazyLock<Vec<Slot>> = LazyLock::new(|| {
    let mut slots = vec![
        Slot::new(FIXTURES[0], "skills/notes.txt", Checksums::Separate),
        Slot::new(FIXTURES[1], "skills/report/history.txt", Checksums::Chained),
    ];
    for fixture in FIXTURES {
        for path in files::list(files::repository(fixture)) {
            slots.push(Slot::new(fixture, path, Checksums::AsGiven));
        }
    }
    slots
});

static RELEASED: LazyLock<Vec<Digest>> = LazyLock::new(|| {
    let mut digests = Vec::new();
    for fixture in FIXTURES {
        let ledger = load(files::repository(fixture).parent().unwrap()).unwrap();
        digests.extend(Catalog::released(&ledger).versions.iter().map(|version| version.digest));
    }
    digests
});

impl Slot {
    fn new(fixture: &'static str, path: impl Into<PathBuf>, checksums: Checksums) -> Self {
        Self { fixture, path: path.into(), checksums }
    }

    fn seed(&self) -> Vec<u8> {
        let bytes = fs::read(files::repository(self.fixture).join(&self.path)).unwrap();
        if self.checksums == Checksums::AsGiven {
            return bytes;
        }
        let text = String::from_utf8(bytes).unwrap();
        let lines: Vec<&str> = text.lines().map(|line| line.rsplit_once(' ').unwrap().0).collect();
        let seed = lines.join("\n").into_bytes();
        assert_eq!(self.content(&seed), text.as_bytes());
        seed
    }

    fn content(&self, input: &[u8]) -> Vec<u8> {
        let mut covered = match self.checksums {
            Checksums::AsGiven => return input.to_vec(),
            Checksums::Separate => "notes".to_owned(),
            Checksums::Chained => "report".to_owned(),
        };
        let mut text = String::new();
        for line in String::from_utf8_lossy(input).lines() {
            let checksum = &Sha256::of(format!("{covered} {line}").as_bytes()).etag()[..12];
            writeln!(text, "{line} {checksum}").unwrap();
            if self.checksums == Checksums::Chained {
                covered = checksum.to_owned();
            }
        }
        text.into_bytes()
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::numbered(SLOTS.iter().map(Slot::seed))
}

pub(super) fn check(input: &[u8]) {
    let Some((slot, input)) = files::choose(&SLOTS, input) else { return };
    files::copy(slot.fixture, COPY);
    files::write(Path::new(COPY).join(&slot.path), slot.content(input));

    let root = Path::new(ROOT);
    let Some(mut ledger) = load(root) else { return };
    let catalog = Catalog::released(&ledger);
    for skill in catalog.versions.iter().filter_map(|version| version.skill.as_ref()) {
        assert!(RELEASED.contains(&skill.digest));
    }
    for finding in &catalog.diagnostics {
        finding.render(root);
    }
    if catalog.diagnostics.is_empty() {
        ledger.save(root, &()).unwrap();
        assert_eq!(outline(&Catalog::released(&load(root).unwrap())), outline(&catalog));
    }
}

fn load(root: &Path) -> Option<Ledger> {
    let calendar = Calendar { today: "2027-03-20".parse().unwrap(), retire_after_days: Some(30) };
    Ledger::load(root, calendar, &())
}

/// All that a site would say of the releases.
fn outline(catalog: &Catalog) -> Vec<String> {
    let mut lines = vec![format!("{:?} {:?}", catalog.states, catalog.diagnostics)];
    for it in &catalog.versions {
        let document = it.released_document().ok().flatten().map(|document| document.json);
        let facts = (&it.id, &it.version, it.digest, &it.lifecycle, &it.changes, document);
        lines.push(format!("{facts:?}"));
    }
    lines
}

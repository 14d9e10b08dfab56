//! Whatever an id, a version, a range, a date, a path or a site's address reads, it writes in a
//! form that reads the same.

use std::{fmt::Debug, str::FromStr};

use skillsite_client::Address;
use skillsite_model::{Bump, Date, Range, RelativePath, SkillId, SkillRef, Version};

use crate::files;

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::texts(&[
        "File Read",
        "v1.2.3-beta.1",
        "notes@>=1.2 <2 || ^3",
        "2027-02-28",
        "scripts/指南.py",
        "https://me:pw@Example.com:443/team/index.json#top",
        "file:///srv/my%20site/",
    ])
}

pub(super) fn check(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    round_trip(SkillId::normalize(text));
    round_trip(SkillId::slug(text));
    round_trip(text.parse::<Range>().ok());
    round_trip(text.parse::<SkillRef>().ok());
    round_trip(text.parse::<Date>().ok());
    round_trip(text.parse::<RelativePath>().ok());
    round_trip(Address::with_secret(text).ok().map(|(address, _)| address));
    let version = Version::parse_loose(text).ok();
    if let Some(version) = &version {
        assert!(version.bumped(Bump::Patch) >= *version);
    }
    round_trip(version);
}

fn round_trip<T: FromStr + ToString + PartialEq + Debug>(value: Option<T>) {
    if let Some(value) = value {
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}

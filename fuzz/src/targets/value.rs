//! Whatever an id, a version, a range, a date or a path reads, it writes in a form that reads the same.

#![no_main]

use std::{fmt::Debug, str::FromStr};

use skillsite_model::{Bump, Date, Range, RelativePath, SkillId, SkillRef, Version};

fn round_trip<T: FromStr + ToString + PartialEq + Debug>(value: Option<T>) {
    if let Some(value) = value {
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    round_trip(SkillId::normalize(text));
    round_trip(SkillId::slug(text));
    round_trip(text.parse::<Range>().ok());
    round_trip(text.parse::<SkillRef>().ok());
    round_trip(text.parse::<Date>().ok());
    round_trip(text.parse::<RelativePath>().ok());
    let version = Version::parse_loose(text).ok();
    if let Some(version) = &version {
        assert!(version.bumped(Bump::Patch) >= *version);
    }
    round_trip(version);
});

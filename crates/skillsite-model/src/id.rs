//! The name by which a skill is known in the index, in URLs and in its published SKILL.md.

use std::{borrow::Borrow, fmt, str::FromStr, sync::Arc};

use heck::ToKebabCase;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{ParseError, Sha256};

const MAX_LENGTH: usize = 64;
const HASH_DIGITS: usize = 6;

/// Lowercase ASCII letters and digits in words joined by single hyphens, at most 64 characters.
/// That is the Agent Skills rule for names, and it is safe in any path, URL or header.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct SkillId(Arc<str>);

impl SkillId {
    /// Reads an id as people type it: snake_case and camelCase become kebab-case.
    pub fn normalize(text: &str) -> Option<Self> {
        let is_name_byte = |b: u8| b.is_ascii_alphanumeric() || b == b'-' || b == b'_';
        text.parse().ok().or_else(|| {
            text.bytes().all(is_name_byte).then(|| text.to_kebab_case().parse().ok())?
        })
    }

    /// An id made of a title's words, spelled in Latin letters.
    pub fn slug(title: &str) -> Option<Self> {
        // Any other symbol would be spelled as its name, which is no word of the title.
        let is_symbol = |c: char| !c.is_alphanumeric() && deunicode::deunicode_char(c) != Some("");
        let mut title = with_signs_spelled(title).replace(is_symbol, " ");
        if !title.is_ascii() {
            // The soft sign and the glottal stop come out as marks within a word.
            title = deunicode::deunicode(&title).replace(['\'', '"', '`', '@'], "");
        }
        let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        slug.truncate(MAX_LENGTH);
        slug.trim_end_matches('-').parse().ok()
    }

    /// `PREFIX-ID`. One that is too long is cut, and ends with a hash of the whole.
    pub fn with_prefix(&self, prefix: &Self) -> Self {
        let joined = Self(format!("{prefix}-{self}").into());
        if joined.0.len() <= MAX_LENGTH { joined } else { joined.with_hash_of(&joined.0) }
    }

    /// The id, cut to leave room, and a short hash that tells it from others like it.
    pub fn with_hash_of(&self, text: &str) -> Self {
        let kept = &self.0[..self.0.len().min(MAX_LENGTH - HASH_DIGITS - 1)];
        let hash = Sha256::of(text.as_bytes()).to_string();
        Self(format!("{}-{}", kept.trim_end_matches('-'), &hash[..HASH_DIGITS]).into())
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The `++` or `#` that ends a word is part of it, since C++ and C# are not C.
fn with_signs_spelled(title: &str) -> String {
    let mut spelled = String::with_capacity(title.len());
    let mut rest = title;
    while let Some(at) = rest.find(['+', '#']) {
        spelled.push_str(&rest[..at]);
        let ends_word = spelled.ends_with(|c: char| c.is_ascii_alphabetic());
        let (name, length) = match &rest.as_bytes()[at..] {
            [b'+', b'+', ..] if ends_word => (" plus plus ", 2),
            // As in `PR#12`.
            [b'#', b'0'..=b'9', ..] => (" ", 1),
            [b'#', ..] if ends_word => (" sharp ", 1),
            _ => (" ", 1),
        };
        spelled.push_str(name);
        rest = &rest[at + length..];
    }
    spelled + rest
}

impl FromStr for SkillId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
        };
        if text.len() <= MAX_LENGTH && text.split('-').all(is_word) {
            Ok(Self(text.into()))
        } else {
            Err(ParseError::new(text, "a skill id, such as `file-read`"))
        }
    }
}

impl fmt::Display for SkillId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Borrow<str> for SkillId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

string_schema!(SkillId, {
    "type": "string", "pattern": "^[a-z0-9]+(-[a-z0-9]+)*$", "maxLength": MAX_LENGTH
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalize_turns_other_cases_into_kebab_case() {
        for (typed, id) in [
            ("get_weather_forecast", Some("get-weather-forecast")),
            ("queryWeather", Some("query-weather")),
            ("PDF", Some("pdf")),
            ("s3-v2", Some("s3-v2")),
            ("PDF Tools", None),
            ("读取", None),
            ("../etc", None),
            ("", None),
        ] {
            assert_eq!(SkillId::normalize(typed).as_ref().map(SkillId::as_str), id, "{typed}");
        }
    }

    #[test]
    fn slug_keeps_the_words_within_the_length_limit() {
        assert_eq!(SkillId::slug("PDF & Word: tools!").unwrap().as_str(), "pdf-word-tools");
        assert_eq!(SkillId::slug(&"abc ".repeat(40)).unwrap().as_str().len(), 63);
        assert_eq!(SkillId::slug("🚀 !"), None);
    }

    #[test]
    fn slug_spells_any_script_in_latin_letters() {
        for (title, id) in [
            ("周报", "zhou-bao"),
            ("xy-配图", "xy-pei-tu"),
            ("Résumé 🚀", "resume"),
            ("Re\u{301}sume\u{301}", "resume"),
            ("Статья", "statia"),
            ("C++17 + F#, PR#12 #1", "c-plus-plus-17-f-sharp-pr-12-1"),
        ] {
            assert_eq!(SkillId::slug(title).unwrap().as_str(), id);
        }
    }

    #[test]
    fn long_ids_stay_valid_and_distinct_under_a_prefix() {
        let prefix: SkillId = "p".repeat(56).parse().unwrap();
        let [one, two] = ["set-up-one", "set-up-two"]
            .map(|id| id.parse::<SkillId>().unwrap().with_prefix(&prefix));
        assert_ne!(one, two);
        assert_eq!(one.as_str().parse::<SkillId>().unwrap(), one);
    }
}

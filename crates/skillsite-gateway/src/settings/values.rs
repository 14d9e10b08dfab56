//! The kinds of value in the operator's file. Each is checked as it is read, so that an error has
//! its line.

use std::{fmt, marker::PhantomData, time::SystemTime};

use jiff::Timestamp;
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor, value},
};
use skillsite_model::{Date, SkillId};
use skillsite_run::call::KeyTie;

/// A list, or its only member without the brackets. An untagged enum would lose the member's error.
pub(super) fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_any(OneOrMany(PhantomData))
}

struct OneOrMany<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, members: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(value::SeqAccessDeserializer::new(members))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(value::StrDeserializer::<E>::new(text))?])
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Vec<T>, A::Error> {
        Ok(vec![T::deserialize(value::MapAccessDeserializer::new(table))?])
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Bounded<const MIN: usize, const MAX: usize>(pub(super) usize);

impl<const MIN: usize, const MAX: usize> TryFrom<toml::Value> for Bounded<MIN, MAX> {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value.as_integer().map(usize::try_from) {
            Some(Ok(number)) if (MIN..=MAX).contains(&number) => Ok(Self(number)),
            _ => Err(format!("expected a whole number from {MIN} to {MAX}")),
        }
    }
}

/// The first moment at which a grant no longer holds.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Expiry(pub(super) SystemTime);

impl TryFrom<toml::Value> for Expiry {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let moment = match value {
            toml::Value::Datetime(datetime) => read_moment(&datetime.to_string()),
            toml::Value::String(text) => read_moment(text.trim()),
            _ => None,
        };
        moment.and_then(|moment| moment.try_into().ok()).map(Self).ok_or(
            "expected a day such as 2027-06-30, or a time with its zone such as 2027-06-30T18:00:00Z",
        )
    }
}

fn read_moment(text: &str) -> Option<Timestamp> {
    // A `Date` would drop the time of day, and a time without a zone could be a day off.
    if text.contains([':', 'T', ' ']) {
        return text.parse().ok();
    }
    Timestamp::from_second(text.parse::<Date>().ok()?.unix_seconds()).ok()
}

/// One skill, or with `*` every skill that the site has now or later.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) enum SkillPattern {
    Every,
    One(SkillId),
}

impl SkillPattern {
    pub(super) fn id(&self) -> Option<&SkillId> {
        match self {
            Self::Every => None,
            Self::One(id) => Some(id),
        }
    }

    pub(super) fn covers(&self, skill: &SkillId) -> bool {
        self.id().is_none_or(|id| id == skill)
    }
}

impl TryFrom<String> for SkillPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text == "*" {
            return Ok(Self::Every);
        }
        text.parse().map(Self::One).map_err(|cause| format!("{cause}, or `*` for every skill"))
    }
}

/// `HOST` or `HOST:PORT`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct AllowedHost(pub(super) String);

impl TryFrom<String> for AllowedHost {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.is_empty() || text.contains(['/', '*', '@', ',', ' ']) {
            return Err("expected one host, such as api.example.com or api.example.com:8443");
        }
        Ok(Self(text))
    }
}

/// `VARIABLE=ORIGIN`.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct AllowedKey(pub(super) KeyTie);

impl TryFrom<String> for AllowedKey {
    type Error = &'static str;

    /// The error quotes nothing, since someone may have typed the key itself.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self).map_err(
            |_| "expected a variable and an origin, such as WEATHER_KEY=https://api.example.com",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_starts_in_utc_and_a_time_needs_its_zone() {
        for (typed, expected) in [
            ("2027-06-30", Some("2027-06-30T00:00:00Z")),
            ("2027/6/30", Some("2027-06-30T00:00:00Z")),
            ("2027-06-30 18:00+02:00", Some("2027-06-30T16:00:00Z")),
            ("2027-06-30T18:00:00", None),
            ("2027-06-30 6pm", None),
            ("06/30/2027", None),
            ("never", None),
        ] {
            assert_eq!(read_moment(typed).map(|it| it.to_string()).as_deref(), expected, "{typed}");
        }
    }
}

//! Dates as agents spell them, turned into RFC 3339 where they can mean only one day.

use jiff::civil::Date;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The regular spelling of a string with that JSON Schema `format`, if it has one.
pub(super) fn respell(format: &str, typed: &str) -> Option<String> {
    match format {
        "date" => date(typed),
        "date-time" => date_time(typed),
        _ => None,
    }
}

/// `YYYY-MM-DD`. There is none for `01/02/2027`, or for `tomorrow`, which needs a time zone.
fn date(typed: &str) -> Option<String> {
    let typed = typed.to_lowercase();
    let parts: Vec<&str> = typed
        .split(|c| " -/.,年月日号".contains(c))
        .filter(|it| !matches!(*it, "" | "of"))
        .collect();
    let date = match parts[..] {
        [digits] if digits.len() == 8 => {
            day(digits.get(..4)?, digits.get(4..6)?, digits.get(6..)?)?
        }
        [year, month, number] if let Some(date) = day(year, month, number) => date,
        [first, second, year] => match (day(year, first, second), day(year, second, first)) {
            (Some(one), Some(other)) if one != other => return None,
            (one, other) => one.or(other)?,
        },
        _ => return None,
    };
    Some(date.to_string())
}

/// RFC 3339. There is none for a time without an offset.
fn date_time(typed: &str) -> Option<String> {
    let typed = typed.trim();
    let split = typed[..typed.find(':')?].rfind([' ', 'T'])?;
    let rest = &typed[split + 1..];
    let (time, offset) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
    let (hour, time) = time.trim_end().split_once(':')?;
    let seconds = if time.contains(':') { "" } else { ":00" };
    Some(format!("{}T{hour:0>2}:{time}{seconds}{offset}", date(&typed[..split])?))
}

fn day(year: &str, month: &str, day: &str) -> Option<Date> {
    let named =
        MONTHS.iter().zip(1..).find(|(name, _)| month.len() >= 3 && name.starts_with(month));
    let month = named.map(|(_, number)| number).or_else(|| month.parse().ok())?;
    let day = ["st", "nd", "rd", "th"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
    Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month, day.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spelling_is_read_only_if_it_has_one_meaning() {
        for typed in [
            "2025-06-15",
            "2025/6/15",
            "2025.6.15",
            "20250615",
            "2025年6月15日",
            "June 15, 2025",
            "15th of Jun 2025",
            "15.06.2025",
            "6/15/2025",
        ] {
            assert_eq!(date(typed).as_deref(), Some("2025-06-15"), "{typed}");
        }
        assert_eq!(date("May 1, 2025").as_deref(), Some("2025-05-01"));
        for typed in
            ["01/02/2025", "25-06-15", "2025-02-30", "tomorrow", "2025-06-15T10:00:00Z", ""]
        {
            assert_eq!(date(typed), None, "{typed}");
        }
    }

    #[test]
    fn a_time_is_padded_and_needs_its_offset() {
        for (typed, regular) in [
            ("2025/6/15 10:00:00+08:00", Some("2025-06-15T10:00:00+08:00")),
            ("June 15, 2025 9:30 -05:00", Some("2025-06-15T09:30:00-05:00")),
            ("2025-06-15T10:00:00.250Z", Some("2025-06-15T10:00:00.250Z")),
            ("2025-06-15 10:00", None),
        ] {
            assert_eq!(date_time(typed).as_deref(), regular, "{typed}");
        }
    }
}

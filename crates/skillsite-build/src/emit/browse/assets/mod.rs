//! The styles, scripts and icon that all pages share. `site.js` imports the other scripts.

/// Each file's name in `browse/`, and its text.
pub(super) const FILES: &[(&str, &str)] = &[
    ("colour.js", include_str!("colour.js")),
    ("commands.js", include_str!("commands.js")),
    ("dom.js", include_str!("dom.js")),
    ("filter.js", include_str!("filter.js")),
    ("match.js", include_str!("match.js")),
    ("rank.js", include_str!("rank.js")),
    ("rows.js", include_str!("rows.js")),
    ("site.js", include_str!("site.js")),
    ("site.css", concat!(include_str!("site.css"), include_str!("reading.css"))),
    ("icon.svg", include_str!("icon.svg")),
];

//! What a request's headers ask for: a coding, a page for people, or nothing new.

use hyper::{
    HeaderMap,
    header::{ACCEPT, ACCEPT_ENCODING, HeaderName, IF_NONE_MATCH},
};

use crate::store::{Encoding, Etags};

/// The coding that the client rates highest; among equals, the smallest.
pub(super) fn encoding(headers: &HeaderMap) -> Encoding {
    let mut weights = [None; 3];
    let mut others = 0.0;
    for (name, weight) in weighted(headers, ACCEPT_ENCODING) {
        match Encoding::ALL.iter().position(|known| name.eq_ignore_ascii_case(known.name())) {
            Some(position) => weights[position] = Some(weight),
            None if name == "*" => others = weight,
            None => {}
        }
    }
    let rated = Encoding::ALL.into_iter().zip(weights.map(|weight| weight.unwrap_or(others)));
    let best = rated.filter(|(_, weight)| *weight > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or(Encoding::Identity, |(encoding, _)| encoding)
}

/// Whether the client names HTML, as browsers do and other programs do not.
pub(crate) fn wants_html(headers: &HeaderMap) -> bool {
    weighted(headers, ACCEPT)
        .any(|(name, weight)| name.eq_ignore_ascii_case("text/html") && weight > 0.0)
}

/// The coding in which the client has this body already, `preferred` if it has several.
pub(super) fn held(headers: &HeaderMap, etags: &Etags, preferred: Encoding) -> Option<Encoding> {
    let mut held = None;
    for tag in list(headers, IF_NONE_MATCH) {
        // versions.json gives ETags without quotes, and people send them so.
        let coding = etags.coding_of(tag.strip_prefix("W/").unwrap_or(tag).trim_matches('"'));
        if tag == "*" || coding == Some(preferred) {
            return Some(preferred);
        }
        held = held.or(coding);
    }
    held
}

/// The members of a comma-separated header, over all its lines.
pub(crate) fn list(headers: &HeaderMap, name: HeaderName) -> impl DoubleEndedIterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().map(|line| line.to_str().unwrap_or_default());
    lines.flat_map(|line| line.split(',')).map(str::trim_ascii)
}

fn weighted(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = (&str, f32)> {
    list(headers, name).map(|member| {
        let mut parts = member.split(';').map(str::trim_ascii);
        let name = parts.next().unwrap_or_default();
        let weight = parts.find_map(|part| part.strip_prefix(['q', 'Q'])?.strip_prefix('='));
        (name, weight.and_then(|weight| weight.parse().ok()).unwrap_or(1.0))
    })
}

#[cfg(test)]
mod tests {
    use skillsite_model::Sha256;

    use super::*;

    fn headers(name: HeaderName, value: &str) -> HeaderMap {
        HeaderMap::from_iter([(name, value.parse().unwrap())])
    }

    #[test]
    fn the_best_rated_coding_is_chosen() {
        for (accepted, chosen) in [
            ("gzip, deflate, br, zstd", "br"),
            ("GZIP", "gzip"),
            ("br;q=0.5, gzip", "gzip"),
            ("br; q=0, *", "gzip"),
            ("identity, gzip;q=0.1", "identity"),
            ("gzip;q=0", "identity"),
            ("zstd", "identity"),
            ("", "identity"),
        ] {
            assert_eq!(encoding(&headers(ACCEPT_ENCODING, accepted)).name(), chosen, "{accepted}");
        }
    }

    #[test]
    fn an_etag_matches_in_every_form() {
        let hash = Sha256::of(b"body");
        for (sent, coding) in [
            (r#""TAG""#, Some("identity")),
            (r#"W/"TAG-br""#, Some("br")),
            (r#""other", "TAG" , W/"TAG-gzip""#, Some("gzip")),
            ("TAG", Some("identity")),
            ("*", Some("gzip")),
            (r#""*""#, None),
            (r#""TAG-zstd", "TAG0""#, None),
        ] {
            let headers = headers(IF_NONE_MATCH, &sent.replace("TAG", &hash.etag()));
            let held = held(&headers, &Etags::new(&hash), Encoding::Gzip);
            assert_eq!(held.map(Encoding::name), coding, "{sent}");
        }
    }
}

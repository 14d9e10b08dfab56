//! The gate's refusals: a problem in JSON for a program, and a page for a browser.

use hyper::{
    HeaderMap,
    header::{self, HeaderValue},
};
use maud::{DOCTYPE, PreEscaped, html};
use skillsite_model::{Problem, ProblemCode};

use super::rate::RateLimit;
use crate::http::{HTML, Reply, negotiate, status_of};

/// The catalogue's stylesheet would be refused like the page, so the page brings its own.
const STYLE: &str = ":root{color-scheme:light dark;background:Canvas}\
    body{max-width:34rem;margin:15vh auto;padding:0 1rem;font:1rem/1.6 system-ui,sans-serif}";
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// `audience` is the name that the request asked for, whether or not there is such a site.
pub(super) fn unauthorized(headers: &HeaderMap, audience: Option<&str>) -> Reply {
    let basic = basic_challenge(headers, audience);
    let problem = |how: &str| {
        let hint = format!("{how}. The site's operator gives out tokens.");
        Problem::new(ProblemCode::Unauthorized, "This site needs a valid token.", hint)
    };
    if negotiate::wants_html(headers) {
        let problem = problem("Sign in with any name, and a token as the password");
        return page("Sign in", &problem).with(header::WWW_AUTHENTICATE, basic);
    }
    // Unasked, a browser sends its password only below the folder in which it signed in. For
    // styles, scripts and images elsewhere it needs the Basic challenge again. Browsers read one
    // challenge a header.
    Reply::problem(&problem("Send `Authorization: Bearer TOKEN`"))
        .with_static(header::WWW_AUTHENTICATE, "Bearer")
        .with_another(header::WWW_AUTHENTICATE, basic)
}

/// A browser cannot send a bearer token, so it sends the token as a password. It remembers one
/// password for each realm, so each audience needs its own. To a program all names look the same.
fn basic_challenge(headers: &HeaderMap, audience: Option<&str>) -> HeaderValue {
    let agent = headers.get(header::USER_AGENT);
    let is_browser = agent.is_some_and(|agent| agent.as_bytes().starts_with(b"Mozilla/"));
    if is_browser
        && let Some(name) = audience
        && let Ok(challenge) = format!(r#"Basic realm="skillsite/{name}""#).try_into()
    {
        return challenge;
    }
    HeaderValue::from_static(r#"Basic realm="skillsite""#)
}

pub(super) fn too_fast(headers: &HeaderMap, who: &str, limit: &RateLimit, wait: u64) -> Reply {
    let detail = format!("This {who} has made over {} requests in a minute.", limit.per_minute);
    let problem = |hint: String| Problem::new(ProblemCode::RateLimited, detail, hint);
    let reply = if negotiate::wants_html(headers) {
        page("Too many requests", &problem(format!("Wait {wait} s.")))
    } else {
        Reply::problem(&problem(format!(
            "Wait {wait} s. If the same request keeps failing, stop and tell the user."
        )))
    };
    reply.with(header::RETRY_AFTER, wait.into())
}

/// It is the same for every path, and says nothing of the site.
fn page(title: &str, problem: &Problem) -> Reply {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta name="viewport" content="width=device-width,initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body { main {
                h1 { (title) }
                p { (problem.detail) " " (problem.hint) }
                p { a href="" { "Try again" } }
            } }
        }
    };
    Reply::uncached(status_of(problem), HTML, page.into_string().into_bytes())
        .with_static(header::CONTENT_SECURITY_POLICY, POLICY)
}

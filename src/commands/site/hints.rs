//! What to do about the client's errors, in terms of this program's commands and flags.

use skillsite_client::{
    Denial, Error,
    named::{NamedSite, Owner},
};
use skillsite_model::{ProblemCode, text::shell_word};

/// What to do next, where there is something to say.
pub(crate) fn for_error(error: &Error) -> Option<String> {
    let hint = match error {
        // The site's own hint is for a reader of its JSON.
        Error::Problem(problem)
            if problem.code == ProblemCode::UnknownSkill && problem.nearest.is_empty() =>
        {
            "Find a skill with `skillsite search` or `skillsite list`. If none fits, ask the user."
        }
        Error::Problem(problem) => &problem.hint,
        Error::Ambiguous { sites, .. } => {
            return Some(format!("say which, with {} as SITE", sites.join(" or ")));
        }
        Error::UnknownOwner { cause, .. } if matches!(**cause, Error::NoSite { .. }) => {
            "give the site that has the skill as SITE; or check the address that `site list` shows"
        }
        Error::UnknownOwner { cause, .. } => {
            let remedy = for_error(cause).map(|hint| format!("; or {hint}")).unwrap_or_default();
            return Some(format!("give the site that has the skill as SITE{remedy}"));
        }
        Error::Refused { denial, .. } => return denial.as_ref().map(for_denial),
        Error::NoSite { .. } | Error::WebPage { .. } => {
            "a site is a name from `site list`, or the folder or URL that holds index.json; \
             start a URL with http:// or https://"
        }
        Error::Redirected { .. } => "if you trust that origin, name it as the site",
        Error::Mismatch { .. } => "the site may be in the middle of a deployment; try again",
        // Whoever controls the host must not be able to talk a user, or an agent, out of a key.
        Error::Untrusted { why, .. } if why.is_outdated() => {
            "a deployment may still be under way; if this lasts, tell the site's publisher"
        }
        Error::Untrusted { .. } => "the site may have been tampered with; tell its publisher",
        Error::NewerFormat { .. } => "upgrade skillsite",
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The same for a site that has a name, so that the hint can give the very command.
pub(super) fn for_named_site(site: &NamedSite, error: &Error) -> Option<String> {
    let name = &site.name;
    let flag = if site.owner == Owner::User { " --global" } else { "" };
    match error {
        Error::Refused { denial: Some(Denial::NoToken), .. } => Some(format!(
            "to log in, run `skillsite site add {name} {}{flag} --token-env VARIABLE`",
            shell_word(&site.address.to_string())
        )),
        Error::NoSite { .. } | Error::WebPage { .. } | Error::Unavailable { .. } => Some(format!(
            "if the address is wrong, run `skillsite site remove {name}{flag}` and add it again"
        )),
        _ => for_error(error),
    }
}

fn for_denial(denial: &Denial) -> String {
    match denial {
        Denial::NoToken => "give a token in SKILLSITE_TOKEN or --token-file, with --username for \
            HTTP Basic; `site add NAME URL --token-env VARIABLE` keeps it for that site"
            .to_owned(),
        Denial::TokenUnreadable(cause) => format!("the site's token was not sent: {cause}"),
        Denial::Redirected(target) => format!(
            "the token is not sent on to {target}; if the site has moved, use its new address"
        ),
        Denial::TokenRejected => {
            "the site rejected the token; check that the address is the one that the token is for, \
             or ask its operator for another"
                .to_owned()
        }
        Denial::TokenWithheld(site) => format!(
            "the token was withheld, as it goes only to a site that you name; if it is for this \
             one, pass --token-for {}",
            shell_word(site)
        ),
    }
}

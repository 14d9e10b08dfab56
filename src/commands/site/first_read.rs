//! Tries a site that has just been named, so that a mistyped address or a missing login shows at
//! once. It only warns: a site may be down, or not deployed yet.

use std::time::Duration;

use skillsite_client::{Options, Site, named::NamedSite};
use skillsite_model::registry::Registry;

use super::{Access, hints, quoted};
use crate::{console, failure::Outcome};

/// Shorter than usual, as nothing depends on the answer.
const TIMEOUT: Duration = Duration::from_secs(5);

pub(super) fn warn_if_unreadable(site: &NamedSite) {
    let name = &site.name;
    let reader = match options(site) {
        Ok(options) => Site::new(site.address.clone(), options),
        Err(failure) => {
            console::warning(format!("the site {name} was not tried: {}", failure.message()));
            return;
        }
    };
    let Err(error) = reader.list(&[]) else { return };
    console::warning(format!("the site {name} cannot be read: {}", quoted(&error.to_string())));
    if let Some(hint) = hints::for_named_site(site, &error) {
        console::hint(quoted(&hint));
    }
}

/// The login and the key that later commands will use. The address may be wrong, so nothing that it
/// gives is kept, and its key is not yet trusted.
fn options(site: &NamedSite) -> Outcome<Options> {
    let mut options = Access::without_flags()?.options_for(site)?;
    options.timeout = TIMEOUT;
    options.cache = None;
    options.trust.state_folder = None;
    options.trust.listener = None;
    Ok(options)
}

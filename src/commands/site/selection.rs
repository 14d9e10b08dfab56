//! The sites that a command reads: the one on its command line, or all that have a name.

use skillsite_client::{Address, Error, Options, Site, Sites, named::NamedSites};
use skillsite_model::SkillId;

use super::{explain, hints, quoted, warn_of_outage};
use crate::{
    console,
    failure::{Failure, Outcome},
};

/// Sites that are yet to be opened.
pub(crate) struct Selection {
    /// Each site's name and address.
    pub(crate) members: Vec<(String, Address)>,
    pub(crate) options: Options,
}

impl Selection {
    /// The address, if there is just one.
    pub(crate) fn only(&self) -> Option<&Address> {
        match &self.members[..] {
            [(_, address)] => Some(address),
            _ => None,
        }
    }

    pub(crate) fn open(&self) -> Outcome<Sites> {
        if self.members.is_empty() {
            let hint = "give a URL or a dist folder as SITE, or name one with `skillsite site add`";
            return Err(Failure::usage("no site was given, and none has a name").hint(hint));
        }
        Ok(Sites::new(self.members.clone(), &self.options))
    }
}

/// Reads from the sites, with a warning for each that could not answer for itself.
pub(crate) fn read<'s, T>(
    sites: &'s Sites,
    read: impl FnOnce(&'s Sites) -> Result<T, Error>,
) -> Outcome<T> {
    let value = read(sites);
    sites.outages().for_each(warn_of_outage);
    warn_of_left_out(sites);
    value.map_err(explain)
}

/// Reads from the one site that has the skill of that id or name, and gives that site too.
pub(crate) fn read_owner<'s, T>(
    sites: &'s Sites,
    name: &str,
    read_site: impl FnOnce(&'s Site, &SkillId) -> Result<T, Error>,
) -> Outcome<(&'s Site, T)> {
    read(sites, |sites| {
        let (site, id) = sites.find(name)?;
        Ok((site, read_site(site, &id)?))
    })
}

pub(crate) fn warn_of_left_out(sites: &Sites) {
    for (name, cause) in sites.take_left_out() {
        console::warning(format!("the site {name} is left out: {}", quoted(&cause.to_string())));
        // An outage passes by itself, and a refusal does not.
        if matches!(cause, Error::Refused { .. })
            && let Ok(named) = NamedSites::load()
            && let Some(site) = named.get(&name)
            && let Some(hint) = hints::for_named_site(site, &cause)
        {
            console::hint(quoted(&hint));
        }
    }
}

//! The `ID[@RANGE]` of `run` and `call`.
//!
//! Without a range it means the project's locked version: that is the one which was reviewed, and
//! whose instructions the agent has read.

use std::str::FromStr;

use skillsite_client::{
    Error, Site, Sites,
    install::{self, Named},
};
use skillsite_model::{Document, Range, SkillId, SkillRef};

use super::read;
use crate::failure::Outcome;

/// A skill to run, as it was typed.
#[derive(Clone)]
pub(crate) struct Runnable {
    /// An id or a name.
    name: String,
    range: Option<Range>,
}

impl Runnable {
    /// The skill's site and document. `on_error` sees what a site answered instead.
    pub(crate) fn fetch<'s>(
        &self,
        sites: &'s Sites,
        on_error: impl Fn(&Error),
    ) -> Outcome<(&'s Site, Document)> {
        // A site that is down is to be warned of once, after both steps.
        let (site, id) = match sites.find(&self.name).inspect_err(&on_error) {
            Ok(found) => found,
            Err(error) => return read(sites, |_| Err(error)),
        };
        let wanted = SkillRef { range: self.range_on(site, &id)?, id };
        let fetched = read(sites, |_| site.skill(&wanted).inspect_err(&on_error))?;
        Ok((site, fetched.document))
    }

    fn range_on(&self, site: &Site, id: &SkillId) -> Outcome<Range> {
        if let Some(range) = &self.range {
            return Ok(range.clone());
        }
        let locked = install::locked_version(site.address(), id)?;
        Ok(locked.as_ref().map_or(Range::LATEST, Range::exactly))
    }
}

impl FromStr for Runnable {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Named { name, range } = text.parse()?;
        Ok(Self { name, range: text.contains('@').then_some(range) })
    }
}

//! The `ID[@RANGE]` of the commands that run a skill, or allow that.

use std::str::FromStr;

use skillsite_client::{Error, Site, Sites, install::Named};
use skillsite_model::{Document, Range};

use super::read;
use crate::failure::Outcome;

/// A skill, as it was typed.
#[derive(Clone)]
pub(crate) struct SkillOperand {
    /// An id or a name.
    pub(crate) name: String,
    /// `None` means the locked version, or else the latest.
    pub(crate) range: Option<Range>,
}

impl SkillOperand {
    /// The skill's site and document.
    pub(crate) fn find<'s>(&self, sites: &'s Sites) -> Result<(&'s Site, Document), Error> {
        let (site, id) = sites.find(&self.name)?;
        Ok((site, site.skill_in(&id, self.range.as_ref())?.document))
    }

    /// The same, with warnings and hints for a person. `on_error` sees what a site answered instead.
    pub(crate) fn fetch<'s>(
        &self,
        sites: &'s Sites,
        on_error: impl Fn(&Error),
    ) -> Outcome<(&'s Site, Document)> {
        read(sites, |sites| self.find(sites).inspect_err(on_error))
    }
}

impl FromStr for SkillOperand {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Named { name, range } = text.parse()?;
        Ok(Self { name, range: text.contains('@').then_some(range) })
    }
}

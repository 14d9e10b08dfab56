//! Who is asking, by the operator's files as they are now.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use arc_swap::ArcSwap;
use hyper::HeaderMap;
use skillsite_fs::Stamp;
use skillsite_serve::Tokens;

use crate::{error::Error, settings::Settings, sync::lock};

/// The holder of a token, by the name that its file gives it.
#[derive(Clone)]
pub(crate) enum Caller {
    Agent(Arc<str>),
    Person(Arc<str>),
}

/// The settings, and the tokens that they name.
pub(crate) struct Rules {
    pub(crate) settings: Settings,
    agents: Tokens,
    people: Option<Tokens>,
}

impl Rules {
    fn read(path: &Path) -> Result<Self, Error> {
        let settings = Settings::read(path)?;
        let agents = Tokens::open(&settings.agent_tokens)?;
        let people = settings.person_tokens.as_deref().map(Tokens::open).transpose()?;
        let rules = Self { settings, agents, people };
        rules.check_tokens()?;
        Ok(rules)
    }

    fn check_tokens(&self) -> Result<(), Error> {
        check_names(&self.agents, &self.settings.agent_tokens)?;
        let Some((people, path)) = self.people.as_ref().zip(self.settings.person_tokens.as_ref())
        else {
            return Ok(());
        };
        if people.overlaps(&self.agents) {
            return Err(Error::invalid(path, "it holds an agent's token, which can never approve"));
        }
        check_names(people, path)
    }

    /// Reads the token files again, and says whether either had changed.
    fn refresh_tokens(&self) -> Result<bool, Error> {
        // Both are read before either's error counts, so that one cannot delay the other.
        let agents = self.agents.refresh();
        let people = self.people.as_ref().map_or(Ok(None), Tokens::refresh);
        let has_changed = agents?.or(people?).is_some();
        if has_changed {
            self.check_tokens()?;
        }
        Ok(has_changed)
    }

    /// A token that is in both files is an agent's, and one without a name is nobody's.
    pub(crate) fn caller(&self, headers: &HeaderMap) -> Option<Caller> {
        if let Some(holder) = self.agents.holder(headers) {
            return holder.name.map(Caller::Agent);
        }
        self.people.as_ref()?.holder(headers)?.name.map(Caller::Person)
    }

    pub(crate) fn agent_names(&self) -> Vec<Arc<str>> {
        self.agents.names().into_iter().flatten().collect()
    }

    pub(crate) fn has_people(&self) -> bool {
        self.people.is_some()
    }
}

fn check_names(tokens: &Tokens, path: &Path) -> Result<(), Error> {
    match tokens.names().iter().position(Option::is_none) {
        None => Ok(()),
        Some(position) => {
            let cause = format!("token {} has no name; write `NAME: TOKEN`", position + 1);
            Err(Error::invalid(path, cause))
        }
    }
}

/// The rules in force.
pub(crate) struct Access {
    path: PathBuf,
    /// Of the settings in force.
    stamp: Mutex<Option<Stamp>>,
    rules: ArcSwap<Rules>,
}

impl Access {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let stamp = Mutex::new(Stamp::at(path));
        Ok(Self { path: path.to_owned(), stamp, rules: ArcSwap::from_pointee(Rules::read(path)?) })
    }

    pub(crate) fn rules(&self) -> Arc<Rules> {
        self.rules.load_full()
    }

    /// Takes up what has changed, and says whether anything had. A token can be revoked even while
    /// the settings have a mistake.
    pub(crate) fn reload(&self) -> Result<bool, Error> {
        let mut in_force = lock(&self.stamp);
        let tokens = self.rules.load().refresh_tokens();
        let stamp = Stamp::at(&self.path);
        if stamp == *in_force {
            return tokens;
        }
        self.rules.store(Arc::new(Rules::read(&self.path)?));
        *in_force = stamp;
        Ok(true)
    }
}

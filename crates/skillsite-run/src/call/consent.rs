//! What the user has agreed to.

use serde::{Deserialize, Serialize};

use super::KeyTie;
use crate::sandbox::Grants;

/// What a call may do. The default allows only a read, on the site's own origin or in a bare sandbox.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    /// Hosts besides the site's origin that may be called, each `HOST` or `HOST:PORT`.
    pub hosts: Vec<String>,
    /// Which origins may see which keys.
    pub keys: Vec<KeyTie>,
    /// What a command may reach.
    pub sandbox: Grants,
    /// Whether the call may change something.
    pub writes: bool,
}

impl Consent {
    /// Whether it allows nothing beyond the default.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The part of `wanted`, whose paths must be resolved, that it does not allow.
    pub fn lacks(&self, mut wanted: Grants) -> Grants {
        let Grants { read, write, network, variables } = &self.sandbox;
        wanted.read.retain(|path| !read.iter().chain(write).any(|it| path.starts_with(it)));
        wanted.write.retain(|path| !write.iter().any(|it| path.starts_with(it)));
        wanted.network &= !network;
        wanted.variables.retain(|name| !variables.contains(name));
        wanted
    }

    /// Allows all that `other` allows, too.
    pub fn add(&mut self, other: &Self) {
        add_new(&mut self.hosts, &other.hosts);
        add_new(&mut self.keys, &other.keys);
        add_new(&mut self.sandbox.read, &other.sandbox.read);
        add_new(&mut self.sandbox.write, &other.sandbox.write);
        add_new(&mut self.sandbox.variables, &other.sandbox.variables);
        self.sandbox.network |= other.sandbox.network;
        self.writes |= other.writes;
    }
}

fn add_new<T: PartialEq + Clone>(items: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !items.contains(item) {
            items.push(item.clone());
        }
    }
}

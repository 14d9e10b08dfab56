//! Changes to a declared command.

use skillsite_model::{Bump, Definition};

use super::list::Changes;

impl Changes {
    pub(super) fn compare_commands(&mut self, old: &Definition, new: &Definition) {
        let (before, after) = match (&old.command, &new.command) {
            (None, None) => return,
            (None, Some(_)) => return self.add(Bump::Minor, "a command was added"),
            (Some(_), None) => return self.add(Bump::Major, "the command was removed"),
            (Some(before), Some(after)) => (before, after),
        };
        // Some agents run the command themselves, as they make an endpoint's request themselves.
        if (&before.script, &before.arguments) != (&after.script, &after.arguments) {
            self.add(Bump::Major, "the command's script or arguments changed");
        }
        if before.timeouts != after.timeouts {
            self.add(Bump::Patch, "the command's timeouts changed");
        }
    }
}

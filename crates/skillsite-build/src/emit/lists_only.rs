//! An emitter cut down to the files that belong to no one skill.

use std::io;

use super::{Emitter, Listed};
use crate::writer::Output;

pub(super) struct ListsOnly<'a>(pub(super) Box<dyn Emitter + 'a>);

impl Emitter for ListsOnly<'_> {
    fn start(&self, output: &Output) -> io::Result<()> {
        self.0.start(output)
    }

    fn list(&self, latest: &Listed) {
        self.0.list(latest);
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        self.0.finish(output)
    }
}

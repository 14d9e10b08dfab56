//! `index.json`.

use std::{io, sync::OnceLock};

use skillsite_model::{DIST_FORMAT, IndexEntry, layout, to_json, tokens};

use super::{Emitter, Gathered};
use crate::{Report, published::PublishedSkill, writer::Output};

#[derive(Default)]
pub(super) struct Index {
    entries: Gathered<IndexEntry>,
    skills_and_tokens: OnceLock<(usize, u64)>,
}

impl Emitter for Index {
    fn skill(&self, skill: &PublishedSkill, _: &Output) -> io::Result<()> {
        if let Some(latest) = &skill.latest {
            self.entries.add(&skill.list.id, IndexEntry::from(&latest.document));
        }
        Ok(())
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        let index = skillsite_model::Index { format: DIST_FORMAT, skills: self.entries.take() };
        let json = to_json(&index);
        self.skills_and_tokens.get_or_init(|| (index.skills.len(), tokens::estimate(&json)));
        output.put(layout::INDEX.to_owned(), &json)
    }

    fn report(&self, report: &mut Report) {
        (report.skills, report.index_tokens) =
            self.skills_and_tokens.get().copied().unwrap_or_default();
    }
}

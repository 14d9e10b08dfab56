//! `index.json`, and `cues.json` and `words.json`, which hold what search needs besides it.

use std::{io, sync::OnceLock};

use skillsite_model::{
    DIST_FORMAT, layout,
    search::{BodyWords, CueFile, Profile, WordFile},
    to_json, tokens,
};

use super::{Emitter, Gathered, Listed, Site};
use crate::{Report, writer::Output};

pub(super) struct Index<'a> {
    site: Site<'a>,
    profiles: Gathered<Profile>,
    words: Gathered<BodyWords>,
    skills_and_tokens: OnceLock<(usize, u64)>,
}

impl<'a> Index<'a> {
    pub(super) fn new(site: Site<'a>) -> Self {
        Self {
            site,
            profiles: Gathered::default(),
            words: Gathered::default(),
            skills_and_tokens: OnceLock::new(),
        }
    }
}

impl Emitter for Index<'_> {
    fn list(&self, latest: &Listed) {
        self.profiles.add(&latest.document.id, Profile::from(latest.document.as_ref()));
        if !latest.words.is_empty() {
            self.words.add(&latest.document.id, latest.words.clone());
        }
    }

    fn finish(&self, output: &Output) -> io::Result<()> {
        if !self.site.options.is_preview {
            let words = WordFile { skills: self.words.take_by_id() };
            self.site.put_listing(output, layout::WORDS, &words)?;
        }
        let (skills, mut cues) = CueFile::split(self.profiles.take());
        cues.has_words = self.site.options.signer.is_some();
        self.site.put_listing(output, layout::CUES, &cues)?;
        let index = skillsite_model::Index { format: DIST_FORMAT, skills };
        let json = to_json(&index);
        self.skills_and_tokens.get_or_init(|| (index.skills.len(), tokens::estimate(&json)));
        self.site.put_listing_bytes(output, layout::INDEX, json)
    }

    fn report(&self, report: &mut Report) {
        (report.skills, report.index_tokens) =
            self.skills_and_tokens.get().copied().unwrap_or_default();
    }
}

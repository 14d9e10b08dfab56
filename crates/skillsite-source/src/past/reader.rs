//! Reads a source again and again, and each time opens only the skills that have changed.

use std::collections::{HashMap, HashSet};

use crate::{
    Diagnostic, Options, ReleasedIds, Source, SourceFile,
    folder::{self, Bundler, MainFile, Seen, Tree, ancestors},
    identity::{self, Parsed},
    read::read_skill,
};

#[derive(Default)]
pub(super) struct Reader {
    seen: Seen,
    /// By main file.
    skills: HashMap<String, Known>,
}

/// A skill as it was last read, and what it was read from.
struct Known {
    main: SourceFile,
    origins: Vec<String>,
    parsed: Option<Parsed>,
    found: Vec<Diagnostic>,
}

impl Reader {
    /// `changed` are the paths that differ from the last tree, and `diagnostics` those of listing.
    /// Gives the source, and the main files of the skills that were read anew.
    pub(super) fn read(
        &mut self,
        tree: &Tree,
        changed: &[&str],
        options: &Options,
        ids: &ReleasedIds,
        mut diagnostics: Vec<Diagnostic>,
    ) -> (Source, HashSet<String>) {
        let mut touched: HashSet<&str> = HashSet::new();
        for path in changed {
            self.seen.forget(path);
            touched.extend(ancestors(path).chain([*path]));
        }
        let (mains, boundaries) =
            folder::discover_again(tree, options, &mut self.seen, &mut diagnostics);
        let bundler = Bundler { tree, boundaries: &boundaries, options };

        let mut earlier = std::mem::take(&mut self.skills);
        let mut read_anew = HashSet::new();
        let mut parsed = Vec::new();
        for main in mains {
            let path = main.file.path.clone();
            let origins = bundler.origins(&main);
            let known = match earlier.remove(&path) {
                Some(known) if known.still_holds(&main, &origins, &touched) => known,
                _ => {
                    read_anew.insert(path.clone());
                    let file = main.file.clone();
                    let (parsed, found) = read_skill(main, &bundler);
                    Known { main: file, origins, parsed, found }
                }
            };
            parsed.extend(known.parsed.clone());
            diagnostics.extend_from_slice(&known.found);
            self.skills.insert(path, known);
        }
        let root = tree.root.clone();
        let skills = identity::settle(&root, tree, parsed, ids, &mut diagnostics);
        let mut drafts = boundaries.drafts;
        identity::settle_drafts(tree, &mut drafts, ids, &mut diagnostics);
        (Source { root, skills, diagnostics, drafts }, read_anew)
    }
}

impl Known {
    /// A link can bring in files from outside the skill's own folder.
    fn still_holds(&self, main: &MainFile, origins: &[String], touched: &HashSet<&str>) -> bool {
        let mut places = main.folder.iter().chain(origins);
        self.main == main.file
            && self.origins == origins
            && !places.any(|place| touched.contains(place.as_str()))
    }
}

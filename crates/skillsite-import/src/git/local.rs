//! An imported skill's folder in the project, and the merge of an update into it.

use std::{
    io,
    path::{Path, PathBuf},
};

use skillsite_model::layout::SKILL_FILE;
use skillsite_source::{IMPORT_RECORD, SourceFile, conflict};

use super::{
    adapt::Origin,
    changes::{FileChange, FileEvent},
    error::Error,
    files::{File, Files},
    header::MainText,
    merge::{Plan, Sides},
    paths,
    record::{Base, Record},
    write,
};

/// A skill that was imported before.
pub(super) struct Imported {
    /// Its path in the source.
    pub(super) folder: String,
    pub(super) on_disk: PathBuf,
    pub(super) record: Record,
}

impl Imported {
    pub(super) fn read(source: &Path, folder: String) -> Result<Self, Error> {
        Ok(Self { record: Record::read(source, &folder)?, on_disk: source.join(&folder), folder })
    }

    /// The files that still mark a conflict of an earlier update.
    pub(super) fn unresolved(&self) -> io::Result<Vec<String>> {
        let mut marked = Vec::new();
        for found in ignore::WalkBuilder::new(&self.on_disk).standard_filters(false).build() {
            let found = found.map_err(io::Error::other)?;
            let inside = found.path().strip_prefix(&self.on_disk).map_err(io::Error::other)?;
            let path = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let is_tracked = self.record.files.contains_key(&path) && found.path().is_file();
            if path.ends_with(conflict::FILE_ENDING)
                || (is_tracked && conflict::find_marker(&fs_err::read(found.path())?).is_some())
            {
                marked.push(path);
            }
        }
        marked.sort();
        Ok(marked)
    }

    /// Merges upstream's files, which differ from the base by `changes`, with those on disk.
    pub(super) fn plan(
        &self,
        mut upstream: Files,
        changes: &[FileChange],
        origin: &Origin,
    ) -> Result<Plan, Error> {
        // Whichever file changed, SKILL.md gets the new commit.
        let mut changes = changes.to_vec();
        changes.retain(|change| change.path != SKILL_FILE);
        changes.push(FileChange { path: SKILL_FILE.to_owned(), event: FileEvent::Changed });
        let mut local = Files::new();
        for change in &changes {
            self.read_into(&change.path, &mut local)?;
            if let FileEvent::Renamed { from } = &change.event {
                self.read_into(from, &mut local)?;
            }
        }

        // The origin and our version are made the same on all three sides, so that these lines,
        // which no person wrote, never conflict with an edit next to them.
        let Some(main) = local.get(SKILL_FILE) else {
            return Err(self.fault(SKILL_FILE, "it is missing"));
        };
        let (main, is_whole) = SourceFile::decode(SKILL_FILE, &main.bytes);
        let Some(header) = MainText::new(main.text.to_string()).header().filter(|_| is_whole)
        else {
            return Err(self.fault(SKILL_FILE, "its frontmatter cannot be read"));
        };
        let version = header.value("version").and_then(|version| version.text());
        let align = |text: String| {
            let mut main = MainText::new(text);
            if main.header().is_some_and(|header| header.value("version").is_some()) {
                main.set("version", version.or(Some("1.0.0")));
            }
            File::plain(origin.stamp(main.into_text()))
        };
        let mut base = self.record.files.clone();
        if let Some(main) = base.get_mut(SKILL_FILE)
            && let Some(text) = main.text.take()
        {
            *main = Base::of(&align(text));
        }
        if let Some(text) = upstream.get(SKILL_FILE).and_then(File::lf_text) {
            upstream.insert(SKILL_FILE.to_owned(), align(text));
        }
        local.insert(SKILL_FILE.to_owned(), File::plain(origin.stamp(main.text.to_string())));

        let plan = Sides { base: &base, local: &local, upstream: &upstream }.merge(&changes)?;
        self.require_room(&plan)?;
        Ok(plan)
    }

    /// The record goes last: until then, another run merges over the same base again.
    pub(super) fn apply(&self, plan: &Plan, record: &Record) -> io::Result<()> {
        for path in &plan.removals {
            write::remove(&self.on_disk, path)?;
        }
        for (path, file) in &plan.writes {
            write::replace(&self.on_disk.join(path), file)?;
        }
        for path in &plan.vacated {
            write::remove(&self.on_disk, path)?;
        }
        write::replace(&self.on_disk.join(IMPORT_RECORD), &record.to_file()?)
    }

    fn read_into(&self, path: &str, files: &mut Files) -> Result<(), Error> {
        for part in paths::ancestors(path).chain([path]).filter(|part| !part.is_empty()) {
            if self.on_disk.join(part).is_symlink() {
                return Err(
                    self.fault(part, "this is a link, and an update never writes through one")
                );
            }
        }
        let on_disk = self.on_disk.join(path);
        if on_disk.is_file() {
            let recorded = self.record.files.get(path).is_some_and(|base| base.executable);
            let executable = skillsite_fs::is_executable(&fs_err::metadata(&on_disk)?);
            let file =
                File { bytes: fs_err::read(&on_disk)?, executable: executable.unwrap_or(recorded) };
            files.insert(path.to_owned(), file);
        }
        Ok(())
    }

    /// Fails if a local file stands where upstream now has a folder.
    fn require_room(&self, plan: &Plan) -> Result<(), Error> {
        for folder in plan.writes.keys().flat_map(|path| paths::ancestors(path)) {
            if self.on_disk.join(folder).is_file() && !plan.removals.iter().any(|it| it == folder) {
                return Err(self.fault(folder, "upstream now has a folder with this name"));
            }
        }
        Ok(())
    }

    fn fault(&self, path: &str, cause: &str) -> Error {
        Error::file(self.on_disk.join(path).display().to_string(), cause)
    }
}

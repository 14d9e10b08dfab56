//! The file beside an imported SKILL.md that says what it was made from. It moves with the skill,
//! and is never published.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use skillsite_fs::Readers;
use skillsite_model::{SkillId, layout::SKILL_FILE, to_json};
use skillsite_source::{OPENAPI_RECORD, SourceFile};
use walkdir::WalkDir;

use super::{api::Api, draft::Draft};

const FORMAT: u32 = 1;

/// One skill's last import.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    format: u32,
    pub(super) api: Api,
    pub(super) id: SkillId,
    /// Such as `GET /pets/{id}`.
    pub(super) route: String,
    pub(super) operation_id: Option<String>,
    /// What was written, by which the author's edits are told from the description's.
    pub(super) draft: Draft,
}

impl Record {
    pub(super) fn new(
        api: Api,
        id: SkillId,
        route: String,
        operation_id: Option<String>,
        draft: Draft,
    ) -> Self {
        Self { format: FORMAT, api, id, route, operation_id, draft }
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        let line = [to_json(self), b"\n".to_vec()].concat();
        skillsite_fs::replace(&folder.join(OPENAPI_RECORD), &line, Readers::Anyone)
    }

    /// Whether nothing is at this path, or a folder with at most a record.
    pub(super) fn is_vacant(folder: &Path) -> bool {
        match fs_err::read_dir(folder) {
            Ok(mut entries) => {
                entries.all(|it| it.is_ok_and(|it| it.file_name() == OPENAPI_RECORD))
            }
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
    }

    /// The record of each imported skill under `root`, with its folder, in the order of the paths.
    pub(super) fn read_all(root: &Path) -> io::Result<Vec<(PathBuf, Self)>> {
        let is_searched = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.file_type().is_dir() && (entry.depth() == 0 || !is_hidden)
        };
        let mut records = Vec::new();
        // With a final `.`, a source folder that is a link is entered too.
        for entry in
            WalkDir::new(root.join(".")).sort_by_file_name().into_iter().filter_entry(is_searched)
        {
            let folder: PathBuf = entry?.path().components().collect();
            let path = folder.join(OPENAPI_RECORD);
            if path.is_file() && folder.join(SKILL_FILE).is_file() {
                records.push((folder, Self::read(&path)?));
            }
        }
        Ok(records)
    }

    fn read(path: &Path) -> io::Result<Self> {
        let invalid = |cause: &str| io::Error::other(format!("{} {cause}", path.display()));
        let (file, _) = SourceFile::decode("", &fs_err::read(path)?);
        let record: Self = serde_json::from_str(&file.text)
            .map_err(|error| invalid(&format!("is damaged ({error}); restore it")))?;
        if record.format != FORMAT {
            return Err(invalid("has a format that is newer than this skillsite reads"));
        }
        Ok(record)
    }
}

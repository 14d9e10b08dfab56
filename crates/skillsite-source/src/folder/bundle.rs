//! The files beside a skill's main file.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    io,
    path::PathBuf,
};

use rayon::prelude::*;
use skillsite_model::{FileEntry, RelativePath, Sha256, layout::SKILL_FILE};

use super::{
    Found, Tree, ancestors,
    discover::Boundaries,
    is_markdown, join_path,
    tree::{Kind, Target, left_out},
};
use crate::{
    Diagnostic, Limits, Options, SourceFile, disk,
    header::{Glance, Header},
    rules, scan,
};

/// A file that is published with a skill. Its bytes stay on disk until they are needed.
#[derive(Debug, Clone, PartialEq)]
pub struct BundledFile {
    /// Its path in the skill, its size, its hash and its executable bit.
    pub entry: FileEntry,
    /// The hash with LF line ends, which is what the digest takes.
    pub(crate) text_hash: Sha256,
    pub(crate) origin: PathBuf,
}

impl BundledFile {
    pub(crate) fn new(path: RelativePath, bytes: &[u8], executable: bool, origin: PathBuf) -> Self {
        let sha256 = Sha256::of(bytes);
        let text_hash = match with_lf(bytes) {
            Cow::Borrowed(_) => sha256,
            Cow::Owned(text) => Sha256::of(&text),
        };
        Self {
            entry: FileEntry { path, size: bytes.len() as u64, sha256, executable },
            text_hash,
            origin,
        }
    }

    /// The bytes, which must still be the ones that were checked.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let at_origin = |cause: &dyn std::fmt::Display| {
            io::Error::other(format!("{}: {cause}", self.origin.display()))
        };
        match disk::read_up_to(&self.origin, self.entry.size).map_err(|error| at_origin(&error))? {
            Ok(content) if Sha256::of(&content.bytes) == self.entry.sha256 => Ok(content.bytes),
            _ => Err(at_origin(&"the file changed after it was checked; run the command again")),
        }
    }
}

/// Text with CRLF turned into LF. As for git, a file with a NUL byte is not text.
fn with_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', bytes).is_none() || memchr::memchr(0, bytes).is_some() {
        return Cow::Borrowed(bytes);
    }
    let is_kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
    bytes.iter().enumerate().filter(is_kept).map(|(_, &byte)| byte).collect()
}

/// Gathers the files of each skill.
pub(crate) struct Bundler<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) boundaries: &'a Boundaries,
    pub(crate) options: &'a Options,
}

/// A file's path in the skill, and its real path in the source.
struct Member {
    path: String,
    origin: String,
}

impl Bundler<'_> {
    /// Lists, reads and scans a skill's files.
    pub(crate) fn files(&self, main: &Found, found: &mut Vec<Diagnostic>) -> Vec<BundledFile> {
        let Some(folder) = &main.folder else { return Vec::new() };
        let mut members = self.members(folder, &main.file.path, found);
        members.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let limit = self.options.limits.files;
        if members.len() >= limit {
            let message = format!("the skill has more than the {limit} files that `files` allows");
            found.push(rules::LIMIT.on(&main.file.path, message));
            return Vec::new();
        }
        found.extend(case_clash(&members));
        let read = |member: &Member| {
            let mut found = Vec::new();
            (self.read(member, &mut found).map_err(|problem| found.push(*problem)).ok(), found)
        };
        let (files, problems): (Vec<_>, Vec<_>) =
            members.par_iter().with_min_len(16).map(read).unzip();
        found.extend(problems.into_iter().flatten());
        files.into_iter().flatten().collect()
    }

    fn members(&self, folder: &str, main_file: &str, found: &mut Vec<Diagnostic>) -> Vec<Member> {
        let mut members = Vec::new();
        let mut followed = HashSet::new();
        // Each is a real folder, and the path in the skill under which it appears.
        let mut pending = vec![(folder.to_owned(), String::new())];
        while let Some((real, shown)) =
            pending.pop().filter(|_| members.len() < self.options.limits.files)
        {
            for item in self.tree.under(&real) {
                let is_own = shown.is_empty();
                if item.path == main_file
                    || self.boundaries.withholds(&item.path)
                    || (is_own && self.is_another_skills(folder, &item.path))
                {
                    continue;
                }
                let path = join_path(&shown, item.path[real.len()..].trim_start_matches('/'));
                let skipped = |why: &str| {
                    rules::SKIPPED_FILE.on(&item.path, format!("this link is not published: {why}"))
                };
                match &item.kind {
                    Kind::File => members.push(Member { path, origin: item.path.clone() }),
                    Kind::Unfit(problem) => found.push((**problem).clone()),
                    Kind::Link => match self.tree.follow(&item.path) {
                        Err(problem) => found.push(*problem),
                        Ok(Target::File(target) | Target::Folder(target))
                            if self.boundaries.withholds(&target) =>
                        {
                            found.push(skipped("it leads to a draft"));
                        }
                        Ok(Target::File(origin)) => members.push(Member { path, origin }),
                        Ok(Target::Folder(target)) => {
                            let loops =
                                ancestors(&item.path).chain([folder]).any(|above| above == target);
                            if loops || !followed.insert(item.path.clone()) {
                                found.push(skipped(
                                    "it leads in a circle, or was followed once already",
                                ));
                            } else {
                                pending.push((target, path));
                            }
                        }
                    },
                }
            }
        }
        members
    }

    fn is_another_skills(&self, folder: &str, path: &str) -> bool {
        let mut below = std::iter::once(path)
            .chain(ancestors(path))
            .take_while(|part| part.len() > folder.len());
        below.any(|part| self.boundaries.skills.contains(part))
    }

    fn read(
        &self,
        member: &Member,
        found: &mut Vec<Diagnostic>,
    ) -> Result<BundledFile, Box<Diagnostic>> {
        let Member { path, origin } = member;
        let limit = self.options.limits.file_bytes;
        let on_disk = self.tree.root.join(origin);
        let content = disk::read_up_to(&on_disk, limit)
            .map_err(|error| {
                rules::UNREADABLE.on(origin, format!("cannot read this file: {error}"))
            })?
            .map_err(|size| {
                rules::LIMIT.on(
                    origin,
                    format!("the file is {size} bytes, and `file_bytes` allows {limit}"),
                )
            })?;
        if is_markdown(path) && !self.options.include_withheld && is_draft_skill(&content.bytes) {
            return Err(left_out(origin, "it is the draft of a skill").into());
        }
        scan::bundled(origin, &content.bytes, found);
        let path = path.parse().map_err(|error| rules::FILE_NAME.on(origin, format!("{error}")))?;
        Ok(BundledFile::new(path, &content.bytes, content.executable, on_disk))
    }
}

/// A page template that says `draft: true` is no skill, and is published like any file.
fn is_draft_skill(bytes: &[u8]) -> bool {
    if !bytes.iter().take(64).any(|&byte| byte == b'-') {
        return false;
    }
    let (file, _) = SourceFile::decode("", bytes);
    let header = skillsite_model::frontmatter::split(&file.text)
        .ok()
        .and_then(|_| Header::read(&file, &Limits::default()).ok());
    let glance = Glance::new(&file.text, header.as_ref());
    glance.withheld_by().is_some() && (glance.has("intent") || glance.has("name"))
}

/// Two paths that are one on macOS and Windows.
fn case_clash(members: &[Member]) -> Option<Diagnostic> {
    let mut spellings: HashMap<String, &str> =
        HashMap::from([(SKILL_FILE.to_lowercase(), "the skill's main file")]);
    members.iter().find_map(|member| {
        ancestors(&member.path).chain([member.path.as_str()]).find_map(|part| {
            let known = *spellings.entry(part.to_lowercase()).or_insert(part);
            (known != part).then(|| {
                rules::FILE_NAME
                    .on(&member.origin, format!("`{part}` differs only in case from {known}"))
            })
        })
    })
}

//! Decides which files are skills, and reads their text.

use std::{collections::HashSet, io::Read};

use rayon::prelude::*;

use super::{
    Tree, ancestors, is_markdown, is_skill_file, split_path,
    tree::{Item, Kind, Target, left_out},
};
use crate::{
    Diagnostic, Limits, Options, SourceFile, disk,
    header::{Glance, Header},
    rules,
};

/// Enough of an oversized file to tell whether it is a skill at all.
const GLANCE_BYTES: u64 = 64 << 10;

/// The main file of a skill.
pub(crate) struct Found {
    pub(crate) file: SourceFile,
    pub(crate) header: Result<Header, Box<Diagnostic>>,
    /// The folder whose files it bundles; `None` for a loose file.
    pub(super) folder: Option<String>,
    /// The name of its folder or file, from which an id can be made.
    pub(crate) place: String,
    withheld_by: Option<&'static str>,
}

/// The folders and loose files that no other skill may take as its own files.
#[derive(Default)]
pub(crate) struct Boundaries {
    pub(super) skills: HashSet<String>,
    pub(super) withheld: HashSet<String>,
}

impl Boundaries {
    pub(super) fn withholds(&self, path: &str) -> bool {
        // A draft at the top of the source is one file; it does not hide the skills beneath it.
        !self.withheld.is_empty()
            && ancestors(path).chain([path]).any(|part| self.withheld.contains(part))
    }
}

/// The skills of the source, sorted by path.
pub(crate) fn discover(
    tree: &Tree,
    options: &Options,
    found: &mut Vec<Diagnostic>,
) -> (Vec<Found>, Boundaries) {
    let skill_folders: HashSet<&str> = (tree.items.iter().map(|item| split_path(&item.path)))
        .filter_map(|(folder, name)| is_skill_file(name).then_some(folder))
        .collect();
    let is_in_skill = |path: &str| {
        ancestors(path).any(|folder| !folder.is_empty() && skill_folders.contains(folder))
    };

    let looked: Vec<Result<Candidate, Box<Diagnostic>>> = (tree.items.par_iter())
        .filter(|item| is_skill_file(split_path(&item.path).1) || !is_in_skill(&item.path))
        .filter_map(|item| look_at(tree, item, &options.limits).transpose())
        .collect();
    let mut candidates = Vec::with_capacity(looked.len());
    let mut boundaries = Boundaries::default();
    for result in looked {
        match result {
            Err(problem) if skill_folders.contains("") && problem.rule == &rules::SKIPPED_FILE => {}
            Err(problem) => found.push(*problem),
            Ok(Candidate { main, target }) => {
                match main.withheld_by.filter(|_| !options.include_withheld) {
                    Some(key) => {
                        found.push(
                            left_out(&main.file.path, &format!("`{key}` is set"))
                                .with_fix(format!("remove `{key}` to publish it")),
                        );
                        boundaries.withheld.insert(main.extent().to_owned());
                    }
                    None => candidates.push(Candidate { main, target }),
                }
            }
        }
    }

    let mut skills = Vec::with_capacity(candidates.len());
    for Candidate { main, target } in candidates {
        let path = &main.file.path;
        let is_nested = main.folder.as_deref().is_some_and(is_in_skill);
        if boundaries.withholds(path)
            || target.as_ref().is_some_and(|target| boundaries.withholds(target))
        {
            found.push(left_out(path, "it belongs to a draft"));
        } else if is_nested && !options.nested_skills {
            found.push(
                rules::NESTED_SKILL
                    .on(path, "this is published as a file of the skill that it lies in"),
            );
        } else if let Some(target) = target.filter(|target| is_skill_file(split_path(target).1)) {
            found.push(
                rules::REPEATED_SKILL
                    .on(path, format!("this links to {target}, which is published once")),
            );
        } else if boundaries.skills.insert(main.extent().to_owned()) {
            skills.push(main);
        }
    }
    (skills, boundaries)
}

impl Found {
    /// The folder or the one file that is this skill's.
    fn extent(&self) -> &str {
        self.folder.as_deref().filter(|folder| !folder.is_empty()).unwrap_or(&self.file.path)
    }
}

struct Candidate {
    main: Found,
    /// Where it really is, if it is a link.
    target: Option<String>,
}

/// Reads a file if it is a skill's main file.
fn look_at(
    tree: &Tree,
    item: &Item,
    limits: &Limits,
) -> Result<Option<Candidate>, Box<Diagnostic>> {
    let path = item.path.as_str();
    let (folder, name) = split_path(path);
    let target = match &item.kind {
        Kind::File => None,
        Kind::Link => match tree.follow(path)? {
            Target::File(target) => Some(target),
            // The folder is inside the source, so its skills are found where they really are.
            Target::Folder(_) => return Ok(None),
        },
        Kind::Unfit(problem) if is_markdown(name) => return Err(problem.clone()),
        Kind::Unfit(_) => return Ok(None),
    };
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_near_miss = name.contains('.') && matches!(stem.as_str(), "skill" | "skills");
    if !is_markdown(name) && !is_near_miss {
        return Ok(None);
    }
    let (file, header) = read(tree, path, limits)?;
    let glance = Glance::new(&file.text, header.as_ref().ok());
    let withheld_by = glance.withheld_by();
    let (folder, place) = if is_skill_file(name) {
        let root_name = || tree.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (
            Some(folder.to_owned()),
            if folder.is_empty() { root_name() } else { split_path(folder).1.to_owned() },
        )
    } else if is_markdown(name)
        && (glance.has("intent") || (folder.is_empty() && (glance.has("id") || glance.has("name"))))
    {
        (None, name[..name.len() - ".md".len()].to_owned())
    } else if is_near_miss && (glance.has("description") || glance.has("intent")) {
        let problem =
            rules::SKIPPED_FILE.on(path, "this is not published, as it is not named SKILL.md");
        return Err(problem.with_fix("rename it, or name it in .skillignore").into());
    } else if folder.is_empty() && glance.has("description") {
        let note = left_out(path, "it has no `name`, so it is not taken for a skill");
        return Err(note.with_fix("add `name:` if it is one").into());
    } else {
        return Ok(None);
    };
    Ok(Some(Candidate { main: Found { file, header, folder, place, withheld_by }, target }))
}

type Opened = (SourceFile, Result<Header, Box<Diagnostic>>);

/// A file's text and header. A fault in the text counts only if the file turns out to be a skill.
fn read(tree: &Tree, path: &str, limits: &Limits) -> Result<Opened, Box<Diagnostic>> {
    let on_disk = tree.root.join(path);
    let unreadable = |error| {
        Box::new(
            rules::UNREADABLE.on(path, format!("cannot read this file: {error}")).of_skill(path),
        )
    };
    let bytes = match disk::read_up_to(&on_disk, limits.skill_bytes).map_err(unreadable)? {
        Ok(content) => content.bytes,
        Err(size) => {
            let mut start = Vec::new();
            (std::fs::File::open(on_disk)
                .and_then(|file| file.take(GLANCE_BYTES).read_to_end(&mut start)))
            .map_err(unreadable)?;
            let message = format!(
                "the file is {size} bytes, and `skill_bytes` allows {}",
                limits.skill_bytes
            );
            return Ok((
                SourceFile::decode(path, &start).0,
                Err(rules::LIMIT.on(path, message).into()),
            ));
        }
    };
    let (file, is_whole) = SourceFile::decode(path, &bytes);
    let damage =
        if is_whole { file.text.find('\0') } else { file.text.find(char::REPLACEMENT_CHARACTER) };
    let header = match damage {
        Some(at) => Err(rules::ENCODING.at(&file, at..at + 1, "the file is not UTF-8 text").into()),
        None => Header::read(&file, limits),
    };
    Ok((file, header))
}

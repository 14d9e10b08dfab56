//! Decides which files are skills, and reads their text.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use rayon::prelude::*;
use skillsite_model::SkillId;

use super::{
    Tree, ancestors, is_markdown, is_skill_file, split_path,
    tree::{Item, Kind, Target, left_out, lfs_pointer},
};
use crate::{
    Diagnostic, Limits, Options, SourceFile,
    header::{Header, HeaderProbe},
    rules,
};

/// Enough of an oversized file to tell whether it is a skill at all.
const PROBE_BYTES: u64 = 64 << 10;

/// The main file of a skill.
#[derive(Clone)]
pub(crate) struct MainFile {
    pub(crate) file: SourceFile,
    pub(crate) header: Result<Header, Box<Diagnostic>>,
    /// The folder whose files it bundles; `None` for a loose file.
    pub(crate) folder: Option<String>,
    /// The name of its folder or file, from which an id can be made.
    pub(crate) place: String,
    withheld_by: Option<&'static str>,
}

/// A skill that its frontmatter keeps from being published.
#[derive(Debug)]
pub struct Draft {
    /// The id that it would get.
    pub id: SkillId,
    /// Its main file.
    pub path: String,
    /// The key that says so.
    pub key: &'static str,
}

/// The folders and loose files that no other skill may take as its own files.
#[derive(Default)]
pub(crate) struct Boundaries {
    pub(super) skills: HashSet<String>,
    pub(super) withheld: HashSet<String>,
    pub(crate) drafts: Vec<Draft>,
}

impl Boundaries {
    pub(super) fn withholds(&self, path: &str) -> bool {
        // A draft at the top of the source is one file; it does not hide the skills beneath it.
        !self.withheld.is_empty()
            && ancestors(path).chain([path]).any(|part| self.withheld.contains(part))
    }
}

/// Texts that are in memory already, by the path of the main file that is likely to hold each.
pub(crate) type KnownTexts<'a> = HashMap<&'a str, &'a Arc<str>>;

/// The skills of the source, sorted by path.
pub(crate) fn discover(
    tree: &Tree,
    options: &Options,
    known: &KnownTexts,
    found: &mut Vec<Diagnostic>,
) -> (Vec<MainFile>, Boundaries) {
    let look = |item: &&Item| {
        let mut look = look_at(tree, item, &options.limits);
        // Most skills equal their last release, and the text is most of what a build holds.
        if let Ok(Some(Candidate { main, .. })) = &mut look
            && let Some(&text) = known.get(item.path.as_str())
            && *text == main.file.text
        {
            main.file.text = Arc::clone(text);
        }
        look
    };
    discover_by(tree, options, found, |items| items.par_iter().map(look).collect())
}

/// What each file turned out to be, for a source that is read many times.
#[derive(Default)]
pub(crate) struct Seen(HashMap<String, Look>);

impl Seen {
    /// To be called for each file that has changed.
    pub(crate) fn forget(&mut self, path: &str) {
        self.0.remove(path);
    }
}

/// Like [`discover`], but it reads only the files that it has not seen.
pub(crate) fn discover_again(
    tree: &Tree,
    options: &Options,
    seen: &mut Seen,
    found: &mut Vec<Diagnostic>,
) -> (Vec<MainFile>, Boundaries) {
    let look = |item: &&Item| {
        let read = || look_at(tree, item, &options.limits);
        match item.kind {
            Kind::File(_) => seen.0.entry(item.path.clone()).or_insert_with(read).clone(),
            // A link changes with its target.
            Kind::Link(_) | Kind::Unfit(_) => read(),
        }
    };
    discover_by(tree, options, found, |items| items.iter().map(look).collect())
}

fn discover_by(
    tree: &Tree,
    options: &Options,
    found: &mut Vec<Diagnostic>,
    look_at_each: impl FnOnce(&[&Item]) -> Vec<Look>,
) -> (Vec<MainFile>, Boundaries) {
    let skill_folders: HashSet<&str> = tree
        .items
        .iter()
        .map(|item| split_path(&item.path))
        .filter_map(|(folder, name)| is_skill_file(name).then_some(folder))
        .collect();
    let is_in_skill = |path: &str| {
        ancestors(path).any(|folder| !folder.is_empty() && skill_folders.contains(folder))
    };

    let items: Vec<&Item> = tree
        .items
        .iter()
        .filter(|item| is_skill_file(split_path(&item.path).1) || !is_in_skill(&item.path))
        .collect();
    let mut candidates = Vec::new();
    let mut boundaries = Boundaries::default();
    for result in look_at_each(&items).into_iter().filter_map(Result::transpose) {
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
                        if let Some(id) = main.likely_id() {
                            boundaries.drafts.push(Draft { id, path: main.file.path, key });
                        }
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

impl MainFile {
    /// The id that the file gives itself, before it is parsed or compared with other skills.
    pub(super) fn likely_id(&self) -> Option<SkillId> {
        let header = self.header.as_ref().ok();
        let typed = ["id", "name"].into_iter().filter_map(|key| header?.value(key)?.text());
        typed.chain([self.place.as_str()]).find_map(SkillId::normalize)
    }

    /// The folder or the one file that is this skill's.
    fn extent(&self) -> &str {
        self.folder.as_deref().filter(|folder| !folder.is_empty()).unwrap_or(&self.file.path)
    }
}

#[derive(Clone)]
struct Candidate {
    main: MainFile,
    /// Where it really is, if it is a link.
    target: Option<String>,
}

type Look = Result<Option<Candidate>, Box<Diagnostic>>;

/// Reads a file if it is a skill's main file.
fn look_at(tree: &Tree, item: &Item, limits: &Limits) -> Look {
    let path = item.path.as_str();
    let (folder, name) = split_path(path);
    let target = match &item.kind {
        Kind::File(_) => None,
        Kind::Link(_) => match tree.follow(path)? {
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
    let (file, header) = read(tree, path, target.as_deref().unwrap_or(path), limits)?;
    let probe = HeaderProbe::new(&file.text, header.as_ref().ok());
    let withheld_by = probe.withheld_by();
    let (folder, place) = if is_skill_file(name) {
        let root_name = || tree.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (
            Some(folder.to_owned()),
            if folder.is_empty() { root_name() } else { split_path(folder).1.to_owned() },
        )
    } else if is_markdown(name)
        && (probe.has("intent") || (folder.is_empty() && (probe.has("id") || probe.has("name"))))
    {
        (None, name[..name.len() - ".md".len()].to_owned())
    } else if is_near_miss && (probe.has("description") || probe.has("intent")) {
        let problem =
            rules::SKIPPED_FILE.on(path, "this is not published, as it is not named SKILL.md");
        return Err(problem.with_fix("rename it, or name it in .skillignore").into());
    } else if folder.is_empty() && probe.has("description") {
        let note = left_out(path, "it has no `name`, so it is not taken for a skill");
        return Err(note.with_fix("add `name:` if it is one").into());
    } else if is_markdown(name) && has_damaged_opening(&file.text, folder) {
        let message = "this looks like a skill, but its first line is not `---`";
        return Err(rules::FRONTMATTER.at(&file, 0..0, message).of_skill(path).into());
    } else {
        return Ok(None);
    };
    Ok(Some(Candidate { main: MainFile { file, header, folder, place, withheld_by }, target }))
}

/// Whether a loose file starts with the keys of a skill, which only a sound `---` is missing from.
fn has_damaged_opening(text: &str, folder: &str) -> bool {
    /// A stray line and the damaged fence may come before the first key.
    const LINES_TO_FIRST_KEY: usize = 3;
    let mut keys = HashSet::new();
    for (position, line) in text.lines().filter(|line| !line.trim().is_empty()).enumerate() {
        let is_example = line.starts_with("```") || line.starts_with("~~~");
        if keys.is_empty() && (is_example || position == LINES_TO_FIRST_KEY) {
            return false;
        }
        if !keys.is_empty() && line.trim_end() == "---" {
            let is_named = keys.contains("id") || keys.contains("name");
            let is_described =
                keys.contains("intent") || (folder.is_empty() && keys.contains("description"));
            return is_named && is_described;
        }
        // The first key may have slipped onto the line of the fence.
        if let Some((key, _)) =
            line.strip_prefix("---").map_or(line, str::trim_start).split_once(':')
            && key.chars().all(|c| c.is_ascii_lowercase() || c == '_' || c == '-')
        {
            keys.insert(key);
        }
    }
    false
}

type Opened = (SourceFile, Result<Header, Box<Diagnostic>>);

/// A file's text and header. A fault in the text counts only if the file turns out to be a skill.
/// `origin` is where the bytes are, which for a link is not `path`.
fn read(tree: &Tree, path: &str, origin: &str, limits: &Limits) -> Result<Opened, Box<Diagnostic>> {
    let unreadable = |error| {
        Box::new(
            rules::UNREADABLE.on(path, format!("cannot read this file: {error}")).of_skill(path),
        )
    };
    let bytes = match tree.read_as_saved(origin, limits.skill_bytes).map_err(unreadable)? {
        Ok(content) => content.bytes,
        Err(size) => {
            let start = tree.read_start(origin, PROBE_BYTES).map_err(unreadable)?;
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
    if let Some(problem) = lfs_pointer(path, &bytes) {
        return Ok((file, Err(problem.into())));
    }
    let damage =
        if is_whole { file.text.find('\0') } else { file.text.find(char::REPLACEMENT_CHARACTER) };
    let header = match damage {
        Some(at) => Err(rules::ENCODING.at(&file, at..at + 1, "the file is not UTF-8 text").into()),
        None => Header::read(&file, limits),
    };
    Ok((file, header))
}

//! A source folder, with the settings and the caller's choices resolved into how it is read.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use skillsite_build::BaseUrl;
use skillsite_ledger::{Audience, Calendar};
use skillsite_model::Date;
use skillsite_sign::Signer;
pub use skillsite_source::Strictness;
use skillsite_source::{Options, Policy};

use crate::settings::{self, AudienceSettings, Settings};

/// Which source folder to open, and on which day.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The folder of skills, instead of the one in the settings.
    pub source: Option<PathBuf>,
    /// The day that decides the lifecycle, instead of today.
    pub date: Option<Date>,
}

impl Selection {
    /// The day that was chosen, or else today.
    pub fn day(&self) -> Date {
        self.date.unwrap_or_else(|| Date::at(SystemTime::now()))
    }
}

/// What a project is opened for, which decides how it is read and built.
#[derive(Debug, Clone)]
pub enum Purpose {
    /// To work on the skills that would be published, with the settings as they stand.
    Read,
    /// To give advice, which covers the bundled pages too.
    Check {
        /// The audience whose site is checked.
        audience: Option<String>,
    },
    /// To know of every skill, drafts and internal ones included.
    ReadWithDrafts,
    /// To show the author what a release would publish.
    Preview,
    /// To build the site.
    Build(BuildOverrides),
}

/// What one build does otherwise than the settings say.
#[derive(Debug, Clone, Default)]
pub struct BuildOverrides {
    /// Where to write the site.
    pub out: Option<PathBuf>,
    /// Where the site will be published.
    pub base_url: Option<BaseUrl>,
    /// The one audience whose skills to publish.
    pub audience: Option<String>,
    /// What a warning counts as.
    pub strictness: Strictness,
}

/// Why a project cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The settings cannot be used.
    #[error(transparent)]
    Settings(#[from] settings::Error),
    /// Nothing has the source folder's name.
    #[error("the source folder {} does not exist", .0.display())]
    Missing(PathBuf, Option<Mistake>),
    /// A file has the source folder's name.
    #[error("the source folder {} is not a folder", .0.display())]
    NotAFolder(PathBuf, Option<Mistake>),
    /// A setting that the site shows holds a credential or hidden text.
    #[error("{}: `{key}` would be published, and {problem}", settings::FILE)]
    Unpublishable {
        /// The setting.
        key: &'static str,
        /// What the scan found.
        problem: String,
    },
    /// The settings have no such audience.
    #[error("{} has no [audiences.{name}]", settings::FILE)]
    UnknownAudience {
        /// The name given.
        name: String,
        /// The audiences that there are.
        known: Vec<String>,
    },
    /// The source lacks a path that is to be kept.
    #[error("{}: `keep` names {kept}, which is not in the source folder", settings::FILE)]
    MissingKeptPath {
        /// The path as written.
        kept: String,
        /// Its path in the source, if it was written from the project's folder.
        meant: Option<PathBuf>,
    },
}

/// The likely reason why a source folder is not there.
#[derive(Debug)]
pub enum Mistake {
    /// The name is that of one skill, which is in this folder.
    NamedOneSkill(PathBuf),
    /// The working folder is inside a project, whose top is this folder.
    InsideProject(PathBuf),
}

/// A source folder, and how to read and build it.
#[derive(Debug)]
pub struct Project {
    /// The folder of skills.
    pub root: PathBuf,
    /// The folder of the built site.
    pub out: PathBuf,
    /// How the skills are read.
    pub options: Options,
    /// The level of each rule, and where it is allowed.
    pub policy: Policy,
    /// The settings of the lints.
    pub lint: skillsite_lint::Settings,
    /// How the site is built.
    pub build_options: skillsite_build::Options,
    /// The audience that is built for.
    pub audience: Option<ChosenAudience>,
    /// The day, and how long an old major version is served.
    pub calendar: Calendar,
}

/// The one audience that a command is about.
#[derive(Debug)]
pub struct ChosenAudience {
    /// Its name in the settings.
    pub name: String,
    /// Which skills it may see.
    pub audience: Audience,
    /// The author's title and description, by key, where it has none of its own.
    pub shared_texts: Vec<(&'static str, String)>,
}

impl Project {
    /// Opens a source folder with the settings of the working folder.
    pub fn open(selection: Selection, purpose: Purpose) -> Result<Self, Error> {
        let mut settings = Settings::load()?;
        let today = selection.day();
        let root = selection.source.unwrap_or_else(|| settings.source.clone());
        if !root.is_dir() {
            return Err(no_source(root, &settings));
        }
        let of_source = Settings::of_source(&root)?;
        let chosen = chosen_audience(of_source.as_ref().unwrap_or(&settings), &purpose)?;
        let audience = chosen.map(|(name, own)| adopt_audience(name, own, &mut settings));
        let reading = of_source.as_ref().unwrap_or(&settings);
        check_published_text(&settings)?;
        // Kept paths start from the project's source, and say nothing of another folder.
        if of_source.is_some() || settings.source.canonicalize().ok() == root.canonicalize().ok() {
            check_kept_paths(reading, &root)?;
        }
        let out = match &purpose {
            Purpose::Build(BuildOverrides { out: Some(out), .. }) => out.clone(),
            _ => settings.out.clone(),
        };
        Ok(Self {
            options: read_options(reading, &out, &purpose),
            policy: policy(reading, &purpose)?,
            lint: skillsite_lint::Settings {
                reads_bundled_pages: matches!(purpose, Purpose::Check { .. }),
                ..reading.lint.clone()
            },
            build_options: build_options(&settings, today, &purpose),
            audience,
            calendar: Calendar { today, retire_after_days: reading.retire_after_days.0 },
            root,
            out,
        })
    }

    /// The same project, with its builds signed if there is a signer.
    pub fn signed_by(mut self, signer: Option<Signer>) -> Self {
        self.build_options.signer = signer.map(Arc::new);
        self
    }
}

/// The top of the project that the working folder is inside of, unless it is that top itself.
pub(crate) fn project_above() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let project = here.ancestors().find(|folder| folder.join(settings::FILE).is_file())?;
    (project != here).then(|| project.to_owned())
}

fn no_source(root: PathBuf, settings: &Settings) -> Error {
    let skill = settings.source.join(&root);
    let mistake = if skill.is_dir() {
        Some(Mistake::NamedOneSkill(skill))
    } else {
        project_above().map(Mistake::InsideProject)
    };
    if root.exists() { Error::NotAFolder(root, mistake) } else { Error::Missing(root, mistake) }
}

fn check_published_text(settings: &Settings) -> Result<(), Error> {
    for (key, text) in [("title", &settings.title), ("description", &settings.description)] {
        if let Some(problem) = skillsite_source::unpublishable(text) {
            return Err(Error::Unpublishable { key, problem });
        }
    }
    Ok(())
}

/// A clone has no file that git ignores, and would release the skill without it.
fn check_kept_paths(settings: &Settings, root: &Path) -> Result<(), Error> {
    let exists = |path: &Path| root.join(path).symlink_metadata().is_ok();
    for kept in &settings.keep {
        let path = Path::new(kept);
        if !exists(path) {
            let meant = path.strip_prefix(&settings.source).ok().filter(|inside| exists(inside));
            let meant = meant.map(Path::to_owned);
            return Err(Error::MissingKeptPath { kept: kept.clone(), meant });
        }
    }
    Ok(())
}

fn chosen_audience(
    settings: &Settings,
    purpose: &Purpose,
) -> Result<Option<(String, AudienceSettings)>, Error> {
    let (Purpose::Build(BuildOverrides { audience: Some(name), .. })
    | Purpose::Check { audience: Some(name) }) = purpose
    else {
        return Ok(None);
    };
    match settings.audiences.get(name) {
        Some(own) => Ok(Some((name.clone(), own.clone()))),
        None => Err(Error::UnknownAudience {
            name: name.clone(),
            known: settings.audiences.keys().cloned().collect(),
        }),
    }
}

/// Makes the settings those of the audience's site.
fn adopt_audience(name: String, own: AudienceSettings, settings: &mut Settings) -> ChosenAudience {
    // The full site's address would send the audience there, so it is never inherited.
    settings.base_url = own.base_url;
    settings.marketplace_name = own.marketplace_name;

    let defaults = Settings::default();
    let mut shared_texts = Vec::new();
    for (key, text, own, default) in [
        ("title", &mut settings.title, own.title, defaults.title),
        ("description", &mut settings.description, own.description, defaults.description),
    ] {
        match own {
            Some(own) => *text = own,
            // The default discloses nothing, even where a skill is named `agent`.
            None if *text == default => {}
            None => shared_texts.push((key, text.clone())),
        }
    }
    ChosenAudience { name, audience: Audience { tags: own.tags, skills: own.skills }, shared_texts }
}

fn read_options(settings: &Settings, out: &Path, purpose: &Purpose) -> Options {
    let skip = match purpose {
        Purpose::Build(_) => out,
        _ => &settings.out,
    };
    Options {
        skip: Some(skip.to_owned()),
        nested_skills: settings.nested_skills,
        include_withheld: matches!(purpose, Purpose::ReadWithDrafts),
        keep: settings.keep.clone(),
        limits: settings.limits,
    }
}

fn policy(settings: &Settings, purpose: &Purpose) -> Result<Policy, settings::Error> {
    let strictness = match purpose {
        Purpose::Build(overrides) => overrides.strictness,
        _ => Strictness::Lenient,
    };
    let rules = skillsite_lint::all_rules();
    Policy::new(&rules, &settings.rules, &settings.allow, strictness)
        .map_err(|cause| settings::Error::Rules(cause.to_string()))
}

fn build_options(settings: &Settings, date: Date, purpose: &Purpose) -> skillsite_build::Options {
    let is_preview = matches!(purpose, Purpose::Preview);
    let base_url = match purpose {
        // Links must lead to the preview, not to the published site.
        Purpose::Preview => None,
        Purpose::Build(BuildOverrides { base_url: Some(url), .. }) => Some(url.clone()),
        _ => settings.base_url.clone(),
    };
    skillsite_build::Options {
        date,
        base_url,
        marketplace_name: settings.marketplace_name.clone(),
        title: settings.title.clone(),
        description: settings.description.clone(),
        outputs: if is_preview { settings.outputs.for_preview() } else { settings.outputs },
        is_preview,
        audience: match purpose {
            Purpose::Build(overrides) => overrides.audience.clone(),
            _ => None,
        },
        signer: None,
    }
}

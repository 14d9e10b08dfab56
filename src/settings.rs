//! `skillsite.toml`, read from the working folder. It is optional, and flags win over it.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};
use skillsite_build::{BaseUrl, MarketplaceName, Outputs};
use skillsite_model::SkillId;
use skillsite_source::{Level, Limits};

/// The name of the file.
pub const FILE: &str = skillsite_source::SETTINGS_FILE;

/// Why the settings cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is not TOML, or has a wrong key or value.
    #[error("{}: {}", .0.display(), .1.to_string().trim_end())]
    Invalid(PathBuf, Box<toml::de::Error>),
    /// `[rules]` or `[allow]` asks for something that cannot be.
    #[error("{FILE}: {0}")]
    Rules(String),
}

/// The keys of the file, as docs/settings.md describes them.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder of skills.
    pub source: PathBuf,
    /// The folder of the built site.
    pub out: PathBuf,
    pub(crate) base_url: Option<BaseUrl>,
    pub(crate) marketplace_name: Option<MarketplaceName>,
    /// The model to search with. Read only by the commands that search, so that a build does not need a model's folder.
    pub model: String,
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) retire_after_days: RetireAfter,
    pub(crate) nested_skills: bool,
    pub(crate) keep: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) outputs: Outputs,
    pub(crate) audiences: BTreeMap<String, AudienceSettings>,
    pub(crate) rules: BTreeMap<String, Level>,
    pub(crate) allow: BTreeMap<String, Vec<String>>,
    pub(crate) lint: skillsite_lint::Settings,
    /// The client reads these itself, also from a subfolder.
    #[serde(rename = "sites")]
    _sites: IgnoredAny,
}

/// One table under `[audiences]`: its skills, and what its site has in place of the full one's.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AudienceSettings {
    pub(crate) tags: Vec<String>,
    pub(crate) skills: Vec<SkillId>,
    pub(crate) title: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) base_url: Option<BaseUrl>,
    pub(crate) marketplace_name: Option<MarketplaceName>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            source: "skills".into(),
            out: "dist".into(),
            base_url: None,
            marketplace_name: None,
            model: String::new(),
            title: "Skills".into(),
            description:
                "Skills that an agent can load on demand, each at a version that it can pin.".into(),
            retire_after_days: RetireAfter(Some(30)),
            nested_skills: false,
            keep: Vec::new(),
            limits: Limits::default(),
            outputs: Outputs::default(),
            audiences: BTreeMap::new(),
            rules: BTreeMap::new(),
            allow: BTreeMap::new(),
            lint: skillsite_lint::Settings::default(),
            _sites: IgnoredAny,
        }
    }
}

impl Settings {
    /// The settings of the working folder, or the defaults.
    pub fn load() -> Result<Self, Error> {
        Self::read(Path::new(FILE))
    }

    /// Whether some teams get sites of their own.
    pub fn has_audiences(&self) -> bool {
        !self.audiences.is_empty()
    }

    fn read(file: &Path) -> Result<Self, Error> {
        let bytes = match fs_err::read(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read?,
        };
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        toml::from_str(&text).map_err(|cause| Error::Invalid(file.to_owned(), Box::new(cause)))
    }

    /// In a working folder without settings: those of the project whose source `root` is, if there
    /// is one. They say how it is read, so that a release is the same from wherever it is made.
    pub(crate) fn of_source(root: &Path) -> Result<Option<Self>, Error> {
        if Path::new(FILE).exists() {
            return Ok(None);
        }
        let root = fs_err::canonicalize(root)?;
        let Some(project) = root.ancestors().find(|folder| folder.join(FILE).is_file()) else {
            return Ok(None);
        };
        let mut settings = Self::read(&project.join(FILE))?;
        settings.out = project.join(&settings.out);
        let is_its_source =
            project.join(&settings.source).canonicalize().is_ok_and(|it| it == root);
        Ok(is_its_source.then_some(settings))
    }
}

/// A number of days, or `None` for `"never"`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct RetireAfter(pub(crate) Option<u16>);

impl TryFrom<toml::Value> for RetireAfter {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value.as_integer().and_then(|days| u16::try_from(days).ok()) {
            Some(days) => Ok(Self(Some(days))),
            None if value.as_str() == Some("never") => Ok(Self(None)),
            None => Err("expected a number of days, or \"never\""),
        }
    }
}

//! Part of a document, or a document with those of its dependencies.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

use super::{
    interface::{Registry, RegistryError},
    query::load,
    release::Release,
};
use crate::{
    Definition, Document, Problem, Range, SkillRef, VersionList,
    dependencies::{self, Resolved},
    text, to_json,
};

/// Top-level fields of a document, in their order, with their values left as they were written.
type Fields<'a> = IndexMap<&'a str, &'a RawValue>;

/// The fields that a document can have.
static FIELD_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let schema = schemars::schema_for!(Document);
    let properties = schema.get("properties").and_then(|value| value.as_object());
    properties.into_iter().flatten().map(|(name, _)| name.clone()).collect()
});

/// Which parts of a document to give.
#[derive(Debug)]
pub struct View<'a> {
    /// Top-level fields; `None` for all.
    pub fields: Option<Vec<&'a str>>,
    /// Whether to add the documents of all that it needs, as `dependencies`.
    pub with_dependencies: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    document: Fields<'a>,
    dependencies: Vec<Fields<'a>>,
}

impl View<'_> {
    /// This view of a release, as JSON. `list` holds the versions of its skill.
    pub fn render<R: Registry + ?Sized>(
        &self,
        registry: &R,
        list: &VersionList,
        release: &Release,
    ) -> Result<Vec<u8>, R::Error> {
        let wanted = self.fields.as_deref();
        let document = select::<R::Error>(release, wanted, &[])?;
        if let Some(unknown) = self.unknown_field(&document) {
            let detail = format!(
                "No document has a field `{}`. There are: {}.",
                text::shorten(unknown, 80),
                FIELD_NAMES.join(", ")
            );
            let problem = Problem::invalid_parameter(detail, "fields=intent,inputs");
            return Err(problem.about(list, registry.today()).into());
        }
        if !self.with_dependencies {
            return Ok(to_json(&document));
        }
        let needed = dependencies_of(registry, release)?;
        let mut dependencies = Vec::new();
        for dependency in &needed {
            dependencies.push(identified_fields::<R::Error>(dependency, wanted)?);
        }
        Ok(to_json(&Answer { document, dependencies }))
    }

    /// A wanted field that no document can have. One that only this document lacks is no error.
    fn unknown_field(&self, found: &Fields) -> Option<&str> {
        let is_known = |name: &str| {
            found.contains_key(name)
                || (self.with_dependencies && name == "dependencies")
                || FIELD_NAMES.iter().any(|known| known == name)
        };
        self.fields.iter().flatten().copied().find(|name| !is_known(name))
    }
}

/// The wanted fields of a document, or all for `None`, with the `id` and `version` that tell it
/// from other documents.
pub fn identified_fields<'a, E: From<Problem>>(
    release: &'a Release,
    wanted: Option<&[&str]>,
) -> Result<Fields<'a>, E> {
    select(release, wanted, &["id", "version"])
}

fn select<'a, E: From<Problem>>(
    release: &'a Release,
    wanted: Option<&[&str]>,
    always: &[&str],
) -> Result<Fields<'a>, E> {
    let mut fields = release.parse::<Fields, E>()?;
    if let Some(wanted) = wanted {
        fields.retain(|name, _| wanted.contains(name) || always.contains(name));
    }
    Ok(fields)
}

/// All that a version needs, nearest first.
fn dependencies_of<'r, R: Registry + ?Sized>(
    registry: &'r R,
    root: &Release,
) -> Result<Vec<Release<'r>>, R::Error> {
    // The walk starts at the root, so that a cycle does not list it as its own dependency.
    let start = SkillRef { id: root.id.clone(), range: Range::exactly(&root.entry.version) };
    match dependencies::closure([start], |needed| load_needed(registry, needed)) {
        Ok(mut releases) => Ok(releases.split_off(1)),
        Err(mut error) => {
            if let Some(problem) = error.problem_mut() {
                problem.detail = format!("A dependency of {} is missing. {problem}", root.id);
            }
            Err(error)
        }
    }
}

fn load_needed<'r, R: Registry + ?Sized>(
    registry: &'r R,
    needed: &SkillRef,
) -> Result<Resolved<Release<'r>>, R::Error> {
    let list = registry.versions(&needed.id)?;
    let is_locked =
        registry.locked_version(&needed.id)?.is_some_and(|it| needed.range.contains(&it));
    let release = load(registry, &list, (!is_locked).then_some(needed.range.as_str()))?;
    let needs = release.parse::<Definition, R::Error>()?.dependencies().collect();
    Ok(Resolved { version: release.entry.version.clone(), needs, value: release })
}

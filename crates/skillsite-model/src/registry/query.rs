//! From what people and agents type to skills and versions.

use std::borrow::Cow;

use super::{
    interface::{Registry, RegistryError},
    release::Release,
};
use crate::{
    DIST_FORMAT, Date, Index, Problem, ProblemCode, Range, SkillId, Version, VersionEntry,
    VersionList,
    search::{DEFAULT_LIMIT, MAX_LIMIT, SearchAnswer},
};

/// The members of a list such as `a, b`.
pub fn comma_list(list: &str) -> Vec<&str> {
    list.split(',').map(str::trim).filter(|member| !member.is_empty()).collect()
}

/// The two parts of `id` or `id@range`.
pub fn split_name(name: &str) -> (&str, Option<&str>) {
    match name.split_once('@') {
        Some((id, range)) => (id, Some(range)),
        None => (name, None),
    }
}

/// The versions of the skill with that id, in any of the spellings that people use.
pub fn find_skill<'r, R: Registry + ?Sized>(
    registry: &'r R,
    name: &str,
) -> Result<Cow<'r, VersionList>, R::Error> {
    if let Ok(id) = name.parse() {
        return registry.versions(&id);
    }
    if let Some(id) = SkillId::normalize(name) {
        let mut error = match registry.versions(&id) {
            Ok(list) => return Ok(list),
            Err(error) => error,
        };
        if error.problem_mut().is_none_or(|problem| problem.code != ProblemCode::UnknownSkill) {
            return Err(error);
        }
    }
    // The problem quotes the name as it was typed.
    let known = registry.list(&[])?;
    Err(Problem::unknown_skill(name, known.iter().map(|entry| &entry.id)).into())
}

/// The range of a request, which may stand with the id or in a parameter, if the two agree.
pub fn one_range<'a, E: From<Problem>>(
    list: &VersionList,
    with_id: Option<&'a str>,
    parameter: Option<&'a str>,
    today: Date,
) -> Result<Option<&'a str>, E> {
    if with_id.is_some() && parameter.is_some() && with_id != parameter {
        let detail = "There is one range with the id, and another in `version`.";
        return Err(Problem::invalid_parameter(detail, "version=^1.2").about(list, today).into());
    }
    Ok(with_id.or(parameter))
}

/// The version that a range gives, as it was typed; the latest without one.
pub fn resolve<'a, E: From<Problem>>(
    list: &'a VersionList,
    range: Option<&str>,
    today: Date,
) -> Result<&'a VersionEntry, E> {
    let range = match range {
        Some(text) => text.parse().map_err(|cause| Problem::invalid_range(list, &cause, today))?,
        None => Range::LATEST,
    };
    list.resolve(&range, today).map_err(|why| Problem::unresolved(list, &range, why, today).into())
}

/// The version that a range gives, with its document. Without a range it is the locked version,
/// which is the one that was reviewed, or else the latest.
pub fn load<'r, R: Registry + ?Sized>(
    registry: &'r R,
    list: &VersionList,
    range: Option<&str>,
) -> Result<Release<'r>, R::Error> {
    let locked = if range.is_none() { registry.locked_version(&list.id)? } else { None };
    let load_from = |list: &VersionList| -> Result<Release<'r>, R::Error> {
        let entry = match &locked {
            Some(version) => resolve_locked::<R::Error>(list, version, registry.today())?,
            None => resolve::<R::Error>(list, range, registry.today())?,
        };
        Release::fetch(registry, &list.id, entry)
    };
    let error = match load_from(list) {
        Ok(release) => return Ok(release),
        Err(error) => error,
    };
    match registry.fresh_versions(&list.id, &error)? {
        Some(fresh) => load_from(&fresh),
        None => Err(error),
    }
}

/// Nobody named this version, so a refusal says where it came from.
fn resolve_locked<'a, E: From<Problem>>(
    list: &'a VersionList,
    version: &Version,
    today: Date,
) -> Result<&'a VersionEntry, E> {
    resolve(list, Some(Range::exactly(version).as_str()), today).map_err(|problem: Problem| {
        let detail = format!("{} It is the version in skillsite.lock.", problem.detail);
        let hint = format!("{} `skillsite install --update` renews the lock.", problem.hint);
        Problem { detail, hint, ..problem }.into()
    })
}

/// The index, cut to the skills that have all these tags.
pub fn index<R: Registry + ?Sized>(registry: &R, tags: &[&str]) -> Result<Index, R::Error> {
    let skills = registry.list(tags)?.into_iter().map(Cow::into_owned).collect();
    Ok(Index { format: DIST_FORMAT, skills })
}

/// A search whose words and limit are yet to be checked.
pub fn search<R: Registry + ?Sized>(
    registry: &R,
    request: &str,
    limit: Option<usize>,
    tags: &[&str],
) -> Result<SearchAnswer, R::Error> {
    const EXAMPLE: &str = "q=read+a+file&limit=5";
    if request.trim().is_empty() {
        return Err(Problem::invalid_parameter("A search needs some words.", EXAMPLE).into());
    }
    let limit = limit.unwrap_or(DEFAULT_LIMIT);
    if !(1..=MAX_LIMIT).contains(&limit) {
        let detail = format!("`limit` is a whole number from 1 to {MAX_LIMIT}.");
        return Err(Problem::invalid_parameter(detail, EXAMPLE).into());
    }
    registry.search(request, limit, tags)
}

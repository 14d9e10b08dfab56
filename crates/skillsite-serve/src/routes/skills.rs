//! The routes under `/api/skills/` and `/skills/`.

use hyper::header::{self, HeaderName};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use skillsite_log::Route;
use skillsite_model::{
    Problem, ProblemCode, SkillRef, Status, Version, layout,
    registry::{self, RegistryError, View},
    text,
};

use super::Get;
use crate::{
    attempt::Attempt,
    http::{Reply, query, text_value},
    site::{Release, Resolved, Skill},
};

const SKILL_VERSION: HeaderName = HeaderName::from_static("skill-version");
const DEPRECATION: HeaderName = HeaderName::from_static("deprecation");
const SUNSET: HeaderName = HeaderName::from_static("sunset");

impl<'site> Get<'_, 'site> {
    /// `path` is the id, with or without `@range`, and whatever follows it.
    pub(super) fn skill(&mut self, path: &str) -> Attempt<Reply> {
        if let Some(target) = self.cache_key()
            && let Some(Resolved { document, version }) = self.snapshot.site.resolved.get(target)
        {
            return Ok(self.exchange.json(&document)?.with(SKILL_VERSION, version));
        }
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        let name = name.strip_suffix(".json").filter(|_| rest.is_empty()).unwrap_or(name);
        let (name, range) = registry::split_name(name);
        let skill = self.find_skill(name)?;
        let id = &skill.list.id;
        let path = match rest {
            "" => return self.document(skill, range),
            "versions" | "versions/" => layout::versions(id),
            "examples" | "examples.json" => return self.examples(skill, range),
            _ if range.is_some() => return self.redirect_to_version(skill, range, rest),
            _ if rest == "latest" || skill.release(rest).is_some() => {
                return self.document(skill, Some(rest));
            }
            _ => format!("{}/{id}/{rest}", layout::SKILLS),
        };
        let is_of_a_version = rest.split_once('/').is_some_and(|it| skill.release(it.0).is_some());
        if self.snapshot.site.has(&path) || is_of_a_version || self.is_retired(&path) {
            return self.file(&path);
        }
        self.redirect_to_version(skill, range, rest)
    }

    fn document(&mut self, skill: &'site Skill, range: Option<&str>) -> Attempt<Reply> {
        const EXAMPLE: &str = "version=^1.2&fields=intent,inputs&include=deps";
        let names = ["version", "fields", "include"];
        let [version, fields, include] =
            query::parameters(self.request.uri.query(), names, EXAMPLE).map_err(|error| {
                error.into_problem().about(&skill.list, self.snapshot.site.today)
            })?;
        let release = self.resolve(skill, range, version.as_deref())?;
        self.visit.note_version(release.entry);
        if fields.is_none() && include.is_none() {
            self.remember(release);
            return self.whole_document(release);
        }
        let fields = fields.as_deref().map(registry::comma_list);
        let fault = match include.as_deref() {
            Some(other) if other != "deps" => Some("`include` takes only `deps`."),
            _ => fields.as_ref().is_some_and(Vec::is_empty).then_some("`fields` names no field."),
        };
        if let Some(detail) = fault {
            return Err(self.invalid(skill, detail, EXAMPLE));
        }
        let view = View { fields, with_dependencies: include.is_some() };
        if view.with_dependencies {
            self.snapshot.thread.may_block()?;
        }
        let document = registry::Release::fetch(&self.snapshot, &skill.list.id, release.entry)?;
        let json = view.render(&self.snapshot, &skill.list, &document)?;
        Ok(self.describe(self.computed(json)?, release))
    }

    /// `None` if the request is logged, since a line of the log tells how it was resolved.
    fn cache_key(&self) -> Option<&str> {
        let target = self.request.uri.path_and_query().filter(|_| !self.visit.is_logged())?;
        Some(target.as_str())
    }

    fn remember(&self, Release { entry, prepared, .. }: Release) {
        if let Some(target) = self.cache_key()
            && entry.status == Status::Active
        {
            let (document, version) = (prepared.document.clone(), prepared.version.clone());
            self.snapshot.site.resolved.insert(target, Resolved { document, version });
        }
    }

    fn examples(&mut self, skill: &'site Skill, range: Option<&str>) -> Attempt<Reply> {
        let id = &skill.list.id;
        let example = format!("api/skills/{id}?version=^1.2&fields=examples");
        let [version] = query::parameters(self.request.uri.query(), ["version"], &example)?;
        if range.or(version.as_deref()).is_some_and(|range| range != "latest") {
            let detail = "This path has the examples of the latest version only.";
            return Err(self.invalid(skill, detail, &example));
        }
        self.file(&layout::examples(id))
    }

    pub(super) fn whole_document(&self, release: Release) -> Attempt<Reply> {
        Ok(self.describe(self.exchange.json(&release.prepared.document)?, release))
    }

    /// Sends a request for a file of no particular version on to the version that it means.
    fn redirect_to_version(
        &mut self,
        skill: &'site Skill,
        range: Option<&str>,
        file: &str,
    ) -> Attempt<Reply> {
        let [version] = query::parameters(self.request.uri.query(), ["version"], "version=^1.2")?;
        let release = self.resolve(skill, range, version.as_deref())?;
        // No version is noted, since the request that follows the redirect is the one that gets it.
        self.visit.route = Route::File;
        let path = layout::file(&skill.list.id, &release.entry.version, file);
        if !self.snapshot.site.has(&path) {
            return Err(self.not_found(release, file).into());
        }
        Ok(self.describe(self.exchange.redirect(self.link(&layout::url_path(&path))), release))
    }

    /// 404 for a path under a skill, which may be meant as a version or as a file.
    fn not_found(&self, release: Release, path: &str) -> Problem {
        let first = path.split('/').next().unwrap_or(path).trim_end_matches(".json");
        if Version::parse_loose(first).is_err() {
            return release.unknown_file();
        }
        let id = &release.list.id;
        let detail = format!("{id} has no version `{}`.", text::shorten(first, 80));
        let hint =
            format!("Name an available version in full, or use api/skills/{id}?version=RANGE.");
        Problem::new(ProblemCode::UnknownPath, detail, hint)
            .about(release.list, self.snapshot.site.today)
    }

    /// Adds the headers that say which version this is, and whether it is on its way out.
    pub(super) fn describe(&self, reply: Reply, release: Release) -> Reply {
        let Release { entry, prepared, .. } = release;
        let reply = reply.with(SKILL_VERSION, prepared.version.clone());
        if entry.status == Status::Active {
            return reply;
        }
        let successor = entry.successor.as_ref().map(|SkillRef { id, range }| {
            let range = utf8_percent_encode(range.as_str(), RANGE_ESCAPES);
            let url = self.link(&format!("api/skills/{id}?version={range}"));
            text_value(format!("<{url}>; rel=\"successor-version\""))
        });
        let notice = [
            (DEPRECATION, prepared.deprecation.clone()),
            (SUNSET, prepared.sunset.clone()),
            (header::LINK, successor),
        ];
        let notice = notice.into_iter().filter_map(|(name, value)| Some((name, value?)));
        notice.fold(reply, |reply, (name, value)| reply.with(name, value))
    }
}

const RANGE_ESCAPES: &percent_encoding::AsciiSet =
    &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'~');

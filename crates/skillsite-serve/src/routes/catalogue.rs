//! The pages for people.

use hyper::{
    StatusCode,
    header::{self, HeaderName},
};
use maud::{DOCTYPE, html};
use skillsite_log::Route;
use skillsite_model::{
    Problem, Range, Version,
    layout::{self, DistPath, FOLDER_PAGE},
};

use super::Get;
use crate::{
    attempt::{Attempt, AttemptError},
    http::{Audience, BRIEFLY, HTML, Reply, negotiate, status_of},
    preview,
    site::{Release, Skill},
    store::Stored,
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'";

/// Tells the script whether its commands need a token. The pages cannot say so, since they are the
/// bytes of dist. It is sent either way, so that a 304 corrects what a cache holds.
const NEEDS_TOKEN: HeaderName = HeaderName::from_static("x-needs-token");

impl<'site> Get<'_, 'site> {
    pub(super) fn catalogue(&mut self, path: &str) -> Attempt<Reply> {
        self.visit.route = Route::File;
        let reply = match self.page(path) {
            Err(AttemptError::Problem(problem)) if negotiate::wants_html(&self.request.headers) => {
                self.error_page(status_of(&problem), self.explain(&problem).as_bytes())
            }
            reply => reply?,
        };
        let reply = reply.with_static(header::CONTENT_SECURITY_POLICY, POLICY);
        if path == layout::BROWSE_ROWS {
            // This is how the script learns that there is a server to ask.
            return Ok(reply.with_static(header::LINK, "<../api/search>; rel=\"search\""));
        }
        if path.ends_with(".js") {
            let is_private = self.exchange.audience == Audience::TokenHolders;
            return Ok(reply.with_static(NEEDS_TOKEN, if is_private { "1" } else { "0" }));
        }
        Ok(reply)
    }

    fn page(&mut self, path: &str) -> Attempt<Reply> {
        let site = self.snapshot.site;
        if site.has(&format!("{path}/{FOLDER_PAGE}")) {
            let query = self.request.uri.query().map(|query| format!("?{query}"));
            let folder = format!("{}/{}", layout::url_path(path), query.unwrap_or_default());
            return Ok(self.exchange.redirect(self.link(&folder)));
        }
        let path = if path.ends_with('/') { &format!("{path}{FOLDER_PAGE}") } else { path };
        let mut is_gone = false;
        if let Some((id, _)) = DistPath::parse(path).skill() {
            let skill = self.find_skill(id)?;
            if let Some(page) = self.renumbered_page(skill, path) {
                return Ok(self.exchange.redirect(page));
            }
            self.refuse_retired_page(skill, path)?;
            is_gone = skill.latest().is_none() && retired_head(skill).is_some();
        }
        let file = self.stored(path)?;
        match file {
            Stored::Memory(page) if is_gone => Ok(self.error_page(StatusCode::GONE, &page.bytes)),
            Stored::Memory(page) if self.is_preview() && path.ends_with(".html") => {
                let page = self.snapshot.store.keep(self.page_to_send(&page.bytes))?;
                self.exchange.file(path, Stored::Memory(page), BRIEFLY)
            }
            _ => self.exchange.file(path, file, BRIEFLY),
        }
    }

    /// An edit can change the number that a release would give. An author who has the old number's
    /// page open, to watch the diff, is led on to the new one.
    fn renumbered_page(&self, skill: &Skill, path: &str) -> Option<String> {
        let marks = &self.snapshot.site.preview.as_ref()?.marks;
        let asked = version_of_page(path)?;
        if skill.releases().any(|release| release.entry.version == asked) {
            return None;
        }
        let mark = marks.iter().find(|mark| mark.id == skill.list.id)?;
        (mark.version != asked).then(|| format!("{}.html", mark.version))
    }

    fn refuse_retired_page(&mut self, skill: &Skill, path: &str) -> Attempt<()> {
        if let Some(asked) = version_of_page(path)
            && let Some(release) = skill.releases().find(|it| it.entry.version == asked)
        {
            self.refuse_retired(release)?;
        }
        // Any other page went when the version that it showed retired by the clock.
        if path.ends_with(".html")
            && !self.snapshot.site.has(path)
            && let Some(release) = retired_head(skill)
        {
            self.refuse_retired(release)?;
        }
        Ok(())
    }

    fn error_page(&self, status: StatusCode, page: &[u8]) -> Reply {
        Reply::uncached(status, HTML, self.page_to_send(page))
    }

    fn is_preview(&self) -> bool {
        self.exchange.audience == Audience::Author
    }

    /// In a preview, a page gets its marks and the script that reloads it.
    fn page_to_send(&self, page: &[u8]) -> Vec<u8> {
        if self.is_preview() {
            let path = super::path_of(self.request);
            return preview::dress(page, &path, &self.link(""), self.snapshot.site);
        }
        page.to_vec()
    }

    fn explain(&self, problem: &Problem) -> String {
        let list = self.link(&format!("{}/", layout::BROWSE));
        let successor = problem.successor.as_ref().map(|successor| &successor.id);
        let others =
            problem.nearest.iter().chain(successor.filter(|id| problem.id.as_ref() != Some(id)));
        let has_versions = problem.available.as_ref().is_some_and(|it| !it.is_empty());
        let served = problem.id.as_ref().filter(|_| has_versions);
        let reason = problem.reason.as_deref().unwrap_or_default();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta name="viewport" content="width=device-width,initial-scale=1";
                    title { (problem.title) }
                    link rel="icon" href={ (list) "icon.svg" };
                    link rel="stylesheet" href={ (list) "site.css" };
                }
                body { main {
                    header.hero { h1 { (problem.title) } p.intent { (problem.detail) " " (reason) } }
                    .columns { ul.content {
                        @for id in others { li { a href={ (list) (id) "/" } { (id) } } }
                        @if let Some(id) = served {
                            li { a href={ (list) (id) "/" } { "Other versions of " (id) } }
                        }
                        li { a href=(list) { "All skills" } }
                    } }
                } }
            }
        };
        page.into_string()
    }
}

/// The version whose own page the path would be.
fn version_of_page(path: &str) -> Option<Version> {
    path.rsplit('/').next()?.strip_suffix(".html")?.parse().ok()
}

/// The highest version that is no prerelease, if it is retired.
fn retired_head(skill: &Skill) -> Option<Release<'_>> {
    let mut stable =
        skill.releases().filter(|release| Range::LATEST.contains(&release.entry.version));
    stable.next().filter(Release::is_retired)
}

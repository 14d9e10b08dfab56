//! The pages for people.

use hyper::{
    StatusCode,
    header::{self, HeaderName},
};
use maud::{DOCTYPE, html};
use skillsite_log::Route;
use skillsite_model::{
    Problem, Range,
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
        let skill = DistPath::parse(path).skill().map(|(id, _)| self.find_skill(id)).transpose()?;
        if let Some(release) = skill.and_then(|skill| retired_release_at(skill, path)) {
            self.refuse_retired(release)?;
        }
        let retired = skill.and_then(retired_head);
        if !site.has(path) {
            // The page went when the version that it showed retired by the clock.
            if let Some(release) = retired
                && path.ends_with(".html")
            {
                self.refuse_retired(release)?;
            }
        }
        let file = self.stored(path)?;
        match file {
            Stored::Memory(page)
                if retired.is_some() && skill.and_then(Skill::latest).is_none() =>
            {
                Ok(self.error_page(StatusCode::GONE, &page.bytes))
            }
            Stored::Memory(page) if self.is_preview() && path.ends_with(".html") => {
                let page = self.snapshot.store.keep(self.page_to_send(&page.bytes))?;
                self.exchange.file(path, Stored::Memory(page), BRIEFLY)
            }
            _ => self.exchange.file(path, file, BRIEFLY),
        }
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
        let newest = problem.id.iter().zip(problem.available.iter().flatten());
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
                        @for (id, version) in newest {
                            @let file = self.link(&layout::file(id, version, layout::SKILL_FILE));
                            li { a href=(file) { (id) " " (version) } }
                        }
                        li { a href=(list) { "All skills" } }
                    } }
                } }
            }
        };
        page.into_string()
    }
}

/// The retired version whose own page the path was.
fn retired_release_at<'a>(skill: &'a Skill, path: &str) -> Option<Release<'a>> {
    let name = path.rsplit('/').next()?.strip_suffix(".html")?;
    let mut retired = skill.releases().filter(Release::is_retired);
    retired.find(|release| release.entry.version.to_string() == name)
}

/// The highest version that is no prerelease, if it is retired.
fn retired_head(skill: &Skill) -> Option<Release<'_>> {
    let mut stable =
        skill.releases().filter(|release| Range::LATEST.contains(&release.entry.version));
    stable.next().filter(Release::is_retired)
}

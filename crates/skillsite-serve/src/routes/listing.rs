//! The routes that lead to a skill: the front door, the index and search.

use hyper::header;
use serde_json::json;
use skillsite_model::{
    DIST_FORMAT,
    layout::{self, DistPath, SkillPart},
    registry::{self, comma_list},
    search::ServedAnswer,
    to_json,
};

use super::Get;
use crate::{
    attempt::Attempt,
    http::{Reply, negotiate, query::parameters},
};

const USAGE: &str = "Read the index, or search if it is long. Load only the skill that fits, and \
    its files only when it names them. Pin a version with an npm range. If nothing fits, ask the user.";

impl Get<'_, '_> {
    pub(super) fn root(&mut self) -> Attempt<Reply> {
        let catalogue = format!("{}/", layout::BROWSE);
        let has_catalogue = self.snapshot.site.has(&format!("{catalogue}index.html"));
        let reply = if has_catalogue && negotiate::wants_html(&self.request.headers) {
            self.exchange.redirect(self.link(&catalogue))
        } else {
            self.computed(self.overview(has_catalogue.then_some(&catalogue)))?
        };
        Ok(reply.with_static(header::VARY, "accept, accept-encoding"))
    }

    fn overview(&self, catalogue: Option<&str>) -> Vec<u8> {
        let site = self.snapshot.site;
        let file = SkillPart::File { version: "{version}", path: "{+path}" };
        let file = DistPath::Skill("{id}", file).to_string();
        let routes = [
            ("index", "api/skills{?tag}"),
            ("search", "api/search{?q,limit,tag}"),
            ("skill", "api/skills/{id}{?version,fields,include}"),
            ("versions", "api/skills/{id}/versions"),
            ("file", file.as_str()),
            ("mcp", "mcp"),
        ];
        let files = [
            ("llms", layout::LLMS),
            ("openapi", layout::OPENAPI),
            ("discovery", layout::DISCOVERY_INDEX),
            ("marketplace", layout::MARKETPLACE),
        ];
        let links = (routes.into_iter())
            .chain(files.into_iter().filter(|(_, path)| site.has(path)))
            .chain(catalogue.map(|path| ("browse", path)))
            .map(|(name, path)| (name, self.link(path)));
        to_json(&json!({
            "name": "skillsite",
            "format": DIST_FORMAT,
            "skills": site.latest().count(),
            "usage": USAGE,
            "links": serde_json::Value::from_iter(links),
        }))
    }

    pub(super) fn index(&mut self) -> Attempt<Reply> {
        let [tags] = parameters(self.request.uri.query(), ["tag"], "tag=files")?;
        let Some(tags) = tags else { return self.exchange.json(&self.snapshot.site.index) };
        let index = registry::index(&self.snapshot, &comma_list(&tags))?;
        self.computed(to_json(&index))
    }

    pub(super) fn search(&mut self) -> Attempt<Reply> {
        let names = ["q", "limit", "tag"];
        let [words, limit, tags] = parameters(self.request.uri.query(), names, "q=read+a+file")?;
        // What is no number is refused as one that is out of range.
        let limit = limit.map(|limit| limit.parse().unwrap_or(0));
        let words = words.unwrap_or_default();
        let tags = tags.unwrap_or_default();
        let answer = registry::search(&self.snapshot, &words, limit, &comma_list(&tags))?;
        self.visit.note_search(&words, answer.skills.len());
        let signed_site = self.snapshot.site.is_signed;
        self.computed(to_json(&ServedAnswer { answer, signed_site }))
    }
}

//! Read-only tools, for hosts without the Skills extension. They give what the API gives.
//!
//! A model reads the doc comments of the arguments, which become their schemas.

use rmcp::model::{ContentBlock, JsonObject, ResourceContents, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use skillsite_model::{
    layout,
    registry::{self, RegistryError, View, comma_list},
};

use crate::{arguments, backend::Given, lookup::Lookup, page::page_of_skills, resources};

type Call<E> = fn(&mut Lookup<E>, &JsonObject) -> Result<ContentBlock, E>;

/// One tool. The implementing type is its arguments.
trait Action: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;

    fn run<E: RegistryError>(self, lookup: &mut Lookup<E>) -> Result<ContentBlock, E>;
}

pub(crate) fn all() -> Vec<Tool> {
    vec![
        describe::<SearchSkills>(),
        describe::<ListSkills>(),
        describe::<GetSkill>(),
        describe::<GetSkillFile>(),
    ]
}

pub(crate) fn find<E: RegistryError>(name: &str) -> Option<Call<E>> {
    match name {
        SearchSkills::NAME => Some(call::<SearchSkills, E>),
        ListSkills::NAME => Some(call::<ListSkills, E>),
        GetSkill::NAME => Some(call::<GetSkill, E>),
        GetSkillFile::NAME => Some(call::<GetSkillFile, E>),
        _ => None,
    }
}

fn describe<A: Action>() -> Tool {
    let hints = ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
    Tool::new(A::NAME, A::DESCRIPTION, arguments::schema::<A>()).with_annotations(hints)
}

fn call<A: Action, E: RegistryError>(
    lookup: &mut Lookup<E>,
    given: &JsonObject,
) -> Result<ContentBlock, E> {
    let action: A = arguments::read(given).map_err(|problem| *problem)?;
    action.run(lookup)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchSkills {
    /// What needs doing, in a few words.
    query: String,
    /// How many skills to give, from 1 to 100; 5 by default.
    limit: Option<usize>,
    /// Only skills with this tag, or with all of `a,b`.
    tag: Option<String>,
}

impl Action for SearchSkills {
    const NAME: &str = "search_skills";
    const DESCRIPTION: &str = "Find the skills that fit a task, best first. If none does, try other words or list_skills, then ask the user.";

    fn run<E: RegistryError>(self, lookup: &mut Lookup<E>) -> Result<ContentBlock, E> {
        let tags = self.tag.unwrap_or_default();
        let answer =
            registry::search(lookup.registry, &self.query, self.limit, &comma_list(&tags))?;
        lookup.usage.search = Some((self.query, answer.skills.len()));
        Ok(ContentBlock::text(json!(answer).to_string()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListSkills {
    /// Only skills with this tag, or with all of `a,b`.
    tag: Option<String>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

impl Action for ListSkills {
    const NAME: &str = "list_skills";
    const DESCRIPTION: &str = "List the skills by id, each with what it does. Searching costs less. Use one that is \
        manual_only only when the user asks for it by name.";

    fn run<E: RegistryError>(self, lookup: &mut Lookup<E>) -> Result<ContentBlock, E> {
        let tag = self.tag.unwrap_or_default();
        let listed = lookup.registry.list(&comma_list(&tag))?;
        let page = page_of_skills::<E>(&listed, self.cursor.as_deref())?;
        let mut answer = json!({ "skills": page.items });
        if let Some(cursor) = page.next {
            answer["next_cursor"] = cursor.into();
        }
        Ok(ContentBlock::text(answer.to_string()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetSkill {
    /// The skill's id.
    id: String,
    /// An npm range, such as `^1.2`; by default the locked or latest version.
    version: Option<String>,
    /// Only these fields of the document, such as `inputs`.
    fields: Option<Vec<String>>,
    /// Whether to add the documents of all that it depends on.
    #[serde(default)]
    include_deps: bool,
}

impl Action for GetSkill {
    const NAME: &str = "get_skill";
    const DESCRIPTION: &str =
        "Load one skill: its instructions, inputs, outputs and list of files.";

    fn run<E: RegistryError>(self, lookup: &mut Lookup<E>) -> Result<ContentBlock, E> {
        let (list, release) = lookup.release(&self.id, self.version.as_deref())?;
        let fields = self.fields.as_ref().map(|fields| fields.iter().map(String::as_str).collect());
        let view = View { fields, with_dependencies: self.include_deps };
        let json = view.render(lookup.registry, &list, &release)?;
        lookup.usage.given = Some(Given::Document(release.entry));
        Ok(ContentBlock::text(String::from_utf8_lossy(&json)))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetSkillFile {
    /// The skill's id.
    id: String,
    /// A path from the `files` of its document.
    path: String,
    /// An npm range, such as `^1.2`; by default the locked or latest version.
    version: Option<String>,
}

impl Action for GetSkillFile {
    const NAME: &str = "get_skill_file";
    const DESCRIPTION: &str = "Read a file that comes with a skill, when its instructions name it.";

    fn run<E: RegistryError>(self, lookup: &mut Lookup<E>) -> Result<ContentBlock, E> {
        let (_, release) = lookup.release(&self.id, self.version.as_deref())?;
        // Instructions often link to a file so.
        let path = self.path.trim_start_matches("./");
        let root = resources::pinned_root(lookup, &release);
        let uri = format!("{root}/{}", layout::url_path(path));
        Ok(match resources::contents(lookup, &release, path, &uri)? {
            ResourceContents::TextResourceContents { text, .. } => ContentBlock::text(text),
            binary => ContentBlock::resource(binary),
        })
    }
}

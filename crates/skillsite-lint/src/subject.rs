//! A skill as the lints see it: what it means, together with where each part was typed.

use std::{cell::OnceCell, ops::Range};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use skillsite_frontmatter::{Kind, Node};
use skillsite_model::link::resolve;
use skillsite_schema::{Validator, View, Violation};
use skillsite_source::{BundledFile, Dialect, SourceFile, WorkingSkill, header, table};

use super::Settings;

pub(super) const INPUTS: &[&str] = table::INPUTS.keys;
pub(super) const OUTPUTS: &[&str] = table::OUTPUTS.keys;

/// The fields whose every value tells an agent what to do.
const INSTRUCTIONS: [&str; 3] = ["steps", "failure_modes", "error_codes"];

/// A larger Markdown file is data rather than a page.
const MAX_PAGE_BYTES: u64 = 1 << 20;

/// The newest working skill of each id.
pub(super) type NewestById<'a> = foldhash::HashMap<&'a str, &'a WorkingSkill>;

pub(super) struct Subject<'a> {
    /// The skill as its author wrote it.
    pub(super) skill: &'a WorkingSkill,
    /// The same, with other skills named by their published ids.
    published: &'a WorkingSkill,
    all: &'a NewestById<'a>,
    pub(super) settings: &'a Settings,
    /// Whether it uses the structured fields.
    pub(super) is_tool: bool,
    /// The compiled inputs and outputs, which several lints share.
    pub(super) schemas: [OnceCell<Option<Result<Validator, Violation>>>; 2],
    /// The inputs and outputs, with their references resolved.
    pub(super) views: [Option<View<'a>>; 2],
    body_prose: OnceCell<Vec<Passage<'a>>>,
    bundled_pages: OnceCell<Vec<(&'a str, SourceFile)>>,
}

/// Some of the file's text, exactly as it was typed.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub(super) start: usize,
    pub(super) text: &'a str,
}

impl Passage<'_> {
    /// Where a part of the passage stands in the file.
    pub(super) fn place(&self, part: Range<usize>) -> Range<usize> {
        self.start + part.start..self.start + part.end
    }
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        published: &'a WorkingSkill,
        all: &'a NewestById<'a>,
        settings: &'a Settings,
    ) -> Self {
        let skill = published.as_written();
        let fields = &skill.definition;
        // Other tools give `when_to_use`, `tags`, `examples` and the like meanings of their own, so
        // those alone are no sign.
        let is_tool = skill.dialect == Dialect::Structured
            || fields.inputs.is_some()
            || fields.outputs.is_some()
            || fields.is_callable()
            || fields.permission_level.is_some()
            || fields.side_effects.is_some()
            || fields.context_budget.is_some()
            || !fields.steps.is_empty()
            || !fields.failure_modes.is_empty()
            || !fields.error_codes.is_empty()
            || !fields.trigger_keywords.is_empty();
        Self {
            skill,
            published,
            all,
            settings,
            is_tool,
            views: [&fields.inputs, &fields.outputs].map(|schema| schema.as_ref().map(View::new)),
            schemas: Default::default(),
            body_prose: OnceCell::new(),
            bundled_pages: OnceCell::new(),
        }
    }

    /// The newest working skill with that id.
    pub(super) fn skill_with_id(&self, id: &str) -> Option<&'a WorkingSkill> {
        self.all.get(id).copied()
    }

    /// Whether a path that leaves the skill leads to a file of a skill that is installed beside it.
    /// `folder` is that of the bundled page which has the path; `None` for the main file.
    pub(super) fn reaches_in_dependency(&self, folder: Option<&str>, path: &str) -> bool {
        let own_id = &self.skill.id;
        let Some(path) =
            resolve(&format!("{own_id}/{}", folder.unwrap_or_default()), path).inside()
        else {
            return false;
        };
        let (neighbour, inside) = path.split_once('/').unwrap_or((&path, ""));
        let needs = self.published.definition.dependencies().map(|need| need.id);
        let mut installed = needs.chain([own_id.clone()]);
        installed.any(|id| {
            let is_rewritten = folder.is_none()
                && id.as_str().ends_with(&format!("-{neighbour}"))
                && self.published.file.text.contains(&format!("../{id}"));
            // A dependency that is not among the working skills is reported by its own rule.
            (id.as_str() == neighbour || is_rewritten)
                && self.skill_with_id(id.as_str()).is_none_or(|skill| skill.has_path(inside))
        })
    }

    /// The value under the first of these keys, unless it could not be read as one of our fields.
    pub(super) fn value(&self, keys: &[&str]) -> Option<&'a Node> {
        let entry = keys.iter().find_map(|key| self.skill.entry(key))?;
        (!self.skill.extra.contains_key(&entry.key)).then_some(&entry.value)
    }

    /// Where the first of these keys stands, or else the opening `---`.
    pub(super) fn key_span(&self, keys: &[&str]) -> Range<usize> {
        let entry = keys.iter().find_map(|key| self.skill.entry(key));
        entry.map_or(self.skill.header.opening(), |entry| entry.key_span.clone())
    }

    /// The items of a list field, in step with the definition's.
    pub(super) fn items(&self, key: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
        let items =
            self.value(&[key]).map(|node| node.items().unwrap_or(std::slice::from_ref(node)));
        items.into_iter().flatten().filter(|item| !item.is_null())
    }

    /// Where a text stands within a key's value, or else that whole value.
    pub(super) fn find(&self, key: &str, text: &str) -> Range<usize> {
        let span = self.skill.span_of(key);
        let within = self.skill.file.text.get(span.clone()).and_then(|typed| typed.find(text));
        within.map_or(span.clone(), |at| span.start + at..span.start + at + text.len())
    }

    pub(super) fn intent_span(&self) -> Range<usize> {
        self.skill.span_of(self.skill.dialect.intent_key())
    }

    /// A value as it was typed, without the quotes around it.
    pub(super) fn passage(&self, node: &Node) -> Passage<'a> {
        let typed = self.skill.file.text.get(node.span.clone()).unwrap_or_default();
        let unquoted = |quote| typed.strip_prefix(quote)?.strip_suffix(quote);
        match ['"', '\''].into_iter().find_map(unquoted) {
            Some(text) => Passage { start: node.span.start + 1, text },
            None => Passage { start: node.span.start, text: typed },
        }
    }

    /// Every text in these fields.
    pub(super) fn passages(&self, keys: &[&str]) -> Vec<Passage<'a>> {
        let mut passages = Vec::new();
        for node in keys.iter().filter_map(|key| self.value(&[key])) {
            each_scalar(node, "", &mut |_, scalar| passages.push(self.passage(scalar)));
        }
        passages
    }

    /// The description of each input and output.
    pub(super) fn field_descriptions(&self) -> Vec<Passage<'a>> {
        let mut passages = Vec::new();
        for node in [INPUTS, OUTPUTS].into_iter().filter_map(|keys| self.value(keys)) {
            each_scalar(node, "", &mut |key, scalar| {
                passages.extend(header::is_key(key, "description").then(|| self.passage(scalar)));
            });
        }
        passages
    }

    /// The Markdown files beside the main one, by their paths in the skill, if they are to be read.
    pub(super) fn bundled_pages(&self) -> &[(&'a str, SourceFile)] {
        let main = &self.skill.file.path;
        let folder = &main[..main.rfind('/').map_or(0, |at| at + 1)];
        let page = |file: &'a BundledFile| {
            let path = file.entry.path.as_str();
            let lower = path.to_ascii_lowercase();
            // The links of a template belong to the project that it is copied into.
            let is_template =
                ["template", "assets/", "example"].iter().any(|it| lower.contains(it));
            let is_page =
                lower.ends_with(".md") && !is_template && file.entry.size <= MAX_PAGE_BYTES;
            // The reader has just read the file, and reports one that cannot be.
            let bytes = is_page.then(|| file.read().ok())??;
            Some((path, SourceFile::decode(&format!("{folder}{path}"), &bytes).0))
        };
        let files = self.skill.files.iter().filter(|_| self.settings.reads_bundled_pages);
        self.bundled_pages.get_or_init(|| files.filter_map(page).collect())
    }

    /// The steps, the advice on failures, and the body's paragraphs, list items and table rows.
    pub(super) fn instructions(&self) -> impl Iterator<Item = Passage<'a>> {
        let body = self.body_prose.get_or_init(|| body_prose(self.skill));
        self.passages(&INSTRUCTIONS).into_iter().chain(body.iter().copied())
    }
}

/// The value under one of our keys in a map.
pub(super) fn child<'a>(node: &'a Node, key: &str) -> Option<&'a Node> {
    Some(&header::find(node.entries()?, key)?.value)
}

/// Visits each single value, with the key that it stands under.
fn each_scalar(node: &Node, key: &str, visit: &mut impl FnMut(&str, &Node)) {
    match &node.kind {
        Kind::Scalar { .. } => visit(key, node),
        Kind::List(items) => items.iter().for_each(|item| each_scalar(item, key, visit)),
        Kind::Map(entries) => entries.iter().for_each(|e| each_scalar(&e.value, &e.key, visit)),
    }
}

pub(super) fn markdown(body: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(body, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES).into_offset_iter()
}

/// Each run of the body's own words. Code blocks, quotations and headings instruct nobody.
fn body_prose(skill: &WorkingSkill) -> Vec<Passage<'_>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let (mut is_open, mut skipped) = (false, 0);
    for (event, span) in markdown(skill.body()) {
        match event {
            Event::Start(
                Tag::CodeBlock(_) | Tag::BlockQuote(_) | Tag::Heading { .. } | Tag::TableHead,
            ) => skipped += 1,
            Event::End(
                TagEnd::CodeBlock | TagEnd::BlockQuote(_) | TagEnd::Heading(_) | TagEnd::TableHead,
            ) => skipped -= 1,
            Event::Start(Tag::Paragraph | Tag::Item | Tag::TableRow) => is_open = false,
            Event::Text(_) | Event::Code(_) if skipped == 0 => match runs.last_mut() {
                Some(run) if is_open => run.end = span.end,
                _ => {
                    runs.push(span);
                    is_open = true;
                }
            },
            _ => {}
        }
        is_open &= skipped == 0;
    }
    let passage = |run: Range<usize>| Passage {
        start: skill.body_start() + run.start,
        text: &skill.body()[run],
    };
    runs.into_iter().map(passage).collect()
}

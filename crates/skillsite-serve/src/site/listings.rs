//! The files that list every skill, revised for skills whose latest version has retired.
//!
//! Each such skill leaves the listings, or is listed with the older version that is now its
//! latest. Everything else in a listing stays as the build wrote it.

use bytes::Bytes;
use foldhash::HashMap;
use serde_json::{Value, json};
use skillsite_model::{Document, IndexEntry, Sha256, SkillId, layout, text, to_json};

use super::{LEGACY_INDEX, Site};

/// The skills whose latest version has retired, each with what takes its place.
pub(super) type Changes = HashMap<SkillId, Option<Fallback>>;

pub(super) struct Fallback {
    pub(super) document: Document,
    /// The path and hash of its zip.
    pub(super) archive: Option<(String, Sha256)>,
}

/// Rewrites the entry of a listing for the fallback. `None` takes the entry out.
type Relist = fn(&Site, &Fallback, &mut Value) -> Option<()>;

/// Each JSON listing: its path, its array, the key of an entry's id, and how to rewrite an entry.
const JSON_LISTINGS: [(&str, &str, &str, Relist); 4] = [
    (layout::INDEX, "skills", "id", relist_in_index),
    (layout::DISCOVERY_INDEX, "skills", "name", relist_in_discovery),
    (LEGACY_INDEX, "skills", "name", relist_in_legacy_discovery),
    (layout::MARKETPLACE, "plugins", "name", relist_in_marketplace),
];

impl Site {
    /// The new bytes of each listing, and of the other files that are made from a latest version.
    pub(super) fn revised_listings(&self, changes: &Changes) -> Vec<(String, Bytes)> {
        if changes.is_empty() {
            return Vec::new();
        }
        let json = JSON_LISTINGS.into_iter().filter_map(|(path, array, key, relist)| {
            let mut listing: Value = serde_json::from_slice(&self.read(path).ok()?).ok()?;
            listing.get_mut(array)?.as_array_mut()?.retain_mut(|entry| {
                let change = entry[key].as_str().and_then(|id| changes.get(id));
                change.is_none_or(|it| it.as_ref().and_then(|it| relist(self, it, entry)).is_some())
            });
            Some((path, to_json(&listing)))
        });
        let text = [
            (layout::LLMS, revise_llms(&self.text(layout::LLMS), changes)),
            (layout::LLMS_FULL, self.revise_llms_full(changes)),
        ];
        let text = text.into_iter().filter(|(path, _)| self.has(path));
        let listings = json.chain(text.map(|(path, text)| (path, text.into_bytes())));
        let made = changes.values().flatten().flat_map(|it| self.made_from(&it.document));
        listings.map(|(path, bytes)| (path.to_owned(), bytes.into())).chain(made).collect()
    }

    /// A file that cannot be read counts as empty: saying less is safe, and saying the old is not.
    fn text(&self, path: &str) -> String {
        String::from_utf8_lossy(&self.read(path).unwrap_or_default()).into_owned()
    }

    fn made_from(&self, latest: &Document) -> impl Iterator<Item = (String, Bytes)> {
        let Document { id, version, definition, files, .. } = latest;
        let copies = files.iter().filter(|_| self.has(LEGACY_INDEX)).filter_map(move |file| {
            let bytes = self.read(&layout::file(id, version, file.path.as_str())).ok()?;
            Some((format!("{}/{id}/{}", layout::LEGACY_DISCOVERY, file.path), bytes))
        });
        let examples = (!definition.examples.is_empty())
            .then(|| (layout::examples(id), to_json(&definition.examples).into()));
        copies.chain(examples)
    }

    fn revise_llms_full(&self, changes: &Changes) -> String {
        let mut revised = String::new();
        let mut is_retired = false;
        for line in self.text(layout::LLMS_FULL).split_inclusive('\n') {
            let opened = line.strip_prefix("<skill id=\"").and_then(|rest| rest.split('"').next());
            if let Some(id) = opened.filter(|id| self.skills.contains_key(*id)) {
                is_retired = changes.contains_key(id);
                if let Some(Some(Fallback { document, .. })) = changes.get(id) {
                    let Document { version, intent, detail, .. } = document;
                    revised += &format!(
                        "<skill id=\"{id}\" version=\"{version}\">\n{intent}\n\n{detail}\n</skill>\n\n"
                    );
                }
            }
            if !is_retired {
                revised += line;
            }
        }
        revised
    }
}

fn revise_llms(listing: &str, changes: &Changes) -> String {
    let revise = |line: &str| {
        let link = line.strip_prefix("- [").and_then(|rest| rest.split_once("]("));
        let Some((change, rest)) = link.and_then(|(id, rest)| Some((changes.get(id)?, rest)))
        else {
            return Some(line.to_owned());
        };
        let Document { id, version, intent, .. } = &change.as_ref()?.document;
        let url =
            beside(rest.split_once(')')?.0, id, &layout::file(id, version, layout::SKILL_FILE))?;
        Some(format!("- [{id}]({url}): {}\n", text::one_line(intent)))
    };
    listing.split_inclusive('\n').filter_map(revise).collect()
}

/// The URL of `path`, given the URL of another file of the same skill.
fn beside(url: &str, id: &SkillId, path: &str) -> Option<String> {
    Some(format!("{}{path}", url.rsplit_once(&format!("skills/{id}/"))?.0))
}

fn relist_in_index(_: &Site, fallback: &Fallback, entry: &mut Value) -> Option<()> {
    *entry = json!(IndexEntry::from(&fallback.document));
    Some(())
}

fn relist_in_discovery(site: &Site, fallback: &Fallback, entry: &mut Value) -> Option<()> {
    let Document { id, version, .. } = &fallback.document;
    let pinned = site.read(&layout::file(id, version, layout::DISCOVERY_INDEX)).ok()?;
    let mut pinned: Value = serde_json::from_slice(&pinned).ok()?;
    let pinned = pinned.pointer_mut("/skills/0")?;
    let path = match pinned["type"].as_str()? {
        "archive" => fallback.archive.clone()?.0,
        _ => layout::file(id, version, layout::SKILL_FILE),
    };
    pinned["url"] = beside(entry["url"].as_str()?, id, &path)?.into();
    *entry = pinned.take();
    Some(())
}

fn relist_in_legacy_discovery(_: &Site, fallback: &Fallback, entry: &mut Value) -> Option<()> {
    entry["files"] = fallback.document.files.iter().map(|file| file.path.as_str()).collect();
    describe(&fallback.document, entry);
    Some(())
}

fn relist_in_marketplace(_: &Site, fallback: &Fallback, entry: &mut Value) -> Option<()> {
    let (path, hash) = fallback.archive.as_ref()?;
    let url = beside(entry["source"]["url"].as_str()?, &fallback.document.id, path)?;
    entry["source"]["url"] = url.into();
    entry["source"]["sha256"] = json!(hash);
    describe(&fallback.document, entry);
    Some(())
}

/// Clients refresh when `version` changes, and drop an entry whose description is too long.
fn describe(document: &Document, entry: &mut Value) {
    entry["description"] = text::shorten(&document.intent, 1024).into();
    entry["version"] = format!("{}+{}", document.version, &document.digest.0.etag()[..12]).into();
}

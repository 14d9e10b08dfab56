//! Sets and removes keys in a frontmatter, and leaves its other lines as they were typed.

use std::ops::Range;

use skillsite_frontmatter::{Entry, Kind};
use skillsite_model::SkillId;
use skillsite_source::{
    Edit, Limits, Skill, SourceFile,
    header::{Header, find},
    read_released,
};

/// The text of a SKILL.md. Edits do nothing while its frontmatter cannot be parsed.
pub(super) struct MainText(SourceFile);

impl MainText {
    pub(super) fn new(text: String) -> Self {
        let mut main = Self(SourceFile::new(String::new(), text));
        if let Some(header) = main.header()
            && main.0.text[header.split.header.clone()].trim_start().starts_with('{')
        {
            let lines = main.as_lines(&header.entries, "");
            main.replace(header.split.header, lines);
        }
        main
    }

    pub(super) fn into_text(self) -> String {
        self.0.text.to_string()
    }

    pub(super) fn header(&self) -> Option<Header> {
        Header::read(&self.0, &Limits::NONE).ok()
    }

    /// Sets a top-level key to some YAML, or removes it.
    pub(super) fn set(&mut self, key: &str, value: Option<&str>) {
        if let Some(header) = self.header() {
            self.set_among(&header.entries, header.split.header.end, key, value);
        }
    }

    /// The same for a key under `metadata`.
    pub(super) fn set_metadata(&mut self, key: &str, value: Option<&str>) {
        let Some(header) = self.header() else { return };
        let Some(metadata) = header.entry("metadata").filter(|it| !is_empty(it)) else {
            if let Some(value) = value {
                let indent = header.entries.first().map_or("", |first| self.indent(first));
                self.set("metadata", Some(&format!("\n{indent}  {key}: {value}")));
            }
            return;
        };
        let Some(entries) = metadata.value.entries() else {
            // The author's `metadata` is no map, so the key stands beside it.
            return self.set(key, value);
        };
        if value.is_none() && find(entries, key).is_none() {
            return;
        }
        let lines = self.lines_of(metadata);
        let is_block = entries.iter().all(|it| lines.contains(&it.key_span.start))
            && !self.0.text[metadata.key_span.end..entries[0].key_span.start].contains('{');
        if !is_block {
            let block = self.as_lines(entries, &format!("{}  ", self.indent(metadata)));
            self.set("metadata", Some(&format!("\n{}", block.trim_end())));
            return self.set_metadata(key, value);
        }
        if value.is_none() && entries.len() == 1 {
            return self.set("metadata", None);
        }
        self.set_among(entries, lines.end, key, value);
    }

    /// A key that the entries lack is added at `end`.
    fn set_among(&mut self, entries: &[Entry], end: usize, key: &str, value: Option<&str>) {
        let indent = entries.first().map_or("", |first| self.indent(first));
        let line = match value {
            Some(block) if block.starts_with('\n') => format!("{indent}{key}:{block}\n"),
            Some(value) => format!("{indent}{key}: {value}\n"),
            None => String::new(),
        };
        let span = find(entries, key).map_or(end..end, |entry| self.lines_of(entry));
        self.replace(span, line);
    }

    fn replace(&mut self, span: Range<usize>, text: String) {
        let edited = Edit::apply(&self.0.text, &[Edit { span, text }]).into_owned();
        self.0 = SourceFile::new(String::new(), edited);
    }

    fn line_start(&self, entry: &Entry) -> usize {
        self.0.text[..entry.key_span.start].rfind('\n').map_or(0, |end| end + 1)
    }

    fn indent(&self, entry: &Entry) -> &str {
        let line = &self.0.text[self.line_start(entry)..];
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    /// The key's line, and those after it that its value goes on in.
    fn lines_of(&self, entry: &Entry) -> Range<usize> {
        let start = self.line_start(entry);
        let indent = self.indent(entry);
        let mut lines = self.0.text[start..].split_inclusive('\n');
        let mut end = start + lines.next().map_or(0, str::len);
        let mut seen = end;
        for line in lines {
            seen += line.len();
            if line.trim().is_empty() || line.starts_with('#') {
                continue;
            }
            let rest = line.strip_prefix(indent).unwrap_or_default();
            if !rest.starts_with([' ', '\t', '}', ']']) && !rest.starts_with("- ") {
                break;
            }
            end = seen;
        }
        start..end
    }

    /// The entries of a map in braces, one a line.
    fn as_lines(&self, entries: &[Entry], indent: &str) -> String {
        let mut lines = String::new();
        for Entry { key, value, .. } in entries {
            let value = match &value.kind {
                // JSON would turn `1.10` into `1.1`.
                Kind::Scalar { text, plain: true } if value.to_json().is_number() => text.clone(),
                _ => value.to_json().to_string(),
            };
            lines += &format!("{indent}{}: {value}\n", skillsite_source::yaml::scalar(key));
        }
        lines
    }
}

/// What a SKILL.md says, apart from its folder.
pub(super) fn read_skill(id: &SkillId, text: &str) -> Option<Skill> {
    let file = SourceFile::new(String::new(), text.to_owned());
    read_released(id, file, Vec::new()).ok().flatten()
}

fn is_empty(entry: &Entry) -> bool {
    entry.value.is_null() || entry.value.entries().is_some_and(<[Entry]>::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_is_edited_in_each_way_that_it_can_be_written() {
        for (before, after) in [
            ("a: 1\n", "a: 1\nmetadata:\n  new: x\n"),
            ("metadata: {}\na: 1\n", "metadata:\n  new: x\na: 1\n"),
            (
                "metadata:\n    version: 2\n    b: |\n      t\n# c\na: 1\n",
                "metadata:\n    b: |\n      t\n    new: x\n# c\na: 1\n",
            ),
            ("metadata: {version: 2, b: 1.10}\n", "metadata:\n  b: 1.10\n  new: x\n"),
            ("metadata:\n  {\n    \"b\": [1],\n  }\n", "metadata:\n  b: [1]\n  new: x\n"),
            ("{a: b, metadata: {version: 2}}\n", "a: \"b\"\nmetadata:\n  new: x\n"),
            ("metadata: text\n", "metadata: text\nnew: x\n"),
        ] {
            let mut main = MainText::new(format!("---\n{before}---\nbody\n"));
            main.set_metadata("version", None);
            main.set_metadata("new", Some("x"));
            assert_eq!(main.into_text(), format!("---\n{after}---\nbody\n"));
        }
    }
}

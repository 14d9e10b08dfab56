//! Texts that start with `&word` or `!`, which YAML takes for an anchor or a tag and drops.
//!
//! A sentence gets its word back. Before any other value, as in `timeout: &short 5`, an anchor may
//! well be meant, so that is only reported.

use std::{collections::HashSet, ops::Range};

use skillsite_frontmatter::{Entry, Kind, Node};

use super::{Header, repair::holds_sentences};
use crate::{Diagnostic, Edit, SourceFile, diagnostic::MAX_FINDINGS, rules, yaml};

impl Header {
    /// Gives each sentence its first word back, and says how many had lost it.
    pub(crate) fn restore_first_words(&mut self, file: &SourceFile) -> usize {
        let Some(aliases) = self.aliases(file) else { return 0 };
        let before = self.repairs.len();
        let mut pending: Vec<(bool, &mut Node)> = self.entries.iter_mut().map(keyed).collect();
        while let Some((is_sentence, node)) = pending.pop() {
            let lost = LostWord::before(node, file, &aliases);
            if let Some(lost) = lost.filter(|lost| is_sentence && !lost.has_comment) {
                self.repairs.push(lost.edit());
                *node =
                    Node { span: lost.span, kind: Kind::Scalar { text: lost.meant, plain: false } };
                continue;
            }
            match &mut node.kind {
                Kind::List(items) => {
                    for item in items {
                        let has_words = item.text().is_some_and(|text| text.contains(' '));
                        pending.push((is_sentence || has_words, item));
                    }
                }
                Kind::Map(entries) => pending.extend(entries.iter_mut().map(keyed)),
                Kind::Scalar { .. } => {}
            }
        }
        self.repairs.len() - before
    }

    /// Warnings for the values that are published without their first word.
    pub(crate) fn lost_words(&self, file: &SourceFile) -> Vec<Diagnostic> {
        let Some(aliases) = self.aliases(file) else { return Vec::new() };
        let mut found = Vec::new();
        let mut pending: Vec<&Node> = self.entries.iter().map(|entry| &entry.value).collect();
        while let Some(node) = pending.pop().filter(|_| found.len() < MAX_FINDINGS) {
            match &node.kind {
                Kind::List(items) => pending.extend(items),
                Kind::Map(entries) => pending.extend(entries.iter().map(|entry| &entry.value)),
                Kind::Scalar { .. } => {
                    found.extend(LostWord::before(node, file, &aliases).map(|it| it.warning(file)));
                }
            }
        }
        found
    }

    /// The names of the anchors that are used. `None` if the header has no anchor or tag at all.
    fn aliases<'a>(&self, file: &'a SourceFile) -> Option<HashSet<&'a str>> {
        let typed = &file.text[self.split.header.clone()];
        if !typed.contains(['&', '!']) {
            return None;
        }
        let words = typed.split(|c: char| c.is_whitespace() || ",[]{}".contains(c));
        Some(words.filter_map(|word| word.strip_prefix('*')).collect())
    }
}

/// An entry's value, and whether its key makes it a sentence.
fn keyed(entry: &mut Entry) -> (bool, &mut Node) {
    (holds_sentences(&entry.key), &mut entry.value)
}

struct LostWord<'a> {
    word: &'a str,
    /// The place of the word and the value after it.
    span: Range<usize>,
    /// The value with its word.
    meant: String,
    /// What follows a `#` may be a comment or more lost words, and only the author knows.
    has_comment: bool,
}

impl<'a> LostWord<'a> {
    fn before(node: &Node, file: &'a SourceFile, aliases: &HashSet<&str>) -> Option<Self> {
        let Kind::Scalar { text, plain: true } = &node.kind else { return None };
        let before = file.text[..node.span.start].trim_end_matches([' ', '\t']);
        let word = before.rsplit([' ', '\t', '\n', '[', ',']).next()?;
        let is_unused_anchor = word.strip_prefix('&').is_some_and(|name| !aliases.contains(name));
        if text.is_empty() || !(is_unused_anchor || word == "!") {
            return None;
        }
        let after = file.text[node.span.end..].trim_start_matches([' ', '\t']);
        Some(Self {
            word,
            span: before.len() - word.len()..node.span.end,
            meant: format!("{word} {text}"),
            has_comment: after.starts_with('#'),
        })
    }

    fn edit(&self) -> Edit {
        Edit { span: self.span.clone(), text: yaml::quoted(&self.meant) }
    }

    fn warning(&self, file: &SourceFile) -> Diagnostic {
        let word = self.word;
        let message =
            format!("YAML takes `{word}` for markup, so the text is published without it");
        let finding = rules::UNQUOTED_VALUE.at(file, self.span.clone(), message);
        if self.has_comment { finding } else { finding.with_edit(self.edit()) }
    }
}

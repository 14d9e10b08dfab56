//! Values that YAML rejects or misreads although a person sees one piece of text, such as
//! `description: Use when: the user asks`.
//!
//! Such a value is covered with filler of the same length, the header is parsed, and the text is
//! put back into the tree. So every offset still refers to the author's file.

use std::ops::Range;

use skillsite_frontmatter::{self as frontmatter, Fault, Kind, Node, YamlError};

use super::is_key;
use crate::{Edit, yaml};

/// The keys whose value is a sentence, at any depth.
const SENTENCE_KEYS: [&str; 7] =
    ["description", "action", "expected", "condition", "meaning", "when_to_use", "when_not_to_use"];

/// Parses a header, and gives the edits that quote what had to be read as text.
pub(super) fn parse(
    text: &str,
    header: Range<usize>,
    max_depth: usize,
) -> Result<(Node, Vec<Edit>), YamlError> {
    let as_typed = frontmatter::parse(text, header.clone(), max_depth);
    let is_broken = matches!(as_typed, Err(YamlError { fault: Fault::Syntax(_), .. }));
    let values = Value::all(text, header.clone());
    let repaired: Vec<Value> =
        values.filter(|value| value.is_misread() || (is_broken && value.is_rejected())).collect();
    if repaired.is_empty() {
        return Ok((as_typed?, Vec::new()));
    }
    let cover = |value: &Value| Edit { span: value.span(), text: "x".repeat(value.typed.len()) };
    let covers: Vec<Edit> = repaired.iter().map(cover).collect();
    let mut node =
        frontmatter::parse(&Edit::apply(&text[..header.end], &covers), header, max_depth)?;
    let mut restored = 0;
    restore(&mut node, &repaired, &mut restored);
    if restored < repaired.len() {
        // One of them was no value of its own, so the header is left as it was.
        return Ok((as_typed?, Vec::new()));
    }
    let quote = |value: &Value| Edit { span: value.span(), text: yaml::quoted(&value.meant()) };
    Ok((node, repaired.iter().map(quote).collect()))
}

/// Where the first value starts whose quote or bracket is never closed, and the mark that it lacks.
pub(super) fn first_unclosed(text: &str, header: Range<usize>) -> Option<(usize, char)> {
    Value::all(text, header).find_map(|value| Some((value.start, value.missing_closer()?)))
}

fn restore(node: &mut Node, repaired: &[Value], restored: &mut usize) {
    match &mut node.kind {
        Kind::List(items) => items.iter_mut().for_each(|item| restore(item, repaired, restored)),
        Kind::Map(entries) => {
            entries.iter_mut().for_each(|e| restore(&mut e.value, repaired, restored))
        }
        Kind::Scalar { .. } => {
            if let Ok(found) = repaired.binary_search_by_key(&node.span.start, |value| value.start)
            {
                node.kind = Kind::Scalar { text: repaired[found].meant(), plain: false };
                *restored += 1;
            }
        }
    }
}

/// What follows `key: ` or `- `, with the lines that continue it.
struct Value<'a> {
    start: usize,
    typed: &'a str,
    /// Empty in a list item.
    key: &'a str,
    /// Whether it is the skill's description or intent, which can only be text.
    is_prose: bool,
}

impl<'a> Value<'a> {
    fn all(text: &'a str, header: Range<usize>) -> impl Iterator<Item = Self> {
        let lines =
            text[header.clone()].split_inclusive('\n').scan(header.start, |offset, line| {
                Some((std::mem::replace(offset, *offset + line.len()), line.trim_end()))
            });
        let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
        std::iter::from_fn(move || {
            loop {
                let (line_start, line) = lines.next()?;
                let bare_key = line.strip_suffix(':').filter(|key| is_intent(key));
                let opens_text = |(_, next): &(usize, &str)| {
                    next.starts_with(' ') && !next.trim_start().starts_with("- ") && is_text(next)
                };
                let (line_end, (indent, key, value)) = if let Some(key) = bare_key
                    && let Some((next_start, next)) = lines.next_if(opens_text)
                {
                    (next_start + next.len(), (0, key, next.trim_start()))
                } else if let Some(parts) = split_line(line) {
                    (line_start + line.len(), parts)
                } else {
                    continue;
                };
                let start = line_end - value.len();
                let mut end = start + value.len();
                let continues = |(_, next): &(usize, &str)| {
                    let content = next.trim_start();
                    next.len() - content.len() > indent || content.starts_with([']', '}'])
                };
                while let Some((next_start, next)) = lines.next_if(continues) {
                    end = next_start + next.len();
                }
                let is_prose = indent == 0 && is_intent(key);
                return Some(Self { start, typed: &text[start..end], key, is_prose });
            }
        })
    }

    fn span(&self) -> Range<usize> {
        self.start..self.start + self.typed.len()
    }

    /// Valid YAML that loses words: `[Draft]` is a list, `Use when: asked` on a line of its own a
    /// map, and ` #1 choice` a comment.
    fn is_misread(&self) -> bool {
        let (kept, comment) = self.typed.split_once(" #").unwrap_or((self.typed, ""));
        let is_bracketed = kept.starts_with(['[', '{']);
        let loses_words = if self.is_prose {
            is_bracketed || kept.contains(": ") || comment.starts_with(char::is_alphanumeric)
        } else {
            let is_sentence = SENTENCE_KEYS.contains(&self.key)
                || (self.key.is_empty() && kept.trim_end().contains(' '));
            is_sentence && !is_bracketed && comment.starts_with(|c: char| c.is_ascii_digit())
        };
        loses_words && !kept.starts_with(['"', '\'', '|', '>']) && self.is_one_text()
    }

    fn is_rejected(&self) -> bool {
        let is_alias = self
            .typed
            .strip_prefix('*')
            .is_some_and(|name| !name.is_empty() && !name.contains([' ', '*', '.', '/']));
        let alone = format!("key: {}", self.typed);
        !is_alias
            && self.is_one_text()
            && frontmatter::parse(&alone, 0..alone.len(), usize::MAX).is_err()
    }

    fn missing_closer(&self) -> Option<char> {
        let count = |mark: char| self.typed.matches(mark).count();
        let (closer, is_open) = match self.typed.chars().next()? {
            '[' => (']', count('[') > count(']')),
            '{' => ('}', count('{') > count('}')),
            '"' => ('"', count('"') - self.typed.matches("\\\"").count() == 1),
            '\'' => ('\'', count('\'') == 1),
            _ => return None,
        };
        // A value that is read as text is not what stopped the parser.
        let alone = format!("key: {}", self.typed);
        let is_valid = || frontmatter::parse(&alone, 0..alone.len(), usize::MAX).is_ok();
        (is_open && !self.is_rejected() && !is_valid()).then_some(closer)
    }

    /// False where the author more likely forgot a closing mark or misplaced a key.
    fn is_one_text(&self) -> bool {
        let is_closed = match self.typed.chars().next() {
            Some('[') => self.typed.contains(']'),
            Some('{') => self.typed.contains('}'),
            Some(quote @ ('"' | '\'')) => self.typed[1..].contains(quote),
            Some('&') => false,
            _ => true,
        };
        let mut further_lines = self.typed.lines().skip(1);
        is_closed
            && further_lines.all(|line| self.is_prose && is_text(line))
            && !(self.typed.starts_with(['|', '>']) && self.typed.contains('\n'))
    }

    fn meant(&self) -> String {
        let text = self.typed.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        // `'It's done'` is quoted as a whole, where `"A" or "B"` only starts and ends with quotes.
        let quoted_whole = ['"', '\''].into_iter().find_map(|quote| {
            let inner = text.strip_prefix(quote)?.strip_suffix(quote)?;
            let closes_early = inner.split_once(quote).is_some_and(|(before, after)| {
                !before.ends_with(' ') && after.starts_with([' ', ','])
            });
            (!closes_early).then(|| inner.to_owned())
        });
        quoted_whole.unwrap_or(text)
    }
}

/// Whether a key's value, or each of its items, is a sentence.
pub(super) fn holds_sentences(key: &str) -> bool {
    is_intent(key) || SENTENCE_KEYS.iter().any(|ours| is_key(key, ours))
}

fn is_intent(key: &str) -> bool {
    is_key(key, "description") || is_key(key, "intent")
}

/// Whether a line goes on with a description: `CLI: a shell` does, and `version: 1` is misplaced.
fn is_text(line: &str) -> bool {
    let is_misplaced = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_lowercase())
            || ["draft", "name", "version"].iter().any(|ours| is_key(key, ours))
    };
    !line.trim_start().starts_with('#')
        && split_line(line).is_none_or(|(_, key, _)| !is_misplaced(key))
}

/// The column that further lines must pass, the key (empty in a list item), and the value.
fn split_line(line: &str) -> Option<(usize, &str, &str)> {
    let content = line.trim_start_matches(' ');
    let item = content.strip_prefix("- ").map(str::trim_start);
    let rest = item.unwrap_or(content);
    let after_key = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '-');
    let key = &rest[..rest.len() - after_key.len()];
    match after_key.strip_prefix(':') {
        Some(value) if !key.is_empty() && value.starts_with([' ', '\t']) => {
            Some((line.len() - rest.len(), key, value.trim_start()))
                .filter(|(.., value)| !value.starts_with('#'))
        }
        Some("") => None,
        _ => item.map(|value| (line.len() - content.len(), "", value)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read(header: &str) -> Option<(Value, usize)> {
        let (node, edits) = parse(header, 0..header.len(), 32).ok()?;
        let repaired = Edit::apply(header, &edits);
        let valid = frontmatter::parse(&repaired, 0..repaired.len(), 32).unwrap();
        assert_eq!(valid.to_json(), node.to_json());
        Some((node.to_json(), edits.len()))
    }

    #[test]
    fn a_description_is_read_as_its_author_meant_it() {
        for (typed, meant) in [
            ("Use when: the user asks", None),
            ("[Beta] Reads files", None),
            ("[TODO]", None),
            ("`grep` for code", None),
            ("**Always** use this", None),
            ("!important rule", None),
            ("The #1 tool for #tags", None),
            ("Ends with a colon:", None),
            ("\"A\" or \"B\"", None),
            ("'It's done'", Some("It's done")),
            ("\"Say \"hi\" twice\"", Some("Say \"hi\" twice")),
            ("Use when: asked,\n  or told", Some("Use when: asked, or told")),
            ("Has two parts.\n  CLI: a shell", Some("Has two parts. CLI: a shell")),
            ("Use for:\n  - a\n  - b", Some("Use for: - a - b")),
            ("*", None),
        ] {
            let expected = json!({"description": meant.unwrap_or(typed), "b": 1});
            assert_eq!(
                read(&format!("description: {typed}\nb: 1\n")),
                Some((expected, 1)),
                "{typed}"
            );
        }
    }

    #[test]
    fn text_may_start_on_the_next_line_and_may_name_a_number() {
        for (header, meant, repairs) in [
            ("description:\n  Use when: asked", json!({"description": "Use when: asked"}), 1),
            ("description:\n  A. Cues: b,\n  c", json!({"description": "A. Cues: b, c"}), 1),
            ("description:\n  A\n  b", json!({"description": "A b"}), 0),
            ("description:\n  en: A", json!({"description": {"en": "A"}}), 0),
            (
                "- Fix issue #12\n- action: Redo #2 now",
                json!(["Fix issue #12", {"action": "Redo #2 now"}]),
                2,
            ),
            (
                "- Fix it #later\n- word #1\n- retries: 2 #3 is too many",
                json!(["Fix it", "word", {"retries": 2}]),
                0,
            ),
        ] {
            assert_eq!(read(header), Some((meant, repairs)), "{header}");
        }
    }

    #[test]
    fn only_the_broken_values_change() {
        let header = "a: |\n  x: y: z\nb: [1,\n  2\n]\nsteps:\n  - action: Say: hi\n    n: 1\n  - `run` it\ndescription: C# # note\n";
        let expected = json!({
            "a": "x: y: z\n", "b": [1, 2], "steps": [{"action": "Say: hi", "n": 1}, "`run` it"], "description": "C#"
        });
        assert_eq!(read(header), Some((expected, 2)));
    }

    #[test]
    fn a_real_mistake_stays_an_error() {
        for header in [
            "tags: [a, b\n",
            "a: \"open\n",
            "description: text\n  version: 1\n",
            "a: *unknown\n",
            "description: text\n  Draft: true\n",
        ] {
            assert_eq!(read(header), None, "{header}");
        }
    }
}

//! Hides the keys of a call in all that comes back from it.

use serde_json::Value;
use skillsite_model::layout;

const HIDDEN: &str = "[hidden]";
/// Shorter text turns up in results by chance, where to replace it would falsify them.
const SHORTEST_IN_RESULTS: usize = 8;

/// The keys that a call carries, in each spelling in which an answer may repeat them.
#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn add(&mut self, secret: &str) {
        let quoted = Value::from(secret).to_string();
        let in_json = &quoted[1..quoted.len() - 1];
        let in_url = layout::url_path(secret).replace('/', "%2F");
        let in_form = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        self.0.extend([secret.to_owned(), in_url, in_form]);
        self.0.extend([in_json.to_owned(), in_json.replace('/', "\\/")]);
        self.0.retain(|spelling| !spelling.is_empty());
        // The longest first, so that none is left half hidden by a part of itself.
        self.0.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        self.0.dedup();
    }

    /// The text of a message, without any key.
    pub(super) fn hide(&self, text: &str) -> String {
        self.hide_from(text, 1)
    }

    /// The text of a result, without any key that could not be there by chance.
    pub(super) fn hide_in_result(&self, text: &str) -> String {
        self.hide_from(text, SHORTEST_IN_RESULTS)
    }

    fn hide_from(&self, text: &str, shortest: usize) -> String {
        let secrets = || self.0.iter().filter(|secret| secret.len() >= shortest);
        let hide = |text: &str| {
            secrets().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
        };
        let text = hide(text);
        // JSON may write any character as `\u0026`. Other text is passed on as it came, so that no
        // number loses a digit.
        if secrets().next().is_some()
            && text.contains("\\u")
            && let Ok(value) = serde_json::from_str::<Value>(&text)
        {
            let unescaped = value.to_string();
            let hidden = hide(&unescaped);
            if hidden != unescaped {
                return hidden;
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_hidden_however_json_escapes_it() {
        let mut secrets = Secrets::default();
        secrets.add("pass&wörd/1");
        for echoed in [r#""pass&wörd/1""#, r#""pass&wörd\/1""#, r#""pass\u0026w\u00f6rd/1""#] {
            assert_eq!(secrets.hide_in_result(echoed), r#""[hidden]""#);
        }
        assert_eq!(secrets.hide_in_result(r#"["\u00f6", 1.50]"#), r#"["\u00f6", 1.50]"#);
    }
}

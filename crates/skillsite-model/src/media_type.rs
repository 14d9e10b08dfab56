//! The media type of a file.

/// A media type without parameters, and whether the bytes are UTF-8 text.
pub struct MediaType {
    /// Such as `text/markdown`.
    pub name: &'static str,
    /// Whether the bytes are UTF-8 text.
    pub is_text: bool,
}

/// What is known of a file's bytes.
#[derive(Debug, Clone, Copy)]
pub enum FileBytes {
    /// They are UTF-8 text.
    Text,
    /// They are anything else.
    Binary,
    /// The file is not in memory.
    Unread,
}

impl MediaType {
    /// Knowing the bytes keeps a script from passing for something else (`.ts` is also a video
    /// format) and a file in another encoding from being called UTF-8.
    pub fn of(path: &str, bytes: FileBytes) -> Self {
        let guess = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
        let is_textual = guess.starts_with("text/") || guess.ends_with("json");
        let is_text = match bytes {
            FileBytes::Text => true,
            FileBytes::Binary => false,
            FileBytes::Unread => is_textual,
        };
        let is_fitting = is_textual || guess.ends_with("xml") || guess == "application/pdf";
        Self { name: if is_text && !is_fitting { "text/plain" } else { guess }, is_text }
    }
}

#[cfg(test)]
mod tests {
    use super::{FileBytes::*, *};

    #[test]
    fn the_name_decides_unless_the_bytes_say_otherwise() {
        for (path, bytes, name) in [
            ("a/SKILL.md", Text, "text/markdown"),
            ("index.json", Text, "application/json"),
            ("browse/site.js", Text, "text/javascript"),
            ("logo.SVG", Text, "image/svg+xml"),
            ("run.ts", Text, "text/plain"),
            ("LICENSE", Text, "text/plain"),
            ("1.0.0.abc.zip", Binary, "application/zip"),
            ("model", Binary, "application/octet-stream"),
        ] {
            assert_eq!(MediaType::of(path, bytes).name, name, "{path}");
        }
    }
}

//! Whatever stands in one of a model's files, it is refused or gives vectors of length 1 or 0.
//!
//! The seed is a BERT of one layer and a few words, like that in `tests/e2e/finding/tiny_model.rs`.

use std::path::Path;

use skillsite_embed::{Model, ModelName, Options};

use crate::files;

const SEED: &str = "fuzz/seeds/model";
const FILES: [&str; 4] =
    ["config.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json"];

pub(super) fn seeds() -> Vec<Vec<u8>> {
    files::copy(SEED, "model");
    assert!(open().is_some());
    files::numbered(FILES.map(|name| files::read(&format!("{SEED}/{name}"))))
}

pub(super) fn check(input: &[u8]) {
    let Some((name, content)) = files::choose(&FILES, input) else { return };
    let path = Path::new("model").join(name);
    files::write(&path, content);
    if let Some(model) = open() {
        for text in ["", "The cost of an outage, 指南", &"work ".repeat(40)] {
            let squared: f32 = model.embed_skill(text).iter().map(|float| float * float).sum();
            assert!(squared == 0.0 || (squared - 1.0).abs() < 0.01, "{squared}");
        }
    }
    files::write(&path, files::read(&format!("{SEED}/{name}")));
}

fn open() -> Option<Model> {
    let options = Options { cache: None, hub: None, progress: Box::new(|_| {}) };
    Model::open(&ModelName::Folder("model".into()), options).ok()
}

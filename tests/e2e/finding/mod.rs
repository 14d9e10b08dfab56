//! The ranker on real catalogues, `eval` and `stats`.

mod eval;
mod quality;
mod stats;

use crate::harness::Project;

/// Writes a skill with that description. `more` is further frontmatter.
fn describe(project: &Project, name: &str, description: &str, more: &str) {
    let folder = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let (name, description) = (serde_json::json!(name), serde_json::json!(description));
    let text = format!("---\nname: {name}\ndescription: {description}\n{more}\n---\n\nThe body.\n");
    project.write(&format!("skills/{folder}/SKILL.md"), text);
}

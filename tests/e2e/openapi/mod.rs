//! `import openapi`.

mod again;
mod first;
mod limits;

use crate::harness::Project;

const IMPORT: &str = "import openapi pets.yaml";
const LIST: &str = "skills/list-pets/SKILL.md";
const REPLACE: &str = "skills/replace-pet/SKILL.md";

/// A project with a description of two operations, `listPets` and `replacePet`.
fn described() -> Project {
    let project = Project::new();
    project.write("pets.yaml", include_str!("pets.yaml"));
    project
}

/// Adds an operation under `/other`.
fn add_operation(project: &Project, operation: &str) {
    project.edit("pets.yaml", "paths:\n", &format!("paths:\n  /other: {{{operation}}}\n"));
}

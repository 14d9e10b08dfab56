//! Checks a value against the JSON Schema of a skill.

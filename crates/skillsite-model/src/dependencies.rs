//! The set of versions that one skill needs, directly or through others.

use std::collections::{BTreeSet, VecDeque};

use crate::{SkillId, SkillRef, Version};

/// A reference that was resolved.
#[derive(Debug, Clone)]
pub struct Resolved<T> {
    /// The version that the reference gave.
    pub version: Version,
    /// What that version needs in turn.
    pub needs: Vec<SkillRef>,
    /// Whatever the caller wants back for it.
    pub value: T,
}

/// Resolves `wanted` and all that it needs, nearest first. Each version appears once, so a cycle
/// ends the walk. Two majors of one skill both appear if both are needed.
pub fn closure<T, E>(
    wanted: impl IntoIterator<Item = SkillRef>,
    mut resolve: impl FnMut(&SkillRef) -> Result<Resolved<T>, E>,
) -> Result<Vec<T>, E> {
    let mut queue: VecDeque<SkillRef> = wanted.into_iter().collect();
    let mut seen: BTreeSet<(SkillId, Version)> = BTreeSet::new();
    let mut values = Vec::new();
    while let Some(reference) = queue.pop_front() {
        let Resolved { version, needs, value } = resolve(&reference)?;
        if seen.insert((reference.id, version)) {
            queue.extend(needs);
            values.push(value);
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diamond_with_a_cycle_gives_each_skill_once() {
        let found = closure(["a".parse().unwrap()], |reference| {
            let needs: &[&str] = match reference.id.as_str() {
                "a" => &["b", "c"],
                "b" | "c" => &["d"],
                _ => &["a"],
            };
            let needs = needs.iter().flat_map(|id| id.parse()).collect();
            Ok::<_, ()>(Resolved {
                version: Version::new(1, 0, 0),
                needs,
                value: reference.to_string(),
            })
        });
        assert_eq!(found.unwrap(), ["a", "b", "c", "d"]);
    }
}

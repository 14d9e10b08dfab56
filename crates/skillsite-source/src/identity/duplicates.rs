//! Files that end up with one id: copies, versions of one skill, or a mistake.

use std::{cmp::Reverse, collections::HashSet, path::Path, sync::Arc};

use skillsite_model::SkillId;

use super::{Claimant, ReleasedIds, likeness, released_ids::newest_text};
use crate::{Diagnostic, WorkingSkill, rules};

type Member<'a> = (Arc<WorkingSkill>, &'a Claimant);

/// Keeps one of identical skills, and reports different ones that cannot share their id.
/// `ids` are those that advice must not suggest.
pub(super) fn merge(
    root: &Path,
    mut members: Vec<Member>,
    released_ids: &ReleasedIds,
    ids: &mut HashSet<SkillId>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Arc<WorkingSkill>> {
    members.sort_by_cached_key(|(skill, _)| {
        (skill.id.clone(), Reverse(skill.version()), skill.file.path.clone())
    });
    members.dedup_by(|(again, _), (first, _)| {
        let is_repeat = again.id == first.id && again.digest == first.digest;
        if is_repeat {
            let message =
                format!("this is the same skill as {}, which is published once", first.file.path);
            found.push(rules::REPEATED_SKILL.on(&again.file.path, message));
        }
        is_repeat
    });

    for namesakes in members.chunk_by(|(a, _), (b, _)| a.id == b.id) {
        for rivals in namesakes.chunk_by(cannot_be_versions).filter(|rivals| rivals.len() > 1) {
            let mut rivals: Vec<&Member> = rivals.iter().collect();
            rivals.sort_by_cached_key(|(skill, _)| Reverse(right_to_id(skill, released_ids)));
            let owner = root.join(&rivals[0].0.file.path);
            found.extend(rivals[1..].iter().map(|other| duplicate(other, &owner, ids)));
        }
    }
    members.into_iter().map(|(skill, _)| skill).collect()
}

/// Ranks rivals, so that the advice to take another id never goes to the one that was released.
fn right_to_id(skill: &WorkingSkill, released_ids: &ReleasedIds) -> impl Ord + use<> {
    let is_unchanged = released_ids.get(&skill.id).is_some_and(|id| id.holds(skill));
    let is_edit =
        newest_text(released_ids, &skill.id).is_some_and(|old| likeness::is_edit_of(skill, old));
    (is_unchanged, is_edit, skill.declared_id.is_some())
}

fn cannot_be_versions((a, of_a): &Member, (b, of_b): &Member) -> bool {
    of_a.plugin.folder != of_b.plugin.folder
        || a.version() == b.version()
        || a.declared_version.is_none()
        || b.declared_version.is_none()
}

fn duplicate((skill, claimant): &Member, owner: &Path, ids: &mut HashSet<SkillId>) -> Diagnostic {
    let message = format!("`{}` is also the id of {}", skill.id, owner.display());
    let free = claimant.free_id(skill, ids);
    let fix = format!("write `id: {free}` to publish both, or name one in .skillignore");
    let span = skill.span_of(if skill.declared_id.is_some() { "id" } else { "name" });
    rules::DUPLICATE_SKILL.at(&skill.file, span, message).with_fix(fix).of_skill(&skill.file.path)
}

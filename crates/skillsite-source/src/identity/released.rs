//! Recognizes the working skills that were released, so that each keeps its id.
//!
//! A skill may have been moved, edited or both, and format 1 of the ledger held no paths. So each
//! claim on a released id is weighed by its [`Evidence`]. The strongest wins, and a tie is left to
//! the author.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use skillsite_model::{Digest, SkillId};

use super::{
    Claimant, Outcome, ReleasedId, ReleasedIds, claimant::ascii_words, likeness, shared_ids,
};
use crate::Skill;

/// Why a working skill is taken for a released one, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It could be the same skill, and it could be another. This settles nothing.
    Doubtful,
    /// It asks for the id, and nothing suggests that another skill could.
    Name,
    /// It lies where the released one lay, under the same name.
    Place,
    /// Its text is an edit of the released one.
    Text,
    /// Both of those.
    PlaceAndText,
    /// The id is its plugin's name and its own.
    Prefix,
    /// It declares the id, and its text is an edit of the released one.
    DeclarationAndText,
    /// Its files are those of a release.
    Digest,
    /// Both the id and the files are plainly its own.
    Certain,
}

/// Claims, each a claimant's position and an id, by their evidence and by whether the id is
/// still active. A skill that was renamed has a claim on its old id too, which is withdrawn.
type Claims<'a> = BTreeMap<(Evidence, bool), Vec<(usize, &'a SkillId)>>;

/// For each claimant, the released id that it continues, if any.
pub(super) fn recognize(
    claimants: &[Claimant],
    released_ids: &ReleasedIds,
) -> Vec<Option<Outcome>> {
    let mut by_digest: HashMap<Digest, BTreeSet<&SkillId>> = HashMap::new();
    let mut by_name: HashMap<&str, Vec<&SkillId>> = HashMap::new();
    let mut by_path: HashMap<&str, Vec<&SkillId>> = HashMap::new();
    for (id, history) in released_ids {
        if let Some(path) = &history.path {
            by_path.entry(path).or_default().push(id);
        }
        for digest in &history.digests {
            by_digest.entry(*digest).or_default().insert(id);
        }
        if let Some(name) =
            history.newest.as_deref().and_then(|newest| newest.declared_name.as_deref())
        {
            by_name.entry(name).or_default().push(id);
        }
    }
    let mut contest = Contest {
        claimants,
        released_ids,
        by_path,
        has_plugins: claimants.iter().any(|claimant| !claimant.plugin.folder.is_empty()),
        outcomes: vec![None; claimants.len()],
        awarded: HashSet::new(),
    };
    // Most skills are settled here, which leaves few to compare with each namesake.
    contest.decide(Evidence::Digest, |skill| {
        skill.digests_in_ledger().filter_map(|it| by_digest.get(&it)).flatten().copied().collect()
    });
    contest.decide(Evidence::Doubtful, |skill| {
        skill
            .declared_name
            .as_deref()
            .and_then(|name| by_name.get(name))
            .cloned()
            .unwrap_or_default()
    });
    contest.outcomes
}

struct Contest<'a> {
    claimants: &'a [Claimant],
    released_ids: &'a ReleasedIds,
    by_path: HashMap<&'a str, Vec<&'a SkillId>>,
    has_plugins: bool,
    outcomes: Vec<Option<Outcome>>,
    awarded: HashSet<&'a SkillId>,
}

impl<'a> Contest<'a> {
    /// Settles the claims with at least that evidence. `leads` gives the ids to consider for a
    /// skill, besides those that its own name can make.
    fn decide(&mut self, least: Evidence, leads: impl Fn(&Skill) -> Vec<&'a SkillId>) {
        let mut claims = Claims::new();
        for (position, claimant) in self.claimants.iter().enumerate() {
            if self.outcomes[position].is_some() {
                continue;
            }
            let own = OwnIds::of(claimant);
            let known = own.all().filter_map(|id| self.released_ids.get_key_value(id));
            let mut ids: BTreeSet<&SkillId> = known.map(|(id, _)| id).collect();
            ids.extend(claimant.skills().flat_map(&leads));
            ids.extend(claimant.paths().filter_map(|path| self.by_path.get(path)).flatten());
            for id in ids.into_iter().filter(|id| !self.awarded.contains(id)) {
                if let Some(evidence) = self.weigh(claimant, &own, id).filter(|it| *it >= least) {
                    let rank = (evidence, self.released_ids[id].is_active);
                    claims.entry(rank).or_default().push((position, id));
                }
            }
        }
        for ((evidence, _), equals) in claims.into_iter().rev() {
            self.award(evidence, equals);
        }
    }

    /// Settles claims of equal weight.
    fn award(&mut self, evidence: Evidence, mut claims: Vec<(usize, &'a SkillId)>) {
        claims.retain(|(at, id)| self.outcomes[*at].is_none() && !self.awarded.contains(id));
        let contested = shared_ids(claims.iter().map(|(at, id)| (&self.claimants[*at], *id)));
        for (position, id) in claims {
            let is_clear = evidence != Evidence::Doubtful
                && !contested.contains(id)
                && self.outcomes[position].is_none();
            let outcome = if is_clear { Outcome::Id } else { Outcome::Ambiguous };
            self.outcomes[position] = Some(outcome(id.clone()));
            self.awarded.insert(id);
        }
    }

    fn weigh(&self, claimant: &Claimant, own: &OwnIds, id: &SkillId) -> Option<Evidence> {
        let history = &self.released_ids[id];
        let released = history.newest.as_deref();
        let is_unchanged = claimant.skills().any(|skill| history.holds(skill));
        let is_edit = || {
            released.is_some_and(|old| claimant.skills().any(|new| likeness::is_edit_of(new, old)))
        };
        let is_wanted = *id == claimant.wanted;

        if claimant.is_declared() {
            return if !is_wanted {
                None
            } else if is_unchanged {
                Some(Evidence::Certain)
            } else if is_edit() {
                Some(Evidence::DeclarationAndText)
            } else {
                Some(Evidence::Name)
            };
        }

        let has_same_name = released.is_none_or(|released| claimant.has_name_of(released));
        if has_same_name && own.prefixed.contains(id) {
            let is_related = is_unchanged || is_edit();
            return Some(if is_related { Evidence::Certain } else { Evidence::Prefix });
        }
        let is_own = own.plain.contains(id);
        let was_declared = released.is_some_and(|old| old.declared_id.is_some());
        let is_in_place = claimant.paths().any(|path| history.path.as_deref() == Some(path));
        // A withdrawn id may be the one that its author renamed the skill away from.
        let may_stay = is_own || (history.is_active && !was_declared);
        if is_in_place && has_same_name && may_stay && !is_unchanged {
            return Some(if is_edit() { Evidence::PlaceAndText } else { Evidence::Place });
        }
        let may_claim = if is_own {
            // A name may be respelled as its id, but a homophone is another name.
            has_same_name || (is_wanted && claimant.original.is_none())
        } else {
            // Its plugin was renamed, or it was moved. To drop an `id` line is to ask for a new id.
            let has_name = released.is_some_and(|old| old.declared_name.is_some());
            has_same_name && !was_declared && (has_name || is_in_place)
        };
        if !may_claim {
            None
        } else if is_unchanged {
            Some(Evidence::Digest)
        } else if is_edit() {
            let is_clear =
                if is_own { !claimant.may_be_namesake_of(history) } else { history.is_active };
            Some(if is_clear { Evidence::Text } else { Evidence::Doubtful })
        } else if !is_own {
            None
        } else if !self.has_plugins && (has_same_name || was_declared) {
            Some(Evidence::Name)
        } else {
            Some(Evidence::Doubtful)
        }
    }
}

/// The ids that a claimant's name can make.
struct OwnIds {
    plain: Vec<SkillId>,
    prefixed: Vec<SkillId>,
}

impl OwnIds {
    fn of(claimant: &Claimant) -> Self {
        let mut plain = vec![claimant.wanted.clone()];
        plain.extend(claimant.original.iter().map(|name| claimant.wanted.with_hash_of(name)));
        let prefixed = match &claimant.plugin.name {
            Some(plugin) => plain.iter().map(|id| id.with_prefix(plugin)).collect(),
            None => Vec::new(),
        };
        if let Some(name) = &claimant.original {
            // skillsite 0.1.0 kept only the ASCII words of a name, or else of the folder's.
            plain.extend(ascii_words(name).or_else(|| ascii_words(&claimant.files[0].place)));
        }
        Self { plain, prefixed }
    }

    fn all(&self) -> impl Iterator<Item = &SkillId> {
        self.plain.iter().chain(&self.prefixed)
    }
}

impl Claimant {
    /// Plugins often describe their `setup` alike, so in another plugin only the body tells.
    fn may_be_namesake_of(&self, history: &ReleasedId) -> bool {
        let (Some(path), Some(old)) = (&history.path, &history.newest) else { return false };
        let folder = &self.plugin.folder;
        let has_moved = !folder.is_empty() && !path.starts_with(&format!("{folder}/"));
        has_moved && !self.skills().any(|new| likeness::has_body_of(new, old))
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.skill.file.path.as_str())
    }

    /// Its files, both as they were written and as they would be published.
    fn skills(&self) -> impl Iterator<Item = &Skill> {
        let written = self.files.iter().map(|file| &file.skill);
        written.chain(&self.published).map(|working| &*working.skill)
    }
}

//! Writes an [`Overlay`] for each sunset that is still to come.
//!
//! For each such day in turn, the skills with a version that ends on it go through the emitters
//! again, in memory. The listings do too, if one of those skills has another latest version.

mod delta;

use std::{collections::BTreeMap, io};

use rayon::prelude::*;
use skillsite_ledger::CatalogVersion;
use skillsite_model::{
    Date, RelativePath, Status,
    layout::DistPath,
    overlay::{ChangedFile, Overlay, Piece},
    to_json,
};

use self::delta::{Changes, Span};
use crate::{
    emit::Site,
    options::Options,
    pipeline::{Emitted, Pipeline, listings_in_memory},
    writer::{Contents, Output},
};

/// `built` has each skill of the catalog as it stands on the day of the build.
pub(crate) fn put_all(site: Site, built: &[Emitted], output: &Output) -> io::Result<()> {
    let skills: Vec<&[CatalogVersion]> = site.catalog.skills().collect();
    // The skills that an earlier overlay changed, by their position in the catalog.
    let mut updated: BTreeMap<usize, Emitted> = BTreeMap::new();
    let mut listings: Option<Contents> = None;
    let mut previous_day = site.options.date;

    for (day, positions) in sunsets(&skills, site.options.date) {
        let options_before = Options { date: previous_day, ..site.options.clone() };
        let options_after = Options { date: day, ..site.options.clone() };
        let before = Pipeline::new(Site { options: &options_before, ..site });
        let site_after = Site { options: &options_after, ..site };
        let after = Pipeline::new(site_after);

        let steps = positions.par_iter().map(|&position| step(&before, &after, skills[position]));
        let steps: Vec<Step> = steps.collect::<io::Result<_>>()?;
        let changes_listings = steps.iter().any(|step| step.changes_listings);
        let mut changes = vec![Changes::between(&timeline(&before)?, &timeline(&after)?)];
        for (position, step) in positions.into_iter().zip(steps) {
            changes.push(step.changes);
            updated.insert(position, step.skill);
        }
        if changes_listings {
            let old = match listings.take() {
                Some(old) => old,
                None => listings_in_memory(site, built)?,
            };
            let current = built.iter().enumerate().map(|(at, it)| updated.get(&at).unwrap_or(it));
            let new = listings_in_memory(site_after, current)?;
            changes.push(Changes::between(&old, &new));
            listings = Some(new);
        }
        put(day, changes, output)?;
        previous_day = day;
    }
    Ok(())
}

/// Each day after `today` on which a version retires, with the positions of the skills concerned.
fn sunsets(skills: &[&[CatalogVersion]], today: Date) -> BTreeMap<Date, Vec<usize>> {
    let mut days: BTreeMap<Date, Vec<usize>> = BTreeMap::new();
    for (position, versions) in skills.iter().enumerate() {
        for CatalogVersion { lifecycle, .. } in *versions {
            if let Some(day) = lifecycle.sunset()
                && lifecycle.status_on(today) != Status::Retired
            {
                days.entry(day).or_default().push(position);
            }
        }
    }
    days.values_mut().for_each(Vec::dedup);
    days
}

fn timeline(pipeline: &Pipeline) -> io::Result<Contents> {
    let output = Output::in_memory();
    pipeline.timeline(&output)?;
    Ok(output.finish().contents)
}

/// What a sunset does to one skill.
struct Step<'c> {
    skill: Emitted<'c>,
    changes: Changes,
    changes_listings: bool,
}

fn step<'c>(
    before: &Pipeline,
    after: &Pipeline,
    versions: &'c [CatalogVersion],
) -> io::Result<Step<'c>> {
    let mut old = before.skill(versions, Output::in_memory())?;
    let mut new = after.skill(versions, Output::in_memory())?;
    let changes = Changes::between(&old.take_contents(), &new.take_contents());
    let latest = |skill: &Emitted| skill.latest.as_ref().map(|(_, it)| it.version.clone());
    // The catalogue says of a skill without a latest version whether a prerelease is left.
    let changes_listings = new.latest.is_none() || latest(&old) != latest(&new);
    Ok(Step { changes_listings, skill: new, changes })
}

fn put(day: Date, all_changes: Vec<Changes>, output: &Output) -> io::Result<()> {
    let data_path = DistPath::OverlayData(day).to_string();
    let data_file: RelativePath = data_path.parse().map_err(io::Error::other)?;
    let mut data = Vec::new();
    let mut overlay = Overlay::default();
    for changes in all_changes {
        overlay.removed.extend(changes.removed);
        for (path, entry, spans) in changes.changed {
            let mut pieces = Vec::with_capacity(spans.len());
            for span in spans {
                match span {
                    Span::Old(piece) => pieces.push(piece),
                    Span::New(bytes) => {
                        pieces.push(Piece(data_file.clone(), data.len(), bytes.len()));
                        data.extend(bytes);
                    }
                }
            }
            overlay.changed.insert(path, ChangedFile { entry, pieces });
        }
    }
    output.put(data_path, &data)?;
    output.put(DistPath::Overlay(day).to_string(), &to_json(&overlay))
}

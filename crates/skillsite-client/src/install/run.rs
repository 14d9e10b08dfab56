//! An install from start to end.
//!
//! Every version is chosen, every local edit found and every file downloaded and verified before
//! the first skill is touched, so a failure changes nothing. The lock is written last.

use std::{collections::BTreeSet, path::PathBuf};

use super::{
    Error, Named, Notice, Report, Request, Result, Scope, Target, Writes,
    choose::choose,
    folder::{self, Folder},
    job::Job,
    lock::Lock,
    names,
    pins::{self, Worth},
    plan::Planner,
    project::Project,
    relocate::relocate,
    request::Task,
    sites::Sites,
    stage::stage,
    writer::Writer,
};
use crate::{Address, Options, site::FileCache};

/// Carries out a request.
pub fn install(request: &Request, options: &Options) -> Result<Report> {
    let mut report = Report::default();
    for (project, target) in request.target.by_lock()? {
        install_in(&project, &target, request, options, &mut report)?;
    }
    Ok(report)
}

fn install_in(
    project: &Project,
    target: &Target,
    request: &Request,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    if project.scope() == Scope::User && request.writes == Writes::Everything {
        fs_err::create_dir_all(project.root())?;
    }
    let _turn = project.wait_for_turn();
    let stored = if request.site.is_some() || !request.skills_by_site.is_empty() {
        Lock::read(&project.lock_path())?
    } else {
        Some(project.existing_lock()?)
    };
    let mut locked = stored.clone().unwrap_or_default();
    let site = request.site.as_ref().map(|site| project.address_of(site, &locked));
    if let Some(site) = site.as_ref().filter(|site| !locked.sites.contains_key(site))
        && request.skills.is_empty()
        && request.follow.is_none()
    {
        report.notices.extend(relocate(&mut locked, site, project, options)?);
    }
    let mut skills: Vec<_> = request.skills.iter().map(|skill| (site.clone(), skill)).collect();
    for (site, skill) in &request.skills_by_site {
        skills.push((Some(project.address_of(site, &locked)), skill));
    }
    let named = site.iter().chain(skills.iter().filter_map(|(site, _)| site.as_ref()));
    let sites = Sites::new(project, &locked, named, options, request.network);
    let task = task_of(request, site, skills, &locked, &sites)?;

    let install = Install {
        project,
        target,
        request,
        options,
        task: &task,
        sites: &sites,
        locked: &locked,
        has_lock: stored.is_some(),
    };
    let (mut lock, jobs) = install.prepare(report)?;
    jobs.iter().try_for_each(Job::check_for_new_edits)?;
    jobs.into_iter().try_for_each(|job| job.commit(report))?;
    report.notices.extend(sites.outages().into_iter().map(Notice::Outage));

    if request.writes == Writes::Everything {
        let worth = if task.is_restore() { Worth::NewKeys } else { Worth::NewKeysAndStates };
        pins::record(&mut lock, sites.pins(), worth);
        save(lock, stored.as_ref(), &task, project)?;
    }
    Ok(())
}

/// What is settled before any version is chosen.
#[derive(Clone, Copy)]
struct Install<'a> {
    project: &'a Project,
    target: &'a Target,
    request: &'a Request,
    options: &'a Options,
    task: &'a Task,
    sites: &'a Sites,
    locked: &'a Lock,
    has_lock: bool,
}

impl<'a> Install<'a> {
    /// Gives the new lock, and each folder's job with its files staged. Where the files of a
    /// dependency are missing it chooses again, and if that fails too gives the first error.
    fn prepare(self, report: &mut Report) -> Result<(Lock, Vec<Job<'a>>)> {
        let mut first_error = None;
        let mut passed_over = Vec::new();
        loop {
            let mut attempt = Report::default();
            let error = match self.attempt(&mut attempt) {
                Ok(prepared) => {
                    report.changes.extend(attempt.changes);
                    report.notices.extend(passed_over.into_iter().chain(attempt.notices));
                    report.newer.extend(attempt.newer);
                    return Ok(prepared);
                }
                Err(error) => error,
            };
            match self.sites.pass_over(&error) {
                Some(notice) if !self.task.is_restore() => passed_over.push(notice),
                _ => return Err(first_error.unwrap_or(error)),
            }
            first_error.get_or_insert(error);
        }
    }

    fn attempt(self, report: &mut Report) -> Result<(Lock, Vec<Job<'a>>)> {
        let Self { project, target, request, options, task, sites, locked, has_lock } = self;
        let mut lock = locked.clone();
        let mut jobs = Vec::new();
        let mut places = BTreeSet::new();
        for name in target.folders_for(task, project, locked)? {
            check_place(project, &name, &mut places)?;
            let choices = choose(task, locked, &name, sites, &mut report.notices)?;
            let has_work = !choices.skills.is_empty() || project.locate(&name).exists();
            let writes = if has_work { request.writes } else { Writes::Nothing };
            let (folder, writer) = open_folder(project, &name, writes)?;

            let entries = locked.entries(&name);
            let mut unwanted: BTreeSet<_> = entries.keys().cloned().collect();
            // Only a lock can say that a skill is no longer wanted, and a missing one says nothing.
            if has_lock {
                unwanted.extend(folder.installed().cloned());
            }
            unwanted.retain(|id| !choices.skills.contains_key(id));
            let planner = Planner { task, folder: &folder, locked: entries, sites };
            let mut steps = planner.installs(&choices.skills, report)?;
            steps.extend(planner.removals(unwanted)?);

            let job = Job { folder, writer, locked: entries, steps, force: task.force };
            report.changes.extend(job.changes()?);
            if !task.is_restore() {
                lock.folders.insert(name.clone(), job.entries());
                lock.follow.insert(name, choices.selections);
            }
            jobs.push(job);
        }

        let deliveries: Vec<_> = jobs.iter().flat_map(Job::deliveries).collect();
        let mixed = stage(&deliveries, sites, &FileCache::new(options))?;
        if !task.is_restore() {
            lock.note_mixed_files(mixed, locked);
        }
        Ok((lock, jobs))
    }
}

fn task_of(
    request: &Request,
    site: Option<Address>,
    skills: Vec<(Option<Address>, &Named)>,
    lock: &Lock,
    sites: &Sites,
) -> Result<Task> {
    let mut task = Task {
        site,
        follow: request.follow.clone(),
        update: request.update,
        force: request.force,
        ..Task::default()
    };
    for (source, skill) in skills {
        let id = match &source {
            Some(site) => names::id_on_site(&skill.name, site, sites)?,
            None => names::id_in_lock(&skill.name, lock, sites)?,
        };
        task.sources.extend(source.map(|site| (id.clone(), site)));
        task.skills.insert(id, skill.range.clone());
    }
    for skill in &request.remove {
        task.remove.insert(names::id_in_lock(&skill.name, lock, sites)?);
    }
    Ok(task)
}

fn check_place(project: &Project, name: &str, seen: &mut BTreeSet<PathBuf>) -> Result<()> {
    let place = project.resolve(name);
    if folder::is_in_git(place.strip_prefix(project.root()).unwrap_or(&place)) {
        return Err(Error::InsideGit { folder: name.to_owned() });
    }
    // Opening one folder twice would wait for ever.
    if !seen.insert(place) {
        return Err(Error::SameFolder { folder: name.to_owned() });
    }
    Ok(())
}

fn open_folder(project: &Project, name: &str, writes: Writes) -> Result<(Folder, Option<Writer>)> {
    if writes == Writes::Nothing {
        return Ok((Folder::read(project, name), None));
    }
    let writer = Writer::acquire(&project.locate(name))?;
    let folder = Folder::read(project, name);
    writer.recover(&folder)?;
    Ok((folder, Some(writer)))
}

/// Writes the lock if it has changed.
fn save(mut lock: Lock, stored: Option<&Lock>, task: &Task, project: &Project) -> Result<()> {
    if !task.is_restore() {
        lock.follow.retain(|_, selections| !selections.is_empty());
        // An emptied folder stays in the lock, so that a teammate's restore empties it too.
        let follow = &lock.follow;
        lock.folders.retain(|name, entries| {
            !entries.is_empty() || follow.contains_key(name) || project.trusts(name)
        });
        lock.tidy_sites();
    }
    if let Some(stored) = stored {
        // A plain restore must not put the lock out of reach of a teammate's older skillsite,
        // unless there is a key to pin.
        let is_plain_restore = task.is_restore() && stored.sites == lock.sites;
        if *stored == lock || (is_plain_restore && !stored.is_in_newest_format()) {
            return Ok(());
        }
    }
    Ok(lock.write(&project.lock_path())?)
}

//! Hears of changes to the files that a build reads, and tells when a save is over.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant},
};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::watched::{Change, Watched};
use crate::project::Project;

/// An editor saves in several steps. They are over when none has come for this long.
const QUIET: Duration = Duration::from_millis(8);
/// A file that is written without pause must not hold a rebuild back for ever.
const LONGEST_BURST: Duration = Duration::from_millis(500);
/// How often to look for what no event tells of: a new day, or the return of a missing source.
const POLL: Duration = Duration::from_millis(250);

#[derive(PartialEq)]
enum Signal {
    Changed(Change),
    Stop,
}

/// The changes that are worth a rebuild.
pub(super) struct Saves {
    signals: Receiver<Signal>,
    sender: Sender<Signal>,
    watcher: RecommendedWatcher,
    has_moved: bool,
}

/// Dropping it ends the wait for saves.
pub struct Watching(Sender<Signal>);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

impl Saves {
    /// Starts to watch a project.
    pub(super) fn watch(project: &Project) -> io::Result<(Self, Watching)> {
        let (sender, signals) = mpsc::channel();
        let (watcher, watching) = (watcher(project, &sender)?, Watching(sender.clone()));
        Ok((Self { signals, sender, watcher, has_moved: false }, watching))
    }

    /// Waits until the source is worth reading again, or until `is_due` says that it is. It is
    /// false when the command ends.
    pub(super) fn wait(&mut self, is_due: impl Fn() -> bool) -> bool {
        let mut next = self.signals.recv_timeout(POLL).ok();
        while next.is_none() && !self.has_moved && !is_due() {
            next = self.signals.recv_timeout(POLL).ok();
        }
        let started = Instant::now();
        while let Some(signal) = next {
            if signal == Signal::Stop {
                return false;
            }
            self.has_moved |= signal == Signal::Changed(Change::Moved);
            if started.elapsed() > LONGEST_BURST {
                break;
            }
            next = self.signals.recv_timeout(QUIET).ok();
        }
        true
    }

    /// Watches the project's source folder anew if it may have been replaced.
    pub(super) fn follow(&mut self, project: &Project) -> io::Result<()> {
        if self.has_moved {
            self.watcher = watcher(project, &self.sender)?;
            self.has_moved = false;
        }
        Ok(())
    }
}

fn watcher(project: &Project, sender: &Sender<Signal>) -> io::Result<RecommendedWatcher> {
    let watched = Arc::new(Watched::of(project)?);
    let handler = {
        let watched = watched.clone();
        let sender = sender.clone();
        move |event| {
            if let Some(change) = change_in(event, &watched) {
                // The receiver goes only when the command ends.
                let _ = sender.send(Signal::Changed(change));
            }
        }
    };
    let refused =
        |cause| io::Error::other(format!("cannot watch {}: {cause}", project.root.display()));
    // A link is published only if it stays inside the source, where its target is watched anyway.
    let config =
        Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(handler, config).map_err(refused)?;
    for folder in &watched.outer_folders {
        // A folder far above may be closed to this user, and the preview works without it.
        let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
    }
    watcher.watch(&watched.root, RecursiveMode::Recursive).map_err(refused)?;
    // What changed while the watch was set up, as in the midst of `git init`, sent no event.
    if !Watched::of(project).is_ok_and(|now| now == *watched) {
        let _ = sender.send(Signal::Changed(Change::Moved));
    }
    Ok(watcher)
}

fn change_in(event: notify::Result<Event>, watched: &Watched) -> Option<Change> {
    match event {
        Ok(event) if !event.need_rescan() => {
            event.paths.iter().filter_map(|path| watched.change_at(path)).max()
        }
        // Events were lost.
        _ => Some(Change::Moved),
    }
}

//! One run of a script: what is asked for, and what comes of it.

use std::{ffi::OsString, path::Path, sync::atomic::AtomicBool};

use serde::{Deserialize, Serialize};
use skillsite_model::RelativePath;

use super::{
    denial::Denial,
    policy::{Grants, Limit, Limits},
    skill_folder::SkillFolder,
};

/// A script to run.
#[derive(Debug)]
pub struct Request<'a> {
    /// The skill's files.
    pub skill: &'a SkillFolder,
    /// The one of them to run.
    pub script: &'a RelativePath,
    /// Its arguments.
    pub arguments: &'a [OsString],
    /// Where it starts, which grants nothing. `None` is its temporary folder.
    pub working_folder: Option<&'a Path>,
    /// Where its input comes from and its output goes.
    pub streams: Streams<'a>,
    /// What it may reach.
    pub grants: &'a Grants,
    /// How much it may use.
    pub limits: Limits,
    /// Once another thread sets this, the script is killed.
    pub cancelled: Option<&'a AtomicBool>,
}

/// A script's standard input and output.
#[derive(Debug, Clone, Copy)]
pub enum Streams<'a> {
    /// Those of the caller.
    Inherited,
    /// It reads these bytes, and what it writes is returned.
    Captured(&'a [u8]),
}

/// A script that has ended, with every process that it started.
#[derive(Debug)]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// Its standard output, if that was captured.
    pub stdout: Vec<u8>,
    /// Its standard error, if that was captured.
    pub stderr: Vec<u8>,
    /// What it seems to have been refused, if it failed.
    pub denial: Option<Denial>,
}

/// How a script ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// By itself, with this exit code.
    Exited(u8),
    /// By the signal with this number.
    Signalled(u8),
    /// It was stopped at a limit.
    Exceeded(Limit),
}

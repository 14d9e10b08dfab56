//! A log in JSON Lines. A request only queues its record; a thread of its own does the writing, and
//! when that falls behind, records are dropped and counted rather than waited for.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;
use skillsite_fs::Stamp;
use skillsite_log::AccessRecord;
use skillsite_model::to_json;

use crate::{Error, options::LogTarget};

const QUEUED_RECORDS: usize = 32_768;
/// The writer rests between batches, so a busy server does not wake it for each request.
const REST: Duration = Duration::from_millis(10);
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

enum Message<R> {
    Record(Box<R>),
    /// Dropped once all that came before it is written.
    Flush(mpsc::Sender<()>),
}

pub(crate) type AccessLog = JsonLog<AccessRecord>;

/// A log that never keeps a request waiting.
pub struct JsonLog<R>(SyncSender<Message<R>>);

impl<R: Serialize + Send + 'static> JsonLog<R> {
    /// Opens the log. `report` hears of the first of each run of failed writes.
    pub fn open(
        target: &LogTarget,
        report: impl Fn(Error) + Send + 'static,
    ) -> Result<Self, Error> {
        let sink = match target {
            LogTarget::Stdout => Sink::Stdout,
            LogTarget::File(path) => {
                Sink::File(path.clone(), append(path).map_err(|it| Error::file(path, it))?)
            }
        };
        let (sender, receiver) = mpsc::sync_channel(QUEUED_RECORDS);
        let writer = thread::Builder::new().name("log".into());
        writer.spawn(move || write_all(&receiver, sink, report)).map_err(Error::System)?;
        Ok(Self(sender))
    }

    /// Queues a record, and says whether there was room.
    pub fn offer(&self, record: Box<R>) -> bool {
        self.0.try_send(Message::Record(record)).is_ok()
    }

    /// Waits, though not for long, until what is queued is written.
    pub fn flush(&self) {
        let (done, is_done) = mpsc::channel();
        let deadline = Instant::now() + FLUSH_TIMEOUT;
        while self.0.try_send(Message::Flush(done.clone())).is_err() && Instant::now() < deadline {
            thread::sleep(REST);
        }
        drop(done);
        let _ = is_done.recv_timeout(FLUSH_TIMEOUT);
    }
}

fn write_all<R: Serialize>(
    messages: &Receiver<Message<R>>,
    mut sink: Sink,
    report: impl Fn(Error),
) {
    let mut is_failing = false;
    while let Ok(first) = messages.recv() {
        let (mut lines, mut flushes) = (Vec::new(), Vec::new());
        for message in [first].into_iter().chain(messages.try_iter().take(QUEUED_RECORDS)) {
            match message {
                Message::Record(record) => lines.extend(to_json(&record).into_iter().chain(*b"\n")),
                Message::Flush(done) => flushes.push(done),
            }
        }
        let failure = sink.write(&lines).err();
        let was_failing = std::mem::replace(&mut is_failing, failure.is_some());
        if let Some(error) = failure.filter(|_| !was_failing) {
            report(error);
        }
        drop(flushes);
        thread::sleep(REST);
    }
}

enum Sink {
    Stdout,
    File(PathBuf, File),
}

impl Sink {
    fn write(&mut self, lines: &[u8]) -> Result<(), Error> {
        let Self::File(path, file) = self else {
            return io::stdout().write_all(lines).map_err(|cause| Error::file("stdout", cause));
        };
        let open = file.metadata().ok().map(|metadata| Stamp::of(&metadata).inode);
        if Stamp::at(path).map(|stamp| stamp.inode) != open
            && let Ok(rotated) = append(path)
        {
            *file = rotated;
        }
        file.write_all(lines).map_err(|cause| Error::file(&*path, cause))
    }
}

fn append(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

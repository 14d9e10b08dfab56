//! A progress bar on stderr. It shows only on a terminal, and is gone when dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use skillsite_source::Progress;

pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:>10} [{bar:30}] {pos}/{len}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn start(&self, stage: &'static str, total: usize) {
        self.0.set_position(0);
        self.0.set_length(total as u64);
        self.0.set_message(stage);
    }

    fn step(&self) {
        self.0.inc(1);
    }
}

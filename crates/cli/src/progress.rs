//! The progress bar, which draws on standard error, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use landwright::Options;
use std::time::Duration;

/// Shorter work shows no bar.
const DELAY: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// The options with a watcher that moves the bar.
pub fn shown(options: Options) -> (Options, ProgressBar) {
    let style = ProgressStyle::with_template("{msg:16!} {bar:40} {percent:>3}% {elapsed}")
        .expect("a valid template");
    let bar = ProgressBar::new(STEPS).with_style(style);
    let moved = bar.clone();
    let options = options.progress(move |task, done| {
        if moved.elapsed() > DELAY {
            moved.set_message(task.to_owned());
            moved.set_position((done * STEPS as f32) as u64);
        }
        true
    });
    (options, bar)
}

//! Progress on standard error, if that is a terminal and the work turns out to be long.

use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

/// Clears its line when it is dropped.
pub struct Progress(pub ProgressBar);

impl Progress {
    /// Shows `activity`, and how many of `bytes` are done if that is known.
    pub fn start(activity: &'static str, bytes: Option<u64>) -> Self {
        let progress = Self(ProgressBar::hidden());
        progress.turn_to(activity, bytes);
        if std::io::stderr().is_terminal() {
            let bar = progress.0.clone();
            std::thread::spawn(move || {
                std::thread::sleep(PATIENCE);
                if !bar.is_finished() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(Duration::from_millis(100));
                }
            });
        }
        progress
    }

    pub fn turn_to(&self, activity: &'static str, bytes: Option<u64>) {
        let template = if bytes.is_some() {
            "{spinner} {msg} {wide_bar} {bytes}/{total_bytes}, {eta} left"
        } else {
            "{spinner} {msg} {elapsed}"
        };
        self.0.set_style(ProgressStyle::with_template(template).expect("both templates are valid"));
        self.0.set_length(bytes.unwrap_or_default());
        self.0.set_message(activity);
    }

    /// Shows `activity` while `work` runs.
    pub fn during<T>(activity: &'static str, work: impl FnOnce() -> T) -> T {
        let _progress = Self::start(activity, None);
        work()
    }

    pub fn finish(&self) {
        self.0.finish_and_clear();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}

//! Takes times, and prints them as Markdown.

use std::time::{Duration, Instant};

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 15;
/// After this long, a race stops as soon as it has had its fewest rounds.
const ENOUGH: Duration = Duration::from_secs(3);
/// A core that has been idle takes a while to reach its speed, and to fill its caches.
const TURN: Duration = Duration::from_millis(200);

/// How long `work` takes. Freeing its result is not counted.
pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed
}

/// The best time of `runner` in one turn, which has at least two runs.
pub fn best_once_warm(runner: &dyn Fn() -> Duration) -> Duration {
    let start = Instant::now();
    let mut best = runner().min(runner());
    while start.elapsed() < TURN {
        best = best.min(runner());
    }
    best
}

/// The best time of each runner. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(runners: [&dyn Fn() -> Duration; N]) -> [Duration; N] {
    let (start, mut best) = (Instant::now(), [Duration::MAX; N]);
    for _ in (0..MOST_ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < ENOUGH)
    {
        best.iter_mut().zip(runners).for_each(|(best, run)| *best = run().min(*best));
    }
    best
}

fn milliseconds(time: Duration) -> String {
    let value = time.as_secs_f64() * 1e3;
    format!("{value:.*} ms", usize::from(value < 100.0))
}

pub fn heading(title: &str) {
    println!(
        "\n### {title}\n\n| Work | segspec | Baseline | Its time | Ratio |\n|---|--:|---|--:|--:|"
    );
}

pub fn row(work: &str, ours: Duration, baseline: &str, theirs: Duration) {
    let ratio = theirs.div_duration_f64(ours);
    println!(
        "| {work} | {} | {baseline} | {} | {ratio:.2} |",
        milliseconds(ours),
        milliseconds(theirs)
    );
}

pub fn lone_row(work: &str, ours: Duration) {
    println!("| {work} | {} | | | |", milliseconds(ours));
}

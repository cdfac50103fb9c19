//! Worker processes, their watchdog, retries and resume.
//!
//! Drivers crash and hang, so GL runs only in a [`Worker`]: this program again, serving one API. A [`Trial`] tries
//! cases and survives them. [`checks`] runs a whole selection on several workers.

mod beacon;
pub mod checks;
pub mod devices;
pub mod drivers;
mod interrupt;
mod launch;
mod parent;
mod platform;
mod process;
mod trial;
mod worker;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use beacon::Beacon;
pub use interrupt::{catch_interrupts, interrupted};
pub use launch::Launch;
pub use parent::Parent;
pub use process::Death;
pub use trial::{Checking, Outcome, Trial};
pub use worker::{Service, StartError, Worker, serve};

/// Runs `work` on every item at once, for work that mostly waits on a worker.
pub fn in_parallel<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let work = &work;
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(move || work(item))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// The same on at most `jobs` items at once. The results are in the items' order.
pub fn in_turns<T: Sync, R: Send>(items: &[T], jobs: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Relaxed)).and_then(|at| Some((at, work(items.get(at)?))));
    let shares = in_parallel(0..jobs.min(items.len()), |_| Vec::from_iter(std::iter::from_fn(take)));
    BTreeMap::from_iter(shares.into_iter().flatten()).into_values().collect()
}

#[cfg(test)]
#[test]
fn turns_keep_the_order_and_the_limit() {
    let busy = AtomicUsize::new(0);
    let work = |&item: &u64| {
        assert!(busy.fetch_add(1, Relaxed) < 3);
        std::thread::sleep(std::time::Duration::from_millis(item % 3));
        busy.fetch_sub(1, Relaxed);
        item
    };
    let items = Vec::from_iter(0..20);
    assert_eq!(in_turns(&items, 3, work), items);
}

//! Lets one thread make items while another uses them.

use std::iter::{self, Flatten};
use std::sync::mpsc;

/// As many items as are worth handing to another thread.
const CHUNK: usize = 1024;

pub type Items<T> = Flatten<mpsc::IntoIter<Vec<T>>>;

/// The work for a second thread, and the items as it makes them. The work ends early if they are dropped.
pub fn split<I: Iterator>(mut source: I) -> (impl FnOnce(), Items<I::Item>) {
    let (sender, chunks) = mpsc::sync_channel(4);
    let next_chunk = move || Some(Vec::from_iter(source.by_ref().take(CHUNK))).filter(|chunk| !chunk.is_empty());
    (move || _ = iter::from_fn(next_chunk).try_for_each(|chunk| sender.send(chunk)), chunks.into_iter().flatten())
}

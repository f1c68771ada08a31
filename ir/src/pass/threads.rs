//! Sharing out work whose pieces differ widely in size.

use std::sync::Mutex;

use rayon::prelude::*;

/// Threads take one item at a time, the largest first. The results are in the order of the items.
pub(super) fn map_in_order<I: Send, T: Send>(
    items: Vec<I>,
    parallel: bool,
    size: impl Fn(&I) -> usize,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    if !parallel || items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    let mut items: Vec<(usize, I)> = items.into_iter().enumerate().collect();
    items.sort_by_key(|(_, item)| std::cmp::Reverse(size(item)));
    let queue = Mutex::new(items.into_iter());
    let take = || queue.lock().ok()?.next();
    let thread = |_| std::iter::from_fn(take).map(|(at, it)| (at, work(it)));
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    let mut done: Vec<(usize, T)> = threads.flat_map_iter(thread).collect();
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, product)| product).collect()
}

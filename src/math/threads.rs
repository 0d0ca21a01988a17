//! The one place that knows about threads.
//!
//! Work is cut into the same jobs with or without the `parallel` feature, and jobs share nothing
//! that they write, so the thread count cannot change a result.

use alloc::vec::Vec;

/// Agents in one job of a per-agent pass: enough to dwarf the cost of handing it to a thread, and
/// few enough to stay in the second-level cache.
pub(crate) const BATCH: usize = 512;

#[cfg(feature = "parallel")]
fn is_worth_sharing(jobs: usize) -> bool {
    jobs > 2 && rayon::current_num_threads() > 1
}

/// Runs `work` on every job, in any order.
#[inline]
pub(crate) fn run_all<J: Send>(jobs: impl ExactSizeIterator<Item = J>, work: impl Fn(J) + Sync) {
    #[cfg(feature = "parallel")]
    if is_worth_sharing(jobs.len()) {
        return share(
            &mut jobs.map(Some).collect::<Vec<_>>(),
            &|job| job.take().map_or((), &work),
            &mut || (),
        );
    }
    jobs.for_each(work);
}

/// Runs `work` on every job in any order, and `finish` on each result in job order, on this thread.
///
/// A job's `work` and `finish` are given the same item of `scratches`. Those are reused from job to
/// job, so memory does not grow with the number of jobs.
#[inline]
pub(crate) fn relay<J: Send, D: Default + Send, R: Send>(
    jobs: impl ExactSizeIterator<Item = J>,
    scratches: &mut Vec<D>,
    work: impl Fn(J, &mut D) -> R + Sync,
    mut finish: impl FnMut(R, &mut D),
) {
    #[cfg(feature = "parallel")]
    if is_worth_sharing(jobs.len()) {
        return relay_in_waves(&mut { jobs }, scratches, &work, &mut finish);
    }
    if scratches.is_empty() {
        scratches.push(D::default());
    }
    for job in jobs {
        finish(work(job, &mut scratches[0]), &mut scratches[0]);
    }
}

#[cfg(feature = "parallel")]
fn relay_in_waves<J: Send, D: Default + Send, R: Send>(
    jobs: &mut dyn ExactSizeIterator<Item = J>,
    scratches: &mut Vec<D>,
    work: &(dyn Fn(J, &mut D) -> R + Sync),
    finish: &mut dyn FnMut(R, &mut D),
) {
    /// Jobs for each thread in one wave. Threads idle for about half a job at the end of a wave, so
    /// this keeps the loss near 4%.
    const JOBS_PER_THREAD: usize = 12;
    let wave = jobs.len().min(JOBS_PER_THREAD * rayon::current_num_threads());
    scratches.resize_with(scratches.len().max(2 * wave), D::default);
    let mut tasks: Vec<_> =
        scratches[..2 * wave].iter_mut().map(|scratch| (None, None, scratch)).collect();
    let (mut busy, mut done) = tasks.split_at_mut(wave);
    for _ in 0..=jobs.len().div_ceil(wave) {
        busy.iter_mut().for_each(|(job, ..)| *job = jobs.next());
        share(
            busy,
            &|(job, result, scratch)| *result = job.take().map(|job| work(job, scratch)),
            &mut || {
                for (_, result, scratch) in done.iter_mut() {
                    result.take().into_iter().for_each(|result| finish(result, scratch));
                }
            },
        );
        core::mem::swap(&mut busy, &mut done);
    }
}

/// Has the pool start on `items`, while this thread does its `own` work and then joins in.
///
/// A step has some thirty short passes, and the game's thread would be slow to wake if it slept
/// through each. It sleeps only for the last jobs: on a busy machine, spinning there is slower.
#[cfg(feature = "parallel")]
fn share<T: Send>(items: &mut [T], work: &(dyn Fn(&mut T) + Sync), own: &mut dyn FnMut()) {
    let threads = rayon::current_num_threads().min(items.len());
    let items = std::sync::Mutex::new(items.iter_mut());
    let drain = || core::iter::from_fn(|| items.lock().ok()?.next()).for_each(work);
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| drain()));
        own();
        drain();
    });
}

/// Runs `work` on every item, with its index.
#[inline]
pub(crate) fn for_each<A: Send>(items: &mut [A], work: impl Fn(usize, &mut A) + Sync) {
    run_all(items.chunks_mut(BATCH).enumerate(), |(batch, items)| {
        for (i, item) in items.iter_mut().enumerate() {
            work(batch * BATCH + i, item);
        }
    });
}

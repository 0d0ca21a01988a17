//! Runs a kernel over packets of queries, with the widest SIMD that the machine has.
//!
//! Each lane visits its candidates in ordinal order, so the result is the same to the bit for any
//! instruction set and any number of threads.

use super::bounds::Bounds;
use super::packets::{Packet, Packets};
use super::probe::{Cursor, Probe};
use super::tree::Tree;
use crate::math::wide::{LANES, with_simd};
use crate::math::{set_len, threads};
use alloc::vec::Vec;
use fearless_simd::prelude::*;

/// Packets of queries in one job.
const JOB: usize = 64;
/// Packets of queries that share one descent of the tree.
const SHARED: usize = 8;

/// The arithmetic of a scan, for up to eight agents at a time.
pub(crate) trait Kernel: Sync {
    /// What it finds for one agent.
    type Output: Clone + Default + Send;
    /// Anything else that it collects; each job has one.
    type Extra: Default + Send;

    /// Whether to pass over the packet of queries with this index, and leave its outputs stale.
    #[inline(always)]
    fn skips(&self, _packet: usize) -> bool {
        false
    }

    /// Fills `out`, which has one item for each live lane. Must be `inline(always)`.
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [Self::Output],
        extra: &mut Self::Extra,
    );
}

#[derive(Default)]
struct WorkerScratch<O, E> {
    cursor: Cursor,
    out: Vec<O>,
    extra: E,
}

/// Working memory for scans.
#[derive(Default)]
pub(crate) struct Scanner<O, E = ()>(Vec<WorkerScratch<O, E>>);

impl<O: Clone + Default + Send, E: Default + Send> Scanner<O, E> {
    /// Runs `kernel` on every query, and returns how many queries were capped.
    ///
    /// `take` is called once for each job that is not all skipped, in order, with the ordinal of the job's first query, its
    /// outputs, and its [`Kernel::Extra`], which `take` must empty.
    pub fn scan<K: Kernel<Output = O, Extra = E>>(
        &mut self,
        tree: &Tree,
        queries: &Packets,
        kernel: &K,
        mut take: impl FnMut(usize, &[O], &mut E),
    ) -> usize {
        let mut capped = 0;
        let work = |(job, packets): (usize, &[Packet]), scratch: &mut WorkerScratch<O, E>| {
            let is_skipped = (job * JOB..).take(packets.len()).all(|packet| kernel.skips(packet));
            let job = Job { tree, queries, packets, first_packet: job * JOB, kernel, scratch };
            (!is_skipped).then(|| (packets[0].start as usize, job.dispatch()))
        };
        threads::relay(queries.list.chunks(JOB).enumerate(), &mut self.0, work, |done, scratch| {
            if let Some((first, count)) = done {
                take(first, &scratch.out, &mut scratch.extra);
                capped += count;
            }
        });
        capped
    }
}

struct Job<'a, K: Kernel> {
    tree: &'a Tree,
    queries: &'a Packets,
    packets: &'a [Packet],
    first_packet: usize,
    kernel: &'a K,
    scratch: &'a mut WorkerScratch<K::Output, K::Extra>,
}

impl<K: Kernel> Job<'_, K> {
    /// Returns how many queries were capped.
    #[inline(never)]
    fn dispatch(self) -> usize {
        let level = self.tree.simd;
        if self.tree.is_3d {
            with_simd!(level, simd => self.run::<_, true>(simd))
        } else {
            with_simd!(level, simd => self.run::<_, false>(simd))
        }
    }

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(self, simd: S) -> usize {
        let Self { tree, queries, packets, first_packet, kernel, scratch } = self;
        let WorkerScratch { cursor, out, extra } = scratch;
        let (first, mut capped) = (packets[0].start as usize, 0);
        set_len(out, packets[packets.len() - 1].ordinals().end - first, K::Output::default());
        cursor.reset();
        for (shared, index) in packets.chunks(SHARED).zip((first_packet..).step_by(SHARED)) {
            let mut halves = [(0, 0, 0, Bounds::EMPTY); 2 * SHARED];
            let (mut count, mut ahead) = (0, Bounds::EMPTY);
            for (packet, _) in shared.iter().zip(index..).filter(|&(_, index)| !kernel.skips(index))
            {
                for start in packet.ordinals().step_by(LANES) {
                    let end = packet.ordinals().end.min(start + LANES);
                    let bounds = queries.bounds_of_lanes(simd, start..end);
                    halves[count] = (start, end, packet.tag, bounds);
                    (count, ahead) = (count + 1, ahead.union(&bounds));
                }
            }
            for &(start, end, tag, bounds) in &halves[..count] {
                let (mut ordinals, mut bounds) = (start..end, bounds);
                loop {
                    let out = &mut out[ordinals.start - first..ordinals.end - first];
                    let mut probe = Probe {
                        simd,
                        tree,
                        queries,
                        ordinals,
                        tag,
                        capped: 0,
                        splits: false,
                        bounds,
                        ahead,
                        cursor,
                    };
                    kernel.run::<S, IS_3D>(&mut probe, out, extra);
                    let next = if probe.splits { start } else { probe.ordinals.end };
                    capped += probe.capped;
                    if next == end {
                        break;
                    }
                    ordinals = next..next + 1;
                    bounds = Bounds::at(queries.positions.at(next));
                }
            }
        }
        capped
    }
}
